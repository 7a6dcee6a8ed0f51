//! Taking an RN-F into and out of coherency through its crosspoint.

use crate::driver::error::{Error, Setting, Step};
use crate::driver::old::{Cmn, Session};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::lane;
use crate::hw::regs::xp::{por_mxp_p_syscoack_status as answer, por_mxp_p_syscoreq_ctl as request};

/// The crosspoint, port and device of an RN-F.
fn place(session: &Session, rnf: Node) -> Option<(Node, u16, u16)> {
    let location = session.mesh.locate(rnf.id())?;
    Some((session.mesh.crosspoint(rnf.id())?, location.port.into(), location.device.into()))
}

pub(crate) fn is_asked_into_coherency(session: &mut Session, rnf: Node) -> bool {
    place(session, rnf).is_some_and(|(xp, port, device)| {
        session.read(xp, request.at(port)).is_set(lane(request::snpdvm_req, device))
    })
}

pub(crate) fn set_coherency(session: &mut Session, rnf: Node, coherent: bool) {
    let Some((xp, port, device)) = place(session, rnf) else { return };
    let step = |entering| if entering { Step::EnterCoherency } else { Step::LeaveCoherency };
    let wait_for = |session: &mut Session, state| {
        session.wait(rnf, step(state), &mut |session| {
            session.read(xp, answer.at(port)).is_set(lane(answer::snpdvm_ack, device)) == state
        });
    };
    // The request may change only once the last one has been answered.
    if is_asked_into_coherency(session, rnf) != coherent {
        wait_for(session, !coherent);
    }
    session.set(xp, request.at(port), lane(request::snpdvm_req, device).val(coherent.into()));
    wait_for(session, coherent);
}

/// These are for RN-Fs that do not use the hardware's own handshake. Never use both.
impl<B: Bus> Cmn<'_, B> {
    /// Makes the RN-F with this ID receive snoops and DVM operations, and waits until it does.
    ///
    /// # Safety
    ///
    /// The address map and the homes must be up, and the RN-F's caches and TLBs must be empty.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn enter_coherency(&mut self, rnf: NodeId) -> Result<(), Error> {
        self.change_coherency(rnf, true)
    }

    /// Stops snoops and DVM operations to the RN-F with this ID, and waits until they have.
    ///
    /// # Safety
    ///
    /// The RN-F's caches must be clean and off, and stay so until it enters again.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn leave_coherency(&mut self, rnf: NodeId) -> Result<(), Error> {
        self.change_coherency(rnf, false)
    }

    fn change_coherency(&mut self, id: NodeId, coherent: bool) -> Result<(), Error> {
        let (session, kind) = (&mut self.session(), NodeKind::RnF);
        session.require_bring_up(Setting::Coherency)?;
        let rnf = session.mesh.find(kind, id).ok_or(Error::NoSuchNode { kind, id })?;
        set_coherency(session, rnf, coherent);
        session.outcome()
    }
}
