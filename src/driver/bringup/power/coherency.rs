//! Taking an RN-F into and out of coherency through its crosspoint.

use crate::driver::bringup::sam::require_finished;
use crate::driver::engine::{Chip, Cmn};
use crate::driver::error::{Error, Step};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::lane;
use crate::hw::regs::xp::{por_mxp_p_syscoack_status as answer, por_mxp_p_syscoreq_ctl as request};

/// The crosspoint of an RN-F, the number of its port there, and its number on that port.
pub fn crosspoint_port_of(chip: &Chip, rnf: Node) -> Option<(Node, u16, u16)> {
    let location = chip.mesh.locate(rnf.id())?;
    Some((chip.mesh.crosspoint(rnf.id())?, location.port.into(), location.device.into()))
}

/// Whether firmware has asked for this RN-F to be coherent, whether or not the mesh has answered.
pub fn requests_coherency(chip: &Chip, rnf: Node) -> bool {
    crosspoint_port_of(chip, rnf).is_some_and(|(xp, port, device)| {
        chip.read(xp, request.at(port)).is_set(lane(request::snpdvm_req, device))
    })
}

/// Asks for this RN-F to enter or leave coherency, and waits for the answer.
pub fn set_coherency(chip: &Chip, rnf: Node, coherent: bool) -> Result<(), Error> {
    let Some((xp, port, device)) = crosspoint_port_of(chip, rnf) else { return Ok(()) };
    let wait_for = |member| {
        let step = if member { Step::EnterCoherency } else { Step::LeaveCoherency };
        let answered = lane(answer::snpdvm_ack, device);
        chip.wait(rnf, step, || chip.read(xp, answer.at(port)).is_set(answered) == member)
    };
    // The request may change only once the previous request has been answered.
    if requests_coherency(chip, rnf) != coherent {
        wait_for(!coherent)?;
    }
    let asked = lane(request::snpdvm_req, device).val(coherent.into());
    chip.write(|sink| sink.set(xp, request.at(port), asked))?;
    wait_for(coherent)
}

/// These calls are for RN-Fs that do not enter and leave coherency by the hardware's own handshake.
/// Never use both ways for one RN-F.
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
        let (chip, kind) = (&self.chip(), NodeKind::RnF);
        chip.require_secure()?;
        require_finished(chip)?;
        let rnf = chip.mesh.find(kind, id).ok_or(Error::NoSuchNode { kind, id })?;
        set_coherency(chip, rnf, coherent)
    }
}
