//! The DVM section, and changing its filters at run time.

use core::mem::MaybeUninit;

use cmn700::dvm::{Dvm, Filter, Scope, Targets};
use cmn700::{AnyTuning, Error};

use super::{Settings, cmn700_tuning_kind};
use crate::calls::handle::{Driver, cmn700_handle};
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, cmn700_number, cmn700_switch, required, switch};

/// Sends the invalidations of the virtual machines that it matches to its targets alone.
#[repr(C)]
pub struct cmn700_filter {
    vmid: u16,
    /// The bits of the VMID that are compared. By default, all are.
    mask: cmn700_number,
    /// The targets, by logical ID.
    rnf: cmn700_list<u16>,
    rnd: cmn700_list<u16>,
    gateways: cmn700_list<u16>,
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
    CMN700_SCOPE_KEEP,
    /// Every chip behind a coherent link. Settings that would prevent that are refused.
    CMN700_SCOPE_SYSTEM,
    /// Whatever these settings keep on this chip is not needed elsewhere.
    CMN700_SCOPE_CHIP,
}

/// How TLB and instruction-cache invalidations cross the mesh. It goes to every DN.
#[repr(C)]
pub struct cmn700_dvm {
    /// An operation other than Sync completes before its snoops have. Not on r2.
    early_completion: MaybeUninit<cmn700_switch>,
    /// The same for the gateways alone.
    gateway_early_completion: MaybeUninit<cmn700_switch>,
    /// Operations of each shareability go to other chips too. r3 only.
    broadcast_inner: MaybeUninit<cmn700_switch>,
    broadcast_outer: MaybeUninit<cmn700_switch>,
    /// A virtual machine's operation that matches no filter stays on this chip. r3 only.
    local_on_filter_miss: MaybeUninit<cmn700_switch>,
    scope: MaybeUninit<cmn700_scope>,
    /// RN-Ds are spared instruction-cache and branch predictor operations. Not on r0.
    rnd_icache_filter: MaybeUninit<cmn700_switch>,
    /// Non-secure software, such as a hypervisor, can reach the filters.
    open_filters: MaybeUninit<cmn700_switch>,
    filters: cmn700_list<cmn700_filter>,
}

impl Settings for cmn700_dvm {
    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let dvm = Dvm {
            early_completion: switch(self.early_completion, Name::EarlyCompletion)?,
            gateway_early_completion: switch(
                self.gateway_early_completion,
                Name::GatewayEarlyCompletion,
            )?,
            broadcast_inner: switch(self.broadcast_inner, Name::BroadcastInner)?,
            broadcast_outer: switch(self.broadcast_outer, Name::BroadcastOuter)?,
            local_on_filter_miss: switch(self.local_on_filter_miss, Name::LocalOnFilterMiss)?,
            scope: choose!(self.scope, Name::Scope, cmn700_scope {
                CMN700_SCOPE_KEEP => None,
                CMN700_SCOPE_SYSTEM => Some(Scope::System),
                CMN700_SCOPE_CHIP => Some(Scope::Chip),
            }),
            rnd_icache_filter: switch(self.rnd_icache_filter, Name::RndIcacheFilter)?,
            open_filters: switch(self.open_filters, Name::OpenFilters)?,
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
    error: Option<&mut MaybeUninit<cmn700_error>>,
    call: fn(&mut Driver, &Filter) -> Result<(), Error>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(call(cmn, &required(filter, Name::Filter)?.get()?)?))
}

/// Puts a filter in the first free slot of every DN. This call and the next three are safe under
/// traffic, and need only the registers that `open_filters` opens.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_add_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    with_filter(cmn, filter, error, Driver::add_filter)
}

/// Removes the filter with this VMID and mask, whatever its targets are.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_remove_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    with_filter(cmn, filter, error, Driver::remove_filter)
}

/// Adds these targets to the filter with this VMID and mask. Call it before a vCPU first runs on one.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_widen_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    with_filter(cmn, filter, error, Driver::widen_filter)
}

/// Takes these targets out of it. Call it once their TLBs have been flushed of that VMID.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_narrow_filter(
    cmn: cmn700_handle,
    filter: Option<&cmn700_filter>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    with_filter(cmn, filter, error, Driver::narrow_filter)
}
