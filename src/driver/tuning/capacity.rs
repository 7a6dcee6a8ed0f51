//! The capacities that each node was built with.

use crate::driver::engine::Cmn;
use crate::hw::bus::Bus;
use crate::hw::decode::capacity::Capacities;
use crate::hw::mesh::{Node, NodeKind};

impl<B: Bus> Cmn<'_, B> {
    /// Returns the sizes that `node` was built with. For a harvested node, all are `None`.
    pub fn capacities(&mut self, node: Node) -> Capacities {
        let chip = self.chip();
        let kind = if node.is_harvested() { NodeKind::Other } else { node.kind() };
        Capacities::decode(kind, chip.revision(), &chip.reader(node))
    }
}
