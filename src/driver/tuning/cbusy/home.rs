//! The CBusy registers of one home.

use super::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits, three};
use crate::driver::engine::{Chip, Sink, check_range, named, one_of};
use crate::driver::error::{Error, Setting};
use crate::hw::mesh::Node;
use crate::hw::regs::hnf::{
    por_hnf_cbusy_limit_ctl as limit_ctl, por_hnf_cbusy_mode_ctl as mode_ctl,
    por_hnf_cbusy_resp_ctl as resp_ctl, por_hnf_cbusy_sn_ctl as sn_ctl,
    por_hnf_cbusy_write_limit_ctl as write_limit_ctl, por_hnf_cfg_ctl as cfg_ctl,
    por_hnf_unit_info as unit_info,
};
use crate::hw::regs::{Field, FieldValue, Revision};

pub(crate) const STATIC_LIMITS: [Field<resp_ctl::Register>; 3] = [
    resp_ctl::cbusy_sn_static_ot_count_cbusy01,
    resp_ctl::cbusy_sn_static_ot_count_cbusy10,
    resp_ctl::cbusy_sn_static_ot_count_cbusy11,
];
pub(crate) const THRESHOLDS: [Field<sn_ctl::Register>; 3] = [
    sn_ctl::cbusy_threshold_cntr01,
    sn_ctl::cbusy_threshold_cntr10,
    sn_ctl::cbusy_threshold_cntr11,
];

/// Refuses what no home of this revision can do.
pub(super) fn check_revision(config: &CBusy, chip: &Chip) -> Result<(), Error> {
    let (after_r0, r3) = (chip.revision() != Revision::R0, chip.revision() == Revision::R3);
    chip.require(after_r0 || config.per_partition.is_none(), Setting::PerPartition)?;
    chip.require(
        after_r0 || !matches!(config.multi_source, Some(MultiSource::Watermark(_))),
        Setting::MultiSource,
    )?;
    match config.throttle {
        Some(Throttle::Off) => chip.require(after_r0, Setting::ThrottleOff)?,
        Some(Throttle::Static { limits: Some(_) }) => chip.require(r3, Setting::ThrottleLimits)?,
        Some(Throttle::Dynamic { step: Some(step) }) => {
            one_of(
                Setting::ThrottleStep,
                step.into(),
                if r3 { &[1, 2, 4, 8] } else { &[2, 4, 8] },
            )?;
        }
        _ => {}
    }
    config.window.map_or(Ok(()), |window| one_of(Setting::ThrottleWindow, window, &[128, 256]))
}

/// Refuses what does not fit this home.
pub(super) fn check(config: &CBusy, chip: &Chip, home: Node) -> Result<(), Error> {
    let depth = chip.read(home, unit_info).read(unit_info::num_poc_entries) as u16;
    if let Some(limits) = config.limits {
        limits.check(home, Setting::Limits, depth)?;
    }
    if let Some(WriteLimits::Separate(limits)) = config.write_limits {
        limits.check(home, Setting::WriteLimits, depth)?;
    }
    if let Some(MultiSource::Watermark(entries)) = config.multi_source {
        check_range(home, Setting::MultiSource, entries.into(), 0, depth.into())?;
    }
    if let (Some(Throttle::Static { limits }), Revision::R3) = (config.throttle, chip.revision()) {
        check_static_limits(home, limits.unwrap_or_else(|| static_limits(chip, home)), depth)?;
    }
    if config.window.is_some() || config.thresholds.is_some() {
        let (window, thresholds) = judgement(chip, home);
        for threshold in config.thresholds.unwrap_or(thresholds) {
            check_range(
                home,
                Setting::ThrottleThresholds,
                threshold.into(),
                0,
                config.window.unwrap_or(window).into(),
            )?;
        }
    }
    Ok(())
}

pub(crate) fn check_static_limits(home: Node, values: [u8; 3], depth: u16) -> Result<(), Error> {
    let [level1, level2, level3] = values;
    if level1 <= level2 || level2 <= level3 {
        return Err(Error::NotFalling { setting: Setting::ThrottleLimits, values });
    }
    // A limit of zero would stop all requests, and with them the responses that could lift it.
    let most = depth.saturating_sub(2).into();
    check_range(home, Setting::ThrottleLimits, level1.into(), 1, most)?;
    check_range(home, Setting::ThrottleLimits, level3.into(), 1, most)
}

