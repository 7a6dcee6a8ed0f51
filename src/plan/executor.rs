//! Taking the steps of one part.

use super::error::Site;
use super::format::{Part, Plan};
use super::nodes::{Entry, Page};
use super::step::{Action, Reader, Step, field};
use crate::hw::bus::Bus;

/// What is done with the steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// They are compared with the mesh.
    Compare,
    /// Each register is read, and written if it differs.
    Write,
    /// The same, but the tables are taken to be as reset left them, and are not read.
    WriteBlank,
    /// The bits of each step are cleared.
    Undo,
}

/// A plan at work on a mesh.
pub struct Executor<'a, B> {
    pub plan: &'a Plan<'a>,
    pub bus: &'a mut B,
    /// The table that discovery has filled.
    pub nodes: &'a [u64],
    /// The last step that a node did not meet.
    pub unmet: Site,
}

/// What becomes of one step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    /// Its bits must be as it has them already.
    Require,
    /// They are written if they differ.
    Update,
    /// The whole register is written unread.
    Overwrite,
    /// They are cleared.
    Clear,
}

impl<B: Bus> Executor<'_, B> {
    /// Takes the steps of a part in order, and returns whether all were met. It stops at the
    /// first that is not, and waits for nothing.
    ///
    /// `gateway` is added to the place of each node, so that gateways can share one handshake.
    pub fn take(&mut self, part: Part, gateway: usize, mode: Mode) -> bool {
        let entry = part.entry(gateway);
        let reader = &mut Reader::new(self.plan, entry);
        for number in 1..u16::MAX {
            let effect = match (reader.next(), mode) {
                (Action::End, _) => break,
                (Action::Barrier, _) => {
                    self.bus.barrier();
                    continue;
                }
                (_, Mode::Undo) => Effect::Clear,
                (Action::Pass, Mode::Compare)
                | (Action::Pass | Action::Restore, Mode::WriteBlank) => continue,
                (Action::Select, _) | (Action::Put, Mode::WriteBlank) => Effect::Overwrite,
                (Action::Expect, _) | (_, Mode::Compare) => Effect::Require,
                _ => Effect::Update,
            };
            if let Some(node) = self.take_step(&reader.step, gateway, effect) {
                self.unmet = Site { node: node.id(), part: entry as u16, step: number };
                return false;
            }
        }
        true
    }

    /// Takes one step in each of its nodes, and returns the first that does not meet it.
    fn take_step(&mut self, step: &Step, gateway: usize, effect: Effect) -> Option<Entry> {
        let (first, mut gaps) =
            (usize::from(step.u16(field::NODE)) + gateway, step.u8(field::GAPS));
        for place in first..first + usize::from(step.u8(field::NODES)) {
            let Some(node) = self.nodes.get(place).copied().map(Entry) else {
                return Some(Entry(0));
            };
            let mut register = step.u16(field::REGISTER);
            for _ in 0..if gaps & 1 == 0 { step.u8(field::REGISTERS) } else { 0 } {
                if !self.access(node.page(), register, step, effect) {
                    return Some(node);
                }
                register = register.wrapping_add(step.u8(field::STRIDE).into());
            }
            gaps >>= 1;
        }
        None
    }

    /// Takes one step in one register, and returns whether it was met.
    // Out of line, or every field of the step is copied to the stack before the loops.
    #[inline(never)]
    fn access(&mut self, node: Page, register: u16, step: &Step, effect: Effect) -> bool {
        if step.u32(field::UNLESS_MASK) != 0 {
            let found =
                node.read(self.bus, register.wrapping_add(step.u16(field::UNLESS_DISTANCE)));
            if found as u32 & step.u32(field::UNLESS_MASK) == step.u32(field::UNLESS_VALUE) {
                return true;
            }
        }
        let mut value = if effect == Effect::Clear { 0 } else { step.u64(field::VALUE) };
        if step.u8(field::SIZED) != 0 {
            value = value.wrapping_add(self.plan.dram_addend);
        }
        if effect != Effect::Overwrite {
            let found = node.read(self.bus, register);
            let differing = (found ^ value) & step.u64(field::MASK);
            if differing == 0 || effect == Effect::Require {
                return differing == 0;
            }
            value = found ^ differing;
        }
        node.write(self.bus, register, value);
        true
    }
}
