//! Distributed virtual memory: how TLB and instruction-cache invalidations cross the mesh.

mod domains;
mod filter;
mod scope;
mod targets;

pub use domains::{Area, Domain, DomainFault, Domains, MAX_DOMAINS};
pub use filter::{FILTER_SLOTS, Filter};
pub use scope::Scope;
pub use targets::Targets;

#[cfg(feature = "model")]
pub(crate) use domains::domain_words;
pub(crate) use domains::{Members, check_members, point_at_its_dn, require_one_domain, served_by};
pub(crate) use filter::filter_in;
#[cfg(feature = "model")]
pub(crate) use filter::filter_words;
pub(crate) use scope::{linked_gateways, require_broadcast, require_broadcast_after};

use crate::driver::error::{Error, Setting};
use crate::driver::old::{Cmn, Plan, Section, Session, config_from_section, named};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::por_ccg_ra_aux_ctl;
use crate::hw::regs::dn::{
    por_dn_aux_ctl, por_dn_cfg_ctl, por_dn_secure_register_groups_override as dn_groups,
};
use crate::hw::regs::{FieldValue, Revision};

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
    /// An operation other than Sync completes before its snoops have, in every DN and gateway.
    /// That is quicker, and an error in a snoop can go unreported. Not on r2.
    pub early_completion: Option<bool>,
    /// The same for the gateways alone, where they are to differ. On every revision, if the mesh
    /// has a gateway.
    pub gateway_early_completion: Option<bool>,
    /// Inner Shareable operations go to other chips too. r3 only.
    pub broadcast_inner: Option<bool>,
    /// Outer Shareable operations go to other chips too. r3 only.
    pub broadcast_outer: Option<bool>,
    /// A virtual machine's operation that matches no filter stays on this chip. r3 only.
    pub local_on_filter_miss: Option<bool>,
    /// Whether those three may keep invalidations from a coherent chip. The driver remembers it.
    pub scope: Option<Scope>,
    /// RN-Ds are spared instruction-cache and branch predictor operations. Not on r0.
    pub rnd_icache_filter: Option<bool>,
    /// The VMID filters, which replace all the old ones.
    pub filters: Option<&'a [Filter]>,
    /// Non-secure software, such as a hypervisor, can reach the VMID filters, and nothing more.
    pub open_filters: Option<bool>,
}

config_from_section!(Dvm<'_>);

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

    fn broadcast_controls(&self) -> FieldValue<por_dn_cfg_ctl::Register> {
        use por_dn_cfg_ctl::{
            broadcast_dvmop_inner, broadcast_dvmop_outer, disable_remote_broadcast_on_vmf_miss,
        };
        named(self.broadcast_inner, |on| broadcast_dvmop_inner.val(on.into()))
            + named(self.broadcast_outer, |on| broadcast_dvmop_outer.val(on.into()))
            + named(self.local_on_filter_miss, |on| {
                disable_remote_broadcast_on_vmf_miss.val(on.into())
            })
    }

    fn write_filters(&self, session: &mut Session, dn: Node) {
        use por_dn_cfg_ctl::disable_remote_broadcast_on_vmf_miss as stay_local;
        let Some(filters) = self.filters.filter(|filters| !filter::table_is(session, dn, filters))
        else {
            return;
        };
        // A slot is invalid while it changes, and that miss must still reach the other chips.
        let lift = !session.verifying
            && session.revision() == Revision::R3
            && session.read(dn, por_dn_cfg_ctl).is_set(stay_local);
        session.set(dn, por_dn_cfg_ctl, named(lift.then_some(0), |value| stay_local.val(value)));
        filter::write_table(session, dn, filters);
        let restore = lift && self.local_on_filter_miss != Some(false);
        session.set(dn, por_dn_cfg_ctl, named(restore.then_some(1), |value| stay_local.val(value)));
    }
}

