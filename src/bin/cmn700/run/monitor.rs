//! Puts the monitor under a guest, with a mesh for it to model.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use cmn700::Bus;
use cmn700::model::{Faults, Model};

use super::journal::Journal;
use super::protocol::{self, BOOT, Boot, GUEST_RAM, JOURNAL, MAX_WORDS};
use crate::elf::Elf;
use crate::qemu::{self, Qemu};
use crate::wire::mesh;

/// Empty if the command was built without the monitor's target.
static MONITOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/monitor.elf"));

/// A guest that has been loaded.
pub struct Loaded {
    pub entry: u64,
    /// The value of `x0` at the entry point.
    pub argument: u64,
    /// The addresses that it occupies.
    pub memory: Vec<Range<u64>>,
}

impl Loaded {
    pub fn of(elf: &Elf) -> Result<Self> {
        let within =
            |whole: &Range<u64>, at: &Range<u64>| whole.start <= at.start && at.end <= whole.end;
        for segment in elf.segments() {
            let at = &segment.loaded;
            let is_constant = !segment.is_writable || segment.running != *at;
            ensure!(
                within(&GUEST_RAM, at) || within(&FLASH, at) && is_constant,
                "{}: it loads at {:#x}..{:#x}, but under the monitor RAM is at {:#x}..{:#x}. \
                 The machine el3 takes any address",
                elf.path.display(),
                at.start,
                at.end,
                GUEST_RAM.start,
                GUEST_RAM.end
            );
        }
        let memory = elf.segments().map(|segment| segment.loaded).collect();
        Ok(Self { entry: elf.start()?, argument: 0, memory })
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
    /// Send each access at once, for `--trace`.
    pub trace: bool,
    /// Send the counts and error records that traffic changes, for `--output`.
    pub mirror: bool,
}

/// Has the first core start in the monitor.
pub fn attach(
    qemu: &mut Qemu,
    guest: &Loaded,
    model: &Model,
    faults: &Faults,
    settings: Settings,
) -> Result<Journal> {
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

    // The journal lies in the monitor's memory, which has to outlast QEMU.
    let size = protocol::MONITOR.end - GUEST_RAM.start;
    let memory = qemu::memory_file(size)?;
    let theirs = qemu.share(memory.try_clone()?);
    let backend =
        format!("memory-backend-file,id=ram,share=on,size={size},mem-path=/dev/fd/{theirs}");
    qemu.args(["-object", &backend, "-M", "memory-backend=ram"]);
    let (journal, pipe) = Journal::in_memory(qemu, memory, JOURNAL - GUEST_RAM.start)?;

    let mesh = mesh::pack(&model.image(), faults);
    ensure!(mesh.len() <= MAX_WORDS, "the mesh has more than {} registers", MAX_WORDS / 2);
    let boot = Boot {
        entry: guest.entry,
        argument: guest.argument,
        pipe,
        non_secure: settings.non_secure.into(),
        trace: settings.trace.into(),
        mirror: settings.mirror.into(),
        words: mesh.len() as u64,
    };
    qemu.load(BOOT, &qemu::little_endian(&[&boot.words(), &mesh[..]].concat()))?;
    let monitor = qemu.share_bytes(MONITOR)?;
    qemu.args(["-device", &format!("loader,cpu-num=0,file={monitor}")]);
    Ok(journal)
}
