//! Finds instructions that the guest wrote, and runs without the steps that make that safe.
//!
//! QEMU drops its translation of any code that is written to, and translates it again just before
//! it next runs. So only stores, maintenance and translations are watched, and no other fetch.

mod aarch64;
mod arm11;
mod memory;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

use cmn700::model::stale_code::{Fetching, Operation, Route, Step, Watch};

use crate::journal::{self, Journal};
use crate::qemu::{AccessInfo, Block, Core};
use crate::wire::event::{Event, Place, Site};
use crate::wire::setup::{Item, Setup};
use memory::{Mappings, PAGE};

const SCTLR_M: u64 = 1 << 0;
const SCTLR_C: u64 = 1 << 2;
const SCTLR_Z: u64 = 1 << 11;
const SCTLR_I: u64 = 1 << 12;

#[derive(Clone, Copy, PartialEq)]
enum Architecture {
    Arm11,
    Aarch64,
}

/// The registers that set up the caches and the MMU, as the guest last wrote them.
#[derive(Clone, Copy, Default)]
struct Controls {
    sctlr: u64,
    ttbr: [u64; 2],
    /// TCR, or an ARM11's TTBCR.
    tcr: u64,
    mair: u64,
    vbar: Option<u64>,
}

#[derive(Default)]
struct Processor {
    /// For EL1, EL2 and EL3. An ARM11 uses the first.
    controls: [Controls; 3],
    /// The index of the controls that apply now. It is `None` after an exception or its return.
    regime: Option<usize>,
    mappings: Mappings,
}

struct Checker {
    architecture: Architecture,
    /// The code at EL2 is the monitor's, and is left to run at full speed.
    is_under_monitor: bool,
    journal: Journal,
    watch: Watch,
    processors: Vec<Processor>,
    /// The address and the missing step of each store that has been reported, so that none is twice.
    sent: BTreeSet<(u64, Step)>,
    /// The notes that have been sent.
    noted: Vec<&'static str>,
}

static CHECKER: OnceLock<Mutex<Checker>> = OnceLock::new();
/// Until a cache or the BTAC has been on, no store can matter.
static CACHING: AtomicBool = AtomicBool::new(false);

fn checker() -> MutexGuard<'static, Checker> {
    CHECKER.get().expect("set before any callback is registered").lock().expect("a panic aborts")
}

pub fn install(setup: &Setup) {
    let Some(&[pipe, memory]) = setup.get(Item::StaleCode) else { return };
    let (mut journal, _) = journal::open(pipe, memory);
    let is_under_monitor = setup.has(Item::Monitor);
    // The monitor serves the mesh without the plugin's help, so such a run can still go on.
    if is_under_monitor && !Core::can_inspect_aarch64() {
        let note = "note: this QEMU does not show the plugin its cores, so the guest was not \
                    checked for stale code. QEMU 7.2, 10.0 and 11.1 do";
        return journal.send(Place::default(), &Event::Note(note.into()));
    }
    let architecture = match is_under_monitor || setup.has(Item::Aarch64) {
        true => Architecture::Aarch64,
        false => Architecture::Arm11,
    };
    let (watch, processors, sent, noted) = Default::default();
    let checker =
        Checker { architecture, is_under_monitor, journal, watch, processors, sent, noted };
    CHECKER.get_or_init(|| Mutex::new(checker));
}

pub fn instrument(block: &Block) {
    let (Some(_), Some(first)) = (CHECKER.get(), block.instructions().next()) else { return };
    let (core, checker) = (Core::translating(), &mut *checker());
    // QEMU never runs a block at another level than the one for which it translated it.
    if checker.is_under_monitor && aarch64::exception_level(core) == 2 {
        return;
    }
    let is_vector = match checker.architecture {
        Architecture::Arm11 => {
            arm11::instrument(block);
            crate::arm11::vector(first.address() as u32).is_some()
        }
        Architecture::Aarch64 => {
            aarch64::instrument(block);
            aarch64::is_vector(checker.processor(core), first.address())
        }
    };
    if is_vector {
        checker.change_context(core);
        first.before(on_context_change, 0);
    }
    block.instructions().for_each(|it| it.after_store(on_store, it.address() as usize));
    checker.fetch(core, block);
}

extern "C" fn on_store(core: u32, access: AccessInfo, address: u64, pc: usize) {
    if CACHING.load(Relaxed)
        && let Some(bytes) = access.stored()
    {
        let (checker, room) = (&mut *checker(), PAGE - address % PAGE);
        checker.store(core, address, bytes.min(room), pc as u64);
        if bytes > room {
            checker.store(core, address.wrapping_add(room), bytes - room, pc as u64);
        }
    }
}

/// The core takes an exception, or returns from one.
extern "C" fn on_context_change(core: u32, _: usize) {
    checker().change_context(core);
}

impl Checker {
    #[inline]
    fn processor(&mut self, core: u32) -> &mut Processor {
        if self.processors.len() <= core as usize {
            self.processors.resize_with(core as usize + 1, Processor::default);
        }
        &mut self.processors[core as usize]
    }

    /// The controls that apply to `core` now.
    #[inline]
    fn controls(&mut self, core: u32) -> &mut Controls {
        let architecture = self.architecture;
        let processor = self.processor(core);
        let regime = processor.regime.get_or_insert_with(|| match architecture {
            Architecture::Arm11 => 0,
            Architecture::Aarch64 => aarch64::regime(core),
        });
        &mut processor.controls[*regime]
    }

