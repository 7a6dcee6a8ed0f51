//! ARM11: long programs that are hard on the profiler. The benchmark starts at one of their symbols.

#![no_std]
#![no_main]

core::arch::global_asm!(include_str!("arm11_long.s"), options(raw));

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    rt::exit(1)
}
