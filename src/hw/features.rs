//! What each revision has. The driver asks this table, and never tests a revision's number.

use crate::hw::regs::ccg_la::por_ccla_ull_status as direct_status;
use crate::hw::regs::ccg_ra::por_ccg_ra_unit_info as gateway;
use crate::hw::regs::hnf::{por_hnf_unit_info as home, por_hnf_unit_info_1 as home_1};
use crate::hw::regs::hni::por_hni_unit_info as io_home;
use crate::hw::regs::rni::{por_rni_aux_ctl, por_rni_cfg_ctl, por_rni_unit_info as io_requester};
use crate::hw::regs::{Field, FieldValue, Reg, Register, Revision};

/// The things in which the revisions differ. A feature that Arm's sources do not establish for a
/// revision counts as absent.
pub struct Features {
    /// The reset values of the tables are known, so that one can be written without being read.
    pub known_resets: bool,
    /// Whether a home reports the build of its map in r1's bits. r3 has most of them one bit
    /// higher. `None` means that it may be either, so the driver writes no region whose format
    /// rests on them.
    pub early_home_build: Option<bool>,
    /// A home can stripe over 2, 4 or 8 default memory nodes.
    pub even_stripes: bool,
    /// A stripe can move the address bits that it hashes.
    pub stripe_shift: bool,
    /// A direct link shows the state of its receiving side too.
    pub direct_link_receiver: bool,
    /// It is known how a hierarchical hash interleaves its clusters.
    pub hierarchical_hash: bool,
    /// The root may say that the RN-SAMs have compact member tables.
    pub compact_tables: bool,
    /// A hierarchical hash has a control for how its clusters interleave.
    pub cluster_interleave: bool,
    /// The numbers of gateways that an aggregation group can hold. If empty, aggregation is
    /// refused.
    pub port_group_sizes: &'static [u16],
    /// An aggregation group has a mode in an RN-SAM, and a valid bit in a home.
    pub port_group_modes: bool,
    /// A region says how far devices are trusted in it.
    pub region_trust: bool,
    /// A DN can keep invalidations from leaving the chip.
    pub dvm_broadcast_controls: bool,
    /// The register in which a DN has the bit that turns early completion off, if that is known.
    pub early_completion_in: Option<DnRegister>,
    /// A DN can spare the RN-Ds its instruction-cache operations.
    pub rnd_icache_filter: bool,
    /// A DN has a control for how many operations have snoops in flight.
    pub dvm_snoop_limit: bool,
    /// Software may turn a DN's VMID filters off and on.
    pub filter_switch: bool,
    /// A home's throttling towards memory can be turned off.
    pub throttle_off: bool,
    /// The limits of static throttling can be set. Otherwise they are quarters of the queue's depth.
    pub static_limits: bool,
    /// The steps that dynamic throttling can take.
    pub throttle_steps: &'static [u16],
    /// The most bits of precision that an MPAM capacity limit can have.
    pub capacity_bits: u8,
    /// The highest event number of a DN.
    pub last_dn_event: u8,
    /// The highest event number of a home.
    pub last_home_event: u8,
    /// The highest event number of a gateway's agents.
    pub last_gateway_event: u8,
    /// A home's events can be narrowed to its own memory, or to another chip's.
    pub events_by_owner: bool,
}

impl Features {
    /// Whether the format of a home's own regions is known.
    pub const fn home_regions(&self) -> bool {
        self.early_home_build.is_some()
    }

    /// Returns the status bits that a running direct link shows.
    pub fn direct_link_running(&self) -> FieldValue<direct_status::Register> {
        let receives = u64::from(self.direct_link_receiver);
        let receiver = FieldValue::new(receives, direct_status::rx_ull_state.shift, receives);
        direct_status::tx_ull_state.val(1) + receiver
    }
}

/// One of a DN's two control registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DnRegister {
    /// `por_dn_cfg_ctl`.
    Main,
    /// `por_dn_aux_ctl`.
    Auxiliary,
}

const R0: Features = Features {
    even_stripes: false,
    stripe_shift: false,
    direct_link_receiver: false,
    rnd_icache_filter: false,
    filter_switch: true,
    throttle_off: false,
    capacity_bits: 6,
    last_home_event: 0x29,
    ..R1
};

const R1: Features = Features {
    known_resets: true,
    early_home_build: Some(true),
    even_stripes: true,
    stripe_shift: true,
    direct_link_receiver: true,
    hierarchical_hash: true,
    compact_tables: false,
    cluster_interleave: false,
    port_group_sizes: &[1, 2, 4, 8, 16, 32],
    port_group_modes: false,
    region_trust: false,
    dvm_broadcast_controls: false,
    early_completion_in: Some(DnRegister::Auxiliary),
    rnd_icache_filter: true,
    dvm_snoop_limit: false,
    filter_switch: false,
    throttle_off: true,
    static_limits: false,
    throttle_steps: &[2, 4, 8],
    capacity_bits: 7,
    last_dn_event: 0x13,
    last_home_event: 0x2c,
    last_gateway_event: 0x7f,
    events_by_owner: false,
};

