//! Suspending the mesh, and resuming it.

use crate::driver::bringup::link::{self, Links};
use crate::driver::bringup::power::{self, Policy};
use crate::driver::bringup::sam::rnsam::{Sam, first_sam};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Bits, Cmn, Session, check_range};
use crate::hw::bus::Bus;
use crate::hw::mesh::NodeKind;

/// What [`Cmn::suspend`] stops and [`Cmn::resume`] starts again.
///
/// Everything else, such as ranges and filters that changed at run time, stays in the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Running {
    policy: Policy,
    /// By their place among the working RN-Fs.
    coherent: Bits<8>,
    /// By their place in the table of gateways.
    linked: link::Gateways,
    mapped: bool,
}

fn is_mapped(session: &mut Session) -> Result<bool, Error> {
    session.attempt(|session| first_sam(session).map(|first| !Sam::open(session, first).is_fresh()))
}

impl<B: Bus> Cmn<'_, B> {
    /// Notes what is running. Taken before [`Cmn::suspend`], it also undoes one that fails halfway.
    pub fn running(&mut self, links: &Links) -> Result<Running, Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::Power)?;
        let mut coherent = Bits::EMPTY;
        for (index, rnf) in session.mesh.all(NodeKind::RnF).enumerate() {
            check_range(rnf, Setting::Coherency, index as u32, 0, Bits::<8>::CAPACITY - 1)?;
            coherent.set(index, power::is_asked_into_coherency(session, rnf));
        }
        let (linked, mapped) =
            (session.attempt(|session| links.started(session))?, is_mapped(session)?);
        Ok(Running { policy: Policy::asked(session)?, coherent, linked, mapped })
    }

    /// Takes the RN-Fs out of coherency, takes the links down, flushes the homes and turns them off.
    ///
    /// # Safety
    ///
    /// Until it resumes, nothing may use DRAM or another chip. Every RN-F's caches must be clean
    /// and off, and one that uses the hardware's handshake must have left coherency.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn suspend(&mut self, links: &Links) -> Result<(), Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::Power)?;
        let (linked, asked) =
            (session.attempt(|session| links.started(session))?, Policy::asked(session));
        session.attempt(|session| links.check_maps_whole(session))?;
        for rnf in session.mesh.all(NodeKind::RnF) {
            if power::is_asked_into_coherency(session, rnf) {
                power::set_coherency(session, rnf, false);
            }
        }
        links.take_down(session, linked);
        if asked != Ok(Policy::OFF) {
            power::reach(session, Policy::EMPTY);
        }
        power::reach(session, Policy::OFF);
        session.outcome()
    }

    /// Turns the homes on, brings the links up and takes the RN-Fs into coherency, each as far as
    /// it was `running`. If a link fails, the rest still resumes before that is reported.
    /// Links that are `polled` stay down, for [`Cmn::poll_link_up`].
    ///
    /// # Safety
    ///
    /// The caches and TLBs of those RN-Fs must be empty.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn resume(&mut self, links: &Links, running: &Running) -> Result<(), Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::Power)?;
        if running.mapped && !is_mapped(session)? {
            return Err(Error::ResetWhileSuspended);
        }
        session.attempt(|session| links.check_ready(session, running.linked))?;
        power::reach(session, running.policy);
        session.outcome()?;
        let linked = links.bring_up(session, running.linked);
        for (index, rnf) in session.mesh.all(NodeKind::RnF).enumerate() {
            if running.coherent.contains(index) {
                power::set_coherency(session, rnf, true);
            }
        }
        session.outcome().and(linked)
    }
}
