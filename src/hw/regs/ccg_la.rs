//! A gateway's link agent, which carries its request and home agents' packets.

registers! {
    block CcgLa, known in R1_TO_R3;

    /// Opens groups of the agent's Secure registers to Non-secure accesses.
    rw reg por_ccla_secure_register_groups_override @ 0x988 .secure() {
        /// The main controls.
        cfg_ctl [0],
        /// The agent-to-link table.
        linkid_ctl [2],
        /// The agent-to-port table.
        portid_ctl [3],
        /// The CXL link layer.
        cxllink_ctl [4],
        /// The direct link.
        ull_ctl [5],
        /// CXL error injection.
        cxlerrinj_ctl [6],
        /// The Secure error record.
        ras_secure_access_override [7],
    }

    /// Controls a direct link: two link agents with no controller between them.
    rw reg por_ccla_ull_ctl @ 0xe20 .group(5) {
        /// Starts the exchange that brings the link up.
        send_vd_init [0],
        /// The link is direct. Set this first.
        ull_to_ull_en [1],
    }

    /// The state of a direct link.
    ro reg por_ccla_ull_status @ 0xe28 .status().group(5) {
        /// The sending side runs.
        tx_ull_state [0],
        /// The receiving side runs.
        rx_ull_state [1],
    }
}
