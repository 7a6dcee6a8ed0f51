//! What the CBusy registers say.

use crate::hw::regs::ccg_ra::por_ccg_ra_cbusy_limit_ctl;
use crate::hw::regs::hnf::{
    por_hnf_cbusy_limit_ctl as limit_ctl, por_hnf_cbusy_mode_ctl as mode_ctl,
    por_hnf_cbusy_resp_ctl as resp_ctl, por_hnf_cbusy_sn_ctl as sn_ctl,
    por_hnf_cbusy_write_limit_ctl as write_limit_ctl, por_hnf_cfg_ctl as cfg_ctl,
};
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;
use crate::hw::regs::{Field, Register, Revision, Value};

/// How many entries of its queue are in use when a node reports levels 1, 2 and 3. The limits must
/// not fall from one level to the next, nor exceed the queue's depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Limits(pub [u8; 3]);

/// How a home judges its writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum WriteLimits {
    /// Writes and reads are counted together, against the same limits.
    Shared,
    /// Writes are counted apart, against these limits.
    /// [`CBusy::limits`](crate::cbusy::CBusy::limits) then counts only the reads.
    Separate(Limits),
}

/// Whose level a home tells its requesters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Source {
    /// The home's own level.
    Home,
    /// The level of the home's memory node.
    Memory,
    /// The higher of the home's level and its memory node's.
    Highest,
}

/// What the third bit of CBusy means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum MultiSource {
    /// The queue holds requests from more than one requester.
    AllRequesters,
    /// The queue holds requests from more than one requester, not counting RN-Is.
    ExcludeRni,
    /// The queue holds more than this many entries. r0 lacks this mode.
    Watermark(u8),
}

/// How a home limits its requests to a busy memory node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Throttle {
    /// The home sets no limit. On r0, throttling cannot be turned off by name.
    Off,
    /// Each level has a fixed limit on outstanding requests.
    Static {
        /// The limits for levels 1, 2 and 3. They must fall, be at least 1, and stay 2 or more
        /// below the queue's depth. Only r3 can set them, and the others use 3/4, 1/2 and 1/4 of
        /// the depth.
        limits: Option<[u8; 3]>,
    },
    /// The limit steps down while memory is at level 3, and up while it is at 0 or 1.
    Dynamic {
        /// By how many requests the limit changes: 2, 4 or 8, and on r3 also 1.
        step: Option<u8>,
    },
}

/// A register that holds three limits.
pub trait HasLimits: Register {
    const LIMITS: [Field<Self>; 3];
}

macro_rules! has_limits {
    ($($register:ident),+) => {$(
        impl HasLimits for $register::Register {
            const LIMITS: [Field<Self>; 3] = [$register::cbusy_low_limit, $register::cbusy_med_limit, $register::cbusy_high_limit];
        }
    )+};
}
has_limits!(limit_ctl, write_limit_ctl, por_sbsx_cbusy_limit_ctl, por_ccg_ra_cbusy_limit_ctl);

/// The fields that hold the limits of static throttling, for levels 1, 2 and 3.
pub const STATIC_LIMITS: [Field<resp_ctl::Register>; 3] = [
    resp_ctl::cbusy_sn_static_ot_count_cbusy01,
    resp_ctl::cbusy_sn_static_ot_count_cbusy10,
    resp_ctl::cbusy_sn_static_ot_count_cbusy11,
];
/// The fields that hold the thresholds, for levels 1, 2 and 3.
pub const THRESHOLDS: [Field<sn_ctl::Register>; 3] = [
    sn_ctl::cbusy_threshold_cntr01,
    sn_ctl::cbusy_threshold_cntr10,
    sn_ctl::cbusy_threshold_cntr11,
];

impl Limits {
    pub(crate) fn decode<R: HasLimits>(value: Value<R>) -> Self {
        Self(R::LIMITS.map(|field| value.read(field) as u8))
    }
}

/// The limits of static throttling, whether or not they are in use.
pub fn static_limits(control: Value<resp_ctl::Register>) -> [u8; 3] {
    STATIC_LIMITS.map(|field| control.read(field) as u8)
}

/// The settings that are in force at a home. A setting whose enable is clear shows as off, whatever
/// its own register holds.
pub struct HomeCBusy {
    pub limits: Limits,
    pub write_limits: WriteLimits,
    pub source: Source,
    /// It is `None` if the revision lacks the setting.
    pub per_partition: Option<bool>,
    pub multi_source: MultiSource,
    pub throttle: Throttle,
    pub window: u16,
    pub thresholds: [u16; 3],
}

impl HomeCBusy {
    /// Reads the settings. `read` returns the home's register at an offset.
    pub fn decode(revision: Revision, read: &dyn Fn(u16) -> u64) -> Self {
        let has = revision.features();
        let advanced = cfg_ctl::adv_cbusy_mode_en.is_set(read(cfg_ctl.offset()));
        let limits = Value::new(read(limit_ctl.offset()));
        let response = Value::new(read(resp_ctl.offset()));
        let judgement = read(sn_ctl.offset());
        let mode = mode_ctl.exists_in(revision).then(|| Value::new(read(mode_ctl.offset())));
        let write_limits = match advanced && limits.is_set(limit_ctl::cbusy_rd_wr_types_en) {
            true => {
                let writes =
                    Value::<write_limit_ctl::Register>::new(read(write_limit_ctl.offset()));
                WriteLimits::Separate(Limits::decode(writes))
            }
            false => WriteLimits::Shared,
        };
        let source = match advanced {
            true if response.is_set(resp_ctl::cbusy_highest_of_all_en) => Source::Highest,
            true if response.is_set(resp_ctl::sn_cbusy_prop_en) => Source::Memory,
            _ => Source::Home,
        };
        let multi_source = match mode.filter(|mode| mode.is_set(mode_ctl::mt_alt_mode_en)) {
            Some(mode) => MultiSource::Watermark(mode.read(mode_ctl::poc_high_watermark) as u8),
            None if limits.is_set(limit_ctl::cbusy_mtbit_exclude_rni) => MultiSource::ExcludeRni,
            None => MultiSource::AllRequesters,
        };
        let turned_off = has.throttle_off && response.is_set(resp_ctl::cbusy_sn_req_throttle_dis);
        let throttle = if !advanced || turned_off {
            Throttle::Off
        } else if response.is_set(resp_ctl::cbusy_sn_static_ot_mode_en) {
            Throttle::Static { limits: has.static_limits.then(|| static_limits(response)) }
        } else {
            Throttle::Dynamic {
                step: Some(response.read(resp_ctl::cbusy_sn_dynamic_ot_count) as u8),
            }
        };
        Self {
            limits: Limits::decode(limits),
            write_limits,
            source,
            per_partition: mode.map(|mode| mode.is_set(mode_ctl::mpam_tbl_en)),
            multi_source,
            throttle,
            window: sn_ctl::cbusy_txn_cnt.read(judgement) as u16,
            thresholds: THRESHOLDS.map(|field| field.read(judgement) as u16),
        }
    }
}
