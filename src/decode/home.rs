//! A home's address map, and its table of RN-Fs.

use super::{Format, Reader, Span, Stripe, Target, in_place, node_id};
use crate::mesh::NodeId;
use crate::regs::hnf::por_hnf_unit_info_1 as info;
use crate::regs::hnf_sam::{
    WAYS_BY_MODE, por_hnf_rn_cluster_physid_reg as rn_table, por_hnf_sam_6sn_nodeid as more_nodes,
    por_hnf_sam_cfg1_def_hashed_region as bound, por_hnf_sam_cfg2_def_hashed_region as bound_end,
    por_hnf_sam_control as control, por_hnf_sam_control2 as control2,
    por_hnf_sam_htg_cfg1_memregion as striped, por_hnf_sam_htg_cfg2_memregion as striped_end,
    por_hnf_sam_htg_cfg3_memregion as striping, por_hnf_sam_htg_sn_nodeid_reg as striped_nodes,
    por_hnf_sam_memregion as low, por_hnf_sam_memregion_end_addr as low_end,
    por_hnf_sam_nonhash_cfg1_memregion as high, por_hnf_sam_nonhash_cfg2_memregion as high_end,
};
use crate::regs::{Revision, Value, lane};

/// A range that a home sends to one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Subregion {
    /// Its slot.
    pub slot: u8,
    /// Its addresses.
    pub span: Span,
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
    revision: Revision,
    info: Value<info::Register>,
}

impl<'a> HomeSam<'a> {
    /// The map whose register at each offset `read` returns.
    pub fn new(revision: Revision, read: &'a dyn Fn(u16) -> u64) -> Self {
        let registers = Reader(read);
        Self { registers, revision, info: registers.get(info) }
    }

    /// A build parameter that moves after r1.
    fn built(self, r1: InfoField, later: InfoField) -> u64 {
        self.info.read(if self.revision <= Revision::R1 { r1 } else { later })
    }

    fn format(self) -> Format {
        let ranges = self.built(info::hnsam_rcomp_en_r1, info::hnsam_rcomp_en) != 0;
        Format(ranges.then_some(self.built(info::hnsam_rcomp_lsb_r1, info::hnsam_rcomp_lsb)))
    }

    /// The valid sub-regions, by slot.
    pub fn subregions(self) -> impl Iterator<Item = Subregion> + 'a {
        let slots = self.info.read(info::hnsam_num_nonhash_regions).min(64) as u16;
        (0..slots).filter_map(move |slot| self.subregion(slot))
    }

    fn subregion(self, slot: u16) -> Option<Subregion> {
        let (registers, format) = (self.registers, self.format());
        let (span, target) = match slot.checked_sub(low.len(Revision::R3)) {
            None => {
                let word = Some(registers.get(low.at(slot))).filter(|w| w.is_set(low::valid))?;
                let end = || registers.address(low_end.at(slot), low_end::end_addr);
                let span = format.span(in_place(word, low::base_addr), word.read(low::size), end);
                (span, node_id(word, low::nodeid))
            }
            Some(index) => {
                let word = Some(registers.get(high.at(index))).filter(|w| w.is_set(high::valid))?;
                let end = || registers.address(high_end.at(index), high_end::end_addr);
                let span = format.span(in_place(word, high::base_addr), word.read(high::size), end);
                (span, node_id(word, high::tgtid))
            }
        };
        Some(Subregion { slot: slot as u8, span, target })
    }

    /// The valid regions that have memory nodes of their own.
    pub fn striped_regions(self) -> impl Iterator<Item = (Span, Stripe)> + 'a {
        let registers = self.registers;
        let slots = self.built(info::hnsam_num_htg_regions_r1, info::hnsam_num_htg_regions) as u16;
        let mut next = 0;
        (0..slots.min(striped.len(Revision::R3))).filter_map(move |slot| {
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
            let stripe = Stripe {
                nodes,
                ways,
                top_bits: top.map(|field| how.read(field) as u8),
                invert: how.is_set(striping::inv_top_address_bit),
                window: how.read(striping::hash_addr_bits_sel) as u8,
            };
            Some((self.format().span(base, size, end), stripe))
        })
    }

    /// The default memory nodes and the addresses that they serve, if there are any.
    pub fn default_region(self) -> Option<(Span, Stripe)> {
        let registers = self.registers;
        let (r1, later) =
            (info::hnsam_default_hashed_region_en_r1, info::hnsam_default_hashed_region_en);
        if self.built(r1, later) == 0 {
            return None;
        }
        if !bound.exists_in(self.revision) {
            return Some((Span::ALL, self.default_stripe()));
        }
        let word = Some(registers.get(bound)).filter(|word| word.is_set(bound::valid))?;
        let end = || registers.address(bound_end, bound_end::end_addr);
        let span =
            self.format().span(in_place(word, bound::base_addr), word.read(bound::size), end);
        Some((span, self.default_stripe()))
    }

    fn default_stripe(self) -> Stripe {
        let (main, more) = (self.registers.get(control), self.registers.get(more_nodes));
        let powers = self.registers.get(control2);
        let enables = [
            (main.is_set(control::three_sn_en), 3),
            (main.is_set(control::five_sn_en), 5),
            (main.is_set(control::six_sn_en), 6),
            (powers.is_set(control2::two_sn_en), 2),
            (powers.is_set(control2::four_sn_en), 4),
            (powers.is_set(control2::eight_sn_en), 8),
        ];
        let mut enabled = enables.into_iter().filter_map(|(on, ways)| on.then_some(ways));
        let ways = enabled.next().unwrap_or(1);
        let top = [control::top_address_bit0, control::top_address_bit1, control::top_address_bit2];
        Stripe {
            nodes: core::array::from_fn(|n| match n as u16 {
                n @ 0..3 => node_id(main, lane(control::nodeid, n)),
                n => node_id(more, lane(more_nodes::nodeid, n - 3)),
            }),
            ways: if enabled.next().is_some() { 0 } else { ways },
            top_bits: top.map(|field| main.read(field) as u8),
            invert: main.is_set(control::inv_top_address_bit),
            window: more.read(more_nodes::hash_addr_bits_sel) as u8,
        }
    }

    /// The valid entry for the RN-F with this logical ID, in a home that does not cluster RN-Fs.
    pub fn snoop_target(self, logical_id: u16) -> Option<SnoopTarget> {
        let register = Some(rn_table.at(logical_id.checked_mul(4)?));
        let entry = self.registers.get(register.filter(|at| at.exists_in(self.revision))?);
        entry.is_set(rn_table::valid).then(|| SnoopTarget {
            target: match entry.is_set(rn_table::cpa_en) {
                true => Target::Ports(entry.read(rn_table::cpa_grp) as u8),
                false => Target::Node(node_id(entry, rn_table::nodeid)),
            },
            remote: entry.is_set(rn_table::remote),
        })
    }
}

type InfoField = crate::regs::Field<info::Register>;
