//! Taking the steps of one part.

use super::error::Site;
use super::format::{Part, Plan};
use super::nodes::{FoundNode, Page};
use super::step::{Action, Reader, Step, field};
use crate::hw::bus::Bus;

/// What is done with the steps of a part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Each step is compared with the mesh, and no setting changes.
    Compare,
    /// Each register is read, and written if it differs from its step.
    Write,
    /// The tables are known to be as reset left them, so they are written without being read.
    WriteFresh,
    /// The bits of each step are cleared.
    Clear,
}

/// A plan at work on a mesh.
pub struct Executor<'a, B> {
    pub plan: &'a Plan<'a>,
    pub bus: &'a mut B,
    /// The table of [`FoundNode`]s that discovery has filled.
    pub nodes: &'a [u64],
    /// The step that failed most recently, and the node in which it did. An error reports this.
    pub failed_step: Site,
    /// The register at which that step failed. A wait watches it.
    pub failed_read: Reading,
}

/// A register, and the low half of what it held. Every status that a plan awaits lies in that half.
#[derive(Clone, Copy)]
pub struct Reading {
    page: Page,
    register: u16,
    value: u32,
}

impl Reading {
    pub const NONE: Self = Self { page: Page::ROOT, register: 0, value: 0 };

    /// Reads the register again, and returns whether it holds another value now.
    pub fn has_changed(self, bus: &mut impl Bus) -> bool {
        self.page.read(bus, self.register) as u32 != self.value
    }
}

/// What one step does to a register, which follows from its [`Action`] and the [`Mode`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    /// The step fails unless the register's bits have the step's value already.
    Require,
    /// The register is read, and its bits are given the step's value if they differ.
    Update,
    /// The whole register is written without being read.
    Overwrite,
    /// The register is read, and its bits are cleared if any is set.
    Clear,
}

impl<B: Bus> Executor<'_, B> {
    /// Takes the steps of a part in order, and returns whether all succeeded. It stops at the first
    /// that fails, and waits for nothing. Only a comparison can fail.
    ///
    /// `gateway` chooses among the parts that each gateway has, and is 0 for any other part. It is
    /// also added to the place of each node, so that all gateways can share the bytes of one handshake.
    pub fn take(&mut self, part: Part, gateway: usize, mode: Mode) -> bool {
        let part = part.number(gateway);
        let reader = &mut Reader::new(self.plan, part);
        for number in 1..u16::MAX {
            let effect = match (reader.next(), mode) {
                (Action::End, _) => break,
                (Action::Barrier, _) => {
                    self.bus.barrier();
                    continue;
                }
                (_, Mode::Clear) => Effect::Clear,
                (Action::Pass, Mode::Compare)
                | (Action::Pass | Action::Restore, Mode::WriteFresh) => continue,
                (Action::Select, _) | (Action::Put, Mode::WriteFresh) => Effect::Overwrite,
                (Action::Expect, _) | (_, Mode::Compare) => Effect::Require,
                _ => Effect::Update,
            };
            if let Err(node) = self.take_step(&reader.step, gateway, effect) {
                self.failed_step = Site { node: node.id(), part: part as u16, step: number };
                return false;
            }
        }
        true
    }

    /// Takes one step in each of its nodes. The error is the first node in which it fails.
    fn take_step(&mut self, step: &Step, gateway: usize, effect: Effect) -> Result<(), FoundNode> {
        let first = usize::from(step.u16(field::FIRST_NODE)) + gateway;
        let mut gaps = step.u8(field::GAPS);
        for place in first..first + usize::from(step.u8(field::NODE_COUNT)) {
            // The compiler never names a place outside the table.
            let node = self.nodes.get(place).copied().map(FoundNode).ok_or(FoundNode(0))?;
            let mut register = step.u16(field::FIRST_REGISTER);
            let is_gap = gaps & 1 != 0;
            for _ in 0..if is_gap { 0 } else { step.u8(field::REGISTER_COUNT) } {
                if !self.access(node.page(), register, step, effect) {
                    return Err(node);
                }
                register = register.wrapping_add(step.u8(field::STRIDE).into());
            }
            gaps >>= 1;
        }
        Ok(())
    }

    /// Takes one step in one register, and returns whether it succeeded. The executor writes
    /// nowhere else.
    // Out of line, or every field of the step is copied to the stack before the loops.
    #[inline(never)]
    fn access(&mut self, page: Page, register: u16, step: &Step, effect: Effect) -> bool {
        if step.u32(field::UNLESS_MASK) != 0 {
            let found =
                page.read(self.bus, register.wrapping_add(step.u16(field::UNLESS_DISTANCE)));
            if found as u32 & step.u32(field::UNLESS_MASK) == step.u32(field::UNLESS_VALUE) {
                return true;
            }
        }
        let mut value = if effect == Effect::Clear { 0 } else { step.u64(field::VALUE) };
        if step.u8(field::FOLLOWS_DRAM_SIZE) != 0 {
            value = value.wrapping_add(self.plan.dram_addend);
        }
        if effect != Effect::Overwrite {
            let found = page.read(self.bus, register);
            let differing = (found ^ value) & step.u64(field::MASK);
            if differing == 0 {
                return true;
            }
            if effect == Effect::Require {
                self.failed_read = Reading { page, register, value: found as u32 };
                return false;
            }
            value = found ^ differing;
        }
        page.write(self.bus, register, value);
        true
    }
}
