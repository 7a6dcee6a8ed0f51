//! QEMU's boards, and which one an image asks for.

use std::fmt;
use std::ops::Range;

use anyhow::{Result, bail};
use clap::ValueEnum;
use cmn700::cpu::arm11::Part;
use object::elf::FileHeader32;
use object::read::elf::{AttributeReader, SectionHeader};
use object::{Architecture, Endianness, Object, ObjectSymbol};

use super::Machine;
use crate::elf::Elf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Board {
    /// AArch64 at EL1, under the monitor.
    Monitor,
    /// AArch64 at EL1.
    El1,
    /// AArch64 from reset at EL3.
    El3,
    /// Cortex-M7 on an MPS2 AN500 board.
    CortexM7,
    /// ARM1136 r1p3 on a Versatile board.
    Arm1136,
    /// ARM1136 r0p2, which predates ARMv6K, on a Versatile board.
    Arm1136R2,
    /// ARM1176 on a Versatile board.
    Arm1176,
    /// One core of an ARM11 MPCore on a Versatile board.
    Arm11Mpcore,
    /// ARM1176 with RAM at every address, and no devices.
    Arm11Ram,
    /// ARM1136 on a KZM board.
    Kzm,
    /// ARM1176 on a Raspberry Pi Zero.
    Raspi0,
}

/// A Versatile board whose sound card looks for no host audio.
macro_rules! versatile {
    ($cpu:literal) => {
        concat!(
            "-M versatilepb -m 256M -audiodev none,id=mute -global pl041.audiodev=mute -cpu ",
            $cpu
        )
    };
}

const TAG_CPU_ARCH: u64 = 6;
const ARCH_V6KZ: u64 = 7;
const ARCH_V6K: u64 = 9;
const TAG_CPU_ARCH_PROFILE: u64 = 7;

impl Board {
    /// The board that `elf` was built for. `aarch64` is the board for an AArch64 image that
    /// does not link the model.
    pub fn for_image(elf: &Elf, aarch64: Self) -> Result<Self> {
        Ok(match elf.file.architecture() {
            Architecture::Aarch64 if links_the_model(elf) => Self::El3,
            Architecture::Aarch64 => aarch64,
            Architecture::Arm => match build_attribute(elf, TAG_CPU_ARCH_PROFILE) {
                Some(profile) if profile == u64::from(b'M') => Self::CortexM7,
                _ => match build_attribute(elf, TAG_CPU_ARCH) {
                    Some(arch) if arch > ARCH_V6K => {
                        bail!("built for ARMv7 or later; give --machine to run it anyway")
                    }
                    _ if is_for_pi(elf) => Self::Raspi0,
                    _ if Machine::of(Self::Arm1136).misfit(elf).is_some() => Self::Arm11Ram,
                    Some(ARCH_V6KZ) => Self::Arm1176,
                    _ => Self::Arm1136,
                },
            },
            other => bail!("built for {other:?}, not for AArch64 or Arm"),
        })
    }

    /// The core, if it is an ARM11.
    pub fn arm11(self) -> Option<Part> {
        match self {
            Self::Monitor | Self::El1 | Self::El3 | Self::CortexM7 => None,
            Self::Arm1136 | Self::Arm1136R2 | Self::Kzm => Some(Part::Arm1136),
            Self::Arm1176 | Self::Arm11Ram | Self::Raspi0 => Some(Part::Arm1176),
            Self::Arm11Mpcore => Some(Part::MpCore),
        }
    }

