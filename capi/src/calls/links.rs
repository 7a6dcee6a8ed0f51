//! The links between chips: their settings, and taking one up or down.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::link::{Gateway, LinkState, Links};
use cmn700::{AddressRange, Step};

use crate::calls::handle::cmn700_handle;
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, cmn700_optional, flag, required};

/// A gateway (CCG), and one range of addresses behind its link 0. For several ranges, list the
/// gateway once for each, with the other fields alike.
#[repr(C)]
pub struct cmn700_gateway {
    /// The gateway's number among this chip's gateways.
    pub logical_id: u16,
    /// The ID by which the other chips know this gateway's home agent.
    pub haid: u16,
    /// The ID of the home agent at the far end of the link.
    pub remote_haid: u16,
    /// The number of the chip at the far end.
    pub remote_chip: u8,
    /// The start of the range. It is a system address, so the map's `offset` is not added.
    pub base: u64,
    pub size: u64,
    /// Whether the far end is a chip of the same coherent system, which also takes DVM operations.
    /// By default it is.
    pub smp: cmn700_optional<bool>,
    /// True if the two link agents are wired to each other, with no controller between them.
    pub direct_link: MaybeUninit<bool>,
    /// True if this gateway shares the traffic to its chip with others. All those gateways must set
    /// this, and have the same ranges.
    pub aggregated: MaybeUninit<bool>,
}

impl cmn700_gateway {
    fn get(&self) -> Result<Gateway, Misuse> {
        let range = AddressRange::new(self.base, self.size);
        let plain = Gateway::new(self.logical_id, self.remote_chip, range);
        Ok(Gateway {
            haid: self.haid,
            remote_haid: self.remote_haid,
            smp: self.smp.get(Name::Smp)?.unwrap_or(plain.smp),
            direct_link: flag(self.direct_link),
            aggregated: flag(self.aggregated),
            ..plain
        })
    }
}

/// All of a chip's links to other chips. It replaces the mesh's whole table of gateways.
#[repr(C)]
pub struct cmn700_links {
    /// This chip's number, from 0.
    pub chip: u8,
    /// How many chips the system has.
    pub chips: u8,
    /// Every gateway that is in use. If the list is left out, none is.
    pub gateways: cmn700_list<cmn700_gateway>,
    /// If true, the links are left down for cmn700_poll_link_up, and no call waits for them.
    pub polled: MaybeUninit<bool>,
}

/// Converts the links, which must not be null.
pub fn links<'s>(
    links: Option<&'s cmn700_links>,
    scratch: &mut Scratch<'s>,
) -> Result<Links<'s>, Misuse> {
    let &cmn700_links { chip, chips, ref gateways, polled } = required(links, Name::Links)?;
    let gateways = scratch.convert(gateways.all(Name::Gateways)?, |gateway, _| gateway.get())?;
    Ok(Links { chip, chips, gateways, polled: flag(polled) })
}

/// How far a polled link has come. Each MEET state is a point at which the two chips must meet:
/// poll again only once the chip at the far end has reached the same state. No register shows that,
/// so the chips must tell each other by some other means.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_link_state {
    /// The link is up, or down, as was asked.
    CMN700_LINK_DONE,
    /// The hardware has not answered yet. Poll again.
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

/// Takes a link as far up as it can go without waiting, and sets `*state`. Once the link is up, its
/// ranges enter the address map. `links` must be those that were applied, and `gateway` is the
/// logical ID of one of their gateways.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_poll_link_up(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    gateway: u16,
    state: Option<&mut MaybeUninit<cmn700_link_state>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let (links, state) =
            (self::links(links, &mut scratch.lend())?, required(state, Name::State)?);
        state.write(cmn.poll_link_up(&links, gateway)?.into());
        Ok(())
    })
}

/// Takes a link's ranges out of the address map, takes the link as far down as it can go without
/// waiting, and sets `*state`. `links` must be those that were applied, and `gateway` is the
/// logical ID of one of their gateways.
///
/// # Safety
///
/// Neither chip may use the other's memory through this link again, or hold any of that
/// memory in a cache.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_poll_link_down(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    gateway: u16,
    state: Option<&mut MaybeUninit<cmn700_link_state>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let (links, state) =
            (self::links(links, &mut scratch.lend())?, required(state, Name::State)?);
        // SAFETY: the caller's duty is the same.
        state.write(unsafe { cmn.poll_link_down(&links, gateway) }?.into());
        Ok(())
    })
}

/// Takes a link's ranges out of the address map, takes the link down, and waits until it is down.
/// `links` must be those that were applied, and `gateway` is the logical ID of one of their
/// gateways.
///
/// # Safety
///
/// Neither chip may use the other's memory through this link again, or hold any of that
/// memory in a cache.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_link_down(
    cmn: cmn700_handle,
    links: Option<&cmn700_links>,
    gateway: u16,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let links = self::links(links, &mut scratch.lend())?;
        // SAFETY: the caller's duty is the same.
        Ok(unsafe { cmn.link_down(&links, gateway) }?)
    })
}
