//! The memory nodes of one home, as its registers hold them.

use crate::driver::{Session, Tables};
use crate::regs::hnf_sam::{
    por_hnf_sam_6sn_nodeid as more_nodes, por_hnf_sam_control as control,
    por_hnf_sam_control2 as control2,
};
use crate::regs::{Field, FieldValue, Value, lane};
use crate::{Node, NodeId};

const TOP_BITS: [Field<control::Register>; 3] =
    [control::top_address_bit0, control::top_address_bit1, control::top_address_bit2];

#[derive(Clone, Copy)]
pub(super) struct Striping {
    /// How many of `nodes` are in use. The rest are zero.
    pub ways: u8,
    pub nodes: [u16; 8],
    pub top_bits: [u8; 3],
    pub invert: bool,
    pub shift: u8,
}

impl Striping {
    pub const fn direct(target: NodeId) -> Self {
        Self {
            ways: 1,
            nodes: [target.0, 0, 0, 0, 0, 0, 0, 0],
            top_bits: [0; 3],
            invert: false,
            shift: 0,
        }
    }

    /// The nodes in turn, starting again after the last.
    pub fn node(&self, index: u16) -> NodeId {
        NodeId(self.nodes[usize::from(index.checked_rem(self.ways.into()).unwrap_or(0) % 8)])
    }

    pub fn read(session: &mut Session, home: Node) -> Self {
        let first = session.read(home, control);
        if first.get() == 0 {
            return Self::direct(NodeId(0));
        }
        let (more, second) = (session.read(home, more_nodes), session.read(home, control2));
        let enables = [
            (first.is_set(control::three_sn_en), 3),
            (first.is_set(control::six_sn_en), 6),
            (first.is_set(control::five_sn_en), 5),
            (second.is_set(control2::two_sn_en), 2),
            (second.is_set(control2::four_sn_en), 4),
            (second.is_set(control2::eight_sn_en), 8),
        ];
        let node = |n: usize| match n as u16 {
            n @ ..3 => first.read(lane(control::nodeid, n)) as u16,
            n => more.read(lane(more_nodes::nodeid, n - 3)) as u16,
        };
        Self {
            ways: enables.into_iter().find(|&(enabled, _)| enabled).map_or(1, |(_, ways)| ways),
            nodes: core::array::from_fn(node),
            top_bits: TOP_BITS.map(|field| first.read(field) as u8),
            invert: first.is_set(control::inv_top_address_bit),
            shift: more.read(more_nodes::hash_addr_bits_sel) as u8,
        }
    }

    /// The main control is never zero while a home stripes, so zero says that the rest is at reset.
    pub fn write(&self, session: &mut Session, home: Node) {
        let way = |ways: u8| u64::from(self.ways == ways);
        let mut first = control::three_sn_en.val(way(3))
            + control::six_sn_en.val(way(6))
            + control::five_sn_en.val(way(5))
            + control::inv_top_address_bit.val(self.invert.into());
        let mut more = more_nodes::hash_addr_bits_sel.val(self.shift.into());
        for (n, id) in (0..).zip(self.nodes) {
            match n {
                ..3 => first += lane(control::nodeid, n).val(id.into()),
                _ => more += lane(more_nodes::nodeid, n - 3).val(id.into()),
            }
        }
        for (field, bit) in TOP_BITS.into_iter().zip(self.top_bits) {
            first += field.val(bit.into());
        }
        let second: FieldValue<_> = control2::two_sn_en.val(way(2))
            + control2::four_sn_en.val(way(4))
            + control2::eight_sn_en.val(way(8));
        let held: Value<_> = session.read(home, control);
        let tables = Tables { node: home, fresh: held.get() == 0 && !session.verifying };
        // In this order, no two ways of striping are ever enabled at once.
        if second.value != 0 || tables.fresh {
            session.put(tables, control, first);
        }
        session.put(tables, more_nodes, more);
        session.put(tables, control2, second);
        if second.value == 0 && !tables.fresh {
            session.put(tables, control, first);
        }
    }
}
