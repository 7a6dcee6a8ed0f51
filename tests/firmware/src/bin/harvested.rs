//! Brings up a harvested RD-N2 mesh, and counts stores to either half of its DRAM.

#![no_std]
#![no_main]

use cmn700::pmu::{Pmu, event};
use cmn700::sam::{AddressMap, Dram, Memory, Target};
use cmn700::{Cmn, Error, Mmio, Node, NodeId, Unread};

const FUSED_OFF: [Unread; 2] = [
    Unread::harvested(NodeId(0x49), [0x27d_0000, 0x27c_0000, 0x27b_0000]),
    Unread::harvested(NodeId(0x4c), [0x25a_0000]),
];
const MAP: AddressMap = AddressMap {
    dram: Some(&[Dram::new(0x8000_0000, 0x8000_0000)]),
    memory: Some(Memory::Spread(&[Target::new(0x40)])),
    ..AddressMap::KEEP
};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    rt::finish(count())
}

fn count() -> Result<(), Error> {
    let mut nodes = [Node::EMPTY; 512];
    // SAFETY: the window is Device memory, and nothing else uses it.
    let bus = unsafe { Mmio::new(0x1_4000_0000, 1 << 30) };
    let cmn = &mut Cmn::discover_with(bus, &mut nodes, &FUSED_OFF)?;
    cmn.apply(&MAP)?;
    let mut pmu = Pmu::claim(cmn)?;
    let requests = pmu.add(cmn, event::hnf_pocq_reqs_recvd)?;
    // The first half is the board's RAM, and only the second reaches the model.
    for half in [0x8000_0000_usize, 0xc000_0000] {
        for line in 0..100 {
            // SAFETY: the address is mapped and no Rust object.
            unsafe { ((half + 64 * line) as *mut u64).write_volatile(1) };
        }
    }
    defmt::println!("counted {} requests", pmu.read(cmn, &requests)?);
    Ok(())
}
