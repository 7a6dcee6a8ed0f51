//! The kinds of node, and of device on a port.

use crate::hw::explained::{Explain, Printer};
use crate::hw::regs::Block;
use core::fmt;

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum NodeKind {
    /// The root, or configuration, node.
    Root,
    /// A crosspoint.
    Xp,
    /// A coherent home with a slice of the system cache.
    HnF,
    /// A coherent home that can also cache another chip's memory.
    HnS,
    /// A home's Secure MPAM page.
    MpamSecure,
    /// A home's Non-secure MPAM page.
    MpamNonSecure,
    /// An I/O home.
    HnI,
    /// An I/O home for PCIe.
    HnP,
    /// A DVM node.
    Dn,
    /// A debug and trace controller, which holds the global counters.
    Dtc,
    /// A coherent requester, such as a processor cluster. It has no registers.
    RnF,
    /// An I/O requester.
    RnI,
    /// An I/O requester that receives DVM operations.
    RnD,
    /// A requester's address map.
    RnSam,
    /// A CHI memory controller. It has no registers.
    SnF,
    /// A bridge to an AXI memory controller.
    Sbsx,
    /// A bridge to an AXI memory controller, with memory tagging.
    Mtsx,
    /// A gateway's request agent.
    CcgRa,
    /// A gateway's home agent.
    CcgHa,
    /// A gateway's link agent.
    CcgLa,
    /// The request agent of the older CCIX gateway.
    CxRa,
    /// The home agent of the older CCIX gateway.
    CxHa,
    /// The link agent of the older CCIX gateway.
    CxLa,
    /// A node outside the mesh's power domain, which discovery does not read.
    External,
    /// A node that this crate has no use for.
    Other,
}

impl NodeKind {
    /// The type of a link agent that is also an RN-I. The registers of the two share one page.
    pub(crate) const LINK_AGENT_WITH_RNI: u16 = 0x106;

    /// The kind that `node_info.node_type` stands for.
    #[doc(hidden)]
    pub const fn from_type(node_type: u16) -> Self {
        match node_type {
            0x1 => Self::Dn,
            0x2 => Self::Root,
            0x3 => Self::Dtc,
            0x4 => Self::HnI,
            0x5 => Self::HnF,
            0x6 => Self::Xp,
            0x7 => Self::Sbsx,
            0x8 | 0x201 => Self::MpamSecure,
            0x9 | 0x202 => Self::MpamNonSecure,
            0xa => Self::RnI,
            0xd => Self::RnD,
            0xf => Self::RnSam,
            0x10 => Self::Mtsx,
            0x11 => Self::HnP,
            0x100 => Self::CxRa,
            0x101 => Self::CxHa,
            0x102 => Self::CxLa,
            0x103 => Self::CcgRa,
            0x104 => Self::CcgHa,
            0x105 | Self::LINK_AGENT_WITH_RNI => Self::CcgLa,
            0x200 => Self::HnS,
            _ => Self::Other,
        }
    }

    /// The layout of its registers. A kind for which the crate defines only the identification
    /// registers has [`Block::Any`].
    pub const fn block(self) -> Block {
        match self {
            Self::Root => Block::Root,
            Self::Xp => Block::Xp,
            Self::HnF | Self::HnS => Block::Home,
            Self::MpamSecure => Block::MpamSecure,
            Self::MpamNonSecure => Block::MpamNonSecure,
            Self::HnI | Self::HnP => Block::HnI,
            Self::Dn => Block::Dn,
            Self::Dtc => Block::Dtc,
            Self::RnI => Block::RnI,
            Self::RnD => Block::RnD,
            Self::RnSam => Block::RnSam,
            Self::Sbsx => Block::Sbsx,
            Self::CcgRa => Block::CcgRa,
            Self::CcgHa => Block::CcgHa,
            Self::CcgLa => Block::CcgLa,
            Self::Mtsx => Block::Mtsx,
            Self::CxRa => Block::CxRa,
            Self::CxHa => Block::CxHa,
            _ => Block::Any,
        }
    }

    /// Whether it is an HN-F or an HN-S.
    pub const fn is_home(self) -> bool {
        matches!(self, Self::HnF | Self::HnS)
    }

