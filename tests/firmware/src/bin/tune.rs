//! Tunes the RD-N2 mesh behind the window, in r1 or r3. The expected offsets and values are literals
//! from Arm's register definitions.

#![no_std]
#![no_main]

use cmn700::cbusy::{CBusy, Limits};
use cmn700::dvm::{Dvm, Filter, Targets};
use cmn700::mesh::NodeKind;
use cmn700::mpam::{Mpam, Partition};
use cmn700::{Bus, Cmn, Error, Mmio, Node, Revision};
use defmt::{assert, assert_eq};

const DVM: Dvm = Dvm { filters: Some(&[Filter::new(5, Targets::NONE.rnf(&[0, 15]))]), ..Dvm::KEEP };
const CBUSY: CBusy = CBusy { limits: Some(Limits([4, 9, 14])), ..CBusy::KEEP };
const MPAM: Mpam =
    Mpam { partitions: &[Partition { portions: Some(0x0f0f), ..Partition::new(3) }], ..Mpam::KEEP };

const WINDOW: u64 = if cfg!(target_arch = "aarch64") { 0x1_4000_0000 } else { 0x6000_0000 };

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: the window is not cached, and nothing else uses it.
    rt::finish(check(unsafe { Mmio::new(WINDOW as usize, 1 << 30) }))
}

fn check(bus: Mmio) -> Result<(), Error> {
    let mut nodes = [Node::EMPTY; 512];
    let mut cmn = Cmn::discover(bus, &mut nodes)?;
    let mesh = cmn.mesh();
    assert_eq!((mesh.geometry().width(), mesh.geometry().height()), (6, 6));
    assert_eq!(mesh.homes().count(), 32);
    let offsets = |kind| mesh.all(kind).filter_map(|node| node.offset());
    let dn = defmt::unwrap!(offsets(NodeKind::Dn).next());

    // One bad section keeps the good one before it from being written.
    let too_deep = CBusy { limits: Some(Limits([4, 9, 255])), ..CBusy::KEEP };
    match cmn.apply(&(DVM, too_deep)) {
        Err(Error::OutOfRange { value: 255, .. }) => {}
        other => return other.and_then(|()| defmt::panic!("a limit of 255 was accepted")),
    }
    assert_eq!(cmn.bus().read64(dn + 0xc00), 0xffff_0000_0000);
    assert!(cmn.verify(&CBUSY).is_err());

    cmn.apply(&(DVM, CBUSY, MPAM))?;
    cmn.verify(&(DVM, CBUSY, MPAM))?;
    let bus = cmn.bus();
    assert_eq!(bus.read64(dn + 0xc00), 0xffff_0000_000b);
    assert_eq!(bus.read64(dn + 0xc08), 0x8001);
    assert_eq!(
        offsets(NodeKind::HnF).filter(|home| bus.read32(home + 0xa18) == 0x0e_0904).count(),
        32
    );
    for (partition, portions) in [(3, 0x0f0f), (2, 0xffff)] {
        let agreeing = offsets(NodeKind::MpamNonSecure).filter(|page| {
            bus.write32(page + 0x1100, partition);
            bus.read32(page + 0x2000) == portions
        });
        assert_eq!(agreeing.count(), 32);
    }

    let outer = cmn.apply(&Dvm { broadcast_outer: Some(true), ..Dvm::KEEP });
    assert_eq!(outer.is_ok(), mesh.revision() == Revision::R3);
    defmt::info!("{} passed", mesh.revision());
    Ok(())
}
