//! The settings of CXL memory.

use crate::driver::bringup::sam::Properties;
use crate::hw::decode::CxlRegion;
use crate::hw::range::AddressRange;
use crate::hw::rules::{Computed, Ranges};

/// The CXL section of a configuration. It replaces the homes' whole table of hashed regions.
///
/// ```
/// use cmn700::cxl::{Cxl, CxlRange};
///
/// // 8 GiB, shared out in pages between gateways 0 and 1.
/// const EXPANDERS: CxlRange =
///     CxlRange { interleave: 4096, ..CxlRange::new(0x3fe_0000_0000, 0x2_0000_0000, &[0, 1]) };
/// const CXL: Cxl = Cxl::new(&[EXPANDERS]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cxl<'a> {
    /// This is added to the base of every range, as the address map's offset is.
    pub offset: u64,
    /// The ranges. Their lists of gateways may have 16 entries in all.
    pub ranges: &'a [CxlRange<'a>],
}

impl<'a> Cxl<'a> {
    /// A section with these ranges, and no offset.
    pub const fn new(ranges: &'a [CxlRange<'a>]) -> Self {
        Self { offset: 0, ranges }
    }

    /// The entries of a home's table of gateways, which holds the ranges' lists end to end. Each is
    /// a range and the logical ID of one of its gateways.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&'a CxlRange<'a>, u16)> {
        self.ranges.iter().flat_map(|range| range.gateways.iter().map(move |&id| (range, id)))
    }

    /// The ranges that the gateway with this logical ID serves, alone or with others.
    pub(super) fn ranges_behind(&self, logical_id: u16) -> impl Ranges {
        Computed(self.ranges.len(), move |index| {
            let range: &CxlRange = self.ranges.get(index)?;
            self.get(index).filter(|_| range.gateways.contains(&logical_id))
        })
    }
}

impl Ranges for Cxl<'_> {
    fn slots(&self) -> usize {
        self.ranges.len()
    }

    fn get(&self, index: usize) -> Option<AddressRange> {
        self.ranges.get(index).map(|it| it.range.moved_up(self.offset))
    }
}

/// A part of DRAM whose memory lies behind gateways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct CxlRange<'a> {
    /// The addresses. They lie inside the `dram` ranges.
    pub range: AddressRange,
    /// The logical IDs of 1, 2, 4, 8 or 16 gateways, none of which leads to another chip.
    pub gateways: &'a [u16],
    /// How many bytes go to one gateway before the next: a power of two from 64 to 2 MiB.
    pub interleave: u32,
    /// What the homes are told about the memory. `None` keeps what they hold.
    pub properties: Option<Properties>,
}

impl<'a> CxlRange<'a> {
    /// `size` bytes from `base`, shared out line by line among `gateways`.
    pub const fn new(base: u64, size: u64, gateways: &'a [u16]) -> Self {
        let range = AddressRange::new(base, size);
        Self { range, gateways, interleave: CxlRegion::FINEST, properties: None }
    }
}
