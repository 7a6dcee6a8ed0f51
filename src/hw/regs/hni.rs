//! An I/O home: an HN-I, or an HN-P for PCIe.

registers! {
    block HnI, known in ALL;

    /// How the home was built. Every field moves or widens in r3.
    ro reg por_hni_unit_info @ 0x900 .reset(0x1010_1000_1010_2020).reset_in_r3(0x10_0040_2008_0020).only(R1_TO_R3) {
        /// Exclusive monitors.
        num_excl_r1 [7:0].only(R1),
        /// Outstanding AXI requests.
        num_ax_reqs_r1 [15:8].only(R1),
        /// Write data buffers.
        num_wr_data_buf_r1 [20:16].only(R1),
        /// The width of AXI data.
        axdata_width_r1 [25:24].only(R1),
        /// AXI stream interfaces.
        a4s_num_r1 [27:26].only(R1),
        /// AXI data can be poisoned.
        axdata_poison_en_r1 [28].only(R1),
        /// AXI requests carry MPAM labels.
        ax_mpam_en_r1 [29].only(R1),
        /// There is a bridge to the utility bus.
        pab_en_r1 [30].only(R1),
        /// That bridge's logical ID.
        pab_logicalid_r1 [38:31].only(R1),
        /// An HN-P's outstanding peer-to-peer writes.
        num_hnp_wr_ax_reqs [46:39].only(R1),
        /// An HN-P's outstanding peer-to-peer reads.
        num_hnp_rd_ax_reqs [55:47].only(R1),
        /// An HN-P's peer-to-peer write buffers.
        num_hnp_wr_wr_data_buf [61:56].only(R1),
        /// Exclusive monitors.
        num_excl [9:0].only(R3),
        /// Request tracker entries.
        num_rrt_reqs [23:16].only(R3),
        /// Outstanding AXI requests.
        num_ax_reqs [33:24].only(R3),
        /// Write data buffers.
        num_wr_data_buf [41:34].only(R3),
        /// The width of AXI data.
        axdata_width [49:48].only(R3),
        /// AXI stream interfaces.
        a4s_num [51:50].only(R3),
        /// AXI data can be poisoned.
        axdata_poison_en [52].only(R3),
        /// AXI requests carry MPAM labels.
        ax_mpam_en [53].only(R3),
        /// There is a bridge to the utility bus.
        pab_en [54].only(R3),
        /// That bridge's logical ID.
        pab_logicalid [63:56].only(R3),
    }

    /// Opens groups of the home's Secure registers to Non-secure accesses.
    rw reg por_hni_secure_register_groups_override @ 0x980 .secure() {
        /// The main controls.
        cfg_ctl [0],
        /// The ordering regions.
        sam [1],
        /// The Secure error record.
        ras_secure_access_override [7],
    }

    /// Main controls.
    rw reg por_hni_cfg_ctl @ 0xa00 .group(0).reset(0x1).only(R1_TO_R3) {
        /// A coherent request is an error.
        reqerr_cohreq_en [0],
        /// Posted writes get their credits first.
        crdgnt_priority_posted_en [1],
        /// An HN-P does not treat an exclusive as an error.
        disable_hnp_excl_err [2],
    }
}
