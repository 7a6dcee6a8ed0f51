//! Must fail: it never ends.

#![no_std]
#![no_main]

use rt as _;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    defmt::info!("spinning");
    spin_for_ever()
}

#[inline(never)]
fn spin_for_ever() -> ! {
    loop {
        core::hint::spin_loop();
    }
}