    /// A name for each of the UARTs that make up the console.
    pub fn uarts(self) -> &'static [&'static str] {
        if self == Self::Raspi0 { &["uart", "mini-uart"] } else { &["uart"] }
    }

    /// The size of a physical address.
    pub fn address_bits(self) -> u32 {
        if self.architecture() == Architecture::Aarch64 { 48 } else { 32 }
    }

    #[expect(clippy::single_range_in_vec_init, reason = "most boards have one range")]
    pub(super) fn ram(self) -> &'static [Range<u64>] {
        match self {
            Self::Monitor | Self::El1 => &[0x4000_0000..0xc000_0000],
            Self::El3 => &[0x0e00_0000..0x0f00_0000, 0x4000_0000..0xc000_0000],
            Self::CortexM7 => &[0..0x40_0000, 0x2000_0000..0x2040_0000, 0x6000_0000..0x6100_0000],
            Self::Arm1136 | Self::Arm1136R2 | Self::Arm1176 | Self::Arm11Mpcore => {
                &[0..0x1000_0000]
            }
            Self::Arm11Ram => &[0..1 << 32],
            Self::Kzm => &[0x8000_0000..0x9000_0000],
            Self::Raspi0 => &[0..0x2000_0000],
        }
    }

    /// Where a flat image goes.
    pub(super) fn load_address(self) -> u64 {
        match self {
            Self::Monitor | Self::El1 => 0x4020_0000,
            Self::El3 | Self::CortexM7 => 0,
            Self::Kzm => 0x8000_8000,
            _ => 0x8000,
        }
    }

    /// Where a 32-bit core sees the mesh, whose own address it could seldom reach.
    pub(super) fn window(self) -> Option<u64> {
        match self {
            Self::Monitor | Self::El1 | Self::El3 => None,
            Self::Kzm => Some(0xc000_0000),
            _ => Some(0x6000_0000),
        }
    }

    pub fn architecture(self) -> Architecture {
        match self {
            Self::Monitor | Self::El1 | Self::El3 => Architecture::Aarch64,
            _ => Architecture::Arm,
        }
    }

    pub fn program(self) -> &'static str {
        match self.architecture() {
            Architecture::Aarch64 => "qemu-system-aarch64",
            _ => "qemu-system-arm",
        }
    }

    /// QEMU's arguments for the board, separated by spaces.
    pub fn arguments(self) -> &'static str {
        match self {
            // The guest's 2 GiB, then the monitor's memory.
            Self::Monitor => "-M virt,gic-version=3,virtualization=on -cpu neoverse-n1 -m 2560M",
            Self::El1 => "-M virt,gic-version=3 -cpu neoverse-n1 -m 2G",
            Self::El3 => "-M virt,gic-version=3,secure=on,virtualization=on -cpu neoverse-n1 -m 2G",
            Self::CortexM7 => "-M mps2-an500",
            Self::Arm1136 => versatile!("arm1136"),
            Self::Arm1136R2 => versatile!("arm1136-r2"),
            Self::Arm1176 => versatile!("arm1176"),
            Self::Arm11Mpcore => versatile!("arm11mpcore"),
            Self::Arm11Ram => "-M none -cpu arm1176 -m 4G",
            Self::Kzm => "-M kzm -m 256M",
            Self::Raspi0 => "-M raspi0",
        }
    }
}

/// As `--machine` takes it.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("none is hidden").get_name())
    }
}

/// Whether `elf` holds the address of a register of the Pi's PL011 or its mini UART.
fn is_for_pi(elf: &Elf) -> bool {
    let is_uart = |word: u32| matches!(word, 0x2020_1000..=0x2020_1048 | 0x2021_5000..=0x2021_5068);
    elf.code_words().any(|word| word.is_multiple_of(4) && is_uart(word))
        && Machine::of(Board::Raspi0).misfit(elf).is_none()
}

/// Whether `elf` holds a model of its own, and so needs none behind a window.
pub fn links_the_model(elf: &Elf) -> bool {
    elf.file.symbols().filter_map(|symbol| symbol.name().ok()).any(|name| {
        name.contains("cmn700")
            && addr2line::demangle_auto(name.into(), None).contains("cmn700::model::")
    })
}

/// An integer of the `.ARM.attributes` section, which records what the code was compiled for.
fn build_attribute(elf: &Elf, wanted: u64) -> Option<u64> {
    let object::File::Elf32(file) = &elf.file else { return None };
    let sections = file.elf_section_table();
    let (_, section) = sections.section_by_name(file.endian(), b".ARM.attributes")?;
    let attributes: object::read::elf::AttributesSection<FileHeader32<Endianness>> =
        section.attributes(file.endian(), elf.bytes).ok()?;
    let vendor = attributes.subsections().ok()?.next().ok()??;
    let mut reader: AttributeReader = vendor.subsubsections().next().ok()??.attributes();
    loop {
        match reader.read_tag().ok()?? {
            tag if tag == wanted => return reader.read_integer().ok(),
            // The tags whose value is a string: names, compatibility and conformance.
            4 | 5 | 65 | 67 => _ = reader.read_string().ok()?,
            _ => _ = reader.read_integer().ok()?,
        }
    }
}
