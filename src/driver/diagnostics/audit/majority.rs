//! Finding the odd one out among nodes that should be alike.

use crate::hw::mesh::Node;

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
