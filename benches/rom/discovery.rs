//! Discovery alone.

#![no_std]
#![no_main]

use cmn700_rom::with_mesh;

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    with_mesh(|cmn| {
        core::hint::black_box(cmn);
    })
}
