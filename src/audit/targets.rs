//! Whether a range leads to the right kind of node, and whether ranges overlap.

use super::{Audit, Problem};
use crate::AddressRange;
use crate::decode::TargetType;
use crate::mesh::{Node, NodeId, NodeKind};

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
        mut targets: impl Iterator<Item = NodeId>,
    ) {
        let is_wrong = |id: &NodeId| kinds.iter().all(|&kind| self.mesh.find(kind, *id).is_none());
        if let Some(target) = targets.find(is_wrong) {
            self.flag_at(node, offset, Problem::WrongTarget { range, target, wanted });
        }
    }

    /// Checks a table of regions of one priority, each given with its register's offset.
    pub(super) fn check_ranges<I: Iterator<Item = (u16, AddressRange)>>(
        &self,
        node: Node,
        table: impl Fn() -> I,
    ) {
        for (index, (offset, range)) in table().enumerate() {
            if range.size == 0 {
                self.flag_at(node, offset, Problem::Backwards { base: range.base });
            } else if let Some((_, other)) = table().take(index).find(|(_, it)| it.overlaps(range))
            {
                self.flag_at(node, offset, Problem::Overlap { range, other });
            }
        }
    }
}

/// Whether every address of `range` lies in some range of `table`.
pub(super) fn is_covered<I: Iterator<Item = AddressRange>>(
    range: AddressRange,
    table: impl Fn() -> I,
) -> bool {
    let mut next = range.base;
    // A range can extend the cover only once, so this ends even if the table changes.
    for _ in table() {
        match table().find(|it| it.contains(next)) {
            Some(part) if part.end() >= range.end() => return true,
            Some(part) => next = part.end(),
            None => break,
        }
    }
    false
}
