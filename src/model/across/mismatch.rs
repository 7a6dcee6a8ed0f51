//! Everything that chips can disagree on, with what it leads to and what to do.

use crate::driver::diagnostics::audit::Severity;
use crate::driver::diagnostics::audit::problem::problems;
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::model::End;
use core::fmt;

/// One mismatch, at the gateway that shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Disagreement {
    /// The gateway.
    pub near: End,
    /// The one that it is joined to.
    pub far: Option<End>,
    /// What is wrong.
    pub mismatch: Mismatch,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { near, far, mismatch } = self;
        write!(f, "{}: {near}", mismatch.severity())?;
        if let Some(far) = far {
            write!(f, ", joined to {far}")?;
        }
        write!(f, ": {mismatch}\n  effect: {}\n  fix: {}", mismatch.effect(), mismatch.fix())
    }
}

problems! {
    /// What a gateway and the other chips disagree on.
    enum Mismatch;

    Error NoFarEnd { range: AddressRange, haid: u16, chip: usize }:
        "it sends {range} to home agent {haid}, but is joined to no gateway of chip {chip}, which has those addresses",
        "requests there hang",
        "use a gateway that is wired to that chip, and give each end the other's home agent ID";
    Warning FarEndUnknown: "it has an SMP link to none of these chips",
        "what lies behind it was not compared",
        "give every chip of the system";
    Error FarEndIdle: "it is set up, but the far end is not",
        "the link never comes up",
        "set up the gateways that are wired to each other";
    Error LinkDisabled { link: u8 }: "link {link} is enabled here, but not at the far end",
        "the link never comes up",
        "bring the same link up at both ends";
    Error SmpDiffers { link: u8 }: "link {link} is in SMP mode here, but not at the far end",
        "the chips do not stay coherent",
        "give both ends the same mode";
    Error DirectDiffers: "it has a direct link, but the far end has none",
        "the link never comes up",
        "set ull_to_ull_en at both ends or at neither";

    Error WrongHomeAgent { range: AddressRange, haid: u16, found: u16 }:
        "it sends {range} to home agent {haid}, but the far end's is {found}",
        "requests there reach no home agent",
        "give each end the other's home agent ID";
    Warning HomeAgentShared { haid: u16, chip: usize, other: NodeId }:
        "its home agent ID {haid} is also that of chip {chip} gateway {other}",
        "requests and responses may reach the wrong one",
        "give each gateway in the system an ID of its own";
    Error UnknownRnf { requester: NodeId, agent: u16 }:
        "RN-F {requester} has agent ID {agent} here, which the far end does not know as an RN-F",
        "its requests to the far chip are not kept coherent",
        "give every chip the same number of chips and the same way of numbering agents";
    Warning NoWayBack { kind: NodeKind, requester: NodeId, agent: u16 }:
        "{kind} {requester} has agent ID {agent} here, which is behind no link at the far end",
        "responses and snoops to it may never leave the far chip",
        "enter every agent ID of this chip in the far end's agent-to-link tables";
    Error AgentIdShared { agent: u16, chip: usize }: "agent ID {agent} is in use here and on chip {chip}",
        "responses and snoops go to the wrong chip",
        "give each chip its own number, and all the same way of numbering agents";
    Error SnoopsAstray { requester: NodeId, other: NodeId }:
        "the far chip snoops RN-F {requester} through its gateway {other}, which does not lead here",
        "it is never snooped, so it keeps stale data",
        "number the remote RN-Fs alike in the far chip's homes and gateways";

    Error Unserved { range: AddressRange }: "requesters send {range} here, but the far chip maps none of it to a node of its own",
        "requests there reach neither memory nor the devices that were meant",
        "give the gateway the far chip's addresses, and that chip's own ranges their offset";
    Error SentBack { range: AddressRange }: "requesters send {range} here, and the far chip sends it back",
        "requests there go round for ever",
        "let just one chip have those addresses";
    Warning SentOn { range: AddressRange }: "requesters send {range} here, and the far chip sends it on to another",
        "unless the chips are built to forward, requests there hang",
        "send the range over a link to the chip that has it";
    Warning BothKeep { range: AddressRange }: "this chip and the far one each hash {range} over their own homes",
        "if there is memory at those addresses, the chips see different data there",
        "give each chip's DRAM its own addresses";
    Warning OutOfReach { range: AddressRange }: "the far chip hashes {range} over its homes, but this chip does not send that there",
        "any memory at those addresses is out of this chip's reach",
        "let the gateway's range cover all of the far chip's DRAM";
}
