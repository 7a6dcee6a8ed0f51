//! A coherent home's quality of service: how four classes of request share its queue (POCQ).

registers! {
    block Home, known in ALL, set by Nobody;

    /// Entries that are kept for the snoop filter's evictions.
    rw reg por_hnf_qos_reservation @ 0xa88 .group(0).reset(0x1_0000_0000).only(R0_R1) {
        /// The number of entries.
        seq_qos_max_cnt [38:32],
    }

    /// Entries that are kept for each class. Each count must be below the most that its class may have.
    rw reg por_hnf_pocq_alloc_class_dedicated @ 0x1020 .group(0) {
        /// The entries for class 0. The spelling is Arm's.
        pocq_dedciated_class0 [7:0],
        /// The entries for class 1. The spelling is Arm's.
        pocq_dedciated_class1 [15:8],
        /// The entries for class 2. The spelling is Arm's.
        pocq_dedciated_class2 [23:16],
        /// The entries for class 3. The spelling is Arm's.
        pocq_dedciated_class3 [31:24],
    }

    /// The most entries that each class may have. They reset to shares of the queue's depth.
    rw reg por_hnf_pocq_alloc_class_max_allowed @ 0x1028 .group(0) {
        /// The entries for class 0.
        pocq_max_allowed_class0 [7:0].built(),
        /// The entries for class 1.
        pocq_max_allowed_class1 [15:8].built(),
        /// The entries for class 2.
        pocq_max_allowed_class2 [23:16].built(),
        /// The entries for class 3.
        pocq_max_allowed_class3 [31:24].built(),
    }

    /// The entries that each class still gets while others compete for them.
    rw reg por_hnf_pocq_alloc_class_contended_min @ 0x1030 .group(0).reset(0x808_0808) {
        /// The entries for class 0.
        pocq_contended_min_class0 [7:0],
        /// The entries for class 1.
        pocq_contended_min_class1 [15:8],
        /// The entries for class 2.
        pocq_contended_min_class2 [23:16],
        /// The entries for class 3.
        pocq_contended_min_class3 [31:24],
    }

    /// The most entries for what has no class.
    rw reg por_hnf_pocq_alloc_misc_max_allowed @ 0x1038 .group(0).reset(0x204).only(R3) {
        /// For incoming snoops.
        pocq_max_allowed_snpreq [7:0],
        /// For the snoop filter's evictions: 1 or 2.
        pocq_max_allowed_seq [15:8].up_to(2),
    }

    /// What decides a request's class.
    rw reg por_hnf_class_ctl @ 0x1040 .group(0).only(R3) {
        /// With 0 the request's QoS decides, and with 1 its opcode.
        rxreq_class_sel [2:0],
    }

    /// What decides a request's class, at the offset that r0 and r1 have.
    rw reg por_hnf_class_ctl_r1 @ 0x1038 .group(0).only(R0_R1).named("por_hnf_class_ctl") {
        /// With 0 the request's QoS decides, and with 1 its opcode.
        rxreq_class_sel [2:0],
    }

    /// The QoS values of each class.
    rw reg por_hnf_pocq_qos_class_ctl @ 0x1048 .group(0).reset(0x70b8_ecff).only(R3) {
        /// The lowest QoS of class 0.
        pocq_class0_qos_min [3:0],
        /// The highest QoS of class 0.
        pocq_class0_qos_max [7:4],
        /// The lowest QoS of class 1.
        pocq_class1_qos_min [11:8],
        /// The highest QoS of class 1.
        pocq_class1_qos_max [15:12],
        /// The lowest QoS of class 2.
        pocq_class2_qos_min [19:16],
        /// The highest QoS of class 2.
        pocq_class2_qos_max [23:20],
        /// The lowest QoS of class 3.
        pocq_class3_qos_min [27:24],
        /// The highest QoS of class 3.
        pocq_class3_qos_max [31:28],
    }

    /// The QoS values of each class, at the offset that r0 and r1 have.
    rw reg por_hnf_pocq_qos_class_ctl_r1 @ 0x1040 .group(0).reset(0x70b8_ecff).only(R0_R1).named("por_hnf_pocq_qos_class_ctl") {
        /// The lowest QoS of class 0.
        pocq_class0_qos_min [3:0],
        /// The highest QoS of class 0.
        pocq_class0_qos_max [7:4],
        /// The lowest QoS of class 1.
        pocq_class1_qos_min [11:8],
        /// The highest QoS of class 1.
        pocq_class1_qos_max [15:12],
        /// The lowest QoS of class 2.
        pocq_class2_qos_min [19:16],
        /// The highest QoS of class 2.
        pocq_class2_qos_max [23:20],
        /// The lowest QoS of class 3.
        pocq_class3_qos_min [27:24],
        /// The highest QoS of class 3.
        pocq_class3_qos_max [31:28],
    }

    /// Weights in the choice of the next request to serve.
    rw reg por_hnf_class_pocq_arb_weight_ctl @ 0x1050 .group(0) {
        /// The weight of class 0.
        pocq_arb_class0_weight [4:0],
        /// The weight of class 1.
        pocq_arb_class1_weight [12:8],
        /// The weight of class 2.
        pocq_arb_class2_weight [20:16],
        /// The weight of class 3.
        pocq_arb_class3_weight [28:24],
        /// The weight of the snoop filter's evictions.
        pocq_arb_seq_weight [36:32],
        /// The weight of everything else.
        pocq_arb_other_weight [44:40],
    }

    /// Weights in the choice of the next retried request to admit.
    rw reg por_hnf_class_retry_weight_ctl @ 0x1058 .group(0) {
        /// The weight of class 0.
        retry_class0_weight [4:0],
        /// The weight of class 1.
        retry_class1_weight [12:8],
        /// The weight of class 2.
        retry_class2_weight [20:16],
        /// The weight of class 3.
        retry_class3_weight [28:24],
    }

    /// Weights by which what has no class enters the queue, in two rounds.
    rw reg por_hnf_pocq_misc_retry_weight_ctl @ 0x1060 .group(0).only(R3) {
        /// The weight of incoming snoops, in the second round.
        pocq_l2_snpreq_weight [4:0],
        /// The weight of the first round's winner.
        pocq_l2_otherreq_weight [12:8],
        /// The weight of the snoop filter's evictions of this chip's lines.
        pocq_l1_seq_hbtreq_weight [20:16],
        /// The weight of the snoop filter's evictions of other chips' lines.
        pocq_l1_seq_lbtreq_weight [28:24],
        /// The weight of flushes.
        pocq_l1_flushreq_weight [36:32],
        /// The weight of the rest, such as debug reads.
        pocq_l1_otherreq_weight [44:40],
    }
}
