//! A requester's address map, which chooses the home for each address.
//!
//! Address fields hold the address bits in place. A region ends where its size says, or, in a
//! map built for ranges, with the granule that its end register names.

registers! {
    block RnSam, known in ALL, set by AddressMap;

    /// How the map was built.
    ro reg por_rnsam_unit_info @ 0x900 .reset(0x110_0040_af08_4080) {
        /// Entries in the member table.
        num_hnf [7:0],
        /// Hashed groups.
        num_htg [15:9],
        /// Hashed groups that can be system cache groups.
        num_sys_cache_group [23:16],
        /// A group can have any number of members.
        htg_np2_hash_en [24],
        /// A group can be hashed in two levels.
        htg_hier_hash_en [25],
        /// A group can be hashed by AXI ID.
        htg_axid_hash_en [26],
        /// Hashed regions have an end address instead of a size.
        htg_range_comp_en [27],
        /// The map steers prefetch hints.
        rnsam_prefetch_en [29],
        /// Non-hashed regions have an end address instead of a size.
        nonhash_range_comp_en [31],
        /// Non-hashed regions.
        num_non_hash_group [39:32],
        /// Regions that override quality of service.
        num_qos_regions [55:48],
        /// Each group's entries follow the previous group's.
        flexible_targetid_en [56],
    }

    /// More on how the map was built.
    ro reg por_rnsam_unit_info1 @ 0x908 .reset(0x348_4020_8210) {
        /// The lowest address bit that a hashed range compares.
        htg_rcomp_lsb [4:0],
        /// The lowest address bit that a non-hashed range compares.
        nonhash_rcomp_lsb [9:5],
        /// Port aggregation groups.
        rnsam_num_cpa_groups [16:10],
        /// Groups that steer prefetch hints.
        rnsam_pftgt_num_scg [22:18],
        /// Direct prefetch regions in each group that steers hints.
        rnsam_pftgt_num_nonhash [30:24],
        /// Hashed prefetch regions in each group that steers hints.
        rnsam_pftgt_num_htg [36:32],
        /// Each group that steers hints has a default prefetch region.
        rnsam_pftgt_default_hashed_group_en [38],
        /// Registers set aside for custom hashing.
        rnsam_customs_regs [42:39],
    }

    /// Opens a group of the map's Secure registers to Non-secure accesses.
    rw reg por_rnsam_secure_register_groups_override @ 0x980 .set_by(Nobody).secure() {
        /// The regions, without their targets or the status.
        mem_range [0],
    }

    /// Regions that go to one node. They win over hashed ones.
    rw array non_hash_mem_region_reg @ 0xc00 .array(64).banked(24, 0x2000).group(0).reset_in_r3(0x80) {
        /// The region is in use.
        valid [0],
        /// 0 HN-F, 1 HN-I, 2 gateway, 3 HN-P, 4 PCIe gateway, 5 HN-S.
        target_type [4:2],
        /// How far devices are trusted here; 2 is not at all. This is not TrustZone.
        secure [7:6].only(R3).up_to(2),
        /// The first address.
        base_addr [51:16],
        /// The region is 64 MiB times two to this power.
        size [62:56],
    }

    /// Where each non-hashed range ends.
    rw array non_hash_mem_region_cfg2_reg @ 0xcc0 .array(64).banked(24, 0x2400).group(0) {
        /// The address of its last granule.
        end_addr [51:16],
    }

    /// The target of each non-hashed region.
    rw array non_hash_tgt_nodeid @ 0xd80 .array(16).secure() {
        /// Its node ID.
        nodeid [10:0].lanes(4, 12),
    }

    /// Each hashed group's region.
    rw array sys_cache_grp_region @ 0xe00 .array(32).banked(8, 0x3000).group(0).reset_in_r3(0x80)
        .named("sys_cache_grp_region#").named_from(4, "hashed_tgt_grp_cfg1_region#") {
        /// The region is in use.
        valid [0],
        /// The group has one target and no hash.
        nonhash_reg_en [1].starting_at(1),
        /// The kind of node that the target is, coded as in `non_hash_mem_region_reg`.
        target_type [4:2],
        /// How far devices are trusted here; 2 is not at all. This is not TrustZone.
        secure [7:6].only(R3).up_to(2),
        /// The first address.
        base_addr [51:16],
        /// The region is 64 MiB times two to this power.
        size [62:56],
    }

    /// A second region for each hashed group.
    rw array sys_cache_grp_secondary_reg @ 0xe40 .array(32).banked(8, 0x3200).group(0)
        .named("sys_cache_grp_secondary_reg#").named_from(4, "hashed_target_grp_secondary_cfg1_reg#") {
        /// The region is in use.
        valid [0],
        /// The kind of node that the target is, coded as in `non_hash_mem_region_reg`.
        target_type [4:2],
        /// The first address.
        base_addr [51:16],
        /// The region is 64 MiB times two to this power.
        size [62:56],
    }

    /// Which address bits are hashed.
    rw reg rnsam_hash_addr_mask_reg @ 0xe80 .secure().reset(0xf_ffff_ffff_ffc0) {
        /// A bit for each address bit.
        addr_mask [51:6],
    }

    /// Which address bits are compared with the regions.
    rw reg rnsam_region_cmp_addr_mask_reg @ 0xe90 .secure().reset(0xf_ffff_ffff_0000) {
        /// A bit for each address bit.
        addr_mask [51:16],
    }

    /// How many entries of the member table each group takes.
    rw array sys_cache_group_hn_count @ 0xea0 .array(4).banked(2, 0x3700).secure()
        .named("sys_cache_group_hn_count").named_from(1, "hashed_target_group_hn_count_reg#") {
        /// The count.
        num_hn [7:0].lanes(8, 8),
    }

    /// How the homes of groups 0 to 7 stripe over memory, for prefetch hints.
    rw array sys_cache_grp_sn_attr @ 0xeb0 .array(2).secure().named("sys_cache_grp_sn_attr").named_from(1, "sys_cache_grp_sn_attr#") {
        /// The highest of the top address bits is inverted.
        inv_top_address_bit [0].lanes(4, 16),
        /// How far up the low hashed bits are moved.
        sn_hash_addr_bits_sel [3:1].lanes(4, 16).only(R1_TO_R3),
        /// 0 to 6 stand for 1, 3, 6, 5, 2, 4 and 8 memory nodes.
        sn_mode [6:4].lanes(4, 16),
    }

    /// The target of each of groups 1 to 30 that has only one.
    rw array sys_cache_grp_nonhash_nodeid @ 0xec0 .array(6).secure()
        .named("sys_cache_grp_nonhash_nodeid").named_from(1, "hashed_target_grp_nonhash_nodeid_reg#") {
        /// Its node ID.
        nodeid [10:0].lanes(5, 12),
    }

    /// The member table, which all groups share.
    rw array sys_cache_grp_hn_nodeid_reg @ 0xf00 .array(32).secure()
        .named("sys_cache_grp_hn_nodeid_reg#").named_from(16, "hashed_target_grp_hnf_nodeid_reg#") {
        /// A home's node ID; in CAL mode, that of the port's first.
        nodeid [10:0].lanes(4, 12),
    }

    /// Where prefetch hints go, beside each entry of the member table.
    rw array sys_cache_grp_sn_nodeid_reg @ 0x1000 .array(32).secure() {
        /// A memory node's ID.
        sn_nodeid [10:0].lanes(4, 12),
    }

    /// Whether the map is in use, and where everything else goes.
    rw reg rnsam_status @ 0x1100 .secure().reset(0x1000_0000_0000_0001) {
        /// Every request goes to the default target.
        use_default_node [0],
        /// Requests flow. With 0 they are stalled.
        nstall_req [1],
        /// The DVM node of this requester.
        dn_nodeid [18:8].built(),
        /// The default target.
        default_nodeid [58:48].built(),
        /// The kind of node that the default target is, coded as in `non_hash_mem_region_reg`.
        default_target_type [62:60],
    }

    /// The region of the interrupt controller.
    rw reg gic_mem_region_reg @ 0x1108 .group(0) {
        /// The region is in use.
        valid [0],
        /// The kind of node that the target is, coded as in `non_hash_mem_region_reg`.
        target_type [3:2],
        /// The region is 64 KiB times two to this power, up to 3.
        size [6:4],
        /// The first address.
        base_addr [51:16],
        /// The target.
        nodeid [62:52],
    }

    /// Which groups hash over homes that share ports.
    rw array sys_cache_grp_cal_mode_reg @ 0x1120 .array(8).banked(4, 0x3780).group(0)
        .named("sys_cache_grp_cal_mode_reg").named_from(1, "hashed_target_grp_cal_mode_reg#") {
        /// Each member stands for all the homes on its port.
        cal_mode_en [0].lanes(4, 16),
        /// Four homes share a port, not two.
        cal_type [1].lanes(4, 16),
        /// The low end of the hash picks among the homes on a port, not the high end.
        cal_bit_override [3].lanes(4, 16),
    }

    /// The top address bits with which the homes of groups 0 to 7 stripe, for prefetch hints.
    rw array sys_cache_grp_sn_sam_cfg @ 0x1140 .array(4).secure() {
        /// The lowest of the top address bits.
        top_address_bit0 [5:0].lanes(2, 24),
        /// The middle one of the top address bits.
        top_address_bit1 [13:8].lanes(2, 24),
        /// The highest of the top address bits.
        top_address_bit2 [21:16].lanes(2, 24),
    }

    /// Which non-hashed regions are spread over several gateways.
    rw array cml_port_aggr_mode_ctrl_reg @ 0x11a0 .array(7).banked(4, 0x2a00).secure()
        .named("cml_port_aggr_mode_ctrl_reg").named_from(1, "cml_port_aggr_mode_ctrl_reg#") {
        /// The region goes to an aggregation group instead of its target.
        pag_en [0].lanes(10, 6),
        /// The group.
        pag_grpid [5:1].lanes(10, 6),
    }

    /// The gateways of the aggregation groups, one group after another.
    rw array cml_port_aggr_grp_reg @ 0x11f0 .array(13).banked(3, 0x2c00).secure() {
        /// A gateway's node ID.
        pag_tgtid [10:0].lanes(5, 12),
    }

    /// The aggregation groups.
    rw array cml_port_aggr_ctrl_reg @ 0x1208 .array(7).secure().reset(0x8_0080_0800_8008)
        .named("cml_port_aggr_ctrl_reg").named_from(1, "cml_port_aggr_ctrl_reg#") {
        /// The group has two to this power gateways, up to 32. In r3, 6 stands for three.
        num_cxg_pag [2:0].lanes(5, 12),
        /// The group is in use.
        cpag_valid [3].lanes(5, 12),
        /// The AXI ID picks the gateway, not the address.
        cpag_axid_hash_en [4].lanes(5, 12).only(R3),
        /// The gateways are in SMP mode, not CXL.
        cpag_port_type [5].lanes(5, 12).only(R3),
    }

    /// Where each hashed group's range ends.
    rw array hashed_tgt_grp_cfg2_region @ 0x3100 .array(32).group(0) {
        /// The address of its last granule.
        end_addr [51:16],
    }

    /// Where each group's second range ends.
    rw array hashed_target_grp_secondary_cfg2_reg @ 0x3300 .array(32).group(0) {
        /// The address of its last granule.
        end_addr [51:16],
    }

    /// How each group is hashed. With none of the three enables, the member count is a power of two.
    rw array hashed_target_grp_hash_cntl_reg @ 0x3400 .array(32).group(0).reset_in_r3(0x1e00_0000) {
        /// By AXI ID.
        axid_hash_en [0],
        /// Over any number of members.
        nonpowerof2_hash_en [1],
        /// First over clusters, then within one.
        hierarchical_hash_en [2],
        /// Low address bits that the second level drops: log2 of the clusters.
        hier_enable_address_striping [5:3],
        /// The number of clusters.
        hier_hash_clusters [13:8],
        /// Table entries in each cluster.
        hier_hash_nodes [21:16],
        /// The members are in the HN-P table.
        tgtid_sel [24],
        /// Clusters interleave every 64 bytes times two to this power; 15 for not at all.
        hier_cluster_mask [28:25].only(R3),
    }

    /// The member table of the groups that hash over HN-Ps.
    rw array hashed_target_grp_hnp_nodeid_reg @ 0x3600 .array(16).secure() {
        /// A node ID.
        nodeid [10:0].lanes(4, 12),
    }

    /// The target of group 31, if it has only one.
    rw reg hashed_target_grp_nonhash_nodeid_reg6 @ 0x3800 .secure().only(R3) {
        /// Its node ID, in the first lane.
        nodeid [10:0].lanes(5, 12),
    }

    /// The target of group 31, if it has only one, at the offset that r0 and r1 have.
    rw reg hashed_target_grp_nonhash_nodeid_reg6_r1 @ 0x3830 .secure().only(R0_R1).named("hashed_target_grp_nonhash_nodeid_reg6") {
        /// Its node ID, in the first lane.
        nodeid [10:0].lanes(5, 12),
    }
}
