//! The waits that can time out.

use crate::hw::explained::explained;

explained! {
    /// Something that the driver waits for.
    pub enum Step {
        Power => "its power status";
        Flush => "its range flush";
        EnterCoherency => "entry to coherency";
        LeaveCoherency => "exit from coherency";
        SnoopLink => "the link that carries the snoops for its chip";
        FarEndDirect => "the far end to enable its direct link";
        DirectLink => "the direct link to start";
        LinkEnable => "the enabled link to show that it is down";
        LinkRequest => "the answer to the link request";
        FarEndAnswered => "the far end to have its link request answered";
        EnterSnoopDomain => "entry to the snoop domain";
        EnterDvmDomain => "entry to the DVM domain";
        LeaveDvmDomain => "exit from the DVM domain";
        LeaveSnoopDomain => "exit from the snoop domain";
        LinkDrain => "pending requests to drain";
        LinkDown => "the link to go down";
        FarEndDown => "the far end to show that its link is down";
    }
}

impl Step {
    /// Whether this step is a *meeting*: a point at which a polled link stops until the chip at the
    /// far end has come as far. No register shows that, so the chips must tell each other by some
    /// other means, such as a mailbox.
    pub const fn is_meeting(self) -> bool {
        matches!(self, Self::FarEndDirect | Self::FarEndAnswered | Self::FarEndDown)
    }
}
