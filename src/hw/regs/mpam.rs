//! A home's MPAM pages. The Secure and the Non-secure page have the same layout and their own
//! contents; no register of the Non-secure page is Secure.

registers! {
    block MpamSecure, known in ALL, set by Mpam;

    /// Opens the Secure page to Non-secure accesses.
    rw reg por_hnf_mpam_s_secure_register_groups_override @ 0x980 .set_by(Nobody).secure() {
        /// All of its controls and monitors.
        mpam [6],
    }

    /// Features, and the Non-secure limits (in either page).
    ro reg mpam_idr @ 0x1000 .reset(0x1_000f).named("por_hnf_s_mpam_idr").twin(Block::MpamNonSecure, "por_hnf_mpam_idr") {
        /// The highest Non-secure PARTID.
        partid_max [15:0],
        /// The highest Non-secure monitoring group.
        pmg_max [23:16],
        /// Capacity can be limited.
        has_ccap_part [24],
        /// Portions can be assigned.
        has_cpor_part [25],
        /// Bandwidth can be limited.
        has_mbw_part [26],
        /// Priorities can be assigned.
        has_pri_part [27],
        /// There are vendor features.
        has_impl_idr [29],
        /// There are monitors.
        has_msmon [30],
        /// PARTIDs are mapped to fewer internal ones.
        has_partid_nrw [31],
    }

    /// The Secure limits.
    ro reg mpam_sidr @ 0x1008 .secure().reset(0x1_000f).named("por_hnf_mpam_sidr") {
        /// The highest Secure PARTID.
        s_partid_max [15:0],
        /// The highest Secure monitoring group.
        s_pmg_max [23:16],
    }

    /// Who made the component.
    ro reg mpam_iidr @ 0x1018 .reset(0x43b).named("por_hnf_s_mpam_iidr").twin(Block::MpamNonSecure, "por_hnf_mpam_iidr") {
        /// The maker's JEP106 code.
        implementer [11:0],
        /// The minor revision.
        revision [15:12],
        /// The major revision.
        variant [19:16],
        /// The product number.
        productid [31:20],
    }

    /// The version of the MPAM architecture.
    ro reg mpam_aidr @ 0x1020 .reset(0x10).named("por_hnf_s_mpam_aidr").twin(Block::MpamNonSecure, "por_hnf_mpam_aidr") {
        /// The minor version.
        arch_minor_rev [3:0],
        /// The major version.
        arch_major_rev [7:4],
    }

    /// How the cache divides into portions.
    ro reg mpam_cpor_idr @ 0x1030 .reset(16).named("por_hnf_s_mpam_cpor_idr").twin(Block::MpamNonSecure, "por_hnf_mpam_cpor_idr") {
        /// The number of portions.
        cpbm_wd [15:0],
    }

    /// How finely capacity is limited.
    ro reg mpam_ccap_idr @ 0x1038 .reset(7).reset_in_r0(6).named("por_hnf_s_mpam_ccap_idr").twin(Block::MpamNonSecure, "por_hnf_mpam_ccap_idr") {
        /// Bits in the fraction.
        cmax_wd [5:0],
    }

    /// Which monitors there are.
    ro reg mpam_msmon_idr @ 0x1080 .reset(0x8000_0000).named("por_hnf_s_mpam_msmon_idr").twin(Block::MpamNonSecure, "por_hnf_mpam_msmon_idr") {
        /// Cache occupancy.
        msmon_csu [16],
        /// Bandwidth.
        msmon_mbwu [17],
        /// Software can trigger a capture.
        has_local_capt_evnt [31],
    }

    /// The occupancy monitors.
    ro reg mpam_csumon_idr @ 0x1088 .reset(0x8000_0004).named("por_hnf_s_mpam_csumon_idr").twin(Block::MpamNonSecure, "por_hnf_mpam_csumon_idr") {
        /// How many occupancy monitors there are.
        num_mon [15:0],
        /// Their values can be captured. Arm's definitions disagree on this, so do not rely on it.
        has_capture [31],
    }

    /// Error control.
    rw reg mpam_ecr @ 0x10f0 .group(6).named("por_hnf_s_mpam_ecr").twin(Block::MpamNonSecure, "por_hnf_ns_mpam_ecr") {
        /// An error raises an interrupt.
        inten [0],
    }

    /// The latest error. Write 0 to clear it.
    rw reg mpam_esr @ 0x10f8 .group(6).named("por_hnf_s_mpam_esr").twin(Block::MpamNonSecure, "por_hnf_ns_mpam_esr") {
        /// The PARTID or monitor at fault.
        partid_mon [15:0],
        /// The monitoring group at fault.
        pmg [23:16],
        /// What went wrong, or 0.
        errcode [27:24],
        /// An earlier error was overwritten.
        ovrwr [31],
    }

    /// Chooses the PARTID that `mpamcfg_cmax` and `mpamcfg_cpbm` show.
    rw reg mpamcfg_part_sel @ 0x1100 .group(6).named("por_hnf_s_mpamcfg_part_sel").twin(Block::MpamNonSecure, "por_hnf_ns_mpamcfg_part_sel") {
        /// The PARTID.
        partid_sel [15:0],
        /// It is an internal one. The CMN-700 has none.
        internal [16],
    }

    /// The most of the cache that the chosen PARTID may fill.
    rw reg mpamcfg_cmax @ 0x1108 .group(6).reset(0xfe00).reset_in_r0(0xfc00).named("por_hnf_s_mpamcfg_cmax").twin(Block::MpamNonSecure, "por_hnf_ns_mpamcfg_cmax") {
        /// A binary fraction.
        cmax [15:9].only(R1_TO_R3),
        /// A binary fraction, one bit shorter.
        cmax_r0 [15:10].only(R0),
    }

    /// Chooses the monitor that the `msmon` registers show.
    rw reg msmon_cfg_mon_sel @ 0x1800 .group(6).named("por_hnf_s_msmon_cfg_mon_sel").twin(Block::MpamNonSecure, "por_hnf_ns_msmon_cfg_mon_sel") {
        /// The monitor.
        mon_sel [15:0],
    }

    /// Whose lines the chosen monitor counts.
    rw reg msmon_cfg_csu_flt @ 0x1810 .group(6).named("por_hnf_s_msmon_cfg_csu_flt").twin(Block::MpamNonSecure, "por_hnf_ns_msmon_cfg_csu_flt") {
        /// The PARTID.
        partid [15:0],
        /// The monitoring group.
        pmg [23:16],
    }

    /// Controls the chosen monitor.
    rw reg msmon_cfg_csu_ctl @ 0x1818 .group(6).reset(0x43).named("por_hnf_s_msmon_cfg_csu_ctl").twin(Block::MpamNonSecure, "por_hnf_ns_msmon_cfg_csu_ctl") {
        /// 0x43, for an occupancy monitor.
        ctl_type [7:0],
        /// Only lines of the filter's PARTID count.
        match_partid [16],
        /// Only lines of the filter's group count.
        match_pmg [17],
        /// A variety of the type; unused.
        subtype [23:20],
        /// The value freezes when it overflows.
        oflow_frz [24],
        /// An overflow raises an interrupt.
        oflow_intr [25],
        /// The value has overflowed.
        oflow_status [26],
        /// A capture resets the value.
        capt_reset [27],
        /// The event that triggers a capture.
        capt_evnt [30:28],
        /// The monitor runs.
        ctl_en [31],
    }

    /// The chosen monitor's value.
    rw reg msmon_csu @ 0x1840 .group(6).named("por_hnf_s_msmon_csu").twin(Block::MpamNonSecure, "por_hnf_ns_msmon_csu") {
        /// Bytes of this home's cache.
        value [30:0],
        /// The value is not ready.
        nrdy [31],
    }

    /// The portions of the cache in which the chosen PARTID may allocate.
    rw reg mpamcfg_cpbm @ 0x2000 .group(6).reset(0xffff).named("por_hnf_s_mpamcfg_cpbm").twin(Block::MpamNonSecure, "por_hnf_ns_mpamcfg_cpbm") {
        /// A bit for each portion. Zero is illegal.
        cpbm [15:0],
    }
}
