//! A word to which translated code adds without making a call. In a large program, each call is a
//! miss in the host's branch predictor.

use std::ffi::c_int;
use std::sync::atomic::AtomicU64;

use super::{Instruction, function};

const ADD_U64: c_int = 0;

pub struct Counter {
    pub value: &'static AtomicU64,
    add: Add,
}

/// How QEMU is asked to add. It takes the instruction, [`ADD_U64`], the word and the amount.
enum Add {
    ByAddress(extern "C" fn(&Instruction, c_int, &'static AtomicU64, u64)),
    /// Since version 2, the word is one that QEMU keeps for each processor.
    ByScore(extern "C" fn(&Instruction, c_int, Score, u64), Score),
}

/// `qemu_plugin_u64`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Score {
    board: usize,
    offset: usize,
}

impl Counter {
    /// The machine's processor must exist by now.
    pub fn new() -> Self {
        type NewBoard = extern "C" fn(usize) -> usize;
        type Find = extern "C" fn(usize, u32) -> &'static AtomicU64;
        // SAFETY: these are the types in QEMU's header. A board moves only when processors are added.
        let (by_address, new_board, find, by_score) = unsafe {
            (
                function(c"qemu_plugin_register_vcpu_insn_exec_inline"),
                function::<NewBoard>(c"qemu_plugin_scoreboard_new"),
                function::<Find>(c"qemu_plugin_scoreboard_find"),
                function(c"qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu"),
            )
        };
        let (Some(new_board), Some(find), Some(add)) = (new_board, find, by_score) else {
            let add = by_address.expect("each version has one of the two");
            return Self { value: Box::leak(Box::default()), add: Add::ByAddress(add) };
        };
        let board = new_board(size_of::<u64>());
        Self { value: find(board, 0), add: Add::ByScore(add, Score { board, offset: 0 }) }
    }

    /// Adds 1 each time that `instruction` starts.
    pub fn count(&self, instruction: &Instruction) {
        match self.add {
            Add::ByAddress(add) => add(instruction, ADD_U64, self.value, 1),
            Add::ByScore(add, score) => add(instruction, ADD_U64, score, 1),
        }
    }
}
