//! A requester's address map.

use super::{Format, Hash, Reader, SamBuild, Spread, in_place, node_id};
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::{
    cml_port_aggr_ctrl_reg as aggregation, cml_port_aggr_grp_reg as aggregated,
    cml_port_aggr_mode_ctrl_reg as aggregation_mode, gic_mem_region_reg as gic,
    hashed_target_grp_hash_cntl_reg as hash_control, hashed_target_grp_hnp_nodeid_reg as hnp_table,
    hashed_target_grp_secondary_cfg2_reg as secondary_end,
    hashed_tgt_grp_cfg2_region as primary_end, non_hash_mem_region_cfg2_reg as region_end,
    non_hash_mem_region_reg as region, non_hash_tgt_nodeid as region_target,
    por_rnsam_unit_info as info, por_rnsam_unit_info1 as info1, rnsam_hash_addr_mask_reg,
    rnsam_region_cmp_addr_mask_reg, rnsam_status as status, sys_cache_group_hn_count as counts,
    sys_cache_grp_cal_mode_reg as cal, sys_cache_grp_hn_nodeid_reg as home_table,
    sys_cache_grp_nonhash_nodeid as single_target, sys_cache_grp_region as primary_word,
    sys_cache_grp_secondary_reg as secondary_word,
};
use crate::hw::regs::{Revision, Value, alike};

/// The range of a region whose first register holds `word`, and whose second `end` reads.
pub(crate) fn region_range(format: Format, word: u64, end: impl FnOnce() -> u64) -> AddressRange {
    // Hashed and secondary regions are read as non-hashed ones.
    const {
        assert!(alike(primary_word::base_addr, region::base_addr));
        assert!(alike(secondary_word::base_addr, region::base_addr));
        assert!(alike(primary_word::size, region::size));
        assert!(alike(secondary_word::size, region::size));
        assert!(alike(primary_end::end_addr, region_end::end_addr));
        assert!(alike(secondary_end::end_addr, region_end::end_addr));
    }
    let word = Value::new(word);
    let last = || in_place(Value::new(end()), region_end::end_addr);
    format.decode(in_place(word, region::base_addr), word.read(region::size), last)
}

/// What an RN-SAM does with requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Flow {
    /// They all go to the default target, as after reset.
    DefaultOnly,
    /// They wait.
    Stalled,
    /// They follow the map.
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
    /// Whether a node of this kind can stand behind the code.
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
    /// What it says its target is.
    pub target_type: TargetType,
    /// Its target.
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
    /// What it says its members are.
    pub target_type: TargetType,
    /// Where they are listed.
    pub members: Members,
    /// How one is picked.
    pub spread: Spread,
}

/// Gateways that share the traffic to one chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct PortGroup {
    /// Its first entry in the table of gateways.
    pub first: u16,
    /// How many entries it takes.
    pub ports: u8,
}

/// Reads a requester's address map. The GIC region wins over the other regions, those over the
/// groups, and those over the default target.
#[derive(Clone, Copy)]
pub struct RnSam<'a> {
    registers: Reader<'a>,
    build: SamBuild,
}

impl<'a> RnSam<'a> {
    /// The map whose register at each offset `read` returns.
    pub fn new(read: &'a dyn Fn(u16) -> u64) -> Self {
        let registers = Reader(read);
        Self { registers, build: SamBuild::new(registers.get(info), registers.get(info1)) }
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
        let word = self.registers.get(gic);
        let base = in_place(word, gic::base_addr);
        word.is_set(gic::valid).then(|| Region {
            slot: 0,
            range: Format::FROM_64_KIB.decode(base, word.read(gic::size), || base),
            target_type: TargetType(word.read(gic::target_type) as u8),
            target: Target::Node(node_id(word, gic::nodeid)),
        })
    }

