//! Discovery, and bring-up without gateways.

#![no_std]
#![no_main]

use cmn700::sam::AddressMap;
use cmn700_rom::{unknown, with_mesh};

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    with_mesh(|cmn| cmn.apply(unknown::<AddressMap>()))
}
