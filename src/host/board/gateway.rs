//! `[[gateway]]`

use crate::Setting;
use crate::link::Gateway;
use anyhow::{Result, bail};
use serde::Deserialize;

use super::map::range;
use super::values::{Number, each};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    logical_id: Number,
    haid: Number,
    remote_chip: Number,
    remote_haid: Number,
    base: Option<Number>,
    size: Option<Number>,
    ranges: Option<Vec<RangeTable>>,
    smp: Option<bool>,
    #[serde(default)]
    direct_link: bool,
    #[serde(default)]
    aggregated: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RangeTable {
    base: Number,
    size: Number,
}

impl Table {
    /// An entry for each of its ranges.
    pub fn entries(&self) -> Result<&'static [Gateway]> {
        let ranges = match (self.base, self.size, self.ranges.as_deref()) {
            (Some(base), Some(size), None) => &[RangeTable { base, size }][..],
            (None, None, Some(ranges @ [_, ..])) => ranges,
            _ => bail!("gateway: give either base and size, or a list of one or more ranges"),
        };
        each(ranges, |&RangeTable { base, size }| {
            Ok(Gateway {
                logical_id: self.logical_id.fit(Setting::GatewayId)?,
                haid: self.haid.fit(Setting::Haid)?,
                remote_chip: self.remote_chip.fit(Setting::RemoteChip)?,
                remote_haid: self.remote_haid.fit(Setting::RemoteHaid)?,
                range: range(base, size, Setting::Gateway)?,
                smp: self.smp.unwrap_or(true),
                direct_link: self.direct_link,
                aggregated: self.aggregated,
            })
        })
    }
}
