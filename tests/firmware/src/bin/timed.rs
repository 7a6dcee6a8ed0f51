//! Times each feature through the monitor, with real instructions for the traffic.

#![no_std]
#![no_main]

#[path = "../features.rs"]
mod features;

use core::arch::asm;
use core::sync::atomic::{AtomicU64, Ordering};

use aarch64_cpu::registers::{CNTFRQ_EL0, CNTVCT_EL0, Readable};
use cmn700::{Mmio, Node};
use features::{DRAM, Traffic, tour};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: the window is Device memory, and only this core uses it.
    let bus = unsafe { Mmio::new(0x1_4000_0000, 1 << 30) };
    let nodes = &mut [Node::EMPTY; 2048];
    let mut start = CNTVCT_EL0.get();
    rt::finish(tour(bus, nodes, send, |feature, _| {
        let microseconds = (CNTVCT_EL0.get() - start) * 1_000_000 / CNTFRQ_EL0.get();
        if let Some(feature) = feature {
            defmt::println!("{=str}: {}", feature, microseconds);
        }
        start = CNTVCT_EL0.get();
    }))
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
