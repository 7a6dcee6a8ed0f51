//! What each revision has. The driver asks this table, and never tests a revision's number.

use crate::hw::regs::Revision;

/// The things in which revisions differ. A `false` also stands for "not established".
pub struct Features {
    /// The address maps, the homes' power and the links can be programmed.
    pub bring_up: bool,
    /// A home reports how its map was built in the bits that r1 uses, which later move up by one.
    pub early_home_build: bool,
    /// The root says whether the RN-SAMs have compact member tables.
    pub compact_tables: bool,
    /// A hierarchical hash has a control for how its clusters interleave.
    pub cluster_interleave: bool,
    /// How many gateways an aggregation group can hold.
    pub port_group_sizes: &'static [u16],
    /// An aggregation group has a mode in an RN-SAM, and a valid bit in a home.
    pub port_group_modes: bool,
    /// A DN can keep invalidations from leaving the chip.
    pub dvm_broadcast_controls: bool,
    /// Where a DN has the bit that turns early completion off.
    pub early_completion_in: Option<DnRegister>,
    /// A DN can spare the RN-Ds its instruction-cache operations.
    pub rnd_icache_filter: bool,
    /// A DN has a control for how many operations have snoops in flight.
    pub dvm_snoop_limit: bool,
    /// Software may turn a DN's VMID filters off and on.
    pub filter_switch: bool,
}

/// One of a DN's two control registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DnRegister {
    Main,
    Auxiliary,
}

const R0: Features =
    Features { bring_up: false, rnd_icache_filter: false, filter_switch: true, ..R1 };

const R1: Features = Features {
    bring_up: true,
    early_home_build: true,
    compact_tables: false,
    cluster_interleave: false,
    port_group_sizes: &[1, 2, 4, 8, 16, 32],
    port_group_modes: false,
    dvm_broadcast_controls: false,
    early_completion_in: Some(DnRegister::Auxiliary),
    rnd_icache_filter: true,
    dvm_snoop_limit: false,
    filter_switch: false,
};

const R2: Features = Features {
    bring_up: false,
    early_home_build: false,
    early_completion_in: None,
    filter_switch: true,
    ..R1
};

const R3: Features = Features {
    bring_up: true,
    early_home_build: false,
    compact_tables: true,
    cluster_interleave: true,
    port_group_sizes: &[1, 2, 3, 4, 8, 16, 32],
    port_group_modes: true,
    dvm_broadcast_controls: true,
    early_completion_in: Some(DnRegister::Main),
    rnd_icache_filter: true,
    dvm_snoop_limit: true,
    filter_switch: true,
};

impl Revision {
    pub(crate) const fn features(self) -> &'static Features {
        &[R0, R1, R2, R3][self as usize]
    }
}
