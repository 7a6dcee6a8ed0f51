//! An I/O home: an HN-I, or an HN-P for PCIe.

registers! {
    block HnI, known in ALL, set by Nobody;

    /// How the home was built. Every field moves or widens in r3.
    ro reg por_hni_unit_info @ 0x900 .reset(0x1010_1000_1010_2020).reset_in_r3(0x10_0040_2008_0020) {
        /// Exclusive monitors.
        num_excl_r1 [7:0].only(R0_R1),
        /// Outstanding AXI requests.
        num_ax_reqs_r1 [15:8].only(R0_R1),
        /// Write data buffers.
        num_wr_data_buf_r1 [20:16].only(R0_R1),
        /// The width of AXI data.
        axdata_width_r1 [25:24].only(R0_R1),
        /// AXI stream interfaces.
        a4s_num_r1 [27:26].only(R0_R1),
        /// AXI data can be poisoned.
        axdata_poison_en_r1 [28].only(R0_R1),
        /// AXI requests carry MPAM labels.
        ax_mpam_en_r1 [29].only(R0_R1),
        /// There is a bridge to the utility bus.
        pab_en_r1 [30].only(R0_R1),
        /// The logical ID of the bridge to the utility bus.
        pab_logicalid_r1 [38:31].only(R0_R1),
        /// An HN-P's outstanding peer-to-peer writes.
        num_hnp_wr_ax_reqs [46:39].only(R0_R1),
        /// An HN-P's outstanding peer-to-peer reads.
        num_hnp_rd_ax_reqs [55:47].only(R0_R1),
        /// An HN-P's peer-to-peer write buffers.
        num_hnp_wr_wr_data_buf [61:56].only(R0_R1),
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
        /// The logical ID of the bridge to the utility bus.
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
    rw reg por_hni_cfg_ctl @ 0xa00 .group(0).reset(0x1) {
        /// A coherent request is an error.
        reqerr_cohreq_en [0],
        /// Posted writes get their credits first.
        crdgnt_priority_posted_en [1],
        /// An HN-P does not treat an exclusive as an error.
        disable_hnp_excl_err [2],
    }

    /// Auxiliary controls.
    rw reg por_hni_aux_ctl @ 0xa08 .secure() {
        /// Keeps the clock running while the node is idle.
        cg_disable [0],
        /// Something else reads the memory behind the home, by another path.
        side_reader_for_phymem_present [4],
        /// Writes from RN-Is are not tunnelled. Set `dis_hni_wr_stream` in those first.
        tnl_disable [8],
        /// The writes of a burst, up to its last, do not complete early.
        rni_intm_burst_early_comp_disable [12],
        /// An HN-P does not chain peer-to-peer writes by their AXI ID.
        disable_axid_chaining_p2p_wr [13],
    }

    /// How the home orders the addresses that are in none of its other regions.
    rw reg por_hni_sam_addrregion0_cfg @ 0xc00 .group(1).reset(0x6000_0000_0000_003f) {
        /// Accesses keep their order within blocks of 4 KiB times two to this power.
        order_region_size [5:0],
        /// It is ordered as memory is, not as a device.
        physical_mem_en [58],
        /// Writes go one at a time.
        ser_all_wr [59],
        /// Device-nGnRnE writes go one at a time.
        ser_devne_wr [60],
        /// The home gives a read's receipt early.
        pos_early_rdack_en [61],
        /// The home completes a write before the device has.
        pos_early_wr_comp_en [62],
    }

    /// Regions 1 to 3, at indexes 0 to 2, each with an order of its own.
    rw array por_hni_sam_addrregion_cfg @ 0xc08 .group(1).reset(0x6000_0000_0000_0000).array(3).numbered_from(1).named("por_hni_sam_addrregion#_cfg") {
        /// Accesses keep their order within blocks of 4 KiB times two to this power.
        order_region_size [5:0],
        /// The region is 4 KiB times two to this power.
        addr_region_size [13:8],
        /// Its first address, aligned to its size, in units of 4 KiB.
        base_addr [55:16],
        /// It is ordered as memory is, not as a device.
        physical_mem_en [58],
        /// Writes go one at a time.
        ser_all_wr [59],
        /// Device-nGnRnE writes go one at a time.
        ser_devne_wr [60],
        /// The home gives a read's receipt early.
        pos_early_rdack_en [61],
        /// The home completes a write before the device has.
        pos_early_wr_comp_en [62],
        /// The region is in use.
        valid [63],
    }
}
