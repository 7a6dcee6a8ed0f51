//! RD-N2's bring-up, as the executor and a plan.

#![no_std]
#![no_main]

include!(concat!(env!("OUT_DIR"), "/map.rs"));

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    cmn700_rom::run_plan::<PLAN_NODES>(PLAN)
}
