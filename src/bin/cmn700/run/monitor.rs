//! Puts the monitor under a guest, with a mesh for it to model.

use std::io::{self, PipeReader};
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use cmn700::Bus;
use cmn700::model::Model;
use object::elf::PF_W;
use object::{Object, ObjectSegment};

use super::protocol::{self, BOOT, Boot, GUEST_RAM, MAX_REGISTERS};
use crate::elf::Elf;
use crate::qemu::Qemu;

/// Empty if the command was built without the monitor's target.
static MONITOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/monitor.elf"));

/// A guest that has been loaded.
pub struct Guest {
    pub entry: u64,
    /// Its first `x0`.
    pub argument: u64,
    /// The addresses that it occupies.
    pub memory: Vec<Range<u64>>,
}

impl Guest {
    pub fn of(elf: &Elf) -> Result<Self> {
        let name = elf.path.display();
        let object::File::Elf64(file) = &elf.file else { bail!("{name}: not a 64-bit image") };
        let ram = format!("RAM is at {:#x}..{:#x}", GUEST_RAM.start, GUEST_RAM.end);
        let (mut entry, mut memory) = (file.entry(), Vec::new());
        for segment in file.segments().filter(|segment| segment.size() > 0) {
            let start = segment.elf_program_header().p_paddr.get(file.endian());
            let end = start.saturating_add(segment.size());
            // Linkers put the file's header just below the code, which may be below RAM.
            ensure!(end <= GUEST_RAM.end, "{name}: it loads up to {end:#x}, but {ram}");
            let writable = segment.elf_program_header().p_flags.get(file.endian()) & PF_W != 0;
            ensure!(
                !writable || end > GUEST_RAM.start || segment.address() != start,
                "{name}: it has variables at {start:#x}, but {ram}"
            );
            // The guest starts with its MMU off.
            if let Some(offset) = file.entry().checked_sub(segment.address())
                && offset < segment.size()
            {
                entry = start + offset;
            }
            memory.push(start..end);
        }
        ensure!(
            GUEST_RAM.contains(&entry) || FLASH.contains(&entry),
            "{name}: it starts at {entry:#x}, but {ram}"
        );
        Ok(Self { entry, argument: 0, memory })
    }
}

/// The board's flash, which an image may be linked for as well.
const FLASH: Range<u64> = 0..0x0800_0000;

/// The addresses that `model` answers at.
pub fn window(model: &Model) -> Range<u64> {
    model.base()..model.base().saturating_add(model.window().size.into())
}

/// What the monitor is to do, besides serving the window.
pub struct Settings {
    pub non_secure: bool,
    pub trace: bool,
    pub mirror: bool,
}

/// Has the first core start in the monitor. Returns the pipe that its events arrive on.
pub fn attach(
    qemu: &mut Qemu,
    guest: &Guest,
    model: &Model,
    settings: Settings,
) -> Result<PipeReader> {
    ensure!(
        !MONITOR.is_empty(),
        "this cmn700 was built without its monitor. Add the monitor's target with\n    \
         rustup target add aarch64-unknown-none-softfloat\n\
         and install cmn700 again with --force, or run `cargo xtask install` in its repository"
    );
    let Range { start, end } = window(model);
    ensure!(end <= 1 << 48, "the mesh at {start:#x} lies beyond the core's 48-bit addresses");
    if let Some(used) = guest.memory.iter().find(|used| used.start < end && start < used.end) {
        bail!(
            "the mesh at {start:#x}..{end:#x} overlaps the guest's memory at {:#x}..{:#x}",
            used.start,
            used.end
        );
    }

    let registers = protocol::pack(&model.image());
    ensure!(registers.len() <= MAX_REGISTERS, "the mesh has more than {MAX_REGISTERS} registers");
    let (events, theirs) = io::pipe()?;
    let boot = Boot {
        entry: guest.entry,
        argument: guest.argument,
        events: qemu.share(theirs)?.try_into()?,
        non_secure: settings.non_secure.into(),
        trace: settings.trace.into(),
        mirror: settings.mirror.into(),
        base: start,
        registers: registers.len() as u64,
    };
    let words = boot.words().into_iter().chain(registers.into_iter().flatten());
    qemu.load(BOOT, &words.flat_map(u64::to_le_bytes).collect::<Vec<_>>())?;
    let monitor = qemu.share_bytes(MONITOR)?;
    qemu.args(["-device", &format!("loader,cpu-num=0,file={monitor}")]);
    Ok(events)
}
