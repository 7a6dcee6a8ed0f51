//! The sets of requesters that only the model needs.

use crate::hw::decode::dvm::Targets;
use crate::hw::mesh::NodeKind;

impl Targets {
    /// Every RN-D that the registers can name.
    pub(super) const RNDS: Self = Self::NONE.rnd(&first_ids::<128>());
    /// Every gateway that they can name.
    pub(super) const GATEWAYS: Self = Self::NONE.gateways(&first_ids::<64>());

    /// The node of this kind with this logical ID alone, or nobody if it cannot be a member.
    pub(super) fn only(kind: NodeKind, logical_id: u16) -> Self {
        let only = match kind {
            NodeKind::RnF => Self::NONE.rnf(&[logical_id]),
            NodeKind::RnD => Self::NONE.rnd(&[logical_id]),
            NodeKind::CcgRa => Self::NONE.gateways(&[logical_id]),
            _ => Self::NONE,
        };
        if only.contains(kind, logical_id) { only } else { Self::NONE }
    }
}

const fn first_ids<const N: usize>() -> [u16; N] {
    let (mut ids, mut id) = ([0; N], 0);
    while id < N {
        ids[id] = id as u16;
        id += 1;
    }
    ids
}
