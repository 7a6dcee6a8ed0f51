//! A gateway's links: the handshakes of its agents, and what it sees of the far end.
//!
//! The request agent and the home agent have their link registers at the same offsets, with the
//! handshake in the same bits, so the request agent's definitions serve both.

mod order;
mod signals;

pub(super) use order::Unread;
use signals::Agent;
pub(super) use signals::FarEnds;
pub use signals::Signals;

use super::handshake::{Handshake, Request};
use super::{Hit, Model};
use crate::hw::decode::{LinkFault, gateway_fault};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::Value;
use crate::hw::regs::ccg_ha::por_ccg_ha_cxprtcl_link_ctl;
use crate::hw::regs::ccg_la::{por_ccla_ull_ctl as direct, por_ccla_ull_status as direct_status};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_ccprtcl_link_status as status,
};

const LINKS: usize = 3;

/// What can cross a link from this end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkStatus {
    /// Requests: this end has no [fault](Model::link_fault), and the far home agent is up.
    pub up: bool,
    /// This request agent and the far home agent are both in SMP mode.
    pub smp: bool,
    /// Snoops: this home agent is up and in the snoop domain, and the far request agent is up.
    pub snoops: bool,
    /// DVM operations: this request agent is up and in the DVM domain, and the far home agent is up.
    pub dvm: bool,
}

impl Model {
    /// The state of link 0, 1 or 2 of the gateway with this node ID.
    pub fn link(&self, gateway: NodeId, link: u8) -> LinkStatus {
        let (far, link) = (self.far_ends.of(gateway), usize::from(link));
        if link >= LINKS {
            return LinkStatus::default();
        }
        let [ra, ha] =
            [NodeKind::CcgRa, NodeKind::CcgHa].map(|kind| self.agent(gateway, kind, link));
        let has_credits = ra.up && far.home_agent[link].up;
        LinkStatus {
            up: has_credits && self.link_fault(gateway, link as u8).is_none(),
            smp: ra.smp && far.home_agent[link].smp,
            snoops: ha.up && ha.in_domain && far.request_agent[link].up,
            dvm: has_credits && ra.in_domain,
        }
    }

    /// What keeps this end of that link from being up, by the registers of its gateway alone.
    pub fn link_fault(&self, gateway: NodeId, link: u8) -> Option<LinkFault> {
        match self.gateway_part(gateway, NodeKind::CcgRa).filter(|_| usize::from(link) < LINKS) {
            Some(agent) => gateway_fault(self.mesh(), &|node, at| self.raw(node, at), agent, link),
            None => Some(LinkFault::Disabled),
        }
    }

    /// Whether a request agent has a link in SMP mode that has joined the DVM domain.
    pub(super) fn carries_dvm(&self, agent: Node) -> bool {
        // Most links have not joined, and their status shows that more quickly than `link` does.
        let joined = |&link: &u16| self.peek(agent, status.at(link)).is_set(status::dvmdomain_ack);
        let mut links =
            (0..LINKS as u16).filter(joined).map(|link| self.link(agent.id(), link as u8));
        links.any(|link| link.dvm && link.smp)
    }

    /// The agent of this `kind` in the gateway whose request agent has the ID `gateway`.
    pub(super) fn gateway_part(&self, gateway: NodeId, kind: NodeKind) -> Option<Node> {
        self.routes.agents(gateway).find(|agent| agent.kind() == kind)
    }

    /// The node ID of the request agent beside `agent`, by which the gateway is known.
    pub(super) fn gateway_of(&self, agent: Node) -> NodeId {
        self.mesh().find_logical(NodeKind::CcgRa, agent.logical_id()).unwrap_or(agent).id()
    }

    fn agent(&self, gateway: NodeId, kind: NodeKind, link: usize) -> Agent {
        let Some(node) = self.gateway_part(gateway, kind) else { return Agent::default() };
        let link = link as u16;
        let (asked, reached) =
            (self.peek(node, control.at(link)), self.peek(node, status.at(link)));
        let requested = asked.is_set(control::link_en) && asked.is_set(control::link_req);
        let (ack, down) = (reached.is_set(status::link_ack), reached.is_set(status::link_down));
        Agent {
            requested,
            acknowledged: ack && !down,
            down: down && !ack,
            up: requested && asked.is_set(control::link_up) && ack,
            smp: asked.is_set(control::smp_mode_en),
            in_domain: reached.is_set(status::dvmdomain_ack),
        }
    }

