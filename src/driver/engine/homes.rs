//! Choosing the homes that a setting goes to.

use crate::driver::error::Error;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};

/// A choice among the HN-Fs or HN-Ss. Harvested homes are never chosen, even if they are named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Homes<'a> {
    /// Every home.
    #[default]
    All,
    /// The homes with these IDs.
    List(&'a [NodeId]),
    /// The homes on the crosspoints of a rectangle, its edges included.
    Rectangle {
        /// The (x, y) of one corner.
        from: (u8, u8),
        /// The (x, y) of the opposite corner.
        to: (u8, u8),
    },
}

impl Homes<'_> {
    /// The chosen homes of `mesh`, by logical ID.
    pub fn of(self, mesh: Mesh) -> impl Iterator<Item = Node> + Clone {
        mesh.homes().filter(move |home| self.contains(mesh, home.id()))
    }

    /// Whether the choice covers this ID. The caller knows that the ID is a home's.
    pub(crate) fn contains(&self, mesh: Mesh, id: NodeId) -> bool {
        match *self {
            Self::All => true,
            Self::List(ids) => ids.contains(&id),
            Self::Rectangle { from, to } => {
                let (x, y) = mesh.geometry().coordinates(id);
                let between = |value, a: u8, b: u8| a.min(b) <= value && value <= a.max(b);
                between(x, from.0, to.0) && between(y, from.1, to.1)
            }
        }
    }

    /// Refuses an ID that belongs to no home, a corner outside the mesh, and a choice that has no
    /// working home.
    pub(crate) fn check(&self, mesh: Mesh) -> Result<(), Error> {
        if let Self::List(ids) = self
            && let Some(&id) =
                ids.iter().find(|&&id| mesh.built_homes().iter().all(|home| home.id() != id))
        {
            return Err(Error::NoSuchNode { kind: NodeKind::HnF, id });
        }
        if let Self::Rectangle { from, to } = *self {
            let (x, y, size) = (from.0.max(to.0), from.1.max(to.1), mesh.geometry());
            if x >= size.width() || y >= size.height() {
                return Err(Error::OutsideMesh { x, y, size });
            }
        }
        let any = mesh.homes().any(|home| self.contains(mesh, home.id()));
        if any { Ok(()) } else { Err(Error::NoHomes) }
    }
}
