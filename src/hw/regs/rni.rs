//! An I/O requester. An RN-D has these registers too.

registers! {
    block RnI, known in ALL;

    /// How the requester was built.
    ro reg por_rni_unit_info @ 0x900 .reset(0x80_0120_0180_8020).twin(Block::RnD, "por_rnd_unit_info") {
        /// Write tracker entries.
        num_wr_reqs [9:0],
        /// Read tracker entries.
        num_rd_reqs [19:10],
        /// Read data buffers.
        num_rd_bufs [29:20],
        /// The width of AXI data.
        ax_data_width [39:30],
        /// AXI data can be poisoned.
        ax_datapoison_en [40],
        /// A read takes its buffer before it is sent.
        force_rdb_prealloc [41],
        /// AXI stream interfaces.
        a4s_num [43:42].only(R1_TO_R3),
        /// The logical ID of the first of them.
        a4s_logicalid_base [53:44].only(R1_TO_R3),
        /// Buffers for the results of atomics.
        num_atomic_bufs [63:54].only(R1_TO_R3),
        /// Buffers for the results of atomics.
        num_atomic_bufs_r0 [61:52].only(R0),
    }

    /// Opens groups of the requester's Secure registers to Non-secure accesses.
    rw reg por_rni_secure_register_groups_override @ 0x980 .secure().twin(Block::RnD, "por_rnd_secure_register_groups_override") {
        /// The main controls.
        cfg_ctl [0],
        /// The AXI port controls.
        port_ctrl [1],
        /// MPAM overrides.
        mpam_ctrl [2],
        /// Quality of service.
        qos_ctrl [3],
    }
}
