//! How addresses are spread over homes.
//!
//! Arm does not publish every hash. Those that it does not are *stand-ins* here: they spread
//! addresses evenly over the right nodes, but silicon picks another of them for a given address.

use crate::hw::mesh::NodeId;

/// The low address bits that give the offset in a cache line. No hash uses them.
pub(super) const LINE_BITS: u32 = 6;

/// The kind of hash that picks a group's member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Hash {
    /// An XOR of address bits, over a power of two of members. Arm publishes this hash.
    PowerOfTwo,
    /// A hash over any number of members. It is decoded with a stand-in.
    NonPowerOfTwo,
    /// A hash that picks a cluster first, and then a member of that cluster. It is decoded with a
    /// stand-in.
    Hierarchical {
        /// The number of clusters.
        clusters: u8,
        /// How many table entries each cluster has.
        entries: u8,
        /// Low address bits that the second level drops.
        striping: u8,
    },
    /// A hash of the request's AXI ID. The stand-in takes every ID for 0.
    AxiId,
}

/// How a group spreads addresses over its table entries. In CAL mode, one entry stands for all the
/// homes on a port, and the hash also picks among those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Spread {
    /// The hash.
    pub hash: Hash,
    /// How many table entries the group has.
    pub entries: u8,
    /// The log2 of the homes behind each entry: 0 without CAL mode, 1 for a CAL2, and 2 for a CAL4.
    pub cal_bits: u8,
    /// The low bits of the hash pick among the homes on a port. Otherwise the high bits do.
    pub cal_from_low_bits: bool,
}

impl Spread {
    /// A plain hash over `entries` nodes, as over aggregated gateways.
    pub const fn over(entries: u8) -> Self {
        let hash = if entries.is_power_of_two() { Hash::PowerOfTwo } else { Hash::NonPowerOfTwo };
        Self { hash, entries, cal_bits: 0, cal_from_low_bits: false }
    }

    /// Whether this kind of hash can serve the group's number of entries.
    pub const fn is_sound(self) -> bool {
        self.entries != 0
            && match self.hash {
                Hash::PowerOfTwo | Hash::AxiId => self.entries.is_power_of_two(),
                Hash::NonPowerOfTwo => true,
                Hash::Hierarchical { clusters, entries, .. } => {
                    clusters.is_power_of_two()
                        && clusters as u16 * entries as u16 == self.entries as u16
                }
            }
    }

    /// Whether silicon may pick another member than [`pick`](Self::pick) does.
    pub const fn is_stand_in(self) -> bool {
        !matches!(self.hash, Hash::PowerOfTwo)
    }

    /// The table entry for `address` and the device on that entry's port, if the hash is sound.
    #[inline]
    pub fn pick(self, address: u64) -> Option<(u8, u8)> {
        if !self.is_sound() {
            return None;
        }
        let (line, cal_bits) = (address >> LINE_BITS, u32::from(self.cal_bits & 3));
        let homes = |entries: u8| u32::from(entries) << cal_bits;
        let (first, entries, home) = match self.hash {
            Hash::PowerOfTwo => (0, self.entries, fold(line, homes(self.entries).trailing_zeros())),
            Hash::NonPowerOfTwo => (0, self.entries, modulo(line, homes(self.entries))),
            Hash::Hierarchical { clusters, entries, striping } => (
                fold(line, clusters.trailing_zeros()) * u32::from(entries),
                entries,
                modulo(line >> (striping & 7), homes(entries)),
            ),
            Hash::AxiId => (0, self.entries, 0),
        };
        let (entry, device) = match self.cal_from_low_bits {
            true => (home >> cal_bits, home & ((1 << cal_bits) - 1)),
            false => (home.checked_rem(entries.into())?, home.checked_div(entries.into())?),
        };
        Some(((first + entry) as u8, device as u8))
    }

    /// Returns the ID of home number `device` on the port of the table entry `member`.
    #[inline]
    pub const fn home(self, member: NodeId, device: u8) -> NodeId {
        NodeId(member.0 & (u16::MAX << (self.cal_bits & 3)) | device as u16)
    }
}

/// Cuts `value` into pieces of `bits` bits and XORs them.
#[inline]
pub(super) fn fold(value: u64, bits: u32) -> u32 {
    let doubled = |value: u64, step| value ^ value.checked_shr(bits << step).unwrap_or(0);
    (0..6).fold(value, doubled) as u32 & ((1 << (bits & 31)) - 1)
}

/// The stand-in for a hash over any number of nodes.
#[inline]
fn modulo(line: u64, nodes: u32) -> u32 {
    fold(line, 16).checked_rem(nodes).unwrap_or(0)
}
