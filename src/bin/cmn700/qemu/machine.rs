//! The machines that images run on, and which one an image asks for.

use std::fmt;
use std::ops::Range;

use anyhow::{Result, bail};
use clap::ValueEnum;
use object::elf::{FileHeader32, PF_W, PF_X};
use object::read::elf::{AttributeReader, SectionHeader};
use object::{Architecture, Endianness, Object, ObjectSymbol};

use crate::elf::Elf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Machine {
    /// AArch64 at EL1, with the model behind the window
    Monitor,
    /// AArch64 at EL1, with nothing behind the window
    El1,
    /// AArch64 from reset at EL3, for an image with the model linked in
    El3,
    /// Cortex-M7 on an MPS2 AN500 board
    CortexM7,
    /// ARM1136 r1p3 on a Versatile board, with 256 MiB at 0
    Arm1136,
    /// The same with an ARM1136 r0p2, which predates ARMv6K
    Arm1136R2,
    /// The same with an ARM1176
    Arm1176,
    /// ARM1176 with RAM at every address, and no devices
    Arm11Ram,
    /// ARM1136 on a KZM board, with 256 MiB at 0x80000000
    Kzm,
    /// ARM1176 on a Raspberry Pi Zero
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

const VERSATILE_RAM_END: u64 = 256 << 20;

const TAG_CPU_ARCH: u64 = 6;
const ARCH_V6KZ: u64 = 7;
const ARCH_V6K: u64 = 9;
const TAG_CPU_ARCH_PROFILE: u64 = 7;

impl Machine {
    /// `chosen` if the image can run there, else the machine that the image was built for.
    pub fn for_image(elf: &Elf, chosen: Option<Self>) -> Result<Self> {
        let name = elf.path.display();
        let architecture = elf.file.architecture();
        match (chosen, architecture) {
            (Some(machine), _) if machine.architecture() == architecture => {
                match machine.misfit(elf) {
                    Some((at, ram)) => bail!(
                        "{name}: it loads at {:#x}..{:#x}, but the machine {machine} has RAM at \
                     {:#x}..{:#x}; arm11-ram has it everywhere",
                        at.start,
                        at.end,
                        ram.start,
                        ram.end
                    ),
                    None => Ok(machine),
                }
            }
            (Some(machine), _) => {
                bail!("{name}: built for {architecture:?}, which the machine {machine} cannot run")
            }
            (None, Architecture::Aarch64) if links_the_model(elf) => Ok(Self::El3),
            (None, Architecture::Aarch64) => Ok(Self::Monitor),
            (None, Architecture::Arm) => match build_attribute(elf, TAG_CPU_ARCH_PROFILE) {
                Some(profile) if profile == u64::from(b'M') => Ok(Self::CortexM7),
                _ => match build_attribute(elf, TAG_CPU_ARCH) {
                    Some(arch) if arch > ARCH_V6K => {
                        bail!("{name}: built for ARMv7 or later; give --machine to run it anyway")
                    }
                    _ if Self::Arm1136.misfit(elf).is_some() => Ok(Self::Arm11Ram),
                    Some(ARCH_V6KZ) => Ok(Self::Arm1176),
                    _ => Ok(Self::Arm1136),
                },
            },
            (None, _) => bail!("{name}: built for {architecture:?}, not for AArch64 or Arm"),
        }
    }

    pub fn is_arm11(self) -> bool {
        self.architecture() == Architecture::Arm && self != Self::CortexM7
    }

    /// Code or variables of `elf` that an ARM11 board has no RAM for, and the RAM that it has.
    fn misfit(self, elf: &Elf) -> Option<(Range<u64>, Range<u64>)> {
        let ram = match self {
            Self::Arm1136 | Self::Arm1136R2 | Self::Arm1176 => 0..VERSATILE_RAM_END,
            Self::Kzm => 0x8000_0000..0x9000_0000,
            Self::Raspi0 => 0..0x2000_0000,
            _ => return None,
        };
        // Linkers put the file's header just below the code, which may be below RAM.
        let is_below = |at: &Range<u64>, flags| at.end <= ram.start && flags & (PF_W | PF_X) != 0;
        let (at, _) =
            elf.arm_segments().find(|(at, flags)| at.end > ram.end || is_below(at, *flags))?;
        Some((at, ram))
    }

    fn architecture(self) -> Architecture {
        match self {
            Self::Monitor | Self::El1 | Self::El3 => Architecture::Aarch64,
            _ => Architecture::Arm,
        }
    }

    pub(super) fn program(self) -> &'static str {
        match self.architecture() {
            Architecture::Aarch64 => "qemu-system-aarch64",
            _ => "qemu-system-arm",
        }
    }

    /// QEMU's arguments for the board, separated by spaces.
    pub(super) fn board(self) -> &'static str {
        match self {
            // The guest's 2 GiB, then the monitor's memory.
            Self::Monitor => "-M virt,gic-version=3,virtualization=on -cpu neoverse-n1 -m 2560M",
            Self::El1 => "-M virt,gic-version=3 -cpu neoverse-n1 -m 2G",
            Self::El3 => "-M virt,gic-version=3,secure=on -cpu neoverse-n1 -m 2G",
            Self::CortexM7 => "-M mps2-an500",
            Self::Arm1136 => versatile!("arm1136"),
            Self::Arm1136R2 => versatile!("arm1136-r2"),
            Self::Arm1176 => versatile!("arm1176"),
            Self::Arm11Ram => "-M none -cpu arm1176 -m 4G",
            Self::Kzm => "-M kzm -m 256M",
            Self::Raspi0 => "-M raspi0",
        }
    }
}

/// As `--machine` takes it.
impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("none is hidden").get_name())
    }
}

fn links_the_model(elf: &Elf) -> bool {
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
