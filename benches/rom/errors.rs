//! The image `links`, which also prints its error. The optimiser cannot tell which one that is.

#![no_std]
#![no_main]

use cmn700::{link::Links, sam::AddressMap};
use cmn700_rom::{Uart, unknown, with_mesh};
use core::fmt::Write;
use core::hint::black_box;

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    with_mesh(|cmn| {
        let outcome = cmn.apply(unknown::<(AddressMap, Links)>());
        outcome.map_err(|error| write!(Uart, "{}", black_box(&error)))
    })
}
