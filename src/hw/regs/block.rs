//! The register layouts, by kind of node.

use super::Revision;

/// A register layout. Several kinds of node can share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[doc(hidden)]
pub enum Block {
    /// The identification registers that every node has.
    Any,
    /// The root, or configuration, node.
    Root,
    /// A crosspoint.
    Xp,
    /// A DVM node.
    Dn,
    /// An HN-F or HN-S.
    Home,
    /// A home's Secure MPAM page.
    MpamSecure,
    /// A home's Non-secure MPAM page.
    MpamNonSecure,
    /// An HN-I or HN-P.
    HnI,
    /// A bridge to an AXI memory controller.
    Sbsx,
    /// An I/O requester.
    RnI,
    /// An I/O requester that receives DVM operations.
    RnD,
    /// A requester's address map.
    RnSam,
    /// A gateway's request agent.
    CcgRa,
    /// A gateway's home agent.
    CcgHa,
    /// A gateway's link agent.
    CcgLa,
    /// A debug and trace controller.
    Dtc,
    /// A memory bridge with tagging.
    Mtsx,
    /// The request agent of the older CCIX gateway.
    CxRa,
    /// The home agent of the older CCIX gateway.
    CxHa,
}

impl Block {
    /// Returns how Arm's register names start in this block. It is needed only for a definition
    /// that several blocks share.
    pub(super) const fn prefix(self) -> &'static str {
        match self {
            Self::Xp => "por_mxp_",
            Self::Home => "por_hnf_",
            Self::HnI => "por_hni_",
            Self::Sbsx => "por_sbsx_",
            Self::RnI => "por_rni_",
            Self::RnD => "por_rnd_",
            Self::CcgRa => "por_ccg_ra_",
            Self::CcgHa => "por_ccg_ha_",
            Self::CcgLa => "por_ccla_",
            Self::Mtsx => "por_mtu_",
            Self::CxRa => "por_cxg_ra_",
            Self::CxHa => "por_cxg_ha_",
            _ => "",
        }
    }

    /// Whether the block has error records. A gateway has them in its home agent on r0, and in its
    /// link agent from r1 on.
    pub const fn has_records(self, revision: Revision) -> bool {
        match self {
            Self::Xp | Self::Home | Self::HnI | Self::Sbsx | Self::Mtsx | Self::CxHa => true,
            Self::CcgHa => matches!(revision, Revision::R0),
            Self::CcgLa => !matches!(revision, Revision::R0),
            _ => false,
        }
    }
}

/// A set of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Blocks(pub(super) u32);

impl Blocks {
    /// Whether `block` is one of them.
    #[inline]
    pub const fn contains(self, block: Block) -> bool {
        self.0 >> block as u32 & 1 != 0
    }
}
