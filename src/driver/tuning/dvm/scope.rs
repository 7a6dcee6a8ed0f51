//! The guard against settings that keep invalidations from a chip that needs them.

use crate::driver::error::{Error, Setting};
use crate::driver::old::{Plan, Session};
use crate::hw::mesh::NodeKind;
use crate::hw::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl as link_control;
use crate::hw::regs::dn::por_dn_cfg_ctl;
use crate::hw::regs::{FieldValue, Revision};

/// How far software needs its invalidations to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Scope {
    /// Every chip behind a coherent link. Settings that would prevent that are refused.
    System,
    /// The caller vouches that whatever these settings keep on this chip is not needed elsewhere.
    Chip,
}

/// Fails if a DN with these main controls keeps some invalidation on this chip.
pub(crate) fn require_broadcast(controls: u64) -> Result<(), Error> {
    use por_dn_cfg_ctl::{
        broadcast_dvmop_inner, broadcast_dvmop_outer, disable_remote_broadcast_on_vmf_miss,
    };
    let setting = if !broadcast_dvmop_inner.is_set(controls) {
        Setting::BroadcastInner
    } else if !broadcast_dvmop_outer.is_set(controls) {
        Setting::BroadcastOuter
    } else if disable_remote_broadcast_on_vmf_miss.is_set(controls) {
        Setting::LocalOnFilterMiss
    } else {
        return Ok(());
    };
    Err(Error::WouldLoseCoherency { setting })
}

/// Fails if any DN would keep some invalidation on this chip after `change`. Only r3's can.
pub(crate) fn require_broadcast_after(
    session: &mut Session,
    change: FieldValue<por_dn_cfg_ctl::Register>,
) -> Result<(), Error> {
    if session.revision() != Revision::R3 {
        return Ok(());
    }
    session
        .mesh
        .all(NodeKind::Dn)
        .try_for_each(|dn| require_broadcast(change.modify(session.read(dn, por_dn_cfg_ctl).get())))
}

/// The gateways that will have a link enabled in SMP mode, a bit for each logical ID.
pub(super) fn coherent_links(session: &mut Session, plan: &Plan) -> u64 {
    if plan.remote.is_some() { plan.coherent_links } else { linked_gateways(session) }
}

/// Those that have one now.
pub(crate) fn linked_gateways(session: &mut Session) -> u64 {
    let coherent = link_control::link_en.val(1) + link_control::smp_mode_en.val(1);
    let linked = session.mesh.all(NodeKind::CcgRa).filter(|&agent| {
        (0..link_control.len(Revision::R3))
            .any(|link| session.read(agent, link_control.at(link)).matches_all(coherent))
    });
    linked.fold(0, |bits, agent| bits | 1 << (agent.logical_id() % 64))
}