pub(super) fn emit(config: &CBusy, chip: &Chip, sink: &dyn Sink, home: Node) {
    let after_r0 = chip.revision() != Revision::R0;
    let write_limits = match config.write_limits {
        Some(WriteLimits::Separate(limits)) => Some(limits),
        _ => None,
    };
    sink.set(home, write_limit_ctl, named(write_limits, Limits::fields));
    let exclude_rni = match config.multi_source {
        Some(MultiSource::Watermark(_)) | None => None,
        Some(counted) => Some(counted == MultiSource::ExcludeRni),
    };
    let limits = named(config.limits, Limits::fields)
        + named(config.write_limits, |_| {
            limit_ctl::cbusy_rd_wr_types_en.val(write_limits.is_some().into())
        })
        + named(exclude_rni, |exclude| limit_ctl::cbusy_mtbit_exclude_rni.val(exclude.into()));
    sink.set(home, limit_ctl, limits);

    let third_bit = named(config.multi_source.filter(|_| after_r0), |meaning| match meaning {
        MultiSource::Watermark(entries) => {
            mode_ctl::mt_alt_mode_en.val(1) + mode_ctl::poc_high_watermark.val(entries.into())
        }
        _ => mode_ctl::mt_alt_mode_en.val(0),
    });
    sink.set(
        home,
        mode_ctl,
        third_bit + named(config.per_partition, |on| mode_ctl::mpam_tbl_en.val(on.into())),
    );

    let window = named(config.window, |window| sn_ctl::cbusy_txn_cnt.val(window.into()));
    sink.set(
        home,
        sn_ctl,
        window + named(config.thresholds, |thresholds| three(THRESHOLDS, thresholds)),
    );

    if let Some(Throttle::Static { limits: Some(limits) }) = config.throttle {
        // The limits straddle the register's halves, so they change only while they are not in use.
        if static_limits(chip, home) != limits {
            sink.incidental(home, resp_ctl, resp_ctl::cbusy_sn_static_ot_mode_en.val(0));
        }
        sink.set(home, resp_ctl, three(STATIC_LIMITS, limits));
    }
    let throttle = named(config.throttle, |throttle| throttle_mode(throttle, after_r0));
    sink.set(home, resp_ctl, named(config.source, source_mode) + throttle);

    // Last, so that the settings take effect together.
    let advanced = write_limits.is_some()
        || config.source.is_some_and(|source| source != Source::Home)
        || config.throttle.is_some_and(|throttle| throttle != Throttle::Off);
    if advanced {
        sink.set(home, cfg_ctl, cfg_ctl::adv_cbusy_mode_en.val(1));
    }
}

fn source_mode(source: Source) -> FieldValue<resp_ctl::Register> {
    resp_ctl::sn_cbusy_prop_en.val((source == Source::Memory).into())
        + resp_ctl::cbusy_highest_of_all_en.val((source == Source::Highest).into())
}

fn throttle_mode(throttle: Throttle, can_disable: bool) -> FieldValue<resp_ctl::Register> {
    use resp_ctl::{
        cbusy_sn_dynamic_ot_count, cbusy_sn_req_throttle_dis, cbusy_sn_static_ot_mode_en,
    };
    let mode = match throttle {
        Throttle::Off => FieldValue::none(),
        Throttle::Static { .. } => cbusy_sn_static_ot_mode_en.val(1),
        Throttle::Dynamic { step } => {
            cbusy_sn_static_ot_mode_en.val(0)
                + named(step, |step| cbusy_sn_dynamic_ot_count.val(step.into()))
        }
    };
    mode + named(can_disable.then_some(throttle == Throttle::Off), |off| {
        cbusy_sn_req_throttle_dis.val(off.into())
    })
}

fn static_limits(chip: &Chip, home: Node) -> [u8; 3] {
    let value = chip.read(home, resp_ctl);
    STATIC_LIMITS.map(|field| value.read(field) as u8)
}

/// The window and the thresholds.
fn judgement(chip: &Chip, home: Node) -> (u16, [u16; 3]) {
    let value = chip.read(home, sn_ctl);
    (value.read(sn_ctl::cbusy_txn_cnt) as u16, THRESHOLDS.map(|field| value.read(field) as u16))
}

pub(crate) fn read(chip: &Chip, home: Node) -> CBusy<'static> {
    let revision = chip.revision();
    let advanced = chip.read(home, cfg_ctl).is_set(cfg_ctl::adv_cbusy_mode_en);
    let (limits, response) = (chip.read(home, limit_ctl), chip.read(home, resp_ctl));
    let mode = mode_ctl.exists_in(revision).then(|| chip.read(home, mode_ctl));
    let write_limits = match advanced && limits.is_set(limit_ctl::cbusy_rd_wr_types_en) {
        true => WriteLimits::Separate(Limits::decode(chip.read(home, write_limit_ctl))),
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
    let throttle = if !advanced
        || revision != Revision::R0 && response.is_set(resp_ctl::cbusy_sn_req_throttle_dis)
    {
        Throttle::Off
    } else if response.is_set(resp_ctl::cbusy_sn_static_ot_mode_en) {
        Throttle::Static { limits: (revision == Revision::R3).then(|| static_limits(chip, home)) }
    } else {
        Throttle::Dynamic { step: Some(response.read(resp_ctl::cbusy_sn_dynamic_ot_count) as u8) }
    };
    let (window, thresholds) = judgement(chip, home);
    CBusy {
        limits: Some(Limits::decode(limits)),
        write_limits: Some(write_limits),
        source: Some(source),
        per_partition: mode.map(|mode| mode.is_set(mode_ctl::mpam_tbl_en)),
        multi_source: Some(multi_source),
        throttle: Some(throttle),
        window: Some(window),
        thresholds: Some(thresholds),
        ..CBusy::KEEP
    }
}
