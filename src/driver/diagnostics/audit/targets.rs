//! Whether a range leads to the right kind of node.

use super::{Audit, Problem};
use crate::hw::decode::TargetType;
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::range::AddressRange;

/// The kinds of node that a range may lead to, and their name in a finding.
#[derive(Clone, Copy)]
pub(super) struct Wanted(&'static [NodeKind], &'static str);

impl Wanted {
    pub const MEMORY: Self = Self(
        &[NodeKind::SnF, NodeKind::Sbsx, NodeKind::Mtsx, NodeKind::CcgRa, NodeKind::CxRa],
        "a memory node or a gateway",
    );
    const BY_TYPE: [Self; 3] = [
        Self(&[NodeKind::HnF, NodeKind::HnS], "a working HN-F or HN-S"),
        Self(&[NodeKind::HnI, NodeKind::HnP], "an HN-I or HN-P"),
        Self(&[NodeKind::CcgRa, NodeKind::CxRa], "a gateway"),
    ];

    pub fn of(code: TargetType) -> Self {
        let fitting = Self::BY_TYPE.into_iter().find(|it| it.0.iter().any(|&kind| code.fits(kind)));
        fitting.unwrap_or(Self(&[], "of any known target type"))
    }
}

impl Audit<'_, '_> {
    /// Flags the first of `targets` that is not as wanted.
    pub(super) fn check_targets(
        &self,
        (node, offset): (Node, u16),
        range: AddressRange,
        Wanted(kinds, wanted): Wanted,
        mut targets: &mut dyn Iterator<Item = NodeId>,
    ) {
        let is_wrong = |id: &NodeId| kinds.iter().all(|&kind| self.mesh.find(kind, *id).is_none());
        if let Some(target) = (&mut targets).find(is_wrong) {
            self.flag_at(node, offset, Problem::WrongTarget { range, target, wanted });
        }
    }
}
