//! The driver's refusals, in a file's terms.

use std::fmt;

use crate::Error;

/// The driver's error, which prints with Arm's names for registers, and names keys instead of calls.
#[derive(Debug)]
pub struct Refusal(pub Error);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Error::WouldRemap(cause) => cause.fmt(f),
            Error::WouldHideWindow { setting, window, root } => write!(
                f,
                "{setting} would take the mesh's own window, {window}, from node {root}. An `io` \
                 range over the window must lead there, and no other range win over it. Among \
                 several chips, the window moves by `chip * chip_stride` if it lies below `chip_stride`"
            ),
            other => other.with_names().fmt(f),
        }
    }
}

impl std::error::Error for Refusal {}
