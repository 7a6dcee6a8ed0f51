//! ARM11: programs whose branches can be counted on paper. A test starts at one of their symbols.

#![no_std]
#![no_main]

core::arch::global_asm!(include_str!("arm11_paper.s"), options(raw));

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    rt::exit(1)
}
