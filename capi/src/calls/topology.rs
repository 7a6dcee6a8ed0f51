//! What discovery found.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::mesh::NodeKind;

use crate::calls::handle::cmn700_handle;
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::values::required;

/// What discovery found, in summary.
#[repr(C)]
pub struct cmn700_mesh {
    /// The number of crosspoints from west to east.
    pub width: u8,
    /// The number of crosspoints from south to north.
    pub height: u8,
    /// The major revision: 0 to 3.
    pub revision: u8,
    /// How many homes (HN-Fs and HN-Ss) work.
    pub homes: u16,
    /// How many nodes cmn700_get_node lists, including any that are harvested.
    pub nodes: u16,
}

/// The kind of a node, by Arm's name for it.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_node_kind {
    CMN700_NODE_OTHER,
    CMN700_NODE_ROOT,
    CMN700_NODE_XP,
    CMN700_NODE_HN_F,
    CMN700_NODE_HN_S,
    CMN700_NODE_MPAM_SECURE,
    CMN700_NODE_MPAM_NON_SECURE,
    /// An HN-I, or the I/O home inside an HN-D, HN-T or HN-V.
    CMN700_NODE_HN_I,
    CMN700_NODE_HN_P,
    CMN700_NODE_DN,
    CMN700_NODE_DTC,
    CMN700_NODE_RN_F,
    CMN700_NODE_RN_I,
    CMN700_NODE_RN_D,
    CMN700_NODE_RN_SAM,
    CMN700_NODE_SN_F,
    CMN700_NODE_SBSX,
    CMN700_NODE_MTSX,
    CMN700_NODE_CCG_RA,
    CMN700_NODE_CCG_HA,
    CMN700_NODE_CCG_LA,
    /// A node outside the mesh's power domain, which discovery has not read.
    CMN700_NODE_EXTERNAL,
}

impl From<NodeKind> for cmn700_node_kind {
    fn from(kind: NodeKind) -> Self {
        match kind {
            NodeKind::Root => Self::CMN700_NODE_ROOT,
            NodeKind::Xp => Self::CMN700_NODE_XP,
            NodeKind::HnF => Self::CMN700_NODE_HN_F,
            NodeKind::HnS => Self::CMN700_NODE_HN_S,
            NodeKind::MpamSecure => Self::CMN700_NODE_MPAM_SECURE,
            NodeKind::MpamNonSecure => Self::CMN700_NODE_MPAM_NON_SECURE,
            NodeKind::HnI => Self::CMN700_NODE_HN_I,
            NodeKind::HnP => Self::CMN700_NODE_HN_P,
            NodeKind::Dn => Self::CMN700_NODE_DN,
            NodeKind::Dtc => Self::CMN700_NODE_DTC,
            NodeKind::RnF => Self::CMN700_NODE_RN_F,
            NodeKind::RnI => Self::CMN700_NODE_RN_I,
            NodeKind::RnD => Self::CMN700_NODE_RN_D,
            NodeKind::RnSam => Self::CMN700_NODE_RN_SAM,
            NodeKind::SnF => Self::CMN700_NODE_SN_F,
            NodeKind::Sbsx => Self::CMN700_NODE_SBSX,
            NodeKind::Mtsx => Self::CMN700_NODE_MTSX,
            NodeKind::CcgRa => Self::CMN700_NODE_CCG_RA,
            NodeKind::CcgHa => Self::CMN700_NODE_CCG_HA,
            NodeKind::CcgLa => Self::CMN700_NODE_CCG_LA,
            NodeKind::External => Self::CMN700_NODE_EXTERNAL,
            _ => Self::CMN700_NODE_OTHER,
        }
    }
}

/// One node of the mesh.
#[repr(C)]
pub struct cmn700_node {
    pub kind: cmn700_node_kind,
    /// The node ID, which gives the node's position.
    pub id: u16,
    /// The node's number among the nodes of its kind. A home that is fused off has 0xffff.
    pub logical_id: u16,
    /// The offset of the node's registers from the root, or 0 if it has none.
    pub offset: u32,
    /// False for a node that has no registers in the window, or that is fused off.
    pub has_registers: bool,
    /// True if the node is fused off.
    pub harvested: bool,
    /// The column of the node's crosspoint.
    pub x: u8,
    /// The row of the node's crosspoint.
    pub y: u8,
}

/// Sets `*mesh` to the mesh's size, revision and number of nodes. It accesses no register.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_get_mesh(
    cmn: cmn700_handle,
    mesh: Option<&mut MaybeUninit<cmn700_mesh>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let found = cmn.mesh();
        required(mesh, Name::Mesh)?.write(cmn700_mesh {
            width: found.geometry().width(),
            height: found.geometry().height(),
            revision: found.revision() as u8,
            homes: found.homes().count() as u16,
            nodes: found.nodes().len() as u16,
        });
        Ok(())
    })
}

/// Sets `*node` to one of the mesh's nodes. `index` runs from 0 to below the `nodes` of
/// cmn700_get_mesh, in the order of kinds and then of logical IDs. It accesses no register.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_get_node(
    cmn: cmn700_handle,
    index: u16,
    node: Option<&mut MaybeUninit<cmn700_node>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let found = cmn.mesh().nodes().get(usize::from(index));
        let found = found.ok_or(Misuse::BadValue(Name::Index, index.into()))?;
        let (x, y) = cmn.mesh().geometry().coordinates(found.id());
        required(node, Name::Node)?.write(cmn700_node {
            kind: found.kind().into(),
            id: found.id().0,
            logical_id: found.logical_id(),
            offset: found.offset().unwrap_or(0),
            has_registers: found.offset().is_some(),
            harvested: found.is_harvested(),
            x,
            y,
        });
        Ok(())
    })
}
