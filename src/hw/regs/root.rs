//! The root node, at the base of the window.

registers! {
    block Root, known in ALL, set by Nobody;

    /// The part number.
    ro reg por_cfgm_periph_id_0_periph_id_1 @ 0x8 .reset(0xb4_0000_0034) {
        /// Its low byte.
        periph_id_0 [7:0],
        /// Its top four bits, in the low half of this byte.
        periph_id_1 [39:32],
    }

    /// The revision.
    ro reg por_cfgm_periph_id_2_periph_id_3 @ 0x10 .reset(0xb) {
        /// The major revision, in the high half of this byte.
        periph_id_2 [7:0],
        /// The customer's modification number.
        periph_id_3 [39:32],
    }

    /// Pointers to the crosspoints.
    ro array por_cfgm_child_pointer @ 0x100 .array(256).named("por_cfgm_child_pointer_#") {
        /// The crosspoint's offset from the root.
        relative_address [31:0],
    }

    /// How the mesh as a whole was built.
    ro reg por_info_global @ 0x900 .reset(0x4014_0000_0330_3008) {
        /// Bits of user data in a request.
        chi_req_rsvdc_width [7:0],
        /// Address bits in a request.
        chi_req_addr_width [15:8],
        /// Physical address bits.
        physical_address_width [23:16],
        /// Data carries check bits.
        datacheck_en [24],
        /// Flits carry parity.
        flit_parity_en [25],
        /// RN-Fs on other chips that the homes can track.
        num_remote_rnf [35:26],
        /// Hash targets that an RN-SAM holds beyond the local homes.
        rnsam_num_add_hashed_tgt [43:36],
        /// The mesh preserves metadata.
        meta_data_en [47],
        /// The features that Arm calls R2 are built in. This is not the revision.
        r2_enable [48],
        /// The homes have MPAM pages.
        mpam_en [49],
        /// Data channels inside a crosspoint; 2 for more bandwidth.
        dat_vc_num [51:50],
        /// Response channels inside a crosspoint; 2 for more bandwidth.
        rsp_vc_num [53:52],
        /// Pairs of source and target whose route can depart from X-then-Y order.
        xy_override_cnt [58:54],
        /// Gateways can forward from port to port.
        portfwd_en [59],
        /// The CHI issue: 2 for B up to 5 for E.
        chix_ver [62:60],
        /// A crosspoint with more than two ports has several trace monitors.
        mxp_multiple_dtm_en [63],
    }

    /// More on how the mesh was built.
    ro reg por_info_global_1 @ 0x908 .reset(0x2_4205) {
        /// Request channels inside a crosspoint; 2 for more bandwidth.
        req_vc_num [1:0],
        /// Snoop channels inside a crosspoint; 2 for more bandwidth.
        snp_vc_num [3:2],
        /// Where channels are doubled, the default way of alternating between them by target.
        mesh2x_def_sel [4],
        /// User data has a loopback field.
        rsvdc_lb_en [8],
        /// The width of the loopback field.
        rsvdc_lb_width [11:9],
        /// User data has page-based hardware attributes.
        rsvdc_pbha_en [12],
        /// The width of the page-based hardware attributes.
        rsvdc_pbha_width [15:13],
        /// Receive buffers in a mesh credited slice.
        rxbuf_num_entries_mcs [18:16],
        /// Memory tagging is built in.
        chi_mte_enable [19].only(R1_TO_R3),
        /// Mesh credited slices have a register stage on their PUB outputs.
        mcs_pub_rsl_enable [20].only(R1_TO_R3),
        /// User data has a strongly non-cacheable flag.
        rsvdc_strongnc_enable [21].only(R1_TO_R3),
        /// Data uses wormhole routing.
        mxp_dat_wh_route_enable [22].only(R1_TO_R3),
        /// RN-SAMs have compact member tables.
        rnsam_compact_hn_tables_enable [23].only(R3),
        /// Crosspoints have AXU interfaces.
        mxp_axu_enable [24].only(R3),
    }

    /// Security of the whole window. Write it with no other configuration access in flight.
    rw reg por_cfgm_secure_access @ 0x980 .secure() {
        /// 0 is normal, 1 opens every register to Non-secure, 2 makes every one Secure.
        configure_secure_access [1:0].up_to(2),
    }

    /// Opens groups of the root's Secure registers to Non-secure accesses.
    rw reg por_cfgm_secure_register_groups_override @ 0x988 .secure() {
        /// The Secure error group registers.
        ras_secure_access_override [7],
    }

    /// Which homes have raised a Secure MPAM error interrupt.
    w1c array por_mpam_s_err_int_status @ 0x1c28 .set_by(Mpam).array(2).secure()
        .named("por_mpam_s_err_int_status").named_from(1, "por_mpam_s_err_int_status_#") {
        /// A bit for each home. Arm does not say in which order.
        err_int_status [63:0],
    }

    /// Which homes have raised a Non-secure MPAM error interrupt.
    w1c array por_mpam_ns_err_int_status @ 0x1c38 .set_by(Mpam).array(2)
        .named("por_mpam_ns_err_int_status").named_from(1, "por_mpam_ns_err_int_status_#") {
        /// A bit for each home. Arm does not say in which order.
        err_int_status [63:0],
    }
}
