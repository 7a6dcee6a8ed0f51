//! A requester's map in outline: which addresses stay on the chip, and which leave it.

use super::Model;
use super::map::RequesterMap;
use crate::hw::mesh::{Node, NodeId, NodeKind};
use alloc::vec::Vec;

/// What becomes of the requests for an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::model) enum Fate {
    /// No region has it.
    Unmapped,
    /// A home of this chip takes them.
    Memory,
    /// A node of this chip that is not a home takes them.
    Io,
    /// They leave by these gateways.
    Leaves(Vec<NodeId>),
}

impl Fate {
    pub fn stays(&self) -> bool {
        matches!(self, Self::Memory | Self::Io)
    }

    pub fn gateways(&self) -> &[NodeId] {
        if let Self::Leaves(gateways) = self { gateways } else { &[] }
    }
}

pub(in crate::model) struct Outline {
    map: RequesterMap,
    /// The fate of each of the map's entries.
    fates: Vec<Fate>,
}

impl Outline {
    pub fn fate(&self, address: u64) -> &Fate {
        self.map.deciding(address).map_or(&Fate::Unmapped, |entry| &self.fates[entry])
    }

    /// The addresses at which the fate may change.
    pub fn edges(&self) -> impl Iterator<Item = u64> {
        self.map.entries.iter().flat_map(|entry| [entry.range.base, entry.range.end()])
    }
}

impl Model {
    /// The outline of `sam`'s map, if that map is in use.
    pub(in crate::model) fn outline(&mut self, sam: Node) -> Option<Outline> {
        let (_, index) = self.requester_map(sam).ok().filter(|_| self.is_live(sam))?;
        Some(self.outline_at(index))
    }

    /// An outline for each different map that is in use.
    pub(in crate::model) fn outlines(&mut self) -> Vec<Outline> {
        let sams: Vec<Node> = self.live_sams().collect();
        let mut maps: Vec<u16> =
            sams.into_iter().filter_map(|sam| Some(self.requester_map(sam).ok()?.1)).collect();
        maps.sort_unstable();
        maps.dedup();
        maps.into_iter().map(|index| self.outline_at(index)).collect()
    }

    fn outline_at(&self, index: u16) -> Outline {
        let map = self.routes.map(index).clone();
        let fates = map.entries.iter().map(|entry| {
            match entry.targets().find_map(|id| self.routes.target(id)).map(Node::kind) {
                Some(NodeKind::CcgRa) => Fate::Leaves(entry.targets().collect()),
                Some(kind) if kind.is_home() => Fate::Memory,
                _ => Fate::Io,
            }
        });
        Outline { fates: fates.collect(), map }
    }
}
