//! The address maps of the homes: their default memory nodes, and their sub-regions.

use super::config::{AddressMap, Properties, Subregion, Target};
use super::fit::check_fit;
use super::hashed::Groups;
use crate::driver::engine::{Chip, Lane, Sink, Tables, at_most, named};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::tables::{EARLY_SUBREGIONS, LATE_SUBREGIONS};
use crate::hw::decode::{HomeBuild, HomeSam, Lanes, Striping};
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::hnf::por_hnf_unit_info_1 as info;
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_6sn_nodeid as more_nodes, por_hnf_sam_control as control,
    por_hnf_sam_control2 as control2, por_hnf_sam_htg_cfg1_memregion as region,
    por_hnf_sam_memregion as early, por_hnf_sam_nonhash_cfg2_memregion as late_end,
    por_hnf_sam_sn_properties as basic, por_hnf_sam_sn_properties1 as extended,
    por_hnf_sam_sn_properties2 as last_two,
};
use crate::hw::regs::{FieldValue, Value, lane};
use crate::hw::rules::{Computed, HomeFault, HomeMap, Ranges, unequal_shares};

/// The register that says how a home was built.
pub type HomeInfo = Value<info::Register>;

/// Reads the build parameters of a home.
pub fn home_build(chip: &Chip, home: Node) -> HomeBuild {
    HomeBuild { info: chip.read(home, info), revision: chip.revision() }
}

/// How many slots of one of a home's tables to emit. The table holds the ranges `held` now, and is
/// to hold those that are `named`.
///
/// Without `in_use` the answer is all slots. With it, the slots end at the last whose old or new
/// range overlaps an address in use. Comparing just those shows whether such an address would move.
pub fn slots_to_emit(held: &dyn Ranges, named: &dyn Ranges, in_use: Option<&dyn Ranges>) -> u16 {
    let Some(in_use) = in_use else { return held.slots() as u16 };
    let is_used = |range| in_use.overlapping(range, in_use.slots()).is_some();
    let matters =
        |&slot: &usize| held.get(slot).is_some_and(is_used) || named.get(slot).is_some_and(is_used);
    (0..held.slots()).rfind(matters).map_or(0, |last| last as u16 + 1)
}

