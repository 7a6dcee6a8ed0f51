//! An address map that has been checked against the mesh, and the steps that write it.

use super::config::{AddressMap, Io};
use super::fit::check_fit;
use super::hashed::Groups;
use super::home::HomeInfo;
use super::non_hashed::NonHashed;
use super::note::Parts;
use super::prefetch::Prefetch;
use super::survey::{Sams, part_of};
use crate::driver::engine::{Chip, Sink, Tables};
use crate::driver::error::{Error, RangeProblem, Setting};
use crate::hw::decode::tables::GIC;
use crate::hw::decode::{Format, Region, SamBuild, Target, TargetType};
use crate::hw::mesh::Mesh;
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::gic_mem_region_reg as gic;
use crate::hw::rules::{GIC_LARGEST, Ranges, leads_to};

impl Io {
    /// Its region for `slot`, moved up by `offset`.
    pub(super) fn region(&self, slot: u8, offset: u64) -> Region {
        Region {
            slot,
            range: self.range.moved_up(offset),
            target_type: TargetType::IO_HOME,
            node: self.target,
            target: Target::Node(self.target),
        }
    }

    pub(super) fn check_target(&self, mesh: Mesh, setting: Setting) -> Result<(), Error> {
        match leads_to(mesh, TargetType::IO_HOME, self.target) {
            true => Ok(()),
            false => Err(Error::NotAnIoHome { setting, id: self.target }),
        }
    }
}

impl AddressMap<'_> {
    /// The parts that it names.
    pub(crate) fn parts(&self) -> Parts {
        Parts::NONE
            .with_if(self.dram.is_some(), Parts::DRAM)
            .with_if(self.io.is_some(), Parts::IO)
            .with_if(self.gic.is_some(), Parts::GIC)
            .with_if(self.memory.is_some(), Parts::MEMORY)
            .with_if(self.subregions.is_some(), Parts::SUBREGIONS)
    }

    fn gic_region(&self) -> Option<Region> {
        self.gic_list().first().map(|io| io.region(0, self.offset))
    }
}

/// What the tables will hold. Each comes from the map if that names it, or else from the mesh.
///
/// It is too large to pass by value on a small stack, so it starts empty and is filled in place.
pub struct Layout {
    pub non_hashed: NonHashed,
    pub(super) groups: Groups,
    prefetch: Prefetch,
    /// The build of the homes, if they all have the same.
    pub(super) home_build: Option<HomeInfo>,
}

impl Layout {
    pub const EMPTY: Self = Self {
        non_hashed: NonHashed::EMPTY,
        groups: Groups::NONE,
        prefetch: Prefetch::NONE,
        home_build: None,
    };

    /// Whether `map` names an I/O range that the table does not have yet.
    pub fn lacks_io_of(&self, map: &AddressMap) -> bool {
        let regions = &self.non_hashed.regions;
        let is_new =
            |io: &Io| regions.find(|held| *held == io.region(held.slot, map.offset)).is_none();
        map.io.unwrap_or_default().iter().any(is_new)
    }

    /// Replaces the I/O ranges with those of `map`, if it names them. They take the free slots in
    /// order, around the remote ranges.
    pub fn place_io(&mut self, chip: &Chip, sams: &Sams, map: &AddressMap) -> Result<(), Error> {
        let (Some(list), table) = (map.io, &mut self.non_hashed) else { return Ok(()) };
        table.remove_where(&|region| part_of(region) == Parts::IO);
        for io in list {
            table.put(&io.region(table.free_slot(0), map.offset));
        }
        table.check_room(chip, sams, &map.io_ranges(list), Setting::Io)?;
        list.iter().try_for_each(|io| io.check_target(chip.mesh, Setting::Io))
    }

    /// Lays out the rest of `map`, and holds the whole to the rules. `window` is as for
    /// [`NonHashed::check_rules`].
    pub fn complete(
        &mut self,
        chip: &Chip,
        sams: &Sams,
        map: &AddressMap,
        window: AddressRange,
    ) -> Result<(), Error> {
        let concerns_homes =
            map.parts().intersects(Parts::DRAM.with(Parts::MEMORY).with(Parts::SUBREGIONS));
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
            self.home_build = map.check_homes(chip, &self.groups, hashed)?;
            let mut slots = u16::MAX;
            sams.check_builds(chip, &mut |sam| {
                slots = slots.min(sam.build.member_slots());
                Ok(())
            })?;
            self.prefetch.lay_out(&self.groups, slots, &|home| map.striping(chip, home));
        }
        let gic_region = match map.gic.is_some() || sams.are_fresh() {
            true => map.gic_region(),
            false => sams.first.gic(chip),
        };
        self.non_hashed.check_rules(chip, gic_region, hashed, window)
    }

    /// States the homes' tables and then every RN-SAM's.
    pub fn emit(&self, chip: &Chip, sams: &Sams, map: &AddressMap, sink: &dyn Sink) {
        map.emit_homes(chip, sink, self.home_build, sams.are_fresh());
        sams.emit_each(chip, sink, &|tables, build| self.emit_requester(tables, build, map));
    }

    fn emit_requester(&self, tables: &Tables, build: &SamBuild, map: &AddressMap) {
        self.non_hashed.emit(tables, build);
        if map.dram.is_some() {
            self.groups.emit(tables, build, map, build.groups());
        }
        if map.dram.is_some() || map.memory.is_some() {
            self.prefetch.emit(tables, build, &self.groups);
        }
        if map.gic.is_some() {
            let region = map.gic_region();
            let target = gic::target_type.val(TargetType::IO_HOME.0.into())
                + gic::nodeid.val(region.map_or(0, |it| it.node.0.into()));
            // No survey looks at this register, so it is never taken to be fresh.
            let tables = Tables { fresh: false, ..*tables };
            tables.range(&GIC, Format::FROM_64_KIB, 0, region.map(|it| it.range), target);
        }
    }
}

fn check_gic(chip: &Chip, map: &AddressMap) -> Result<(), Error> {
    let (root, setting, list) = (chip.mesh.root(), Setting::Gic, map.gic_list());
    let Some(io) = list.first() else { return Ok(()) };
    io.check_target(chip.mesh, setting)?;
    check_fit(chip, root, Format::FROM_64_KIB, &map.io_ranges(list), setting)?;
    if io.range.size > 1 << GIC_LARGEST {
        let (range, problem) = (io.range.moved_up(map.offset), RangeProblem::TooLarge(GIC_LARGEST));
        return Err(Error::BadRange { node: root.id(), setting, range, problem });
    }
    Ok(())
}
