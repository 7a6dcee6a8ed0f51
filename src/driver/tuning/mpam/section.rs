//! The MPAM section of a configuration.

use super::{Features, Partition, Space};
use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Chip, Cmn, Sink, require_built};
use crate::driver::error::{Error, Setting};
use crate::driver::tuning::section::{Sections, Tuning, flag};
use crate::hw::bus::Bus;
use crate::hw::regs::hnf::por_hnf_cfg_ctl;
use crate::hw::regs::hnf::por_hnf_cfg_ctl::{slc_mpam_ccap_enable, slc_mpam_cpor_enable};

/// The MPAM section of a configuration. It goes to every home.
///
/// ```
/// use cmn700::mpam::{Mpam, Partition};
///
/// const MPAM: Mpam = Mpam {
///     partitions: &[Partition { portions: Some(0x00ff), max_percent: Some(50), ..Partition::new(1) }],
///     ..Mpam::KEEP
/// };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Mpam<'a> {
    /// The partitions to set. The others keep their limits.
    pub partitions: &'a [Partition],
    /// Whether the homes obey portions. With `None`, this is turned on if a partition names
    /// portions.
    pub enforce_portions: Option<bool>,
    /// Whether the homes obey capacity limits. With `None`, this is turned on if a partition names
    /// one.
    pub enforce_capacity: Option<bool>,
}

impl Mpam<'_> {
    /// Names nothing.
    pub const KEEP: Self = Self { partitions: &[], enforce_portions: None, enforce_capacity: None };
}

impl Tuning for Mpam<'_> {
    fn check(&self, chip: &Chip, _: &Reach, _: Sections) -> Result<(), Error> {
        if *self == Self::KEEP {
            return Ok(());
        }
        chip.require_secure()?;
        let (first, features) = Features::read_agreed(chip, Space::NonSecure)?;
        for (enforce, width, setting) in [
            (self.enforce_portions, features.portions, Setting::EnforcePortions),
            (self.enforce_capacity, features.capacity_bits, Setting::EnforceCapacity),
        ] {
            require_built(first, setting, enforce != Some(true) || width != 0)?;
        }
        let secure = match self.partitions.iter().any(|it| it.space == Space::Secure) {
            true => Features::read_agreed(chip, Space::Secure)?.1,
            false => features,
        };
        for (n, partition @ Partition { space, id, .. }) in self.partitions.iter().enumerate() {
            partition.check(first, if *space == Space::Secure { secure } else { features })?;
            if self.partitions.iter().take(n).any(|it| (it.space, it.id) == (*space, *id)) {
                return Err(Error::Repeated { setting: Setting::PartitionId, value: *id });
            }
        }
        Ok(())
    }

    fn emit(&self, chip: &Chip, sink: &dyn Sink, _: Sections) {
        for partition in self.partitions {
            partition.space.pages(chip.mesh).for_each(|page| partition.emit(chip, sink, page));
        }
        let implied =
            |names: fn(&Partition) -> bool| self.partitions.iter().any(names).then_some(true);
        let portions = self.enforce_portions.or(implied(|partition| partition.portions.is_some()));
        let capacity =
            self.enforce_capacity.or(implied(|partition| partition.max_percent.is_some()));
        let enables = flag(portions, slc_mpam_cpor_enable) + flag(capacity, slc_mpam_ccap_enable);
        chip.mesh.homes().for_each(|home| sink.set(home, por_hnf_cfg_ctl, enables));
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// Returns which kinds of limit the homes obey, and fails if they disagree. [`Cmn::partition`]
    /// reads the limits themselves.
    pub fn mpam(&mut self) -> Result<Mpam<'static>, Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        let found = chip.agreed(chip.mesh.homes(), Setting::Mpam, |home| {
            let controls = chip.read(home, por_hnf_cfg_ctl);
            let [enforce_portions, enforce_capacity] =
                [slc_mpam_cpor_enable, slc_mpam_ccap_enable].map(|it| Some(controls.is_set(it)));
            Mpam { partitions: &[], enforce_portions, enforce_capacity }
        })?;
        found.ok_or(Error::NoHomes)
    }
}