impl AddressMap<'_> {
    /// The ranges of the sub-regions, with the offset added.
    pub(crate) fn subregion_ranges(&self) -> impl Ranges {
        let list = self.subregions.unwrap_or_default();
        Computed(list.len(), move |index| {
            self.placed(list.get(index).map(|it: &Subregion| &it.range))
        })
    }

    /// The default memory nodes of the home with this ID, once the map has been applied.
    pub(super) fn striping(&self, chip: &Chip, id: NodeId) -> Striping {
        match (chip.mesh.home(id), &self.memory) {
            (None, _) => Striping::NONE,
            (Some(home), Some(memory)) => memory.striping(chip.mesh, home),
            (Some(home), None) => Striping::read(chip.revision(), &chip.reader(home)),
        }
    }

    /// Checks the map that every home will have.
    ///
    /// `groups` and `hashed` say which addresses each home is sent, and `cxl` has the CXL ranges if
    /// they are named. If all homes were built alike, this returns that build, to spare later
    /// reads.
    pub(super) fn check_homes(
        &self,
        chip: &Chip,
        groups: &Groups,
        hashed: &dyn Ranges,
        cxl: Option<&dyn Ranges>,
    ) -> Result<Option<HomeInfo>, Error> {
        if let Some(memory) = &self.memory {
            memory.check(chip.mesh)?;
        }
        let names_regions = self.subregions.is_some_and(|list| !list.is_empty());
        chip.require(!names_regions || chip.features().home_regions(), Setting::Subregion)?;
        let mut shared = None;
        for (n, home) in chip.mesh.homes().enumerate() {
            let build = home_build(chip, home);
            shared = shared.or((n == 0).then_some(build.info));
            shared = shared.filter(|it: &HomeInfo| it.get() == build.info.get());
            let dram = Computed(hashed.slots(), |index| {
                hashed.get(index).filter(|_| groups.holds(index as u16 / 2, home.id()))
            });
            if n == 0 || shared.is_none() {
                self.check_build(chip, home, build)?;
            }
            self.check_home(chip, home, build, &dram, cxl)?;
        }
        for subregion in self.subregions.unwrap_or_default() {
            subregion.target.check(chip.mesh, Setting::Subregion)?;
        }
        for group in (0..groups.len).filter(|&group| self.may_have_lost_homes(chip, group)) {
            let member = |n| groups.home(group, n).map(|id| self.striping(chip, id));
            if let Some((more, less)) = unequal_shares(chip.mesh, &member) {
                return Err(Error::UnequalShares { more, less });
            }
        }
        Ok(shared)
    }

    /// Whether harvesting may have taken a home from `group`. Only then are unequal shares refused,
    /// because a board may give its memory nodes unequal shares on purpose.
    fn may_have_lost_homes(&self, chip: &Chip, group: u16) -> bool {
        let dram = self.dram.and_then(|drams| drams.get(usize::from(group)));
        chip.mesh.built_homes().iter().any(|home| {
            home.is_harvested() && dram.is_none_or(|it| it.homes.contains(chip.mesh, home.id()))
        })
    }

    /// Refuses sub-regions or memory nodes that a home of this build cannot hold.
    fn check_build(&self, chip: &Chip, home: Node, build: HomeBuild) -> Result<(), Error> {
        let ranges = self.subregion_ranges();
        at_most(home, Setting::Subregion, ranges.slots() as u32, build.subregions().into())?;
        check_fit(chip, home, build.format(), &ranges, Setting::Subregion)?;
        match self.memory.is_some() && !build.has_default_region() {
            true => Err(Error::NoDefaultRegion { home: home.id() }),
            false => Ok(()),
        }
    }

    /// Checks the map of one home, which is sent the hashed ranges `dram`. Each of its tables comes
    /// from the configuration if that names it, and otherwise from the home's registers.
    fn check_home(
        &self,
        chip: &Chip,
        home: Node,
        build: HomeBuild,
        dram: &dyn Ranges,
        cxl: Option<&dyn Ranges>,
    ) -> Result<(), Error> {
        let (named, read) = (self.subregion_ranges(), chip.reader(home));
        let sam = HomeSam::built_as(build, &read);
        // Tables are filled from their first entry, so one read shows that a table is empty.
        let subregions: &dyn Ranges = match self.subregions {
            None if chip.read(home, early.at(0)).get() != 0 => &sam.subregion_ranges(),
            _ => &named,
        };
        let regions: &dyn Ranges = match cxl {
            None if build.striped_regions() != 0 && chip.read(home, region.at(0)).get() != 0 => {
                &sam.region_ranges()
            }
            _ => cxl.unwrap_or(&Computed(0, |_| None)),
        };
        let own: &dyn Ranges = &subregions.followed_by(regions);
        // Overlaps that other firmware left are no reason to refuse a call that names neither table.
        if self.subregions.is_some() || cxl.is_some() {
            for index in 0..own.slots() {
                if let Some(range) = own.get(index)
                    && let Some(other) = own.overlapping(range, index)
                {
                    let is_cxl = cxl.is_some() && index >= subregions.slots();
                    let setting = if is_cxl { Setting::Cxl } else { Setting::Subregion };
                    return Err(Error::Overlap { setting, first: other.base, second: range.base });
                }
            }
        }
        let default = match &self.memory {
            Some(memory) => sam.default_range().map(|it| (it, memory.striping(chip.mesh, home))),
            None => sam.default_region(),
        };
        let map = HomeMap { own, default };
        let home = home.id();
        match map.fault(chip.mesh, dram) {
            None => Ok(()),
            Some(HomeFault::Unserved(_)) => Err(Error::NoDefaultRegion { home }),
            Some(HomeFault::ConstantTopBit(bit)) => Err(Error::ConstantTopBit { home, bit }),
            Some(HomeFault::UnsoundStripe | HomeFault::NotMemory(_)) => {
                Err(Error::NoMemory { home })
            }
        }
    }

    /// Emits the memory nodes and sub-regions that the map names, for every home.
    ///
    /// `shared` is the build of all homes, if they were built alike. `fresh` says that the RN-SAMs
    /// are fresh; if they are not, no home is taken to be. `in_use` is as for [`slots_to_emit`].
    pub(super) fn emit_homes(
        &self,
        chip: &Chip,
        sink: &dyn Sink,
        shared: Option<HomeInfo>,
        fresh: bool,
        in_use: Option<&dyn Ranges>,
    ) {
        for home in chip.mesh.homes() {
            let any = Tables { sink, node: home, revision: chip.revision(), fresh: false };
            // Firmware can program the homes and leave the RN-SAMs fresh. So a home's table counts
            // as fresh only if its own first register is zero too.
            if let Some(memory) = &self.memory {
                let fresh = fresh && chip.read(home, control).get() == 0;
                emit_striping(&Tables { fresh, ..any }, &memory.striping(chip.mesh, home));
            }
            let mut subregions = self.subregions.unwrap_or_default();
            if self.subregions.is_some() {
                let fresh = fresh && chip.read(home, early.at(0)).get() == 0;
                let built = shared.unwrap_or_else(|| chip.read(home, info));
                let (build, read) =
                    (HomeBuild { info: built, revision: chip.revision() }, chip.reader(home));
                let held = &HomeSam::built_as(build, &read).subregion_ranges();
                let slots = slots_to_emit(held, &self.subregion_ranges(), in_use);
                self.emit_subregions(&Tables { fresh, ..any }, build, slots);
                subregions = subregions.get(..slots.into()).unwrap_or(subregions);
            }
            let targets = self.memory.as_ref().map(|memory| memory.stripe(chip.mesh, home).targets);
            emit_properties(&any, targets.unwrap_or_default(), subregions);
        }
    }

    /// Emits the first `slots` sub-regions of one home. The first two lie in a table of their own.
    fn emit_subregions(&self, tables: &Tables, build: HomeBuild, slots: u16) {
        let (list, ranges) = (self.subregions.unwrap_or_default(), self.subregion_ranges());
        for slot in 0..slots {
            let (table, index) = match slot.checked_sub(HomeBuild::EARLY_SLOTS) {
                None => (&EARLY_SUBREGIONS, slot),
                Some(index) => (&LATE_SUBREGIONS, index),
            };
            // Both tables have the target in the same bits.
            let target = list.get(usize::from(slot)).map_or(0, |it| it.target.id.0.into());
            let range = ranges.get(slot.into());
            tables.range(table, build.format(), index, range, early::nodeid.val(target));
        }
    }
}

