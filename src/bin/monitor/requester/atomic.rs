//! Carries out a trapped atomic or exclusive as a transaction of the model.

use cmn700::model::traffic::{Atomic, Op};

use super::memory::{Operand, Refused};
use super::synchronising::{Action, Instruction, Registers};
use super::{abort, stepping};
use crate::guest::Frame;

/// Handles `word`, which trapped on `address`, if it is an atomic or an exclusive.
pub fn emulate(frame: &mut Frame, word: u32, address: u64) -> bool {
    let Some(instruction) = Instruction::decode(word) else { return false };
    let operand = Operand::trapped(address, instruction.total_bytes());
    if perform(frame, &instruction, operand) && instruction.action == Action::LoadExclusive {
        stepping::start(frame, operand);
    }
    true
}

/// Carries out `instruction` and steps over it. If the home refuses it, the guest gets an abort
/// instead, and the result is false.
pub fn perform(frame: &mut Frame, instruction: &Instruction, operand: Operand) -> bool {
    let Instruction { action, data, bytes, .. } = *instruction;
    let (bits, mask) = (8 * u32::from(bytes), u64::MAX >> (64 - 8 * bytes));
    let one = |register: u8| frame.x[usize::from(register)] & mask;
    let both =
        |Registers(low, high)| u128::from(high.map_or(0, one)) << bits | u128::from(one(low));
    let op = match action {
        Action::Combine(op, operand) if data.0 == ZERO => {
            Op::Atomic(Atomic::Store(op, one(operand)))
        }
        Action::Combine(op, operand) => Op::Atomic(Atomic::Load(op, one(operand))),
        Action::Swap(new) => Op::Atomic(Atomic::Swap(one(new))),
        Action::Compare(old) => {
            Op::Atomic(Atomic::Compare { expected: both(old), new: both(data) })
        }
        Action::LoadExclusive => Op::LoadExclusive,
        Action::StoreExclusive(_) => Op::StoreExclusive(both(data)),
    };
    let (Registers(low, high), value) = match (operand.transact(frame.site(), op), action) {
        (Err(Refused), _) => {
            abort::inject(operand.virtual_address, action != Action::LoadExclusive);
            return false;
        }
        (Ok(response), Action::StoreExclusive(status)) => {
            (Registers(status, None), (!response.exclusive_ok).into())
        }
        (Ok(response), Action::Compare(old)) => (old, response.value),
        (Ok(response), _) => (data, response.value),
    };
    for (register, value) in [(low, value), (high.unwrap_or(ZERO), value >> bits)] {
        if register != ZERO {
            frame.x[usize::from(register)] = value as u64 & mask;
        }
    }
    frame.step();
    true
}

const ZERO: u8 = 31;
