//! One chip of a system on `rdn2-cfg2`, in which gateway `n` of each chip leads to chip `n`.
//!
//! It reads its place in the system, and any mistake that it is to make, from the board's straps.

#![no_std]
#![no_main]

use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind;
use cmn700::sam::{AddressMap, Dram, Io, Memory, Target};
use cmn700::{AddressRange, Bus, Cmn, Error, Mmio, Node, NodeId, Timeout};

const SPAN: u64 = 1 << 42;
const BASE: u64 = 0x1_4000_0000;
/// A byte each: the chip's number, how many chips there are beyond two, and the mistake.
/// The monitor reads zero here.
const STRAPS: usize = 0x0c00_0000;

const WRONG_FAR_ID: u8 = 1;
const NO_WAIT: u8 = 2;
const NO_SUCH_MEMORY: u8 = 3;
const ONLY_TUNING: u8 = 4;
const NO_MEETING: u8 = 5;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    rt::finish(bring_up())
}

fn bring_up() -> Result<(), Error> {
    // SAFETY: every machine that runs this image has a register there.
    let [chip, more, mistake, _] = unsafe { (STRAPS as *const u32).read_volatile() }.to_le_bytes();
    let (chips, offset) = (2 + more, u64::from(chip) * SPAN);
    let window = usize::try_from(BASE + offset).unwrap_or(0x6000_0000);
    // SAFETY: the window is not cached, and only this driver uses it.
    let bus = unsafe { Mmio::new(window, 1 << 30) }.with_system_address(BASE + offset);
    let nodes = &mut [Node::EMPTY; 256];
    let mut cmn = Cmn::discover(bus, nodes)?;
    cmn.set_timeout(Timeout::polls(200));

    let towards = |far: u8| Gateway {
        haid: (4 * chip + far).into(),
        remote_haid: u16::from(4 * far + chip) + if mistake == WRONG_FAR_ID { 64 } else { 0 },
        direct_link: mistake == NO_MEETING,
        ..Gateway::new(far.into(), far, AddressRange::new(u64::from(far) * SPAN, SPAN))
    };
    let gateways = [0, 1, 2].map(|n| towards(n + u8::from(n >= chip)));
    let links = Links { chip, chips, gateways: &gateways[..usize::from(chips - 1)], polled: false };
    let map = AddressMap {
        offset,
        dram: Some(&[Dram::new(0, SPAN)]),
        io: Some(&[Io::new(BASE, 1 << 30, NodeId(0x100))]),
        memory: Some(Memory::Spread(&[Target::new(0x6c)])),
        ..AddressMap::KEEP
    };
    match mistake {
        NO_WAIT => write_each(&mut cmn, NodeKind::CcgRa, 0x1c00, &[1, 3, 7]),
        NO_SUCH_MEMORY => {
            cmn.apply(&map)?;
            write_each(&mut cmn, NodeKind::HnF, 0xd00, &[0x7f0]);
        }
        // Each RN-SAM names its DN in its status.
        ONLY_TUNING => write_each(&mut cmn, NodeKind::RnSam, 0x1100, &[0x1100_0000_0000_2c01]),
        _ => cmn.apply(&(map, links))?,
    }
    defmt::info!("done");
    Ok(())
}

/// Writes `values` in turn to one register of each node of a kind.
#[inline(never)]
fn write_each(cmn: &mut Cmn<Mmio>, kind: NodeKind, register: u32, values: &[u64]) {
    for node in cmn.mesh().all(kind).filter_map(Node::offset) {
        values.iter().for_each(|&value| cmn.bus().write64(node + register, value));
    }
}
