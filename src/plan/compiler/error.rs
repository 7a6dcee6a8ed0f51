//! Why a plan could not be compiled.

use std::fmt;

use crate::plan;

/// Why a plan could not be compiled. `Debug` prints the message too, so a build script can just
/// return the error.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// The driver refuses the board.
    #[error("{}", .0.with_names())]
    Refused(#[from] crate::Error),
    /// The driver refuses the board with one of the DRAM sizes.
    #[error("with a DRAM size of {size:#x}: {}", .cause.with_names())]
    RefusedSize {
        /// The size.
        size: u64,
        /// The driver's error.
        cause: crate::Error,
    },
    /// The DRAM sizes cannot be a parameter, for this reason.
    #[error("dram.min_size: {0}")]
    BadSizes(&'static str),
    /// The driver can make the change on the given mesh, but the executor cannot.
    #[error(
        "on this mesh a plan would be refused: {}. Compile it for a mesh as reset leaves it, or \
         make this change with the run-time driver", .0.cause
    )]
    NotForThisMesh(plan::Error),
    /// A trial on the model ended otherwise than the driver does.
    #[error("the plan does not do what the driver does: {0}")]
    Diverges(String),
    /// No variant was added.
    #[error("a plan needs at least one variant")]
    Empty,
    /// The plan is too large for its 16-bit positions.
    #[error("the plan would be larger than the limit of 64 KiB")]
    TooLarge,
    /// A file cannot be used, or the board in it is refused. The message starts with its name.
    #[error("{0}")]
    File(String),
}

impl fmt::Debug for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl CompileError {
    pub(super) fn file(error: anyhow::Error) -> Self {
        Self::File(format!("{error:#}"))
    }
}
