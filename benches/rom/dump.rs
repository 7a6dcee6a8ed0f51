//! Discovery, a dump and a trail.

#![no_std]
#![no_main]

use cmn700::capture::Trail;
use cmn700::{Cmn, Node};
use cmn700_rom::{Uart, unknown, with_mesh};
use core::hint::black_box;

static TRAIL: Trail<16> = Trail::new();

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    with_mesh(|cmn| {
        let watched = Cmn::discover(TRAIL.watch(cmn.bus()), unknown::<&mut [Node]>());
        let outcome = watched.map(|mut cmn| cmn.dump(&mut Uart, *unknown()));
        TRAIL.accesses().for_each(|access| _ = black_box(access));
        outcome
    })
}
