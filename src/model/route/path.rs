//! What routing answers.

use crate::hw::mesh::{Node, NodeId};
use core::fmt;

/// The part of a requester's map that decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Matched {
    /// The region of the interrupt controller.
    Gic,
    /// The non-hashed region in this slot.
    NonHashed(u8),
    /// The first region of this hashed group.
    Group(u8),
    /// The second region of this hashed group.
    Secondary(u8),
    /// No region did, or the map is not in use.
    Default,
}

impl fmt::Display for Matched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gic => f.write_str("the GIC region"),
            Self::NonHashed(slot) => write!(f, "non-hashed region {slot}"),
            Self::Group(number) => write!(f, "hashed group {number}"),
            Self::Secondary(number) => write!(f, "the second region of hashed group {number}"),
            Self::Default => f.write_str("the default target"),
        }
    }
}

/// Where a request ends on one chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// At a coherent home.
    Memory {
        /// The HN-F or HN-S.
        home: Node,
        /// The slot of the home's sub-region that chose `memory`, if one did.
        subregion: Option<u8>,
        /// Where the home sends a miss: a memory node, or a gateway with CXL memory behind it.
        memory: Node,
    },
    /// At an HN-I or HN-P.
    Io(Node),
    /// On a link that is up.
    Gateway {
        /// The request agent.
        gateway: Node,
        /// The number of the gateway's link.
        link: u8,
        /// The ID of the home agent that is to receive the request.
        haid: u16,
    },
}

/// The path of a request across one chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The requester's address map.
    pub sam: Node,
    /// The part of it that decided.
    pub region: Matched,
    /// Where the request ends.
    pub destination: Destination,
    /// A hash that is not public took part, so silicon may pick other nodes of the same sets.
    pub stand_in: bool,
}

impl Route {
    /// The node that the requester sends to: a home, an I/O home or a gateway.
    pub const fn target(&self) -> Node {
        match self.destination {
            Destination::Memory { home: node, .. }
            | Destination::Io(node)
            | Destination::Gateway { gateway: node, .. } => node,
        }
    }
}

/// Why a request does not arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant is")]
pub enum RouteError {
    #[error("address {0:#x} has more than 52 bits")]
    BadAddress(u64),
    #[error("node {0} is not a requester with an address map in the mesh")]
    NoRequester(NodeId),
    #[error("address maps with compact tables are not modelled")]
    UnknownLayout,
    #[error("RN-SAM {0} is stalled")]
    Stalled(NodeId),
    #[error("{0} lists a number of targets that its hash or its table cannot serve")]
    BadGroup(Matched),
    #[error("target {0} is neither a home nor a gateway")]
    NoHome(NodeId),
    #[error("target {target} of {region} is not of the type that the region gives")]
    WrongType { region: Matched, target: NodeId },
    #[error("node {0} has no power")]
    Unpowered(NodeId),
    #[error("the power status of home {0} is not on")]
    HomeOff(NodeId),
    #[error("home {0} has no memory node for the address")]
    NoMemory(NodeId),
    #[error("home {home} sends the address to {target}, which is not a memory node")]
    NotMemory { home: NodeId, target: NodeId },
    #[error("gateway {0} has no region for the address")]
    NoRemoteRegion(NodeId),
    #[error("gateway {gateway} has no link for home agent {haid}")]
    NoLink { gateway: NodeId, haid: u16 },
    #[error("link {link} of gateway {gateway} is down")]
    LinkDown { gateway: NodeId, link: u8 },
    #[error("gateway {gateway} sends to home agent {haid}, but its link ends at agent {found}")]
    WrongHomeAgent { gateway: NodeId, haid: u16, found: u16 },
    #[error("gateway {gateway} has no agent ID for requester {requester}")]
    NoAgentId { gateway: NodeId, requester: NodeId },
    #[error("the far gateway {gateway} has no link, or no RN-F entry, for request agent {agent}")]
    UnknownAgent { gateway: NodeId, agent: u16 },
    #[error("the far home {home} cannot snoop the requester, logical ID {logical_id} there")]
    NoSnoopPath { home: NodeId, logical_id: u16 },
    #[error("the far chip sends the address on through gateway {0}, which is not modelled")]
    Forwarded(NodeId),
}