    /// Its usual name, such as `HN-F`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Root => "CFG",
            Self::Xp => "XP",
            Self::HnF => "HN-F",
            Self::HnS => "HN-S",
            Self::MpamSecure => "MPAM_S",
            Self::MpamNonSecure => "MPAM_NS",
            Self::HnI => "HN-I",
            Self::HnP => "HN-P",
            Self::Dn => "DN",
            Self::Dtc => "DTC",
            Self::RnF => "RN-F",
            Self::RnI => "RN-I",
            Self::RnD => "RN-D",
            Self::RnSam => "RN-SAM",
            Self::SnF => "SN-F",
            Self::Sbsx => "SBSX",
            Self::Mtsx => "MTSX",
            Self::CcgRa => "CCG-RA",
            Self::CcgHa => "CCG-HA",
            Self::CcgLa => "CCLA",
            Self::CxRa => "CXRA",
            Self::CxHa => "CXHA",
            Self::CxLa => "CXLA",
            Self::External => "external node",
            Self::Other => "node",
        }
    }
}

impl fmt::Display for NodeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Explain for NodeKind {
    fn explain(&self, out: &mut Printer) {
        self.name().explain(out);
    }
}

/// The code by which a crosspoint says what is on a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct PortType(pub u8);

impl PortType {
    /// Nothing is connected.
    pub const EMPTY: Self = Self(0);
    /// An I/O requester.
    pub const RN_I: Self = Self(0x01);
    /// An I/O requester that receives DVM operations.
    pub const RN_D: Self = Self(0x02);
    /// An I/O home with a DTC.
    pub const HN_T: Self = Self(0x08);
    /// An I/O home.
    pub const HN_I: Self = Self(0x09);
    /// The I/O home with the root, the main DVM node and the main DTC.
    pub const HN_D: Self = Self(0x0a);
    /// An I/O home for PCIe.
    pub const HN_P: Self = Self(0x0b);
    /// A bridge to an AXI memory controller.
    pub const SBSX: Self = Self(0x0d);
    /// A coherent home.
    pub const HN_F: Self = Self(0x0e);
    /// A CHI-E memory controller. Those for earlier issues of CHI have other codes.
    pub const SN_F: Self = Self(0x0f);
    /// The older CCIX gateway.
    pub const CXRH: Self = Self(0x13);
    /// A CHI-E requester whose address map is in the mesh. Other RN-Fs have other codes.
    pub const RN_F: Self = Self(0x19);
    /// A coherent home that can also cache another chip's memory.
    pub const HN_S: Self = Self(0x1a);
    /// A bridge to an AXI memory controller, with memory tagging.
    pub const MTSX: Self = Self(0x1c);
    /// An I/O home with a DVM node.
    pub const HN_V: Self = Self(0x1d);
    /// A gateway to another chip.
    pub const CCG: Self = Self(0x1e);

    /// Its usual name, such as `RN-F`, whatever the CHI issue. A reserved code has none.
    pub const fn name(self) -> Option<&'static str> {
        if let Some(kind) = self.device_kind() {
            return Some(kind.name());
        }
        Some(match self {
            Self::RN_I => "RN-I",
            Self::RN_D => "RN-D",
            Self::HN_T => "HN-T",
            Self::HN_I => "HN-I",
            Self::HN_D => "HN-D",
            Self::HN_P => "HN-P",
            Self::SBSX => "SBSX",
            Self(0x11) => "CXHA",
            Self(0x12) => "CXRA",
            Self::CXRH => "CXRH",
            Self(0x1b) => "LCN",
            Self::MTSX => "MTSX",
            Self::HN_V => "HN-V",
            Self::CCG => "CCG",
            _ => return None,
        })
    }

    /// The CHI issue that an RN-F on this port speaks: 0 for A up to 4 for E.
    pub const fn rnf_chi_issue(self) -> Option<u8> {
        // The low bit only says where the RN-F's address map is.
        match self.0 & !1 {
            0x06 => Some(0),
            0x04 => Some(1),
            0x16 => Some(2),
            0x14 => Some(3),
            0x18 => Some(4),
            _ => None,
        }
    }

    /// Whether its devices send requests, and so need an RN-SAM.
    pub(crate) const fn is_requester(self) -> bool {
        self.rnf_chi_issue().is_some()
            || matches!(self, Self::RN_I | Self::RN_D | Self::CXRH | Self::CCG)
    }

    /// Whether it holds RN-Fs whose RN-SAM is a part of the mesh.
    pub(crate) const fn is_rnf_with_sam(self) -> bool {
        self.rnf_chi_issue().is_some() && self.0 % 2 == 1
    }

    /// The kind of the devices on the port, for the kinds that discovery must know without a read:
    /// RN-Fs and SN-Fs, which have no registers, and homes, which may be fused off.
    pub(crate) const fn device_kind(self) -> Option<NodeKind> {
        match self.0 {
            _ if self.rnf_chi_issue().is_some() => Some(NodeKind::RnF),
            0x0c | 0x0f | 0x10 => Some(NodeKind::SnF),
            0x0e => Some(NodeKind::HnF),
            0x1a => Some(NodeKind::HnS),
            _ => None,
        }
    }
}
