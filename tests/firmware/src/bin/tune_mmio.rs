//! Tunes whatever mesh is behind the window.

#![no_std]
#![no_main]

#[path = "../tuning.rs"]
mod tuning;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: the window is Device memory, and nothing else uses it.
    rt::finish(tuning::check(unsafe { cmn700::Mmio::new(0x1_4000_0000, 1 << 30) }))
}
