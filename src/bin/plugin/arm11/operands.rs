//! Finds the operands of a cache operation in QEMU 7, which does not always show them.
//!
//! There a callback sees an old value of a register that its block writes both before and after
//! it, as in the first turn of most loops over lines. If the first of those writes is simple
//! arithmetic, it is repeated here.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Access, LR, register};
use crate::qemu::Instruction;

const PC: u32 = 15;
const IMMEDIATE: u32 = 1 << 25;
const MOV: u32 = 13;

/// The results of that arithmetic, by register.
static REPEATED: [AtomicU32; 16] = [const { AtomicU32::new(0) }; 16];

/// Bit `n` is set if register `n` is in `REPEATED`, and bit `16 + n` if it cannot be had.
#[derive(Clone, Copy)]
pub struct Sources(pub u32);

impl Sources {
    /// Works out where to read the `registers` of instruction `user` in the block `code`, and has
    /// the arithmetic repeated where that is needed.
    pub fn arrange<'a>(
        registers: impl Iterator<Item = u32>,
        code: &[u32],
        user: usize,
        instruction: impl Fn(usize) -> &'a Instruction,
    ) -> Self {
        let mut sources = 0;
        for register in registers {
            let Some(writer) = hiding_writer(code, user, register) else { continue };
            let bits = code[writer];
            let shows = |shift: u32| {
                let input = bits >> shift & 0xf;
                input != PC && hiding_writer(code, writer, input).is_none()
            };
            // It is unconditional, and has an immediate or a register with no shift.
            let is_simple = bits >> 26 == 0b11_1000
                && compute(bits, 0, 0).is_some()
                && (bits & IMMEDIATE != 0 || bits & 0xff0 == 0 && shows(0))
                && (bits >> 21 & 0xf == MOV || shows(16));
            if is_simple {
                instruction(writer).before(repeat, bits as usize);
            }
            sources |= 1 << if is_simple { register } else { 16 + register };
        }
        Self(sources)
    }

    pub fn read(self, number: u32) -> Option<u32> {
        match self.0 >> number & 0x1_0001 {
            0 => Some(register(number)),
            1 => Some(REPEATED[number as usize].load(Relaxed)),
            _ => None,
        }
    }
}

/// The instruction that last writes `register` before `user`, if a later write hides its result.
fn hiding_writer(code: &[u32], user: usize, register: u32) -> Option<usize> {
    let (before, after) = code.split_at(user);
    let writer = before.iter().rposition(|&bits| may_write(bits, register))?;
    after.iter().any(|&bits| may_write(bits, register)).then_some(writer)
}

extern "C" fn repeat(_: u32, bits: usize) {
    let bits = bits as u32;
    let second = match bits & IMMEDIATE {
        0 => register(bits & 0xf),
        _ => (bits & 0xff).rotate_right(2 * (bits >> 8 & 0xf)),
    };
    let result = compute(bits, register(bits >> 16 & 0xf), second);
    REPEATED[bits as usize >> 12 & 0xf].store(result.unwrap_or_default(), Relaxed);
}

/// The result of `AND`, `SUB`, `ADD`, `MOV` or `BIC`.
fn compute(bits: u32, first: u32, second: u32) -> Option<u32> {
    Some(match bits >> 21 & 0xf {
        0 => first & second,
        2 => first.wrapping_sub(second),
        4 => first.wrapping_add(second),
        MOV => second,
        14 => first & !second,
        _ => return None,
    })
}

/// False only if the ARM instruction `bits` certainly leaves `register` alone.
fn may_write(bits: u32, register: u32) -> bool {
    let names = |shift: u32| bits >> shift & 0xf == register;
    let is_arithmetic = bits >> 26 & 3 == 0 && bits & 0x0200_0090 != 0x90;
    match bits >> 25 & 7 {
        _ if matches!(Access::decode(bits), Some(Access::Write(..) | Access::Range(_))) => false,
        // The comparisons have no result. Without the S bit, their opcodes are other instructions.
        _ if is_arithmetic && bits & 0x0180_0000 != 0x0100_0000 => names(12),
        _ if is_arithmetic && bits & 1 << 20 != 0 => false,
        0b100 => names(16) || bits >> register & 1 != 0,
        0b101 => register == LR,
        // A doubleword load names only the first register of its pair.
        _ => names(16) || bits >> 12 & 0xe == register & 0xe,
    }
}
