//! The stack of firmware with one type of configuration, whose sections then share a frame.

#![no_std]
#![no_main]

#[path = "../stack.rs"]
mod stack;

use stack::{LINKS, SPREAD, STRIPED, worst};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    defmt::info!("stack with a map and links: {}", worst(&[(SPREAD, LINKS), (STRIPED, LINKS)]));
    rt::exit(0)
}
