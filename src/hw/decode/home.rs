//! A home's address map, and its table of RN-Fs.

use super::build::{HomeBuild, SamBuild};
use super::cxl::CxlRegion;
use super::reader::{Reader, node_id};
use super::requester::{PortGroup, Target};
use super::snoop_table::SnoopTable;
use super::striping::Striping;
use super::tables::{DEFAULT_BOUND, EARLY_SUBREGIONS, LATE_SUBREGIONS, STRIPED, Slot};
use crate::hw::mesh::{Mesh, NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::hnf::{por_hnf_cfg_ctl as controls, por_hnf_unit_info_1 as info};
use crate::hw::regs::hnf_sam::{
    WAYS_BY_MODE, por_hnf_cml_port_aggr_ctrl_reg as aggregation,
    por_hnf_cml_port_aggr_grp_reg as aggregated, por_hnf_rn_cluster_physid_reg as rn_table,
    por_hnf_sam_ccg_sa_nodeid_reg as cxl_gateways, por_hnf_sam_cfg1_def_hashed_region as bound,
    por_hnf_sam_htg_cfg3_memregion as striping, por_hnf_sam_htg_sn_nodeid_reg as striped_nodes,
    por_hnf_sam_memregion as early, por_hnf_sam_nonhash_cfg1_memregion as late,
};
use crate::hw::regs::{Revision, Value, alike};

/// A range for which a home sends its misses to one node, instead of its usual memory nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Subregion {
    /// Its slot.
    pub slot: u8,
    /// Its addresses.
    pub range: AddressRange,
    /// The node that gets the misses.
    pub target: NodeId,
}

