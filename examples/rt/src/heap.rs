//! The global allocator, over the memory that the linker script leaves free.

use talc::{TalcLock, source::Manual};

#[global_allocator]
static HEAP: TalcLock<spin::Mutex<()>, Manual> = TalcLock::new(Manual);

unsafe extern "C" {
    static mut __heap_start: u8;
    static mut __heap_end: u8;
}

/// # Safety
///
/// Call it once.
pub unsafe fn init() {
    let (start, end) = (&raw mut __heap_start, &raw mut __heap_end);
    // SAFETY: the linker script gives this range to nothing else.
    unsafe { HEAP.lock().claim(start, end.addr() - start.addr()) };
}
