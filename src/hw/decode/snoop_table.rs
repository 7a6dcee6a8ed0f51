//! Where a home's table has the entry for each RN-F.
//!
//! The table has 128 *clusters* of eight slots. The RN-Fs of one cluster share a bit of the snoop
//! filter, which is how a home tracks more than 128. Arm does not publish which slot a logical ID
//! has. The IDs are taken to fill one cluster after another, and a part's own entries can show
//! whether they do.

use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as entries;
use crate::hw::regs::{Reg, Revision};

const SLOTS_IN_REGISTER: u16 = 2;
const REGISTERS_IN_CLUSTER: u16 = 4;
const CLUSTERS: u16 = entries.len(Revision::R1) / REGISTERS_IN_CLUSTER;

/// The layout of one build's table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SnoopTable {
    /// The RN-Fs in each cluster.
    cluster_size: u16,
}

impl SnoopTable {
    /// The logical IDs that a gateway can hand to the homes.
    const MOST_RNFS: u16 = 512;

    /// A build that does not state its cluster size has zero.
    pub fn new(cluster_size: u16) -> Self {
        Self { cluster_size: cluster_size.max(1) }
    }

    pub fn cluster_size(self) -> u16 {
        self.cluster_size.max(1)
    }

    pub fn is_clustered(self) -> bool {
        self.cluster_size > 1
    }

    /// How many logical IDs have a slot. None has, if the cluster size is not one that Arm builds.
    pub fn len(self) -> u16 {
        match self.cluster_size {
            size @ (1 | 2 | 4 | 8) => (size * CLUSTERS).min(Self::MOST_RNFS),
            _ => 0,
        }
    }

    /// The register with the slot of this logical ID, and the slot's lowest bit.
    pub fn locate(self, logical_id: u16) -> (Reg<entries::Register>, usize) {
        let (cluster, slot) = (logical_id / self.cluster_size(), logical_id % self.cluster_size());
        let register = cluster % CLUSTERS * REGISTERS_IN_CLUSTER + slot / SLOTS_IN_REGISTER % 4;
        (entries.at(register), usize::from(slot % SLOTS_IN_REGISTER) * 32)
    }
}
