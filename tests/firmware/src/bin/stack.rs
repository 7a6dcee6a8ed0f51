//! The stack of firmware with several types of configuration.

#![no_std]
#![no_main]

#[path = "../stack.rs"]
mod stack;

use stack::{LINKS, SPREAD, STRIPED, worst};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    defmt::info!("a node: {}", size_of::<cmn700::Node>());
    defmt::info!("stack of discovery: {}", worst(&[[SPREAD; 0]]));
    defmt::info!("stack with a map: {}", worst(&[SPREAD, STRIPED]));
    defmt::info!("stack with a map and links: {}", worst(&[(SPREAD, LINKS), (STRIPED, LINKS)]));
    rt::exit(0)
}
