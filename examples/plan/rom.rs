//! A control processor's boot ROM, which brings the mesh up from the plan that `build.rs` compiles.

#![no_std]
#![no_main]

use cmn700::Mmio;
use cmn700::plan::{Error, Plan};

include!(concat!(env!("OUT_DIR"), "/board.rs"));

const WINDOW: usize = 0x6000_0000;

/// A real board learns this from its memory modules.
const DRAM_GIB: u64 = 24;

fn bring_up() -> Result<(), Error> {
    // SAFETY: the core's caches are off, and only the plan uses the window.
    let bus = &mut unsafe { Mmio::new(WINDOW, 1 << 30) };
    let (plan, nodes) = (Plan::new(PLAN).with_dram_size(DRAM_GIB << 30), &mut [0; PLAN_NODES]);
    plan.run(bus, nodes)?;
    plan.verify(bus, nodes)?;
    defmt::info!("the mesh is up, with {} GiB of DRAM", DRAM_GIB);
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    rt::finish(bring_up())
}
