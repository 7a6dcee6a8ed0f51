//! The waits that can time out.

/// Something that the driver waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant is")]
pub enum Step {
    #[error("its occupancy monitor to be ready")]
    MonitorReady,
    #[error("its power status")]
    Power,
    #[error("its range flush")]
    Flush,
    #[error("entry to coherency")]
    EnterCoherency,
    #[error("exit from coherency")]
    LeaveCoherency,
    #[error("the link that carries the snoops for its chip")]
    SnoopLink,
    #[error("the direct link to start")]
    DirectLink,
    #[error("the enabled link to show that it is down")]
    LinkEnable,
    #[error("the answer to the link request")]
    LinkRequest,
    #[error("entry to the snoop domain")]
    EnterSnoopDomain,
    #[error("entry to the DVM domain")]
    EnterDvmDomain,
    #[error("exit from the DVM domain")]
    LeaveDvmDomain,
    #[error("exit from the snoop domain")]
    LeaveSnoopDomain,
    #[error("pending requests to drain")]
    LinkDrain,
    #[error("the link to go down")]
    LinkDown,
}
