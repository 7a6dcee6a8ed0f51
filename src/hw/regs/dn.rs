//! A DVM node, which distributes TLB and instruction-cache invalidations.

registers! {
    block Dn, known in ALL, set by Dvm;

    /// How the node was built.
    ro reg por_dn_build_info @ 0x900 .reset(1) {
        /// Every receiver understands Armv8.1 operations.
        dvm_v8_1_en [0],
    }

    /// Opens groups of the node's Secure registers to Non-secure accesses.
    rw reg por_dn_secure_register_groups_override @ 0x980 .set_by(Nobody).secure() {
        /// The VMID filters.
        vmf [0].set_by(Dvm),
        /// `por_dn_cfg_ctl`.
        cfg_ctl [1],
    }

    /// Main controls.
    rw reg por_dn_cfg_ctl @ 0xa00 .set_by(Nobody).group(1).reset(0x10).reset_in_r3(0xc10) {
        /// Armv8.4 operations end here and reach nobody.
        enable_8_4_termination [0].set_by(Dvm),
        /// Cycles for which requests may win over incoming snoops.
        rxsnp_starv_cnt [5:1],
        /// An operation completes only once its snoops have. Before r3, see `por_dn_aux_ctl`.
        disable_dvmop_early_comp [6].only(R3).set_by(Dvm),
        /// Snoops in flight: 0 for 4, 1 for 8, 2 for 16.
        txsnp_pend_cnt [9:8].only(R3).up_to(2),
        /// Inner Shareable operations go to other chips too.
        broadcast_dvmop_inner [10].only(R3).set_by(Dvm),
        /// Outer Shareable operations go to other chips too.
        broadcast_dvmop_outer [11].only(R3).set_by(Dvm),
        /// An operation that could match a filter, and matches none, stays on this chip.
        disable_remote_broadcast_on_vmf_miss [12].only(R3).set_by(Dvm),
    }

    /// Auxiliary controls.
    rw reg por_dn_aux_ctl @ 0xa08 .set_by(Nobody).secure().reset(0x8).reset_in_r3(0) {
        /// Turns every VMID filter off. It must not be changed on r1.
        disable_vmf [0].set_by(Dvm),
        /// Keeps the clock running while the node is idle.
        disable_clk_gating [1],
        /// On r1, despite the name, withholds instruction-cache and predictor operations from RN-Ds.
        enable_rnd_icache_ops [2].only(R0_R1).set_by(Dvm),
        /// Withholds instruction-cache and predictor operations from RN-Ds.
        filter_rnd_icache_ops [2].only(R2_R3).set_by(Dvm),
        /// An operation completes only once its snoops have. For r3, see `por_dn_cfg_ctl`.
        disable_dvmop_early_comp [3].only(R0_R1).set_by(Dvm),
        /// This node alone snoops everyone. Every RN-SAM must point at it first.
        disable_ddn [4].set_by(Dvm),
        /// Starved snoops may not take request credits.
        disable_rxreq_crd_stealing [5],
    }

    /// What each VMID filter matches.
    rw array por_dn_vmf_ctrl @ 0xc00 .array(16).stride(0x38).group(0).reset(0xffff_0000_0000).named("por_dn_vmf#_ctrl") {
        /// The filter is in use.
        valid [0],
        /// The VMID to match.
        vmid [16:1],
        /// The bits of the VMID that are compared.
        mask [47:32],
    }

    /// The RN-Fs that each filter targets: four registers for each filter.
    rw array por_dn_vmf_rnf @ 0xc08 .array(64).rows_of(4).stride(0x38).group(0).named("por_dn_vmf#_rnf#") {
        /// A bit for each logical ID.
        snp_destvec [63:0],
    }

    /// The RN-Ds, 0 to 63, that each filter targets.
    rw array por_dn_vmf_rnd @ 0xc28 .array(16).stride(0x38).group(0).named("por_dn_vmf#_rnd").named_in_r3("por_dn_vmf#_rnd0") {
        /// A bit for each logical ID.
        snp_destvec [63:0],
    }

    /// The gateways that each filter targets.
    rw array por_dn_vmf_cxra @ 0xc30 .array(16).stride(0x38).group(0).named("por_dn_vmf#_cxra") {
        /// A bit for each request agent's logical ID.
        snp_destvec [63:0],
    }

    /// The RN-Fs that this node serves.
    rw array por_dn_domain_rnf @ 0xf80 .array(4).secure() {
        /// A bit for each logical ID.
        domain_rnf [63:0].built(),
    }

    /// The RN-Ds, 0 to 63, that this node serves.
    rw reg por_dn_domain_rnd @ 0xfa0 .secure().named_in_r3("por_dn_domain_rnd0") {
        /// A bit for each logical ID.
        domain_rnd [63:0].built(),
    }

    /// The gateways that this node serves.
    rw reg por_dn_domain_cxra @ 0xfa8 .secure() {
        /// A bit for each request agent's logical ID.
        domain_cxra [63:0].built(),
    }

    /// The RN-Ds, 64 to 127, that each filter targets.
    rw array por_dn_vmf_rnd1 @ 0xfb0 .array(16).group(0).only(R3).named("por_dn_vmf#_rnd1") {
        /// A bit for each logical ID, less 64.
        snp_destvec [63:0],
    }

    /// The RN-Ds, 64 to 127, that this node serves.
    rw reg por_dn_domain_rnd1 @ 0x1030 .secure().only(R3) {
        /// A bit for each logical ID, less 64.
        domain_rnd [63:0].built(),
    }
}