    pub(super) fn link_written(&mut self, hit: &Hit) {
        let device = self.gateway_of(hit.node);
        let request =
            |handshake, link| Request { device, ..Request::new(handshake, hit.node, link) };
        if hit.on(direct).is_some() {
            self.judge_direct_order(hit, device);
            self.handshakes.start(request(Handshake::DirectLink, 0));
        } else if hit.within(control).is_some() || hit.within(por_ccg_ha_cxprtcl_link_ctl).is_some()
        {
            let (link, new) = (hit.register.index, Value::<control::Register>::new(hit.new));
            self.judge_order(hit, device);
            let reached = self.peek(hit.node, status.at(link));
            let asked = new.is_set(control::link_en) && new.is_set(control::link_req);
            if asked && !reached.is_set(status::link_ack) {
                self.poke(hit.node, status.at(link), status::link_down.val(0));
                self.handshakes.start(request(Handshake::LinkUp, link));
            } else if !asked && !reached.is_set(status::link_down) {
                self.handshakes.start(request(Handshake::LinkDown, link));
            }
            if new.is_set(control::dvmdomain_req) != reached.is_set(status::dvmdomain_ack) {
                self.handshakes.start(request(Handshake::domain_of(hit.node), link));
            }
        } else {
            return;
        }
        self.far_ends.news = true;
        self.handshakes.retry();
    }

    /// Updates the status. Returns false if the request must still wait for another agent.
    pub(super) fn answer_link(&mut self, request: Request) -> bool {
        let Request { handshake, node, device: gateway, index: link, .. } = request;
        let far = self.far_ends.of(gateway);
        self.far_ends.news = true;
        if handshake == Handshake::DirectLink {
            let sends = starts_direct(self.peek(node, direct));
            let (ran, running) =
                (self.runs_direct_link(node), self.revision().features().direct_link_running());
            // Some revisions show the sender apart from the receiver, and there it starts alone.
            // The others are assumed to show nothing until the far end has started too.
            let alone = sends && self.revision().features().direct_link_receiver;
            let state =
                direct_status::tx_ull_state.val(alone.into()) + direct_status::rx_ull_state.val(0);
            self.poke(node, direct_status, if sends && far.direct { running } else { state });
            if sends && far.direct && !ran {
                self.unread_answers.add(request);
                self.handshakes.retry();
            }
            return !sends || far.direct;
        }
        let own = self.agent(gateway, node.kind(), link.into());
        let opposite = far.opposite(node, link);
        let joins = self.peek(node, control.at(link)).is_set(control::dvmdomain_req);
        let answer = match handshake {
            // The request has since been withdrawn, or made again.
            Handshake::LinkUp if !own.requested => return true,
            Handshake::LinkDown if own.requested => return true,
            Handshake::LinkUp if !opposite.requested || self.lacks_direct_link(gateway) => {
                return false;
            }
            Handshake::LinkUp => status::link_ack.val(1) + status::link_down.val(0),
            Handshake::LinkDown => status::link_ack.val(0) + status::link_down.val(1),
            _ if joins && !(own.up && opposite.up) => return false,
            _ => status::dvmdomain_ack.val(joins.into()),
        };
        self.poke(node, status.at(link), answer);
        self.unread_answers.add(request);
        true
    }

    fn runs_direct_link(&self, link_agent: Node) -> bool {
        self.peek(link_agent, direct_status)
            .matches_all(self.revision().features().direct_link_running())
    }

    fn lacks_direct_link(&self, gateway: NodeId) -> bool {
        self.gateway_part(gateway, NodeKind::CcgLa).is_some_and(|node| {
            self.peek(node, direct).is_set(direct::ull_to_ull_en) && !self.runs_direct_link(node)
        })
    }
}

fn starts_direct(value: Value<direct::Register>) -> bool {
    value.is_set(direct::ull_to_ull_en) && value.is_set(direct::send_vd_init)
}
