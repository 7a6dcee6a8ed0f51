//! The remote ranges in the requesters' maps: there only while their links are up.

use super::{Gateway, Gateways, Links};
use crate::driver::bringup::sam::non_hashed::{self, Entries, Entry, find_remote};
use crate::driver::bringup::sam::rnsam::{self, Sam, first_sam};
use crate::driver::error::Error;
use crate::driver::old::{Checked, SamState, Session};
use crate::hw::mesh::{Mesh, NodeKind};

/// The ranges of the bundles whose gateways are all up.
struct Remote<'a> {
    links: &'a Links<'a>,
    mesh: Mesh<'a>,
    /// The first gateway of each of those bundles.
    leaders: Gateways,
    /// Where they start, in maps whose slots are unused from there on.
    first_slot: u16,
}

impl<'a> Remote<'a> {
    fn of(links: &'a Links<'a>, mesh: Mesh<'a>, up: Gateways) -> Self {
        let leaders =
            links.those(up, |it| links.leads(it) && links.bundle(it).without(up) == Gateways::NONE);
        Self { links, mesh, leaders, first_slot: 0 }
    }

    fn entry(&self, leader: Option<&Gateway>) -> Entry {
        let Some(leader) = leader else { return Entry::EMPTY };
        match self.mesh.numbered(NodeKind::CcgRa, leader.logical_id) {
            Some(agent) => Entry::remote(leader.range, agent.id(), self.links.group_of(leader)),
            None => Entry::EMPTY,
        }
    }

    /// Writes each range where `sam` has it already, or else in the first free slot, and says
    /// whether there was room.
    fn place(&self, session: &mut Session, sam: &Sam) -> bool {
        self.links.among(self.leaders).all(|leader| {
            let slot = find_remote(session, sam, 0, &leader.range)
                .or_else(|| non_hashed::find(session, sam, 0, |held| !held.valid));
            slot.map(|slot| non_hashed::write_one(session, sam, slot, &self.entry(Some(leader))))
                .is_some()
        })
    }

    /// Whether `held` is a remote range, and not one of these.
    fn outdates(&self, held: &Entry, regrouped: bool) -> bool {
        held.is_remote()
            && (regrouped && held.group.is_some()
                || self.links.among(self.leaders).all(|leader| self.entry(Some(leader)) != *held))
    }
}

impl Entries for Remote<'_> {
    fn at(&self, slot: u16) -> Entry {
        self.entry(self.links.among(self.leaders).nth((slot - self.first_slot).into()))
    }
}

impl Links<'_> {
    /// Enters the ranges of the gateways in `up`, where they are not there yet.
    pub(super) fn publish(&self, session: &mut Session, up: Gateways) {
        let remote = &mut Remote::of(self, session.mesh, up);
        if remote.leaders == Gateways::NONE {
            return;
        }
        let mut full = None;
        rnsam::change_each(session, |session, sam| {
            if let Some(first) = session.memo.unused_from {
                // Nothing has been in these slots, so there is nothing to look for.
                remote.first_slot = first;
                non_hashed::write(session, sam, first..first + self.count(remote.leaders), remote);
            } else if !remote.place(session, sam) {
                full = Some(sam.node.id());
            }
            self.write_groups(session, &sam.node);
        });
        session.memo.unused_from = None;
        // Only now, since a failure would leave the maps stalled.
        if let Some(node) = full {
            session.fail(Error::NoFreeSlot { node });
        }
    }

    /// After an interrupted call only some maps may have the ranges of the gateways in `up`. This
    /// gives them to the others too, before any is released.
    pub(super) fn even_out(&self, session: &mut Session, up: Gateways) {
        if session.memo.sam_state.get().is_none() {
            let remote = &Remote::of(self, session.mesh, up);
            rnsam::change_and_hold(session, |session, sam| {
                // A table that is full may yet get room, and `publish` reports it if not.
                if remote.leaders != Gateways::NONE && remote.place(session, sam) {
                    self.write_groups(session, &sam.node);
                }
            });
        }
    }

    /// After an interrupted call, removes whatever is not the range of a gateway in `up`.
    pub(super) fn clear_up(&self, session: &mut Session, up: Gateways) {
        if session.memo.sam_state.get() != Some(SamState::Live) {
            self.withdraw(session, Gateways::ALL.without(up));
        }
    }

    /// Removes the ranges of the `chosen` gateways, and leaves no map stalled.
    pub(super) fn withdraw(&self, session: &mut Session, chosen: Gateways) {
        let others = Gateways::ALL.without(chosen);
        self.withdraw_all_but(session, others);
        let up = self.up(session, others);
        self.even_out(session, up);
        rnsam::release_interrupted(session);
    }

    /// Removes every remote range but those of the gateways in `kept`. Maps that were not all in
    /// use may be half programmed, so those are left stalled.
    pub(super) fn withdraw_all_but(&self, session: &mut Session, kept: Gateways) {
        rnsam::survey(session);
        let state = session.memo.sam_state.get();
        if state == Some(SamState::Fresh) {
            return;
        }
        let kept = &Remote::of(self, session.mesh, kept);
        rnsam::change_and_hold(session, |session, sam| {
            let regrouped = self.regroups(session, sam);
            non_hashed::sweep(session, sam, 0, |held| kept.outdates(held, regrouped));
        });
        if state == Some(SamState::Live) {
            rnsam::release_all(session);
        }
    }

    /// Whether a map that is in use holds a remote range that the table does not.
    pub(super) fn withdraws_live_range(&self, session: &mut Session) -> Checked<bool> {
        let first = first_sam(session)?;
        let first = &Sam::open(session, first);
        let (kept, regrouped) =
            (&Remote::of(self, session.mesh, Gateways::ALL), self.regroups(session, first));
        Ok(first.state == SamState::Live
            && non_hashed::find(session, first, 0, |held| kept.outdates(held, regrouped)).is_some())
    }

    fn regroups(&self, session: &mut Session, sam: &Sam) -> bool {
        session.would_change(|session| self.write_groups(session, &sam.node))
    }
}

/// Whether the first map holds `gateway`'s range, as it may if other firmware entered it early.
pub(super) fn is_published(session: &mut Session, gateway: &Gateway) -> Checked<bool> {
    let first = first_sam(session)?;
    let first = &Sam::open(session, first);
    Ok(find_remote(session, first, 0, &gateway.range).is_some())
}
