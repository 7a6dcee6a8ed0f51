//! Checking, stating and reading back the CBusy section.

use super::config::CBusy;
use super::home;
use super::levels::{depth, limit_fields, require};
use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Chip, Cmn, Homes, Sink};
use crate::driver::error::{Error, Setting};
use crate::driver::tuning::section::Tuning;
use crate::hw::bus::Bus;
use crate::hw::decode::cbusy::Limits;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::por_ccg_ra_cbusy_limit_ctl;
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;

impl CBusy<'_> {
    fn has_home_settings(&self) -> bool {
        Self { homes: Homes::All, sbsx_limits: None, gateway_limits: None, ..*self } != Self::KEEP
    }
}

impl Tuning for CBusy<'_> {
    fn check(&self, chip: &Chip, _: &Reach) -> Result<(), Error> {
        let (mesh, for_homes) = (chip.mesh, self.has_home_settings());
        if for_homes || !matches!(self.homes, Homes::All) {
            self.homes.check(mesh)?;
        }
        if for_homes {
            home::check_revision(self, chip)?;
            chip.require_secure()?;
            self.homes.of(mesh).try_for_each(|node| home::check(self, chip, node))?;
        }
        for (kind, setting, limits) in [
            (NodeKind::Sbsx, Setting::SbsxLimits, self.sbsx_limits),
            (NodeKind::CcgRa, Setting::GatewayLimits, self.gateway_limits),
        ] {
            let Some(limits) = limits else { continue };
            mesh.all(kind).next().ok_or(Error::NoNodeFor { setting, kind })?;
            chip.require_secure()?;
            for node in mesh.all(kind) {
                require(node, setting, depth(chip, node).check_limits(limits))?;
            }
        }
        Ok(())
    }

    fn emit(&self, chip: &Chip, sink: &dyn Sink) {
        let mesh = chip.mesh;
        self.homes.of(mesh).for_each(|node| home::emit(self, chip, sink, node));
        for node in mesh.all(NodeKind::Sbsx) {
            sink.set(node, por_sbsx_cbusy_limit_ctl, limit_fields(self.sbsx_limits));
        }
        for node in mesh.all(NodeKind::CcgRa) {
            sink.set(node, por_ccg_ra_cbusy_limit_ctl, limit_fields(self.gateway_limits));
        }
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// The CBusy settings in force at a home, an SBSX or a gateway's request agent. What that
    /// node or the revision lacks is `None`.
    pub fn cbusy(&mut self, node: Node) -> Result<CBusy<'static>, Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        match node.kind() {
            NodeKind::HnF | NodeKind::HnS if !node.is_harvested() => Ok(home::read(chip, node)),
            NodeKind::Sbsx => Ok(CBusy {
                sbsx_limits: Some(Limits::decode(chip.read(node, por_sbsx_cbusy_limit_ctl))),
                ..CBusy::KEEP
            }),
            NodeKind::CcgRa => Ok(CBusy {
                gateway_limits: Some(Limits::decode(chip.read(node, por_ccg_ra_cbusy_limit_ctl))),
                ..CBusy::KEEP
            }),
            _ => Err(Error::NoSuchNode { kind: NodeKind::HnF, id: node.id() }),
        }
    }
}
