//! The tag unit of a memory bridge with tagging (MTSX). The fields' comments rest on their names.

registers! {
    block Mtsx, known in ALL, set by Nobody;

    /// Opens groups of the unit's Secure registers to Non-secure accesses.
    rw reg por_mtu_secure_register_groups_override @ 0x980 .secure() {
        /// The main controls.
        cfg_ctl [0],
        /// Debug reads of the tag cache.
        tc_dbgrd [1],
        /// The Secure error record.
        ras_secure_access_override [7],
    }

    /// Main controls.
    rw reg por_mtu_cfg_ctl @ 0xa00 .group(0) {
        /// Writes of tags have their QoS replaced.
        mtu_axi_wr_qos_override_en [0],
        /// The QoS that writes of tags then get.
        mtu_axi_wr_qos_override_value [4:1],
        /// Reads of tags have their QoS replaced.
        mtu_axi_rd_qos_override_en [5],
        /// The QoS that reads of tags then get.
        mtu_axi_rd_qos_override_value [9:6],
        /// A tag whose address is out of range is an error.
        mtu_tag_pa_out_of_range_chk_en [10],
        /// Cache maintenance does not complete early.
        mtu_cmo_late_comp_en [11],
        /// The tag cache follows a request's hint on whether to allocate.
        mtu_req_alloc_hint_en [12],
    }

    /// Auxiliary controls.
    rw reg por_mtu_aux_ctl @ 0xa08 .secure().reset(0x8) {
        /// Runs without the tag cache. Change it only at boot.
        no_tc_mode [0],
        /// Nothing new enters the tag cache.
        no_fill_mode [1],
        /// How much of the queue a flush may take, encoded.
        tc_flush_tcq_limit [3:2],
        /// Tags are not forwarded from one request's buffer to another request.
        tdb_fwd_disable [4],
        /// Prefetch hints do not allocate in the tag cache.
        prefetchtgt_tc_alloc_disable [5],
        /// The unit gives no error responses.
        mtu_nderr_disable [6],
        /// Keeps the clock running while the node is idle.
        mtu_cg_disable [7],
    }
}
