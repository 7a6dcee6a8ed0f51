//! Sees an ARM11's CP15 instructions run, and knows where its vectors are.

mod operands;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::qemu::{self, Block, Core, OnStart};
use operands::Sources;

pub const LR: u32 = 14;
/// The number by which gdb knows this register.
const CPSR: u32 = 25;
const MODE_USER: u32 = 0x10;
const ALWAYS: u32 = 0xe;

const HIGH_VECTORS: u32 = 0xffff_0000;
const VECTORS_BYTES: u32 = 0x20;
static VBAR: AtomicU32 = AtomicU32::new(0);

pub fn register(number: u32) -> u32 {
    Core::numbered(0).register(number as i32, false) as u32
}

pub fn mode() -> u32 {
    register(CPSR) & 0x1f
}

/// The offset of `address` in a table of vectors, if it lies in one.
pub fn vector(address: u32) -> Option<u32> {
    let offsets = [0, HIGH_VECTORS, VBAR.load(Relaxed)].map(|base| address.wrapping_sub(base));
    offsets.into_iter().find(|&offset| offset < VECTORS_BYTES)
}

/// What a CP15 instruction does.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// `MRC`, with CRn, CRm and op2.
    Read(u32, u32, u32),
    /// `MCR`, with CRn, CRm and op2.
    Write(u32, u32, u32),
    /// `MCRR`, with CRm.
    Range(u32),
}

impl Access {
    fn decode(bits: u32) -> Option<Self> {
        let (crn, crm, op2) = (bits >> 16 & 0xf, bits & 0xf, bits >> 5 & 7);
        match bits & 0x0ff0_0f10 {
            _ if bits >> 28 > ALWAYS => None,
            0x0e00_0f10 => Some(Self::Write(crn, crm, op2)),
            0x0e10_0f10 => Some(Self::Read(crn, crm, op2)),
            0x0c40_0f00 => Some(Self::Range(crm)),
            _ => None,
        }
    }

    fn traps_in_user_mode(self) -> bool {
        !matches!(self, Self::Write(7, 5, 4) | Self::Write(7, 10, 4 | 5) | Self::Range(12))
    }
}

/// A CP15 instruction that is about to run.
#[derive(Clone, Copy)]
pub struct Cp15 {
    pub access: Access,
    bits: u32,
    sources: Sources,
}

impl Cp15 {
    /// Has `call` made before each such instruction in `block` that is `wanted` and does not trap.
    pub fn watch(block: &Block, wanted: impl Fn(Access) -> bool, call: OnStart) {
        let code: Vec<_> = block.sized_instructions().collect();
        // No Thumb instruction reaches CP15, and no pair of them looks like one that does.
        let bits: Vec<_> =
            code.iter().map(|&(it, size)| if size == 4 { it.bits() } else { 0 }).collect();
        for (index, &(instruction, _)) in code.iter().enumerate() {
            let Some(access) = Access::decode(bits[index]) else { continue };
            if access.traps_in_user_mode() && mode() == MODE_USER {
                continue;
            }
            // QEMU does nothing for a cache operation, so it need not bring the registers up to date.
            let fields: &[u32] = match access {
                _ if qemu::shows_every_register() || !wanted(access) => &[],
                Access::Write(7, ..) => &[12],
                Access::Range(_) => &[12, 16],
                _ => &[],
            };
            let registers = fields.iter().map(|shift| bits[index] >> shift & 0xf);
            let sources = Sources::arrange(registers, &bits, index, |writer| code[writer].0);
            let word = bits[index] as usize | (sources.0 as usize) << 32;
            if access == Access::Write(12, 0, 0) {
                instruction.before(move_vectors, word);
            }
            if wanted(access) {
                instruction.before(call, word);
            }
        }
    }

    /// Decodes the `word` that [`Self::watch`] passes to its callback. `None` if the instruction's
    /// condition fails.
    pub fn running(word: usize) -> Option<Self> {
        let (bits, sources) = (word as u32, Sources((word >> 32) as u32));
        let access = Access::decode(bits).filter(|_| passes(bits >> 28))?;
        Some(Self { access, bits, sources })
    }

    /// The value that is written, or the end of the range. `None` if QEMU hides it.
    pub fn operand(self) -> Option<u32> {
        self.sources.read(self.bits >> 12 & 0xf)
    }

    /// The start of the range.
    pub fn start(self) -> Option<u32> {
        self.sources.read(self.bits >> 16 & 0xf)
    }
}

extern "C" fn move_vectors(_: u32, word: usize) {
    if let Some(base) = Cp15::running(word).and_then(Cp15::operand) {
        VBAR.store(base & !(VECTORS_BYTES - 1), Relaxed);
    }
}

/// Whether the core's flags meet `condition`.
pub fn passes(condition: u32) -> bool {
    if condition >= ALWAYS {
        return true;
    }
    let flags = register(CPSR);
    let [n, z, c, v] = [31, 30, 29, 28].map(|bit| flags >> bit & 1 != 0);
    // Each odd condition is the opposite of the even one before it.
    [z, c, n, v, c && !z, n == v, n == v && !z][condition as usize / 2] != (condition % 2 == 1)
}
