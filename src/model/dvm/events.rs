//! The DN's PMU events.

use super::Kind;
use super::dn::Choice;
use super::journey::Origin;
use crate::driver::diagnostics::pmu::event::*;
use crate::hw::mesh::Node;
use crate::model::Model;

/// One operation's stay in one DN.
pub(super) struct Visit {
    pub origin: Origin,
    /// `None` is a Sync.
    pub kind: Option<Kind>,
    pub choice: Choice,
    pub snoops: u64,
    /// For how many cycles it waited for a tracker entry, and then held one.
    pub refused_for: u64,
    pub tracked_for: u64,
    /// Its snoops waited for the sender's earlier operations, or for the limit on those in flight.
    pub held_in_order: bool,
    pub held_by_limit: bool,
}

impl Model {
    pub(super) fn count_visit(&mut self, dn: Node, visit: &Visit) {
        let request = match visit.kind {
            Some(Kind::Tlbi) => dn_dvmop_tlbi,
            Some(Kind::Bpi) => dn_dvmop_bpi,
            Some(Kind::Pici) => dn_dvmop_pici,
            Some(Kind::Vici) => dn_dvmop_vici,
            None => dn_dvmsync,
        };
        let [allocation, by_operations, by_syncs] = match visit.origin {
            Origin::Requester => [dn_trk_alloc, dn_trk_occupancy_dvmop, dn_trk_occupancy_dvmsync],
            Origin::Gateway => {
                [dn_trk_cxha_alloc, dn_trk_occupancy_cxha_dvmop, dn_trk_occupancy_cxha_dvmsync]
            }
            Origin::Peer => {
                [dn_trk_pdn_alloc, dn_trk_occupancy_pdn_dvmop, dn_trk_occupancy_pdn_dvmsync]
            }
        };
        // What another DN forwards counts as a snoop, so that each request counts once on a chip.
        let is_request = visit.origin != Origin::Peer;
        for (event, times) in [
            (request, is_request.into()),
            (allocation, 1),
            (if visit.kind.is_some() { by_operations } else { by_syncs }, visit.tracked_for),
            (dn_vmid_filtered, visit.choice.filter.is_some().into()),
            (dn_rndop_filtered, visit.choice.spares_rnds.into()),
            (dn_retry, (is_request && visit.refused_for != 0).into()),
            (dn_trkfull, visit.refused_for),
            (dn_txsnp_flitv, visit.snoops),
            (dn_txsnp_stall_limit, visit.held_by_limit.into()),
            (dn_txsnp_sync_stall_op, visit.held_in_order.into()),
        ] {
            self.count(dn, event, times);
        }
    }
}
