//! A coherent home (HN-F or HN-S): its capacities, main controls, CBusy and power.

registers! {
    block Home, known in ALL, set by Power;

    /// How the home was built.
    ro reg por_hnf_unit_info @ 0x900 .reset(0x8_0000_0000_0000) {
        /// The size of its cache slice, before r3.
        slc_size_r1 [2:0].only(R0_R1),
        /// The size of its cache slice. The codes from 5 up differ from r1's.
        slc_size [3:0].only(R3),
        /// Each way of the snoop filter covers 32 KiB times two to this power.
        sf_size [6:4],
        /// Ways in the cache.
        slc_num_ways [12:8],
        /// The latency of the tag RAM.
        tag_ram_lat [18:16],
        /// The latency of the data RAM.
        data_ram_latency [22:20],
        /// Exclusive monitors, on r0. Later revisions have them in `por_hnf_unit_info_1`.
        num_excl_r0 [31:24].only(R0),
        /// The depth of the request queue (POCQ), on r0.
        num_poc_entries_r0 [38:32].only(R0),
        /// The depth of the request queue (POCQ).
        num_poc_entries [38:31].only(R1_TO_R3),
        /// There are two to this power Non-secure PARTIDs.
        mpam_ns_partid [42:39],
        /// The highest Non-secure monitoring group.
        mpam_ns_pmg [43],
        /// There are two to this power Secure PARTIDs.
        mpam_s_partid [47:44],
        /// The highest Secure monitoring group.
        mpam_s_pmg [48],
        /// Cache occupancy monitors.
        mpam_num_csumon [53:49],
        /// Ways in the snoop filter.
        sf_num_ways [59:54],
    }

    /// More on how the home was built. Most of the address map's fields move in r3.
    ro reg por_hnf_unit_info_1 @ 0x908 .reset(0x2_8802_0001).reset_in_r3(0x5_1002_0001) {
        /// RN-Fs that can share one snoop filter bit.
        max_rnf_per_cluster [3:0],
        /// RN-F bits in a snoop filter entry.
        sf_rnf_vector_width [15:8],
        /// Sub-regions in its address map.
        hnsam_num_nonhash_regions [22:16],
        /// Hashed regions in its address map.
        hnsam_num_htg_regions_r1 [26:23].only(R0_R1),
        /// Its address map has a default region.
        hnsam_default_hashed_region_en_r1 [27].only(R0_R1),
        /// Regions have an end address instead of a size.
        hnsam_rcomp_en_r1 [28].only(R0_R1),
        /// The lowest address bit that a region with an end address compares.
        hnsam_rcomp_lsb_r1 [33:29].only(R0_R1),
        /// Registers set aside for custom hashing.
        hnsam_custom_regs_r1 [35:34].only(R0_R1),
        /// Hashed regions in its address map.
        hnsam_num_htg_regions [27:23].only(R3),
        /// Its address map has a default region.
        hnsam_default_hashed_region_en [28].only(R3),
        /// Regions have an end address instead of a size.
        hnsam_rcomp_en [29].only(R3),
        /// The lowest address bit that a region with an end address compares.
        hnsam_rcomp_lsb [34:30].only(R3),
        /// Registers set aside for custom hashing.
        hnsam_custom_regs [38:35].only(R3),
        /// Exclusive monitors.
        num_excl [59:48].only(R1_TO_R3),
    }

    /// Opens groups of the home's Secure registers to Non-secure accesses.
    rw reg por_hnf_secure_register_groups_override @ 0x980 .set_by(Nobody).secure() {
        /// Quality of service.
        qos [0],
        /// `por_hnf_cfg_ctl`, and sub-regions from 2 up.
        cfg_ctl [1],
        /// Power policy and range flush.
        ppu [2],
        /// Way locking and way partitions.
        slc_lock_ways [3],
        /// The address map, the RN-F table, and CBusy towards memory.
        sam_control [4],
        /// Debug reads of the cache and snoop filter.
        slcsf_dbgrd [5],
        /// The scratch registers.
        partner_scratch_override [6],
        /// The Secure error record.
        ras_secure_access_override [7],
        /// Cache set selection.
        pa2setaddr_ctl [8],
    }

    /// Main controls.
    rw reg por_hnf_cfg_ctl @ 0xa00 .set_by(Nobody).group(1).reset(0x5_0000_0000).reset_in_r0(0x1_0000_0000).reset_in_r3(0xc005_0000_0080) {
        /// Turns ECC off in the cache and snoop filter.
        ecc_disable [0],
        /// Data with a parity error is not poisoned.
        pois_dis [2],
        /// Cache tags with a one-bit error are not scrubbed.
        slc_tag_ecc_scrub_disable [4],
        /// Snoop filter tags with a one-bit error are not scrubbed.
        sf_ecc_scrub_disable [6],
        /// Data with a one-bit error is not scrubbed on a read that leaves the line in the cache.
        data_ecc_scrub_disable [7].only(R3),
        /// Non-cacheable and Device writes, and cache maintenance, complete at memory. It needs
        /// `dis_ncwr_stream` set in every RN-I and RN-D.
        ncdevcmo_mc_comp [8],
        /// Locked regions of the cache serve as on-chip memory.
        ocm_en [9],
        /// Every way serves as on-chip memory.
        ocm_allways_en [10],
        /// Read data returns through the home, not straight from memory.
        dmt_disable [11],
        /// Cache maintenance for persistence ends at the home.
        pcmo_pop_en [12],
        /// Lets the CBusy registers from 0x1000 up act.
        adv_cbusy_mode_en [16].set_by(CBusy),
        /// Allocation obeys the MPAM portion bitmaps.
        slc_mpam_cpor_enable [17].set_by(Mpam),
        /// Allocation obeys the MPAM capacity limits.
        slc_mpam_ccap_enable [18].set_by(Mpam),
        /// Turns memory tagging off.
        mte_mode_dis [24],
        /// The snoop filter tracks RN-Fs in clusters.
        sf_rn_cluster_mode_en [32].set_by(Links),
        /// While it tracks clusters, the snoop filter also keeps an exact vector of RN-Fs.
        sf_rnf_vec_precise_mode_en [34],
        /// Turns metadata off.
        metadata_mode_dis [36],
        /// No stashing snoops are sent.
        stash_snp_dis [38].only(R1_TO_R3),
        /// An RN-F's write that hits in the cache always allocates.
        rnf_wr_alloc_on_hit [40].only(R3),
        /// An RN-I's write that hits in the cache always allocates.
        rni_wr_alloc_on_hit [41].only(R3),
        /// The allocate-on-hit bits also cover writes that are homed on another chip.
        lbt_honor_wr_alloc_on_hit [42].only(R3),
        /// A partial write from PCIe to a line that is homed here always allocates.
        alloc_on_pcie_wr_ptl [43].only(R3),
        /// Delays the completion of a cacheable WriteNoSnp.
        delay_cacheable_wns_comp [44].only(R3),
        /// A CXL address that fails to decode is logged as an uncorrected error.
        ue_on_mem_addr_dec_err [45].only(R3),
        /// A read of a CXL address that fails to decode returns poison.
        poison_on_mem_addr_dec_err_en [46].only(R3),
        /// A read that misses the snoop filter moves the line out of the cache.
        rd_migrate_on_sfmiss [47].only(R3),
        /// The home matches memory tags itself, and does not ask its memory node to.
        mte_no_sn_match [48].only(R3),
        /// Snoopable exclusives use the monitors while the snoop filter is imprecise.
        use_excl_mon_snoopable_en [50].only(R3),
        /// An evicted line takes its clean memory tags to the memory node.
        slc_victim_clean_tag_transfer_en [51].only(R3),
    }

    /// The queue occupancies at which the home reports each CBusy level.
    rw reg por_hnf_cbusy_limit_ctl @ 0xa18 .set_by(CBusy).secure().reset(0x18_1008) {
        /// Entries for level 1.
        cbusy_low_limit [7:0],
        /// Entries for level 2.
        cbusy_med_limit [15:8],
        /// Entries for level 3.
        cbusy_high_limit [23:16],
        /// Reads and writes are judged apart, and these limits serve reads.
        cbusy_rd_wr_types_en [48],
        /// RN-Is do not count towards the multi-source bit.
        cbusy_mtbit_exclude_rni [63],
    }

    /// What the home's CBusy means.
    rw reg por_hnf_cbusy_mode_ctl @ 0xa28 .set_by(CBusy).secure().reset(0x1800).only(R1_TO_R3) {
        /// Each PARTID is told its own level.
        mpam_tbl_en [0],
        /// The level that a PARTID is told takes its top bit from memory's multi-source bit.
        cbusy_alt_mode_en [2],
        /// The multi-source bit says instead that the queue is above the watermark.
        mt_alt_mode_en [3],
        /// The watermark, in entries.
        poc_high_watermark [15:8],
    }

    /// The first address of a range flush.
    rw reg por_hnf_abf_lo_addr @ 0xf50 .group(2) {
        /// The address.
        abf_lo_addr [51:0],
    }

    /// The last address of a range flush.
    rw reg por_hnf_abf_hi_addr @ 0xf58 .group(2) {
        /// The address.
        abf_hi_addr [51:0],
    }

    /// Starts a range flush.
    rw reg por_hnf_abf_pr @ 0xf60 .group(2) {
        /// Start.
        abf_enable [0],
        /// 0 cleans and invalidates, 1 discards dirty data too, 2 cleans and may keep the line.
        abf_mode [2:1],
        /// 0 flushes every line in the range, 1 those homed here, 2 those homed on another chip.
        abf_hbt_lbt_mode [9:8].only(R3),
    }

    /// How a range flush ended.
    ro reg por_hnf_abf_sr @ 0xf68 .status() {
        /// The flush is over.
        abf_complete [0],
        /// The power mode did not allow it: at least the snoop filter must run.
        abf_invalid_req_abort [1],
        /// A power transition cut it short, or was asked for at the same time.
        abf_sf_pm_transition_abort [2],
        /// The snoop filter was off, by configuration or after a two-bit error.
        abf_sf_disable_abort [3],
    }

    /// The CBusy limits for writes, when they are judged apart.
    rw reg por_hnf_cbusy_write_limit_ctl @ 0x1000 .set_by(CBusy).secure().reset(0x18_1008) {
        /// Entries for level 1.
        cbusy_low_limit [7:0],
        /// Entries for level 2.
        cbusy_med_limit [15:8],
        /// Entries for level 3.
        cbusy_high_limit [23:16],
        /// CopyBack writes are counted apart from the others.
        cbusy_sep_copyback_types [48],
    }

    /// What the home does with memory's CBusy.
    rw reg por_hnf_cbusy_resp_ctl @ 0x1008 .set_by(CBusy).group(4).reset(0x4_0000) {
        /// Requesters are told memory's level instead of the home's.
        sn_cbusy_prop_en [0],
        /// Requesters are told the higher of memory's level and the home's.
        cbusy_highest_of_all_en [4],
        /// Requests to memory are never throttled.
        cbusy_sn_req_throttle_dis [5].only(R1_TO_R3),
        /// Throttling uses a fixed limit for each level instead of stepping.
        cbusy_sn_static_ot_mode_en [7],
        /// Retried requests are throttled too.
        cbusy_sn_retried_req_throttle_en [9].only(R3),
        /// The step of dynamic throttling: 2, 4 or 8, and in r3 also 1.
        cbusy_sn_dynamic_ot_count [21:16],
        /// Outstanding requests allowed at level 3.
        cbusy_sn_static_ot_count_cbusy11 [38:31].only(R3),
        /// Outstanding requests allowed at level 2.
        cbusy_sn_static_ot_count_cbusy10 [48:41].only(R3),
        /// Outstanding requests allowed at level 1.
        cbusy_sn_static_ot_count_cbusy01 [58:51].only(R3),
    }

    /// How the home judges memory's level from its responses.
    rw reg por_hnf_cbusy_sn_ctl @ 0x1010 .set_by(CBusy).group(4).reset(0x100_0010_0020_0040) {
        /// Level 1 responses in a window that put memory at that level.
        cbusy_threshold_cntr01 [9:0],
        /// Level 2 responses in a window that put memory at that level.
        cbusy_threshold_cntr10 [25:16],
        /// Level 3 responses in a window that put memory at that level.
        cbusy_threshold_cntr11 [41:32],
        /// Responses in a window.
        cbusy_txn_cnt [57:48],
    }

    /// CBusy for traffic that is cached here and homed on another chip.
    rw reg por_hnf_lbt_cbusy_ctl @ 0x1018 .set_by(Nobody).group(4).only(R3) {
        /// 0 reports this node's level, 1 the remote home's, 2 the higher.
        cbusy_lbt_mode_cnt [1:0].up_to(2),
    }

    /// The power state that is asked for.
    rw reg por_hnf_ppu_pwpr @ 0x1c00 .narrow().group(2) {
        /// 0 is off, 2 memory retention, 7 functional retention, 8 on.
        policy [3:0],
        /// 0 runs nothing, 1 the snoop filter, 2 half the cache too, 3 all of it.
        op_mode [7:4],
        /// The home enters functional retention by itself when idle.
        dyn_en [8],
    }

    /// The power state that has been reached.
    ro reg por_hnf_ppu_pwsr @ 0x1c08 .status().narrow() {
        /// 0 is off, 2 memory retention, 7 functional retention, 8 on.
        pow_status [3:0],
        /// 0 runs nothing, 1 the snoop filter, 2 half the cache too, 3 all of it.
        op_mode_status [7:4],
        /// The home enters functional retention by itself when idle.
        dyn_en_status [8],
    }
}
