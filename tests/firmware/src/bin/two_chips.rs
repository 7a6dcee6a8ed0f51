//! Two chips, each with a driver of its own, bring up the link between them step by step.

#![no_std]
#![no_main]

use cmn700::link::{Gateway, LinkState, Links};
use cmn700::mesh::NodeKind;
use cmn700::model::{End, System, files};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Target};
use cmn700::{AddressRange, Cmn, Error, Node, NodeId, Revision};
use defmt::{assert, assert_eq};

const CHIP_SPAN: u64 = 0x4000_0000_0000;
const WINDOW: u64 = 0x1_4000_0000;
const HN_D: NodeId = NodeId(0x100);

const MAP: AddressMap = AddressMap {
    dram: Some(&[Dram::new(0, CHIP_SPAN)]),
    io: Some(&[Io::new(WINDOW, 1 << 30, HN_D)]),
    memory: Some(Memory::Spread(&[Target::new(0x6c), Target::new(0xac)])),
    ..AddressMap::KEEP
};

const fn gateway(chip: u8) -> [Gateway; 1] {
    let other = 1 - chip;
    let range = AddressRange::new(other as u64 * CHIP_SPAN, CHIP_SPAN);
    [Gateway { haid: chip as u16, remote_haid: other as u16, ..Gateway::new(0, other, range) }]
}

const LINKS: [Links; 2] = [
    Links { chip: 0, chips: 2, gateways: &gateway(0), polled: true },
    Links { chip: 1, chips: 2, gateways: &gateway(1), polled: true },
];

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    rt::finish([Revision::R1, Revision::R3].into_iter().try_for_each(link))
}

fn link(revision: Revision) -> Result<(), Error> {
    let chip = |number: u64| {
        let mut design = files::built_in("rdn2-cfg2").unwrap().in_revision(revision);
        design.base = WINDOW + number * CHIP_SPAN;
        design.model().unwrap()
    };
    let mut system = System::new([chip(0), chip(1)]).unwrap();
    let first = |kind| system.chip(0).mesh().find_logical(kind, 0).unwrap().id();
    let (gateway, core) = (first(NodeKind::CcgRa), first(NodeKind::RnF));
    system.join(End { chip: 0, gateway }, End { chip: 1, gateway }).unwrap();

    let [near_nodes, far_nodes] = &mut [[Node::EMPTY; 512]; 2];
    let mut near = Cmn::discover(system.bus(0), near_nodes)?;
    let mut far = Cmn::discover(system.bus(1), far_nodes)?;
    near.apply(&(MAP, LINKS[0]))?;
    // Alone, a chip gets nowhere, and sends nothing across.
    for _ in 0..100 {
        assert!(near.poll_link_up(&LINKS[0], 0)? != LinkState::Done);
    }
    assert!(!system.route(0, core, CHIP_SPAN).is_ok_and(|path| path.chip == 1));

    far.apply(&(AddressMap { offset: CHIP_SPAN, ..MAP }, LINKS[1]))?;
    let mut polls = 0;
    while [near.poll_link_up(&LINKS[0], 0)?, far.poll_link_up(&LINKS[1], 0)?]
        != [LinkState::Done; 2]
    {
        polls += 1;
        assert!(polls < 1000, "the link never came up");
    }

    for from in 0..2 {
        for to in 0..2 {
            let path = system.route(from, core, to as u64 * CHIP_SPAN + 0x8000_0000).unwrap();
            assert_eq!((path.chip, path.crossing.is_some()), (to, from != to));
        }
        let chip = system.chip(from);
        assert!(chip.report().is_clean(), "{}", defmt::Display2Format(chip.report()));
    }
    defmt::info!("{} linked", revision);
    Ok(())
}
