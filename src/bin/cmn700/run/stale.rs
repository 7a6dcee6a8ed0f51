//! Reports the code that a guest wrote, and ran without making it safe to run.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::Result;
use cmn700::model::stale_code::{Stale, Step};
use object::Object;

use super::journal::Journal;
use super::report::locate;
use super::unwind;
use crate::elf::Elf;
use crate::findings::Findings;
use crate::qemu::{Board, Qemu};
use crate::wire::event::{Event, Place, Site};
use crate::wire::setup::Item;

/// Has the plugin check the guest's new code, unless the core is a Cortex-M7.
pub fn watch(qemu: &mut Qemu, board: Board) -> Result<Option<Journal>> {
    if board == Board::Monitor {
        qemu.plugin.add(Item::Monitor, &[]);
    }
    (board != Board::CortexM7).then(|| Journal::of_plugin(qemu, Item::StaleCode)).transpose()
}

/// Adds the stale code in `journal` to `findings` until QEMU ends. Returns the plugin's notes.
pub fn listen(
    mut journal: Journal,
    elf: &Elf,
    chip: usize,
    findings: &Mutex<Findings>,
) -> Result<Vec<String>> {
    let symbols = LazyCell::new(|| elf.symbols());
    let at = |place: &Place| locate(Some(&symbols), place.site, unwind::calls(elf, place));
    let (mut fetch, mut reported, mut notes) = (Place::default(), BTreeSet::new(), Vec::new());
    while let Some(event) = journal.next()? {
        match event {
            Event::At(place) => fetch = place,
            Event::Note(text) => notes.push(text),
            // A function that copies code has many stores, but they are one mistake.
            Event::Stale(Stale { store, missing })
                if reported.insert((symbols.function(store).ok_or(store), missing)) =>
            {
                let store =
                    Place { site: Site { pc: store, ..Site::default() }, ..Place::default() };
                let text = explain(missing, elf.file.is_64(), &at(&store), &at(&fetch));
                findings.lock().expect("adding does not panic").add_violation(chip, &text)?;
            }
            _ => {}
        }
    }
    Ok(notes)
}

/// The step, and the instructions for it on an ARM11 and on AArch64.
fn describe(step: Step) -> (&'static str, [&'static str; 2]) {
    const DSB: [&str; 2] = ["CP15 c7, c10, 4", "dsb ish"];
    match step {
        Step::Clean => ("clean the data cache", ["CP15 c7, c10, 0 or 1", "dc cvau"]),
        Step::Drain => ("a DSB, before the instruction cache is invalidated", DSB),
        Step::Invalidate => {
            ("invalidate the instruction cache", ["CP15 c7, c5, 0 or 1", "ic ivau"])
        }
        Step::FlushBtac => ("flush the BTAC", ["CP15 c7, c5, 6 or 7", ""]),
        Step::Complete => ("a DSB, after the invalidation", DSB),
        Step::Refetch => ("flush the prefetch buffer", ["CP15 c7, c5, 4", "isb"]),
    }
}

/// `store` and `fetch` are indented lines that say where those were.
fn explain(missing: Step, is_aarch64: bool, store: &str, fetch: &str) -> String {
    let (step, instructions) = describe(missing);
    let instruction = instructions[usize::from(is_aarch64)];
    format!(
        "stale code: the guest runs an instruction that it wrote, and silicon may run the old one\n  \
         the store\n{store}\n  the fetch\n{fetch}\n  the first missing step: {step} ({instruction})"
    )
}
