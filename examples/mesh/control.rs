//! The same bring-up on a Cortex-M7 control processor, which sees the mesh at an address of its own.

#![no_std]
#![no_main]

mod board;
mod rdn2;

use cmn700::{Mmio, Node};

const WINDOW: usize = 0x6000_0000;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: the core's caches are off, and only this driver uses the window.
    let bus = unsafe { Mmio::new(WINDOW, 1 << 30) }.with_system_address(0x1_4000_0000);
    rt::finish(board::bring_up(bus, &mut [Node::EMPTY; board::NODES]).map(drop))
}
