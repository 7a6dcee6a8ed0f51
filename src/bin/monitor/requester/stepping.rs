//! Follows the guest from an exclusive load of the model's memory to its store.
//!
//! The load traps, so QEMU makes no reservation, and the store would fail without a trap.
//! The guest is therefore single-stepped until it comes to the store.

use core::arch::asm;

use aarch64_cpu::registers::*;
use spin::Mutex;

use super::memory::Operand;
use super::synchronising::{Action, Instruction};
use super::{Core, atomic};
use crate::guest::{self, Frame, STEP};
use crate::protocol::MAX_CORES;

/// The instructions after which the store is no longer looked for, and so fails.
const MAX_STEPS: u8 = 128;

/// In MDCR_EL2: debug exceptions come to EL2.
const TO_EL2: u64 = 1 << 8;

#[derive(Clone, Copy)]
struct Watch {
    operand: Operand,
    steps_left: u8,
    /// The guest's own debug state.
    mdscr: u64,
    os_lock: u64,
}

static WATCHES: [Mutex<Option<Watch>>; MAX_CORES] = [const { Mutex::new(None) }; MAX_CORES];

fn own_watch() -> &'static Mutex<Option<Watch>> {
    &WATCHES[Core::this().0]
}

/// The guest has just made an exclusive load from `operand`.
pub fn start(frame: &mut Frame, operand: Operand) {
    stop();
    let (mdscr, status): (u64, u64);
    // SAFETY: these only route step exceptions here, and `stop` undoes them.
    unsafe {
        asm!("mrs {}, mdscr_el1", "mrs {}, oslsr_el1", out(reg) mdscr, out(reg) status);
        set_debug_state(1, 0, TO_EL2);
    }
    *own_watch().lock() =
        Some(Watch { operand, steps_left: MAX_STEPS, mdscr, os_lock: status >> 1 & 1 });
    look_ahead(frame);
}

/// Looks at the guest's next instruction, and either lets it run or ends the stepping.
pub fn look_ahead(frame: &mut Frame) {
    const CLREX: u32 = 0xd503_305f;
    const ERET: u32 = 0xd69f_03e0;
    let operand = own_watch().lock().as_mut().and_then(|watch| {
        watch.steps_left = watch.steps_left.checked_sub(1)?;
        Some(watch.operand)
    });
    let word = guest::instruction(frame.site().pc);
    let word = word.filter(|&word| word & !0xf00 != CLREX && word != ERET);
    let Some((operand, word)) = operand.zip(word) else {
        stop();
        return;
    };
    match Instruction::decode(word) {
        Some(store @ Instruction { action: Action::StoreExclusive(_), base, .. }) => {
            stop();
            if (frame.base(base), store.total_bytes()) == (operand.virtual_address, operand.bytes) {
                atomic::perform(frame, &store, operand);
            }
        }
        // A second exclusive load replaces the first, wherever it points.
        Some(Instruction { action: Action::LoadExclusive, .. }) => _ = stop(),
        _ => SPSR_EL2.set(SPSR_EL2.get() | STEP),
    }
}

/// Ends the stepping, and says whether there was any.
pub fn stop() -> bool {
    let Some(watch) = own_watch().lock().take() else { return false };
    SPSR_EL2.set(SPSR_EL2.get() & !STEP);
    // SAFETY: this is the state that the guest had.
    unsafe { set_debug_state(watch.mdscr, watch.os_lock, 0) };
    true
}

/// # Safety
///
/// Debug exceptions that this enables must have a handler.
unsafe fn set_debug_state(mdscr: u64, os_lock: u64, routing: u64) {
    // SAFETY: as the caller vouches.
    unsafe {
        asm!(
            "msr mdscr_el1, {mdscr}",
            "msr oslar_el1, {os_lock}",
            "mrs {mdcr}, mdcr_el2",
            "bic {mdcr}, {mdcr}, #{to_el2}",
            "orr {mdcr}, {mdcr}, {routing}",
            "msr mdcr_el2, {mdcr}",
            mdscr = in(reg) mdscr,
            os_lock = in(reg) os_lock,
            routing = in(reg) routing,
            mdcr = out(reg) _,
            to_el2 = const TO_EL2,
        );
    }
}