    #[inline]
    fn fetching(&mut self, core: u32) -> Fetching {
        let sctlr = self.controls(core).sctlr;
        let has_btac = self.architecture == Architecture::Arm11;
        Fetching { icache: sctlr & SCTLR_I != 0, btac: has_btac && sctlr & SCTLR_Z != 0 }
    }

    /// Notes an exception or its return. Either flushes the pipeline, and may change the level.
    fn change_context(&mut self, core: u32) {
        self.everywhere(core, Operation::Refetch);
        if let Architecture::Aarch64 = self.architecture {
            let processor = self.processor(core);
            processor.regime = None;
            processor.mappings.forget();
        }
    }

    /// Notes a write to one of `core`'s controls.
    fn control(&mut self, core: u32, regime: usize, write: impl FnOnce(&mut Controls)) {
        let could_fetch = self.fetching(core).icache;
        let controls = &mut self.processor(core).controls[regime];
        write(controls);
        let btac = if let Architecture::Arm11 = self.architecture { SCTLR_Z } else { 0 };
        if self.processor(core).controls[regime].sctlr & (SCTLR_C | SCTLR_I | btac) != 0 {
            CACHING.store(true, Relaxed);
        }
        if self.fetching(core).icache != could_fetch {
            self.watch.switch_icache();
        }
        self.processor(core).mappings.forget();
    }

    /// Notes that a core invalidates TLBs, which may be those of the others.
    fn remap(&mut self) {
        self.processors.iter_mut().for_each(|it| it.mappings.forget());
    }

    /// The physical address for `address`, and how a store gets there.
    #[inline]
    fn translate(&mut self, core: u32, address: u64) -> Option<(u64, Route)> {
        match self.processor(core).mappings.get(address) {
            None => self.look_up(core, address),
            known => known,
        }
    }

    #[cold]
    fn look_up(&mut self, core: u32, address: u64) -> Option<(u64, Route)> {
        let (controls, page) = (*self.controls(core), address - address % PAGE);
        let physical = Core::numbered(core).translate(page)?;
        let read = |entry| memory::read_table(core, entry, page.wrapping_sub(physical));
        let is_write_back = match self.architecture {
            _ if controls.sctlr & SCTLR_C == 0 => Some(false),
            // The data cache does nothing without the MMU, but a guest that sets C means to use it.
            _ if controls.sctlr & SCTLR_M == 0 => Some(true),
            Architecture::Arm11 => arm11::is_write_back(&controls, page as u32, read),
            Architecture::Aarch64 => aarch64::is_write_back(&controls, page, read),
        };
        if is_write_back.is_none() {
            self.note(
                "note: the guest's page tables could not be read, so cleaning the data cache \
                 for new code was not always checked",
            );
        }
        let route = match is_write_back {
            Some(true) => Route::WriteBack,
            _ if controls.sctlr & SCTLR_C != 0 => Route::Buffered,
            _ => Route::Direct,
        };
        self.processor(core).mappings.insert(page, physical, route);
        Some((physical + address % PAGE, route))
    }

    #[inline]
    fn store(&mut self, core: u32, address: u64, bytes: u64, pc: u64) {
        if let Some((physical, route)) = self.translate(core, address) {
            let fetching = self.fetching(core);
            self.watch.store(physical, bytes, pc, route, fetching);
        }
    }

    /// Carries out `operation` on the whole of its cache or buffer.
    fn everywhere(&mut self, core: u32, operation: Operation) {
        let fetching = self.fetching(core);
        self.watch.everywhere(operation, fetching);
    }

    /// Carries out `operation` from the line of `line` bytes that holds `first` to that of `last`.
    fn within(&mut self, core: u32, operation: Operation, [first, last]: [u64; 2], line: u64) {
        let (first, last) = (first & !(line - 1), last | (line - 1));
        for page in (first / PAGE..=last / PAGE).map(|number| number * PAGE) {
            let (start, end) = (first.max(page), last.min(page + (PAGE - 1)));
            if let Some((physical, _)) = self.translate(core, start) {
                self.watch.within(operation, physical..=physical + (end - start));
            }
        }
    }

    /// Reports the first instruction of `block` of which silicon might run an old copy.
    fn fetch(&mut self, core: u32, block: &Block) {
        let (fetching, is_arm11) =
            (self.fetching(core), matches!(self.architecture, Architecture::Arm11));
        let mut first = None;
        for (instruction, size) in block.sized_instructions() {
            let (pc, bits, size) = (instruction.address(), instruction.bits(), size.min(4));
            let Some((physical, _)) = self.translate(core, pc) else { continue };
            let is_branch = is_arm11 && arm11::is_direct_branch(bits, size);
            let stale =
                self.watch.fetch(physical, &bits.to_le_bytes()[..size], is_branch, fetching);
            first = first.or(stale.map(|stale| (pc, stale)));
        }
        let Some((pc, stale)) = first else { return };
        if self.sent.insert((stale.store, stale.missing)) {
            let link = Core::numbered(core).register(if is_arm11 { 14 } else { 30 }, !is_arm11);
            let place = Place { site: Site { pc, link, frame: 0 }, ..Place::default() };
            self.journal.send(place, &Event::Stale(stale));
        }
    }

    fn note(&mut self, text: &'static str) {
        if !self.noted.contains(&text) {
            self.noted.push(text);
            self.journal.send(Place::default(), &Event::Note(text.into()));
        }
    }
}
