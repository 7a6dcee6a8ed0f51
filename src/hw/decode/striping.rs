//! How a home spreads addresses over memory nodes.

use super::hash::{LINE_BITS, fold};
use super::reader::{Reader, node_id};
use crate::hw::mesh::NodeId;
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_6sn_nodeid as more_nodes, por_hnf_sam_control as control,
    por_hnf_sam_control2 as control2,
};
use crate::hw::regs::{Revision, Value, lane};

/// The memory nodes of a home, or of one of its regions, and how an address picks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Striping {
    pub(crate) nodes: [NodeId; 8],
    /// How many of `nodes` are in use.
    pub(crate) ways: u8,
    /// The high address bits that enter the hash of a stripe over three, five or six nodes.
    pub top_bits: [u8; 3],
    /// The highest of the top bits that the stripe uses is inverted.
    pub invert: bool,
    /// How far above bit 8 the nine low address bits lie that enter such a hash.
    pub shift: u8,
}

impl Striping {
    /// How far up the low bits of a stripe can be moved.
    pub(crate) const MOST_SHIFT: u8 = 5;

    /// The state after reset, in which node 0 gets every address.
    pub(crate) const NONE: Self =
        Self { nodes: [NodeId(0); 8], ways: 1, top_bits: [0; 3], invert: false, shift: 0 };

    /// How many of the top address bits enter a stripe over this many nodes.
    pub(crate) const fn top_bits_for(ways: u8) -> usize {
        match ways {
            3 => 2,
            5 | 6 => 3,
            _ => 0,
        }
    }

    /// Reads the default memory nodes of a home. `read` returns its register at an offset.
    pub(crate) fn read(revision: Revision, read: &dyn Fn(u16) -> u64) -> Self {
        let registers = Reader(read);
        let (main, more) = (registers.get(control), registers.get(more_nodes));
        let powers =
            if revision.features().even_stripes { registers.get(control2) } else { Value::new(0) };
        let enables = [
            (main.is_set(control::three_sn_en), 3),
            (main.is_set(control::five_sn_en), 5),
            (main.is_set(control::six_sn_en), 6),
            (powers.is_set(control2::two_sn_en), 2),
            (powers.is_set(control2::four_sn_en), 4),
            (powers.is_set(control2::eight_sn_en), 8),
        ];
        // With no enable there is one way. Several enables are a fault, which gives none.
        let ways = enables.iter().fold(1, |so_far, &(on, ways)| match (on, so_far) {
            (false, _) => so_far,
            (true, 1) => ways,
            (true, _) => 0,
        });
        let early = |n| node_id(main, lane(control::nodeid, n));
        let late = |n| node_id(more, lane(more_nodes::nodeid, n));
        Self {
            nodes: [early(0), early(1), early(2), late(0), late(1), late(2), late(3), late(4)],
            ways,
            top_bits: [
                main.read(control::top_address_bit0) as u8,
                main.read(control::top_address_bit1) as u8,
                main.read(control::top_address_bit2) as u8,
            ],
            invert: main.is_set(control::inv_top_address_bit),
            shift: more.read(more_nodes::hash_addr_bits_sel) as u8,
        }
    }

    /// The memory nodes. There are none if several ways of striping are enabled at once.
    pub fn nodes(&self) -> &[NodeId] {
        self.nodes.get(..self.ways.into()).unwrap_or_default()
    }

    /// Zeroes every field that the stripe does not use, so that two stripes can be compared.
    pub(crate) fn trimmed(mut self) -> Self {
        let top_bits = Self::top_bits_for(self.ways);
        self.nodes.iter_mut().skip(self.ways.into()).for_each(|node| *node = NodeId(0));
        self.top_bits.iter_mut().skip(top_bits).for_each(|bit| *bit = 0);
        if top_bits == 0 {
            (self.invert, self.shift) = (false, 0);
        }
        self
    }

    /// Whether these top address bits are in rising order, and all lie from 28 to 47.
    pub(crate) fn top_bits_rise(bits: &[u8]) -> bool {
        bits.iter().try_fold(27, |below, &bit| (below < bit && bit <= 47).then_some(bit)).is_some()
    }

    /// Whether its nodes all differ, and the top bits and the shift that it uses are in range.
    pub(crate) fn is_well_formed(&self) -> bool {
        let (nodes, used) = (self.nodes(), Self::top_bits_for(self.ways));
        self.top_bits.get(..used).is_some_and(Self::top_bits_rise)
            && (used == 0 || self.shift <= Self::MOST_SHIFT)
            && nodes.iter().all(|node| nodes.iter().filter(|&other| other == node).count() == 1)
    }

    /// Whether silicon may pick another node than [`pick`](Self::pick) does, because Arm does not
    /// publish the hash.
    pub const fn is_stand_in(&self) -> bool {
        !matches!(self.ways, 1 | 3 | 6)
    }

    /// The memory node for `address`.
    #[inline]
    pub fn pick(&self, address: u64) -> Option<NodeId> {
        let way = match self.ways {
            1 => 0,
            2 | 4 | 8 => fold(address >> LINE_BITS, self.ways.trailing_zeros()),
            ways => {
                let low = (address >> (8 + (self.shift & 7))) as u32;
                let [t0, t1, t2] = self.top_bits.map(|bit| (address >> (bit & 63)) as u32 & 1);
                let invert = u32::from(self.invert);
                let top = if ways == 3 { t1 ^ invert } else { 2 * (t2 ^ invert) + t1 };
                ((low & 7) + (low >> 3 & 7) + (low >> 6 & 7) + 2 * top + t0)
                    .checked_rem(ways.into())?
            }
        };
        self.nodes().get(way as usize).copied()
    }
}
