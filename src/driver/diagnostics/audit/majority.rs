//! Finding the odd one out among nodes that should be alike.

use super::context::Audit;
use super::problem::Problem;
use super::vote::Vote;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::range::AddressRange;

/// What two nodes' tables can differ in.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Range(AddressRange),
    /// Which gateways take a range that leaves the chip.
    Exit(AddressRange),
    /// A home's region that has memory nodes of its own.
    Stripe(AddressRange),
    /// The snoops for the RN-F with this logical ID.
    Snoops(u16),
}

impl Subject {
    /// That a node differs in it from `other`.
    fn differs_from(self, other: NodeId) -> Problem {
        match self {
            Self::Range(range) => Problem::MapsDisagree { range, other },
            Self::Exit(range) => Problem::ExitsDiffer { range, other },
            Self::Stripe(range) => Problem::StripesDiffer { range, other },
            Self::Snoops(logical_id) => Problem::SnoopsDiffer { logical_id, other },
        }
    }
}

/// One thing that a node's table says: the offset of its register, what it is about, and a digest
/// of both that and what it says of it.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub offset: u16,
    pub subject: Subject,
    pub digest: u64,
}

/// Passes each item of a node's table to a visitor. Where nodes differ, their tables are read again
/// for every question, since a copy would not fit a small stack.
type Table<'a> = &'a dyn Fn(Node, &mut dyn FnMut(Item));

/// A digest of the items that `list` passes to its visitor, in whichever order.
pub(super) fn sum(list: impl FnOnce(&mut dyn FnMut(Item))) -> u64 {
    let mut sum = 0_u64;
    list(&mut |item| sum = sum.wrapping_add(item.digest));
    sum
}

impl Audit<'_, '_> {
    /// Flags each of `nodes` whose table has other items than the winner's, given their `vote` by
    /// the [`sum`] of each table.
    pub(super) fn blame(&self, vote: &Vote, nodes: &mut dyn Iterator<Item = Node>, table: Table) {
        let Some((model, usual)) = vote.contested() else { return };
        for node in nodes.filter(|&node| sum(|visit| table(node, visit)) != usual) {
            let severity = |item: &Item| item.subject.differs_from(model.id()).severity();
            let mut gravest = None;
            for (one, other) in [(node, model), (model, node)] {
                for item in (0..u16::MAX).map_while(|n| nth(table, one, n)) {
                    let mut shared = false;
                    table(other, &mut |theirs| shared |= theirs.digest == item.digest);
                    if !shared && gravest.as_ref().map(severity) < Some(severity(&item)) {
                        gravest = Some(item);
                    }
                }
            }
            if let Some(item) = gravest {
                self.flag_at(node, item.offset, item.subject.differs_from(model.id()));
            }
        }
    }
}

fn nth(table: Table, node: Node, n: u16) -> Option<Item> {
    let (mut found, mut counter) = (None, 0..);
    table(node, &mut |item| {
        if counter.next() == Some(u32::from(n)) {
            found = Some(item);
        }
    });
    found
}

/// Mixes `words` into one that differs wherever they do, all but certainly.
pub(super) fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(1, |digest: u64, word| {
        (digest ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}
