//! Each processor's own loads and stores behind `Mmio`, tried on RAM.

#![no_std]
#![no_main]

use cmn700::{Bus, Mmio};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut memory = [0x1111_2222_3333_4444_u64, 0, 0, 0];
    // SAFETY: the first three words are aligned, and nothing else uses them while the bus does.
    let mut bus = unsafe { Mmio::new(memory.as_mut_ptr().expose_provenance(), 24) };
    defmt::assert_eq!(bus.read64(0), 0x1111_2222_3333_4444);
    defmt::assert_eq!(bus.read32(4), 0x1111_2222);
    bus.write64(8, 0x5555_6666_7777_8888);
    bus.write32(20, 0x9999_aaaa);
    bus.write64(24, u64::MAX);
    bus.barrier();
    let expected = [0x1111_2222_3333_4444, 0x5555_6666_7777_8888, 0x9999_aaaa_0000_0000, 0];
    defmt::assert_eq!(memory, expected);
    rt::exit(0)
}
