//! A home's power states and range flush, and the requesters' entry into coherency.

use super::dvm::Absence;
use super::handshake::{Handshake, Request};
use super::traffic::Flush;
use super::{Hit, Model, Rule};
use crate::hw::mesh::{Node, NodeId, NodeKind, device_bits};
use crate::hw::regs::hnf::{
    por_hnf_abf_hi_addr as flush_last, por_hnf_abf_lo_addr as flush_first, por_hnf_abf_pr as flush,
    por_hnf_abf_sr as flushed, por_hnf_ppu_pwpr as policy, por_hnf_ppu_pwsr as status,
};
use crate::hw::regs::lane;
use crate::hw::regs::rnd::{
    por_rnd_syscoack_status as rnd_ack, por_rnd_syscoreq_ctl as rnd_request,
};
use crate::hw::regs::xp::{
    por_mxp_p_syscoack_status as rnf_ack, por_mxp_p_syscoreq_ctl as rnf_request,
};

const OFF: u64 = 0;
const MEMORY_RETENTION: u64 = 2;
const FUNCTIONAL_RETENTION: u64 = 7;
const ON: u64 = 8;

/// The operating mode with neither snoop filter nor cache.
const NOTHING: u64 = 0;
const WHOLE_CACHE: u64 = 3;

impl Model {
    /// Whether a home serves requests. Functional retention ends by itself when one arrives.
    pub(super) fn is_on(&self, home: Node) -> bool {
        matches!(self.peek(home, status).read(status::pow_status), FUNCTIONAL_RETENTION | ON)
    }

    pub(super) fn power_written(&mut self, hit: &Hit) {
        let flushing = Request::new(Handshake::Flush, hit.node, 0);
        if hit.on(policy).is_some() {
            self.policy_written(hit);
        } else if hit.on(flush_first).is_some() || hit.on(flush_last).is_some() {
            let moved = hit.old != hit.new && self.handshakes.is_pending(flushing);
            self.flag_if(moved, hit, Rule::Assumed("a flush's range must stay until it has ended"));
        } else if let Some((_, new)) = hit.on(flush)
            && new.is_set(flush::abf_enable)
            // The upper half of a split write starts nothing.
            && hit.access.offset.is_multiple_of(8)
        {
            let reserved = new.read(flush::abf_mode) == 3;
            self.flag_if(reserved, hit, Rule::IllegalValue("flush mode 3 is reserved"));
            self.set_raw(hit.node, flushed.offset(), 0);
            self.handshakes.start(flushing);
        }
    }

    fn policy_written(&mut self, hit: &Hit) {
        let (asked, reached) = (self.peek(hit.node, policy), self.peek(hit.node, status));
        let (power, mode) = (asked.read(policy::policy), asked.read(policy::op_mode));
        if !matches!(power, OFF | MEMORY_RETENTION | FUNCTIONAL_RETENTION | ON)
            || mode > WHOLE_CACHE
        {
            return self.flag(hit, Rule::IllegalValue("no such power state or mode"));
        }
        if hit.old != hit.new && reached.read(status::op_mode_status) != NOTHING {
            let rule = "a home must reach mode 0, which flushes it, before it is turned off";
            self.flag_if(power == OFF, hit, Rule::Assumed(rule));
            let rule = "RN-Fs must leave coherency before a home loses its snoop filter";
            self.flag_if(mode == NOTHING && self.has_coherent_rnf(), hit, Rule::Assumed(rule));
        }
        self.handshakes.start(Request::new(Handshake::Power, hit.node, 0));
    }

    pub(super) fn answer_power(&mut self, home: Node) {
        let asked = self.peek(home, policy);
        // The policy and the status have the same fields.
        self.set_raw(home, status.offset(), asked.get());
        if asked.read(policy::op_mode) == NOTHING {
            self.flush_range(home, 0..=u64::MAX, Flush::CleanInvalidate);
        }
        self.flush_unpowered_ways(home);
        if asked.read(policy::policy) == OFF {
            self.flush_range(home, 0..=u64::MAX, Flush::Discard);
        }
    }

