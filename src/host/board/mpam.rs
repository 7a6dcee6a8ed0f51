//! `[mpam]`

use crate::Setting;
use crate::mpam::{Mpam, Partition, Space};
use anyhow::Result;
use serde::Deserialize;

use super::values::{Number, each, optional};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    enforce_portions: Option<bool>,
    enforce_capacity: Option<bool>,
    partition: Vec<PartitionTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartitionTable {
    id: Number,
    #[serde(default)]
    secure: bool,
    portions: Option<Number>,
    max_percent: Option<Number>,
}

impl Table {
    pub fn section(&self) -> Result<Mpam<'static>> {
        Ok(Mpam {
            partitions: each(&self.partition, PartitionTable::partition)?,
            enforce_portions: self.enforce_portions,
            enforce_capacity: self.enforce_capacity,
        })
    }
}

impl PartitionTable {
    fn partition(&self) -> Result<Partition> {
        Ok(Partition {
            space: if self.secure { Space::Secure } else { Space::NonSecure },
            id: self.id.fit(Setting::PartitionId)?,
            portions: optional(self.portions, Setting::Portions)?,
            max_percent: optional(self.max_percent, Setting::MaxPercent)?,
        })
    }
}
