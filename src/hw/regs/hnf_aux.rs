//! A coherent home's auxiliary controls, which errata notices and vendors' tuning name.

registers! {
    block Home, known in ALL, set by Nobody;

    /// Auxiliary controls.
    rw reg por_hnf_aux_ctl @ 0xa08 .secure().reset(0x201c_4c10_0000_0002).reset_in_r0(0x211c_4c10_0000_0002) {
        /// Runs without the cache and the snoop filter.
        only_mode [0].set_by(Power),
        /// A write that forbids an early acknowledgement completes at memory.
        honor_ewa [1],
        /// WriteUnique does not allocate in the cache.
        no_wu_alloc [2],
        /// An RN-I's ReadOnce and ReadNoSnp do not allocate.
        io_read_no_alloc [4],
        /// Non-shareable requests do not allocate.
        non_sh_no_alloc [5],
        /// SnpShared is sent in place of SnpOnce.
        dis_snp_once [6],
        /// Turns stashing off.
        stash_disable [7],
        /// The LikelyShared hint causes no allocation.
        dis_likelysh [8],
        /// Arm does not describe it.
        dis_seqreq_coll [9],
        /// Freezes the exclusive monitors.
        frz_mon_on_ovfl [10],
        /// A reset does not initialise the cache and the snoop filter.
        slc_por_init_disable [11],
        /// Keeps the clock running while the node is idle.
        cg_disable [12],
        /// Turns the snoop filter off.
        sf_disable [13].set_by(Power),
        /// A whole-line WriteUnique that hits in the cache always allocates.
        wlu_alloc_on_hit [14],
        /// Snooped data returns through the home, not straight from the other cache.
        dct_disable [15],
        /// Poison in the cache raises an interrupt.
        poison_intr_en [16],
        /// Turns on an optimisation for an exclusive ReadNotSharedDirty.
        rd_excl_opt_en [32],
        /// Turns on an optimisation for an exclusive CleanUnique.
        cu_excl_opt_en [36],
        /// By its name, a stash pulls no data.
        stash_datapull_disable [39].only(R0),
        /// The snoop filter's vector of RN-Fs is not used.
        sf_snp_vec_disable [40],
        /// Evicted lines go to memory at QoS 14, not at that of the request that evicts them.
        slc_victim_qos_high [41],
        /// Victims are chosen at random, not by age (eLRU).
        slc_lru_victim_disable [42],
        /// Each policy of eLRU is tried on 16 sets times two to this power.
        slc_lru_set_groups [44:43],
        /// The counter that chooses between the policies has 8 bits plus this many.
        slc_lru_sel_cnt_value [46:45],
        /// The age given to a line whose source bit is set.
        slc_lru_slcsrc_insert_value [48:47],
        /// The age given to a new line in static mode.
        slc_lru_staticmode_insert_value [50:49],
        /// The age given to a new line in dual mode.
        slc_lru_dualmode_insert_value [52:51],
        /// Each thread has its own choice of policy.
        slc_ta_lru_enable [53],
        /// A thread is a PARTID, not a processor.
        slc_mpamid_as_lru_thread [54],
        /// A CHI-B RN-F is not snooped for a line that it only shares.
        shared_intv_disable [55],
        /// By its name, an ordered stash may pull data.
        ord_stash_datapull_en [56].only(R0),
        /// Ordered writes are not stashed.
        ord_stash_disable [56].only(R1_TO_R3),
        /// The request queue forwards no data between atomics.
        poc_atomic_fwd_dis [57],
        /// The former place of `por_hnf_cfg_ctl.slc_mpam_cpor_enable`.
        slc_mpam_cpor_enable [58].set_by(Mpam),
        /// The former place of `por_hnf_cfg_ctl.slc_mpam_ccap_enable`.
        slc_mpam_ccap_enable [59].set_by(Mpam),
        /// ReadPreferUnique is served as ReadNotSharedDirty.
        rpu_to_rnsd_enable [60],
        /// The cache's ECC is not checked in its pipeline. Change it only at boot.
        slc_ecc_pipe_mode_dis [61],
        /// By its name, classes do not decide who reaches the cache next.
        class_l3_arb_disable [62].only(R0),
        /// Controls an exclusive MakeReadUnique. Arm gives no encoding.
        mru_excl_lsc_ctl [63:62].only(R1_TO_R3),
        /// By its name, classes do not decide who reaches memory next.
        class_mc_arb_disable [63].only(R0),
    }

    /// More auxiliary controls.
    rw reg por_hnf_r2_aux_ctl @ 0xa10 .secure().reset(0x1001_00a0).reset_in_r0(0x2001_00a0).reset_in_r3(0x2000_1001_00a0).named_in_r3("por_hnf_aux_ctl_1") {
        /// Data and completion do not travel apart, in CHI-C mode.
        chic_rdnosnpsep_dis [0],
        /// A flush's writes complete at memory.
        force_flush_ewa0_en [2],
        /// A flush also cleans what it writes to the point of persistence.
        force_flush_pcmo_en [3],
        /// A flush's clean to the point of persistence is a deep one. Every memory node must
        /// support those.
        force_flush_pcmo_deep_en [4],
        /// How far an MPAM soft limit lies below the hard one, in 32nds.
        mpam_softlim_value [6:5],
        /// eLRU takes its hints from the RN-Fs, not from the mesh.
        slc_repl_hint_use_en [7],
        /// A Non-cacheable request that needs memory tags becomes cacheable.
        mte_memattr_cache_mode_en [16],
        /// Clean tags that a WriteNoSnp transfers are dropped.
        mte_wrnosnp_txr_tag_drop_en [17].only(R1_TO_R3),
        /// Dirty tags of Non-cacheable memory are dropped.
        mte_memattr_nc_tag_drop_en [20],
        /// Hazards in the snoop filter are judged by set and way.
        sf_precise_setway_en [21],
        /// Access to the cache slows down when requests keep being replayed.
        l3_replay_slow_mode_en [22],
        /// Access to the cache slows down after 512 replays times two to this power.
        l3_replay_slow_mode_cnt_limit [24:23],
        /// Ignores an RN-I's hint that a partial write has every byte.
        be_all_ones_opt_dis [25],
        /// A write that does not allocate snoops with SnpUnique, not SnpCleanInvalid.
        nonalloc_wr_snpclninv_dis [26],
        /// An RN-F's Non-cacheable atomics and cache maintenance snoop that RN-F too.
        nc_cmo_atomics_snpme_en [27].only(R1_TO_R3),
        /// By its name, responses take turns.
        txrsp_roundrobin_arb_en [27].only(R0),
        /// An RN-F's Non-cacheable atomics and cache maintenance snoop that RN-F too.
        nc_cmo_atomics_snpme_en_r0 [28].only(R0),
        /// Completions of evictions do not take the bypass.
        txrsp_comp_bypass_dis [28].only(R1_TO_R3),
        /// Completions of evictions do not take the bypass.
        txrsp_comp_bypass_dis_r0 [29].only(R0),
        /// A bit for each of the queue's arbiters, which then goes by QoS and not by class.
        class_based_pocq_arb_dis [35:29].only(R1_TO_R3),
        /// Writes to memory do not bypass the cache's pipeline.
        mc_wr_l3byp_dis [36].only(R1_TO_R3),
        /// Another chip's WriteUnique gets one combined response, after its snoops.
        always_dbidcomp_ha_en [38].only(R3),
        /// Snoops in flight to each gateway.
        max_snoops_per_ha [49:40].only(R3),
    }

    /// Main controls for traffic that is cached here and homed on another chip.
    rw reg por_hnf_lbt_cfg_ctl @ 0xa30 .group(1).reset(0x7f_7f00).only(R3) {
        /// Read data returns through this node.
        lbt_dmt_disable [0],
        /// A line's loopback and page attributes are those that came with its data.
        lbt_lb_pbha_downstream_rxdat_enable [2],
        /// WriteEvictOrEvict goes to the far home without data.
        ds_weoe_no_data_enable [3],
        /// Dirty victims do not allocate at the far home.
        dirty_victim_non_alloc_en [4],
        /// The most of the cache that this chip's lines may fill, as a binary fraction.
        slc_cmax_allowed [14:8],
        /// The most of the cache that other chips' lines may fill, as a binary fraction.
        lcc_cmax_allowed [22:16],
    }

    /// Auxiliary controls for traffic that is cached here and homed on another chip.
    rw reg por_hnf_lbt_aux_ctl @ 0xa38 .secure().reset(0x40_0000_0000_0006).only(R3) {
        /// Snooped data returns through this node.
        lbt_dct_disable [0],
        /// Incoming snoops do not forward.
        forwarding_snp_disable [1],
        /// Incoming snoops do not stash.
        stashing_snp_disable [2],
        /// A bit for each of ten incoming snoops, which is then served as a simpler one.
        snp_opcode_disable [12:3],
        /// A bit for each of ten requests, which is then sent as a simpler one.
        req_op_downgrade [29:20],
        /// ReadUnique is sent in place of MakeReadUnique.
        txreq_mru_disable [48],
        /// A victim of the snoop filter is not looked up in the cache.
        sf_victim_lcc_lookup_disable [50],
        /// The far home is not told of clean victims.
        lcc_clean_victim_disable [51],
        /// No way of the cache is kept for this chip's lines.
        slc_way_reserve_disable [52],
        /// No way of the snoop filter is kept for this chip's lines.
        sf_way_reserve_disable [53],
        /// CleanShared drops the line once it is written back.
        cs_lcc_drop_enable [54],
        /// A streamed write of a whole line does not always take ownership by CleanUnique.
        txreq_cu_full_be_disable [56],
        /// CompAck waits for all of the data.
        send_compack_aft_alldat [57],
    }
}