    pub(super) fn answer_flush(&mut self, home: Node) {
        let over = flushed::abf_complete.val(1);
        let outcome = if self.handshakes.is_pending(Request::new(Handshake::Power, home, 0)) {
            flushed::abf_sf_pm_transition_abort.val(1) + over
        } else if !self.is_on(home)
            || self.peek(home, status).read(status::op_mode_status) == NOTHING
        {
            flushed::abf_invalid_req_abort.val(1) + over
        } else {
            let how = match self.peek(home, flush).read(flush::abf_mode) {
                1 => Flush::Discard,
                2 => Flush::Clean,
                _ => Flush::CleanInvalidate,
            };
            let addresses = self.peek(home, flush_first).get()..=self.peek(home, flush_last).get();
            self.flush_range(home, addresses, how);
            over
        };
        self.poke(home, flushed, outcome);
    }

    /// Whether an RN-F or RN-D has entered coherency through its registers. One that uses the
    /// hardware handshake instead does not show here.
    #[doc(hidden)]
    pub fn is_coherent(&self, requester: Node) -> bool {
        let mesh = self.mesh();
        match (requester.kind(), mesh.crosspoint(requester.id()), mesh.locate(requester.id())) {
            (NodeKind::RnD, ..) => self.peek(requester, rnd_ack).get() != 0,
            (NodeKind::RnF, Some(xp), Some(at)) => self
                .peek(xp, rnf_ack.at(at.port.into()))
                .is_set(lane(rnf_ack::snpdvm_ack, at.device.into())),
            _ => false,
        }
    }

    fn has_coherent_rnf(&self) -> bool {
        self.mesh().all(NodeKind::RnF).any(|rnf| self.is_coherent(rnf))
    }

    pub(super) fn coherency_written(&mut self, hit: &Hit) {
        if hit.on(rnd_request).is_some() {
            self.handshakes.start(Request::new(Handshake::Coherency, hit.node, 0));
        }
        let Some((port, old, new)) = hit.within(rnf_request) else { return };
        let (xp, acks) = (hit.node, self.peek(hit.node, rnf_ack.at(port)));
        for number in 0..4 {
            let bit = lane(rnf_request::snpdvm_req, number);
            let (was, is) = (old.is_set(bit), new.is_set(bit));
            let bits = device_bits(xp.ports());
            let device = NodeId(xp.id().0 | port << bits | number);
            // Past the crosspoint's ports or the port's devices, the ID would be another node's.
            let exists = port < xp.ports().into() && number >> bits == 0;
            if !exists || self.mesh().find(NodeKind::RnF, device).is_none() {
                self.flag_if(is && !was, hit, Rule::Assumed("only an RN-F can enter coherency"));
                continue;
            }
            if is && !was {
                let early = !self.is_ready_for(device);
                let rule =
                    "an RN-F enters coherency only once its map is in use and its homes are on";
                self.flag_if(early, hit, Rule::Assumed(rule));
            }
            if is != acks.is_set(lane(rnf_ack::snpdvm_ack, number)) {
                let request = Request::new(Handshake::Coherency, xp, port);
                self.handshakes.start(Request { device, lane: number, ..request });
            }
        }
    }

    pub(super) fn answer_coherency(&mut self, request: Request) {
        let Request { node, index: port, lane: number, .. } = request;
        if node.kind() == NodeKind::RnD {
            let asked = self.peek(node, rnd_request).get();
            if asked != self.peek(node, rnd_ack).get() {
                self.set_dvm_presence(node.id(), Absence::LeftCoherency, asked != 0);
            }
            return self.set_raw(node, rnd_ack.offset(), asked);
        }
        let asked =
            self.peek(node, rnf_request.at(port)).read(lane(rnf_request::snpdvm_req, number));
        self.poke(node, rnf_ack.at(port), lane(rnf_ack::snpdvm_ack, number).val(asked));
        self.set_dvm_presence(request.device, Absence::LeftCoherency, asked != 0);
    }
}
