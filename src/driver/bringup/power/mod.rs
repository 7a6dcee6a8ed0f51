//! The homes' power, range flushes, and taking RN-Fs into and out of coherency. For r1 and r3.

mod coherency;
mod flush;

pub(crate) use coherency::{is_asked_into_coherency, set_coherency};
pub use flush::Flush;

use crate::driver::error::{Error, Setting, Step};
use crate::driver::old::{Cmn, Session};
use crate::hw::bus::Bus;
use crate::hw::regs::Value;
use crate::hw::regs::hnf::{por_hnf_ppu_pwpr as request, por_hnf_ppu_pwsr as status};

/// How much of a home's cache has power. The snoop filter always has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Cache {
    /// None of it. Its contents are flushed first.
    Off = 1,
    /// Half its ways.
    Half = 2,
    /// All of it.
    Full = 3,
}

/// The power policy of homes that are in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Power {
    /// How much of the cache runs.
    pub cache: Cache,
    /// An idle home puts its RAMs in retention by itself.
    pub dynamic_retention: bool,
}

impl Power {
    /// The whole cache, with dynamic retention.
    pub const FULL: Self = Self { cache: Cache::Full, dynamic_retention: true };

    pub(crate) const fn policy(self) -> Policy {
        Policy { power: ON, mode: self.cache as u8, dynamic: self.dynamic_retention }
    }
}

const FUNCTIONAL_RETENTION: u8 = 7;
const ON: u8 = 8;

/// Any state that a home can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Policy {
    power: u8,
    mode: u8,
    dynamic: bool,
}

impl Policy {
    /// On, with the cache and the snoop filter flushed and stopped.
    pub const EMPTY: Self = Self { power: ON, mode: 0, dynamic: false };
    pub const OFF: Self = Self { power: 0, mode: 0, dynamic: false };

    /// The status has its fields where the request has them.
    fn decode(value: u64) -> Self {
        let value = Value::new(value);
        let (power, mode) = (value.read(request::policy) as u8, value.read(request::op_mode) as u8);
        Self { power, mode, dynamic: value.is_set(request::dyn_en) }
    }

    /// What every home has been asked for.
    pub fn asked(session: &mut Session) -> Result<Self, Error> {
        let found = session.agreed(session.mesh.homes(), Setting::Power, |session, home| {
            Self::decode(session.read(home, request).get())
        });
        found?.ok_or(Error::NoHomes)
    }
}

/// Whether a home with this status keeps its addresses coherent.
pub(crate) fn serves(shown: Value<status::Register>) -> bool {
    let Policy { power, mode, .. } = Policy::decode(shown.get());
    matches!(power, ON | FUNCTIONAL_RETENTION) && mode != Policy::EMPTY.mode
}

/// Asks every home for `policy`, and then waits for each, so that they change side by side.
pub(crate) fn reach(session: &mut Session, policy: Policy) {
    let fields = request::policy.val(policy.power.into())
        + request::op_mode.val(policy.mode.into())
        + request::dyn_en.val(policy.dynamic.into());
    session.mesh.homes().for_each(|home| session.set(home, request, fields));
    for home in session.mesh.homes() {
        session.wait(home, Step::Power, &mut |session| {
            let found = Policy::decode(session.read(home, status).get());
            // A home may have gone on to retention already.
            let retains = policy.dynamic && found.power == FUNCTIONAL_RETENTION;
            (found.power == policy.power || retains)
                && found.mode == policy.mode
                && found.dynamic == policy.dynamic
        });
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// Changes every home's power policy, and waits until each has reached it.
    pub fn set_power(&mut self, power: Power) -> Result<(), Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::Power)?;
        reach(session, power.policy());
        session.outcome()
    }

    /// The policy on which all homes must agree, or `None` if they are not in use.
    pub fn power(&mut self) -> Result<Option<Power>, Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::Power)?;
        let asked = Policy::asked(session)?;
        let choices = [Cache::Off, Cache::Half, Cache::Full]
            .map(|cache| Power { cache, dynamic_retention: asked.dynamic });
        Ok(choices.into_iter().find(|power| power.policy() == asked))
    }
}
