//! A gateway's request agent, which sends this chip's requests over a link.

registers! {
    block CcgRa, known in ALL, set by Links;

    /// How the agent was built.
    ro reg por_ccg_ra_unit_info @ 0x900 .reset(0x820_0800_8400_0006).reset_in_r0(0x208_0200_2100_0006) {
        /// Regions in its address map.
        num_mem_regions [4:0],
        /// The logical ID of its stream interface.
        a4s_logicalid [17:8].only(R1_TO_R3),
        /// Request tracker entries.
        request_tracker_depth [26:18].only(R1_TO_R3),
        /// Request tracker entries.
        request_tracker_depth_r0 [24:16].only(R0),
        /// Read data buffers.
        rdb_depth [35:27].only(R1_TO_R3),
        /// Write data buffers.
        wdb_depth [44:36].only(R1_TO_R3),
        /// Snoop tracker entries.
        snoop_tracker_depth [53:45].only(R1_TO_R3),
        /// Snoop data buffers.
        snoop_databuffer_depth [62:54].only(R1_TO_R3),
        /// The logical ID of its stream interface.
        a4s_logicalid_r0 [15:8].only(R0),
        /// Read data buffers.
        rdb_depth_r0 [33:25].only(R0),
        /// Write data buffers.
        wdb_depth_r0 [42:34].only(R0),
        /// Snoop tracker entries.
        snoop_tracker_depth_r0 [51:43].only(R0),
        /// Snoop data buffers.
        snoop_databuffer_depth_r0 [60:52].only(R0),
    }

    /// Opens groups of the agent's Secure registers to Non-secure accesses.
    rw reg por_ccg_ra_secure_register_groups_override @ 0x980 .set_by(Nobody).secure() {
        /// `por_ccg_ra_cfg_ctl`.
        cfg_ctl [0],
        /// The address map.
        rasam_ctl [1],
        /// The agent-to-link table.
        linkid_ctl [2],
        /// The agent ID tables.
        ldid_ctl [3],
    }

    /// Main controls.
    rw reg por_ccg_ra_cfg_ctl @ 0xa00 .set_by(Nobody).group(0).reset(0x7).reset_in_r3(0x1007) {
        /// Keeps a tracker entry for PCIe requests at QoS 15.
        pcie_qos15_entry_rsv_en [0],
        /// Keeps a tracker entry for any request at QoS 15.
        qos15_entry_rsv_en [1],
        /// Keeps a tracker entry for other PCIe requests.
        pcie_nonqos15_entry_rsv_en [2],
        /// The agent acts as a memory node (CXSA).
        cxsa_mode_en [9].set_by(Links),
        /// WriteEvictOrEvict is sent as Evict.
        ccix_writeevict_or_evict [10],
        /// Snoops in flight to each HN-S: its snoop queue's depth shared among the agents.
        num_outstanding_hns_snp [17:11].only(R3),
    }

    /// Auxiliary controls.
    rw reg por_ccg_ra_aux_ctl @ 0xa08 .set_by(Nobody).secure().reset(0x3ce_3846).reset_in_r3(0x1_43cc_3846) {
        /// Keeps the clock running while the agent is idle.
        cg_disable [0],
        /// ReadReceipt is sent early.
        early_rdrcpt_en [1],
        /// CompAck is sent early.
        early_compack_en [2],
        /// A Device-nR request waits for the completion of the one that it follows.
        devnr_ord_wfc [3],
        /// A request waits for the completion of an earlier one to its address.
        sameaddr_ord_wfc [4],
        /// Incoming snoops become Non-secure.
        dis_rem_secure_access [5],
        /// Reads and dataless requests take the bypass.
        r2byp_en [6],
        /// Reads are not chained.
        dis_rdreqchain [7],
        /// Writes are not chained.
        dis_wrreqchain [8],
        /// DBID responses have no queue of their own.
        dis_dbiddispq_rsp [9],
        /// As a memory node, the agent does not complete writes early.
        dis_cxsa_early_write_comp [10],
        /// Ordered PCIe writes do not wait for CompAck.
        owo_stream_dis [11],
        /// A DVM operation completes before the other chip has answered.
        dvm_earlycomp_en [12].set_by(Dvm),
        /// Persistence has a response of its own, in SMP mode.
        prst_sepresp_en [13],
        /// Tunnelled writes have no retry tracker.
        dis_rnid_tnl_retry_trk [14],
        /// Tunnelled writes do not complete early.
        dis_rnid_early_wrcomp [15],
        /// PCIe writes have no chain of their own.
        dis_sep_pcie_wr_chain [16].only(R0_R1),
        /// PCIe reads have no chain of their own.
        dis_sep_pcie_rd_chain [17].only(R0_R1),
        /// DBID responses of three-hop writes are not ordered.
        dis_3hop_dbid_order [17].only(R3),
        /// Requests to a CXL type 3 device ask for no snoop.
        dis_cxl_typ3_snpop [18],
        /// Transaction IDs are coloured for RN-Is on the other chip.
        remote_rni_present [19],
        /// Stash requests are not passed on, in SMP mode.
        dis_stash_prop [20],
        /// StashSep is sent as Stash, in SMP mode.
        dis_stash_sep_prop [21],
        /// Requests without data in one packet, less one.
        max_nd_reqout_msgs [23:22],
        /// Requests with data in one packet, less one.
        max_dat_reqout_msgs [25:24],
        /// WriteEvictOrEvict ignores the LikelyShared hint.
        ignore_likyshared_weore [26],
        /// SnpPreferUnique becomes SnpNotSharedDirty.
        dwngrd_chie_snps [27],
        /// Every PCIe write is marked as the last of its burst.
        set_all_pcie_wr_wlast [28],
        /// Writes do not take the three-hop flow.
        disable_3hop_wr_flow [29].only(R3),
        /// A write and its cache maintenance travel apart, in SMP mode.
        disables_combined_wcmo [30].only(R3),
        /// As a memory node, the agent reports prefetches that were useful.
        cxsa_send_pftchtgt_useful [31].only(R3),
        /// A WriteClean that stems from an eviction causes no back-snoop.
        disable_backsnoop_hns [32].only(R3),
    }

    /// The request tracker occupancies at which the agent reports each CBusy level.
    rw reg por_ccg_ra_cbusy_limit_ctl @ 0xa18 .set_by(CBusy).secure().reset(0x18_1008) {
        /// Entries for level 1.
        cbusy_low_limit [7:0],
        /// Entries for level 2.
        cbusy_med_limit [15:8],
        /// Entries for level 3.
        cbusy_high_limit [23:16],
    }

    /// Which remote home agent serves each address range.
    rw array por_ccg_ra_sam_addr_region_reg @ 0xc00 .array(8).group(1) {
        /// The range is 64 KiB times two to this power.
        size [5:0],
        /// Its first address, aligned to its size.
        base_addr [51:16],
        /// The home agent's ID.
        ha_tgtid [61:52],
        /// The region is in use.
        valid [63],
    }

    /// Which entries of the agent-to-link table are in use.
    rw reg por_ccg_ra_agentid_to_linkid_val @ 0xd00 .group(2) {
        /// A bit for each agent ID.
        valid [63:0],
    }

    /// The link behind which each remote agent lies.
    rw array por_ccg_ra_agentid_to_linkid_reg @ 0xd10 .array(8).group(2) {
        /// The link, 0 to 2.
        linkid [1:0].lanes(8, 8),
    }

    /// The agent ID of each local RN-I, by logical ID.
    rw array por_ccg_ra_rni_ldid_to_exp_raid_reg @ 0xe00 .array(10).array_in_r3(32).group(3) {
        /// The agent ID.
        exp_raid [9:0].lanes(4, 16),
        /// The entry is in use.
        valid [15].lanes(4, 16),
    }

    /// The agent ID of each local RN-D, by logical ID.
    rw array por_ccg_ra_rnd_ldid_to_exp_raid_reg @ 0xf00 .array(10).array_in_r3(32).group(3) {
        /// The agent ID.
        exp_raid [9:0].lanes(4, 16),
        /// The entry is in use.
        valid [15].lanes(4, 16),
    }

    /// The agent ID of each local RN-F, by logical ID.
    rw array por_ccg_ra_rnf_ldid_to_exp_raid_reg @ 0x1000 .array(128).group(3) {
        /// The agent ID.
        exp_raid [9:0].lanes(4, 16),
        /// The entry is in use.
        valid [15].lanes(4, 16),
    }

    /// Controls each link.
    rw array por_ccg_ra_ccprtcl_link_ctl @ 0x1c00 .array(3).stride(0x10).secure()
        .reset(0xc0_0000).reset_in_r3(0x2c0_0000).named("por_ccg_ra_ccprtcl_link#_ctl") {
        /// The link is enabled.
        link_en [0],
        /// Asks for the link to come up, or with 0 to go down.
        link_req [1],
        /// Declares the link up, which starts its credits.
        link_up [2],
        /// Asks for DVM operations to cross the link.
        dvmdomain_req [3],
        /// The link's share of snoop credits: 0 equal, 1 to 4 in quarters, 15 none.
        num_snpcrds [7:4],
        /// Processor events do not cross, in SMP mode.
        dis_cpuevent_prop [8],
        /// Exclusive loads cross as ordinary ones, which loses exclusivity.
        excl_load_dwngrd [9],
        /// Exclusive stores cross as ordinary ones, which loses exclusivity.
        excl_store_dwngrd [10],
        /// The response to an exclusive is replaced.
        excl_resperr_ovrd [11],
        /// The response that an exclusive then gets.
        excl_resperr_value [13:12],
        /// CopyBack writes have credits of their own, in SMP mode.
        spcl_cbkwr_crd_en [14],
        /// Responses carry the expanded agent ID.
        rspmsg_send_exp_agentid [15],
        /// The far end is a chip of the same coherent system.
        smp_mode_en [16],
        /// CompAck is sent over the link.
        send_compack [17],
        /// The remote data source is not passed on, in SMP mode.
        dis_rmt_datasrc [18],
        /// Remote device events are not passed on, in SMP mode.
        dis_rmt_devevent [19],
        /// CBusy is the agent's own (0), the remote level (1) or the higher (2).
        cbusy_prop_ctl [21:20].up_to(2),
        /// The loopback field crosses.
        en_loopback_prop [22],
        /// Page-based hardware attributes cross.
        en_pbha_prop [23],
        /// User data on the data channel is overridden, outside SMP mode.
        dat_rsvdc_ovrd_en [24].only(R1_TO_R3),
        /// Prefetch hints cross.
        send_pftgt_en [25].only(R3),
        /// The page-based hardware attributes that replace a request's own.
        pbha_ovrd_value [27:24].only(R0),
        /// The page-based hardware attributes are replaced.
        pbha_ovrd_en [28].only(R0),
    }

    /// The state of each link.
    ro array por_ccg_ra_ccprtcl_link_status @ 0x1c08 .status().array(3).stride(0x10).secure().reset(0x2)
        .named("por_ccg_ra_ccprtcl_link#_status").named_in_r0("por_ccg_ra_cxprtcl_link#_status") {
        /// Answers `link_req`.
        link_ack [0],
        /// The link is down.
        link_down [1],
        /// Answers `dvmdomain_req`.
        dvmdomain_ack [2],
        /// A CopyBack write is pending.
        ot_cbkwr [3],
        /// A request that completed early is pending.
        ot_early_comp [4].only(R1_TO_R3),
    }
}
