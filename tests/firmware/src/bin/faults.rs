//! Must fail: an undefined instruction reaches the image's own vectors.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: the exception handler exits.
    unsafe { core::arch::asm!("udf #0") };
    rt::exit(0)
}
