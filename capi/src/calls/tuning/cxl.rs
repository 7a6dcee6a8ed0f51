//! CXL memory. It is no tuning, but passing it as such keeps its code out of other images.

use cmn700::AnyTuning;
use cmn700::cxl::{Cxl, CxlRange};

use super::{Settings, cmn700_tuning_kind};
use crate::calls::map::properties;
use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, cmn700_number, unless_zero};

/// A part of DRAM whose memory lies behind gateways.
#[repr(C)]
pub struct cmn700_cxl_range {
    base: u64,
    size: u64,
    /// The logical IDs of 1, 2, 4, 8 or 16 gateways.
    gateways: cmn700_list<u16>,
    /// How many bytes go to one gateway before the next: 64, the default, to 2 MiB.
    interleave: u32,
    /// Any of cmn700_property.
    properties: cmn700_number,
}

impl cmn700_cxl_range {
    fn get(&self) -> Result<CxlRange<'_>, Misuse> {
        let plain = CxlRange::new(self.base, self.size, self.gateways.all(Name::Gateways)?);
        Ok(CxlRange {
            interleave: unless_zero(self.interleave).unwrap_or(plain.interleave),
            properties: self.properties.get(Name::Properties)?.map(properties).transpose()?,
            ..plain
        })
    }
}

/// All of a chip's CXL memory. It goes in a call that takes a map, even if that names nothing.
#[repr(C)]
pub struct cmn700_cxl {
    /// Added to every range, as in the map.
    offset: u64,
    ranges: cmn700_list<cmn700_cxl_range>,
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
