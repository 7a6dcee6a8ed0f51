//! What an RN-D has beyond the registers of an [RN-I](super::rni).

registers! {
    block RnD, known in ALL, set by Power;

    /// Takes the AXI ports into and out of the DVM domain.
    rw reg por_rnd_syscoreq_ctl @ 0x1c00 .secure() {
        /// The port is to receive DVM operations.
        dvmdomain_req [0].lanes(3, 1),
    }

    /// Whether the AXI ports are in the DVM domain.
    ro reg por_rnd_syscoack_status @ 0x1c08 .status().secure() {
        /// The port receives DVM operations.
        dvmdomain_ack [0].lanes(3, 1),
    }
}
