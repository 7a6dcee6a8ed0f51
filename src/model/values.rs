//! Values that a register must not be given.

use super::{Hit, Model, Rule};
use crate::hw::decode::cbusy::{HasLimits, Limits, static_limits};
use crate::hw::decode::downgrades_exclusives;
use crate::hw::decode::dvm::Dn;
use crate::hw::regs::ccg_ra::{por_ccg_ra_cbusy_limit_ctl, por_ccg_ra_ccprtcl_link_ctl};
use crate::hw::regs::dn::*;
use crate::hw::regs::hnf::*;
use crate::hw::regs::rnsam::{non_hash_mem_region_reg, sys_cache_grp_region};
use crate::hw::regs::root::por_cfgm_secure_access;
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;
use crate::hw::regs::{Block, Value, reserved_field};
use crate::hw::rules::QueueDepth;

impl Model {
    pub(super) fn check_value(&mut self, hit: &Hit) {
        match hit.register.block {
            Block::Dn => self.check_dn(hit),
            Block::Home => self.check_home(hit),
            _ => self.check_others(hit),
        }
    }

    fn check_others(&mut self, hit: &Hit) {
        if let Some((_, new)) = hit.on(por_cfgm_secure_access) {
            let undefined = reserved_field(new).is_some();
            self.flag_if(undefined, hit, Rule::IllegalValue("secure access mode 3 is undefined"));
        } else if let Some((_, _, new)) = hit.within(por_ccg_ra_ccprtcl_link_ctl) {
            use por_ccg_ra_ccprtcl_link_ctl::smp_mode_en;
            let undefined = reserved_field(new).is_some();
            self.flag_if(undefined, hit, Rule::IllegalValue("CBusy source 3 is undefined"));
            let wrong = new.is_set(smp_mode_en) && downgrades_exclusives(new);
            self.flag_if(wrong, hit, Rule::Assumed("an SMP link must not downgrade exclusives"));
        } else if hit.within(non_hash_mem_region_reg).is_some()
            || hit.within(sys_cache_grp_region).is_some()
        {
            let reserved =
                reserved_field(Value::<non_hash_mem_region_reg::Register>::new(hit.new)).is_some();
            self.flag_if(reserved, hit, Rule::IllegalValue("trust level 3 is reserved"));
        } else if let Some(values) = hit.on(por_sbsx_cbusy_limit_ctl) {
            self.check_limits(hit, values);
        } else if let Some(values) = hit.on(por_ccg_ra_cbusy_limit_ctl) {
            self.check_limits(hit, values);
        }
    }

    fn check_dn(&mut self, hit: &Hit) {
        if let Some((_, new)) = hit.on(por_dn_cfg_ctl) {
            let reserved = reserved_field(new).is_some();
            self.flag_if(reserved, hit, Rule::IllegalValue("txsnp_pend_cnt 3 is reserved"));
        } else if let Some((old, new)) = hit.on(por_dn_aux_ctl) {
            let changed =
                old.is_set(por_dn_aux_ctl::disable_vmf) != new.is_set(por_dn_aux_ctl::disable_vmf);
            let forbidden = changed && !self.revision().features().filter_switch;
            self.flag_if(
                forbidden,
                hit,
                Rule::IllegalValue("disable_vmf must not be programmed on r1"),
            );
        } else if hit.register.opened_by().is_some() {
            // Apart from the controls above, only a DN's filters have an override group.
            let slot =
                hit.within(por_dn_vmf_rnf).map_or(hit.register.index, |(index, ..)| index / 4);
            let filter = Dn::new(self.reader(hit.node), self.revision()).filter(slot);
            self.flag_if(
                filter.is_some_and(|filter| !filter.reaches_anyone(self.mesh())),
                hit,
                Rule::Assumed("a valid VMID filter with no target invalidates nobody"),
            );
        }
    }

    fn check_home(&mut self, hit: &Hit) {
        if let Some(values) = hit.on(por_hnf_cbusy_limit_ctl) {
            self.check_limits(hit, values);
        } else if let Some(values) = hit.on(por_hnf_cbusy_write_limit_ctl) {
            self.check_limits(hit, values);
        } else if let Some((_, new)) = hit.on(por_hnf_lbt_cbusy_ctl) {
            let undefined = reserved_field(new).is_some();
            self.flag_if(undefined, hit, Rule::IllegalValue("CBusy source 3 is undefined"));
        } else if let Some((old, new)) = hit.on(por_hnf_cbusy_resp_ctl) {
            use por_hnf_cbusy_resp_ctl::*;
            let (has, limits) = (self.revision().features(), static_limits(new));
            // The limits lie in both halves of the register, so two 32-bit writes may leave them out
            // of order for a moment. That matters only while static throttling is on.
            let changed = hit.access.bytes == 8 && static_limits(old) != limits;
            let matters = has.static_limits && (changed || new.is_set(cbusy_sn_static_ot_mode_en));
            let broken = matters && self.depth(hit).check_static_limits(limits).is_err();
            let rule = "static limits must fall as the level rises, and lie from 1 to the queue depth less 2";
            self.flag_if(broken, hit, Rule::IllegalValue(rule));
            let step = new.read(cbusy_sn_dynamic_ot_count);
            let known = has.throttle_steps.contains(&(step as u16));
            let changed = step != old.read(cbusy_sn_dynamic_ot_count);
            self.flag_if(
                changed && !known,
                hit,
                Rule::IllegalValue("the throttle step is 2, 4 or 8, and on r3 also 1"),
            );
        }
    }

    fn depth(&self, hit: &Hit) -> QueueDepth {
        QueueDepth::of(hit.node.kind(), self.revision(), &self.reader(hit.node))
    }

    fn check_limits<R: HasLimits>(&mut self, hit: &Hit, (old, new): (Value<R>, Value<R>)) {
        let (old, new) = (Limits::decode(old), Limits::decode(new));
        let broken = old != new && self.depth(hit).check_limits(new).is_err();
        self.flag_if(
            broken,
            hit,
            Rule::Assumed("CBusy limits must rise, and stay within the queue's depth"),
        );
    }
}
