//! The state of a gateway's links.

use super::reader::Reader;
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_cxprtcl_link_ctl as home_control, por_ccg_ha_cxprtcl_link_status as home_status,
};
use crate::hw::regs::ccg_la::{por_ccla_ull_ctl as direct, por_ccla_ull_status as direct_status};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_ccprtcl_link_status as status,
};
use crate::hw::regs::{Value, alike};

/// Why a link is not up. A fault in the controls is reported before one in the status, because some
/// dumps lack the status registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum LinkFault {
    /// `link_en` is clear in an agent.
    #[error("link_en is clear in one agent or both")]
    Disabled,
    /// Only one agent has `smp_mode_en`.
    #[error("only one of the two agents is in SMP mode")]
    SmpMismatch,
    /// `link_req` is clear in an agent.
    #[error("link_req is clear in one agent or both")]
    NotRequested,
    /// `link_up` is clear in an agent.
    #[error("link_up is clear in one agent or both")]
    NotDeclaredUp,
    /// `snoopdomain_req` is clear in the home agent.
    #[error("its home agent is outside the snoop domain")]
    OutsideSnoopDomain,
    /// The link is in SMP mode, and `dvmdomain_req` is clear in the request agent.
    #[error("its request agent is outside the DVM domain")]
    OutsideDvmDomain,
    /// The link agent has only one of `ull_to_ull_en` and `send_vd_init`.
    #[error("its direct link is not both enabled and started")]
    DirectLinkStopped,
    /// Every request stands, but a status register does not acknowledge one.
    #[error("its status does not acknowledge every request")]
    Unacknowledged,
}

// The two agents have these bits in the same places, so both are read with the request agent's
// definitions. Where that has the DVM domain, the home agent has the snoop domain.
const _: () = {
    assert!(home_control.at(2).offset() == control.at(2).offset());
    assert!(home_status.at(2).offset() == status.at(2).offset());
    assert!(alike(home_control::link_en, control::link_en));
    assert!(alike(home_control::link_req, control::link_req));
    assert!(alike(home_control::link_up, control::link_up));
    assert!(alike(home_control::smp_mode_en, control::smp_mode_en));
    assert!(alike(home_control::snoopdomain_req, control::dvmdomain_req));
    assert!(alike(home_status::link_ack, status::link_ack));
    assert!(alike(home_status::link_down, status::link_down));
    assert!(alike(home_status::snoopdomain_ack, status::dvmdomain_ack));
};

/// Returns what keeps `link` (0 to 2) of a gateway from being up, or `None` if it is up. Each of
/// the two functions returns one agent's register at an offset.
pub fn link_fault(
    request_agent: &dyn Fn(u16) -> u64,
    home_agent: &dyn Fn(u16) -> u64,
    link: u8,
) -> Option<LinkFault> {
    let (control_at, status_at) = (control.at(link.into()), status.at(link.into()));
    let [request, home] = [request_agent, home_agent].map(Reader);
    let (asked, home_asked) = (request.get(control_at), home.get(control_at));
    let both = Value::<control::Register>::new(asked.get() & home_asked.get());
    let smp = asked.is_set(control::smp_mode_en);
    let acknowledges = |agent: Reader, in_domain: bool| {
        let shown = agent.get(status_at);
        shown.matches_all(status::link_ack.val(1) + status::link_down.val(0))
            && (!in_domain || shown.is_set(status::dvmdomain_ack))
    };
    Some(if !both.is_set(control::link_en) {
        LinkFault::Disabled
    } else if smp != home_asked.is_set(control::smp_mode_en) {
        LinkFault::SmpMismatch
    } else if !both.is_set(control::link_req) {
        LinkFault::NotRequested
    } else if !both.is_set(control::link_up) {
        LinkFault::NotDeclaredUp
    } else if !home_asked.is_set(control::dvmdomain_req) {
        LinkFault::OutsideSnoopDomain
    } else if smp && !asked.is_set(control::dvmdomain_req) {
        LinkFault::OutsideDvmDomain
    } else if !acknowledges(request, smp) || !acknowledges(home, true) {
        LinkFault::Unacknowledged
    } else {
        return None;
    })
}

/// Does as [`link_fault`] for the gateway of `request_agent`, and also checks its direct link, if
/// it has one. `read` returns a node's register at an offset.
pub(crate) fn gateway_fault(
    mesh: Mesh,
    read: &dyn Fn(Node, u16) -> u64,
    request_agent: Node,
    link: u8,
) -> Option<LinkFault> {
    let reader = |kind| {
        let agent = mesh.find_logical(kind, request_agent.logical_id());
        move |offset| agent.map_or(0, |agent| read(agent, offset))
    };
    let fault = link_fault(&|offset| read(request_agent, offset), &reader(NodeKind::CcgHa), link);
    if fault.is_some_and(|fault| fault != LinkFault::Unacknowledged) {
        return fault;
    }
    let link_agent = Reader(&reader(NodeKind::CcgLa));
    let asked = link_agent.get(direct);
    let running = mesh.revision().features().direct_link_running();
    match (asked.is_set(direct::ull_to_ull_en), asked.is_set(direct::send_vd_init)) {
        (true, false) | (false, true) => Some(LinkFault::DirectLinkStopped),
        (true, true) if !link_agent.get(direct_status).matches_all(running) => {
            Some(LinkFault::Unacknowledged)
        }
        _ => fault,
    }
}

/// Whether this value of a request agent's link control turns exclusives into ordinary accesses, or
/// replaces the responses to them.
pub(crate) fn downgrades_exclusives(asked: Value<control::Register>) -> bool {
    [control::excl_load_dwngrd, control::excl_store_dwngrd, control::excl_resperr_ovrd]
        .into_iter()
        .any(|bit| asked.is_set(bit))
}