impl Section for Dvm<'_> {
    fn declare<'a>(&'a self, plan: &mut Plan<'a>) {
        let (earlier, own) = (plan.dn_controls, self.broadcast_controls());
        plan.dn_controls =
            FieldValue::new(earlier.mask() | own.mask(), 0, own.modify(earlier.value));
        plan.chip_scope = self.scope.map_or(plan.chip_scope, |scope| scope == Scope::Chip);
    }

    fn check(&self, session: &mut Session, plan: &Plan) -> Result<(), Error> {
        let revision = session.revision();
        for (value, supported, setting) in [
            (self.early_completion, revision != Revision::R2, Setting::EarlyCompletion),
            (self.broadcast_inner, revision == Revision::R3, Setting::BroadcastInner),
            (self.broadcast_outer, revision == Revision::R3, Setting::BroadcastOuter),
            (self.local_on_filter_miss, revision == Revision::R3, Setting::LocalOnFilterMiss),
            (self.rnd_icache_filter, revision != Revision::R0, Setting::RndIcacheFilter),
        ] {
            session.require(value.is_none() || supported, setting)?;
        }
        if *self == Self::KEEP {
            return Ok(());
        }
        session.main_dn()?;
        if self.gateway_early_completion.is_some() {
            let (setting, kind) = (Setting::GatewayEarlyCompletion, NodeKind::CcgRa);
            session.mesh.all(kind).next().ok_or(Error::NoNodeFor { setting, kind })?;
        }
        session.require_secure()?;
        if let Some(filters) = self.filters {
            filter::check_table(session, filters)?;
            let mut dns = session.mesh.all(NodeKind::Dn).filter(|_| !filters.is_empty());
            if let Some(dn) =
                dns.find(|&dn| session.read(dn, por_dn_aux_ctl).is_set(por_dn_aux_ctl::disable_vmf))
            {
                return Err(Error::FiltersOff { node: dn.id() });
            }
        }
        let bears_on_scope = self.broadcast_controls().mask() != 0 || self.scope.is_some();
        if bears_on_scope && !plan.chip_scope && scope::coherent_links(session, plan) != 0 {
            require_broadcast_after(session, plan.dn_controls)?;
        }
        Ok(())
    }

    fn write(&self, session: &mut Session) {
        let late = self.early_completion.map(|early| u64::from(!early));
        let (late_in_cfg, late_in_aux) =
            if session.revision() == Revision::R3 { (late, None) } else { (None, late) };
        for dn in session.mesh.all(NodeKind::Dn) {
            self.write_filters(session, dn);
            let completion =
                named(late_in_cfg, |late| por_dn_cfg_ctl::disable_dvmop_early_comp.val(late));
            session.set(dn, por_dn_cfg_ctl, completion + self.broadcast_controls());
            let completion =
                named(late_in_aux, |late| por_dn_aux_ctl::disable_dvmop_early_comp.val(late));
            // r1 has another name for this bit, and the same meaning.
            let icache = named(self.rnd_icache_filter, |on| {
                por_dn_aux_ctl::filter_rnd_icache_ops.val(on.into())
            });
            session.set(dn, por_dn_aux_ctl, completion + icache);
            session.set(
                dn,
                dn_groups,
                named(self.open_filters, |open| dn_groups::vmf.val(open.into())),
            );
        }
        let early = self.gateway_early_completion.or(self.early_completion);
        for agent in session.mesh.all(NodeKind::CcgRa) {
            session.set(
                agent,
                por_ccg_ra_aux_ctl,
                named(early, |on| por_ccg_ra_aux_ctl::dvm_earlycomp_en.val(on.into())),
            );
        }
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// The DVM settings in force, on which all nodes must agree. What the revision lacks is
    /// `None`, and so are the filters: read those with [`Cmn::filter`].
    pub fn dvm(&mut self) -> Result<Dvm<'static>, Error> {
        let session = &mut self.session();
        session.require_secure()?;
        let dvm = session
            .agreed(session.mesh.all(NodeKind::Dn), Setting::Dvm, read_dn)?
            .unwrap_or_default();
        let in_gateways = session.agreed(
            session.mesh.all(NodeKind::CcgRa),
            Setting::GatewayEarlyCompletion,
            |session, agent| {
                session.read(agent, por_ccg_ra_aux_ctl).is_set(por_ccg_ra_aux_ctl::dvm_earlycomp_en)
            },
        )?;
        let gateway_early_completion = in_gateways.filter(|_| in_gateways != dvm.early_completion);
        let scope = Some(if session.state.chip_scope { Scope::Chip } else { Scope::System });
        Ok(Dvm { gateway_early_completion, scope, ..dvm })
    }
}

fn read_dn(session: &mut Session, dn: Node) -> Dvm<'static> {
    let revision = session.revision();
    let (cfg, aux) = (session.read(dn, por_dn_cfg_ctl), session.read(dn, por_dn_aux_ctl));
    let on_r3 = |field| (revision == Revision::R3).then(|| cfg.is_set(field));
    let late = match revision {
        Revision::R0 | Revision::R1 => Some(aux.is_set(por_dn_aux_ctl::disable_dvmop_early_comp)),
        _ => on_r3(por_dn_cfg_ctl::disable_dvmop_early_comp),
    };
    Dvm {
        early_completion: late.map(|late| !late),
        broadcast_inner: on_r3(por_dn_cfg_ctl::broadcast_dvmop_inner),
        broadcast_outer: on_r3(por_dn_cfg_ctl::broadcast_dvmop_outer),
        local_on_filter_miss: on_r3(por_dn_cfg_ctl::disable_remote_broadcast_on_vmf_miss),
        rnd_icache_filter: (revision != Revision::R0)
            .then(|| aux.is_set(por_dn_aux_ctl::filter_rnd_icache_ops)),
        open_filters: Some(session.read(dn, dn_groups).is_set(dn_groups::vmf)),
        ..Dvm::KEEP
    }
}
