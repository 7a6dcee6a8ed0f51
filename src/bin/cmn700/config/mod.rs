//! A configuration file. Each module reads one section and turns it into the driver's.
//!
//! Reading fails on bad syntax, an unknown key or a wrong type. Every number is read as it stands,
//! so that one too big for its field is refused later, like any other value that cannot be set.
//! The driver's sections borrow their lists, which are leaked: a run reads only a few files.

mod cbusy;
mod dvm;
mod homes;
mod mpam;
mod values;

use std::path::Path;

use anyhow::Result;
use cmn700::model::files;
use cmn700::{Bus, Cmn};
use serde::Deserialize;

use crate::input;
use values::{OneOrMany, each};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    dvm: dvm::Table,
    cbusy: OneOrMany<cbusy::Table>,
    mpam: mpam::Table,
}

impl Config {
    /// An error means that the file is unusable.
    pub fn read(path: &Path) -> Result<Self> {
        input::parse(path, input::TOML_LIMIT, files::parse_toml)
    }

    /// An error means that the configuration is refused.
    pub fn apply(&self, cmn: &mut Cmn<impl Bus>) -> Result<()> {
        let cbusy = each(&self.cbusy.0, cbusy::Table::section)?;
        Ok(cmn.apply(&(self.dvm.section()?, cbusy, self.mpam.section()?))?)
    }
}
