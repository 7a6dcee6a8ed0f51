//! ARM11: a branch that has run is rewritten and run again, after each form of the barrier.

#![no_std]
#![no_main]

use cmn700::cpu::arm11::{Arm11, Predictors};
use cmn700::cpu::sync_code;

/// A branch, and the three functions to which it may lead: `mov r0, #n; bx lr`.
static mut CODE: [u32; 8] =
    [0xea00_0000, 0, 0xe3a0_0000, 0xe12f_ff1e, 0xe3a0_0001, 0xe12f_ff1e, 0xe3a0_0002, 0xe12f_ff1e];

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut cpu = Arm11::new().unwrap();
    cpu.set_predictors(Predictors::ALL).unwrap();
    let branch = (&raw mut CODE).cast::<u32>();
    // SAFETY: the words are a whole function of this type.
    let function: extern "C" fn() -> u32 = unsafe { core::mem::transmute(branch) };
    // SAFETY: nothing else uses `CODE`.
    let lead_to = |number: u32| unsafe { branch.write_volatile(0xea00_0000 + 2 * number) };
    let first = function();

    lead_to(1);
    cpu.imb().unwrap();
    let second = function();

    lead_to(2);
    sync_code(branch.addr()..branch.addr() + 4).unwrap();
    rt::exit(u32::from([first, second, function()] != [0, 1, 2]))
}
