//! The sizes and formats that the address maps were built with.

use super::format::Format;
use super::snoop_table::SnoopTable;
use crate::hw::range::ADDRESS_BITS;
use crate::hw::regs::hnf::por_hnf_unit_info_1 as home;
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_htg_cfg1_memregion, por_hnf_sam_memregion, por_hnf_sam_nonhash_cfg1_memregion,
};
use crate::hw::regs::rnsam::{
    non_hash_mem_region_reg, por_rnsam_unit_info as info, por_rnsam_unit_info1 as info1,
    sys_cache_grp_hn_nodeid_reg, sys_cache_grp_region,
};
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::{Field, Revision, Value};

/// Returns how many bits the mesh's physical addresses have, from the root's build parameters.
pub fn address_bits(global: Value<por_info_global::Register>) -> u8 {
    match global.read(por_info_global::physical_address_width) as u8 {
        // A build that does not state the width reports zero.
        0 => ADDRESS_BITS,
        bits => bits.min(ADDRESS_BITS),
    }
}

/// The build parameters of an RN-SAM. Each count is capped at what its table has registers for, so
/// a corrupt value cannot lead outside the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SamBuild {
    info: u64,
    info1: u64,
}

impl SamBuild {
    /// No RN-SAM has more non-hashed slots.
    pub const MOST_SLOTS: u16 = non_hash_mem_region_reg.len(Revision::R1);

    /// Reads the build parameters. `read` returns the RN-SAM's register at an offset.
    pub fn read(read: &dyn Fn(u16) -> u64) -> Self {
        Self { info: read(info.offset()), info1: read(info1.offset()) }
    }

    /// Returns these parameters with other counts of non-hashed slots and hashed groups.
    pub(super) fn shortened(self, slots: u8, groups: u8) -> Self {
        let counts = info::num_non_hash_group.val(slots.into()) + info::num_htg.val(groups.into());
        Self { info: counts.modify(self.info), ..self }
    }

    /// How many hashed groups have a default prefetch table. They are the groups with the lowest
    /// numbers.
    pub fn prefetch_groups(&self) -> u16 {
        let built = self.has(info::rnsam_prefetch_en)
            && info1::rnsam_pftgt_default_hashed_group_en.is_set(self.info1);
        if built { info1::rnsam_pftgt_num_scg.read(self.info1) as u16 } else { 0 }
    }

    /// Whether the RN-SAM was built with the feature that `flag` reports.
    pub fn has(&self, flag: Field<info::Register>) -> bool {
        flag.is_set(self.info)
    }

    pub fn non_hashed_slots(&self) -> u16 {
        (info::num_non_hash_group.read(self.info) as u16).min(Self::MOST_SLOTS)
    }

    /// How many hashed groups there are.
    pub fn groups(&self) -> u16 {
        (info::num_htg.read(self.info) as u16).min(sys_cache_grp_region.len(Revision::R1))
    }

    /// How many entries the table of members has. All hashed groups share that table.
    pub fn member_slots(&self) -> u16 {
        (info::num_hnf.read(self.info) as u16)
            .min(4 * sys_cache_grp_hn_nodeid_reg.len(Revision::R1))
    }

    /// How many aggregation groups there are.
    pub fn port_groups(&self) -> u8 {
        info1::rnsam_num_cpa_groups.read(self.info1) as u8
    }

    /// The most gateways that aggregation group `number` can hold, if the table is not flexible.
    pub fn fixed_port_group_size(number: u8) -> u16 {
        *[8, 2, 4, 2, 2].get(usize::from(number)).unwrap_or(&0)
    }

    /// Whether each aggregation group's entries follow those of the group before, instead of
    /// starting at a fixed place. The homes' aggregation groups go by this flag too.
    pub fn is_flexible(&self) -> bool {
        self.has(info::flexible_targetid_en)
    }

    pub fn non_hashed_format(&self) -> Format {
        let granule = info1::nonhash_rcomp_lsb.read(self.info1);
        Format::new(self.has(info::nonhash_range_comp_en), granule, 16)
    }

    pub fn hashed_format(&self) -> Format {
        let granule = info1::htg_rcomp_lsb.read(self.info1);
        Format::new(self.has(info::htg_range_comp_en), granule, 16)
    }
}

/// The build parameters of a home's map.
#[derive(Clone, Copy)]
pub struct HomeBuild {
    pub info: Value<home::Register>,
    pub revision: Revision,
}

impl HomeBuild {
    /// How many sub-regions have their own register layout. These are the first two, and all later
    /// ones share another layout.
    pub const EARLY_SLOTS: u16 = por_hnf_sam_memregion.len(Revision::R1);

    pub fn subregions(self) -> u16 {
        let most = Self::EARLY_SLOTS + por_hnf_sam_nonhash_cfg1_memregion.len(Revision::R1);
        (self.info.read(home::hnsam_num_nonhash_regions) as u16).min(most)
    }

    pub fn striped_regions(self) -> u16 {
        let built = self.moving_field(home::hnsam_num_htg_regions_r1, home::hnsam_num_htg_regions);
        (built as u16).min(por_hnf_sam_htg_cfg1_memregion.len(self.revision))
    }

    pub fn snoop_table(self) -> SnoopTable {
        SnoopTable::new(self.info.read(home::max_rnf_per_cluster) as u16)
    }

    /// Whether the home has default memory nodes, for the addresses that none of its regions
    /// covers.
    pub fn has_default_region(self) -> bool {
        self.moving_field(
            home::hnsam_default_hashed_region_en_r1,
            home::hnsam_default_hashed_region_en,
        ) != 0
    }

    /// The format of all the home's regions.
    pub fn format(self) -> Format {
        let has_ends = self.moving_field(home::hnsam_rcomp_en_r1, home::hnsam_rcomp_en) != 0;
        Format::new(
            has_ends,
            self.moving_field(home::hnsam_rcomp_lsb_r1, home::hnsam_rcomp_lsb),
            20,
        )
    }

    /// Reads a build parameter that r0 and r1 have in the field `r1`, and r3 in the field `later`.
    fn moving_field(self, r1: Field<home::Register>, later: Field<home::Register>) -> u64 {
        // r2 may have either layout, and the granule shows which. It is at least 2^20 bytes, so its
        // field holds 16 or more. In r1's layout, the top bit of r3's field belongs to a count that
        // is normally zero.
        let looks_early = self.info.read(home::hnsam_rcomp_lsb) < 16;
        let is_early = self.revision.features().early_home_build.unwrap_or(looks_early);
        self.info.read(if is_early { r1 } else { later })
    }
}
