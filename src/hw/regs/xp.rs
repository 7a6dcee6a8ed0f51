//! A crosspoint: a router with up to six device ports. Arrays are indexed by port.

registers! {
    block Xp, known in ALL, set by Nobody;

    /// What and where the crosspoint is.
    ro reg por_mxp_node_info @ 0x0 .reset(0x2_0000_0000_0006) {
        /// Always 6.
        node_type [15:0],
        /// Its node ID, which holds its coordinates.
        xy_id [31:16],
        /// Its number, counted row by row.
        logical_id [47:32],
        /// The device ports that it was built with, in use or not.
        num_device_port [51:48],
    }

    /// What a port is connected to.
    ro array por_mxp_device_port_connect_info_p @ 0x8 .array(6) {
        /// The kind of device; see [`PortType`](crate::mesh::PortType).
        device_type [4:0],
        /// Several devices share the port through a CAL.
        cal_connected [7],
        /// Credited slices between the port and its CAL.
        num_ccs [11:8],
        /// Credited slices before each device.
        num_dcs [19:16].lanes(4, 4),
    }

    /// The link to the next crosspoint in X.
    ro reg por_mxp_mesh_port_connect_info_east @ 0x38 {
        /// Credited slices on it.
        num_mcs_east [3:0],
    }

    /// The link to the next crosspoint in Y.
    ro reg por_mxp_mesh_port_connect_info_north @ 0x40 {
        /// Credited slices on it.
        num_mcs_north [3:0],
    }

    /// The logical IDs of a port's RN-Fs.
    ro array por_mxp_device_port_connect_ldid_info_p @ 0x48 .array(6) {
        /// One for each device.
        ldid_info [11:0].lanes(4, 16),
    }

    /// Pointers to the nodes on this crosspoint.
    ro array por_mxp_child_pointer @ 0x100 .array(32).named("por_mxp_child_pointer_#") {
        /// The node's offset from the root in bits 29:0. Bit 31 marks an external node.
        relative_address [31:0],
    }

    /// How a port was built.
    ro array por_mxp_p_info @ 0x900 .array(6).stride(0x10).named("por_mxp_p#_info") {
        /// The devices on it.
        num_dev [2:0],
        /// Data can be poisoned.
        poison_en [4],
        /// Data carries check bits.
        datacheck_en [5],
        /// The RN-F's address map is inside the mesh.
        ext_sam_en [7],
        /// Receive buffers.
        rxbuf_num_entries [10:8],
        /// AXI stream interfaces, before r3.
        a4s_num_r1 [13:11].only(R0_R1),
        /// AXI stream interfaces.
        a4s_num [14:11].only(R3),
        /// The logical ID of the first stream interface.
        a4s_logicalid_base [25:16],
        /// Utility interfaces to processor clusters.
        dsu_num [30:28],
        /// The logical ID of the first interface to a processor cluster.
        dsu_logicalid_base [41:32],
        /// Utility interfaces to memory controllers.
        dmc_num [46:44],
        /// The logical ID of the first interface to a memory controller.
        dmc_logicalid_base [57:48],
    }

    /// How the crosspoint's trace monitor was built.
    ro reg por_dtm_unit_info @ 0x960 {
        /// The DTC that it reports to.
        dtc_domain [1:0],
    }

    /// Opens groups of the crosspoint's Secure registers to Non-secure accesses.
    rw reg por_mxp_secure_register_groups_override @ 0x980 .secure() {
        /// Quality of service.
        qos [0],
        /// Coherency entry and exit.
        syscoreq_ctl [1],
        /// MPAM overrides.
        mpam_ctrl [2],
        /// Selection among channel copies.
        multi_mesh_ctl [3],
        /// Route overrides.
        xy_override_ctl [4],
        /// Logical ID overrides.
        ldid_override_ctl [5],
        /// Cache set selection.
        pa2setaddr_ctl [6],
        /// The Secure error record.
        ras_secure_access_override [7],
    }

    /// Auxiliary controls.
    rw reg por_mxp_aux_ctl @ 0xa00 .secure() {
        /// Keeps the clock running while the node is idle.
        clkgate_disable [0],
    }

    /// Gives a port's RN-Fs other logical IDs, in a build that clusters them.
    rw array por_mxp_p_ldid_override @ 0xa40 .array(6).group(5).set_by(Links).named("por_mxp_p#_ldid_override") {
        /// One for each device.
        req_ldid_field [11:0].lanes(4, 16),
        /// These replace the IDs of the build.
        req_ldid_override_enable [63],
    }

    /// Where the QoS of the requests from a port comes from.
    rw array por_mxp_p_qos_control @ 0xa80 .group(0).array(6).stride(0x20).named("por_mxp_p#_qos_control") {
        /// A regulator moves the QoS, to meet the target.
        lat_en [0],
        /// The requests' own QoS is replaced.
        qos_override_en [2],
        /// The target is a period between requests, not a latency.
        reg_mode [4],
        /// With a period as the target, the QoS rises while the requester is idle.
        pqv_mode [6],
        /// The QoS that the requests then get.
        qos_override [19:16],
    }

    /// The regulator's target.
    rw array por_mxp_p_qos_lat_tgt @ 0xa88 .group(0).array(6).stride(0x20).named("por_mxp_p#_qos_lat_tgt") {
        /// The target in cycles, or 0 for none.
        lat_tgt [11:0],
    }

    /// How fast the regulator acts.
    rw array por_mxp_p_qos_lat_scale @ 0xa90 .group(0).array(6).stride(0x20).named("por_mxp_p#_qos_lat_scale") {
        /// Its gain is an eighth, halved this many times.
        lat_scale [2:0],
    }

    /// The regulator's bounds.
    rw array por_mxp_p_qos_lat_range @ 0xa98 .group(0).array(6).stride(0x20).named("por_mxp_p#_qos_lat_range") {
        /// The lowest QoS.
        lat_min_qos [3:0],
        /// The highest QoS.
        lat_max_qos [11:8],
    }

    /// Takes a port's RN-Fs into and out of coherency.
    rw array por_mxp_p_syscoreq_ctl @ 0x1c00 .set_by(Power).array(6).stride(0x10).group(1).named("por_mxp_p#_syscoreq_ctl") {
        /// The device is to receive snoops and DVM operations.
        snpdvm_req [0].lanes(4, 1),
    }

    /// Whether a port's RN-Fs are in coherency.
    ro array por_mxp_p_syscoack_status @ 0x1c08 .status().array(6).stride(0x10).group(1).named("por_mxp_p#_syscoack_status") {
        /// The device receives snoops and DVM operations.
        snpdvm_ack [0].lanes(4, 1),
    }
}
