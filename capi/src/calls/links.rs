//! The links between chips: their settings, and taking one up or down.

use core::mem::MaybeUninit;

use cmn700::link::{Gateway, LinkState, Links};
use cmn700::{AddressRange, Step};

use crate::calls::handle::cmn700_handle;
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, required};

/// A gateway (CCG), and what lies behind its link 0.
#[repr(C)]
pub struct cmn700_gateway {
    logical_id: u16,
    /// The system-wide IDs of its home agent, and of the one at the far end.
    haid: u16,
    remote_haid: u16,
    remote_chip: u8,
    /// The addresses behind it, with no chip offset added. For several ranges, list it once for each.
    base: u64,
    size: u64,
    /// The far end is not a chip of the same coherent system, and takes no DVM operations.
    not_smp: bool,
    /// No controller lies between the two link agents.
    direct_link: bool,
    /// The gateways to one chip that say this have the same ranges, and share the snoops.
    aggregated: bool,
}

impl cmn700_gateway {
    fn get(&self) -> Gateway {
        let range = AddressRange::new(self.base, self.size);
        Gateway {
            haid: self.haid,
            remote_haid: self.remote_haid,
            smp: !self.not_smp,
            direct_link: self.direct_link,
            aggregated: self.aggregated,
            ..Gateway::new(self.logical_id, self.remote_chip, range)
        }
    }
}

/// All of a chip's links, for r1 and r3. It replaces the old table of gateways.
#[repr(C)]
pub struct cmn700_links {
    /// This chip's number, and how many there are.
    chip: u8,
    chips: u8,
    gateways: cmn700_list<cmn700_gateway>,
    /// Leaves the links for cmn700_poll_link_up, instead of waiting for them.
    polled: bool,
}

pub fn links<'s>(
    links: Option<&'s cmn700_links>,
    scratch: &mut Scratch<'s>,
) -> Result<Links<'s>, Misuse> {
    let &cmn700_links { chip, chips, ref gateways, polled } = required(links, Name::Links)?;
    let gateways =
        scratch.convert(gateways.all(Name::Gateways)?, |gateway, _| Ok(gateway.get()))?;
    Ok(Links { chip, chips, gateways, polled })
}

/// How far a polled link has come. At a meeting, poll again only once the chip at the far end has
/// come to the same one. No register shows that, so the chips must tell each other.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_link_state {
    CMN700_LINK_DONE,
    /// Poll again.
    CMN700_LINK_WAITING,
    /// This end has enabled its direct link.
    CMN700_LINK_MEET_DIRECT,
    /// This end has had its link request answered.
    CMN700_LINK_MEET_ANSWERED,
    /// This end shows that the link is down.
    CMN700_LINK_MEET_DOWN,
}

impl From<LinkState> for cmn700_link_state {
    fn from(state: LinkState) -> Self {
        match state {
            LinkState::Done => Self::CMN700_LINK_DONE,
            LinkState::Waiting(Step::FarEndDirect) => Self::CMN700_LINK_MEET_DIRECT,
            LinkState::Waiting(Step::FarEndAnswered) => Self::CMN700_LINK_MEET_ANSWERED,
            LinkState::Waiting(Step::FarEndDown) => Self::CMN700_LINK_MEET_DOWN,
            LinkState::Waiting(_) => Self::CMN700_LINK_WAITING,
        }
    }
}

/// Takes a link as far up as it can go without waiting. Once it is up, its range enters the map.
/// `links` are those that were applied, and `gateway` is the logical ID of one of them.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_poll_link_up(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    gateway: u16,
    state: Option<&mut MaybeUninit<cmn700_link_state>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let (links, state) =
            (self::links(links, &mut scratch.lend())?, required(state, Name::State)?);
        state.write(cmn.poll_link_up(&links, gateway)?.into());
        Ok(())
    })
}

/// Withdraws a link's range, and takes the link as far down as it can go without waiting.
///
/// # Safety
///
/// Neither chip may use the other's memory through it again, or hold any in a cache.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_poll_link_down(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    gateway: u16,
    state: Option<&mut MaybeUninit<cmn700_link_state>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let (links, state) =
            (self::links(links, &mut scratch.lend())?, required(state, Name::State)?);
        // SAFETY: the caller's duty is the same.
        state.write(unsafe { cmn.poll_link_down(&links, gateway) }?.into());
        Ok(())
    })
}

/// Withdraws a link's range, takes the link down and waits for that.
///
/// # Safety
///
/// As for cmn700_poll_link_down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_link_down(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    gateway: u16,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let links = self::links(links, &mut scratch.lend())?;
        // SAFETY: the caller's duty is the same.
        Ok(unsafe { cmn.link_down(&links, gateway) }?)
    })
}
