//! A debug and trace controller, which holds the global counters of its domain of crosspoints.

registers! {
    block Dtc, known in ALL, set by Diagnostics;

    /// What Secure firmware withholds from the controller.
    rw reg por_dt_secure_access @ 0x980 .secure() {
        /// Secure events count only while the SPNIDEN input is high.
        secure_debug_disable [0],
        /// No debug or trace.
        dt_disable [1],
        /// No counting.
        pm_disable [2],
    }

    /// The main controls.
    rw reg por_dt_dtc_ctl @ 0xa00 {
        /// Debug, trace and counting are on.
        dt_en [0],
        /// A watchpoint can raise the debug trigger.
        dbgtrigger_en [1],
        /// A watchpoint can raise the trace bus's trigger.
        atbtrigger_en [2],
        /// Tracing waits for cross triggers.
        dt_wait_for_trigger [3],
        /// How many cross triggers tracing waits for.
        cross_trigger_count [9:4],
        /// The clock is never gated, so that the cycle counter runs in an idle mesh.
        cg_disable [10],
    }

    /// The eight global counters, in pairs. Each counts the wraps of the local counters paired with it.
    rw array por_dt_pmevcnt @ 0x2000 .array(4).stride(0x10).named("por_dt_pmevcntAB")
        .named_from(1, "por_dt_pmevcntCD").named_from(2, "por_dt_pmevcntEF").named_from(3, "por_dt_pmevcntGH") {
        /// The count.
        pmevcnt [31:0].lanes(2, 32),
    }

    /// The cycle counter.
    rw reg por_dt_pmccntr @ 0x2040 {
        /// Cycles of the mesh's clock.
        pmccntr [39:0],
    }

    /// Controls the counters.
    rw reg por_dt_pmcr @ 0x2100 {
        /// They count. The first controller's bit starts and stops the whole mesh.
        pmu_en [0],
        /// A bit for each pair of global counters that acts as one of 64 bits.
        cntcfg [4:1],
        /// A snapshot clears the counters.
        cntr_rst [5],
        /// An overflow raises the interrupt.
        ovfl_intr_en [6],
    }

    /// Which counters have wrapped.
    ro reg por_dt_pmovsr @ 0x2118 .status() {
        /// A bit for each global counter, and bit 8 for the cycle counter.
        pmovsr [8:0],
    }

    /// Clears bits of [`por_dt_pmovsr`](const@por_dt_pmovsr).
    wo reg por_dt_pmovsr_clr @ 0x2120 {
        /// The bits to clear.
        pmovsr_clr [8:0],
    }
}
