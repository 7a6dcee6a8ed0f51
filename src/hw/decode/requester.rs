//! A requester's address map.

use super::build::SamBuild;
use super::format::Format;
use super::hash::{Hash, Spread};
use super::reader::{Reader, node_id};
use super::striping::Striping;
use super::tables::{GIC, NON_HASHED, PRIMARY, RangeEntry, SECONDARY, Slot};
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::hnf_sam::WAYS_BY_MODE;
use crate::hw::regs::rnsam::{
    cml_port_aggr_ctrl_reg as aggregation, cml_port_aggr_grp_reg as aggregated,
    cml_port_aggr_mode_ctrl_reg as aggregation_mode, gic_mem_region_reg as gic,
    hashed_target_grp_hash_cntl_reg as hash_control, hashed_target_grp_hnp_nodeid_reg as hnp_table,
    non_hash_mem_region_reg as region, non_hash_tgt_nodeid as region_target,
    por_rnsam_unit_info as info, rnsam_hash_addr_mask_reg, rnsam_region_cmp_addr_mask_reg,
    rnsam_status as status, sys_cache_group_hn_count as counts, sys_cache_grp_cal_mode_reg as cal,
    sys_cache_grp_hn_nodeid_reg as home_table, sys_cache_grp_nonhash_nodeid as single_target,
    sys_cache_grp_region as primary_word, sys_cache_grp_secondary_reg as secondary_word,
    sys_cache_grp_sn_attr as hint_mode, sys_cache_grp_sn_nodeid_reg as hint_table,
    sys_cache_grp_sn_sam_cfg as hint_bits,
};
use crate::hw::regs::{Revision, Value, alike};
use core::ops::Range;

/// What an RN-SAM does with requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Flow {
    /// Every request goes to the default target, as after reset.
    DefaultOnly,
    /// Requests wait.
    Stalled,
    /// Requests follow the map.
    Mapped,
}

impl Flow {
    /// What this value of `rnsam_status` says.
    pub fn of(value: Value<status::Register>) -> Self {
        match (value.is_set(status::use_default_node), value.is_set(status::nstall_req)) {
            (true, _) => Self::DefaultOnly,
            (false, false) => Self::Stalled,
            (false, true) => Self::Mapped,
        }
    }
}

/// The code by which a region says what kind of node its target is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TargetType(pub u8);

impl TargetType {
    pub(crate) const IO_HOME: Self = Self(1);
    pub(crate) const GATEWAY: Self = Self(2);

    /// Whether the region leaves the chip.
    pub(crate) const fn is_remote(self) -> bool {
        self.fits(NodeKind::CcgRa)
    }

    /// Whether a region with this target type may lead to a node of this kind.
    pub const fn fits(self, kind: NodeKind) -> bool {
        match self.0 {
            0 | 5 => kind.is_home(),
            1 | 3 => matches!(kind, NodeKind::HnI | NodeKind::HnP),
            2 | 4 => matches!(kind, NodeKind::CcgRa | NodeKind::CxRa),
            _ => false,
        }
    }
}

/// Where a region that is not hashed leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Target {
    /// To one node.
    Node(NodeId),
    /// To the gateways of [an aggregation group](RnSam::port_group).
    Ports(u8),
}

/// A region that is not hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Region {
    /// Its slot in the table.
    pub slot: u8,
    /// Its addresses.
    pub range: AddressRange,
    /// The kind of node that the region says its target is.
    pub target_type: TargetType,
    /// The node that its slot names. The hardware ignores it if the region goes to an aggregation
    /// group.
    pub node: NodeId,
    /// Where the region leads.
    pub target: Target,
}

/// Where a group's members are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Members {
    /// In the table of homes, from this entry on.
    Homes(u16),
    /// In the table of HN-Ps, from this entry on.
    Pcie(u16),
    /// The group has one target and no hash.
    Single(NodeId),
}

/// A hashed group with at least one valid region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Group {
    /// Its number.
    pub number: u8,
    /// Its first region.
    pub primary: Option<AddressRange>,
    /// Its second region.
    pub secondary: Option<AddressRange>,
    /// The kind of node that the group says its members are.
    pub target_type: TargetType,
    /// Where its members are listed.
    pub members: Members,
    /// How an address picks a member.
    pub spread: Spread,
}

impl Group {
    /// Returns its one or two ranges, each with the index that [`RnSam::hashed_slot`] takes.
    pub(crate) fn ranges(&self) -> impl Iterator<Item = (u16, AddressRange)> {
        let first = 2 * u16::from(self.number);
        (first..).zip([self.primary, self.secondary]).filter_map(|(n, range)| Some((n, range?)))
    }
}

