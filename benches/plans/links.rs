//! The bring-up of one of RD-N2-Cfg2's four chips, as the executor and a plan.

#![no_std]
#![no_main]

include!(concat!(env!("OUT_DIR"), "/links.rs"));

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    cmn700_rom::run_plan::<PLAN_NODES>(PLAN)
}
