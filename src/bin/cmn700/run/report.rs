//! Follows one guest's journal: repeats its accesses, prints them, and places its findings.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Mutex;

use anyhow::{Context, Result};
use cmn700::model::{Access, Model, Signals};
use cmn700::regs::Instance;

use super::journal::Journal;
use super::unwind;
use crate::elf::{Elf, Symbols};
use crate::fields::fields;
use crate::findings::{Findings, Seen};
use crate::output;
use crate::qemu::{Console, Machine};
use crate::wire::event::{Event, Place, Reach, Site, Transfer};

/// What a journal held besides accesses and findings.
#[derive(Default)]
pub struct Summary {
    /// Why the monitor or the plugin ended the run, if it did.
    pub stop: Option<String>,
    /// The latest values of the registers that do not follow from the guest's accesses, by offset.
    pub moved: BTreeMap<u32, u64>,
    pub notes: Vec<String>,
}

pub struct Listener<'a> {
    pub chip: usize,
    /// The same mesh as the guest's. It is given each access in the journal.
    pub model: &'a mut Model,
    /// The addresses at which the guest sees the mesh, if it has one.
    pub window: Option<Range<u64>>,
    /// Whether to print each access.
    pub trace: bool,
    pub machine: &'a Machine,
    pub elf: Option<&'a Elf<'a>>,
    pub console: &'a Console,
    pub findings: &'a Mutex<Findings>,
}

impl Listener<'_> {
    pub fn listen(mut self, journal: &mut Journal) -> Result<Summary> {
        let (elf, symbols) = (self.elf, self.elf.map(Elf::symbols));
        let describe = |place: &Place| {
            let calls = elf.into_iter().flat_map(|elf| unwind::calls(elf, place));
            locate(symbols.as_ref(), place.site, calls)
        };
        let (mut summary, mut place, mut uart) =
            (Summary::default(), Place::default(), self.console.stream());
        while let Some(event) = journal.next()? {
            match event {
                // The text of `--until` has ended the run, though QEMU has yet to stop.
                _ if uart.is_closed() => {}
                Event::Access(transfer) => self.repeat(transfer)?,
                Event::Received { gateway, signals } => {
                    self.model.receive(gateway, Signals::from_bits(signals));
                }
                Event::Clock(cycles) => self.model.advance_clock(cycles),
                Event::Moved { offset, value } => _ = summary.moved.insert(offset, value),
                Event::Printed(byte) => {
                    uart.print(&[byte]).context("cannot print the guest's output")?
                }
                Event::At(new) => place = new,
                Event::Finding { severity, offset, written, rule } => {
                    let (chip, site, place) =
                        (self.chip, self.model.describe(offset), describe(&place));
                    let seen = Seen { chip, severity, site, written, rule, place };
                    self.findings.lock().expect("adding does not panic").add(seen)?;
                }
                // Only the other journal, which `stale` follows, has these.
                Event::Stale(_) => {}
                Event::Note(text) => summary.notes.push(text),
                Event::Stray { address, reach } => {
                    summary.stop = Some(self.explain_stray(address, reach, &describe(&place)));
                }
                Event::Stop(why) => summary.stop = Some(format!("{why}\n{}", describe(&place))),
            }
        }
        uart.finish().context("cannot print the guest's output")?;
        Ok(summary)
    }

    /// Makes the guest's access on the command's own model, and traces it.
    fn repeat(&mut self, Transfer { write, view, offset, bytes, value }: Transfer) -> Result<()> {
        let access = Access { offset, bytes, view, pc: None };
        if write {
            self.model.write(access, value);
        } else {
            self.model.read(access);
        }
        if let Some(window) = self.window.as_ref().filter(|_| self.trace) {
            let (direction, bits) = (if write { 'W' } else { 'R' }, 8 * bytes);
            let (address, label) = (window.start + u64::from(offset), self.console.label());
            let place = self.model.describe(offset);
            let fields =
                place.register.map(|register| set_fields(register, value << (offset % 8 * 8)));
            let fields = fields.unwrap_or_default();
            output::line(format!(
                "{label}{direction}{bits} {address:#x} {value:#018x} {place}{fields}"
            ))?;
        }
        Ok(())
    }

    fn explain_stray(&self, address: u64, reach: Reach, place: &str) -> String {
        let (what, keys) = match reach {
            Reach::Load => ("read", "`ram`, `storage`, `constants` or `counters`"),
            Reach::Store => ("wrote", "`ram`, `storage` or `uart`"),
            Reach::Jump => ("jumped or took an exception to", "`ram`"),
        };
        let mesh = self
            .window
            .as_ref()
            .map(|it| format!(" (the mesh is at {:#x}..{:#x})", it.start, it.end));
        // QEMU names no instruction for a fetch, so the place is the end of the last block that ran.
        let place = if reach == Reach::Jump {
            place.replacen("at", "at or just before", 1)
        } else {
            place.into()
        };
        format!(
            "the guest {what} {address:#x}, where there is nothing{}\n{place}\n  \
             If the hardware has something there, add it to {keys} in {}",
            mesh.unwrap_or_default(),
            self.machine.file_to_edit()
        )
    }
}

/// ` name=value` for each field that is not zero.
fn set_fields(register: Instance, value: u64) -> String {
    let set = fields(register).filter(|(_, mask)| value & mask != 0);
    set.map(|(name, mask)| format!(" {name}={:#x}", (value & mask) >> mask.trailing_zeros()))
        .collect()
}

/// Indented lines that say where the guest was. `calls` led there, innermost first.
pub fn locate(
    symbols: Option<&Symbols>,
    site: Site,
    mut calls: impl Iterator<Item = u64>,
) -> String {
    let Some(symbols) = symbols else { return format!("    at {:#x}", site.pc) };
    let mut text = symbols.locate(site.pc);
    let own = calls.find(|&call| symbols.function(call).is_some_and(|name| !is_library(&name)));
    // Once a function has made a call of its own, the link register points into itself.
    let linked = Some(unwind::call_before(site.link)).filter(|&call| {
        symbols.function(call).is_some_and(|caller| Some(caller) != symbols.function(site.pc))
    });
    if let Some(call) = own.or(linked) {
        _ = write!(text, "\n    called from {}", symbols.frames(call).join("\n    inlined into "));
    }
    text
}

/// Whether `function` belongs to the driver, or to `core`, whose iterators call the driver back.
fn is_library(function: &str) -> bool {
    // Type arguments say nothing of whose function it is.
    let path = function.split_once("::<").map_or(function, |(path, _)| path);
    let mut crates = path.split(['<', ' ', '&']).filter_map(|path| Some(path.split_once("::")?.0));
    crates.any(|name| matches!(name, "cmn700" | "core"))
}
