//! Sorts 1 x 200 arrays.

#![no_std]
#![no_main]

#[path = "../sorting.rs"]
mod sorting;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    sorting::sort(1)
}
