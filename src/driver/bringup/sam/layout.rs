//! An address map that has been checked against the mesh, and the steps that write it.

use super::config::AddressMap;
use super::fit::check_fit;
use super::hashed::Groups;
use super::home::HomeInfo;
use super::non_hashed::{Content, NamedRanges, NonHashed, RemoteRanges};
use super::note::Parts;
use super::prefetch::emit_prefetch;
use super::survey::Sams;
use crate::driver::engine::{Chip, Sink, Tables};
use crate::driver::error::{Error, RangeProblem, Setting};
use crate::hw::decode::tables::GIC;
use crate::hw::decode::{Format, Region, TargetType};
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::gic_mem_region_reg as gic;
use crate::hw::rules::{GIC_LARGEST, Ranges};

impl AddressMap<'_> {
    /// The tables that the map names.
    pub(crate) fn parts(&self) -> Parts {
        Parts::NONE
            .with_if(self.dram.is_some(), Parts::DRAM)
            .with_if(self.io.is_some(), Parts::IO)
            .with_if(self.gic.is_some(), Parts::GIC)
            .with_if(self.memory.is_some(), Parts::MEMORY)
            .with_if(self.subregions.is_some(), Parts::SUBREGIONS)
    }

    /// The interrupt controller's region, if the map has one.
    fn gic_region(&self) -> Option<Region> {
        self.gic_list().first().map(|io| io.region(0, self.offset))
    }
}

/// What the tables will hold after this call. Each comes from the map if that names it, and
/// otherwise from the mesh.
pub struct Layout<'c, 'm> {
    pub chip: &'c Chip<'m>,
    pub map: &'c AddressMap<'c>,
    pub non_hashed: NonHashed<'c, 'm>,
    /// The ranges of CXL memory, if they are named.
    pub cxl: Option<&'c dyn Ranges>,
    pub(super) groups: Groups,
    /// The build parameters of the homes, if all were built alike.
    pub(super) home_build: Option<HomeInfo>,
}

impl<'c, 'm> Layout<'c, 'm> {
    /// An empty layout. It is too large to be passed by value on a small stack, so the methods
    /// below fill it in place.
    pub fn new(
        chip: &'c Chip<'m>,
        sams: &Sams,
        map: &'c AddressMap<'c>,
        remote: Option<&'c dyn RemoteRanges>,
        cxl: Option<&'c dyn Ranges>,
    ) -> Self {
        let named = NamedRanges { io: map.io.unwrap_or_default(), offset: map.offset, remote };
        let non_hashed = NonHashed::new(chip, sams, named);
        Self { chip, map, non_hashed, cxl, groups: Groups::NONE, home_build: None }
    }

    /// Whether the map names an I/O range that the table does not have yet.
    pub fn lacks_io(&self) -> bool {
        let mut named = (0..self.non_hashed.named.io.len()).map(|index| Content::Io(index as u8));
        named.any(|io| self.non_hashed.slot_of(io).is_none())
    }

    /// Replaces the I/O ranges with those of the map, if it names them. They take the free slots
    /// in order, around the remote ranges.
    pub fn place_io(&mut self, sams: &Sams) -> Result<(), Error> {
        let (Some(list), table) = (self.map.io, &mut self.non_hashed) else { return Ok(()) };
        table.remove_where(&|content| content.part() == Parts::IO);
        for index in 0..list.len() {
            table.set(table.free_slot(0), Content::Io(index as u8));
        }
        table.check_room(sams, &self.map.io_ranges(list), Setting::Io)
    }

    /// Lays out everything but the non-hashed ranges, which are in place by now, and checks the
    /// whole map. `changed` and `window` are as for [`NonHashed::check_rules`].
    pub fn complete(
        &mut self,
        sams: &Sams,
        changed: AddressRange,
        window: AddressRange,
    ) -> Result<(), Error> {
        let (chip, map) = (self.chip, self.map);
        let concerns_homes = self.cxl.is_some()
            || map.parts().intersects(Parts::DRAM.with(Parts::MEMORY).with(Parts::SUBREGIONS));
        let (named, kept);
        let hashed: &dyn Ranges = if map.dram.is_some() {
            self.groups.lay_out(chip, sams, map)?;
            named = map.hashed_ranges();
            &named
        } else {
            if concerns_homes && !sams.are_fresh() {
                self.groups.observe(chip, &sams.first);
            }
            kept = sams.hashed_ranges(chip);
            &kept
        };
        check_gic(chip, map)?;
        if concerns_homes {
            self.home_build = map.check_homes(chip, &self.groups, hashed, self.cxl)?;
        }
        let gic_region = match map.gic.is_some() || sams.are_fresh() {
            true => map.gic_region(),
            false => sams.first.gic(chip),
        };
        self.non_hashed.check_rules(gic_region, hashed, changed, window)
    }

    /// Emits the homes' tables, then the ranges and groups of every RN-SAM, and then the prefetch
    /// tables.
    pub fn emit(&self, sams: &Sams, sink: &dyn Sink) {
        let (chip, map) = (self.chip, self.map);
        map.emit_homes(chip, sink, self.home_build, sams.are_fresh(), None);
        sams.emit_each(chip, sink, &|tables, build| {
            self.non_hashed.emit(tables, build);
            if map.dram.is_some() {
                self.groups.emit(tables, build, map, &map.hashed_ranges(), build.groups());
            }
            if map.gic.is_some() {
                emit_gic(tables, map.gic_region());
            }
        });
        if map.dram.is_some() || map.memory.is_some() {
            emit_prefetch(chip, sams, &self.groups, &|home| map.striping(chip, home), sink);
        }
    }
}

/// Emits the interrupt controller's region for one RN-SAM, or empties it.
fn emit_gic(tables: &Tables, region: Option<Region>) {
    let target = gic::target_type.val(TargetType::IO_HOME.0.into())
        + gic::nodeid.val(region.map_or(0, |it| it.node.0.into()));
    // The survey that finds an RN-SAM fresh does not read this register, so it is read here.
    let tables = Tables { fresh: false, ..*tables };
    tables.range(&GIC, Format::FROM_64_KIB, 0, region.map(|it| it.range), target);
}

/// Refuses a range that the interrupt controller's region cannot hold.
fn check_gic(chip: &Chip, map: &AddressMap) -> Result<(), Error> {
    let (root, setting, list) = (chip.mesh.root(), Setting::Gic, map.gic_list());
    let Some(io) = list.first() else { return Ok(()) };
    check_fit(chip, root, Format::FROM_64_KIB, &map.io_ranges(list), setting)?;
    if io.range.size > 1 << GIC_LARGEST {
        let (range, problem) = (io.range.moved_up(map.offset), RangeProblem::TooLarge(GIC_LARGEST));
        return Err(Error::BadRange { node: root.id(), setting, range, problem });
    }
    Ok(())
}
