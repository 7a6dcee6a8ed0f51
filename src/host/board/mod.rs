//! A configuration file. Each module reads one section and turns it into the driver's.
//!
//! Reading fails on bad syntax, an unknown key or a wrong type. Every number is read as it stands,
//! so that one too big for its field is refused later, like any other value that cannot be set.
//! The driver's sections borrow their lists, which are leaked: a run reads only a few files.

mod cbusy;
mod cxl;
mod dvm;
mod gateway;
mod homes;
mod map;
mod mpam;
mod nodes;
mod refusal;
mod register;
mod values;

use std::path::Path;

use crate::cxl::Cxl;
use crate::link::Links;
use crate::model::{Model, files};
use crate::plan::DramSizes;
use crate::sam::{AddressMap, Memory};
use crate::{AddressRange, Config, NodeId, Setting};
use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::input;
pub use refusal::Refusal;
use values::{Number, OneOrMany, each, optional};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoardFile {
    harvested: Vec<nodes::Harvested>,
    external: Vec<Number>,
    chip: Option<Number>,
    chips: Option<Number>,
    chip_stride: Option<Number>,
    dram: Option<Vec<map::DramTable>>,
    io: Option<Vec<map::IoTable>>,
    gic: Option<map::Gic>,
    memory_targets: Option<Vec<Number>>,
    stripe: Option<OneOrMany<map::StripeTable>>,
    memory_node: Vec<map::MemoryNode>,
    subregion: Option<Vec<map::IoTable>>,
    power: Option<map::PowerTable>,
    gateway: Option<Vec<gateway::Table>>,
    cxl: Option<Vec<cxl::Table>>,
    dvm: dvm::Table,
    cbusy: OneOrMany<cbusy::Table>,
    mpam: mpam::Table,
    register: Vec<register::Table>,
}

impl BoardFile {
    /// An error means that the file is unusable.
    pub fn read(path: &Path) -> Result<Self> {
        input::parse(path, input::TOML_LIMIT, |text| {
            files::parse_toml(text).map_err(|error| match files::read_toml(text) {
                Ok(_) => String::from("it looks like a mesh, but a configuration is expected here")
                    .into(),
                Err(_) => error,
            })
        })
    }

    /// The sections that it names. From here on, an error means that the configuration is refused.
    pub fn sections(&self) -> Result<impl Config + use<>> {
        let cbusy = each(&self.cbusy.0, cbusy::Table::section)?;
        let tuning =
            (register::section(&self.register)?, self.dvm.section()?, cbusy, self.mpam.section()?);
        Ok((tuning, self.address_map()?, self.links()?, self.cxl()?))
    }

    /// `mesh` as this chip has it: at its address, without the harvested nodes, and with power in
    /// the external ones.
    pub fn part(&self, mut mesh: Model) -> Result<Model> {
        // A base within the first chip's addresses is a local one, and moves with the local ranges.
        if self.stride()?.is_some_and(|stride| mesh.base() < stride) {
            mesh.set_system_address(mesh.base() + self.offset()?);
        }
        let mut part = nodes::without(mesh, &self.harvested)?;
        self.external()?.iter().for_each(|&id| part.set_power(id, true));
        Ok(part)
    }

    /// The external RN-SAMs that have power.
    pub fn external(&self) -> Result<&'static [NodeId]> {
        each(&self.external, |id| id.fit("external").map(NodeId))
    }

    /// The DRAM range whose size a plan takes as a parameter, if there is one.
    pub fn dram_sizes(&self) -> Result<Option<DramSizes>> {
        let tables = self.dram.iter().flatten().enumerate();
        let mut all =
            tables.flat_map(|(group, table)| table.sizes(group)).filter_map(Result::transpose);
        let first = all.next().transpose()?;
        ensure!(all.next().is_none(), "dram.min_size: only one range can have it");
        Ok(first)
    }

    fn stride(&self) -> Result<Option<u64>> {
        optional(self.chip_stride, "chip_stride")
    }

    /// How far this chip's local ranges move up.
    fn offset(&self) -> Result<u64> {
        let (chip, stride) = match (self.chip()?, self.stride()?) {
            (0, _) => return Ok(0),
            (chip, Some(stride)) => (chip, stride),
            (chip, None) => bail!(
                "chip: {chip} needs `chip_stride`, the distance from one chip's addresses to the next's; \
                 write `chip_stride = 0` if the ranges and the mesh's base are already this chip's own"
            ),
        };
        let offset = stride.saturating_mul(chip.into());
        ensure!(
            AddressRange::ALL.contains(offset),
            "chip_stride: {stride:#x} puts chip {chip} past the 52 bits of an address"
        );
        Ok(offset)
    }

    fn chip(&self) -> Result<u8> {
        let chip = optional(self.chip, Setting::Chip)?.unwrap_or(0);
        match optional::<u8>(self.chips, "chips")? {
            Some(chips) if chip >= chips => {
                bail!("chip: {chip} is not below chips, which is {chips}")
            }
            _ => Ok(chip),
        }
    }

    fn address_map(&self) -> Result<AddressMap<'static>> {
        let mut targets = map::Targets::new(&self.memory_node)?;
        let memory = match (&self.memory_targets, &self.stripe) {
            (None, None) => None,
            (Some(ids), None) => Some(Memory::Spread(targets.list(ids, Setting::Memory)?)),
            (None, Some(stripes)) => {
                Some(Memory::Striped(each(&stripes.0, |it| it.stripe(&mut targets))?))
            }
            (Some(_), Some(_)) => {
                bail!("memory_targets and stripe both say where the homes' memory is; keep one")
            }
        };
        let subregions = table(&self.subregion, |it| it.subregion(&mut targets))?;
        targets.finish()?;
        Ok(AddressMap {
            offset: self.offset()?,
            dram: table(&self.dram, map::DramTable::dram)?,
            io: table(&self.io, |it| it.io(Setting::Io))?,
            gic: self.gic.as_ref().map(map::gic).transpose()?,
            memory,
            subregions,
            power: self.power.map(map::PowerTable::power),
        })
    }

    fn cxl(&self) -> Result<Option<Cxl<'static>>> {
        let offset = self.offset()?;
        Ok(table(&self.cxl, cxl::Table::range)?.map(|ranges| Cxl { offset, ranges }))
    }

    fn links(&self) -> Result<Option<Links<'static>>> {
        let Some(entries) = table(&self.gateway, gateway::Table::entries)? else {
            return Ok(None);
        };
        let gateways = &*entries.concat().leak();
        let chips = match optional(self.chips, "chips")? {
            None if gateways.iter().any(|gateway| gateway.smp) => {
                bail!("gateway: a link in SMP mode needs `chips`, the number of chips")
            }
            chips => chips.unwrap_or(self.chip()?.saturating_add(1)),
        };
        Ok(Some(Links { chip: self.chip()?, chips, gateways, polled: false }))
    }
}

/// Converts a table that may be absent, which is not the same as empty.
fn table<T, U>(
    entries: &Option<Vec<T>>,
    convert: impl FnMut(&T) -> Result<U>,
) -> Result<Option<&'static [U]>> {
    entries.as_deref().map(|entries| each(entries, convert)).transpose()
}
