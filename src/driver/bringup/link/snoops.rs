//! Telling every home through which gateway each remote RN-F is snooped.

use super::config::Links;
use super::handshake::Agents;
use super::numbering::{LOGICAL_IDS, Numbering};
use super::set::GatewaySet;
use crate::driver::bringup::sam::Sam;
use crate::driver::engine::{Chip, at_most};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::{HomeSam, SnoopTarget, Target};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::regs::FieldValue;
use crate::hw::regs::hnf::por_hnf_unit_info_1 as info;
use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as entries;
use crate::hw::regs::root::por_info_global;

/// The source type of every remote RN-F. It describes the gateway that stands in for the RN-F,
/// and a gateway speaks CHI-E whatever the far cores do.
const CHI_E: u64 = 0xd;

impl Links<'_> {
    pub(super) fn check_snoops(&self, chip: &Chip) -> Result<(), Error> {
        let mesh = chip.mesh;
        if !self.gateways.iter().any(|gateway| gateway.remote_chip < self.chips) {
            return Ok(());
        }
        let mut others = (0..self.chips).filter(|&other| other != self.chip);
        if let Some(chip) = others.find(|&other| self.carrier(other).is_none())
            && !self.coherent().is_empty()
        {
            return Err(Error::NoLinkTo { chip });
        }
        // A build that does not say has zero.
        let tracked = chip.read(mesh.root(), por_info_global).read(por_info_global::num_remote_rnf);
        if tracked != 0 {
            let remote = u32::from(self.chips - 1) * mesh.built(NodeKind::RnF).len() as u32;
            at_most(mesh.root(), Setting::TrackedRnfs, remote, tracked as u32)?;
        }
        match mesh.homes().find(|&home| chip.read(home, info).read(info::max_rnf_per_cluster) > 1) {
            Some(home) => Err(Error::UnknownRnfTable { home: home.id() }),
            None => Ok(()),
        }
    }

    /// What a home's entry for the RN-F with this logical ID holds: zeros, unless it is remote.
    pub(super) fn snoop_entry(&self, mesh: Mesh, logical_id: u16) -> FieldValue<entries::Register> {
        let carrier =
            Numbering::new(self, mesh).chip_behind(logical_id).and_then(|it| self.carrier(it));
        let agent = carrier.and_then(|it| mesh.find_logical(NodeKind::CcgHa, it.logical_id));
        let group = carrier.and_then(|it| self.port_group(it));
        let valid = u64::from(agent.is_some());
        entries::valid.val(valid)
            + entries::remote.val(valid)
            + entries::nodeid.val(agent.map_or(0, |it| it.id().0.into()))
            + entries::srctype.val(valid * CHI_E)
            + entries::cpa_en.val(group.is_some().into())
            + entries::cpa_grp.val(group.map_or(0, |it| it.number.into()))
    }
}

/// The gateways through which the homes now snoop other chips, whichever table they came from.
pub fn snoop_carriers(chip: &Chip, sam: &Sam) -> GatewaySet {
    let (mesh, mut carriers) = (chip.mesh, GatewaySet::NONE);
    let Some(home) = mesh.homes().next() else { return carriers };
    let (read, rnfs) = (chip.reader(home), mesh.built(NodeKind::RnF).len());
    let home = HomeSam::new(chip.revision(), &read);
    // Each chip's first RN-F stands for the rest.
    for logical_id in (rnfs as u16..LOGICAL_IDS).step_by(rnfs.max(1)) {
        let Some(SnoopTarget { target, remote: true }) = home.snoop_target(logical_id) else {
            continue;
        };
        let carries = &mut |agents: &Agents| match target {
            Target::Node(id) => id == agents.home.id(),
            Target::Ports(group) => sam.decode(chip, |sam| {
                sam.port_group(group)
                    .is_some_and(|it| sam.gateways(it).any(|id| id == agents.request.id()))
            }),
        };
        carriers = carriers.union(Agents::those(mesh, GatewaySet::ALL, carries));
    }
    carriers
}