/// Where a home sends the snoops for one RN-F.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct SnoopTarget {
    /// The RN-F itself. For a remote RN-F, it is a gateway's home agent or an aggregation group.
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
    /// Decodes the home whose register at an offset `read` returns.
    pub fn new(revision: Revision, read: &'a dyn Fn(u16) -> u64) -> Self {
        Self::built_as(HomeBuild { info: Reader(read).get(info), revision }, read)
    }

    /// Does as [`Self::new`], for a caller that has read the build parameters already.
    pub(crate) fn built_as(build: HomeBuild, read: &'a dyn Fn(u16) -> u64) -> Self {
        Self { registers: Reader(read), build }
    }

    /// The valid sub-regions, by slot.
    pub fn subregions(self) -> impl Iterator<Item = Subregion> + 'a {
        (0..self.build.subregions()).filter_map(move |slot| self.subregion(slot))
    }

    /// The sub-region in `slot`, if it is valid.
    pub(crate) fn subregion(self, slot: u16) -> Option<Subregion> {
        const { assert!(alike(early::nodeid, late::tgtid)) };
        let entry = self.subregion_slot(slot).entry()?;
        let target = NodeId(early::nodeid.read(entry.word) as u16);
        Some(Subregion { slot: slot as u8, range: entry.range, target })
    }

    pub(crate) fn build(&self) -> HomeBuild {
        self.build
    }

    pub(crate) fn subregion_slot(&self, slot: u16) -> Slot<'a> {
        let (table, index) = match slot.checked_sub(HomeBuild::EARLY_SLOTS) {
            None => (&EARLY_SUBREGIONS, slot),
            Some(index) => (&LATE_SUBREGIONS, index),
        };
        Slot { table, format: self.build.format(), index, read: self.registers.0 }
    }

    pub(crate) fn striped_slot(&self, index: u16) -> Slot<'a> {
        Slot { table: &STRIPED, format: self.build.format(), index, read: self.registers.0 }
    }

    /// The valid regions that have memory nodes of their own.
    pub fn striped_regions(self) -> impl Iterator<Item = (AddressRange, Striping)> + 'a {
        self.striped_slots().map(|(_, range, stripe)| (range, stripe))
    }

    /// Returns the valid striped regions, each with the number of its slot.
    pub(crate) fn striped_slots(self) -> impl Iterator<Item = (u16, AddressRange, Striping)> + 'a {
        let registers = self.registers;
        // The regions take their memory nodes from one table, each after those of the region before.
        let mut next = 0;
        (0..self.build.striped_regions()).filter_map(move |slot| {
            let range = self.striped_slot(slot).range()?;
            let how = registers.get(striping.at(slot));
            // The only mode that `WAYS_BY_MODE` lacks marks a CXL region, which is passed over
            // here.
            let ways = *WAYS_BY_MODE.get(how.read(striping::sn_mode) as usize)?;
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
            Some((slot, range, stripe))
        })
    }

    /// The valid regions that lead to CXL memory.
    pub fn cxl_regions(self) -> impl Iterator<Item = CxlRegion> + 'a {
        let (registers, mut next) = (self.registers, 0);
        (0..self.build.striped_regions()).filter_map(move |slot| {
            let how = Some(registers.get(striping.at(slot)))
                .filter(|how| how.read(striping::sn_mode) == CxlRegion::MODE)?;
            // A region keeps its entries in the table of gateways even while it is not valid. Arm's
            // tools read the table in the same way.
            let entries = next..next + (1 << how.read(striping::sa_ports_cnt));
            next = entries.end;
            let mut region = CxlRegion {
                slot: slot as u8,
                range: self.striped_slot(slot).range()?,
                gateways: [NodeId(0); _],
                ways: if next <= CxlRegion::MOST_GATEWAYS { entries.len() as u8 } else { 0 },
                interleave_code: how.read(striping::sa_device_interleave_cntl) as u8,
            };
            for (id, entry) in region.gateways.iter_mut().zip(entries).take(region.ways.into()) {
                *id = node_id(registers.entry(cxl_gateways, entry), cxl_gateways::cxg_sa_nodeid);
            }
            Some(region)
        })
    }

    /// The default memory nodes and the addresses that they serve, if there are any.
    pub fn default_region(self) -> Option<(AddressRange, Striping)> {
        Some((self.default_range()?, self.default_stripe()))
    }

    /// The default memory nodes, whether or not they serve any address.
    pub(crate) fn default_stripe(self) -> Striping {
        Striping::read(self.build.revision, self.registers.0)
    }

    /// The addresses that the default memory nodes serve, if there are any.
    pub(crate) fn default_range(self) -> Option<AddressRange> {
        match bound.exists_in(self.build.revision) {
            _ if !self.build.has_default_region() => None,
            true => Some(DEFAULT_BOUND.read(self.registers.0, self.build.format(), 0)?.range),
            false => Some(AddressRange::ALL),
        }
    }

    /// The layout of the home's RN-F table. It is `None` if the cluster size is not one that Arm
    /// builds, or if clustering has been turned off, since nothing says how the table is read then.
    pub(crate) fn snoop_layout(self) -> Option<SnoopTable> {
        let table = self.build.snoop_table();
        let is_clustering = || self.registers.get(controls).is_set(controls::sf_rn_cluster_mode_en);
        (!table.is_clustered() || table.len() != 0 && is_clustering()).then_some(table)
    }

    /// Whether it is known which entry of the RN-F table belongs to which logical ID.
    ///
    /// Without clusters it always is. With clusters, each RN-F of `mesh` must have its entry where
    /// [`SnoopTable`] expects it, and they must reach beyond the first cluster.
    pub(crate) fn has_known_snoop_table(self, mesh: Mesh) -> bool {
        let (table, mut spans_clusters) = (self.build.snoop_table(), false);
        if !table.is_clustered() {
            return true;
        }
        for rnf in mesh.all(NodeKind::RnF) {
            let own = SnoopTarget { target: Target::Node(rnf.id()), remote: false };
            if self.snoop_target(rnf.logical_id()) != Some(own) {
                return false;
            }
            spans_clusters |= rnf.logical_id() >= table.cluster_size();
        }
        spans_clusters
    }

    /// Returns where snoops for the RN-F with this logical ID go, if its entry is valid.
    pub fn snoop_target(self, logical_id: u16) -> Option<SnoopTarget> {
        let table = self.build.snoop_table();
        let (register, shift) = table.locate(logical_id);
        if logical_id >= table.len() || !register.exists_in(self.build.revision) {
            return None;
        }
        let entry = Value::new(self.registers.get(register).get() >> shift);
        entry.is_set(rn_table::valid).then(|| SnoopTarget {
            target: match entry.is_set(rn_table::cpa_en) {
                true => Target::Ports(entry.read(rn_table::cpa_grp) as u8),
                false => Target::Node(node_id(entry, rn_table::nodeid)),
            },
            remote: entry.is_set(rn_table::remote),
        })
    }

    /// Returns the nodes to which snoops for `target` go. There are none behind an aggregation
    /// group that is not valid. A home does not report how its groups are laid out, so that is
    /// taken from the build of the `requesters`' RN-SAMs.
    pub(crate) fn snooped_nodes(
        &self,
        target: Target,
        requesters: &SamBuild,
    ) -> impl Iterator<Item = NodeId> + use<'a> {
        let (registers, has_valid) =
            (self.registers, self.build.revision.features().port_group_modes);
        let size = &|number: u8| {
            let group = registers.entry(aggregation, number.into());
            (!has_valid || group.is_set(aggregation::cpag_valid))
                .then(|| group.read(aggregation::num_cxg_pag))
        };
        let entries = match target {
            Target::Node(_) => 0..1,
            Target::Ports(number) => {
                PortGroup::decode(requesters, number, size).map_or(0..0, PortGroup::entries)
            }
        };
        entries.map(move |n| match target {
            Target::Node(id) => id,
            Target::Ports(_) => node_id(registers.entry(aggregated, n), aggregated::pag_tgtid),
        })
    }
}
