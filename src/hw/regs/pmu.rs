//! Event selection in each node, and the local counters in each crosspoint.
//!
//! A node drives four event lines, chosen by its selector's four slots. Local counter `k` of the
//! crosspoint can take line `k` of any device on it. The monitor's registers are indexed by DTM:
//! only the first exists unless the mesh has one for each pair of ports.

registers! {
    block Xp, known in ALL, set by Diagnostics;

    /// Selects the events of a node that has no filter for them.
    rw reg pmu_event_sel @ 0x2000 .among(&[Block::HnI, Block::Sbsx, Block::Mtsx, Block::RnI, Block::RnD]) {
        /// The event in each slot, or 0.
        pmu_event_id [5:0].lanes(4, 8),
    }

    /// Selects the events of an HN-P's peer-to-peer slice.
    rw reg por_hnp_pmu_event_sel @ 0x2008 .of(Block::HnI) {
        /// The event in each slot, or 0.
        pmu_event_id [5:0].lanes(4, 8),
    }

    /// Selects a DVM node's events.
    rw reg por_dn_pmu_event_sel @ 0x2000 .of(Block::Dn) {
        /// The event in each slot, or 0.
        pmu_event_id [5:0].lanes(4, 8),
        /// What the occupancy events count: 0 all, 1 operations, 2 syncs.
        pmu_occup1_id [35:32],
    }

    /// Selects a home's events. The four slots share the filters.
    rw reg por_hnf_pmu_event_sel @ 0x2000 .of(Block::Home) {
        /// The event in each slot, or 0.
        pmu_event_id [5:0].lanes(4, 8),
        /// The requests that queue occupancy counts.
        pmu_occup1_id [34:32],
        /// The class that the class events count.
        pmu_class_occup_id [36:35],
        /// 0 counts all requests, 1 those for this home's memory, 2 those for another chip's.
        pmu_hbt_lbt_sel [38:37].only(R3),
        /// 0 counts all requests sent on, 1 those to memory, 2 those to another home.
        pmu_sn_home_sel [40:39].only(R3),
        /// The requests that the throttle events count.
        pmu_cbusy_snthrottle_sel [44:42],
    }

    /// Selects the events of a gateway's request or home agent.
    rw reg ccg_pmu_event_sel @ 0x2000 .among(&[Block::CcgRa, Block::CcgHa]).named("pmu_event_sel") {
        /// The event in each slot, or 0, before r3.
        pmu_event_id_r1 [6:0].lanes(4, 8).only(R0_TO_R2),
        /// The event in each slot, or 0.
        pmu_event_id [7:0].lanes(4, 8).only(R3),
        /// What the occupancy events count.
        pmu_occup1_id [35:32],
    }

    /// Selects the events of the request or home agent of the older CCIX gateway.
    rw reg cxg_pmu_event_sel @ 0x2000 .among(&[Block::CxRa, Block::CxHa]).named("pmu_event_sel") {
        /// The event in each slot, or 0.
        pmu_event_id [5:0].lanes(4, 8),
        /// What the occupancy events count.
        pmu_occup1_id [35:32],
    }

    /// Selects the events of a gateway's link agent. It lies eight bytes higher than in the other
    /// nodes.
    rw reg por_ccla_pmu_event_sel @ 0x2008 .of(Block::CcgLa) {
        /// The event in each slot, or 0, before r3.
        pmu_event_id_r1 [6:0].lanes(4, 8).only(R0_TO_R2),
        /// The event in each slot, or 0.
        pmu_event_id [7:0].lanes(4, 8).only(R3),
    }

    /// Selects the crosspoint's own events.
    rw reg por_mxp_pmu_event_sel @ 0x2000 {
        /// The event in each slot, or 0.
        pmu_event_id [8:0].lanes(4, 16),
    }

    /// Turns a monitor's watchpoints and trace on. Linux counts without it, and so does the driver.
    rw array por_dtm_control @ 0x2100 .array(4).stride(0x200)
        .named("por_dtm_control").named_from(1, "por_dtm_control_dt#") {
        /// The monitor is on. Its other registers must not change while this is set.
        dtm_enable [0],
        /// A watchpoint tags the flits that it matches.
        trace_tag_enable [1],
        /// Flits are sampled.
        sample_profile_enable [2],
        /// Trace stays in the monitor's FIFO.
        trace_no_atb [3],
    }

    /// Sets up a monitor's four local counters.
    rw array por_dtm_pmu_config @ 0x2210 .array(4).stride(0x200)
        .named("por_dtm_pmu_config").named_from(1, "por_dtm_pmu_config_dt#") {
        /// The counters run.
        pmu_en [0],
        /// Counters 0 and 1 act as one of 32 bits.
        pmevcnt01_combined [1],
        /// Counters 2 and 3 act as one of 32 bits.
        pmevcnt23_combined [2],
        /// All four act as one of 64 bits.
        pmevcntall_combined [3],
        /// A bit for each counter whose wraps go to a global counter.
        pmevcnt_paired [7:4],
        /// A snapshot clears the counters.
        cntr_rst [8],
        /// The global counter that gets each local counter's wraps.
        pmevcnt_global_num [18:16].lanes(4, 4),
        /// What each counts: 0-3 a watchpoint, 4-7 an event of the crosspoint, and from 0x10 on
        /// 0x10 + 16 * port + 4 * device + slot.
        pmevcnt_input_sel [39:32].lanes(4, 8),
    }

    /// A monitor's four local counters.
    rw array por_dtm_pmevcnt @ 0x2220 .array(4).stride(0x200)
        .named("por_dtm_pmevcnt").named_from(1, "por_dtm_pmevcnt_dt#") {
        /// The count.
        pmevcnt [15:0].lanes(4, 16),
    }
}
