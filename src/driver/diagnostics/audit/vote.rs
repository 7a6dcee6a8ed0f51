//! Finding the typical one among nodes that should be alike.

use crate::hw::mesh::Node;

/// Finds a node whose digest is that of the majority, in one pass and with no storage. This is the
/// Boyer-Moore majority vote. If no digest has a majority, any node may win.
#[derive(Clone, Copy)]
pub(super) struct Vote {
    leader: Option<Node>,
    digest: u64,
    /// By how many votes the leader is ahead.
    lead: u16,
    unanimous: bool,
}

impl Vote {
    pub const NONE: Self = Self { leader: None, digest: 0, lead: 0, unanimous: true };

    /// Counts the vote of `nodes`.
    pub fn of(nodes: &mut dyn Iterator<Item = Node>, digest: &dyn Fn(Node) -> u64) -> Self {
        let mut vote = Self::NONE;
        nodes.for_each(|node| vote.add(node, digest(node)));
        vote
    }

    /// Counts one more node.
    pub fn add(&mut self, node: Node, digest: u64) {
        let agrees = self.leader.is_some() && digest == self.digest;
        self.unanimous &= agrees || self.leader.is_none();
        match self.lead {
            _ if agrees => self.lead += 1,
            0 => (self.leader, self.digest, self.lead) = (Some(node), digest, 1),
            _ => self.lead -= 1,
        }
    }

    /// Returns the typical node, or `None` if no node has voted.
    pub fn winner(&self) -> Option<Node> {
        self.leader
    }

    /// Returns the typical node and its digest, but only if some node had another digest.
    pub fn contested(&self) -> Option<(Node, u64)> {
        self.leader.filter(|_| !self.unanimous).map(|leader| (leader, self.digest))
    }
}