/// An aggregation group: gateways that share the traffic to one chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct PortGroup {
    /// Its first entry in the table of gateways.
    pub first: u16,
    /// How many entries it takes.
    pub ports: u8,
}

impl PortGroup {
    /// Locates aggregation group `number` of an RN-SAM or a home, if it is valid. `size` returns
    /// the size code of each group that is valid.
    pub(super) fn decode(
        build: &SamBuild,
        number: u8,
        size: &dyn Fn(u8) -> Option<u64>,
    ) -> Option<Self> {
        let ports = |number| match size(number)? {
            log2 @ 0..=5 => Some(1 << log2),
            6 => Some(3),
            _ => None,
        };
        let first = match build.is_flexible() {
            true => (0..number).filter_map(ports).map(u16::from).sum(),
            false => 2 * u16::from(number),
        };
        Some(Self { first, ports: ports(number).filter(|_| number < build.port_groups())? })
    }

    /// Its entries in the table of gateways, as far as the table goes.
    pub(super) fn entries(self) -> Range<u16> {
        self.first..(self.first + u16::from(self.ports)).min(5 * aggregated.len(Revision::R3))
    }
}

/// Reads a requester's address map. Where ranges overlap, the GIC's region wins, then the
/// non-hashed regions, and then the hashed groups. Any other address goes to the default target.
#[derive(Clone, Copy)]
pub struct RnSam<'a> {
    registers: Reader<'a>,
    build: SamBuild,
}

impl<'a> RnSam<'a> {
    /// Decodes the RN-SAM whose register at an offset `read` returns.
    pub fn new(read: &'a dyn Fn(u16) -> u64) -> Self {
        Self::built_as(SamBuild::read(read), read)
    }

    /// Does as [`Self::new`], for a caller that has read the build parameters already.
    pub(crate) fn built_as(build: SamBuild, read: &'a dyn Fn(u16) -> u64) -> Self {
        Self { registers: Reader(read), build }
    }

    /// Returns a decoder that takes each table to end with its last valid entry. Repeated walks of
    /// the tables then take fewer reads.
    pub(crate) fn without_empty_slots(self) -> Self {
        let slots = self.regions().last().map_or(0, |last| last.slot + 1);
        let groups = self.groups().last().map_or(0, |last| last.number + 1);
        Self { build: self.build.shortened(slots, groups), ..self }
    }

    pub(crate) fn build(&self) -> &SamBuild {
        &self.build
    }

    /// Whether requests follow the map.
    pub fn flow(self) -> Flow {
        Flow::of(self.registers.get(status))
    }

    /// Where addresses outside every region go.
    pub fn default_target(self) -> (NodeId, TargetType) {
        let word = self.registers.get(status);
        let target_type = TargetType(word.read(status::default_target_type) as u8);
        (node_id(word, status::default_nodeid), target_type)
    }

    /// The address bits that are compared with the regions.
    pub fn compare_mask(self) -> u64 {
        use rnsam_region_cmp_addr_mask_reg::addr_mask;
        self.registers.address(rnsam_region_cmp_addr_mask_reg, addr_mask)
            | ((1 << addr_mask.shift) - 1)
    }

    /// The address bits that are hashed.
    pub fn hash_mask(self) -> u64 {
        self.registers.address(rnsam_hash_addr_mask_reg, rnsam_hash_addr_mask_reg::addr_mask)
    }

    /// The region of the interrupt controller, if it is valid.
    pub fn gic(self) -> Option<Region> {
        let RangeEntry { word, range } = GIC.read(self.registers.0, Format::FROM_64_KIB, 0)?;
        let node = NodeId(gic::nodeid.read(word) as u16);
        let target_type = TargetType(gic::target_type.read(word) as u8);
        Some(Region { slot: 0, range, target_type, node, target: Target::Node(node) })
    }

