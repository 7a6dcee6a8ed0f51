//! CXL memory. It is no tuning, but passing it as such keeps its code out of other images.

use cmn700::AnyTuning;
use cmn700::cxl::{Cxl, CxlRange};

use super::{Settings, cmn700_tuning_kind};
use crate::calls::map::properties;
use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, cmn700_optional};

/// A part of a DRAM range whose memory is a CXL device behind gateways.
#[repr(C)]
pub struct cmn700_cxl_range {
    pub base: u64,
    pub size: u64,
    /// The logical IDs of 1, 2, 4, 8 or 16 gateways.
    pub gateways: cmn700_list<u16>,
    /// How many bytes go to one gateway before the next: a power of two from 64, which is the
    /// default, to 2 MiB.
    pub interleave: cmn700_optional<u32>,
    /// Flags of cmn700_property, which replace all those that the homes hold for this memory.
    pub properties: cmn700_optional<u16>,
}

impl cmn700_cxl_range {
    fn get(&self) -> Result<CxlRange<'_>, Misuse> {
        let plain = CxlRange::new(self.base, self.size, self.gateways.all(Name::Gateways)?);
        Ok(CxlRange {
            interleave: self.interleave.get(Name::Interleave)?.unwrap_or(plain.interleave),
            properties: self.properties.get(Name::Properties)?.map(properties).transpose()?,
            ..plain
        })
    }
}

/// All of a chip's CXL memory. Pass it as CMN700_CXL(&cxl) among the tuning of a call that takes a
/// map. That map may have no field set.
#[repr(C)]
pub struct cmn700_cxl {
    /// This is added to the base of every range, as the map's `offset` is.
    pub offset: u64,
    /// Every range that is in use. If the list is left out, none is.
    pub ranges: cmn700_list<cmn700_cxl_range>,
}

impl Settings for cmn700_cxl {
    const NEEDS_MAP: bool = true;

    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let ranges = scratch.convert(self.ranges.all(Name::Ranges)?, |range, _| range.get())?;
        scratch.keep(Cxl { offset: self.offset, ranges }).map(AnyTuning::cxl)
    }
}

#[unsafe(no_mangle)]
pub static cmn700_cxl_kind: cmn700_tuning_kind = cmn700_tuning_kind::of::<cmn700_cxl>();
