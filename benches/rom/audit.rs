//! Discovery and the audit.

#![no_std]
#![no_main]

use cmn700_rom::with_mesh;
use core::hint::black_box;

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    with_mesh(|cmn| cmn.audit(&mut |finding| _ = black_box(finding)))
}
