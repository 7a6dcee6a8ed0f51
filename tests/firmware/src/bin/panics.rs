//! Must fail: an assertion does not hold.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    defmt::assert_eq!(core::hint::black_box(6 * 7), 41);
    rt::exit(0)
}
