//! An I/O requester. An RN-D has these registers too.

registers! {
    block RnI, known in ALL, set by Nobody;

    /// How the requester was built.
    ro reg por_rni_unit_info @ 0x900 .reset(0x80_0120_0180_8020).reset_in_r0(0x20_0120_0180_8020).twin(Block::RnD, "por_rnd_unit_info") {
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
        a4s_num [43:42],
        /// The logical ID of the first stream interface.
        a4s_logicalid_base [53:44].only(R1_TO_R3),
        /// Buffers for the results of atomics.
        num_atomic_bufs [63:54].only(R1_TO_R3),
        /// Buffers for the results of atomics.
        num_atomic_bufs_r0 [61:52].only(R0),
        /// The logical ID of the first stream interface.
        a4s_logicalid_base_r0 [51:44].only(R0),
        /// AXI requests carry a loopback field.
        ax_loopback_en [62].only(R0),
        /// AXI requests carry MPAM labels.
        ax_mpam_en [63].only(R0),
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

    /// Main controls.
    rw reg por_rni_cfg_ctl @ 0xa00 .group(0).reset(0x2_0020_1c41).reset_in_r0(0x2_0020_1c01).reset_in_r3(0xd_0002_0020_1c41)
        .twin(Block::RnD, "por_rnd_cfg_ctl") {
        /// Requests at QoS 15 go before the others.
        qpc_en [0],
        /// A request waits for the completion of one that it depends on.
        wfc [1],
        /// Ordered writes are not streamed.
        dis_wr_stream [2],
        /// Every read takes its buffer before it is sent.
        force_prealloc_rdb [3],
        /// With `qpc_en`, keeps a tracker entry for QoS 15.
        qpc15_entry_rsv_en [4],
        /// A PCIe controller is behind the requester. It must be set if one is.
        pcie_mstr_present [5],
        /// Ordered Non-cacheable writes are not streamed.
        dis_ncwr_stream [6].only(R0),
        /// No tracker entries are kept for each port.
        dis_port_token [6].only(R1_TO_R3),
        /// Retries do not slow tunnelled writes down.
        dis_tunneled_req_throttling [7],
        /// The weight of retried reads against retried writes.
        rrt_crdgnt_weight [10:8],
        /// The data of one line of Normal memory is not interleaved with other data.
        rdata_64byt_nointv_en [11],
        /// The weight of retried writes against retried reads.
        wrt_crdgnt_weight [14:12],
        /// Reads in flight.
        max_rrt_outstd_chitxn_cnt [25:16],
        /// Writes in flight.
        max_wrt_outstd_chitxn_cnt [37:28],
        /// I/O homes and gateways are not given a write's AXI ID, and do not order by it.
        dis_awid_to_hni_hnp_cxra [38],
        /// The home is not told when a write has every byte.
        dis_be_all_ones_hint [39].only(R0),
        /// A ReadOnce of less than a line never becomes a ReadNoSnp.
        dis_subcacheline_rdonce_conv [41].only(R0),
        /// Towards a gateway, a ReadOnce of less than a line becomes a ReadNoSnp.
        en_subcacheline_rdonce_conv_to_cxra [42],
        /// This chip's number, which traffic to another chip's I/O homes needs.
        chip_id [46:43].only(R3).up_to(3),
        /// A write on this chip is cancelled after about 2000 cycles times two to this power.
        local_wrdc_timeout [49:47].only(R3).up_to(4),
        /// A write to another chip is cancelled after about 2000 cycles times two to this power.
        remote_wrdc_timeout [52:50].only(R3).up_to(4),
    }

    /// Auxiliary controls.
    rw reg por_rni_aux_ctl @ 0xa08 .secure().reset(0x4012).reset_in_r0(0x2_4012).reset_in_r3(0x400_4012)
        .twin(Block::RnD, "por_rnd_aux_ctl") {
        /// Keeps the clock running while the node is idle.
        cg_disable [0],
        /// Reads may take the bypass at the AXI port.
        ar_byp_en [1],
        /// A port keeps its turn for a whole burst.
        park_port_arb_ptr [2],
        /// What is behind the requester supports check bits.
        upstrm_datcheck_en [4],
        /// Ordered stashes are not streamed.
        dis_stash_wr_stream [5],
        /// Ordered writes to an HN-I are not streamed.
        dis_hni_wr_stream [6],
        /// Ordered writes to a PCIe gateway are not streamed.
        dis_pci_cxra_wr_stream [7],
        /// Ordered writes are not streamed if they are Device, exclusive, or forbid an early
        /// acknowledgement.
        dis_misc_wr_stream [8],
        /// A streamed write's data waits for all earlier writes to complete.
        en_wrstream_data_dispatch_on_prior_completions [9],
        /// The first write to another kind of target is not streamed.
        dis_wr_stream_on_tgttype_mismatch [10],
        /// Every write is sent as a partial one.
        never_send_wr_full_op [11],
        /// The tunnelled writes of a burst do not free their entries early.
        dis_tnl_burst_early_dealloc_opt [12],
        /// Read data is not returned in chunks.
        dis_data_chunking [13],
        /// Streamed writes are ordered by their data, not by CompAck.
        dis_compack_on_writes [14],
        /// Read requests do not take the bypass.
        dis_rreq_bypass [15],
        /// Read data does not take the bypass.
        dis_rdata_bypass [16],
        /// No tracker entries are kept for each port.
        dis_port_token [17].only(R0),
        /// Serialised writes to a gateway take three hops, not two.
        dis_ra_2hop_serial_wr_opt [17].only(R3),
        /// One slice of the read tracker may starve another of credits.
        dis_pcrdgnt_bank_starv_prot [18].only(R3),
        /// Incoming data is held back while no buffer is free.
        rxdat_bp_en [18].only(R0_R1),
        /// The size of a write in a 32-byte burst is not optimised.
        dis_size_optimization_for_32B_incr [19],
        /// Ordered writes to an HN-P are not streamed.
        dis_hnp_wr_stream [20],
        /// Reads from a PCIe gateway are not sent as bursts.
        dis_pci_cxra_rd_burst [21],
        /// Reads from an HN-P are not sent as bursts.
        dis_hnp_rd_burst [22],
        /// A ReadOnce of less than a line never becomes a ReadNoSnp.
        dis_subcacheline_rdonce_conv [23].only(R1_TO_R3),
        /// The home is not told when a write has every byte.
        dis_be_all_ones_hint [24].only(R1_TO_R3),
        /// Ordered Non-cacheable writes are not streamed.
        dis_ncwr_stream [25].only(R1_TO_R3),
        /// PCIe traffic passes the local cache of other chips' memory by.
        dis_pcie_to_lcn [26].only(R3),
        /// The widest interleave at which writes to a PCIe gateway are tunnelled: 0x3f for 64 bytes, 0x3e for 128, and so on.
        clstr_intlv_mask [32:27].only(R3),
        /// Writes that are meant for a PCIe gateway are not tunnelled.
        dis_pci_cxra_logical_tgt_2hop [33].only(R3),
        /// Writes that pass through a PCIe gateway to a coherent home are not tunnelled.
        dis_hnf_logical_tgt_2hop [34].only(R3),
        /// ReadOnce is not sent as a burst.
        dis_readonce_rd_burst [35].only(R3),
    }

    /// Controls each AXI port.
    rw array por_rni_s_port_control @ 0xa10 .group(1).array(3)
        .named("por_rni_s#_port_control").twin(Block::RnD, "por_rnd_s#_port_control") {
        /// The bits of the AXI ID that decide the low bit of the processor ID.
        lpid_mask [10:0],
        /// Read tracker entries that are kept for the port, in each slice.
        rd_token_r1 [17:11].only(R0_R1),
        /// Read tracker entries that are kept for the port, in each slice.
        rd_token [18:11].only(R3),
        /// Write tracker entries that are kept for the port.
        wr_token_r1 [24:18].only(R0_R1),
        /// Write tracker entries that are kept for the port.
        wr_token [26:19].only(R3),
        /// The data of its reads is not interleaved.
        dis_data_interleaving_r1 [25].only(R0_R1),
        /// No two of its reads in flight share an ID. Bursts of reads need this.
        sends_ar_unq_id_r1 [26].only(R0_R1),
        /// The data of its reads is not interleaved.
        dis_data_interleaving [27].only(R3),
        /// Something on the port, such as an SMMU or a GIC, walks tables. It must be set if so.
        tablewalk_mstr_present_r1 [27].only(R0_R1),
        /// No two of its reads in flight share an ID. Bursts of reads need this.
        sends_ar_unq_id [28].only(R3),
        /// Something on the port, such as an SMMU or a GIC, walks tables. It must be set if so.
        tablewalk_mstr_present [29].only(R3),
        /// A device on the port that walks tables, and is not PCIe, also writes. It must be set if
        /// so.
        its_mstr_present [30].only(R3),
    }

    /// Where the QoS of each port's requests comes from.
    rw array por_rni_s_qos_control @ 0xa80 .group(3).array(3).stride(0x20)
        .named("por_rni_s#_qos_control").twin(Block::RnD, "por_rnd_s#_qos_control") {
        /// A regulator moves the QoS of writes, to meet the target.
        aw_lat_en [0],
        /// A regulator moves the QoS of reads, to meet the target.
        ar_lat_en [1],
        /// The QoS of writes is replaced.
        aw_qos_override_en [2],
        /// The QoS of reads is replaced.
        ar_qos_override_en [3],
        /// The target for writes is a period between them, not a latency.
        aw_reg_mode [4],
        /// The target for reads is a period between them, not a latency.
        ar_reg_mode [5],
        /// With a period as the target, the QoS of writes rises while the port is idle.
        aw_pqv_mode [6],
        /// With a period as the target, the QoS of reads rises while the port is idle.
        ar_pqv_mode [7],
        /// The QoS that writes then get.
        aw_qos_override [19:16],
        /// The QoS that reads then get.
        ar_qos_override [23:20],
    }

    /// The regulators' targets.
    rw array por_rni_s_qos_lat_tgt @ 0xa88 .group(3).array(3).stride(0x20)
        .named("por_rni_s#_qos_lat_tgt").twin(Block::RnD, "por_rnd_s#_qos_lat_tgt") {
        /// The target for writes in cycles, or 0 for none.
        aw_lat_tgt [11:0],
        /// The target for reads in cycles, or 0 for none.
        ar_lat_tgt [27:16],
    }

    /// How fast the regulators act.
    rw array por_rni_s_qos_lat_scale @ 0xa90 .group(3).array(3).stride(0x20)
        .named("por_rni_s#_qos_lat_scale").twin(Block::RnD, "por_rnd_s#_qos_lat_scale") {
        /// The gain for writes is a 32nd, halved this many times.
        aw_lat_scale [2:0],
        /// The gain for reads is a 32nd, halved this many times.
        ar_lat_scale [10:8],
    }

    /// The regulators' bounds.
    rw array por_rni_s_qos_lat_range @ 0xa98 .group(3).array(3).stride(0x20)
        .named("por_rni_s#_qos_lat_range").twin(Block::RnD, "por_rnd_s#_qos_lat_range") {
        /// The lowest QoS of writes.
        aw_lat_min_qos [3:0],
        /// The highest QoS of writes.
        aw_lat_max_qos [11:8],
        /// The lowest QoS of reads.
        ar_lat_min_qos [19:16],
        /// The highest QoS of reads.
        ar_lat_max_qos [27:24],
    }
}
