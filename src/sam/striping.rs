//! The memory nodes of one home, as its registers hold them.

use crate::driver::{Session, Tables};
use crate::regs::hnf_sam::{
    por_hnf_sam_6sn_nodeid as more_nodes, por_hnf_sam_control as control,
    por_hnf_sam_control2 as control2,
};
use crate::regs::lane;
use crate::{Node, NodeId};

#[derive(Clone, Copy)]
// Aligned so that it is copied by words.
#[repr(align(4))]
pub(super) struct Striping {
    /// How many of `nodes` are in use. The rest are zero.
    pub ways: u8,
    pub nodes: [u16; 8],
    pub top_bits: [u8; 3],
    pub invert: bool,
    pub shift: u8,
}

impl Striping {
    /// As after reset.
    pub const NONE: Self =
        Self { ways: 1, nodes: [0; 8], top_bits: [0; 3], invert: false, shift: 0 };

    pub fn first(&self) -> NodeId {
        NodeId(self.nodes[0])
    }

    /// Stops striping.
    pub fn keep_first(&mut self) {
        *self = Self { nodes: [self.nodes[0], 0, 0, 0, 0, 0, 0, 0], ..Self::NONE };
    }

    /// The nodes in turn, starting again after the last.
    pub fn node(&self, index: u16) -> NodeId {
        NodeId(self.nodes[usize::from(index.checked_rem(self.ways.into()).unwrap_or(0) % 8)])
    }

    pub fn read(session: &mut Session, &home: &Node) -> Self {
        let first = session.read(home, control);
        if first.get() == 0 {
            return Self::NONE;
        }
        let (more, second) = (session.read(home, more_nodes), session.read(home, control2));
        let ways = match () {
            () if first.is_set(control::three_sn_en) => 3,
            () if first.is_set(control::six_sn_en) => 6,
            () if first.is_set(control::five_sn_en) => 5,
            () if second.is_set(control2::two_sn_en) => 2,
            () if second.is_set(control2::four_sn_en) => 4,
            () if second.is_set(control2::eight_sn_en) => 8,
            () => 1,
        };
        let early = |n| first.read(lane(control::nodeid, n)) as u16;
        let late = |n| more.read(lane(more_nodes::nodeid, n)) as u16;
        Self {
            ways,
            nodes: [early(0), early(1), early(2), late(0), late(1), late(2), late(3), late(4)],
            top_bits: [
                first.read(control::top_address_bit0) as u8,
                first.read(control::top_address_bit1) as u8,
                first.read(control::top_address_bit2) as u8,
            ],
            invert: first.is_set(control::inv_top_address_bit),
            shift: more.read(more_nodes::hash_addr_bits_sel) as u8,
        }
    }

    /// The main control is never zero while a home stripes, so zero says that the rest is at reset.
    pub fn write(&self, session: &mut Session, &home: &Node) {
        let fresh = session.read(home, control).get() == 0 && !session.verifying;
        let (tables, by_second) = (Tables::new(home, fresh), matches!(self.ways, 2 | 4 | 8));
        // In this order, no two ways of striping are ever enabled at once.
        if by_second || fresh {
            self.put_control(session, tables);
        }
        self.put_the_rest(session, tables);
        if !by_second && !fresh {
            self.put_control(session, tables);
        }
    }

    fn is(&self, ways: u8) -> u64 {
        (self.ways == ways).into()
    }

    fn put_control(&self, session: &mut Session, tables: Tables) {
        let ([a, b, c, ..], [low, middle, high]) = (self.nodes, self.top_bits);
        let fields = lane(control::nodeid, 0).val(a.into())
            + lane(control::nodeid, 1).val(b.into())
            + lane(control::nodeid, 2).val(c.into())
            + control::three_sn_en.val(self.is(3))
            + control::six_sn_en.val(self.is(6))
            + control::five_sn_en.val(self.is(5))
            + control::top_address_bit0.val(low.into())
            + control::top_address_bit1.val(middle.into())
            + control::top_address_bit2.val(high.into())
            + control::inv_top_address_bit.val(self.invert.into());
        session.put(tables, control, fields);
    }

    fn put_the_rest(&self, session: &mut Session, tables: Tables) {
        let [.., a, b, c, d, e] = self.nodes;
        let nodes = lane(more_nodes::nodeid, 0).val(a.into())
            + lane(more_nodes::nodeid, 1).val(b.into())
            + lane(more_nodes::nodeid, 2).val(c.into())
            + lane(more_nodes::nodeid, 3).val(d.into())
            + lane(more_nodes::nodeid, 4).val(e.into());
        session.put(
            tables,
            more_nodes,
            nodes + more_nodes::hash_addr_bits_sel.val(self.shift.into()),
        );
        let enables = control2::two_sn_en.val(self.is(2))
            + control2::four_sn_en.val(self.is(4))
            + control2::eight_sn_en.val(self.is(8));
        session.put(tables, control2, enables);
    }
}
