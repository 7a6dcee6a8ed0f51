//! Finding the nodes whose tables differ from those of the majority.
//!
//! There is no room on the stack for a copy of a table. So each entry is reduced to a 64-bit
//! *digest*, and two tables are equal if the sums of their digests are.

use super::context::Audit;
use super::problem::Problem;
use super::vote::Vote;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::range::AddressRange;

/// What an entry of a table is about. It decides which problem is reported if two nodes differ
/// there.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    /// Where a range goes.
    Range(AddressRange),
    /// Which gateways take a range that leaves the chip.
    Exit(AddressRange),
    /// A home's region that has memory nodes of its own.
    Stripe(AddressRange),
    /// The snoops for the RN-F with this logical ID.
    Snoops(u16),
}

impl Subject {
    /// Returns the problem of a node that differs from `other` in this subject.
    fn differs_from(self, other: NodeId) -> Problem {
        match self {
            Self::Range(range) => Problem::MapsDisagree { range, other },
            Self::Exit(range) => Problem::ExitsDiffer { range, other },
            Self::Stripe(range) => Problem::StripesDiffer { range, other },
            Self::Snoops(logical_id) => Problem::SnoopsDiffer { logical_id, other },
        }
    }
}

/// One entry of a node's table.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// The offset of the register that holds it.
    pub offset: u16,
    pub subject: Subject,
    /// A digest of both the subject and what the entry says of it.
    pub digest: u64,
}

/// Passes each entry of a node's table to a visitor. It reads the registers anew at every call.
type Table<'a> = &'a dyn Fn(Node, &mut dyn FnMut(Item));

/// Returns a digest of the entries that `list` passes to its visitor. Their order does not matter.
pub(super) fn digest_of_table(list: impl FnOnce(&mut dyn FnMut(Item))) -> u64 {
    let mut sum = 0_u64;
    list(&mut |item| sum = sum.wrapping_add(item.digest));
    sum
}

impl Audit<'_, '_> {
    /// Flags each of `nodes` whose table differs from that of the winner of `vote`, at the gravest
    /// entry that only one of the two has. The vote must have counted each [`digest_of_table`].
    pub(super) fn flag_minority(
        &self,
        vote: &Vote,
        nodes: &mut dyn Iterator<Item = Node>,
        table: Table,
    ) {
        let Some((typical, usual)) = vote.contested() else { return };
        for node in nodes.filter(|&node| digest_of_table(|visit| table(node, visit)) != usual) {
            let severity = |item: &Item| item.subject.differs_from(typical.id()).severity();
            let mut gravest = None;
            for (one, other) in [(node, typical), (typical, node)] {
                for item in (0..u16::MAX).map_while(|n| nth_item(table, one, n)) {
                    let mut shared = false;
                    table(other, &mut |theirs| shared |= theirs.digest == item.digest);
                    if !shared && gravest.as_ref().map(severity) < Some(severity(&item)) {
                        gravest = Some(item);
                    }
                }
            }
            if let Some(item) = gravest {
                self.flag_at(node, item.offset, item.subject.differs_from(typical.id()));
            }
        }
    }
}

fn nth_item(table: Table, node: Node, n: u16) -> Option<Item> {
    let (mut found, mut counter) = (None, 0..);
    table(node, &mut |item| {
        if counter.next() == Some(u32::from(n)) {
            found = Some(item);
        }
    });
    found
}

/// Mixes `words` into one word. Two different lists are very unlikely to give the same result.
pub(super) fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(1, |digest: u64, word| {
        (digest ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}
