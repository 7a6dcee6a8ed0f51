//! The board's settings, and the bring-up that both processors share.

use cmn700::cbusy::{CBusy, Limits, Throttle};
use cmn700::dvm::{Dvm, Filter, Targets};
use cmn700::mpam::{Mpam, Partition, Space};
use cmn700::{Bus, Cmn, Error, Node};
use defmt::info;

use crate::rdn2;

/// Room for a full 12x12 mesh.
pub const NODES: usize = 2048;

/// The virtual machine whose invalidations go only to the cores that run it.
pub const VMID: u16 = 5;

const DVM: Dvm = Dvm {
    early_completion: Some(true),
    filters: Some(&[Filter::new(VMID, Targets::NONE.rnf(&[0]))]),
    ..Dvm::KEEP
};

const CBUSY: CBusy = CBusy {
    limits: Some(Limits([8, 16, 24])),
    throttle: Some(Throttle::Dynamic { step: Some(4) }),
    ..CBusy::KEEP
};

const MPAM: Mpam = Mpam {
    partitions: &[Partition { portions: Some(0x00ff), max_percent: Some(50), ..Partition::new(1) }],
    ..Mpam::KEEP
};

pub fn bring_up<B: Bus>(bus: B, nodes: &mut [Node]) -> Result<Cmn<'_, B>, Error> {
    let mut cmn = Cmn::discover(bus, nodes)?;
    let mesh = cmn.mesh();
    let (width, height) = (mesh.geometry().width(), mesh.geometry().height());
    let homes = mesh.homes().count();
    let noun = if homes == 1 { "home" } else { "homes" };
    info!("CMN-700 {}: {}x{} mesh, {} {=str}", mesh.revision(), width, height, homes, noun);

    // The tuning suits any mesh. An address map names nodes, so it suits only its own.
    let map = rdn2::is(mesh).then_some(&rdn2::MAP);
    let config = (map, DVM, CBUSY, MPAM);
    cmn.apply(&config)?;
    cmn.verify(&config)?;

    info!("address map: {=str}", if map.is_some() { "RD-N2" } else { "left as it was" });
    info!("DVM early completion: {}", cmn.dvm()?.early_completion);
    if let Some(home) = mesh.homes().next() {
        let cbusy = cmn.cbusy(home)?;
        info!("CBusy: {}, {}", cbusy.limits, cbusy.throttle);
    }
    info!("MPAM: {}", cmn.partition(Space::NonSecure, 1)?);
    info!("configuration applied and read back");
    Ok(cmn)
}