    /// The valid regions that are not hashed, by slot.
    pub fn regions(self) -> impl Iterator<Item = Region> + 'a {
        (0..self.build.non_hashed_slots()).filter_map(move |slot| self.region(slot))
    }

    fn region(self, slot: u16) -> Option<Region> {
        let registers = self.registers;
        let word =
            Some(registers.get(region.at(slot))).filter(|word| word.is_set(region::valid))?;
        let mode = registers.entry(aggregation_mode, slot);
        Some(Region {
            slot: slot as u8,
            range: region_range(self.build.non_hashed_format(), word.get(), || {
                registers.get(region_end.at(slot)).get()
            }),
            target_type: TargetType(word.read(region::target_type) as u8),
            target: match mode.is_set(aggregation_mode::pag_en) {
                true => Target::Ports(mode.read(aggregation_mode::pag_grpid) as u8),
                false => Target::Node(node_id(
                    registers.entry(region_target, slot),
                    region_target::nodeid,
                )),
            },
        })
    }

    /// The groups in use, by number. One with no valid region takes no room in the member tables.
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

    fn group(self, number: u16, homes: u16, pcie: u16) -> Option<Group> {
        let registers = self.registers;
        let format = self.build.hashed_format();
        let (one, two) =
            (registers.get(primary_word.at(number)), registers.get(secondary_word.at(number)));
        let first = one.is_set(primary_word::valid).then(|| {
            region_range(format, one.get(), || registers.get(primary_end.at(number)).get())
        });
        let second = two.is_set(secondary_word::valid).then(|| {
            region_range(format, two.get(), || registers.get(secondary_end.at(number)).get())
        });
        first.or(second)?;
        let control = registers.get(hash_control.at(number));
        let (members, spread) = match number.checked_sub(1) {
            Some(entry) if one.is_set(primary_word::nonhash_reg_en) => {
                let target = node_id(registers.entry(single_target, entry), single_target::nodeid);
                // The last group's target lies elsewhere, and is not decoded.
                let known = entry < 5 * single_target.len(Revision::R3);
                (Members::Single(target), Spread::over(known.into()))
            }
            _ if control.is_set(hash_control::tgtid_sel) => {
                (Members::Pcie(pcie), self.spread(number, control))
            }
            _ => (Members::Homes(homes), self.spread(number, control)),
        };
        let target_type = match first {
            Some(_) => one.read(primary_word::target_type),
            None => two.read(secondary_word::target_type),
        };
        Some(Group {
            number: number as u8,
            primary: first,
            secondary: second,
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

    /// A group's table entries, as far as the table goes.
    pub fn entries(self, group: Group) -> impl Iterator<Item = NodeId> + 'a {
        let registers = self.registers;
        let homes = self.build.member_slots();
        (0..u16::from(group.spread.entries)).map_while(move |n| match group.members {
            Members::Homes(first) => (first + n < homes)
                .then(|| node_id(registers.entry(home_table, first + n), home_table::nodeid)),
            Members::Pcie(first) => (first + n < 4 * hnp_table.len(Revision::R3))
                .then(|| node_id(registers.entry(hnp_table, first + n), hnp_table::nodeid)),
            Members::Single(target) => Some(target),
        })
    }

    /// Every node that a group hashes over: its entries, and in CAL mode their neighbours.
    pub fn members(self, group: Group) -> impl Iterator<Item = NodeId> + 'a {
        let spread = group.spread;
        self.entries(group).flat_map(move |entry| {
            (0..1 << (spread.cal_bits & 3)).map(move |device| spread.home(entry, device))
        })
    }

    /// An aggregation group, if it is valid.
    pub fn port_group(self, number: u8) -> Option<PortGroup> {
        let ports = |number: u8| {
            let control = self.registers.entry(aggregation, number.into());
            let ports = match control.read(aggregation::num_cxg_pag) {
                log2 @ 0..=5 => 1 << log2,
                6 => 3,
                _ => return None,
            };
            control.is_set(aggregation::cpag_valid).then_some(ports)
        };
        let first = match self.build.has(info::flexible_targetid_en) {
            true => (0..number).filter_map(ports).map(u16::from).sum(),
            false => 2 * u16::from(number),
        };
        let built = number < self.build.port_groups();
        Some(PortGroup { first, ports: ports(number).filter(|_| built)? })
    }

    /// The gateways of an aggregation group, as far as the table goes.
    pub fn gateways(self, group: PortGroup) -> impl Iterator<Item = NodeId> + 'a {
        let end = (group.first + u16::from(group.ports)).min(5 * aggregated.len(Revision::R3));
        (group.first..end)
            .map(move |n| node_id(self.registers.entry(aggregated, n), aggregated::pag_tgtid))
    }
}
