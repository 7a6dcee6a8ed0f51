//! Four cores add to one counter in the model's memory, by every route, and lose nothing.

#![no_std]
#![no_main]

#[path = "../cores.rs"]
mod cores;
#[path = "../mesh_memory.rs"]
mod mesh_memory;
#[path = "../own_map.rs"]
mod own_map;

use core::arch::asm;
use core::sync::atomic::{AtomicU64, Ordering};

use cmn700::Node;
use cmn700::pmu::{Pmu, event};
use mesh_memory::{CACHED, IO, UNCACHED};

const ROUNDS: u64 = 1000;

type Add = fn(u64);

/// Each has a counter of its own. The cores take the ways of adding in turn.
const ROUTES: [(&str, u64, &[Add]); 8] = [
    ("cached atomic", CACHED, &[atomic]),
    ("uncached atomic", UNCACHED, &[atomic]),
    ("compare and swap", CACHED + 64, &[compare_and_swap]),
    ("cached exclusive", CACHED + 128, &[exclusive]),
    ("uncached exclusive", UNCACHED + 128, &[exclusive]),
    ("I/O exclusive", IO, &[exclusive]),
    ("cached mixture", CACHED + 192, &[atomic, exclusive, compare_and_swap, exclusive]),
    ("uncached mixture", UNCACHED + 192, &[atomic, exclusive, compare_and_swap, exclusive]),
];

fn atomic(counter: u64) {
    // SAFETY: here and below, `counter` is mapped and no Rust object.
    unsafe { asm!(".arch_extension lse", "stadd {}, [{}]", in(reg) 1_u64, in(reg) counter) };
}

fn compare_and_swap(counter: u64) {
    // SAFETY: as above.
    unsafe {
        asm!(
            ".arch_extension lse",
            "ldr {seen}, [{counter}]",
            "2: mov {old}, {seen}",
            "add {new}, {old}, #1",
            "casal {seen}, {new}, [{counter}]",
            "cmp {seen}, {old}",
            "b.ne 2b",
            counter = in(reg) counter, seen = out(reg) _, old = out(reg) _, new = out(reg) _,
        );
    }
}

/// The compiler's own loop: without LSE it is LDAXR and STLXR.
fn exclusive(counter: u64) {
    // SAFETY: as above.
    unsafe { AtomicU64::from_ptr(counter as *mut u64) }.fetch_add(1, Ordering::AcqRel);
}

extern "C" fn work() {
    mesh_memory::map_cached();
    for (_, counter, ways) in ROUTES {
        cores::meet();
        (0..ROUNDS).for_each(|_| ways[cores::this() % ways.len()](counter));
    }
    cores::meet();
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut nodes = [Node::EMPTY; 512];
    let mut cmn = mesh_memory::bring_up(&mut nodes);
    let mut pmu = defmt::unwrap!(Pmu::claim(&mut cmn));
    let snoops = defmt::unwrap!(pmu.add(&mut cmn, event::hnf_snp_sent));
    cores::all_do(work);
    defmt::assert!(defmt::unwrap!(pmu.read(&mut cmn, &snoops)) >= cores::CORES as u64 - 1);
    for (route, counter, _) in ROUTES {
        // SAFETY: as above.
        defmt::println!("{}: {}", route, unsafe { (counter as *const u64).read_volatile() });
    }
    rt::exit(0)
}
