//! A bridge from the mesh to an AXI memory controller.

registers! {
    block Sbsx, known in ALL, set by Nobody;

    /// Opens groups of the bridge's Secure registers to Non-secure accesses.
    rw reg por_sbsx_secure_register_groups_override @ 0x980 .secure() {
        /// The main controls.
        cfg_ctl [0],
        /// The Secure error record.
        ras_secure_access_override [7],
    }

    /// Main controls.
    rw reg por_sbsx_cfg_ctl @ 0xa00 .group(0) {
        /// Cache maintenance does not complete early.
        disable_early_cmo_comp [0],
        /// WriteZero is not used on AXI.
        disable_write_zero [1],
        /// Prefetch hints are not passed on.
        disable_prefetch [2],
        /// Cache maintenance is not passed on.
        disable_cmo_prop [3],
        /// Cache maintenance that is combined with a write is not passed on.
        disable_wr_plus_cmo_prop [4].only(R3),
        /// A Non-cacheable write completes at memory, whatever it asks for.
        force_ncacheable_write_late_comp [4].only(R0_R1),
        /// A cacheable write completes at memory, whatever it asks for.
        force_cacheable_write_late_comp [5].only(R0_R1),
        /// A Non-cacheable write, other than a CopyBack, completes at memory.
        force_ncacheable_ncpybk_wr_late_comp [5].only(R3),
        /// A cacheable write, other than a CopyBack, completes at memory.
        force_cacheable_ncpybk_wr_late_comp [6].only(R3),
    }

    /// Auxiliary controls.
    rw reg por_sbsx_aux_ctl @ 0xa08 .secure() {
        /// Keeps the clock running while the node is idle.
        clkgate_disable [0],
    }

    /// The request tracker occupancies at which the bridge reports each CBusy level.
    rw reg por_sbsx_cbusy_limit_ctl @ 0xa18 .set_by(CBusy).secure().reset(0x48_3018) {
        /// Entries for level 1.
        cbusy_low_limit [7:0],
        /// Entries for level 2.
        cbusy_med_limit [15:8],
        /// Entries for level 3.
        cbusy_high_limit [23:16],
    }
}
