//! The DVM section of a configuration.

use super::filter::{check_table, emit_table};
use super::vectors::decode_dn;
use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Chip, Cmn, Sink};
use crate::driver::error::{Error, Setting};
use crate::driver::tuning::section::{Sections, Tuning, flag};
use crate::hw::bus::Bus;
use crate::hw::decode::dvm::{DnControls, Filter};
use crate::hw::features::DnRegister;
use crate::hw::mesh::NodeKind;
use crate::hw::regs::FieldValue;
use crate::hw::regs::ccg_ra::por_ccg_ra_aux_ctl as gateway;
use crate::hw::regs::dn::{
    por_dn_aux_ctl as auxiliary, por_dn_cfg_ctl as main,
    por_dn_secure_register_groups_override as groups,
};

/// How far software needs its invalidations to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Scope {
    /// They must reach every chip behind a coherent link. A setting that would prevent that is
    /// refused.
    System,
    /// They need only reach this chip. The caller vouches that no other chip needs the
    /// invalidations which the settings keep here.
    Chip,
}

/// The DVM section of a configuration. It goes to every DN; `None` keeps what is there.
///
/// ```
/// use cmn700::dvm::{Dvm, Filter, Targets};
///
/// const DVM: Dvm = Dvm {
///     early_completion: Some(true),
///     filters: Some(&[Filter::new(5, Targets::NONE.rnf(&[0, 1]))]),
///     ..Dvm::KEEP
/// };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Dvm<'a> {
    /// Whether the DNs and gateways answer an operation before its snoops are done. Only a Sync
    /// then waits for them. That is quicker, but an error in a snoop can go unreported. It is
    /// refused on r2.
    pub early_completion: Option<bool>,
    /// Early completion in the gateways alone, which overrides `early_completion` there. Every
    /// revision has it, but the mesh must have a gateway.
    pub gateway_early_completion: Option<bool>,
    /// Whether Inner Shareable operations go to other chips too. It needs r3.
    pub broadcast_inner: Option<bool>,
    /// Whether Outer Shareable operations go to other chips too. It needs r3.
    pub broadcast_outer: Option<bool>,
    /// Whether a virtual machine's operation stays on this chip if it matches no filter. It needs
    /// r3.
    pub local_on_filter_miss: Option<bool>,
    /// Whether `broadcast_inner`, `broadcast_outer` and `local_on_filter_miss` may keep
    /// invalidations from a coherent chip. The driver remembers this for later calls.
    pub scope: Option<Scope>,
    /// Whether RN-Ds are spared the instruction-cache and branch predictor operations. r0 lacks it.
    pub rnd_icache_filter: Option<bool>,
    /// The VMID filters, which replace all the old ones.
    pub filters: Option<&'a [Filter]>,
    /// Whether Non-secure software, such as a hypervisor, can reach the VMID filters. No other
    /// register is opened.
    pub open_filters: Option<bool>,
}

impl Dvm<'_> {
    /// Names nothing.
    pub const KEEP: Self = Self {
        early_completion: None,
        gateway_early_completion: None,
        broadcast_inner: None,
        broadcast_outer: None,
        local_on_filter_miss: None,
        scope: None,
        rnd_icache_filter: None,
        filters: None,
        open_filters: None,
    };

    /// Returns the fields for the three settings that can keep an invalidation on this chip.
    fn broadcast_controls(&self) -> FieldValue<main::Register> {
        flag(self.broadcast_inner, main::broadcast_dvmop_inner)
            + flag(self.broadcast_outer, main::broadcast_dvmop_outer)
            + flag(self.local_on_filter_miss, main::disable_remote_broadcast_on_vmf_miss)
    }
}

