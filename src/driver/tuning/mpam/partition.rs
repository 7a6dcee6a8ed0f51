//! One partition's share of the system cache.

use super::{Features, Space};
use crate::driver::engine::{Chip, Cmn, Sink, at_most, check_range, named};
use crate::driver::error::{Error, Setting};
use crate::hw::bus::Bus;
use crate::hw::mesh::Node;
use crate::hw::regs::Field;
use crate::hw::regs::mpam::{mpamcfg_cmax, mpamcfg_cpbm, mpamcfg_part_sel};

/// The limits of one PARTID. A limit that is `None` keeps its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Partition {
    /// The security state that the PARTID belongs to.
    pub space: Space,
    /// The PARTID.
    pub id: u16,
    /// A bit for each portion of the cache in which the partition may allocate. At least one must
    /// be set.
    pub portions: Option<u16>,
    /// The most of the cache that the partition may fill. It is rounded down to the hardware's
    /// steps.
    pub max_percent: Option<u8>,
}

impl Partition {
    /// Non-secure PARTID `id`, with no limit named.
    pub const fn new(id: u16) -> Self {
        Self { space: Space::NonSecure, id, portions: None, max_percent: None }
    }

    /// Drops each limit that allows the whole cache. Returns `None` if no limit is left.
    pub fn limits(self, features: Features) -> Option<Self> {
        let portions = self.portions.filter(|bits| bits.trailing_ones() < features.portions.into());
        let max_percent = self.max_percent.filter(|&percent| percent < 100);
        (portions.is_some() || max_percent.is_some()).then_some(Self {
            portions,
            max_percent,
            ..self
        })
    }

    /// Refuses a PARTID or a limit that the pages cannot take. Errors name `node`.
    pub(super) fn check(&self, node: Node, features: Features) -> Result<(), Error> {
        at_most(node, Setting::PartitionId, self.id.into(), features.max_partid.into())?;
        for (setting, value, width, min, max) in [
            (
                Setting::Portions,
                self.portions,
                features.portions,
                1,
                (1 << (features.portions % 32)) - 1,
            ),
            (Setting::MaxPercent, self.max_percent.map(u16::from), features.capacity_bits, 0, 100),
        ] {
            match value {
                Some(_) if width == 0 => return Err(Error::NotBuilt { node: node.id(), setting }),
                Some(value) => check_range(node, setting, value.into(), min, max)?,
                None => {}
            }
        }
        Ok(())
    }

    pub(super) fn emit(&self, chip: &Chip, sink: &dyn Sink, page: Node) {
        if self.portions.is_none() && self.max_percent.is_none() {
            return;
        }
        self.select(sink, page);
        sink.set(
            page,
            mpamcfg_cpbm,
            named(self.portions, |portions| mpamcfg_cpbm::cpbm.val(portions.into())),
        );
        if let Some(percent) = self.max_percent {
            let field = capacity_field(Features::capacity_bits(chip, page));
            let steps = u32::from(percent) * (field.mask as u32 + 1) / 100;
            sink.set(page, mpamcfg_cmax, field.val(u64::from(steps).min(field.mask)));
        }
    }

    fn select(&self, sink: &dyn Sink, page: Node) {
        sink.command(page, mpamcfg_part_sel, mpamcfg_part_sel::partid_sel.val(self.id.into()));
    }

    /// Selects this PARTID in `page`, and returns it with the limits that the page holds.
    fn read(self, chip: &Chip, page: Node, features: Features) -> Self {
        // A selector is not read back, so its write cannot fail.
        _ = chip.write(|sink| self.select(sink, page));
        let portions = (features.portions > 0)
            .then(|| chip.read(page, mpamcfg_cpbm).read(mpamcfg_cpbm::cpbm) as u16);
        let max_percent = (features.capacity_bits > 0).then(|| {
            let field = capacity_field(features.capacity_bits);
            let steps = chip.read(page, mpamcfg_cmax).read(field) as u32;
            // Rounding up here undoes the rounding down in `emit`. A field of all ones stands for
            // the whole cache.
            let percent = (steps * 100 + field.mask as u32) >> (features.capacity_bits % 32);
            if steps == field.mask as u32 { 100 } else { percent as u8 }
        });
        Self { portions, max_percent, ..self }
    }
}

/// Passes each partition of `page` that has a limit to `visit`, while that partition is selected.
/// The second argument says whether it was the selected one before the call. Afterwards, the
/// selector is put back.
pub(crate) fn each_limited_partition(
    chip: &Chip,
    space: Space,
    page: Node,
    visit: &mut dyn FnMut(Partition, bool),
) {
    let features = Features::read(chip, page, space);
    let selected = chip.read(page, mpamcfg_part_sel).read(mpamcfg_part_sel::partid_sel) as u16;
    for id in features.partids() {
        let partition = Partition { space, ..Partition::new(id) }.read(chip, page, features);
        if let Some(limited) = partition.limits(features) {
            visit(limited, id == selected);
        }
    }
    _ = chip.write(|sink| Partition::new(selected).select(sink, page));
}

/// Returns the field of the capacity limit in a page with this many `bits` of precision. The limit
/// is a binary fraction, of which the page has only the top bits.
fn capacity_field(bits: u8) -> Field<mpamcfg_cmax::Register> {
    let whole = mpamcfg_cmax::cmax;
    let unused = whole.mask.count_ones().saturating_sub(bits.into());
    Field::new(whole.mask >> unused, whole.shift + unused as usize)
}

impl<B: Bus> Cmn<'_, B> {
    /// Sets one partition's limits in every home.
    ///
    /// Unlike the [`Mpam`](super::Mpam) section, it leaves the homes' Secure enables alone, so
    /// Non-secure software can call it. The limits act once that section has turned enforcement on.
    pub fn set_partition(&mut self, partition: &Partition) -> Result<(), Error> {
        let chip = &self.chip();
        let (first, features) = Features::read_agreed(chip, partition.space)?;
        partition.check(first, features)?;
        chip.write(|sink| {
            partition.space.pages(chip.mesh).for_each(|page| partition.emit(chip, sink, page));
            sink.barrier();
        })
    }

    /// Returns the limits of one PARTID, and fails if the homes disagree on them.
    pub fn partition(&mut self, space: Space, id: u16) -> Result<Partition, Error> {
        let chip = &self.chip();
        let (first, features) = Features::read_agreed(chip, space)?;
        let blank = Partition { space, ..Partition::new(id) };
        blank.check(first, features)?;
        let found = chip.agreed(space.pages(chip.mesh), Setting::Mpam, |page| {
            blank.read(chip, page, features)
        })?;
        Ok(found.unwrap_or(blank))
    }
}
