//! A bridge from the mesh to an AXI memory controller.

registers! {
    block Sbsx, known in ALL;

    /// Opens groups of the bridge's Secure registers to Non-secure accesses.
    rw reg por_sbsx_secure_register_groups_override @ 0x980 .secure() {
        /// The main controls.
        cfg_ctl [0],
        /// The Secure error record.
        ras_secure_access_override [7],
    }

    /// The request tracker occupancies at which the bridge reports each CBusy level.
    rw reg por_sbsx_cbusy_limit_ctl @ 0xa18 .secure().reset(0x48_3018) {
        /// Entries for level 1.
        cbusy_low_limit [7:0],
        /// Entries for level 2.
        cbusy_med_limit [15:8],
        /// Entries for level 3.
        cbusy_high_limit [23:16],
    }
}