    /// The valid regions that are not hashed, by slot.
    pub fn regions(self) -> impl Iterator<Item = Region> + 'a {
        (0..self.build.non_hashed_slots()).filter_map(move |slot| self.region(slot))
    }

    /// The region in `slot`, if the table has that slot and it is valid.
    pub(crate) fn region(&self, slot: u16) -> Option<Region> {
        let (registers, format) = (self.registers, self.build.non_hashed_format());
        if slot >= self.build.non_hashed_slots() {
            return None;
        }
        let RangeEntry { word, range } = NON_HASHED.read(registers.0, format, slot)?;
        let node = node_id(registers.entry(region_target, slot), region_target::nodeid);
        let mode = registers.entry(aggregation_mode, slot);
        Some(Region {
            slot: slot as u8,
            range,
            target_type: TargetType(region::target_type.read(word) as u8),
            node,
            target: match mode.is_set(aggregation_mode::pag_en) {
                true => Target::Ports(mode.read(aggregation_mode::pag_grpid) as u8),
                false => Target::Node(node),
            },
        })
    }

    /// Returns the hashed groups that have a valid region, by number. The others take no entries in
    /// the tables of members.
    pub fn groups(self) -> impl Iterator<Item = Group> + 'a {
        let (mut homes, mut pcie) = (0, 0);
        (0..self.build.groups()).filter_map(move |number| {
            let group = self.group(number, homes, pcie)?;
            match group.members {
                Members::Homes(_) => homes += u16::from(group.spread.entries),
                Members::Pcie(_) => pcie += u16::from(group.spread.entries),
                Members::Single(_) => {}
            }
            Some(group)
        })
    }

    /// Decodes group `number`. The groups before it take this many entries in the table of `homes`,
    /// and in the table of HN-Ps (`pcie`).
    fn group(self, number: u16, homes: u16, pcie: u16) -> Option<Group> {
        let registers = self.registers;
        let range = |index| self.hashed_slot(index).entry();
        let (first, second) = (range(2 * number), range(2 * number + 1));
        const { assert!(alike(primary_word::target_type, secondary_word::target_type)) };
        let target_type = primary_word::target_type.read(first.or(second)?.word);
        let single = first.is_some_and(|first| primary_word::nonhash_reg_en.is_set(first.word));
        let control = registers.get(hash_control.at(number));
        let (members, spread) = match number.checked_sub(1) {
            Some(entry) if single => {
                let target = node_id(registers.entry(single_target, entry), single_target::nodeid);
                // The single target of group 31 lies in a register of its own, which is not
                // decoded. That group is given no entry.
                let known = entry < 5 * single_target.len(Revision::R3);
                (Members::Single(target), Spread::over(known.into()))
            }
            _ if control.is_set(hash_control::tgtid_sel) => {
                (Members::Pcie(pcie), self.spread(number, control))
            }
            _ => (Members::Homes(homes), self.spread(number, control)),
        };
        Some(Group {
            number: number as u8,
            primary: first.map(|it| it.range),
            secondary: second.map(|it| it.range),
            target_type: TargetType(target_type as u8),
            members,
            spread,
        })
    }

    fn spread(self, number: u16, control: Value<hash_control::Register>) -> Spread {
        // An enable does nothing in a map that was built without its hash.
        let enabled = |enable, built| control.is_set(enable) && self.build.has(built);
        let hash = if enabled(hash_control::hierarchical_hash_en, info::htg_hier_hash_en) {
            Hash::Hierarchical {
                clusters: control.read(hash_control::hier_hash_clusters) as u8,
                entries: control.read(hash_control::hier_hash_nodes) as u8,
                striping: control.read(hash_control::hier_enable_address_striping) as u8,
            }
        } else if enabled(hash_control::nonpowerof2_hash_en, info::htg_np2_hash_en) {
            Hash::NonPowerOfTwo
        } else if enabled(hash_control::axid_hash_en, info::htg_axid_hash_en) {
            Hash::AxiId
        } else {
            Hash::PowerOfTwo
        };
        let mode = self.registers.entry(cal, number);
        Spread {
            hash,
            entries: self.registers.entry(counts, number).read(counts::num_hn) as u8,
            cal_bits: (mode.read(cal::cal_mode_en) << mode.read(cal::cal_type)) as u8,
            cal_from_low_bits: mode.is_set(cal::cal_bit_override),
        }
    }

    /// Returns a group's entries in its table of members, up to the end of that table.
    pub fn entries(self, group: Group) -> impl Iterator<Item = NodeId> + 'a {
        (0..).map_while(move |n| self.entry(&group, n))
    }

    /// Returns every node that a group hashes over. In CAL mode, each entry stands for all the
    /// homes on its port.
    pub fn members(self, group: Group) -> impl Iterator<Item = NodeId> + 'a {
        (0..).map_while(move |n| self.member(&group, n))
    }

    /// Returns entry `n` of the group's [`Self::entries`].
    pub(crate) fn entry(&self, group: &Group, n: u16) -> Option<NodeId> {
        match group.members {
            _ if n >= group.spread.entries.into() => None,
            Members::Homes(first) => (first + n < self.build.member_slots())
                .then(|| node_id(self.registers.entry(home_table, first + n), home_table::nodeid)),
            Members::Pcie(first) => (first + n < 4 * hnp_table.len(Revision::R3))
                .then(|| node_id(self.registers.entry(hnp_table, first + n), hnp_table::nodeid)),
            Members::Single(target) => Some(target),
        }
    }

    /// Returns member `n` of the group's [`Self::members`].
    pub(crate) fn member(&self, group: &Group, n: u16) -> Option<NodeId> {
        let cal_bits = group.spread.cal_bits & 3;
        Some(group.spread.home(self.entry(group, n >> cal_bits)?, n as u8 % (1 << cal_bits)))
    }

    pub(crate) fn has_member(&self, group: &Group, id: NodeId) -> bool {
        (0..).map_while(|n| self.member(group, n)).any(|member| member == id)
    }

    /// Returns where prefetch hints go for the addresses that hash to entry `n` of `group`, or
    /// `None` if the RN-SAM has no prefetch table for that group.
    ///
    /// If the group's homes stripe, the table is assumed to list their memory nodes from the
    /// group's first entry on, and then to repeat them.
    pub fn prefetch(&self, group: &Group, n: u16) -> Option<Striping> {
        let (registers, number) = (self.registers, u16::from(group.number));
        let Members::Homes(first) = group.members else { return None };
        if number >= self.build.prefetch_groups() {
            return None;
        }
        let mut striping = Striping::NONE;
        if number < 4 * hint_mode.len(Revision::R3) {
            let (mode, bits) =
                (registers.entry(hint_mode, number), registers.entry(hint_bits, number));
            let top = [
                hint_bits::top_address_bit0,
                hint_bits::top_address_bit1,
                hint_bits::top_address_bit2,
            ];
            striping.ways =
                WAYS_BY_MODE.get(mode.read(hint_mode::sn_mode) as usize).map_or(0, |&ways| ways);
            striping.top_bits = top.map(|field| bits.read(field) as u8);
            striping.invert = mode.is_set(hint_mode::inv_top_address_bit);
            striping.shift = mode.read(hint_mode::sn_hash_addr_bits_sel) as u8;
        }
        let (ways, last) = (u16::from(striping.ways), 4 * hint_table.len(Revision::R3) - 1);
        for (way, node) in (0..ways).zip(&mut striping.nodes) {
            let entry = first + if way == n % ways { n } else { way };
            *node = node_id(registers.entry(hint_table, entry.min(last)), hint_table::sn_nodeid);
        }
        Some(striping)
    }

    /// An aggregation group, if it is valid.
    pub fn port_group(self, number: u8) -> Option<PortGroup> {
        PortGroup::decode(&self.build, number, &|number| {
            let control = self.registers.entry(aggregation, number.into());
            control.is_set(aggregation::cpag_valid).then(|| control.read(aggregation::num_cxg_pag))
        })
    }

    /// Returns the gateways of an aggregation group, up to the end of their table.
    pub fn gateways(self, group: PortGroup) -> impl Iterator<Item = NodeId> + 'a {
        let registers = self.registers;
        group.entries().map(move |n| node_id(registers.entry(aggregated, n), aggregated::pag_tgtid))
    }

    /// Returns the nodes that a region leads to. There are none behind an aggregation group that is
    /// not valid.
    pub(crate) fn nodes(&self, target: Target) -> impl Iterator<Item = NodeId> {
        let entries = match target {
            Target::Node(_) => 0..1,
            Target::Ports(number) => self.port_group(number).map_or(0..0, PortGroup::entries),
        };
        entries.map(move |n| match target {
            Target::Node(id) => id,
            Target::Ports(_) => node_id(self.registers.entry(aggregated, n), aggregated::pag_tgtid),
        })
    }

    /// The bits that say how an aggregation group picks a gateway, and what kind of link it expects.
    pub(crate) fn port_group_mode(&self, number: u8) -> u64 {
        let mode = aggregation::cpag_axid_hash_en.val(1) + aggregation::cpag_port_type.val(1);
        self.registers.entry(aggregation, number.into()).get() & mode.mask()
    }

    /// Returns the code for how the clusters of a hierarchical hash interleave.
    pub(crate) fn cluster_interleave(&self, group: u8) -> u64 {
        self.registers.get(hash_control.at(group.into())).read(hash_control::hier_cluster_mask)
    }

    pub(crate) fn gic_slot(&self) -> Slot<'a> {
        Slot { table: &GIC, format: Format::FROM_64_KIB, index: 0, read: self.registers.0 }
    }

    pub(crate) fn non_hashed_slot(&self, index: u16) -> Slot<'a> {
        let format = self.build.non_hashed_format();
        Slot { table: &NON_HASHED, format, index, read: self.registers.0 }
    }

    /// Locates a range of hashed group `index / 2`: its first range for an even `index`, and its
    /// second for an odd one.
    pub(crate) fn hashed_slot(&self, index: u16) -> Slot<'a> {
        let table = if index % 2 == 1 { &SECONDARY } else { &PRIMARY };
        Slot { table, format: self.build.hashed_format(), index: index / 2, read: self.registers.0 }
    }
}
