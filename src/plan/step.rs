//! The bytes of a step.
//!
//! Unpacked, a step is five rows of eight bytes, with the [`field`]s below. A plan stores only the
//! bytes in which a step differs from the step before it:
//!
//! 1. The first byte has the [`Action`] in its low three bits. Above them it has a bit for each row
//!    that differs.
//! 2. For each such row there is a byte with a bit for each of its bytes that differs, and then the
//!    new values of those bytes.
//!
//! In place of some steps, a part can have the byte [`REPEAT`], a 16-bit position and an 8-bit length.
//! They say where the plan has the bytes of those steps already. Variants share most steps that way.

use super::format::Plan;

/// Starts a reference to earlier bytes. No step starts so, since an `End` has no rows.
pub const REPEAT: u8 = 1 << Action::BITS;

/// What a step does in each of its registers. "The bits" are those that are in the step's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Ends the part.
    End,
    /// Reads the register, and gives the bits the step's value if they differ.
    Set,
    /// Acts as `Set`, except on a fresh mesh, where it writes the whole register without reading it.
    /// The step's value therefore has the other bits as reset leaves them.
    Put,
    /// Acts as `Set`, except on a fresh mesh, where the bits have the step's value already.
    Restore,
    /// Acts as `Restore`, for a value that the register only passes through on its way to the
    /// result. So it is never compared.
    Pass,
    /// Writes the whole register, even while comparing, since it chooses what later steps reach.
    Select,
    /// Fails unless the bits have the step's value.
    Expect,
    /// Makes every earlier step take effect before any later one. It has no registers.
    Barrier,
}

impl Action {
    /// How many bits of a step's first byte hold its action.
    pub const BITS: u32 = 3;

    const fn in_first_byte(head: u8) -> Self {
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

/// The byte at which each field of an unpacked step starts.
pub mod field {
    /// The first node's place in the table of `nodes.rs`, in 16 bits.
    pub const FIRST_NODE: usize = 0;
    /// How many places in a row the step is for, in 8 bits.
    pub const NODE_COUNT: usize = 2;
    /// Eight bits, for the first eight of those places. A place whose bit is set is left out.
    pub const GAPS: usize = 3;
    /// How many registers of each node the step is for, in 8 bits.
    pub const REGISTER_COUNT: usize = 4;
    /// How many bytes apart those registers lie, in 8 bits.
    pub const STRIDE: usize = 5;
    /// The first register's offset, in 16 bits. Bit 0 is set if the registers have only 32 bits.
    pub const FIRST_REGISTER: usize = 6;
    /// The value, in 64 bits.
    pub const VALUE: usize = 8;
    /// The bits of each register that the step is about, in 64 bits.
    pub const MASK: usize = 16;
    /// A step can have a condition. It leaves a register out if the *deciding* register has
    /// `UNLESS_VALUE` in the bits of this 32-bit mask. A mask of zero means that it has no condition.
    pub const UNLESS_MASK: usize = 24;
    /// The condition's value, in 32 bits.
    pub const UNLESS_VALUE: usize = 28;
    /// How many bytes the deciding register lies after the step's own, modulo 64 KiB, in 16 bits.
    pub const UNLESS_DISTANCE: usize = 32;
    /// A byte that is not zero if the value goes up with the DRAM size.
    pub const FOLLOWS_DRAM_SIZE: usize = 34;
}

/// One unpacked step, without its action.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(8))]
pub struct Step(pub [[u8; 8]; Self::ROWS]);

impl Step {
    const ROWS: usize = 5;

    /// The step from which the first step of a part differs. It is for all the bits of one register
    /// in one node.
    pub fn initial() -> Self {
        Self([[0, 0, 1, 0, 1, 8, 0, 0], [0; 8], [0xff; 8], [0; 8], [0; 8]])
    }

    /// Moves on to the next register. Most steps are for that one, so its offset need not be stored.
    pub fn advance(&mut self) {
        [self.0[0][6], self.0[0][7]] =
            self.u16(field::FIRST_REGISTER).wrapping_add(8).to_le_bytes();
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
    /// The step that was read last.
    pub step: Step,
    plan: &'a Plan<'a>,
    position: usize,
    /// The position at which the bytes that are being repeated end, or 0 if none are.
    repeat_end: usize,
    /// The position at which the part goes on after those bytes.
    resume: usize,
}

impl<'a> Reader<'a> {
    /// Starts before the first step of the part with this number.
    pub fn new(plan: &'a Plan<'a>, part: usize) -> Self {
        let position = plan.index_entry(part).into();
        Self { step: Step::initial(), plan, position, repeat_end: 0, resume: 0 }
    }

    /// Unpacks the next step into `self.step`, and returns its action.
    pub fn next(&mut self) -> Action {
        if self.position == self.repeat_end {
            (self.position, self.repeat_end) = (self.resume, 0);
        }
        let mut head = self.next_byte();
        if head == REPEAT {
            let start = usize::from(u16::from_le_bytes([self.next_byte(), self.next_byte()]));
            self.repeat_end = start + usize::from(self.next_byte());
            (self.resume, self.position) = (self.position, start);
            head = self.next_byte();
        }
        self.step.advance();
        for row in 0..Step::ROWS {
            let differing = if head >> Action::BITS >> row & 1 != 0 { self.next_byte() } else { 0 };
            for column in 0..8 {
                if differing >> column & 1 != 0 {
                    self.step.0[row][column] = self.next_byte();
                }
            }
        }
        Action::in_first_byte(head)
    }

    // Out of line, as it is called from many places.
    #[inline(never)]
    fn next_byte(&mut self) -> u8 {
        self.position += 1;
        self.plan.byte(self.position - 1)
    }
}
