//! Finding the odd one out among nodes that should be alike.

use super::context::Audit;
use super::problem::Problem;
use crate::hw::mesh::{Node, NodeId};

/// One thing that a node's table says: the offset of its register, what it is about, and a digest
/// of both that and what it says of it.
#[derive(Clone, Copy)]
pub(super) struct Item<T> {
    pub offset: u16,
    pub subject: T,
    pub digest: u64,
}

/// Passes each item of a node's table to a visitor. Tables are read again for every question,
/// since a copy would not fit a small stack.
type Table<'a, T> = &'a dyn Fn(Node, &mut dyn FnMut(Item<T>));

impl Audit<'_, '_> {
    /// Flags each of `nodes` whose table has other items than the typical one, in whichever order,
    /// and returns the typical node. `describe` is given the subject and that node's ID.
    pub(super) fn compare<T: Copy>(
        &self,
        nodes: impl Iterator<Item = Node> + Clone,
        table: Table<T>,
        describe: fn(T, NodeId) -> Problem,
    ) -> Option<Node> {
        let sum = &|node| {
            let mut sum = 0_u64;
            table(node, &mut |item| sum = sum.wrapping_add(item.digest));
            sum
        };
        let model = typical(&mut nodes.clone(), sum)?;
        let usual = sum(model);
        for node in nodes.filter(|&node| sum(node) != usual) {
            let severity = |item: &Item<T>| describe(item.subject, model.id()).severity();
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
                self.flag_at(node, item.offset, describe(item.subject, model.id()));
            }
        }
        Some(model)
    }
}

fn nth<T>(table: Table<T>, node: Node, n: u16) -> Option<Item<T>> {
    let (mut found, mut counter) = (None, 0..);
    table(node, &mut |item| {
        if counter.next() == Some(u32::from(n)) {
            found = Some(item);
        }
    });
    found
}

/// Of `nodes`, one whose `key` is that of the majority, if there is a majority. The odd ones out
/// are then blamed, whichever comes first.
pub(super) fn typical(
    nodes: &mut dyn Iterator<Item = Node>,
    key: &dyn Fn(Node) -> u64,
) -> Option<Node> {
    let (mut leader, mut lead) = (None, 0_u32);
    for node in nodes {
        match (key(node), &leader) {
            (key, Some((held, _))) if key == *held => lead += 1,
            (key, _) if lead == 0 => (leader, lead) = (Some((key, node)), 1),
            _ => lead -= 1,
        }
    }
    leader.map(|(_, node)| node)
}

/// Mixes `words` into one that differs wherever they do, all but certainly.
pub(super) fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(1, |digest: u64, word| {
        (digest ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}
