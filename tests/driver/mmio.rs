//! The bus of real loads and stores, over plain memory.

use crate::board::*;
use crate::support::*;
use cmn700::sam::{AddressMap, Dram};
use cmn700::{Bus, Error, Mmio, Revision::R3};

/// A bus over the first `size` bytes of `memory`, which the caller leaves alone while it is in use.
fn over(memory: &mut [u64], size: usize) -> Mmio {
    assert!(size <= size_of_val(memory));
    // SAFETY: the range is aligned, and lies in `memory`.
    unsafe { Mmio::new(memory.as_mut_ptr().expose_provenance(), size) }
}

#[test]
fn only_whole_aligned_registers_of_the_window_are_reached() {
    let mut memory = [1, 0x2222_2222_3333_3333, 4, 5];
    let mut bus = over(&mut memory, 20);
    assert_eq!((bus.read64(8), bus.read32(12)), (0x2222_2222_3333_3333, 0x2222_2222));
    bus.write64(0, 0x66);
    bus.write32(4, 0x77);
    for offset in [1, 10, 16, 24, u32::MAX - 7] {
        bus.write32(offset, !0);
        bus.write64(offset, !0);
        assert_eq!((bus.read32(offset), bus.read64(offset)), (0, 0), "at {offset}");
    }
    bus.write64(4, !0);
    assert_eq!(memory, [0x77_0000_0066, 0x2222_2222_3333_3333, 4, 5]);
}

#[test]
fn a_control_processor_guards_the_window_at_its_system_address() {
    let image = board_model(R3).image();
    let size = (image.values().map(|(offset, _)| offset as usize).max().unwrap() | 0xffff) + 1;
    let mut memory = vec![0; size / 8];
    image.values().for_each(|(offset, value)| memory[offset as usize / 8] = value);
    let mut cmn = discover(over(&mut memory, size).with_system_address(DRAM));
    assert_eq!(cmn.mesh().homes().count(), 4);
    let error = cmn.apply(&AddressMap { dram: Some(&[Dram::new(DRAM, GIB)]), ..MAP }).unwrap_err();
    assert!(matches!(error, Error::WouldHideWindow { root: HN_D, .. }), "{error}");
}
