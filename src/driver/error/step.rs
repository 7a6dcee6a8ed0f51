//! The waits that can time out.

use crate::hw::explained::explained;

explained! {
    /// Something that the driver waits for.
    pub enum Step {
        MonitorReady => "its occupancy monitor to be ready";
        Power => "its power status";
        Flush => "its range flush";
        EnterCoherency => "entry to coherency";
        LeaveCoherency => "exit from coherency";
        SnoopLink => "the link that carries the snoops for its chip";
        DirectLink => "the direct link to start";
        LinkEnable => "the enabled link to show that it is down";
        LinkRequest => "the answer to the link request";
        EnterSnoopDomain => "entry to the snoop domain";
        EnterDvmDomain => "entry to the DVM domain";
        LeaveDvmDomain => "exit from the DVM domain";
        LeaveSnoopDomain => "exit from the snoop domain";
        LinkDrain => "pending requests to drain";
        LinkDown => "the link to go down";
    }
}
