//! Whether a range leads to the right kind of node, and whether ranges overlap.

use super::{Audit, Problem};
use crate::decode::{Span, TargetType};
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
        span: Span,
        Wanted(kinds, wanted): Wanted,
        mut targets: impl Iterator<Item = NodeId>,
    ) {
        let is_wrong = |id: &NodeId| kinds.iter().all(|&kind| self.mesh.find(kind, *id).is_none());
        if let Some(target) = targets.find(is_wrong) {
            self.flag_at(node, offset, Problem::WrongTarget { span, target, wanted });
        }
    }

    /// Checks a table of regions of one priority, each given with its register's offset.
    pub(super) fn check_spans<I: Iterator<Item = (u16, Span)>>(
        &self,
        node: Node,
        table: impl Fn() -> I,
    ) {
        for (index, (offset, span)) in table().enumerate() {
            if span.last < span.first {
                self.flag_at(node, offset, Problem::Backwards { span });
            } else if let Some((_, other)) = table().take(index).find(|(_, it)| it.overlaps(span)) {
                self.flag_at(node, offset, Problem::Overlap { span, other });
            }
        }
    }
}

/// Whether every address of `span` lies in some range of `table`.
pub(super) fn is_covered<I: Iterator<Item = Span>>(span: Span, table: impl Fn() -> I) -> bool {
    let mut next = span.first;
    // A range can extend the cover only once, so this ends even if the table changes.
    for _ in table() {
        match table().find(|it| it.contains(next)) {
            Some(range) if range.last >= span.last => return true,
            Some(range) => next = range.last + 1,
            None => break,
        }
    }
    false
}
