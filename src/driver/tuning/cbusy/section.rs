//! Checking, stating and reading back the CBusy section.

use super::config::CBusy;
use super::home;
use super::levels::{limit_fields, queue_depth, refuse_fault};
use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Chip, Cmn, Homes, Sink};
use crate::driver::error::{Error, Setting};
use crate::driver::tuning::section::{Sections, Tuning};
use crate::hw::bus::Bus;
use crate::hw::decode::cbusy::Limits;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::por_ccg_ra_cbusy_limit_ctl;
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;
use core::ptr;

impl CBusy<'_> {
    fn has_home_settings(&self) -> bool {
        Self { homes: Homes::All, sbsx_limits: None, gateway_limits: None, ..*self } != Self::KEEP
    }

    /// Combines the CBusy sections that `applies` accepts, if this is the last of them. A node is
    /// checked and written once, by that last section. Otherwise `verify` and plans would expect a
    /// value that a later section replaces.
    fn combined(&self, sections: Sections, applies: &dyn Fn(&CBusy) -> bool) -> Option<Self> {
        let (mut combined, mut is_last) = (Self::KEEP, false);
        sections(&mut |section| {
            if let Some(section) = section.as_cbusy().filter(|section| applies(section)) {
                combined.overrule(section);
                is_last = ptr::eq(section, self);
            }
        });
        is_last.then_some(combined)
    }

    /// The combined settings of `home`, if this is the last section that has any for it.
    fn combined_for(&self, home: Node, chip: &Chip, sections: Sections) -> Option<Self> {
        self.combined(sections, &|section| {
            section.has_home_settings() && section.homes.contains(chip.mesh, home.id())
        })
    }
}

impl Tuning for CBusy<'_> {
    fn as_cbusy(&self) -> Option<&CBusy<'_>> {
        Some(self)
    }

    fn check(&self, chip: &Chip, _: &Reach, sections: Sections) -> Result<(), Error> {
        let (mesh, for_homes) = (chip.mesh, self.has_home_settings());
        if for_homes || !matches!(self.homes, Homes::All) {
            self.homes.check(mesh)?;
        }
        if for_homes {
            home::check_revision(self, chip)?;
            chip.require_secure()?;
            for node in mesh.homes() {
                if let Some(settings) = &self.combined_for(node, chip, sections) {
                    home::check(settings, chip, node)?;
                }
            }
        }
        for (kind, setting, limits) in [
            (NodeKind::Sbsx, Setting::SbsxLimits, self.sbsx_limits),
            (NodeKind::CcgRa, Setting::GatewayLimits, self.gateway_limits),
        ] {
            let Some(limits) = limits else { continue };
            mesh.all(kind).next().ok_or(Error::NoNodeFor { setting, kind })?;
            chip.require_secure()?;
            for node in mesh.all(kind) {
                refuse_fault(node, setting, queue_depth(chip, node).check_limits(limits))?;
            }
        }
        Ok(())
    }

    fn emit(&self, chip: &Chip, sink: &dyn Sink, sections: Sections) {
        let mesh = chip.mesh;
        for node in mesh.homes() {
            if let Some(settings) = &self.combined_for(node, chip, sections) {
                home::emit(settings, chip, sink, node);
            }
        }
        let Some(all) = self.combined(sections, &|_| true) else { return };
        for node in mesh.all(NodeKind::Sbsx) {
            sink.set(node, por_sbsx_cbusy_limit_ctl, limit_fields(all.sbsx_limits));
        }
        for node in mesh.all(NodeKind::CcgRa) {
            sink.set(node, por_ccg_ra_cbusy_limit_ctl, limit_fields(all.gateway_limits));
        }
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// The CBusy settings in force at a home, an SBSX or a gateway's request agent. A setting
    /// that this node or revision lacks is `None`.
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
