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

/// How many bits the mesh's physical addresses have, by the root's build parameters.
pub fn address_bits(global: Value<por_info_global::Register>) -> u8 {
    match global.read(por_info_global::physical_address_width) as u8 {
        // A build that does not say has zero.
        0 => ADDRESS_BITS,
        bits => bits.min(ADDRESS_BITS),
    }
}

/// A requester's map. No count is more than its table has registers for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SamBuild {
    info: u64,
    info1: u64,
}

impl SamBuild {
    /// No RN-SAM has more non-hashed slots.
    pub const MOST_SLOTS: u16 = non_hash_mem_region_reg.len(Revision::R1);

    /// That of the map whose register at each offset `read` returns.
    pub fn read(read: &dyn Fn(u16) -> u64) -> Self {
        Self { info: read(info.offset()), info1: read(info1.offset()) }
    }

    /// The same with this many non-hashed slots and groups.
    pub(super) fn shortened(self, slots: u8, groups: u8) -> Self {
        let counts = info::num_non_hash_group.val(slots.into()) + info::num_htg.val(groups.into());
        Self { info: counts.modify(self.info), ..self }
    }

    /// How many groups, from the first, steer prefetch hints by a default prefetch table.
    pub fn prefetch_groups(&self) -> u16 {
        let built = self.has(info::rnsam_prefetch_en)
            && info1::rnsam_pftgt_default_hashed_group_en.is_set(self.info1);
        if built { info1::rnsam_pftgt_num_scg.read(self.info1) as u16 } else { 0 }
    }

    pub fn has(&self, flag: Field<info::Register>) -> bool {
        flag.is_set(self.info)
    }

    pub fn non_hashed_slots(&self) -> u16 {
        (info::num_non_hash_group.read(self.info) as u16).min(Self::MOST_SLOTS)
    }

    pub fn groups(&self) -> u16 {
        (info::num_htg.read(self.info) as u16).min(sys_cache_grp_region.len(Revision::R1))
    }

    pub fn member_slots(&self) -> u16 {
        (info::num_hnf.read(self.info) as u16)
            .min(4 * sys_cache_grp_hn_nodeid_reg.len(Revision::R1))
    }

    pub fn port_groups(&self) -> u8 {
        info1::rnsam_num_cpa_groups.read(self.info1) as u8
    }

    /// The most gateways that aggregation group `number` can hold, if the table is not flexible.
    pub fn fixed_port_group_size(number: u8) -> u16 {
        *[8, 2, 4, 2, 2].get(usize::from(number)).unwrap_or(&0)
    }

    /// Whether each group's entries follow the previous group's. The homes go by this flag too.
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

/// A home's map.
#[derive(Clone, Copy)]
pub struct HomeBuild {
    pub info: Value<home::Register>,
    pub revision: Revision,
}

impl HomeBuild {
    /// The sub-regions whose registers have the first of the two layouts.
    pub const EARLY_SLOTS: u16 = por_hnf_sam_memregion.len(Revision::R1);

    pub fn subregions(self) -> u16 {
        let most = Self::EARLY_SLOTS + por_hnf_sam_nonhash_cfg1_memregion.len(Revision::R1);
        (self.info.read(home::hnsam_num_nonhash_regions) as u16).min(most)
    }

    pub fn striped_regions(self) -> u16 {
        let built = self.moved(home::hnsam_num_htg_regions_r1, home::hnsam_num_htg_regions);
        (built as u16).min(por_hnf_sam_htg_cfg1_memregion.len(self.revision))
    }

    pub fn snoop_table(self) -> SnoopTable {
        SnoopTable::new(self.info.read(home::max_rnf_per_cluster) as u16)
    }

    pub fn has_default_region(self) -> bool {
        self.moved(home::hnsam_default_hashed_region_en_r1, home::hnsam_default_hashed_region_en)
            != 0
    }

    pub fn format(self) -> Format {
        let has_ends = self.moved(home::hnsam_rcomp_en_r1, home::hnsam_rcomp_en) != 0;
        Format::new(has_ends, self.moved(home::hnsam_rcomp_lsb_r1, home::hnsam_rcomp_lsb), 20)
    }

    /// A parameter that moves after r1.
    fn moved(self, r1: Field<home::Register>, later: Field<home::Register>) -> u64 {
        // A home's granule is 1 MiB or more, which sets the top bit of its field. r1 has that bit at
        // the bottom of a count that is normally zero.
        let looks_early = self.info.read(home::hnsam_rcomp_lsb) < 16;
        let is_early = self.revision.features().early_home_build.unwrap_or(looks_early);
        self.info.read(if is_early { r1 } else { later })
    }
}
