//! Discovery with an index, a formatted message and an allocation added. The link check must fail.

#![no_std]
#![no_main]

extern crate alloc;

use cmn700_rom::{Uart, unknown, with_mesh};
use core::alloc::{GlobalAlloc, Layout};
use core::fmt::Write;

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: no image runs.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        *unknown()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    with_mesh(|cmn| {
        let nodes = cmn.mesh().nodes();
        (write!(Uart, "{}", nodes[*unknown::<usize>()]), nodes.to_vec())
    })
}
