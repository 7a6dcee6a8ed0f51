//! The regions in which a home sends its misses to gateways with CXL memory behind them.

use super::hash::LINE_BITS;
use crate::hw::mesh::NodeId;
use crate::hw::range::AddressRange;

/// A range for which a home sends its misses to gateways that have CXL memory behind them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct CxlRegion {
    /// Its slot in the table that it shares with the striped regions.
    pub slot: u8,
    /// Its addresses.
    pub range: AddressRange,
    pub(super) gateways: [NodeId; Self::MOST_GATEWAYS as usize],
    /// How many of `gateways` are in use.
    pub(super) ways: u8,
    pub(super) interleave_code: u8,
}

impl CxlRegion {
    /// The value of `sn_mode` that makes a slot a CXL region instead of a striped one.
    pub(crate) const MODE: u64 = 7;
    /// How many gateways all the regions of a home have between them.
    pub(crate) const MOST_GATEWAYS: u16 = 16;
    /// The smallest interleave in bytes, which has the code 0. Each higher code doubles it.
    pub(crate) const FINEST: u32 = 1 << LINE_BITS;

    /// Returns the node IDs of the gateways' request agents. There are none if the region's count
    /// of gateways is a reserved value, or runs past the end of the table.
    pub fn gateways(&self) -> &[NodeId] {
        self.gateways.get(..self.ways.into()).unwrap_or_default()
    }

    /// How many bytes go to one gateway, before the next has its turn.
    pub const fn interleave(&self) -> u32 {
        Self::FINEST << (self.interleave_code % 16)
    }

    /// The gateway for `address`. They are assumed to take their turns in order.
    pub fn pick(&self, address: u64) -> Option<NodeId> {
        let turn = address.checked_div(self.interleave().into())?.checked_rem(self.ways.into())?;
        self.gateways().get(turn as usize).copied()
    }
}
