//! Discovery, and bring-up with the example's const map.

#![no_std]
#![no_main]

#[path = "../../examples/mesh/rdn2.rs"]
#[expect(dead_code, reason = "only the map is measured")]
mod rdn2;

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    cmn700_rom::with_mesh(|cmn| cmn.apply(&rdn2::MAP))
}