const R2: Features = Features {
    known_resets: false,
    early_home_build: None,
    hierarchical_hash: false,
    compact_tables: true,
    port_group_sizes: &[],
    early_completion_in: None,
    filter_switch: true,
    ..R1
};

const R3: Features = Features {
    known_resets: true,
    early_home_build: Some(false),
    even_stripes: true,
    stripe_shift: true,
    direct_link_receiver: true,
    hierarchical_hash: true,
    compact_tables: true,
    cluster_interleave: true,
    port_group_sizes: &[1, 2, 3, 4, 8, 16, 32],
    port_group_modes: true,
    region_trust: true,
    dvm_broadcast_controls: true,
    early_completion_in: Some(DnRegister::Main),
    rnd_icache_filter: true,
    dvm_snoop_limit: true,
    filter_switch: true,
    throttle_off: true,
    static_limits: true,
    throttle_steps: &[1, 2, 4, 8],
    capacity_bits: 7,
    last_dn_event: 0x14,
    last_home_event: 0x3c,
    last_gateway_event: 0xff,
    events_by_owner: true,
};

/// The field in which a node reports a number, with the type of its register erased.
#[derive(Clone, Copy)]
pub struct Report {
    pub offset: u16,
    pub shift: u8,
    pub max: u16,
}

impl Report {
    const fn of<R: Register>(register: Reg<R>, field: Field<R>) -> Self {
        Self { offset: register.offset(), shift: field.shift as u8, max: field.mask as u16 }
    }

    /// Reads the number. `read` returns the node's register at an offset.
    pub fn read(self, read: &dyn Fn(u16) -> u64) -> u16 {
        (read(self.offset) >> (self.shift % 64)) as u16 & self.max
    }
}

/// Where one revision has each of the fields that move between revisions. `None` means that the
/// field's place is not established.
pub struct Reports {
    pub queue_depth: Report,
    pub cache_size: Option<Report>,
    /// The KiB that each code of `cache_size` stands for.
    pub cache_kib: &'static [u16],
    pub home_monitors: Report,
    pub io_home_monitors: Option<Report>,
    pub atomic_buffers: Report,
    pub tracker_depth: Report,
    /// The switch that keeps an I/O requester from streaming Non-cacheable writes.
    pub unstreamed_writes: Report,
}

const R0_REPORTS: Reports = Reports {
    queue_depth: Report::of(home, home::num_poc_entries_r0),
    cache_size: None,
    io_home_monitors: R1_REPORTS.io_home_monitors,
    home_monitors: Report::of(home, home::num_excl_r0),
    atomic_buffers: Report::of(io_requester, io_requester::num_atomic_bufs_r0),
    tracker_depth: Report::of(gateway, gateway::request_tracker_depth_r0),
    unstreamed_writes: Report::of(por_rni_cfg_ctl, por_rni_cfg_ctl::dis_ncwr_stream),
    ..R2_REPORTS
};

const R1_REPORTS: Reports = Reports {
    cache_size: Some(Report::of(home, home::slc_size_r1)),
    cache_kib: &[0, 128, 256, 512, 1024, 2048, 3072, 4096],
    io_home_monitors: Some(Report::of(io_home, io_home::num_excl_r1)),
    ..R3_REPORTS
};

/// r2 has only the codes for the cache size on which r1 and r3 agree.
const R2_REPORTS: Reports =
    Reports { cache_kib: &[0, 128, 256, 512, 1024], io_home_monitors: None, ..R3_REPORTS };

const R3_REPORTS: Reports = Reports {
    queue_depth: Report::of(home, home::num_poc_entries),
    cache_size: Some(Report::of(home, home::slc_size)),
    cache_kib: &[0, 128, 256, 512, 1024, 1536, 2048, 3072, 4096, 384],
    home_monitors: Report::of(home_1, home_1::num_excl),
    io_home_monitors: Some(Report::of(io_home, io_home::num_excl)),
    atomic_buffers: Report::of(io_requester, io_requester::num_atomic_bufs),
    tracker_depth: Report::of(gateway, gateway::request_tracker_depth),
    unstreamed_writes: Report::of(por_rni_aux_ctl, por_rni_aux_ctl::dis_ncwr_stream),
};

impl Revision {
    #[doc(hidden)]
    pub const fn features(self) -> &'static Features {
        self.pick(&[R0, R1, R2, R3])
    }

    /// This is apart from [`Self::features`], so that firmware which never asks for a capacity does
    /// not link the table.
    pub(crate) const fn reports(self) -> &'static Reports {
        self.pick(&[R0_REPORTS, R1_REPORTS, R2_REPORTS, R3_REPORTS])
    }

    /// This revision's entry. Indexing would leave a bounds check, and so a panic path, in some builds.
    const fn pick<T>(self, [r0, r1, r2, r3]: &[T; 4]) -> &T {
        match self {
            Self::R0 => r0,
            Self::R1 => r1,
            Self::R2 => r2,
            Self::R3 => r3,
        }
    }
}
