//! A home's address map, which chooses the memory node, and its table of RN-Fs.

/// The number of memory nodes that each `sn_mode` stands for, here and in an RN-SAM.
pub(crate) const WAYS_BY_MODE: [u8; 7] = [1, 3, 6, 5, 2, 4, 8];

registers! {
    block Home, known in ALL, set by AddressMap;

    /// More properties of memory nodes 0 to 5 and of the targets of sub-regions 0 and 1.
    rw reg por_hnf_sam_sn_properties1 @ 0xce8 .group(4) {
        /// The node speaks CHI-E.
        is_chie [0].lanes(8, 8),
        /// The node is in CBusy group 1, not 0.
        sn_group [1].lanes(8, 8),
        /// The node takes no metadata.
        metadata_dis [2].lanes(8, 8),
    }

    /// The default memory nodes. At most one way of striping may be enabled; with none, node 0 gets all.
    rw reg por_hnf_sam_control @ 0xd00 .group(4) {
        /// Memory nodes 0 to 2.
        nodeid [10:0].lanes(3, 12),
        /// Stripe over three memory nodes.
        three_sn_en [36],
        /// Stripe over six memory nodes.
        six_sn_en [37],
        /// Stripe over five memory nodes.
        five_sn_en [38],
        /// The lowest of the top address bits, which enter a stripe over three, five or six nodes.
        top_address_bit0 [45:40],
        /// The middle one of the top address bits.
        top_address_bit1 [53:48],
        /// The highest of the top address bits. A stripe over three nodes does not use it.
        top_address_bit2 [61:56],
        /// The highest top address bit that is in use is inverted.
        inv_top_address_bit [63],
    }

    /// Sub-regions 0 and 1, which win over the default.
    rw array por_hnf_sam_memregion @ 0xd08 .array(2).group(4) {
        /// The target.
        nodeid [10:0],
        /// The region is 64 MiB times two to this power.
        size [18:12],
        /// The first address.
        base_addr [51:20],
        /// The region is in use.
        valid [63],
    }

    /// Properties of memory nodes 0 to 5 and of the targets of sub-regions 0 and 1.
    rw reg por_hnf_sam_sn_properties @ 0xd18 .group(4) {
        /// The node's data is 128 bits wide, not 256.
        _128b [0].lanes(8, 6),
        /// Cache maintenance is passed on to the node.
        cmo_prop_en [1].lanes(8, 6),
        /// Persistent cache maintenance is withheld from the node.
        pcmo_prop_dis [2].lanes(8, 6),
        /// PersistSep is sent as Persist. Not together with `pcmo_prop_dis`.
        pcmosep_conv_to_pcmo [3].lanes(8, 6),
        /// The node speaks CHI-C.
        is_chic [4].lanes(8, 6),
        /// The node never interleaves the data of two reads.
        nointlvdata_guaranteed [5].lanes(8, 6),
    }

    /// The rest of the default memory nodes.
    rw reg por_hnf_sam_6sn_nodeid @ 0xd20 .group(4) {
        /// Memory nodes 3 to 7.
        nodeid [10:0].lanes(5, 12),
        /// How far up the low hashed bits are moved, 0 to 5.
        hash_addr_bits_sel [62:60].only(R1_TO_R3),
    }

    /// Striping over a power of two.
    rw reg por_hnf_sam_control2 @ 0xd28 .group(4).only(R1_TO_R3) {
        /// Stripe over two memory nodes.
        two_sn_en [0],
        /// Stripe over four memory nodes.
        four_sn_en [1],
        /// Stripe over eight memory nodes.
        eight_sn_en [2],
    }

    /// Properties of memory nodes 6 and 7.
    rw reg por_hnf_sam_sn_properties2 @ 0xd30 .group(4) {
        /// The node's data is 128 bits wide, not 256.
        _128b [0].lanes(2, 16),
        /// Cache maintenance is passed on to the node.
        cmo_prop_en [1].lanes(2, 16),
        /// Persistent cache maintenance is withheld from the node.
        pcmo_prop_dis [2].lanes(2, 16),
        /// PersistSep is sent as Persist. Not together with `pcmo_prop_dis`.
        pcmosep_conv_to_pcmo [3].lanes(2, 16),
        /// The node speaks CHI-C.
        is_chic [4].lanes(2, 16),
        /// The node never interleaves the data of two reads.
        nointlvdata_guaranteed [5].lanes(2, 16),
        /// The node speaks CHI-E.
        is_chie [6].lanes(2, 16),
        /// The node is in CBusy group 1, not 0.
        group [7].lanes(2, 16),
        /// The node takes no metadata.
        metadata_dis [8].lanes(2, 16),
    }

    /// Where sub-regions 0 and 1 end, in a map built for ranges.
    rw array por_hnf_sam_memregion_end_addr @ 0xd38 .array(2).group(4).named("por_hnf_sam_memregion#_end_addr") {
        /// The address of the last granule.
        end_addr [51:20],
    }

    /// The range that the default memory nodes serve.
    rw reg por_hnf_sam_cfg1_def_hashed_region @ 0xd48 .group(4).only(R3).reset(0xff00_0000_0000_0000) {
        /// The first address.
        base_addr [51:20],
        /// The region is 64 MiB times two to this power.
        size [62:56],
        /// The region is in use.
        valid [63],
    }

    /// Where the range of the default memory nodes ends, in a map built for ranges.
    rw reg por_hnf_sam_cfg2_def_hashed_region @ 0xd50 .group(4).only(R3).reset(0xf_ffff_fff0_0000) {
        /// The address of the last granule.
        end_addr [51:20],
    }

    /// The gateways over which snoops are spread, one aggregation group after another.
    rw array por_hnf_cml_port_aggr_grp_reg @ 0xfb0 .array(13).banked(2, 0x6100).group(4) {
        /// A gateway's node ID.
        pag_tgtid [10:0].lanes(5, 12),
    }

    /// The aggregation groups for snoops.
    rw array por_hnf_cml_port_aggr_ctrl_reg @ 0xfd0 .array(7).banked(1, 0x6200).group(4).reset_in_r3(0x8_0080_0800_8008)
        .named("por_hnf_cml_port_aggr_ctrl_reg").named_from(1, "por_hnf_cml_port_aggr_ctrl_reg#") {
        /// The group has two to this power gateways, up to 32. In r3, 6 stands for three.
        num_cxg_pag [2:0].lanes(5, 12),
        /// The group is in use.
        cpag_valid [3].lanes(5, 12).only(R3),
    }

    /// Where snoops for each RN-F go: four registers for each logical ID. Unless RN-Fs are
    /// clustered, only the first lane of the first one is used.
    rw array por_hnf_rn_cluster_physid_reg @ 0x3c00 .array(512).rows_of(4).stride(0x20).group(4).named("por_hnf_rn_cluster#_physid_reg#") {
        /// The RN-F, or for a remote one the gateway.
        nodeid [10:0].lanes(2, 32),
        /// The RN-F is on another chip.
        remote [16].lanes(2, 32),
        /// The aggregation group that leads to a remote RN-F.
        cpa_grp [21:17].lanes(2, 32),
        /// 10 to 13 for an RN-F that speaks CHI-B to CHI-E.
        srctype [25:22].lanes(2, 32),
        /// Snoops go to the aggregation group instead of the node.
        cpa_en [30].lanes(2, 32),
        /// The entry is in use.
        valid [31].lanes(2, 32),
    }

    /// Sub-regions 2 to 63, at indexes 0 to 61.
    rw array por_hnf_sam_nonhash_cfg1_memregion @ 0x5010 .array(62).numbered_from(2).group(1) {
        /// The target.
        tgtid [10:0],
        /// The first address.
        base_addr [51:20],
        /// The region is 64 MiB times two to this power.
        size [62:56],
        /// The region is in use.
        valid [63],
    }

    /// The ends of sub-regions 2 to 63, and the properties of their targets.
    rw array por_hnf_sam_nonhash_cfg2_memregion @ 0x5210 .array(62).numbered_from(2).group(1) {
        /// The node's data is 128 bits wide, not 256.
        _128b [0],
        /// Cache maintenance is passed on to the node.
        cmo_prop_en [1],
        /// Persistent cache maintenance is withheld from the node.
        pcmo_prop_dis [2],
        /// PersistSep is sent as Persist. Not together with `pcmo_prop_dis`.
        pcmosep_conv_to_pcmo [3],
        /// The node speaks CHI-C.
        is_chic [4],
        /// The node never interleaves the data of two reads.
        nointlvdata_guaranteed [5],
        /// The node speaks CHI-E.
        is_chie [6],
        /// The node is in CBusy group 1, not 0.
        group [7],
        /// The node takes no metadata.
        metadata_dis [8],
        /// The address of the last granule, in a map built for ranges.
        end_addr [51:20],
    }

    /// Regions that are striped over memory nodes of their own. Sub-regions win over them.
    rw array por_hnf_sam_htg_cfg1_memregion @ 0x5400 .array(16).array_in_r0(8).group(1) {
        /// The first address.
        base_addr [51:20],
        /// The region is 64 MiB times two to this power.
        size [62:56],
        /// The region is in use.
        valid [63],
    }

    /// Where each striped region ends, in a map built for ranges.
    rw array por_hnf_sam_htg_cfg2_memregion @ 0x5480 .array(16).array_in_r0(8).group(1) {
        /// The address of the last granule.
        end_addr [51:20],
    }

    /// How each striped region is striped, or which gateways a CXL region has.
    rw array por_hnf_sam_htg_cfg3_memregion @ 0x5500 .array(16).array_in_r0(8).group(1) {
        /// The lowest of the top address bits, which enter a stripe over three, five or six nodes.
        top_address_bit0 [5:0],
        /// The middle one of the top address bits.
        top_address_bit1 [13:8],
        /// The highest of the top address bits. A stripe over three nodes does not use it.
        top_address_bit2 [21:16],
        /// The highest top address bit that is in use is inverted.
        inv_top_address_bit [24],
        /// 0 to 6 stand for 1, 3, 6, 5, 2, 4 and 8 memory nodes, and 7 for a set of gateways.
        sn_mode [27:25],
        /// The gateways take turns every 64 bytes times two to this power.
        sa_device_interleave_cntl [35:32],
        /// The region has two to this power gateways, at most 16.
        sa_ports_cnt [42:40],
        /// How far up the low hashed bits are moved, 0 to 5.
        hash_addr_bits_sel [46:44].only(R1_TO_R3),
    }

    /// The memory nodes of the striped regions, one region after another.
    rw array por_hnf_sam_htg_sn_nodeid_reg @ 0x5600 .array(16).group(1) {
        /// A node ID.
        sn_nodeid [10:0].lanes(4, 16),
    }

    /// The gateways of the regions that have CXL memory, one region after another.
    rw array por_hnf_sam_ccg_sa_nodeid_reg @ 0x5700 .array(4).group(1) {
        /// The node ID of a request agent.
        cxg_sa_nodeid [10:0].lanes(4, 16),
    }

    /// The properties of the CXL memory behind each gateway in `por_hnf_sam_ccg_sa_nodeid_reg`.
    rw array por_hnf_sam_ccg_sa_attr @ 0x5740 .array(4).group(1) {
        /// The node's data is 128 bits wide, not 256.
        _128b [0].lanes(4, 16),
        /// Cache maintenance is passed on to the node.
        cmo_prop_en [1].lanes(4, 16),
        /// Persistent cache maintenance is withheld from the node.
        pcmo_prop_dis [2].lanes(4, 16),
        /// PersistSep is sent as Persist. Not together with `pcmo_prop_dis`.
        pcmosep_conv_to_pcmo [3].lanes(4, 16),
        /// The node speaks CHI-C.
        sn_is_chic [4].lanes(4, 16),
        /// The node never interleaves the data of two reads.
        nointlvdata_guaranteed [5].lanes(4, 16),
        /// The node speaks CHI-E.
        is_chie [6].lanes(4, 16),
        /// The node is in CBusy group 1, not 0.
        group [7].lanes(4, 16),
        /// The node takes no metadata.
        metadata_dis [8].lanes(4, 16),
    }
}
