//! A gateway's home agent, which brings another chip's requests onto this mesh.

registers! {
    block CcgHa, known in ALL, set by Links;

    /// The agent's name in the system.
    rw reg por_ccg_ha_id @ 0x8 .secure() {
        /// Its home agent ID.
        ccix_haid [9:0],
    }

    /// Opens groups of the agent's Secure registers to Non-secure accesses.
    rw reg por_ccg_ha_secure_register_groups_override @ 0x980 .set_by(Nobody).secure() {
        /// The logical ID table.
        ldid_ctl [0],
        /// The agent-to-link table.
        linkid_ctl [1],
        /// MPAM overrides.
        mpam_ctl [2],
        /// The main controls.
        cfg_ctl [3],
        /// The Secure error record.
        ras_secure_access_override [7].only(R0),
    }

    /// Main controls.
    rw reg por_ccg_ha_cfg_ctl @ 0xa00 .group(3).set_by(Nobody) {
        /// Incoming requests have their QoS replaced.
        qos_override_en [0],
        /// The QoS that incoming requests then get.
        qos_override [4:1],
        /// Incoming requests have their security state replaced.
        ns_override_en [5].only(R3),
        /// The security state that incoming requests then get: 1 for Non-secure.
        ns_override [6].only(R3),
    }

    /// Auxiliary controls.
    rw reg por_ccg_ha_aux_ctl @ 0xa08 .secure().reset(0x3c_3008).reset_in_r0(0x3008).reset_in_r3(0x3c_0008).set_by(Nobody) {
        /// Keeps the clock running while the node is idle.
        cg_disable [0],
        /// Snoops over the link never ask for data.
        snoop_dataret_disable [1],
        /// Another chip has a CHI-A RN-F, so snoops cross as SnpToS, not SnpToSC.
        remote_chia_rnf_present [2],
        /// CompAck is sent early.
        early_compack_en [3],
        /// By its name, incoming requests cannot be Secure.
        disable_secure_access [4].only(R0_R1),
        /// Turns a finer kind of clock gating off.
        disable_cg_flopen [5],
        /// Data does not come straight from memory in the manner of CHI-C.
        disable_chic_dmt [6],
        /// By its name, the credits that CopyBack writes have to themselves.
        num_copyback_crds [14:8].only(R0_R1),
        /// By its name, CopyBack writes have credits of their own.
        spcl_copyback_crd_en [15].only(R0_R1),
        /// Incoming snoops are checked against pending CopyBack writes.
        snpreq_copyback_haz_en [16],
        /// A deferred error in the passive buffer is reported as uncorrected.
        passive_buf_force_ue [17],
        /// Responses without data in one packet, less one.
        max_nd_rspout_msgs [19:18].only(R1_TO_R3),
        /// Responses with data in one packet, less one.
        max_dat_rspout_msgs [21:20].only(R1_TO_R3),
        /// CXL's RspVHitV becomes a snoop response in state UC.
        cxl_rspvhitv_force_uc [22].only(R3),
        /// The hardware does not take a CXL device into the snoop domain by itself.
        disable_cxl_hw_snoopdomain_reqack [23].only(R3),
        /// No request completes early.
        earlycomp_dis [24].only(R3),
        /// SnpData is sent in place of SnpCur, on CXL.cache.
        cxl_upd_snpcurr2snpdata [25].only(R3),
    }

    /// The logical ID on this chip of each remote requester, by agent ID.
    rw array por_ccg_ha_rnf_exp_raid_to_ldid_reg @ 0xc00 .array(256).group(0).named("por_ccg_ha_rnf_exp_raid_to_ldid_reg_#") {
        /// The logical ID.
        ldid [8:0].lanes(4, 16),
        /// The requester is an RN-F.
        ldid_rnf [14].lanes(4, 16),
        /// The entry is in use.
        valid [15].lanes(4, 16),
    }

    /// Controls each link.
    rw array por_ccg_ha_cxprtcl_link_ctl @ 0x1c00 .array(3).stride(0x10).secure().reset(0x1c_0000).named("por_ccg_ha_cxprtcl_link#_ctl") {
        /// The link is enabled.
        link_en [0],
        /// Asks for the link to come up, or with 0 to go down.
        link_req [1],
        /// Declares the link up, which starts its credits. Both ends must have acknowledged first.
        link_up [2],
        /// Asks for snoops to cross the link.
        snoopdomain_req [3],
        /// The link's share of request credits: 0 equal, 1 to 4 in quarters, 15 none.
        num_reqcrds [7:4],
        /// The link's share of data credits: 0 equal, 1 to 4 in quarters, 15 none.
        num_datcrds [11:8],
        /// Responses carry the expanded agent ID.
        rspmsg_send_exp_agentid [15],
        /// The far end is a chip of the same coherent system.
        smp_mode_en [16],
        /// CompAck is sent over the link.
        send_compack [17],
        /// CBusy crosses.
        en_cbusy_prop [18],
        /// The data source crosses.
        en_datasource_prop [19],
        /// Device events cross.
        en_devevent_prop [20],
        /// The loopback field crosses.
        en_loopback_prop [21],
        /// Page-based hardware attributes cross.
        en_pbha_prop [22],
        /// The strongly non-cacheable flag crosses.
        en_strongnc_prop [23].only(R1_TO_R3),
        /// Incoming requests take their user data from a strap input. Not in SMP mode.
        req_rsvdc_ovrd_en [24].only(R1_TO_R3),
        /// Incoming data takes its user data from a strap input. Not in SMP mode.
        dat_rsvdc_ovrd_en [25].only(R1_TO_R3),
        /// The page-based hardware attributes are replaced.
        pbha_ovrd_en [23].only(R0),
        /// The page-based hardware attributes that replace the incoming ones.
        pbha_ovrd_value [27:24].only(R0),
    }

    /// The state of each link.
    ro array por_ccg_ha_cxprtcl_link_status @ 0x1c08 .status().array(3).stride(0x10).secure().reset(0x2).named("por_ccg_ha_cxprtcl_link#_status") {
        /// Answers `link_req`.
        link_ack [0],
        /// The link is down.
        link_down [1],
        /// Answers `snoopdomain_req`.
        snoopdomain_ack [2],
    }

    /// The link behind which each remote agent lies.
    rw array por_ccg_ha_agentid_to_linkid_reg @ 0x1f00 .array(8).group(1) {
        /// The link, 0 to 2.
        linkid [1:0].lanes(8, 8),
    }

    /// Which entries of the agent-to-link table are in use.
    rw reg por_ccg_ha_agentid_to_linkid_val @ 0x1ff8 .group(1) {
        /// A bit for each agent ID.
        valid [63:0],
    }
}
