//! The homes' power, flushes, coherency, and suspend and resume.

use core::mem::MaybeUninit;

use cmn700::link::Links;
use cmn700::power::{Cache, Flush, Power};
use cmn700::{AddressRange, NodeId, Running};

use crate::calls::handle::cmn700_handle;
use crate::calls::links::{cmn700_links, links};
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::scratch::Scratch;
use crate::values::{cmn700_switch, required, switch};

/// How much of a home's cache has power.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_cache {
    CMN700_CACHE_DEFAULT,
    CMN700_CACHE_OFF,
    CMN700_CACHE_HALF,
    CMN700_CACHE_FULL,
}

/// The homes' power policy. If only one field is named, the other is full, or on.
#[repr(C)]
pub struct cmn700_power {
    cache: MaybeUninit<cmn700_cache>,
    /// An idle home puts its RAMs in retention by itself.
    dynamic_retention: MaybeUninit<cmn700_switch>,
}

impl cmn700_power {
    pub fn get(&self) -> Result<Option<Power>, Misuse> {
        let cache = choose!(self.cache, Name::PowerCache, cmn700_cache {
            CMN700_CACHE_DEFAULT => None,
            CMN700_CACHE_OFF => Some(Cache::Off),
            CMN700_CACHE_HALF => Some(Cache::Half),
            CMN700_CACHE_FULL => Some(Cache::Full),
        });
        let retention = switch(self.dynamic_retention, Name::PowerDynamicRetention)?;
        Ok((cache.is_some() || retention.is_some()).then_some(Power {
            cache: cache.unwrap_or(Power::FULL.cache),
            dynamic_retention: retention.unwrap_or(Power::FULL.dynamic_retention),
        }))
    }
}

/// Changes every home's power policy, and waits until each has reached it. A policy that is left at
/// zero is the full cache with dynamic retention.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_set_power(
    cmn: cmn700_handle,
    power: Option<&cmn700_power>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        Ok(cmn.set_power(required(power, Name::Power)?.get()?.unwrap_or(Power::FULL))?)
    })
}

/// Writes a range of whole 64-byte lines back from every home. With `invalidate`, no copy stays.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_flush(
    cmn: cmn700_handle,
    base: u64,
    size: u64,
    invalidate: bool,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    let flush = if invalidate { Flush::CleanAndInvalidate } else { Flush::Clean };
    cmn.call(error, |cmn, _| Ok(cmn.flush(AddressRange::new(base, size), flush)?))
}

/// Makes an RN-F that does not use the hardware's handshake receive snoops and DVM operations.
///
/// # Safety
///
/// The address map and the homes must be up, and the RN-F's caches and TLBs must be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_enter_coherency(
    cmn: cmn700_handle,
    rnf: u16,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    cmn.call(error, |cmn, _| Ok(unsafe { cmn.enter_coherency(NodeId(rnf)) }?))
}

/// Stops them.
///
/// # Safety
///
/// The RN-F's caches must be clean and off, and stay so until it enters again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_leave_coherency(
    cmn: cmn700_handle,
    rnf: u16,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    cmn.call(error, |cmn, _| Ok(unsafe { cmn.leave_coherency(NodeId(rnf)) }?))
}

/// Says that an external RN-SAM has power. It gets a copy of the map in use, and every later change.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_external_powered_up(
    cmn: cmn700_handle,
    id: u16,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.external_powered_up(NodeId(id))?))
}

/// Says that it is about to lose power. Nothing accesses it afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_external_powering_down(
    cmn: cmn700_handle,
    id: u16,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.external_powering_down(NodeId(id))?))
}

/// What cmn700_suspend stops and cmn700_resume starts again. It may be copied.
#[repr(C)]
pub struct cmn700_running {
    mark: u32,
    details: MaybeUninit<[u64; 6]>,
}

/// Tells a `cmn700_running` that has been filled.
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

/// Notes what is running. Taken before cmn700_suspend, it also undoes one that fails halfway.
/// In this call and the next two, `links` are those that were applied, or null if none were.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_get_running(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    running: Option<&mut MaybeUninit<cmn700_running>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let links = links_if_any(links, &mut scratch.lend())?;
        required(running, Name::Running)?.write(cmn700_running::new(cmn.running(&links)?));
        Ok(())
    })
}

/// Takes the RN-Fs out of coherency, takes the links down, flushes the homes and turns them off.
///
/// # Safety
///
/// Until it resumes, nothing may use DRAM or another chip. Every RN-F's caches must be clean
/// and off, and one that uses the hardware's handshake must have left coherency.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_suspend(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let links = links_if_any(links, &mut scratch.lend())?;
        // SAFETY: the caller's duty is the same.
        Ok(unsafe { cmn.suspend(&links) }?)
    })
}

/// The reverse, as far as each was `running`. Links that are `polled` stay down.
///
/// # Safety
///
/// The caches and TLBs of those RN-Fs must be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_resume(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    running: Option<&cmn700_running>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let links = links_if_any(links, &mut scratch.lend())?;
        let running = required(running, Name::Running)?.get()?;
        // SAFETY: the caller's duty is the same.
        Ok(unsafe { cmn.resume(&links, running) }?)
    })
}
