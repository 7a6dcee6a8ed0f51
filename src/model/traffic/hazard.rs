//! What can go wrong with a request.

use super::Request;
use crate::hw::mesh::Node;
use crate::model::{Model, RouteError, Rule, Severity};

/// A request that software should not have made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant is")]
pub enum Hazard {
    #[error("an atomic reached an I/O home, which answers with an error")]
    AtomicToIo,
    #[error("an exclusive reached a PCIe home, which answers with an error")]
    ExclusiveToPcie,
    #[error("an atomic must have every byte's strobe set")]
    SparseAtomic,
    #[error("only an RN-F can make a snoopable exclusive")]
    SnoopableExclusive,
    #[error("the request's PARTID or monitoring group is past the highest")]
    LabelOutOfRange,
    #[error("every exclusive monitor is taken, so the load is not watched (assumed)")]
    MonitorOverflow,
    #[error("an exclusive holds across chips only from an RN-F, over an SMP link (assumed)")]
    RemoteExclusive,
}

impl Hazard {
    pub(in crate::model) const fn severity(self) -> Severity {
        match self {
            Self::MonitorOverflow | Self::RemoteExclusive => Severity::Warning,
            _ => Severity::Violation,
        }
    }
}

/// Why a request was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrafficError {
    /// No requester can send such a request. It is the caller's mistake, so it is not reported.
    #[error("a malformed request: {0}")]
    Malformed(&'static str),
    /// It found no way to a home.
    #[error(transparent)]
    Route(#[from] RouteError),
    /// It was answered with an error, which a processor takes as an abort.
    #[error(transparent)]
    Refused(Hazard),
}

impl Model {
    #[cold]
    pub(super) fn flag_hazard(&mut self, node: Node, request: &Request, hazard: Hazard) {
        // An RN-F has no registers, so its findings go by its address map.
        let place = node.offset().or_else(|| self.sam_of(node.id())?.offset());
        self.flag_traffic(Rule::Traffic(hazard), place.unwrap_or(0), request.pc);
    }

    pub(super) fn refuse(&mut self, node: Node, request: &Request, hazard: Hazard) -> TrafficError {
        self.flag_hazard(node, request, hazard);
        self.traffic.statistics.errors += 1;
        TrafficError::Refused(hazard)
    }
}
