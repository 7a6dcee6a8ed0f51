//! Finding the typical one among nodes that should be alike.

use crate::hw::mesh::Node;

/// Finds in one pass a node whose digest is that of the majority, if there is a majority.
#[derive(Clone, Copy)]
pub(super) struct Vote {
    leader: Option<Node>,
    digest: u64,
    lead: u16,
    unanimous: bool,
}

impl Vote {
    pub const NONE: Self = Self { leader: None, digest: 0, lead: 0, unanimous: true };

    pub fn of(nodes: &mut dyn Iterator<Item = Node>, digest: &dyn Fn(Node) -> u64) -> Self {
        let mut vote = Self::NONE;
        nodes.for_each(|node| vote.add(node, digest(node)));
        vote
    }

    pub fn add(&mut self, node: Node, digest: u64) {
        let agrees = self.leader.is_some() && digest == self.digest;
        self.unanimous &= agrees || self.leader.is_none();
        match self.lead {
            _ if agrees => self.lead += 1,
            0 => (self.leader, self.digest, self.lead) = (Some(node), digest, 1),
            _ => self.lead -= 1,
        }
    }

    /// The typical node. The odd ones out are then blamed, whichever comes first.
    pub fn winner(&self) -> Option<Node> {
        self.leader
    }

    /// The same with its digest, if some node had another.
    pub fn contested(&self) -> Option<(Node, u64)> {
        self.leader.filter(|_| !self.unanimous).map(|leader| (leader, self.digest))
    }
}
