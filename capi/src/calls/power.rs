//! The homes' power, flushes, coherency, and suspend and resume.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::link::Links;
use cmn700::power::{Cache, Flush, Power};
use cmn700::{AddressRange, NodeId, Running};

use crate::calls::handle::cmn700_handle;
use crate::calls::links::{cmn700_links, links};
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::scratch::Scratch;
use crate::values::{cmn700_optional, required};

/// How much of a home's cache has power.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_cache {
    /// The home works with its snoop filter alone.
    CMN700_CACHE_OFF = 0,
    CMN700_CACHE_HALF = 2,
    CMN700_CACHE_FULL,
}

/// The homes' power policy. If only one field is set, `cache` defaults to full and
/// `dynamic_retention` to on.
#[repr(C)]
pub struct cmn700_power {
    pub cache: cmn700_optional<cmn700_cache>,
    /// Whether an idle home puts its RAMs into retention by itself.
    pub dynamic_retention: cmn700_optional<bool>,
}

impl cmn700_power {
    pub fn get(&self) -> Result<Option<Power>, Misuse> {
        let cache = choose!(self.cache, Name::PowerCache, cmn700_cache {
            CMN700_CACHE_OFF => Cache::Off,
            CMN700_CACHE_HALF => Cache::Half,
            CMN700_CACHE_FULL => Cache::Full,
        });
        let retention = self.dynamic_retention.get(Name::PowerDynamicRetention)?;
        Ok((cache.is_some() || retention.is_some()).then_some(Power {
            cache: cache.unwrap_or(Power::FULL.cache),
            dynamic_retention: retention.unwrap_or(Power::FULL.dynamic_retention),
        }))
    }
}

/// Changes every home's power policy, and waits until each home has reached it. A `power` with
/// no field set means the full cache with dynamic retention.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_set_power(
    cmn: cmn700_handle,
    power: Option<&cmn700_power>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        Ok(cmn.set_power(required(power, Name::Power)?.get()?.unwrap_or(Power::FULL))?)
    })
}

/// Makes every home write its dirty lines in a range back to memory, and waits for that. The range
/// must be whole lines of 64 bytes. With `invalidate`, the homes also drop their copies.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_flush(
    cmn: cmn700_handle,
    base: u64,
    size: u64,
    invalidate: bool,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    let flush = if invalidate { Flush::CleanAndInvalidate } else { Flush::Clean };
    cmn.call(error, |cmn, _| Ok(cmn.flush(AddressRange::new(base, size), flush)?))
}

/// Starts sending snoops and DVM operations to the RN-F whose node ID is `rnf`. Only an RN-F that
/// does not use the hardware's own handshake needs this.
///
/// # Safety
///
/// The address map and the homes must be up, and the RN-F's caches and TLBs must be
/// empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_enter_coherency(
    cmn: cmn700_handle,
    rnf: u16,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    cmn.call(error, |cmn, _| Ok(unsafe { cmn.enter_coherency(NodeId(rnf)) }?))
}

/// Stops sending snoops and DVM operations to the RN-F whose node ID is `rnf`.
///
/// # Safety
///
/// The RN-F's caches must be clean and off, and must stay so until it enters coherency
/// again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_leave_coherency(
    cmn: cmn700_handle,
    rnf: u16,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    cmn.call(error, |cmn, _| Ok(unsafe { cmn.leave_coherency(NodeId(rnf)) }?))
}

/// Tells the driver that the external RN-SAM with this node ID has power. The RN-SAM gets a copy of
/// the map that is in use, and every later change.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_external_powered_up(
    cmn: cmn700_handle,
    id: u16,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.external_powered_up(NodeId(id))?))
}

/// Tells the driver that the external RN-SAM with this node ID is about to lose power. No later
/// call accesses it until cmn700_external_powered_up.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_external_powering_down(
    cmn: cmn700_handle,
    id: u16,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.external_powering_down(NodeId(id))?))
}

/// A record of which RN-Fs, links and homes are running. cmn700_get_running fills it, and
/// cmn700_resume takes it. It may be copied, and its fields are private to the library.
#[repr(C)]
pub struct cmn700_running {
    pub mark: u32,
    pub details: MaybeUninit<[u64; 6]>,
}

/// The `mark` of a `cmn700_running` that the library has filled.
const FILLED: u32 = 0xc370_0003;

const _: () = assert!(size_of::<Running>() <= size_of::<[u64; 6]>());

impl cmn700_running {
    fn new(running: Running) -> Self {
        let mut details = MaybeUninit::<[u64; 6]>::uninit();
        // SAFETY: the details are large enough, and aligned for anything.
        unsafe { details.as_mut_ptr().cast::<Running>().write(running) };
        Self { mark: FILLED, details }
    }

    fn get(&self) -> Result<&Running, Misuse> {
        // SAFETY: only `new` sets the mark.
        let running = (self.mark == FILLED).then(|| unsafe { &*self.details.as_ptr().cast() });
        running.ok_or(Misuse::NotFilled(Name::Running))
    }
}

fn links_if_any<'s>(
    given: Option<&'s cmn700_links>,
    scratch: &mut Scratch<'s>,
) -> Result<Links<'s>, Misuse> {
    given.map_or(Ok(Links::NONE), |_| links(given, scratch))
}

/// Records in `*running` what cmn700_suspend will stop. Call it before that, so that cmn700_resume
/// can also undo a suspend that fails halfway. `links` must be those that were applied, or null if
/// none were.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_get_running(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    running: Option<&mut MaybeUninit<cmn700_running>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let links = links_if_any(links, &mut scratch.lend())?;
        required(running, Name::Running)?.write(cmn700_running::new(cmn.running(&links)?));
        Ok(())
    })
}

/// Takes the RN-Fs out of coherency, takes the links down, flushes the homes and turns them off.
/// `links` must be those that were applied, or null if none were.
///
/// # Safety
///
/// Until cmn700_resume, nothing may use DRAM or another chip. Every RN-F's caches must be
/// clean and off, and an RN-F that uses the hardware's handshake must have left coherency.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_suspend(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let links = links_if_any(links, &mut scratch.lend())?;
        // SAFETY: the caller's duty is the same.
        Ok(unsafe { cmn.suspend(&links) }?)
    })
}

/// Starts the homes, links and RN-Fs again that `running` records. Links that are `polled` stay
/// down for cmn700_poll_link_up. `links` must be those that were applied, or null if none were.
///
/// # Safety
///
/// The caches and TLBs of the RN-Fs that re-enter coherency must be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_resume(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    running: Option<&cmn700_running>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let links = links_if_any(links, &mut scratch.lend())?;
        let running = required(running, Name::Running)?.get()?;
        // SAFETY: the caller's duty is the same.
        Ok(unsafe { cmn.resume(&links, running) }?)
    })
}
