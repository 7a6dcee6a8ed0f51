//! The EL2 image that puts the model behind the mesh's address window.
//!
//! The guest runs at EL1 with the window unmapped at stage 2, so each of its loads and stores
//! there traps here and is played on the model. `cmn700 run` embeds this image.

#![no_std]
#![no_main]

extern crate alloc;

mod cache_type;
mod counters;
mod crash;
mod decode;
mod emulate;
mod guest;
mod host;
mod mirror;
mod paging;
mod protocol;
mod psci;
mod requester;
mod trap;
mod window;
#[path = "../wire/mod.rs"]
mod wire;

use core::arch::naked_asm;
use core::mem::MaybeUninit;

use talc::{TalcLock, source::Manual};

use protocol::{BOOT, Boot, MAX_CORES};

const STACK_SHIFT: usize = 18;

#[unsafe(link_section = ".stacks")]
static mut STACKS: MaybeUninit<[[u128; (1 << STACK_SHIFT) / 16]; MAX_CORES]> =
    MaybeUninit::uninit();

#[global_allocator]
static HEAP: TalcLock<spin::Mutex<()>, Manual> = TalcLock::new(Manual);

unsafe extern "C" {
    static mut __heap_start: u8;
    static mut __heap_end: u8;
}

/// Every core starts here. QEMU's loader has cleared `.bss`.
#[unsafe(naked)]
#[unsafe(no_mangle)]
#[unsafe(link_section = ".text.start")]
extern "C" fn _start() -> ! {
    naked_asm!(
        "mrs x0, mpidr_el1",
        "and x0, x0, #{core_mask}",
        "ldr x1, ={stacks} + (1 << {shift})",
        "add x1, x1, x0, lsl #{shift}",
        "mov sp, x1",
        "b {start}",
        core_mask = const MAX_CORES - 1,
        stacks = sym STACKS,
        shift = const STACK_SHIFT,
        start = sym start,
    )
}

extern "C" fn start(core: usize) -> ! {
    trap::install();
    cache_type::trap_reads();
    paging::map_monitor();
    if core != 0 {
        guest::enter(psci::requested_start(core));
    }

    let (heap, heap_end) = (&raw mut __heap_start, &raw mut __heap_end);
    // SAFETY: the linker script gives this range to nothing else, and only one core comes here.
    unsafe { HEAP.lock().claim(heap, heap_end.addr() - heap.addr()) };
    // SAFETY: the command loaded the block and its words there, and nothing writes them.
    let (boot, mesh) = unsafe {
        let boot = BOOT as *const Boot;
        (*boot, core::slice::from_raw_parts(boot.add(1).cast(), (*boot).words as usize))
    };
    host::connect(boot.pipe);
    paging::build_guest_map(&[window::install(&boot, mesh), window::CONTROL_PAGE]);
    guest::enter(guest::Start { entry: boot.entry, argument: boot.argument })
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    host::abort(format_args!("the monitor failed: {info}"))
}
