//! `[[cxl]]`

use crate::Setting;
use crate::cxl::CxlRange;
use anyhow::Result;
use serde::Deserialize;

use super::map::{Property, properties, range};
use super::values::{Number, list, optional};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    base: Number,
    size: Number,
    gateways: Vec<Number>,
    interleave: Option<Number>,
    properties: Option<Vec<Property>>,
}

impl Table {
    pub fn range(&self) -> Result<CxlRange<'static>> {
        let range = range(self.base, self.size, Setting::Cxl)?;
        let plain = CxlRange::new(range.base, range.size, list(&self.gateways, "cxl.gateways")?);
        Ok(CxlRange {
            interleave: optional(self.interleave, "cxl.interleave")?.unwrap_or(plain.interleave),
            properties: self.properties.as_deref().map(properties),
            ..plain
        })
    }
}
