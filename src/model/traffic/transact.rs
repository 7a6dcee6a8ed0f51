//! A request's way from its requester to its home, on one chip or across a link.

use super::visit::Visit;
use super::{Caching, Hazard, LINE, Op, Request, Response, Source, TrafficError};
use crate::driver::diagnostics::pmu::event;
use crate::driver::diagnostics::ras::{Cause, Fault, Gravity};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl as link_ctl;
use crate::hw::regs::hni::por_hni_cfg_ctl;
use crate::model::{Destination, Model, RouteError, System};

/// A request as its home sees it.
struct Sent {
    op: Op,
    caching: Caching,
    /// The answer to an exclusive that a gateway has turned into an ordinary request.
    exclusive_ok: Option<bool>,
}

impl Model {
    /// Carries out one request, at once. A lone chip's links end in plain memory.
    ///
    /// ```
    /// use cmn700::model::Model;
    /// use cmn700::model::traffic::{Atomic, AtomicOp, Op, Request, TrafficError};
    ///
    /// fn fetch_add(model: &mut Model, request: &Request) -> Result<u128, TrafficError> {
    ///     Ok(model.transact(request, Op::Atomic(Atomic::Load(AtomicOp::Add, 1)))?.value)
    /// }
    /// ```
    pub fn transact(&mut self, request: &Request, op: Op) -> Result<Response, TrafficError> {
        check(request, &op)?;
        // Borrowed where it lies: moving it costs a tenth of the whole transaction.
        match &self.route(request.requester, request.address) {
            Ok(route) => self.perform(&route.destination, request, op),
            &Err(error) => {
                self.undeliverable(request.requester, error, request.pc);
                Err(error.into())
            }
        }
    }

    #[inline]
    pub(super) fn perform(
        &mut self,
        destination: &Destination,
        request: &Request,
        op: Op,
    ) -> Result<Response, TrafficError> {
        let sent = self.depart(destination, request, op)?;
        self.arrive(destination, Source { chip: 0, id: request.requester }, request, &sent)
    }

    /// What the requester, and any gateway on the way, make of a request.
    #[inline]
    fn depart(
        &mut self,
        destination: &Destination,
        request: &Request,
        op: Op,
    ) -> Result<Sent, TrafficError> {
        let id = request.requester;
        let Some(requester) = self.routes.requester(id) else {
            return Err(RouteError::NoRequester(id).into());
        };
        let mut coherent = requester.kind() == NodeKind::RnF;
        let atomic = matches!(op, Op::Atomic(_));
        if atomic && request.is_sparse() {
            return Err(self.refuse(requester, request, Hazard::SparseAtomic));
        }
        if !coherent {
            if op.is_exclusive() && request.caching != Caching::None {
                return Err(self.refuse(requester, request, Hazard::SnoopableExclusive));
            }
            let tracker = if op.is_read() { event::rnid_rrt_alloc } else { event::rnid_wrt_alloc };
            self.count(requester, tracker, 1);
            self.count(requester, event::rnid_txreq_flits_total, 1);
            self.count(requester, event::rnid_atomic_alloc, atomic.into());
        }
        let mut sent = Sent { op, caching: request.caching, exclusive_ok: None };
        if let Destination::Gateway { gateway, link, .. } = *destination {
            self.count(gateway, event::ccra_rht_alloc, 1);
            coherent &= self.link(gateway.id(), link).smp;
            if op.is_exclusive() && !coherent {
                self.flag_hazard(gateway, request, Hazard::RemoteExclusive);
                self.strip_exclusive(gateway, link, &mut sent);
            }
        }
        if !coherent && sent.caching == Caching::Private {
            sent.caching = Caching::System;
        }
        Ok(sent)
    }

    /// The load is not watched, so the store fails unless the link is set to send it regardless.
    fn strip_exclusive(&self, gateway: Node, link: u8, sent: &mut Sent) {
        const EXOK: u64 = 1;
        let control = self.peek(gateway, link_ctl.at(link.into()));
        let forced = control.is_set(link_ctl::excl_resperr_ovrd)
            && control.read(link_ctl::excl_resperr_value) == EXOK;
        match sent.op {
            Op::LoadExclusive => sent.op = Op::Read,
            Op::StoreExclusive(value) if control.is_set(link_ctl::excl_store_dwngrd) => {
                sent.op = Op::Write(value);
            }
            _ => return,
        }
        sent.exclusive_ok = Some(forced);
    }

