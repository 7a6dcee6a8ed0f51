//! Making sure that invalidations reach every chip of a coherent system.
//!
//! A DVM node (DN) can be told to keep TLB and cache invalidations on its own chip. With a coherent
//! link to another chip, that would leave stale entries there.

use crate::driver::engine::Chip;
use crate::driver::error::{Error, Setting};
use crate::hw::mesh::NodeKind;
use crate::hw::regs::FieldValue;
use crate::hw::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl as link_control;
use crate::hw::regs::dn::por_dn_cfg_ctl;

/// What a whole configuration says about how far invalidations reach. The links, the DVM controls
/// and the DN domains all affect that, so each is checked against what the others will be.
#[derive(Clone, Copy)]
pub struct Reach {
    /// The changes to every DN's main controls.
    pub dn_controls: FieldValue<por_dn_cfg_ctl::Register>,
    /// The caller has declared that invalidations need not leave this chip.
    pub chip_scope: bool,
    /// How many sections replace the DN domains.
    pub new_domains: u8,
    /// How many sections set single fields. Two of them could contradict each other.
    pub register_sections: u8,
    /// The gateways with a coherent link, a bit for each logical ID, if the links are named.
    pub coherent_links: Option<u64>,
}

impl Reach {
    /// The reach of a configuration that names nothing.
    pub fn unchanged(chip: &Chip) -> Self {
        Self {
            dn_controls: FieldValue::none(),
            chip_scope: chip.state.chip_scope,
            new_domains: 0,
            register_sections: 0,
            coherent_links: None,
        }
    }

    /// The gateways that will have a link enabled in SMP mode, a bit for each logical ID.
    pub fn coherent_links(&self, chip: &Chip) -> u64 {
        self.coherent_links.unwrap_or_else(|| linked_gateways(chip))
    }

    /// Fails if a DN would keep some invalidation on this chip, unless the caller wants that.
    pub fn require_broadcast(&self, chip: &Chip) -> Result<(), Error> {
        if self.chip_scope || !chip.features().dvm_broadcast_controls {
            return Ok(());
        }
        for dn in chip.mesh.all(NodeKind::Dn) {
            let controls = self.dn_controls.modify(chip.read(dn, por_dn_cfg_ctl).get());
            if let Some(setting) = kept_on_chip(controls) {
                return Err(Error::WouldLoseCoherency { setting });
            }
        }
        Ok(())
    }
}

/// The setting, if any, that makes a DN with these main `controls` keep an invalidation on this
/// chip.
pub fn kept_on_chip(controls: u64) -> Option<Setting> {
    if !por_dn_cfg_ctl::broadcast_dvmop_inner.is_set(controls) {
        Some(Setting::BroadcastInner)
    } else if !por_dn_cfg_ctl::broadcast_dvmop_outer.is_set(controls) {
        Some(Setting::BroadcastOuter)
    } else if por_dn_cfg_ctl::disable_remote_broadcast_on_vmf_miss.is_set(controls) {
        Some(Setting::LocalOnFilterMiss)
    } else {
        None
    }
}

/// The gateways that have a link enabled in SMP mode now, a bit for each logical ID.
pub fn linked_gateways(chip: &Chip) -> u64 {
    let coherent = link_control::link_en.val(1) + link_control::smp_mode_en.val(1);
    let linked = chip.mesh.all(NodeKind::CcgRa).filter(|&agent| {
        (0..link_control.len(chip.revision()))
            .any(|link| chip.read(agent, link_control.at(link)).matches_all(coherent))
    });
    linked.fold(0, |bits, agent| bits | 1 << (agent.logical_id() % 64))
}
