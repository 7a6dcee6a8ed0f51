//! Times each feature on a linked-in model.

#![no_std]
#![no_main]

#[path = "../features.rs"]
mod features;
#[path = "../stopwatch.rs"]
mod stopwatch;

/// The benchmark writes the mesh's name or seed over this.
static MESH: [u8; 16] = *b"<name of a mesh>";

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mesh = str::from_utf8(core::hint::black_box(&MESH)).unwrap().trim();
    stopwatch::time(features::design(mesh).model().unwrap(), features::send)
}
