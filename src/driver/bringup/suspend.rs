//! Suspending the mesh, and resuming it.

use super::link::{GatewaySet, Links, take_down};
use super::power::{Policy, emit_policy, requests_coherency, set_coherency};
use super::sam::{Parts, Sams};
use crate::driver::engine::{Bits, Cmn, at_most};
use crate::driver::error::{Error, Setting};
use crate::hw::bus::Bus;
use crate::hw::mesh::NodeKind;

/// What [`Cmn::suspend`] stops and [`Cmn::resume`] starts again.
///
/// Everything else, such as ranges and filters that changed at run time, stays in the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Running {
    /// The homes' power policy.
    policy: Policy,
    /// The RN-Fs that firmware had taken into coherency, by their index among the working RN-Fs.
    coherent: Bits<8>,
    /// The gateways whose links had been started.
    linked: GatewaySet,
    /// The RN-SAMs held a map. If they are fresh on resuming, the mesh has been reset.
    mapped: bool,
}

impl<B: Bus> Cmn<'_, B> {
    /// Records what is running, for [`Cmn::resume`]. Call it before [`Cmn::suspend`]. Resuming with
    /// the result also undoes a suspend that failed halfway.
    pub fn running(&mut self, links: &Links) -> Result<Running, Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        let mut coherent = Bits::EMPTY;
        for (index, rnf) in chip.mesh.all(NodeKind::RnF).enumerate() {
            at_most(rnf, Setting::Coherency, index as u32, Bits::<8>::CAPACITY - 1)?;
            coherent.set(index, requests_coherency(chip, rnf));
        }
        let (linked, mapped) = (links.started(chip)?, !Sams::survey(chip)?.are_fresh());
        Ok(Running { policy: Policy::requested(chip)?, coherent, linked, mapped })
    }

    /// Takes the RN-Fs out of coherency, takes the links down, flushes the homes and turns them off.
    ///
    /// # Safety
    ///
    /// Until it resumes, nothing may use DRAM or another chip. Every RN-F's caches must be clean
    /// and off, and one that uses the hardware's handshake must have left coherency.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn suspend(&mut self, links: &Links) -> Result<(), Error> {
        self.state.at_meeting = Bits::EMPTY;
        let chip = &self.chip();
        chip.require_secure()?;
        let (linked, sams) = (links.started(chip)?, &mut Sams::survey(chip)?);
        sams.require_unfinished_within(Parts::REMOTE_RANGES)?;
        for rnf in chip.mesh.all(NodeKind::RnF).filter(|&rnf| requests_coherency(chip, rnf)) {
            set_coherency(chip, rnf, false)?;
        }
        links.withdraw_ranges(chip, sams, GatewaySet::ALL)?;
        take_down(chip, &sams.first, linked)?;
        let is_off = Policy::requested(chip) == Ok(Policy::OFF);
        chip.write(|sink| {
            // A home is flushed and stopped before it loses power. One that is off is not woken for
            // that.
            if !is_off {
                emit_policy(chip.mesh, Policy::EMPTY, sink);
            }
            emit_policy(chip.mesh, Policy::OFF, sink);
        })
    }

    /// Turns the homes on, brings the links up and takes the RN-Fs into coherency, as `running`
    /// recorded them.
    ///
    /// If a link fails, the rest still resumes, and then the failure is returned. Links that are
    /// `polled` stay down, for [`Cmn::poll_link_up`].
    ///
    /// # Safety
    ///
    /// The caches and TLBs of those RN-Fs must be empty.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn resume(&mut self, links: &Links, running: &Running) -> Result<(), Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        let sams = &mut Sams::survey(chip)?;
        if running.mapped && sams.are_fresh() {
            return Err(Error::ResetWhileSuspended);
        }
        links.check_ready(chip, sams, running.linked)?;
        chip.write(|sink| emit_policy(chip.mesh, running.policy, sink))?;
        let linked = if links.polled { Ok(()) } else { links.bring_up(chip, running.linked) };
        links.enter_ranges(chip, sams)?;
        for (index, rnf) in chip.mesh.all(NodeKind::RnF).enumerate() {
            if running.coherent.contains(index) {
                set_coherency(chip, rnf, true)?;
            }
        }
        linked
    }
}
