//! The order of a link's steps, and the waits between them.

use super::{control, direct, direct_status, status};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::Value;
use crate::hw::regs::ccg_ha::por_ccg_ha_cxprtcl_link_status as home_status;
use crate::model::handshake::{Handshake, Request};
use crate::model::{Hit, Model, Rule};
use alloc::vec::Vec;

/// The requests whose answers stand in a status register that firmware has not read since.
#[derive(Clone, Default)]
pub(in crate::model) struct Unread(Vec<Request>);

impl Unread {
    pub(super) fn add(&mut self, answered: Request) {
        if !self.0.contains(&answered) {
            self.0.push(answered);
        }
    }

    /// Says whether this answer is unread, and forgets it, so that one missing wait is one finding.
    fn take(&mut self, agent: Node, handshake: Handshake, link: u16) -> bool {
        let is_it = |it: &Request| (it.node, it.handshake, it.index) == (agent, handshake, link);
        self.0.iter().position(is_it).map(|place| self.0.swap_remove(place)).is_some()
    }
}

impl Model {
    pub(super) fn judge_direct_order(&mut self, hit: &Hit, gateway: NodeId) {
        let [old, new] = [hit.old, hit.new].map(Value::<direct::Register>::new);
        let early = new.is_set(direct::send_vd_init) && !old.is_set(direct::ull_to_ull_en);
        self.flag_if(
            early,
            hit,
            Rule::Assumed("a direct link must be enabled before it is started"),
        );
        let far = self.far_ends.of(gateway);
        let starts = new.is_set(direct::send_vd_init) && !old.is_set(direct::send_vd_init);
        let rule =
            Rule::AheadOfFarEnd("send_vd_init is set only once both ends have set ull_to_ull_en");
        self.flag_if(starts && far.joined && !far.has_enabled_direct_link(), hit, rule);
    }

    pub(super) fn judge_order(&mut self, hit: &Hit, gateway: NodeId) {
        let link = hit.register.index;
        let [old, new] = [hit.old, hit.new].map(Value::<control::Register>::new);
        let rises = |field| !old.is_set(field) && new.is_set(field);
        let falls = |field| old.is_set(field) && !new.is_set(field);
        let reached = self.peek(hit.node, status.at(link));
        let (ack, down) = (reached.is_set(status::link_ack), reached.is_set(status::link_down));
        let is_request_agent = hit.node.kind() == NodeKind::CcgRa;
        let snoops = self.agent(gateway, NodeKind::CcgHa, link.into()).in_domain;
        let in_use = is_request_agent
            && falls(control::link_req)
            && old.is_set(control::link_up)
            && self.carries_a_range(hit.node, link as u8);
        let far = self.far_ends.of(gateway);
        let opposite = far.opposite(hit.node, link);
        let far_acknowledges = far.acknowledges(opposite, self.signals(gateway));
        let rules = [
            (
                rises(control::link_up) && far.joined && !far_acknowledges,
                Rule::AheadOfFarEnd(
                    "link_up is set only once both ends show link_ack and not link_down",
                ),
            ),
            (
                falls(control::link_up) && far.joined && !far.is_down(opposite),
                Rule::AheadOfFarEnd(
                    "link_up is cleared only once both ends show link_down and not link_ack",
                ),
            ),
            (
                rises(control::link_up) && !ack,
                Rule::OutOfOrder("a link is declared up only after its request is acknowledged"),
            ),
            (
                falls(control::link_up) && !down,
                Rule::OutOfOrder("link_up is cleared only after the link reports that it is down"),
            ),
            (
                rises(control::link_req) && !new.is_set(control::link_en),
                Rule::OutOfOrder("a link must be enabled before it is requested"),
            ),
            (
                rises(control::link_req) && (!down || old.is_set(control::link_up)),
                Rule::Assumed("a link is requested only once it is fully down"),
            ),
            (
                falls(control::link_en) && !down,
                Rule::Assumed("a link is disabled only once it is down"),
            ),
            (
                rises(control::dvmdomain_req) && !old.is_set(control::link_up),
                Rule::Assumed("a link joins a domain only once it is up"),
            ),
            (
                rises(control::dvmdomain_req) && is_request_agent && !snoops,
                Rule::Assumed("a link must join the snoop domain before the DVM domain"),
            ),
            (
                falls(control::link_req) && reached.is_set(status::dvmdomain_ack),
                Rule::Assumed("a link must leave its domains before it goes down"),
            ),
            (
                (rises(control::smp_mode_en) || falls(control::smp_mode_en)) && !down,
                Rule::Assumed("SMP mode changes only while the link is down"),
            ),
            (in_use, Rule::Assumed("remote ranges must be removed before their link goes down")),
        ];
        for (broken, rule) in rules {
            self.flag_if(broken, hit, rule);
        }
        self.judge_waits(hit, gateway);
    }

