//! What the images share. They never run, so their inputs need only be unknown to the optimiser.

#![no_std]
#![cfg(target_os = "none")]

use cmn700::plan::Plan;
use cmn700::{Cmn, Mmio};
use core::fmt;
use core::hint::black_box;

/// A value of which the optimiser knows nothing, at the cost of one load.
pub fn unknown<T>() -> &'static mut T {
    // SAFETY: none is needed, because no image runs.
    unsafe { &mut *black_box(core::ptr::dangling_mut()) }
}

/// Discovers a mesh at an unknown address, and keeps whatever `then` returns.
pub fn with_mesh<T>(then: impl FnOnce(&mut Cmn<Mmio>) -> T) -> ! {
    // SAFETY: as in `unknown`.
    let bus = unsafe { Mmio::new(*unknown(), *unknown()) };
    let storage: &mut &mut [_] = unknown();
    black_box(&Cmn::discover(bus, storage).as_mut().map(then));
    loop {
        core::hint::spin_loop();
    }
}

/// Runs a plan as a control processor's ROM would, and keeps the outcome.
pub fn run_plan<const NODES: usize>(plan: &[u8]) -> ! {
    // SAFETY: as in `unknown`.
    let bus = &mut unsafe { Mmio::new(0x6000_0000, 1 << 30) };
    black_box(&Plan::new(plan).run(bus, unknown::<[u64; NODES]>()));
    loop {
        core::hint::spin_loop();
    }
}

/// Takes text, and may fail.
pub struct Uart;

impl fmt::Write for Uart {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        black_box(text);
        *unknown()
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    loop {
        // The link check looks for these words.
        black_box((info, "<can panic>"));
    }
}
