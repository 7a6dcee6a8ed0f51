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
}

const R0: Features = Features { bring_up: false, ..R1 };

const R1: Features = Features {
    bring_up: true,
    early_home_build: true,
    compact_tables: false,
    cluster_interleave: false,
    port_group_sizes: &[1, 2, 4, 8, 16, 32],
    port_group_modes: false,
    dvm_broadcast_controls: false,
};

const R2: Features = Features { bring_up: false, early_home_build: false, ..R1 };

const R3: Features = Features {
    bring_up: true,
    early_home_build: false,
    compact_tables: true,
    cluster_interleave: true,
    port_group_sizes: &[1, 2, 3, 4, 8, 16, 32],
    port_group_modes: true,
    dvm_broadcast_controls: true,
};

impl Revision {
    pub(crate) const fn features(self) -> &'static Features {
        &[R0, R1, R2, R3][self as usize]
    }
}
