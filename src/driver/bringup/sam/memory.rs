//! Which memory nodes a configuration gives each home.

use super::config::{Memory, Stripe, Target};
use crate::driver::engine::{at_most, one_of};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::Striping;
use crate::hw::mesh::{Mesh, Node};
use crate::hw::rules::is_memory;

impl Target {
    /// Refuses a target that is no memory node, or whose properties contradict each other.
    pub(super) fn check(&self, mesh: Mesh, setting: Setting) -> Result<(), Error> {
        match &self.properties {
            _ if !is_memory(mesh, self.id) => Err(Error::NotMemory { setting, id: self.id }),
            Some(it) if it.withhold_persistence && it.plain_persistence => {
                Err(Error::ContraryProperties { id: self.id })
            }
            _ => Ok(()),
        }
    }
}

impl Stripe<'_> {
    /// Refuses a stripe that the homes of this revision cannot make.
    fn check(&self, mesh: Mesh) -> Result<(), Error> {
        let setting = Setting::Stripe;
        self.homes.check(mesh)?;
        let ways = self.targets.len().min(u16::MAX.into()) as u16;
        let (revision, has) = (mesh.revision(), mesh.revision().features());
        one_of(
            setting,
            ways,
            if has.even_stripes { &[1, 2, 3, 4, 5, 6, 8] } else { &[1, 3, 5, 6] },
        )?;
        if self.shift != 0 && !has.stripe_shift {
            return Err(Error::Unsupported { setting: Setting::StripeShift, revision });
        }
        for (index, target) in self.targets.iter().enumerate() {
            target.check(mesh, setting)?;
            if self.targets.iter().take(index).any(|earlier| earlier.id == target.id) {
                return Err(Error::RepeatedNode { setting, id: target.id });
            }
        }
        let needed = Striping::top_bits_for(ways as u8);
        let rising = Striping::top_bits_rise(self.top_bits);
        if self.top_bits.len() != needed || !rising || needed == 0 && self.invert {
            return Err(Error::BadTopBits { ways: ways as u8, needed: needed as u8 });
        }
        at_most(
            mesh.root(),
            Setting::StripeShift,
            self.shift.into(),
            if needed == 0 { 0 } else { Striping::MOST_SHIFT.into() },
        )
    }
}

impl<'a> Memory<'a> {
    /// Refuses targets that are no memory nodes, and a list that does not give each home exactly
    /// one memory node or stripe.
    pub(super) fn check(&self, mesh: Mesh) -> Result<(), Error> {
        match *self {
            Self::Spread(targets) => {
                let homes = mesh.built_homes().len();
                if targets.is_empty() || !homes.is_multiple_of(targets.len()) {
                    let (targets, homes) = (targets.len() as u16, homes as u16);
                    return Err(Error::UnevenSpread { targets, homes });
                }
                for target in targets {
                    target.check(mesh, Setting::Memory)?;
                }
                for home in mesh.homes() {
                    let place = home.logical_id().into();
                    at_most(home, Setting::HomeLogicalId, place, homes as u32 - 1)?;
                }
                // Harvesting can take all the homes of one memory node, which would then get no
                // addresses.
                let first_target = |home| self.striping(mesh, home).nodes[0];
                let is_idle = |it: &&Target| mesh.homes().all(|home| first_target(home) != it.id);
                if let Some((idle, home)) = targets.iter().find(is_idle).zip(mesh.homes().next()) {
                    return Err(Error::UnequalShares { more: first_target(home), less: idle.id });
                }
            }
            Self::Striped(stripes) => {
                for stripe in stripes {
                    stripe.check(mesh)?;
                }
                for home in mesh.homes() {
                    if stripes.iter().filter(|it| it.homes.contains(mesh, home.id())).count() != 1 {
                        return Err(Error::NotInOneStripe { home: home.id() });
                    }
                }
            }
        }
        Ok(())
    }

    /// The stripe of `home`. With one memory node to a home, that is a stripe over one.
    pub(super) fn stripe(&self, mesh: Mesh, home: Node) -> Stripe<'a> {
        let found = match self {
            Self::Spread(targets) => (usize::from(home.logical_id()) * targets.len())
                .checked_div(mesh.built_homes().len())
                .and_then(|index| targets.get(index))
                .map(|target| Stripe::new(core::slice::from_ref(target))),
            Self::Striped(stripes) => {
                stripes.iter().find(|stripe| stripe.homes.contains(mesh, home.id())).copied()
            }
        };
        found.unwrap_or(Stripe::new(&[]))
    }

    /// The stripe of `home`, in the form that the registers hold.
    pub(super) fn striping(&self, mesh: Mesh, home: Node) -> Striping {
        let Stripe { targets, top_bits, invert, shift, .. } = self.stripe(mesh, home);
        let mut striping = Striping { ways: targets.len() as u8, invert, shift, ..Striping::NONE };
        striping.nodes.iter_mut().zip(targets).for_each(|(node, target)| *node = target.id);
        striping.top_bits.iter_mut().zip(top_bits).for_each(|(place, bit)| *place = *bit);
        striping
    }
}
