//! Finds where the guest was when it reached the mesh, or reached nothing.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cmn700::model::{Finding, Report, Severity};

use super::{BUS, bus};
use crate::host::{self, Thread};
use crate::qemu::{AccessInfo, Block, Core};
use crate::wire::event::{Event, Place, Reach, Site};
use crate::wire::journal::LastBlocks;
use crate::wire::setup::{Item, Setup};

/// A result of an access, which cannot be reported until its instruction is known.
pub enum Unplaced {
    Access { offset: u32 },
    Finding(Finding),
    Stray { address: u64, reach: Reach },
}

#[derive(Clone, Copy, PartialEq)]
enum Architecture {
    Aarch64,
    Arm11,
    CortexM,
}

pub struct Places {
    architecture: Architecture,
    /// There is no window and no access can stray, so loads and stores need not be watched.
    is_idle: bool,
    held: Vec<(Thread, Unplaced)>,
    /// The findings that the command has been sent, so that repeats are not.
    sent: Report,
}

/// Whether anything is held. Every load and store of the guest tests this.
static HOLDING: AtomicBool = AtomicBool::new(false);
static LAST_BLOCKS: OnceLock<&LastBlocks> = OnceLock::new();

impl Places {
    pub fn new(setup: &Setup, last_blocks: &'static LastBlocks) -> Self {
        let architecture = match (setup.has(Item::Aarch64), setup.has(Item::CortexM)) {
            (true, _) => Architecture::Aarch64,
            (_, true) => Architecture::CortexM,
            _ => Architecture::Arm11,
        };
        LAST_BLOCKS.get_or_init(|| last_blocks);
        let is_idle =
            ![Item::Hidden, Item::Unassigned, Item::Window].iter().any(|&it| setup.has(it));
        Self { architecture, is_idle, held: Vec::new(), sent: Report::default() }
    }

    pub fn hold(&mut self, thread: Thread, unplaced: Unplaced) {
        self.held.push((thread, unplaced));
        HOLDING.store(true, Relaxed);
    }

    /// The event that ends the run, if this thread still holds an access as `block` is translated.
    /// No load or store made that access, so it fetched the block, or was part of an exception.
    fn fatal_event(&self, block: &Block) -> Option<Event> {
        // Within a page, an instruction's virtual address and its physical one are the same.
        let is_fetch = |at: u64| block.instructions().any(|it| it.address() % 0x400 == at % 0x400);
        let mut own = self.held.iter().filter(|(thread, _)| *thread == Thread::current());
        own.find_map(|(_, unplaced)| match *unplaced {
            Unplaced::Stray { address, reach: Reach::Load } if is_fetch(address) => {
                Some(Event::Stray { address, reach: Reach::Jump })
            }
            Unplaced::Stray { address, reach } => Some(Event::Stray { address, reach }),
            Unplaced::Access { offset } if is_fetch(offset.into()) => {
                Some(Event::Stop("the guest jumped into the mesh's registers".into()))
            }
            _ => None,
        })
    }
}

pub fn instrument(block: &Block) {
    if BUS.get().is_none() || bus().places.is_idle {
        return;
    }
    let fatal_event = bus().places.fatal_event(block);
    if let Some(why) = fatal_event {
        let site = Site { pc: last_blocks()[0].load(Relaxed), ..Site::default() };
        stop(Place { site, ..Place::default() }, &why);
    }

    block.instructions().for_each(|it| it.after_access(after_access, it.address() as usize));
    if let Some(last) = block.instructions().last() {
        block.on_start(on_start, last.address() as usize);
    }
}

extern "C" fn on_start(_: u32, last_instruction: usize) {
    let [latest, before] = last_blocks();
    before.store(latest.load(Relaxed), Relaxed);
    latest.store(last_instruction as u64, Relaxed);
}

fn last_blocks() -> &'static LastBlocks {
    LAST_BLOCKS.get().expect("set before any callback is registered")
}

extern "C" fn after_access(core: u32, _: AccessInfo, _: u64, pc: usize) {
    if HOLDING.load(Relaxed) {
        place_held(core, pc as u64);
    }
}

/// Reports what this thread holds as the work of the instruction at `pc`.
#[inline(never)]
fn place_held(core: u32, pc: u64) {
    let (mut events, this_thread) = (Vec::new(), Thread::current());
    {
        let bus = &mut *bus();
        let places = &mut bus.places;
        for (_, unplaced) in places.held.extract_if(.., |(thread, _)| *thread == this_thread) {
            match unplaced {
                Unplaced::Access { offset } => bus.journal.set_last_access(pc, 0, offset),
                Unplaced::Finding(mut finding) => {
                    let known = places.sent.findings().len();
                    finding.pc = Some(pc);
                    places.sent.add(finding);
                    events.extend(places.sent.findings()[known..].iter().map(Event::finding));
                }
                Unplaced::Stray { address, reach } => events.push(Event::Stray { address, reach }),
            }
        }
        HOLDING.store(!places.held.is_empty(), Relaxed);
    }
    for event in events {
        match event {
            Event::Stray { .. } => stop(capture_place(core, pc), &event),
            Event::Finding { severity: Severity::NotModelled, .. } => {
                send(Place::default(), &event)
            }
            _ => send(capture_place(core, pc), &event),
        }
    }
}

/// Sends the findings of accesses whose instruction never became known.
pub fn finish() {
    if BUS.get().is_some() {
        let held = std::mem::take(&mut bus().places.held);
        for (_, unplaced) in held {
            match unplaced {
                Unplaced::Access { .. } => {}
                Unplaced::Finding(finding) => send(Place::default(), &Event::finding(&finding)),
                Unplaced::Stray { address, reach } => {
                    send(Place::default(), &Event::Stray { address, reach });
                }
            }
        }
    }
}

/// The registers and the stack of `core`, which is the caller's and is at `pc`.
fn capture_place(core: u32, pc: u64) -> Place {
    let architecture = {
        let mut bus = bus();
        bus.onlookers.push(Thread::current());
        bus.places.architecture
    };
    let numbers = match architecture {
        Architecture::Aarch64 => [30, 29, 31],
        Architecture::Arm11 => [14, 11, 13],
        Architecture::CortexM => [14, 7, 13],
    };
    let core = Core::numbered(core);
    let [link, frame, stack_pointer] =
        numbers.map(|number| core.register(number, architecture == Architecture::Aarch64));
    let addresses = (stack_pointer..=u64::MAX).step_by(8).take(Place::STACK_WORDS);
    let stack = addresses.map_while(|address| core.peek(address)).collect();
    bus().onlookers.retain(|&thread| thread != Thread::current());
    Place { site: Site { pc, link, frame }, stack_pointer, stack }
}

fn send(place: Place, event: &Event) {
    bus().journal.send(place, event);
}

fn stop(place: Place, why: &Event) -> ! {
    send(place, why);
    host::exit()
}
