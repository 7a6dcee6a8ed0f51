//! Reading and writing the memory nodes of one home.

use crate::driver::old::{Session, Tables};
use crate::hw::decode::Striping;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_6sn_nodeid as more_nodes, por_hnf_sam_control as control,
    por_hnf_sam_control2 as control2,
};
use crate::hw::regs::lane;

impl Striping {
    pub(super) fn first(&self) -> NodeId {
        self.nodes[0]
    }

    /// Stops striping.
    pub(super) fn keep_first(&mut self) {
        self.nodes[0] = core::mem::replace(self, Self::NONE).first();
    }

    /// The nodes in turn, starting again after the last.
    pub(super) fn node(&self, index: u16) -> NodeId {
        self.nodes[usize::from(index.checked_rem(self.ways.into()).unwrap_or(0) % 8)]
    }

    pub(super) fn read(session: &mut Session, &home: &Node) -> Self {
        let first = session.read(home, control);
        if first.get() == 0 {
            return Self::NONE;
        }
        Self::of(first, session.read(home, more_nodes), session.read(home, control2))
    }

    /// The main control is never zero while a home stripes, so zero says that the rest is at reset.
    pub(super) fn write(&self, session: &mut Session, &home: &Node) {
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
        let fields = lane(control::nodeid, 0).val(a.0.into())
            + lane(control::nodeid, 1).val(b.0.into())
            + lane(control::nodeid, 2).val(c.0.into())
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
        let nodes = lane(more_nodes::nodeid, 0).val(a.0.into())
            + lane(more_nodes::nodeid, 1).val(b.0.into())
            + lane(more_nodes::nodeid, 2).val(c.0.into())
            + lane(more_nodes::nodeid, 3).val(d.0.into())
            + lane(more_nodes::nodeid, 4).val(e.0.into());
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
