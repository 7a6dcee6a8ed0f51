//! Machine files.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use cmn700::model::files::{FileError, parse_toml};
use serde::Deserialize;

use super::{Board, Machine};

/// The machines that are files, and are known by name.
pub const BUILT_IN: [(&str, &str); 1] = [("rdn2-scp", include_str!("rdn2-scp.toml"))];

/// Where every Cortex-M has RAM for its data.
const SRAM: Range<u64> = 0x2000_0000..0x4000_0000;
/// The most entries in each list. QEMU has room for only so many regions.
const MAX_ENTRIES: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    cpu: Option<Cpu>,
    like: Option<String>,
    #[serde(default)]
    ram: Vec<Span>,
    load: Option<u64>,
    window: Option<u64>,
    window_switch: Option<Switch>,
    uart: Option<u64>,
    #[serde(default)]
    counters: Vec<u64>,
    #[serde(default)]
    storage: Vec<Span>,
    #[serde(default)]
    constants: Vec<Constant>,
    chip_id: Option<ChipId>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Cpu {
    CortexM7,
    Aarch64,
    Arm1136,
    Arm1176,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `base` and `size`")]
struct Span {
    base: u64,
    size: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `address` and `value`")]
struct Constant {
    address: u64,
    value: u64,
}

/// A register that takes the window away while the bits of `mask` are clear.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `address` and `mask`")]
pub struct Switch {
    pub address: u64,
    pub mask: u32,
}

/// A register that reads the chip's number, with the bits of `several` set if it is not alone.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `address`")]
pub struct ChipId {
    pub address: u64,
    #[serde(default)]
    pub several: u32,
}

impl File {
    pub fn parse(text: &str) -> Result<Self, FileError> {
        parse_toml(text)
    }

    pub fn into_machine(self, name: String) -> Result<Machine> {
        let mut machine = Machine { name, is_file: true, ..self.start()? };
        let lists = [
            ("ram", self.ram.len()),
            ("storage", self.storage.len()),
            ("counters", self.counters.len()),
            ("constants", self.constants.len()),
        ];
        for (key, length) in lists {
            ensure!(length <= MAX_ENTRIES, "{key}: it has more than the limit of {MAX_ENTRIES}");
        }
        let board = machine.board;
        let range = |key, &Span { base, size }: &Span| board.place(key, base, size, 4);
        let address = |key, at: Option<u64>, size, alignment| {
            at.map(|at| Ok(board.place(key, at, size, alignment)?.start)).transpose()
        };
        for span in &self.ram {
            machine.ram.push(range("ram", span)?);
        }
        for span in &self.storage {
            machine.storage.push(range("storage", span)?);
        }
        for &counter in &self.counters {
            machine.counters.push(board.place("counters", counter, 8, 4)?.start);
        }
        let mut given = Vec::new();
        for &Constant { address, value } in &self.constants {
            ensure!(!given.contains(&address), "constants: {address:#x} is given twice");
            given.push(address);
            machine.set_constant(address, value)?;
        }
        let or = |new: Result<Option<u64>>, old: Option<u64>| anyhow::Ok(new?.or(old));
        let first_ram = self.ram.first().filter(|_| self.cpu.is_some()).map(|ram| ram.base);
        machine.load = address("load", self.load, 4, 4)?.or(first_ram).unwrap_or(machine.load);
        machine.window = or(address("window", self.window, 8, 0x1_0000), machine.window)?;
        machine.uart = or(address("uart", self.uart, 0x1000, 0x1000), machine.uart)?;
        address("window_switch", self.window_switch.map(|it| it.address), 4, 4)?;
        address("chip_id", self.chip_id.map(|it| it.address), 4, 4)?;
        ensure!(self.window_switch.is_none_or(|it| it.mask != 0), "window_switch: its mask is 0");
        machine.switch = self.window_switch.or(machine.switch);
        machine.chip_id = self.chip_id.or(machine.chip_id);
        Ok(machine)
    }

    /// The machine that the other keys add to.
    fn start(&self) -> Result<Machine> {
        let board = match (self.cpu, &self.like) {
            (Some(Cpu::CortexM7), None) => Board::CortexM7,
            (Some(Cpu::Aarch64), None) => Board::El3,
            (Some(Cpu::Arm1136), None) => Board::Arm1136,
            (Some(Cpu::Arm1176), None) => Board::Arm1176,
            (None, Some(name)) => {
                let machine = Machine::built_in(name).with_context(|| {
                    format!("like: `{name}` is no built-in machine ({})", Machine::names())
                })?;
                ensure!(machine.board != Board::Monitor, "like: the monitor takes no additions");
                return Ok(machine);
            }
            (Some(_), Some(_)) => bail!("give `cpu` or `like`, but not both"),
            (None, None) => {
                bail!("it needs `cpu` (cortex-m7, aarch64, arm1136 or arm1176) or `like`")
            }
        };
        let is_given = |region: &Range<u64>| self.ram.iter().any(|it| region.contains(&it.base));
        let is_kept = |ram: &&Range<u64>| match board {
            Board::CortexM7 if SRAM.contains(&ram.start) => !is_given(&SRAM),
            // The rest lies where the window usually does.
            Board::CortexM7 if ram.start > SRAM.start => false,
            _ => self.ram.is_empty(),
        };
        let ram = board.ram().iter().filter(is_kept).cloned().collect();
        Ok(Machine { is_bare: true, ram, window: None, ..Machine::of(board) })
    }
}

impl Board {
    /// The `size` bytes at `base`, if the core can address them and `base` is aligned.
    pub(super) fn place(
        self,
        key: &str,
        base: u64,
        size: u64,
        alignment: u64,
    ) -> Result<Range<u64>> {
        let bits = self.address_bits();
        ensure!(size != 0, "{key}: the range at {base:#x} is empty");
        ensure!(
            base.is_multiple_of(alignment),
            "{key}: {base:#x} is not a multiple of {alignment:#x}"
        );
        let end = base.checked_add(size).filter(|&end| end <= 1 << bits);
        let end = end.with_context(|| {
            format!(
                "{key}: {size:#x} bytes at {base:#x} do not fit in the core's {bits}-bit addresses"
            )
        })?;
        Ok(base..end)
    }
}