impl Tuning for Dvm<'_> {
    fn declare(&self, reach: &mut Reach) {
        let (earlier, own) = (reach.dn_controls, self.broadcast_controls());
        reach.dn_controls =
            FieldValue::new(earlier.mask() | own.mask(), 0, own.modify(earlier.value));
        reach.chip_scope = self.scope.map_or(reach.chip_scope, |scope| scope == Scope::Chip);
    }

    fn check(&self, chip: &Chip, reach: &Reach, _: Sections) -> Result<(), Error> {
        let has = chip.features();
        for (value, supported, setting) in [
            (self.early_completion, has.early_completion_in.is_some(), Setting::EarlyCompletion),
            (self.broadcast_inner, has.dvm_broadcast_controls, Setting::BroadcastInner),
            (self.broadcast_outer, has.dvm_broadcast_controls, Setting::BroadcastOuter),
            (self.local_on_filter_miss, has.dvm_broadcast_controls, Setting::LocalOnFilterMiss),
            (self.rnd_icache_filter, has.rnd_icache_filter, Setting::RndIcacheFilter),
        ] {
            chip.require(value.is_none() || supported, setting)?;
        }
        if *self == Self::KEEP {
            return Ok(());
        }
        chip.main_dn()?;
        if self.gateway_early_completion.is_some() {
            let (setting, kind) = (Setting::GatewayEarlyCompletion, NodeKind::CcgRa);
            chip.mesh.all(kind).next().ok_or(Error::NoNodeFor { setting, kind })?;
        }
        chip.require_secure()?;
        self.filters.map_or(Ok(()), |filters| check_table(chip, filters))?;
        let bears_on_scope = self.broadcast_controls().mask() != 0 || self.scope.is_some();
        if bears_on_scope && reach.coherent_links(chip) != 0 {
            reach.require_broadcast(chip)?;
        }
        Ok(())
    }

    fn emit(&self, chip: &Chip, sink: &dyn Sink, _: Sections) {
        // The revisions keep the bit that turns early completion off in different registers.
        let late_in = |register| {
            let here = chip.features().early_completion_in == Some(register);
            self.early_completion.filter(|_| here).map(|early| !early)
        };
        let main_fields = self.broadcast_controls()
            + flag(late_in(DnRegister::Main), main::disable_dvmop_early_comp);
        // r1 calls the second bit `enable_rnd_icache_ops`, but gives it the same meaning.
        let auxiliary_fields =
            flag(late_in(DnRegister::Auxiliary), auxiliary::disable_dvmop_early_comp)
                + flag(self.rnd_icache_filter, auxiliary::filter_rnd_icache_ops);
        for dn in chip.mesh.all(NodeKind::Dn) {
            if let Some(filters) = self.filters {
                // The new table may drop a filter and rely on a miss reaching the other chips. So
                // `local_on_filter_miss` is cleared before the table changes, and set only after.
                let lifted = self.local_on_filter_miss.filter(|&local| !local);
                sink.set(dn, main, flag(lifted, main::disable_remote_broadcast_on_vmf_miss));
                emit_table(chip, sink, dn, filters);
            }
            sink.set(dn, main, main_fields);
            sink.set(dn, auxiliary, auxiliary_fields);
            sink.set(dn, groups, flag(self.open_filters, groups::vmf));
        }
        let early = self.gateway_early_completion.or(self.early_completion);
        for agent in chip.mesh.all(NodeKind::CcgRa) {
            sink.set(agent, gateway, flag(early, gateway::dvm_earlycomp_en));
        }
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// Returns the DVM settings in force, and fails if the nodes disagree on them. A setting that
    /// the revision lacks is `None`. So are the filters, which [`Cmn::filter`] reads.
    pub fn dvm(&mut self) -> Result<Dvm<'static>, Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        let in_dns = chip.agreed(chip.mesh.all(NodeKind::Dn), Setting::Dvm, |dn| {
            let DnControls {
                early_completion,
                broadcast_inner,
                broadcast_outer,
                local_on_filter_miss,
                rnd_icache_filter,
            } = decode_dn(chip, dn).controls();
            Dvm {
                early_completion,
                broadcast_inner,
                broadcast_outer,
                local_on_filter_miss,
                rnd_icache_filter,
                open_filters: Some(chip.read(dn, groups).is_set(groups::vmf)),
                ..Dvm::KEEP
            }
        });
        let dvm = in_dns?.unwrap_or_default();
        let is_early = |agent| chip.read(agent, gateway).is_set(gateway::dvm_earlycomp_en);
        let agents = chip.mesh.all(NodeKind::CcgRa);
        let in_gateways = chip.agreed(agents, Setting::GatewayEarlyCompletion, is_early)?;
        let gateway_early_completion = in_gateways.filter(|_| in_gateways != dvm.early_completion);
        let scope = Some(if chip.state.chip_scope { Scope::Chip } else { Scope::System });
        Ok(Dvm { gateway_early_completion, scope, ..dvm })
    }
}
