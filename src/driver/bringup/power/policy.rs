//! The homes' power policy.

use crate::driver::engine::{Action, Address, Chip, Sink};
use crate::driver::error::{Error, Setting, Step};
use crate::hw::mesh::Mesh;
use crate::hw::regs::hnf::{por_hnf_ppu_pwpr as request, por_hnf_ppu_pwsr as status};
use crate::hw::regs::{FieldValue, Value};

/// How much of a home's cache has power. The snoop filter has power in all three cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Cache {
    /// None of the cache. Its contents are flushed first.
    Off = 1,
    /// Half of its ways.
    Half = 2,
    /// The whole cache.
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

/// The power state in which a home's RAMs keep their contents, and wake when they are needed.
const FUNCTIONAL_RETENTION: u8 = 7;
/// The power state in which a home runs.
const ON: u8 = 8;

/// Any state that a home can be asked for. Unlike [`Power`], it can also be stopped or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Policy {
    /// The power state, such as [`ON`].
    power: u8,
    /// The operating mode: a [`Cache`] as a number, or 0 for neither cache nor snoop filter.
    mode: u8,
    /// The home may enter retention by itself.
    dynamic: bool,
}

impl Policy {
    /// On, with the cache and the snoop filter flushed and stopped.
    pub const EMPTY: Self = Self { power: ON, mode: 0, dynamic: false };
    /// Without power.
    pub const OFF: Self = Self { power: 0, mode: 0, dynamic: false };

    /// Decodes the request or the status register, which have their fields in the same bits.
    fn decode(value: u64) -> Self {
        let value = Value::new(value);
        let (power, mode) = (value.read(request::policy) as u8, value.read(request::op_mode) as u8);
        Self { power, mode, dynamic: value.is_set(request::dyn_en) }
    }

    fn fields(self) -> FieldValue<request::Register> {
        request::policy.val(self.power.into())
            + request::op_mode.val(self.mode.into())
            + request::dyn_en.val(self.dynamic.into())
    }

    /// The policy as a [`Power`], or `None` if it is a state in which the homes serve no requests.
    pub(super) fn as_power(self) -> Option<Power> {
        let choices = [Cache::Off, Cache::Half, Cache::Full];
        let mut powers =
            choices.into_iter().map(|cache| Power { cache, dynamic_retention: self.dynamic });
        powers.find(|power| power.policy() == self)
    }

    /// The policy that the homes were last asked for. It is an error if they differ.
    pub fn requested(chip: &Chip) -> Result<Self, Error> {
        let found = chip.agreed(chip.mesh.homes(), Setting::Power, |home| {
            Self::decode(chip.read(home, request).get())
        });
        found?.ok_or(Error::NoHomes)
    }
}

/// Whether a home with this status keeps its addresses coherent.
pub(crate) fn keeps_coherency(shown: Value<status::Register>) -> bool {
    let Policy { power, mode, .. } = Policy::decode(shown.get());
    matches!(power, ON | FUNCTIONAL_RETENTION) && mode != Policy::EMPTY.mode
}

/// Asks every home for `policy`, and then waits for each, so that they change side by side.
pub fn emit_policy(mesh: Mesh, policy: Policy, sink: &dyn Sink) {
    mesh.homes().for_each(|home| sink.set(home, request, policy.fields()));
    // With dynamic retention an idle home may have passed from on to retention, so either will do.
    let power = if policy.dynamic { FUNCTIONAL_RETENTION } else { policy.power };
    let values = [policy, Policy { power, ..policy }].map(|it| it.fields().value as u32);
    let mask = policy.fields().mask() as u32;
    for home in mesh.homes() {
        let register = Address::of(home, status);
        sink.take(&Action::Wait { register, mask, values, step: Step::Power });
    }
}
