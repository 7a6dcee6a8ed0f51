//! A gateway's link agent, which carries its request and home agents' packets.

registers! {
    block CcgLa, known in ALL, set by Links;

    /// How the agent was built.
    ro reg por_ccla_unit_info @ 0x910 {
        /// It speaks CCIX.
        ccix_present [0],
        /// It speaks CXL.
        cxl_present [1],
        /// Its receive buffer has parity.
        rx_stl_ram_parity_gen [2],
        /// The depth of its receive buffer.
        rx_stl_buffer_depth [12:3],
        /// It can forward to another port.
        ccla_portfwd_en [23],
        /// Buffers set aside for each port that it forwards to.
        portfwd_static_crds [31:24],
        /// Buffers that are shared by the ports to which it forwards.
        portfwd_dynamic_crds [39:32],
    }

    /// Opens groups of the agent's Secure registers to Non-secure accesses.
    rw reg por_ccla_secure_register_groups_override @ 0x988 .set_by(Nobody).secure() {
        /// The main controls.
        cfg_ctl [0],
        /// The agent-to-link table.
        linkid_ctl [2],
        /// The agent-to-port table.
        portid_ctl [3],
        /// The CXL link layer.
        cxllink_ctl [4].only(R1_TO_R3),
        /// The direct link.
        ull_ctl [5].only(R1_TO_R3),
        /// CXL error injection.
        cxlerrinj_ctl [6].only(R1_TO_R3),
        /// The Secure error record.
        ras_secure_access_override [7].only(R1_TO_R3),
    }

    /// Main controls.
    rw reg por_ccla_cfg_ctl @ 0xb00 .group(0).reset(0x49_001c).reset_in_r3(0x8249_001c).set_by(Nobody) {
        /// The link speaks CXL.
        la_cxl_mode_en [0].set_by(Links),
        /// This end is a CXL device, not the host.
        la_device_mode_en [1],
        /// The request agent's CXL type, 1 to 3.
        cxl_type [3:2],
        /// CXL.mem is on.
        cxl_mem_en [4],
        /// CXL.cache is on.
        cxl_cache_en [5],
        /// The viral error state crosses link 0, in SMP mode.
        smp_link0_viral_prop_en [8].only(R3),
        /// The viral error state crosses link 1, in SMP mode.
        smp_link1_viral_prop_en [9].only(R3),
        /// The viral error state crosses link 2, in SMP mode.
        smp_link2_viral_prop_en [10].only(R3),
        /// The weight of link 0 in the choice of the next to send.
        link0_weight [18:16],
        /// The weight of link 1 in the choice of the next to send.
        link1_weight [21:19],
        /// The weight of link 2 in the choice of the next to send.
        link2_weight [24:22],
        /// The home agent's CXL type, 1 to 3.
        ha_cxl_type [26:25].only(R3),
        /// The cycles for which a link keeps its turn.
        linkend_arb_cnt [34:27].only(R3),
    }

    /// Auxiliary controls.
    rw reg por_ccla_aux_ctl @ 0xb08 .secure().reset(0x1_2200_0000_0006).reset_in_r0(0x2222_2222_2002).reset_in_r3(0x1_2200_0000_0004).set_by(Nobody) {
        /// Keeps the clock running while the node is idle.
        cg_disable [0],
        /// Parity errors in the byte enables of the receive buffer are ignored.
        disable_byteen_parity_err [1],
        /// Viral errors are not reported in the error record.
        disable_viral_err_report [2].only(R1_TO_R3),
        /// The CXL registers answer on the APB port, and no longer in the mesh's window.
        enable_cxl_regs_apb_access [3].only(R3),
        /// By its name, when the arbiter takes `rspdat` messages for starved.
        rspdat_starv_th [14:12].only(R0),
        /// By its name, when the arbiter takes `reqrsp` messages for starved.
        reqrsp_starv_th [18:16].only(R0),
        /// By its name, when the arbiter takes `snpdat` messages for starved.
        snpdat_starv_th [22:20].only(R0),
        /// By its name, when the arbiter takes `snprsp` messages for starved.
        snprsp_starv_th [26:24].only(R0),
        /// By its name, when the arbiter takes `req` messages for starved.
        req_starv_th [30:28].only(R0),
        /// By its name, when the arbiter takes `snp` messages for starved.
        snp_starv_th [34:32].only(R0),
        /// By its name, when the arbiter takes `misc` messages for starved.
        misc_starv_th [38:36].only(R0),
        /// Credits are returned by themselves once there are 16 times two to this power.
        crdgnt_crd_count_th [42:40],
        /// Credits are also returned after 32 cycles times two to this power.
        crdgnt_cycle_count_th [46:44],
        /// Link credits are returned after 8 cycles times two to this power.
        lcrdgnt_cycle_count_th [50:48].only(R1_TO_R3),
    }

    /// Controls a direct link: two link agents with no controller between them.
    rw reg por_ccla_ull_ctl @ 0xe20 .group(5).grouped_only(R1_TO_R3) {
        /// Starts the exchange that brings the link up.
        send_vd_init [0],
        /// The link is direct. Set this first.
        ull_to_ull_en [1],
    }

    /// The state of a direct link.
    ro reg por_ccla_ull_status @ 0xe28 .status().group(5).grouped_only(R1_TO_R3) {
        /// The sending side runs.
        tx_ull_state [0],
        /// The receiving side runs.
        rx_ull_state [1].only(R1_TO_R3),
    }

    /// The protocols that a CXL link asks for as it trains.
    rw reg por_ccla_dvsec_flex_bus_port_control @ 0xf18 .narrow().group(4).only(R3) {
        /// CXL.cache.
        Cache_Enable [0],
        /// CXL.mem.
        Mem_Enable [2],
        /// CXL 2.0.
        CXL2p0_Enable [5],
        /// Devices that are divided into logical ones.
        CXL_Multi_Logical_Device_Enable [6],
    }
}
