//! Prints the monitor's events, and sums them up.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result};
use cmn700::model::{Access, Model, View};
use cmn700::regs::Instance;

use super::protocol::{END, Event, Site, Transfer};
use super::unwind::Stack;
use crate::elf::{Elf, Symbols};
use crate::fields::fields;
use crate::fold::counted;
use crate::output;

/// What the monitor said during a run.
#[derive(Default)]
pub struct Tally {
    pub violations: usize,
    warnings: usize,
    /// Why the monitor ended the run, if it did.
    pub stop: Option<String>,
    /// The latest values of the registers that do not follow from the guest's accesses, by offset.
    pub moved: BTreeMap<u32, u64>,
    /// Findings that wait for the guest's own output to end.
    held: String,
}

pub struct Listener<'a> {
    /// The same mesh as the monitor's. It is given each access that the monitor reports.
    pub model: &'a mut Model,
    pub view: View,
    /// Print those accesses.
    pub trace: bool,
    /// Print findings as they arrive.
    pub live: bool,
    pub elf: Option<&'a Elf<'a>>,
}

impl Listener<'_> {
    pub fn listen(mut self, events: impl Read) -> Result<Tally> {
        let symbols = self.elf.map(Elf::symbols);
        let elf = self.elf;
        let place = |site, stack: &Stack| {
            locate(symbols.as_ref(), site, elf.into_iter().flat_map(|elf| stack.calls(elf, site)))
        };
        let (mut tally, mut stack) = (Tally::default(), Stack::default());
        for record in BufReader::new(events).split(END) {
            let record = String::from_utf8(record?)?;
            let (site, event) =
                Event::decode(&record).with_context(|| format!("the monitor sent {record:?}"))?;
            match event {
                Event::Access(transfer) => self.follow(site, transfer)?,
                Event::Moved { offset, value } => _ = tally.moved.insert(offset, value),
                Event::Stack { pointer, words } => stack = Stack::new(pointer, words),
                Event::Violation(text) => {
                    tally.violations += 1;
                    writeln!(tally.held, "{text}\n{}", place(site, &stack))?;
                }
                Event::Warning(text) => {
                    tally.warnings += 1;
                    writeln!(tally.held, "{text}\n{}", place(site, &stack))?;
                }
                Event::NotModelled(text) => writeln!(tally.held, "{text}")?,
                Event::Stop(text) => tally.stop = Some(format!("{text}\n{}", place(site, &stack))),
            }
            if self.live {
                output::print(std::mem::take(&mut tally.held))?;
            }
        }
        Ok(tally)
    }

    fn follow(
        &mut self,
        site: Site,
        Transfer { write, offset, bytes, value }: Transfer,
    ) -> Result<()> {
        let access = Access { offset, bytes, view: self.view, pc: Some(site.pc) };
        if write {
            self.model.write(access, value);
        } else {
            self.model.read(access);
        }
        if self.trace {
            let (direction, bits) = (if write { 'W' } else { 'R' }, 8 * bytes);
            let address = self.model.base() + u64::from(offset);
            let place = self.model.describe(offset);
            let fields =
                place.register.map(|register| set_fields(register, value << (offset % 8 * 8)));
            let fields = fields.unwrap_or_default();
            output::line(format!("{direction}{bits} {address:#x} {value:#018x} {place}{fields}"))?;
        }
        Ok(())
    }
}

/// ` name=value` for each field that is not zero.
fn set_fields(register: Instance, value: u64) -> String {
    let set = fields(register).filter(|(_, mask)| value & mask != 0);
    set.map(|(name, mask)| format!(" {name}={:#x}", (value & mask) >> mask.trailing_zeros()))
        .collect()
}

impl Tally {
    /// Prints the findings and their totals, unless all is well.
    pub fn print(&self) -> Result<()> {
        output::print(&self.held)?;
        if self.violations + self.warnings > 0 {
            let totals = [counted(self.violations, "violation"), counted(self.warnings, "warning")];
            output::line(totals.join(", "))?;
        }
        Ok(())
    }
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
    let linked = Some(site.link.wrapping_sub(4)).filter(|&call| {
        symbols.function(call).is_some_and(|caller| Some(caller) != symbols.function(site.pc))
    });
    if let Some(call) = own.or(linked) {
        _ = write!(text, "\n    called from {}", symbols.frames(call).join("\n    inlined into "));
    }
    text
}

/// Whether `function` belongs to the driver or to what lies between its functions.
fn is_library(function: &str) -> bool {
    // Type arguments say nothing of whose function it is.
    let path = function.split_once("::<").map_or(function, |(path, _)| path);
    let mut crates = path.split(['<', ' ', '&']).filter_map(|path| Some(path.split_once("::")?.0));
    crates.any(|name| matches!(name, "cmn700" | "core"))
}