    #[inline]
    fn arrive(
        &mut self,
        destination: &Destination,
        source: Source,
        request: &Request,
        sent: &Sent,
    ) -> Result<Response, TrafficError> {
        let (node, memory, caching) = match *destination {
            Destination::Memory { home, memory, .. } => (home, memory, sent.caching),
            Destination::Gateway { gateway, .. } => (gateway, gateway, Caching::None),
            Destination::Io(home) => {
                self.admit_io(home, request, &sent.op)?;
                (home, home, Caching::None)
            }
        };
        // Out of the table for the visit, which needs the rest of the chip too.
        let mut home =
            self.traffic.place(node.id()).take().unwrap_or_else(|| self.build_home(node));
        let (tag, response) = (self.tag(&home.pages, request), Response::default());
        let mut visit = Visit {
            chip: self,
            home: &mut home,
            request,
            source,
            memory: memory.id(),
            tag,
            response,
        };
        visit.serve(&sent.op, caching);
        let mut response = visit.response;
        *self.traffic.place(node.id()) = Some(home);
        response.exclusive_ok = sent.exclusive_ok.unwrap_or(response.exclusive_ok);
        self.tally(node, memory, &sent.op, &response);
        Ok(response)
    }

    fn admit_io(&mut self, home: Node, request: &Request, op: &Op) -> Result<(), TrafficError> {
        let tracker = if op.is_read() { event::hni_rrt_rd_alloc } else { event::hni_rrt_wr_alloc };
        self.count(home, tracker, 1);
        let tolerant =
            self.peek(home, por_hni_cfg_ctl).is_set(por_hni_cfg_ctl::disable_hnp_excl_err);
        let (cause, hazard) = match op {
            Op::Atomic(_) => (Cause::Atomic, Hazard::AtomicToIo),
            _ if op.is_exclusive() && home.kind() == NodeKind::HnP && !tolerant => {
                (Cause::Exclusive, Hazard::ExclusiveToPcie)
            }
            _ => return Ok(()),
        };
        let fault = Fault {
            space: request.label.space,
            gravity: Gravity::Uncorrected,
            cause: Some(cause),
            address: Some(request.address),
            requester: Some(request.requester),
        };
        self.log_error(home, fault);
        Err(self.refuse(home, request, hazard))
    }

    #[inline]
    fn tally(&mut self, home: Node, memory: Node, op: &Op, response: &Response) {
        let statistics = &mut self.traffic.statistics;
        statistics.transactions += 1;
        statistics.atomics += u64::from(matches!(op, Op::Atomic(_)));
        statistics.exclusives += u64::from(op.is_exclusive());
        statistics.exclusive_failures +=
            u64::from(matches!(op, Op::StoreExclusive(_)) && !response.exclusive_ok);
        statistics.snoops += u64::from(response.snoops);
        if !self.is_counting() {
            return;
        }
        let Response { snoops, memory_reads, memory_writes, written_to, .. } = *response;
        self.count(home, event::hnf_pocq_reqs_recvd, 1);
        self.count(home, event::hnf_snp_sent, snoops.into());
        self.count(home, event::hnf_dir_snoops_sent, snoops.into());
        self.count(home, event::hnf_mc_reqs, (memory_reads + memory_writes).into());
        self.count(memory, event::sbsx_rd_req, memory_reads.into());
        if let Some(bridge) = written_to.and_then(|id| self.routes.target(id)) {
            self.count(bridge, event::sbsx_wr_req, memory_writes.into());
        }
    }
}

impl System {
    /// Carries out one request from a requester on `chip`, wherever its home is.
    pub fn transact(
        &self,
        chip: usize,
        request: &Request,
        op: Op,
    ) -> Result<Response, TrafficError> {
        check(request, &op)?;
        let path = self.route(chip, request.requester, request.address).inspect_err(|&error| {
            self.chip(chip).undeliverable(request.requester, error, request.pc);
        })?;
        let first = path.crossing.map_or(path.route, |crossing| crossing.route);
        let sent = self.chip(chip).depart(&first.destination, request, op)?;
        let mut far = self.chip(path.chip);
        if let Some(entry) = path.crossing.map(|crossing| crossing.entry.gateway)
            && let Some(agent) = far.gateway_part(entry, NodeKind::CcgHa)
        {
            far.count(agent, event::ccha_reqtrk_alloc, 1);
        }
        // Counted from the home's chip, so that a chip's own requesters are the same to both calls.
        let source = Source { chip: (chip ^ path.chip) as u8, id: request.requester };
        far.arrive(&path.route.destination, source, request, &sent)
    }
}

#[inline]
fn check(request: &Request, op: &Op) -> Result<(), TrafficError> {
    let widest = if let Op::Atomic(atomic) = op { atomic.max_bytes() } else { LINE as u8 };
    let problem = if !request.bytes.is_power_of_two() || request.bytes > widest {
        "the size is a power of two, up to 8 bytes for an atomic, 16 for a compare and else 64"
    } else if request.address & u64::from(request.bytes - 1) != 0 {
        "the address must be aligned to the size"
    } else if request.lpid >= 32 {
        "an LPID is below 32"
    } else {
        return Ok(());
    };
    Err(TrafficError::Malformed(problem))
}
