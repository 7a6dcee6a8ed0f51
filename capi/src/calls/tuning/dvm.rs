//! The DVM section, and changing its filters at run time.

use core::ptr::NonNull;

use cmn700::dvm::{Dvm, Filter, Scope, Targets};
use cmn700::{AnyTuning, Error};

use super::{Settings, cmn700_tuning_kind};
use crate::calls::handle::{Driver, cmn700_handle};
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, cmn700_optional, required};

/// A VMID filter. The invalidations of a virtual machine that it matches go only to its targets.
#[repr(C)]
pub struct cmn700_filter {
    pub vmid: u16,
    /// The bits of the VMID that are compared. By default, all are.
    pub mask: cmn700_optional<u16>,
    /// The RN-Fs that are targets, by logical ID.
    pub rnf: cmn700_list<u16>,
    /// The RN-Ds that are targets, by logical ID.
    pub rnd: cmn700_list<u16>,
    /// The gateways that are targets, by logical ID.
    pub gateways: cmn700_list<u16>,
}

impl cmn700_filter {
    fn get(&self) -> Result<Filter, Misuse> {
        let targets = Targets::NONE
            .rnf(self.rnf.all(Name::FilterRnf)?)
            .rnd(self.rnd.all(Name::FilterRnd)?)
            .gateways(self.gateways.all(Name::FilterGateways)?);
        let exact = Filter::new(self.vmid, targets);
        Ok(Filter { mask: self.mask.get(Name::FilterMask)?.unwrap_or(exact.mask), ..exact })
    }
}

/// How far software needs its invalidations to reach.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_scope {
    /// They must reach every chip behind a coherent link. Settings that would prevent that are
    /// refused.
    CMN700_SCOPE_SYSTEM = 2,
    /// Software does not need other chips to see what these settings keep on this chip.
    CMN700_SCOPE_CHIP,
}

/// How TLB and instruction-cache invalidations cross the mesh. Every DN gets these settings.
#[repr(C)]
pub struct cmn700_dvm {
    /// Whether an operation other than Sync completes before its snoops have. It is refused on r2.
    pub early_completion: cmn700_optional<bool>,
    /// Whether such an operation completes before its snoops to the gateways have.
    pub gateway_early_completion: cmn700_optional<bool>,
    /// Whether Inner Shareable operations go to other chips too. Only r3 has this.
    pub broadcast_inner: cmn700_optional<bool>,
    /// Whether Outer Shareable operations go to other chips too. Only r3 has this.
    pub broadcast_outer: cmn700_optional<bool>,
    /// Whether a virtual machine's operation that matches no filter stays on this chip. Only r3 has
    /// this.
    pub local_on_filter_miss: cmn700_optional<bool>,
    pub scope: cmn700_optional<cmn700_scope>,
    /// Whether RN-Ds are spared instruction-cache and branch predictor operations. r0 lacks this.
    pub rnd_icache_filter: cmn700_optional<bool>,
    /// Whether Non-secure software, such as a hypervisor, can reach the filters.
    pub open_filters: cmn700_optional<bool>,
    /// The whole table of VMID filters. If the list is left out, the table is kept.
    pub filters: cmn700_list<cmn700_filter>,
}

impl Settings for cmn700_dvm {
    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let dvm = Dvm {
            early_completion: self.early_completion.get(Name::EarlyCompletion)?,
            gateway_early_completion: self
                .gateway_early_completion
                .get(Name::GatewayEarlyCompletion)?,
            broadcast_inner: self.broadcast_inner.get(Name::BroadcastInner)?,
            broadcast_outer: self.broadcast_outer.get(Name::BroadcastOuter)?,
            local_on_filter_miss: self.local_on_filter_miss.get(Name::LocalOnFilterMiss)?,
            scope: choose!(self.scope, Name::Scope, cmn700_scope {
                CMN700_SCOPE_SYSTEM => Scope::System,
                CMN700_SCOPE_CHIP => Scope::Chip,
            }),
            rnd_icache_filter: self.rnd_icache_filter.get(Name::RndIcacheFilter)?,
            open_filters: self.open_filters.get(Name::OpenFilters)?,
            filters: scratch.table(&self.filters, Name::Filters, |filter, _| filter.get())?,
        };
        scratch.keep(dvm).map(AnyTuning::from)
    }
}

#[unsafe(no_mangle)]
pub static cmn700_dvm_kind: cmn700_tuning_kind = cmn700_tuning_kind::of::<cmn700_dvm>();

fn with_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<NonNull<cmn700_error>>,
    call: fn(&mut Driver, &Filter) -> Result<(), Error>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(call(cmn, &required(filter, Name::Filter)?.get()?)?))
}

/// Puts a filter in the first free slot of every DN. It is safe under traffic, and Non-secure
/// software can call it once `open_filters` is on.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_add_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    with_filter(cmn, filter, error, Driver::add_filter)
}

/// Removes the filter that has this VMID and mask, whatever its targets are. It is safe under
/// traffic, and Non-secure software can call it once `open_filters` is on.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_remove_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    with_filter(cmn, filter, error, Driver::remove_filter)
}

/// Adds these targets to the filter that has this VMID and mask. Call it before a vCPU first runs
/// on one of them. It is safe under traffic, and Non-secure software can call it once
/// `open_filters` is on.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_widen_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    with_filter(cmn, filter, error, Driver::widen_filter)
}

/// Takes these targets out of the filter that has this VMID and mask. Call it once their TLBs have
/// been flushed of that VMID. At least one target must remain. It is safe under traffic, and
/// Non-secure software can call it once `open_filters` is on.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_narrow_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    with_filter(cmn, filter, error, Driver::narrow_filter)
}
