//! A mesh as its designer describes it, from which the registers after reset follow.
//!
//! ```
//! use cmn700::mesh::{Geometry, PortType};
//! use cmn700::model::design::{Design, Port};
//! use cmn700::Revision;
//!
//! let model = Design::new(Geometry::new(2, 1).unwrap(), Revision::R3)
//!     .with(0, 0, [Port::one(PortType::HN_D), Port::cal(PortType::RN_F, 2)])
//!     .with(1, 0, [Port::one(PortType::HN_F), Port::one(PortType::SN_F)])
//!     .model()?;
//! assert_eq!(model.mesh().homes().count(), 1);
//! # Ok::<(), cmn700::model::design::DesignError>(())
//! ```

mod error;
mod parameters;
mod placement;
mod port;
mod random;
mod registers;

pub use error::{DesignError, PortProblem};
pub use parameters::Parameters;
pub use port::{Extra, Port, PortNode};

use super::{Image, Model};
#[cfg(feature = "files")]
use crate::hw::mesh::NodeKind;
use crate::hw::mesh::{Geometry, NodeId};
use crate::hw::regs::Revision;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

/// A description of one mesh. Nothing is checked until it becomes a [`Model`] or an [`Image`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Design {
    /// Its size.
    pub geometry: Geometry,
    /// Its major revision.
    pub revision: Revision,
    /// The address of its root node.
    pub base: u64,
    /// Whether it has MPAM. If so, each home has MPAM pages.
    pub mpam: bool,
    /// Whether its homes have those pages even without MPAM.
    pub keeps_mpam_pages: bool,
    /// How the requesters' address maps bound a region.
    pub rn_sam: RegionFormat,
    /// How the homes' address maps bound a region.
    pub hn_sam: RegionFormat,
    /// The sizes of what is inside its nodes.
    pub parameters: Parameters,
    /// The crosspoints, by X and Y. One that is absent has two empty ports.
    pub crosspoints: BTreeMap<(u8, u8), Crosspoint>,
    /// The homes and RN-Fs that are fused off.
    pub harvested: Vec<NodeId>,
    /// The seed by which its nodes are [shuffled](Image::shuffled), if they are.
    pub shuffle: Option<u64>,
}

/// How an address map was built to bound its regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum RegionFormat {
    /// By a first and a last address.
    Range,
    /// By a base and a size that is a power of two.
    Size,
}

/// One crosspoint of a [`Design`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crosspoint {
    /// Every port that it is built with, in use or not. Their number decides the node IDs.
    pub ports: Vec<Port>,
    /// The DTC that it reports to. By default that is the nearest.
    pub dtc: Option<u8>,
    /// Credited slices on its link to the next crosspoint in X.
    pub slices_east: u8,
    /// Credited slices on its link to the next crosspoint in Y.
    pub slices_north: u8,
}

impl Crosspoint {
    /// A crosspoint with these ports.
    pub fn new(ports: impl IntoIterator<Item = Port>) -> Self {
        Self { ports: ports.into_iter().collect(), dtc: None, slices_east: 0, slices_north: 0 }
    }
}

impl Default for Crosspoint {
    fn default() -> Self {
        Self::new(vec![Port::EMPTY; 2])
    }
}

impl Design {
    /// Where Arm's reference designs have the root node.
    pub(crate) const DEFAULT_BASE: u64 = 0x1_4000_0000;

    /// The issue of CHI that every design speaks, as the root reports it: CHI-E.
    pub(super) const CHI_VERSION: u8 = 5;

    /// A mesh with MPAM and nothing on its ports. It needs at least an HN-D.
    pub const fn new(geometry: Geometry, revision: Revision) -> Self {
        Self {
            geometry,
            revision,
            base: Self::DEFAULT_BASE,
            mpam: true,
            keeps_mpam_pages: false,
            rn_sam: RegionFormat::Range,
            hn_sam: RegionFormat::Size,
            parameters: Parameters::DEFAULT,
            crosspoints: BTreeMap::new(),
            harvested: Vec::new(),
            shuffle: None,
        }
    }

    /// Gives the crosspoint at (`x`, `y`) these ports.
    #[must_use]
    pub fn with(mut self, x: u8, y: u8, ports: impl IntoIterator<Item = Port>) -> Self {
        self.crosspoints.insert((x, y), Crosspoint::new(ports));
        self
    }

    /// Changes its revision.
    #[must_use]
    pub fn in_revision(self, revision: Revision) -> Self {
        Self { revision, ..self }
    }

    /// The same mesh, with the offsets of its nodes and the order of its child pointers
    /// [shuffled](Image::shuffled).
    #[must_use]
    pub fn shuffled(self, seed: u64) -> Self {
        Self { shuffle: Some(seed), ..self }
    }

    const fn has_mpam_pages(&self) -> bool {
        self.mpam || self.keeps_mpam_pages
    }

    /// The kind and ID of each node whose logical ID is given, and not left to the default.
    #[cfg(feature = "files")]
    pub(super) fn numbered_nodes(&self) -> impl Iterator<Item = (NodeKind, NodeId)> {
        self.crosspoints.iter().flat_map(move |(&(x, y), xp)| {
            xp.ports.iter().zip(0..).flat_map(move |(port, number)| {
                let nodes = port.all_nodes(self.has_mpam_pages()).into_iter();
                nodes.filter(|node| node.logical_id.is_some()).flat_map(move |node| {
                    let xp_id = self.geometry.xp_id(x, y);
                    let id = placement::device_id(xp_id, xp.ports.len(), number, node.device);
                    let is_rni_too = node.node_type == NodeKind::LINK_AGENT_WITH_RNI;
                    let kinds = [Some(node.kind()), is_rni_too.then_some(NodeKind::RnI)];
                    kinds.into_iter().flatten().map(move |kind| (kind, id))
                })
            })
        })
    }

    /// Whether such a mesh can be built.
    pub fn check(&self) -> Result<(), DesignError> {
        // Only discovery can tell what a node ID names.
        if self.harvested.is_empty() {
            placement::place(self).map(drop)
        } else {
            self.model().map(drop)
        }
    }

    /// The mesh, just out of reset.
    pub fn model(&self) -> Result<Model, DesignError> {
        let mut image = registers::image(self, &placement::place(self)?);
        image.harvested.clone_from(&self.harvested);
        if let Some(seed) = self.shuffle {
            image = image.shuffled(seed);
        }
        let mut model = Model::new(&image)?;
        // A node that is fused off has no registers, so a dump must not list any.
        model.unreachable.clear();
        // Some reset values follow from the build parameters.
        model.reset();
        model.assume_usual_wiring();
        Ok(model)
    }

    /// Its registers, just out of reset.
    pub fn image(&self) -> Result<Image, DesignError> {
        Ok(self.model()?.image())
    }
}
