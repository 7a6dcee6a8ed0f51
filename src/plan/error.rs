//! Why a plan was refused, or failed.

use crate::hw::mesh::NodeId;
use core::fmt;

/// Why a plan was refused or failed, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Error {
    /// What went wrong.
    pub cause: Cause,
    /// The step that failed. It is all zeros if the cause concerns no step.
    pub site: Site,
}

/// A step, and the node at which it failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(align(4))]
pub struct Site {
    /// The node's ID.
    pub node: NodeId,
    /// The part of the plan. `cmn700 show` lists a step under the number `part.step`.
    pub part: u16,
    /// The step within that part, counted from 1.
    pub step: u16,
}

impl Site {
    pub(super) const NONE: Self = Self { node: NodeId(0), part: 0, step: 0 };
}

/// What went wrong. No setting has changed, unless the cause is `WriteIgnored` or `TimedOut`.
///
/// The numbers never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what it means")]
pub enum Cause {
    #[error("the plan is damaged, or is no plan")]
    Damaged = 1,
    #[error("the plan has another format version; compile it again")]
    OtherVersion = 2,
    #[error("the plan has no variant with this number")]
    NoSuchVariant = 3,
    #[error("the DRAM size is missing, or is not one that the plan was checked for")]
    BadDramSize = 4,
    #[error("the storage has no room for all of the plan's nodes")]
    StorageTooSmall = 5,
    #[error("the mesh has other nodes or ports than the plan was compiled for")]
    OtherTopology = 6,
    #[error("the mesh has another revision, build or setting than the plan was compiled for")]
    OtherBuild = 7,
    #[error("this caller cannot reach the Secure registers")]
    NonSecure = 8,
    #[error("another call left tables half written that the plan does not replace")]
    HalfProgrammed = 9,
    #[error("the plan would change memory or a link that is in use")]
    WouldRemap = 10,
    #[error("a write did not take effect")]
    WriteIgnored = 11,
    #[error("a wait timed out")]
    TimedOut = 12,
    #[error("a register is not as the plan leaves it")]
    Mismatch = 13,
    #[error(
        "the plan finds harvested or external nodes by their offsets, and this mesh has other \
         offsets; compile the plan from a dump of this design"
    )]
    OtherOffsets = 14,
    #[error("the window is too small for the mesh: a node lies beyond its end")]
    WindowTooSmall = 15,
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { cause, site: Site::NONE }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.site {
            Site::NONE => self.cause.fmt(f),
            Site { node, part, step } => {
                write!(f, "{}, at node {node} in step {part}.{step}", self.cause)
            }
        }
    }
}

impl core::error::Error for Error {}