/// Emits a home's default memory nodes, and how it stripes over them.
fn emit_striping(tables: &Tables, striping: &Striping) {
    let node = |n: usize| u64::from(striping.nodes[n].0);
    let over = |ways| u64::from(striping.ways == ways);
    let [low, middle, high] = striping.top_bits;
    let powers = control2::two_sn_en.val(over(2))
        + control2::four_sn_en.val(over(4))
        + control2::eight_sn_en.val(over(8));
    let powers = named(tables.revision.features().even_stripes.then_some(powers), |it| it);
    // Two ways of striping must never be enabled at once, and their bits lie in two registers. So
    // an old power-of-two stripe is turned off first, and a new one is turned on last.
    if powers.value == 0 {
        tables.tidy(control2, powers);
    }
    let main = lane(control::nodeid, 0).val(node(0))
        + lane(control::nodeid, 1).val(node(1))
        + lane(control::nodeid, 2).val(node(2))
        + control::three_sn_en.val(over(3))
        + control::six_sn_en.val(over(6))
        + control::five_sn_en.val(over(5))
        + control::top_address_bit0.val(low.into())
        + control::top_address_bit1.val(middle.into())
        + control::top_address_bit2.val(high.into())
        + control::inv_top_address_bit.val(striping.invert.into());
    tables.set(control, main);
    let more = lane(more_nodes::nodeid, 0).val(node(3))
        + lane(more_nodes::nodeid, 1).val(node(4))
        + lane(more_nodes::nodeid, 2).val(node(5))
        + lane(more_nodes::nodeid, 3).val(node(6))
        + lane(more_nodes::nodeid, 4).val(node(7))
        + more_nodes::hash_addr_bits_sel.val(striping.shift.into());
    tables.set(more_nodes, more);
    tables.set(control2, powers);
}

/// Emits the properties of a home's default memory nodes, and of its sub-regions' targets.
///
/// Each target has nine bits, which lie in one of three places:
///
/// - For nodes 0 to 5 and sub-regions 0 and 1, six bits are in `basic` and three in `extended`.
/// - For nodes 6 and 7, all are in `last_two`.
/// - For each later sub-region, all are in its own end register.
fn emit_properties(tables: &Tables, targets: &[Target], subregions: &[Subregion]) {
    const SHARED_NODES: u16 = 6;
    const BASIC_BITS: u32 = 6;
    let bits = |target: Option<&Target>| target?.properties.as_ref().map(Properties::packed);
    let of_node = |n: u16| bits(targets.get(usize::from(n)));
    let of_subregion = |slot: u16| bits(subregions.get(usize::from(slot)).map(|it| &it.target));
    let shared = |n: u16| n.checked_sub(SHARED_NODES).map_or_else(|| of_node(n), of_subregion);
    let part = |bits: Option<u32>, from: u32, to: u32| {
        let mask = (1 << (to - from)) - 1;
        bits.map_or(Lane::Kept, |bits| Lane::Used { mask, value: bits >> from & mask })
    };
    tables.packed(const { &Lanes::of::<basic::Register>() }, u16::MAX, &|n| {
        part(shared(n), 0, BASIC_BITS)
    });
    tables.packed(const { &Lanes::of::<extended::Register>() }, u16::MAX, &|n| {
        part(shared(n), BASIC_BITS, Properties::BITS)
    });
    tables.packed(const { &Lanes::of::<last_two::Register>() }, u16::MAX, &|n| {
        part(of_node(SHARED_NODES + n), 0, Properties::BITS)
    });
    for slot in HomeBuild::EARLY_SLOTS..subregions.len() as u16 {
        if let Some(bits) = of_subregion(slot) {
            let mask = (1 << Properties::BITS) - 1;
            let fields =
                FieldValue::<late_end::Register>::new(mask, late_end::_128b.shift, bits.into());
            tables.set(late_end.at(slot - HomeBuild::EARLY_SLOTS), fields);
        }
    }
}

impl Properties {
    /// How many properties there are.
    pub(crate) const BITS: u32 = 9;

    /// The properties as adjacent bits, in the order that every register has them in.
    pub(crate) fn packed(&self) -> u32 {
        let flags = [
            self.narrow,
            self.forward_maintenance,
            self.withhold_persistence,
            self.plain_persistence,
            self.chi_c,
            self.ordered_data,
            self.chi_e,
            self.second_group,
            self.no_metadata,
        ];
        flags.iter().rfold(0, |bits, &flag| bits << 1 | u32::from(flag))
    }
}
