//! `[[gateway]]`

use crate::Setting;
use crate::link::Gateway;
use anyhow::Result;
use serde::Deserialize;

use super::map::range;
use super::values::Number;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    logical_id: Number,
    haid: Number,
    remote_chip: Number,
    remote_haid: Number,
    base: Number,
    size: Number,
    smp: Option<bool>,
    #[serde(default)]
    direct_link: bool,
    #[serde(default)]
    aggregated: bool,
}

impl Table {
    pub fn gateway(&self) -> Result<Gateway> {
        Ok(Gateway {
            logical_id: self.logical_id.fit(Setting::GatewayId)?,
            haid: self.haid.fit(Setting::Haid)?,
            remote_chip: self.remote_chip.fit(Setting::RemoteChip)?,
            remote_haid: self.remote_haid.fit(Setting::RemoteHaid)?,
            range: range(self.base, self.size, Setting::Gateway)?,
            smp: self.smp.unwrap_or(true),
            direct_link: self.direct_link,
            aggregated: self.aggregated,
        })
    }
}
