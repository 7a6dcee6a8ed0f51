//! The two security states.

use crate::hw::mesh::{Mesh, NodeKind, Nodes};

/// A security state. Each has its own PARTIDs, monitors and errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Space {
    /// Only Secure callers reach it.
    Secure,
    /// Any caller reaches it.
    NonSecure,
}

impl Space {
    /// Returns the states whose registers a caller reaches: both if it is `secure`, and otherwise
    /// the Non-secure one.
    pub(crate) fn reachable(secure: bool) -> impl Iterator<Item = Self> {
        [Self::NonSecure, Self::Secure].into_iter().take(1 + usize::from(secure))
    }

    /// Returns this state's MPAM page in each working home.
    pub fn pages(self, mesh: Mesh<'_>) -> Nodes<'_> {
        mesh.all(if self == Self::Secure { NodeKind::MpamSecure } else { NodeKind::MpamNonSecure })
    }
}
