//! The machines that images run on: one of QEMU's boards, and what the plugin adds to it.

mod board;
mod file;
mod fit;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

pub use board::Board;
use file::{BUILT_IN, ChipId, File, Switch};

use super::vectors::writes_vbar;
use crate::elf::Elf;
use crate::input;
use crate::wire::setup::{Item, Setup};

/// A Cortex-M's own registers, which no machine hides.
const PRIVATE_BUS: Range<u64> = 0xe000_0000..0xe010_0000;
/// The ranges that the MPS2 board reserves, in which QEMU would let any access pass.
const RESERVED: [Range<u64>; 3] =
    [0x80_0000..0x2000_0000, 0x2080_0000..0x2200_0000, 0x4003_0000..0x4200_0000];
/// The empty flash of QEMU's AArch64 board, where a core with no vectors would run for ever.
const SECURE_FLASH: Range<u64> = 0..0x0400_0000;
const VERSATILE_UART: u64 = 0x101f_1000;

#[derive(Clone)]
pub struct Machine {
    name: String,
    pub board: Board,
    /// A file describes it.
    is_file: bool,
    /// The board's own memory and devices are hidden.
    is_bare: bool,
    ram: Vec<Range<u64>>,
    /// Where a flat image goes.
    pub load: u64,
    /// Where the core sees the mesh, if not at its base.
    window: Option<u64>,
    switch: Option<Switch>,
    uart: Option<u64>,
    counters: Vec<u64>,
    storage: Vec<Range<u64>>,
    /// The address and value of each constant register. Of two at one address, the later wins.
    constants: Vec<(u64, u64)>,
    chip_id: Option<ChipId>,
}

impl Machine {
    /// The board with nothing added.
    pub fn of(board: Board) -> Self {
        Self {
            name: board.to_string(),
            board,
            is_file: false,
            is_bare: false,
            ram: Vec::new(),
            load: board.load_address(),
            window: board.window(),
            switch: None,
            uart: None,
            counters: Vec::new(),
            storage: Vec::new(),
            constants: Vec::new(),
            chip_id: None,
        }
    }

    /// The machine that `elf` was built for. See [`Board::for_image`].
    pub fn for_image(elf: &Elf, aarch64: Board) -> Result<Self> {
        Ok(match Board::for_image(elf, aarch64)? {
            // QEMU's Versatile board takes the Security Extensions from its core, and so VBAR.
            Board::Arm1136 | Board::Arm1176 if elf.code_words().any(writes_vbar) => {
                Self { uart: Some(VERSATILE_UART), ..Self::of(Board::Arm11Ram) }
            }
            board => Self::of(board),
        })
    }

    /// A built-in machine, or else a file.
    pub fn open(name: &Path) -> Result<Self> {
        if let Some(machine) = name.to_str().and_then(Self::built_in) {
            return Ok(machine);
        }
        ensure!(
            name.extension().is_some() || name.exists(),
            "{} is neither a file nor a built-in machine ({})",
            name.display(),
            Self::names()
        );
        let file = input::parse(name, input::TOML_LIMIT, File::parse)?;
        file.into_machine(name.display().to_string()).with_context(|| name.display().to_string())
    }

    fn built_in(name: &str) -> Option<Self> {
        let Some((_, text)) = BUILT_IN.into_iter().find(|&(known, _)| known == name) else {
            return Board::from_str(name, false).ok().map(Self::of);
        };
        let file = File::parse(text).expect("a built-in machine is well formed");
        Some(file.into_machine(name.into()).expect("a built-in machine is sound"))
    }

    /// The names of the built-in machines, as a list for a message.
    pub fn names() -> String {
        let boards = Board::value_variants().iter().map(Board::to_string);
        boards.chain(BUILT_IN.map(|(name, _)| name.into())).collect::<Vec<_>>().join(", ")
    }

    pub fn set_constant(&mut self, address: u64, value: u64) -> Result<()> {
        self.board.place("constants", address, if value >> 32 == 0 { 4 } else { 8 }, 4)?;
        self.constants.push((address, value));
        Ok(())
    }

    /// Makes this the machine of chip `number` among `chips`.
    pub fn set_chip(&mut self, number: usize, chips: usize) {
        if let Some(ChipId { address, several }) = self.chip_id {
            let several = if chips > 1 { several.into() } else { 0 };
            self.constants.insert(0, (address, number as u64 | several));
        }
    }

    pub fn is_file(&self) -> bool {
        self.is_file
    }

    /// Tells the plugin of everything but the mesh.
    pub fn set_up(&self, setup: &mut Setup) {
        let everything = 0..1 << self.board.address_bits();
        let hidden = match self.board {
            Board::CortexM7 if self.is_bare => {
                vec![0..PRIVATE_BUS.start, PRIVATE_BUS.end..everything.end]
            }
            _ if self.is_bare => vec![everything],
            Board::CortexM7 => RESERVED.into(),
            Board::El3 => vec![SECURE_FLASH],
            _ => Vec::new(),
        };
        for (item, ranges) in
            [(Item::Hidden, &hidden), (Item::Ram, &self.ram), (Item::Storage, &self.storage)]
        {
            ranges.iter().for_each(|range| setup.add(item, &[range.start, range.end]));
        }
        let traits: &[Item] = match self.board {
            Board::CortexM7 => &[Item::CortexM, Item::Unassigned],
            Board::El3 => &[Item::Aarch64, Item::TrustZone, Item::Unassigned],
            Board::El1 => &[Item::Aarch64],
            // QEMU lacks many devices of the ARM11 boards, and lets accesses to them pass.
            _ => &[],
        };
        traits.iter().for_each(|&item| setup.add(item, &[]));
        self.counters.iter().for_each(|&address| setup.add(Item::Counter, &[address]));
        self.constants.iter().for_each(|&(at, value)| setup.add(Item::Constant, &[at, value]));
        self.uart.inspect(|&address| setup.add(Item::Uart, &[address]));
        self.switch.inspect(|it| setup.add(Item::Switch, &[it.address, it.mask.into()]));
    }

    /// Names, for a message, the file in which a user would add a key to this machine.
    pub fn file_to_edit(&self) -> String {
        match Self::built_in(&self.name) {
            Some(_) => format!("a machine file with `like = \"{self}\"`"),
            None => self.name.clone(),
        }
    }
}

/// As `--machine` takes it.
impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
