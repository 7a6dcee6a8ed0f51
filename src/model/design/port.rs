//! What is on a port, and the nodes that it brings.

use crate::hw::mesh::{NodeKind, PortType};
use alloc::vec::Vec;

const DN: u16 = 0x1;
const RN_I: u16 = 0xa;
const RN_SAM: u16 = 0xf;
const CXLA: u16 = 0x102;

/// One device port of a crosspoint.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Port {
    /// What is connected.
    pub kind: PortType,
    /// How many of them. More than one share the port through a CAL.
    pub devices: u8,
    /// One for each device. If there are none, each takes the lowest that is free, row by row.
    pub logical_ids: Vec<u16>,
    /// Whether its RN-SAM is outside the mesh's power domain.
    pub external: bool,
    /// Credited slices between the port and its CAL.
    pub cal_slices: u8,
    /// A part that only some devices of its kind are built with.
    pub extra: Option<Extra>,
    /// Its nodes, where they are not the usual ones for its kind.
    pub nodes: Option<Vec<PortNode>>,
}

/// A part that a device may be built with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize))]
#[non_exhaustive]
pub enum Extra {
    /// An RN-I in a gateway. It has the port's second node ID, and an RN-SAM of its own.
    #[cfg_attr(feature = "files", serde(rename = "RN-I", alias = "rn-i"))]
    RnI,
    /// A DVM node in an HN-T.
    #[cfg_attr(feature = "files", serde(rename = "DN", alias = "dn"))]
    Dn,
}

impl Extra {
    /// The kind of device that can have it.
    pub(super) const fn host(self) -> PortType {
        match self {
            Self::RnI => PortType::CCG,
            Self::Dn => PortType::HN_T,
        }
    }

    fn nodes(self) -> impl Iterator<Item = PortNode> {
        let (node_types, device): (&[u16], _) = match self {
            Self::RnI => (&[RN_I, RN_SAM], 1),
            Self::Dn => (&[DN], 0),
        };
        node_types.iter().map(move |&node_type| PortNode { node_type, device, logical_id: None })
    }
}

/// A node on a [`Port`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortNode {
    /// Its `node_info.node_type`.
    pub node_type: u16,
    /// The device of the port that it belongs to.
    pub device: u8,
    /// By default, the lowest that is free.
    pub logical_id: Option<u16>,
}

impl PortNode {
    pub(super) const fn kind(self) -> NodeKind {
        NodeKind::from_type(self.node_type)
    }
}

impl Port {
    /// A port with nothing on it.
    pub const EMPTY: Self = Self::cal(PortType::EMPTY, 0);

    /// A port with one device.
    pub const fn one(kind: PortType) -> Self {
        Self::cal(kind, 1)
    }

    /// A port that this many devices share.
    pub const fn cal(kind: PortType, devices: u8) -> Self {
        Self {
            kind,
            devices,
            logical_ids: Vec::new(),
            external: false,
            cal_slices: 0,
            extra: None,
            nodes: None,
        }
    }

    /// Gives each of its devices a logical ID.
    #[must_use]
    pub fn numbered(self, logical_ids: impl IntoIterator<Item = u16>) -> Self {
        Self { logical_ids: logical_ids.into_iter().collect(), ..self }
    }

    /// Puts its RN-SAM outside the mesh's power domain.
    #[must_use]
    pub fn external(self) -> Self {
        Self { external: true, ..self }
    }

    pub(super) fn is_rnf(&self) -> bool {
        self.kind.rnf_chi_issue().is_some()
    }

    pub(super) const fn is_external(&self, node: PortNode) -> bool {
        node.node_type == CXLA || self.external && node.node_type == RN_SAM
    }

    /// Its nodes, in the order of their child pointers.
    pub(in crate::model) fn all_nodes(&self, mpam_pages: bool) -> Vec<PortNode> {
        if let Some(nodes) = &self.nodes {
            return nodes.clone();
        }
        // RN-Fs behind one CAL share an RN-SAM.
        let devices = if self.is_rnf() { 1 } else { self.devices };
        let nodes = (0..devices).flat_map(|device| {
            let given = self.logical_ids.get(usize::from(device)).copied();
            node_types(self.kind).iter().map(move |&node_type| {
                // DVM nodes and DTCs are numbered apart from the I/O homes that hold them.
                let apart = matches!(NodeKind::from_type(node_type), NodeKind::Dn | NodeKind::Dtc);
                PortNode { node_type, device, logical_id: given.filter(|_| !apart) }
            })
        });
        let is_mpam = |kind| matches!(kind, NodeKind::MpamSecure | NodeKind::MpamNonSecure);
        let extras = self.extra.into_iter().flat_map(Extra::nodes);
        nodes.filter(|node| mpam_pages || !is_mpam(node.kind())).chain(extras).collect()
    }
}

/// The nodes that each device of this kind brings.
const fn node_types(kind: PortType) -> &'static [u16] {
    const DTC: u16 = 0x3;
    const HN_I: u16 = 0x4;
    match kind {
        _ if kind.is_rnf_with_sam() => &[RN_SAM],
        PortType::RN_I => &[RN_I, RN_SAM],
        PortType::RN_D => &[0xd, RN_SAM],
        PortType::HN_I => &[HN_I],
        PortType::HN_T => &[HN_I, DTC],
        PortType::HN_V => &[HN_I, DN],
        PortType::HN_D => &[HN_I, DN, DTC],
        PortType::HN_P => &[0x11],
        PortType::SBSX => &[0x7],
        PortType::MTSX => &[0x10],
        PortType::HN_F => &[0x5, 0x8, 0x9],
        PortType::HN_S => &[0x200, 0x201, 0x202],
        PortType::CXRH => &[0x100, 0x101, RN_SAM, CXLA],
        PortType::CCG => &[0x103, 0x104, 0x105, RN_SAM],
        _ => &[],
    }
}
