//! Times each feature through the monitor, with real instructions for the traffic.

#![no_std]
#![no_main]

#[path = "../features.rs"]
#[allow(dead_code, reason = "the rest is for a model that is linked in")]
mod features;
#[path = "../stopwatch.rs"]
mod stopwatch;

use core::arch::asm;
use core::sync::atomic::{AtomicU64, Ordering};

use cmn700::Mmio;
use features::{DRAM, Traffic};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: the window is Device memory, and only this core uses it.
    stopwatch::time(unsafe { Mmio::new(0x1_4000_0000, 1 << 30) }, send)
}

fn send(_: &mut Mmio, traffic: Traffic) {
    // SAFETY: the word is mapped and no Rust object, and invalidating is harmless.
    unsafe {
        match traffic {
            Traffic::Atomic => {
                asm!(".arch_extension lse", "stadd {}, [{}]", in(reg) 1_u64, in(reg) DRAM);
            }
            // Without LSE, the compiler makes this LDXR and STXR.
            Traffic::ExclusivePair => {
                AtomicU64::from_ptr(DRAM as *mut u64).fetch_add(1, Ordering::Relaxed);
            }
            Traffic::Shootdown => asm!("tlbi vmalle1is", "dsb ish"),
        }
    }
}
