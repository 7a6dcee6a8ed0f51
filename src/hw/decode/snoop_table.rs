//! Where a home's table has the entry for each RN-F.
//!
//! The table has 128 *clusters* of eight slots. The RN-Fs of one cluster share a bit of the snoop
//! filter, which is how a home tracks more than 128 of them. Arm does not publish which slot a
//! logical ID has. The IDs are assumed to fill one cluster after another. The hardware fills in the
//! entries of the local RN-Fs, so those can confirm the assumption.

use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as entries;
use crate::hw::regs::{Reg, Revision};

const SLOTS_IN_REGISTER: u16 = 2;
const REGISTERS_IN_CLUSTER: u16 = 4;
const CLUSTERS: u16 = entries.len(Revision::R1) / REGISTERS_IN_CLUSTER;

/// The layout of a home's RN-F table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SnoopTable {
    /// How many RN-Fs each cluster holds.
    cluster_size: u16,
}

impl SnoopTable {
    /// How many logical IDs a gateway's tables can express.
    const MOST_RNFS: u16 = 512;

    /// Takes the build parameter, which is zero in a build that does not state it.
    pub fn new(cluster_size: u16) -> Self {
        Self { cluster_size: cluster_size.max(1) }
    }

    pub fn cluster_size(self) -> u16 {
        self.cluster_size.max(1)
    }

    pub fn is_clustered(self) -> bool {
        self.cluster_size > 1
    }

    /// Returns how many logical IDs have a slot. That is 0 for a cluster size that Arm does not
    /// build.
    pub fn len(self) -> u16 {
        match self.cluster_size {
            size @ (1 | 2 | 4 | 8) => (size * CLUSTERS).min(Self::MOST_RNFS),
            _ => 0,
        }
    }

    /// Returns the register that holds the slot of this logical ID, and the slot's lowest bit.
    pub fn locate(self, logical_id: u16) -> (Reg<entries::Register>, usize) {
        let (cluster, slot) = (logical_id / self.cluster_size(), logical_id % self.cluster_size());
        let register = cluster % CLUSTERS * REGISTERS_IN_CLUSTER + slot / SLOTS_IN_REGISTER % 4;
        (entries.at(register), usize::from(slot % SLOTS_IN_REGISTER) * 32)
    }
}
