//! The checks that links must pass before anything is written.

use super::blocks::check_blocks;
use super::config::{Gateway, Links};
use super::handshake::Agents;
use super::numbering::Numbering;
use super::set::GatewaySet;
use crate::driver::bringup::reach::Reach;
use crate::driver::bringup::sam::Sams;
use crate::driver::engine::{Chip, at_most};
use crate::driver::error::{Error, Setting};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::regs::ccg_ha::por_ccg_ha_id;
use crate::hw::regs::dn::por_dn_domain_cxra;
use crate::hw::rules::require_together;

impl Gateway {
    /// Finds the gateway's nodes. The error names the kind of node that the mesh lacks.
    pub(super) fn agents(&self, mesh: Mesh) -> Result<Agents, Error> {
        let logical_id = self.logical_id;
        let kind = match Agents::of(mesh, logical_id) {
            Some(agents) if agents.link.is_some() || !self.direct_link => return Ok(agents),
            Some(_) => NodeKind::CcgLa,
            None if mesh.find_logical(NodeKind::CcgRa, logical_id).is_some() => NodeKind::CcgHa,
            None => NodeKind::CcgRa,
        };
        Err(Error::NoSuchTarget { kind, logical_id })
    }
}

impl Links<'_> {
    /// Refuses links that the mesh cannot hold, or with which the chips would not be coherent.
    pub(crate) fn check(&self, chip: &Chip, sams: &Sams, reach: &Reach) -> Result<(), Error> {
        at_most(chip.mesh.root(), Setting::Chip, self.chip.into(), self.last_chip())?;
        if self.gateways.is_empty() {
            return Ok(());
        }
        at_most(chip.mesh.root(), Setting::Gateway, self.gateways.len() as u32, u8::MAX.into())?;
        for (index, gateway) in self.gateways.iter().enumerate() {
            self.check_gateway(chip, index, gateway)?;
        }
        Numbering::new(self, chip.mesh).check(chip.mesh)?;
        self.check_aggregation(chip, sams)?;
        self.check_snoops(chip)?;
        let coherent = self.coherent();
        // One DN must serve all coherent gateways. If the configuration has new domains, their own
        // section checks that.
        if reach.new_domains == 0 && coherent.0.count_ones() > 1 {
            let served = |dn| chip.read(dn, por_dn_domain_cxra).get();
            let dns = chip.mesh.all(NodeKind::Dn);
            require_together(dns.map(|dn| (dn.id(), served(dn))), coherent.0)?;
        }
        if coherent.is_empty() { Ok(()) } else { reach.require_broadcast(chip) }
    }

    fn last_chip(&self) -> u32 {
        u32::from(self.chips).saturating_sub(1)
    }

    /// Checks `gateway`, which is entry `index` of the list, by itself and against the other
    /// entries.
    fn check_gateway(&self, chip: &Chip, index: usize, gateway: &Gateway) -> Result<(), Error> {
        let Gateway { logical_id, haid, remote_haid, remote_chip, .. } = *gateway;
        let agents = gateway.agents(chip.mesh)?;
        let node = agents.request;
        if agents.serves_cxl(chip) {
            return Err(Error::GatewayTaken { gateway: logical_id });
        }
        if haid == remote_haid {
            return Err(Error::SameHaid { gateway: logical_id, haid });
        }
        // A gateway may be listed again only to add a range, and no two home agents may share an
        // ID.
        for (n, other) in self.gateways.iter().enumerate() {
            let (setting, value) = if other.logical_id == logical_id {
                let adds_range = other.range != gateway.range
                    && *other == Gateway { range: other.range, ..*gateway };
                if n >= index || adds_range {
                    continue;
                }
                (Setting::GatewayId, logical_id)
            } else if other.remote_haid == haid || n < index && other.haid == haid {
                (Setting::Haid, haid)
            } else if n < index && other.remote_haid == remote_haid && other.smp && gateway.smp {
                (Setting::RemoteHaid, remote_haid)
            } else {
                continue;
            };
            return Err(Error::Repeated { setting, value });
        }
        if remote_chip == self.chip {
            return Err(Error::LinkToSelf { gateway: logical_id, remote_chip });
        }
        let last_haid = por_ccg_ha_id::ccix_haid.mask as u32;
        let last_chip = if gateway.smp { self.last_chip() } else { u8::MAX.into() };
        for (setting, value, max) in [
            (Setting::GatewayId, logical_id, GatewaySet::LAST_ID.into()),
            (Setting::RemoteChip, remote_chip.into(), last_chip),
            (Setting::Haid, haid, last_haid),
            (Setting::RemoteHaid, remote_haid, last_haid),
        ] {
            at_most(node, setting, value.into(), max)?;
        }
        check_blocks(chip, node, &self.ranges_behind(logical_id), Setting::Gateway)
    }
}