    /// Reports a step that firmware takes without having read the status that allows it. The status
    /// was right only by luck, so this is as grave as taking the step too early.
    fn judge_waits(&mut self, hit: &Hit, gateway: NodeId) {
        let link = hit.register.index;
        let [old, new] = [hit.old, hit.new].map(Value::<control::Register>::new);
        let rises = |field| !old.is_set(field) && new.is_set(field);
        let falls = |field| old.is_set(field) && !new.is_set(field);
        let own = self.agent(gateway, hit.node.kind(), link.into());
        let snoops = self.agent(gateway, NodeKind::CcgHa, link.into()).in_domain;
        let [home_agent, link_agent] =
            [NodeKind::CcgHa, NodeKind::CcgLa].map(|kind| self.gateway_part(gateway, kind));
        let domain = Handshake::domain_of(hit.node);
        let waits = [
            (
                rises(control::link_up) && own.acknowledged,
                (Some(hit.node), Handshake::LinkUp, link),
                Rule::Unread("link_up is set before a read of the status has shown link_ack"),
            ),
            (
                falls(control::link_up) && own.down,
                (Some(hit.node), Handshake::LinkDown, link),
                Rule::Unread("link_up is cleared before a read of the status has shown link_down"),
            ),
            (
                (falls(control::link_en) || rises(control::link_req)) && own.down,
                (Some(hit.node), Handshake::LinkDown, link),
                Rule::Assumed(
                    "a link is disabled or requested only once it has been read to be down",
                ),
            ),
            (
                rises(control::link_req),
                (link_agent, Handshake::DirectLink, 0),
                Rule::Assumed("a link is requested only once its direct link has been read to run"),
            ),
            (
                rises(control::dvmdomain_req) && domain == Handshake::DvmDomain && snoops,
                (home_agent, Handshake::SnoopDomain, link),
                Rule::Assumed(
                    "a link joins the DVM domain only once snoopdomain_ack has been read",
                ),
            ),
            (
                falls(control::link_req) && !own.in_domain,
                (Some(hit.node), domain, link),
                Rule::Assumed(
                    "a link goes down only once it has been read to have left its domain",
                ),
            ),
        ];
        for (taken, (agent, handshake, link), rule) in waits {
            let missed =
                taken && agent.is_some_and(|it| self.unread_answers.take(it, handshake, link));
            self.flag_if(missed, hit, rule);
        }
    }

    /// Notes that firmware has seen an agent's answers, if it reads the low half of their status.
    pub(in crate::model) fn link_read(&mut self, hit: &Hit) {
        let is_status = hit.within(status).is_some()
            || hit.within(home_status).is_some()
            || hit.on(direct_status).is_some();
        if is_status && hit.access.offset.is_multiple_of(8) {
            let read = (hit.node, hit.register.index);
            self.unread_answers.0.retain(|answer| (answer.node, answer.index) != read);
        }
    }
}
