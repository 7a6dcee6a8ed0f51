//! The bytes of a step.
//!
//! A step is stored as the bytes in which it differs from the step before. Its first byte has the
//! [`Action`] in its low three bits, and above them a bit for each row of eight bytes that differs
//! at all. Each such row follows, as a byte with a bit for each byte that differs, and then those.
//!
//! In place of some steps, a part can have [`REPEAT`]: a position in 16 bits and a length in 8,
//! which say where the plan has their bytes already. That is how variants share most of theirs.

use super::format::Plan;

/// A first byte that no step has.
pub const REPEAT: u8 = 1 << Action::BITS;

/// What a step does with the bits that are in its mask, in each of its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Nothing. The part ends here.
    End,
    /// Gives them the value.
    Set,
    /// The same. The value has the other bits as reset leaves them, so a blank mesh is not read.
    Put,
    /// The same, where a blank mesh has that value already.
    Restore,
    /// The same, as no part of the result. It is never compared, and a blank mesh is spared it.
    Pass,
    /// Writes the whole value, even while comparing, since it chooses what later steps reach.
    Select,
    /// Fails unless they have the value.
    Expect,
    /// Makes every earlier step take effect before any later one. It has no registers.
    Barrier,
}

impl Action {
    pub const BITS: u32 = 3;

    const fn of(head: u8) -> Self {
        match head % (1 << Self::BITS) {
            0 => Self::End,
            1 => Self::Set,
            2 => Self::Put,
            3 => Self::Restore,
            4 => Self::Pass,
            5 => Self::Select,
            6 => Self::Expect,
            _ => Self::Barrier,
        }
    }
}

/// Where each field of a step starts.
pub mod field {
    /// 16 bits: the first node, by its place in the table of `nodes.rs`.
    pub const NODE: usize = 0;
    /// 8 bits: how many nodes in a row the step is for.
    pub const NODES: usize = 2;
    /// A bit for each of the first eight of those that is left out after all.
    pub const GAPS: usize = 3;
    /// 8 bits: how many registers of each node.
    pub const REGISTERS: usize = 4;
    /// 8 bits: how many bytes apart those lie.
    pub const STRIDE: usize = 5;
    /// 16 bits: the offset of the first register. Bit 0 marks one of 32 bits.
    pub const REGISTER: usize = 6;
    /// 64 bits each.
    pub const VALUE: usize = 8;
    pub const MASK: usize = 16;
    /// 32 bits each. Where a register has this value under this mask, the step is left out. A mask
    /// of zero says that it never is.
    pub const UNLESS_MASK: usize = 24;
    pub const UNLESS_VALUE: usize = 28;
    /// 16 bits: how far that register lies after the step's own.
    pub const UNLESS_DISTANCE: usize = 32;
    /// 8 bits: not zero if the value depends on the DRAM size.
    pub const SIZED: usize = 34;
}

/// One step, in rows of eight bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(8))]
pub struct Step(pub [[u8; 8]; Self::ROWS]);

impl Step {
    const ROWS: usize = 5;

    /// What the first step of a part differs from: one register of one node, with all its bits.
    pub fn first() -> Self {
        Self([[0, 0, 1, 0, 1, 8, 0, 0], [0; 8], [0xff; 8], [0; 8], [0; 8]])
    }

    /// Most steps are for the register after the last, which therefore costs no byte.
    pub fn advance(&mut self) {
        [self.0[0][6], self.0[0][7]] = self.u16(field::REGISTER).wrapping_add(8).to_le_bytes();
    }

    pub fn u8(&self, field: usize) -> u8 {
        u8::from_le_bytes(self.bytes(field))
    }

    pub fn u16(&self, field: usize) -> u16 {
        u16::from_le_bytes(self.bytes(field))
    }

    pub fn u32(&self, field: usize) -> u32 {
        u32::from_le_bytes(self.bytes(field))
    }

    pub fn u64(&self, field: usize) -> u64 {
        u64::from_le_bytes(self.bytes(field))
    }

    fn bytes<const N: usize>(&self, field: usize) -> [u8; N] {
        *self.0.as_flattened().get(field..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; N])
    }
}

/// Reads the steps of one part.
pub struct Reader<'a> {
    /// The one that was read last.
    pub step: Step,
    plan: &'a Plan<'a>,
    position: usize,
    /// Where the bytes that are being repeated end, and where the part then goes on.
    repeat_end: usize,
    resume: usize,
}

impl<'a> Reader<'a> {
    /// One for the part with this `entry` in the index.
    pub fn new(plan: &'a Plan<'a>, entry: usize) -> Self {
        let position = plan.in_index(entry).into();
        Self { step: Step::first(), plan, position, repeat_end: 0, resume: 0 }
    }

    /// Reads the next step, and returns what it does.
    pub fn next(&mut self) -> Action {
        if self.position == self.repeat_end {
            (self.position, self.repeat_end) = (self.resume, 0);
        }
        let mut head = self.byte();
        if head == REPEAT {
            let start = usize::from(u16::from_le_bytes([self.byte(), self.byte()]));
            self.repeat_end = start + usize::from(self.byte());
            (self.resume, self.position) = (self.position, start);
            head = self.byte();
        }
        self.step.advance();
        for row in 0..Step::ROWS {
            let differing = if head >> Action::BITS >> row & 1 != 0 { self.byte() } else { 0 };
            for column in 0..8 {
                if differing >> column & 1 != 0 {
                    self.step.0[row][column] = self.byte();
                }
            }
        }
        Action::of(head)
    }

    // Out of line, as it is called from many places.
    #[inline(never)]
    fn byte(&mut self) -> u8 {
        self.position += 1;
        self.plan.byte(self.position - 1)
    }
}
