//! A home's address map, and its table of RN-Fs.

use super::{HomeBuild, Reader, Striping, Target, in_place, node_id};
use crate::hw::mesh::NodeId;
use crate::hw::range::AddressRange;
use crate::hw::regs::Revision;
use crate::hw::regs::hnf::por_hnf_unit_info_1 as info;
use crate::hw::regs::hnf_sam::{
    WAYS_BY_MODE, por_hnf_rn_cluster_physid_reg as rn_table, por_hnf_sam_6sn_nodeid as more_nodes,
    por_hnf_sam_cfg1_def_hashed_region as bound, por_hnf_sam_cfg2_def_hashed_region as bound_end,
    por_hnf_sam_control as control, por_hnf_sam_control2 as control2,
    por_hnf_sam_htg_cfg1_memregion as striped, por_hnf_sam_htg_cfg2_memregion as striped_end,
    por_hnf_sam_htg_cfg3_memregion as striping, por_hnf_sam_htg_sn_nodeid_reg as striped_nodes,
    por_hnf_sam_memregion as low, por_hnf_sam_memregion_end_addr as low_end,
    por_hnf_sam_nonhash_cfg1_memregion as high, por_hnf_sam_nonhash_cfg2_memregion as high_end,
};

/// A range that a home sends to one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Subregion {
    /// Its slot.
    pub slot: u8,
    /// Its addresses.
    pub range: AddressRange,
    /// The node.
    pub target: NodeId,
}

/// Where a home sends the snoops for one RN-F.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct SnoopTarget {
    /// The RN-F, or for a remote one the gateway or aggregation group.
    pub target: Target,
    /// The RN-F is on another chip.
    pub remote: bool,
}

/// Reads a home's address map. Sub-regions win over striped regions, and those over the default.
#[derive(Clone, Copy)]
pub struct HomeSam<'a> {
    registers: Reader<'a>,
    build: HomeBuild,
}

impl<'a> HomeSam<'a> {
    /// The map whose register at each offset `read` returns.
    pub fn new(revision: Revision, read: &'a dyn Fn(u16) -> u64) -> Self {
        let registers = Reader(read);
        Self { registers, build: HomeBuild { info: registers.get(info), revision } }
    }

    /// The valid sub-regions, by slot.
    pub fn subregions(self) -> impl Iterator<Item = Subregion> + 'a {
        (0..self.build.subregions()).filter_map(move |slot| self.subregion(slot))
    }

    fn subregion(self, slot: u16) -> Option<Subregion> {
        let (registers, format) = (self.registers, self.build.format());
        let (range, target) = match slot.checked_sub(HomeBuild::EARLY_SLOTS) {
            None => {
                let word = Some(registers.get(low.at(slot))).filter(|w| w.is_set(low::valid))?;
                let end = || registers.address(low_end.at(slot), low_end::end_addr);
                let range =
                    format.decode(in_place(word, low::base_addr), word.read(low::size), end);
                (range, node_id(word, low::nodeid))
            }
            Some(index) => {
                let word = Some(registers.get(high.at(index))).filter(|w| w.is_set(high::valid))?;
                let end = || registers.address(high_end.at(index), high_end::end_addr);
                let range =
                    format.decode(in_place(word, high::base_addr), word.read(high::size), end);
                (range, node_id(word, high::tgtid))
            }
        };
        Some(Subregion { slot: slot as u8, range, target })
    }

    /// The valid regions that have memory nodes of their own.
    pub fn striped_regions(self) -> impl Iterator<Item = (AddressRange, Striping)> + 'a {
        let registers = self.registers;
        let mut next = 0;
        (0..self.build.striped_regions()).filter_map(move |slot| {
            let word =
                Some(registers.get(striped.at(slot))).filter(|w| w.is_set(striped::valid))?;
            let end = || registers.address(striped_end.at(slot), striped_end::end_addr);
            let (base, size) = (in_place(word, striped::base_addr), word.read(striped::size));
            let how = registers.get(striping.at(slot));
            let mode = how.read(striping::sn_mode) as usize;
            let ways = WAYS_BY_MODE.get(mode).copied().unwrap_or(0);
            let mut nodes = [NodeId(0); 8];
            for node in nodes.iter_mut().take(ways.into()) {
                *node = node_id(registers.entry(striped_nodes, next), striped_nodes::sn_nodeid);
                next += 1;
            }
            let top = [
                striping::top_address_bit0,
                striping::top_address_bit1,
                striping::top_address_bit2,
            ];
            let stripe = Striping {
                nodes,
                ways,
                top_bits: top.map(|field| how.read(field) as u8),
                invert: how.is_set(striping::inv_top_address_bit),
                shift: how.read(striping::hash_addr_bits_sel) as u8,
            };
            Some((self.build.format().decode(base, size, end), stripe))
        })
    }

    /// The default memory nodes and the addresses that they serve, if there are any.
    pub fn default_region(self) -> Option<(AddressRange, Striping)> {
        let registers = self.registers;
        if !self.build.has_default_region() {
            return None;
        }
        if !bound.exists_in(self.build.revision) {
            return Some((AddressRange::ALL, self.default_stripe()));
        }
        let word = Some(registers.get(bound)).filter(|word| word.is_set(bound::valid))?;
        let end = || registers.address(bound_end, bound_end::end_addr);
        let range = self.build.format().decode(
            in_place(word, bound::base_addr),
            word.read(bound::size),
            end,
        );
        Some((range, self.default_stripe()))
    }

    fn default_stripe(self) -> Striping {
        let registers = self.registers;
        Striping::of(registers.get(control), registers.get(more_nodes), registers.get(control2))
    }

    /// The valid entry for the RN-F with this logical ID, in a home that does not cluster RN-Fs.
    pub fn snoop_target(self, logical_id: u16) -> Option<SnoopTarget> {
        let register = Some(rn_table.at(logical_id.checked_mul(4)?));
        let entry = self.registers.get(register.filter(|at| at.exists_in(self.build.revision))?);
        entry.is_set(rn_table::valid).then(|| SnoopTarget {
            target: match entry.is_set(rn_table::cpa_en) {
                true => Target::Ports(entry.read(rn_table::cpa_grp) as u8),
                false => Target::Node(node_id(entry, rn_table::nodeid)),
            },
            remote: entry.is_set(rn_table::remote),
        })
    }
}
