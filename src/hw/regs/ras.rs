//! The error records of the crosspoints, homes, memory bridges and gateways, and their
//! summaries in the root.
//!
//! Each register is an array of two: the Secure record, then the Non-secure one.

registers! {
    block Xp, known in ALL, set by Diagnostics;

    /// What a record can do.
    ro array errfr @ 0x3000 .among(&[Block::Xp, Block::HnI, Block::CcgLa, Block::CcgHa, Block::CxHa]).record().reset(0xa5) {
        /// Errors are detected.
        ED [1:0],
        /// Errors can be deferred.
        DE [3:2],
        /// The interrupt for uncorrected errors.
        UI [5:4],
        /// The fault handling interrupt.
        FI [7:6],
        /// The interrupt for corrected errors.
        CFI [11:10],
        /// The kind of counter for corrected errors.
        CEC [14:12],
    }

    /// What a home's record can do.
    ro array por_hnf_errfr @ 0x3000 .of(Block::Home).record().reset(0x48a5) {
        /// Errors are detected.
        ED [1:0],
        /// Errors can be deferred.
        DE [3:2],
        /// The interrupt for uncorrected errors.
        UI [5:4],
        /// The fault handling interrupt.
        FI [7:6],
        /// The interrupt for corrected errors.
        CFI [11:10],
        /// The kind of counter for corrected errors.
        CEC [14:12],
    }

    /// What a memory bridge's record can do.
    ro array por_sbsx_errfr @ 0x3000 .of(Block::Sbsx).record().reset(0xa1) {
        /// Errors are detected.
        ED [1:0],
        /// Errors can be deferred.
        DE [3:2],
        /// The interrupt for uncorrected errors.
        UI [5:4],
        /// The fault handling interrupt.
        FI [7:6],
        /// The interrupt for corrected errors.
        CFI [11:10],
        /// The kind of counter for corrected errors.
        CEC [14:12],
    }

    /// What the record of a bridge with tagging can do.
    ro array por_mtu_errfr @ 0x3000 .of(Block::Mtsx).record().reset(0x48a1) {
        /// Errors are detected.
        ED [1:0],
        /// Errors can be deferred.
        DE [3:2],
        /// The interrupt for uncorrected errors.
        UI [5:4],
        /// The fault handling interrupt.
        FI [7:6],
        /// The interrupt for corrected errors.
        CFI [11:10],
        /// The kind of counter for corrected errors.
        CEC [14:12],
    }

    /// Turns logging and its interrupts on.
    rw array errctlr @ 0x3008 .among(&[Block::Xp, Block::HnI, Block::Sbsx, Block::Mtsx, Block::CcgLa, Block::CcgHa, Block::CxHa]).record() {
        /// Errors are logged.
        ED [0],
        /// Errors are deferred where they can be.
        DE [1],
        /// An uncorrected error interrupts.
        UI [2],
        /// A deferred error interrupts.
        FI [3],
        /// A corrected error interrupts.
        CFI [8],
    }

    /// Turns logging and its interrupts on, in a home.
    rw array por_hnf_errctlr @ 0x3008 .of(Block::Home).record() {
        /// Errors are logged.
        ED [0],
        /// Errors are deferred where they can be.
        DE [1],
        /// An uncorrected error interrupts.
        UI [2],
        /// A deferred error interrupts.
        FI [3],
        /// A corrected error interrupts.
        CFI [8],
        /// Parity errors are reported. Only the Secure record has it.
        par_err_enable [32].ending_at(0).only(R1_TO_R3),
    }

    /// What has been logged. Clear every set bit in one write, or some of the write is ignored.
    w1c array errstatus @ 0x3010 .among(&[Block::Xp, Block::Home, Block::HnI, Block::Sbsx, Block::Mtsx, Block::CcgLa, Block::CcgHa, Block::CxHa]).record() {
        /// An error was deferred.
        DE [23],
        /// An error was corrected.
        CE [24],
        /// The miscellaneous register is valid.
        MV [26],
        /// There was more than one error of the gravest kind.
        OF [27],
        /// An error was neither corrected nor deferred.
        UE [29],
        /// The record is valid.
        V [30],
        /// The address is valid.
        AV [31],
    }

    /// Where the error was. A crosspoint has none.
    rw array erraddr @ 0x3018 .among(&[Block::Home, Block::HnI, Block::Sbsx, Block::Mtsx, Block::CcgLa, Block::CcgHa, Block::CxHa]).record() {
        /// The physical address.
        ADDR [51:0],
        /// The transaction was Non-secure.
        NS [63],
    }

    /// More on a home's error.
    rw array por_hnf_errmisc @ 0x3020 .of(Block::Home).record() {
        /// The cause.
        ERRSRC [3:0],
        /// The requester.
        SRCID [14:4],
        /// The kind of request.
        OPTYPE [17:16],
        /// The way.
        ERRWAY [27:20].only(R3),
        /// Several ways had errors.
        MULTIWAYERR [30].only(R3),
        /// The count of corrected errors.
        CEC [47:32],
        /// The set.
        ERRSET [60:48],
        /// The corrected errors were in one set.
        SETMATCH [62],
        /// The count of corrected errors has wrapped.
        CECOF [63],
    }

    /// More on an I/O home's error.
    rw array por_hni_errmisc @ 0x3020 .of(Block::HnI).record() {
        /// The cause; see [`Cause`](crate::ras::Cause).
        ERRSRC [3:0],
        /// The requester.
        SRCID [14:4],
        /// The request's opcode.
        OPCODE [22:16].only(R1_TO_R3),
        /// The request's opcode, on r0.
        OPCODE_r0 [21:16].only(R0),
        /// The request's memory attributes.
        MEMATTR [27:24],
        /// The request's size.
        SIZE [30:28],
        /// The request's ordering.
        ORDER [49:48],
        /// The processor within the requester.
        LPID [56:52],
    }

    /// More on a memory bridge's error.
    rw array por_sbsx_errmisc @ 0x3020 .of(Block::Sbsx).record() {
        /// The requester.
        SRCID [14:4],
        /// The write was partial.
        OPTYPE [16],
        /// The request's memory attributes.
        MEMATTR [27:24],
        /// The request's size.
        SIZE [30:28],
    }

    /// More on a link agent's error.
    rw array por_ccla_errmisc @ 0x3020 .of(Block::CcgLa).record().only(R1_TO_R3) {
        /// The cause, before r3.
        ERRSRC_r1 [2:0].only(R0_TO_R2),
        /// The cause.
        ERRSRC [3:0].only(R3),
        /// The agent ID of the requester, or of the snoop's target.
        SRCID [19:4],
        /// The buffer entry.
        ERRSET [56:48],
    }

    /// More on an error in a gateway's home agent, which keeps the gateway's record on r0.
    rw array por_ccg_ha_errmisc @ 0x3020 .of(Block::CcgHa).record().only(R0) {
        /// The cause.
        ERRSRC [2:0],
        /// The agent ID of the requester, or of the snoop's target.
        SRCID [19:4],
        /// The buffer entry.
        ERRSET [56:48],
    }

    /// More on a crosspoint's error. It lies eight bytes higher than in the other nodes.
    rw array por_mxp_errmisc @ 0x3028 .record() {
        /// The channel and port.
        ERRSRC [4:0],
        /// The flit's source.
        SRCID [15:5],
        /// The flit's opcode.
        OPCODE [22:16],
        /// The flit's target.
        TGTID [58:48],
        /// The flit was a message for another chip.
        TLPMSG [63],
    }

    /// More on the error of a bridge with tagging. It does not name the requester.
    rw array por_mtu_errmisc @ 0x3020 .of(Block::Mtsx).record() {
        /// The cause.
        ERRSRC [3:0],
        /// The kind of request.
        OPTYPE [17:16],
        /// The count of corrected errors.
        CEC [47:32],
        /// The set.
        ERRSET [60:48],
        /// The corrected errors were in one set.
        SETMATCH [62],
        /// The count of corrected errors has wrapped.
        CECOF [63],
    }

    /// More on an error in the home agent of the older CCIX gateway.
    rw array por_cxg_ha_errmisc @ 0x3020 .of(Block::CxHa).record() {
        /// The buffer that had bad parity.
        ERRSRC [2:0],
        /// The agent ID of the requester, or of the snoop's target.
        SRCID [13:4],
        /// The buffer entry.
        ERRSET [56:48],
    }

    /// Opens groups of Secure registers to Non-secure accesses, in the home agent of the older CCIX
    /// gateway.
    rw reg por_cxg_ha_secure_register_groups_override @ 0x980 .set_by(Nobody).of(Block::CxHa).secure() {
        /// The table of logical IDs.
        ldid_ctl [0],
        /// The table of links.
        linkid_ctl [1],
        /// The MPAM controls.
        mpam_ctl [2],
        /// The main controls.
        cfg_ctl [3],
        /// The Secure error record.
        ras_secure_access_override [7],
    }

    /// Which crosspoints have an error in their Secure record.
    ro array por_cfgm_errgsr_mxp @ 0x3000 .of(Block::Root).array(8).status().group(7)
        .named("por_cfgm_errgsr_mxp_#") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which crosspoints have an error in their Non-secure record.
    ro array por_cfgm_errgsr_mxp_ns @ 0x3040 .of(Block::Root).array(8).status()
        .named("por_cfgm_errgsr_mxp_#_NS") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which I/O homes have an error in their Secure record.
    ro array por_cfgm_errgsr_hni @ 0x3080 .of(Block::Root).array(8).status().group(7)
        .named("por_cfgm_errgsr_hni_#") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which I/O homes have an error in their Non-secure record.
    ro array por_cfgm_errgsr_hni_ns @ 0x30c0 .of(Block::Root).array(8).status()
        .named("por_cfgm_errgsr_hni_#_NS") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which homes have an error in their Secure record.
    ro array por_cfgm_errgsr_hnf @ 0x3100 .of(Block::Root).array(8).status().group(7)
        .named("por_cfgm_errgsr_hnf_#") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which homes have an error in their Non-secure record.
    ro array por_cfgm_errgsr_hnf_ns @ 0x3140 .of(Block::Root).array(8).status()
        .named("por_cfgm_errgsr_hnf_#_NS") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which memory bridges have an error in their Secure record.
    ro array por_cfgm_errgsr_sbsx @ 0x3180 .of(Block::Root).array(8).status().group(7)
        .named("por_cfgm_errgsr_sbsx_#") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which memory bridges have an error in their Non-secure record.
    ro array por_cfgm_errgsr_sbsx_ns @ 0x31c0 .of(Block::Root).array(8).status()
        .named("por_cfgm_errgsr_sbsx_#_NS") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which gateways have an error in their Secure record.
    ro array por_cfgm_errgsr_cxg @ 0x3200 .of(Block::Root).array(8).status().group(7)
        .named("por_cfgm_errgsr_cxg_#") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which gateways have an error in their Non-secure record.
    ro array por_cfgm_errgsr_cxg_ns @ 0x3240 .of(Block::Root).array(8).status()
        .named("por_cfgm_errgsr_cxg_#_NS") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which bridges with tagging have an error in their Secure record.
    ro array por_cfgm_errgsr_mtsx @ 0x3280 .of(Block::Root).array(8).status().group(7)
        .named("por_cfgm_errgsr_mtsx_#") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }

    /// Which bridges with tagging have an error in their Non-secure record.
    ro array por_cfgm_errgsr_mtsx_ns @ 0x32c0 .of(Block::Root).array(8).status()
        .named("por_cfgm_errgsr_mtsx_#_NS") {
        /// Two bits for each node, by logical ID.
        err_status [63:0],
    }
}
