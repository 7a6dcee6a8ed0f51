//! Where an image and the mesh go in a machine, or why they do not fit.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use cmn700::Bus;
use cmn700::mesh::Node;
use cmn700::model::Model;
use object::{Object, ObjectSymbol};

use super::board::links_the_model;
use super::{Board, Machine, PRIVATE_BUS};
use crate::elf::{Elf, Segment};

/// The most RAM that the plugin adds to a board.
const MAX_RAM_GIB: u128 = 64;
/// RAM that is added for an image comes in multiples of this.
const GRAIN: u64 = 0x1_0000;
/// A flat image does not say how far its variables reach past its end, so it gets this much more.
const FLAT_VARIABLES: u64 = 16 << 20;

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Machine {
    /// Refuses an image that cannot run here. The boards `cortex-m7` and `el3` get RAM for it
    /// wherever they have none.
    pub fn fit(&mut self, elf: &Elf) -> Result<()> {
        let architecture = elf.file.architecture();
        ensure!(
            self.board.architecture() == architecture,
            "built for {architecture:?}, which the machine {self} cannot run"
        );
        let vectors = (self.board == Board::CortexM7).then(|| elf.vector_table()).transpose()?;
        if vectors.is_none() {
            elf.start()?;
        }
        if !self.is_bare && matches!(self.board, Board::CortexM7 | Board::El3) {
            let mut needed: Vec<_> = elf.segments().map(|it| it.loaded).collect();
            // A Cortex-M has no MMU, so its start-up code copies variables to their own address.
            if let Some(vectors) = vectors {
                needed.extend(elf.segments().map(|it| it.running));
                needed.push(vectors.stack.saturating_sub(GRAIN)..vectors.stack);
            }
            let spare = if elf.is_flat() { FLAT_VARIABLES } else { 0 };
            for at in needed {
                if !self.has_ram(&at) {
                    let room = (at.end - at.start).saturating_add(spare);
                    let at = self.board.place("a segment", at.start, room, 1)?;
                    self.ram.push(at.start / GRAIN * GRAIN..at.end.next_multiple_of(GRAIN));
                }
            }
        }
        // These two boards can also start an image in their flash. The monitor has its own check.
        if matches!(self.board, Board::Monitor | Board::El1) {
            return Ok(());
        }
        let size: u128 = self.ram.iter().map(|it| u128::from(it.end - it.start)).sum();
        ensure!(
            size <= MAX_RAM_GIB << 30,
            "with it, the machine {self} has more RAM than the limit of {MAX_RAM_GIB} GiB"
        );
        let Some(at) = self.misfit(elf) else { return Ok(()) };
        let ram = self.all_ram().map(|ram| format!("{:#x}..{:#x}", ram.start, ram.end));
        let fix = match self.is_file {
            true => format!("add to `ram` in {}", self.file_to_edit()),
            false => "the machine arm11-ram has RAM everywhere".into(),
        };
        bail!(
            "it loads at {:#x}..{:#x}, but the machine {self} has RAM at {}; {fix}",
            at.start,
            at.end,
            ram.collect::<Vec<_>>().join(" and ")
        )
    }

    /// A part of `elf` that there is no RAM for.
    pub(super) fn misfit(&self, elf: &Elf) -> Option<Range<u64>> {
        elf.segments().map(|it| it.loaded).find(|at| !self.has_ram(at))
    }

    fn all_ram(&self) -> impl Iterator<Item = &Range<u64>> {
        self.board.ram().iter().filter(|_| !self.is_bare).chain(&self.ram)
    }

    fn has_ram(&self, at: &Range<u64>) -> bool {
        let mut covered = at.start;
        while let Some(ram) = self.all_ram().find(|ram| ram.contains(&covered)) {
            covered = ram.end;
        }
        covered >= at.end
    }

    /// Whether `elf` gets a mesh without an option that asks for one. It gets none if it links a
    /// model of its own, or if the window would hide RAM that it uses.
    pub fn offers_mesh(&self, elf: &Elf) -> bool {
        let in_the_way = |base: u64| {
            let window = base..base + u64::from(cmn700::bus::Window::MAX_SIZE);
            let is_used =
                |it: Segment| overlap(&it.loaded, &window) || overlap(&it.running, &window);
            // A heap or a stack is no segment, but a symbol marks its end.
            let hidden = self.board.ram().iter().filter(|ram| overlap(ram, &window));
            let is_end = |address| hidden.clone().any(|ram| ram.end == address);
            elf.segments().any(is_used) || elf.file.symbols().any(|it| is_end(it.address()))
        };
        self.is_file
            || !(matches!(self.board, Board::El1 | Board::Arm11Ram)
                || self.window.is_some_and(in_the_way)
                || links_the_model(elf))
    }

    /// The addresses at which the core sees `model`, whose own address is `base`. The window ends
    /// early where the machine has something else, as long as every node is in it.
    pub fn window(&self, model: &Model, base: u64, elf: &Elf) -> Result<Range<u64>> {
        let start = self.window.unwrap_or(base);
        let last_node = model.mesh().nodes().iter().filter_map(|node| node.offset()).max();
        let nodes = start..start.saturating_add((last_node.unwrap_or(0) + Node::SPAN).into());
        let bits = self.board.address_bits();
        let fix = || format!("move it with `window` in {}", self.file_to_edit());
        let mesh = format!("the mesh at {:#x}..{:#x}", nodes.start, nodes.end);
        ensure!(
            nodes.end <= 1 << bits,
            "{mesh} lies beyond the core's {bits}-bit addresses; {}",
            fix()
        );

        let mut end = (start + u64::from(model.window().size)).min(1 << bits);
        let private = (self.board == Board::CortexM7).then_some(PRIVATE_BUS);
        let image = elf.segments().map(|it| it.loaded);
        for used in self.ram.iter().cloned().chain(image).chain(private) {
            let Range { start: from, end: to } = used;
            ensure!(
                !overlap(&used, &nodes),
                "{mesh} overlaps the guest's memory at {from:#x}..{to:#x}; {}",
                fix()
            );
            if from > start {
                end = end.min(from);
            }
        }
        Ok(start..end)
    }
}
