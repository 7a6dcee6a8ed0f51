//! The remote ranges in the requesters' maps: there only while their links are up.

use super::{Gateway, Gateways, Links};
use crate::driver::{SamState, Session};
use crate::error::{Error, Setting};
use crate::mesh::{Mesh, NodeKind};
use crate::sam::non_hashed::{self, Entry};
use crate::sam::rnsam::{self, Sam, change_each};

impl Links<'_> {
    /// The entry for each bundle whose gateways are all in `up`.
    fn entries(&self, mesh: Mesh, up: Gateways) -> impl Iterator<Item = Entry> {
        let is_up = move |gateway: &Gateway| {
            self.among(up).any(|(_, it)| it.logical_id == gateway.logical_id)
        };
        self.gateways
            .iter()
            .filter(move |it| self.leads(it) && self.bundle(it).all(is_up))
            .filter_map(move |gateway| {
                let agent = mesh.find_logical(NodeKind::CcgRa, gateway.logical_id)?;
                Some(Entry::remote(gateway.range, agent.id(), self.group_of(gateway)))
            })
    }

    /// Enters the ranges of the gateways in `up`, where they are not there yet.
    pub(super) fn publish(&self, session: &mut Session, up: Gateways) {
        let mesh = session.mesh;
        let count = self.entries(mesh, up).count() as u16;
        if count == 0 {
            return;
        }
        change_each(session, &mut |session, sam| {
            if let Some(first) = session.memo.unused_from {
                // Nothing has been in these slots, so there is nothing to look for.
                non_hashed::write(session, sam, first..first + count, &|slot| {
                    self.entries(mesh, up).nth((slot - first).into())
                });
            } else if !self.entries(mesh, up).all(|entry| place(session, sam, entry)) {
                session.fail(sam.full());
            }
            self.write_groups(session, sam.node);
        });
        session.memo.unused_from = None;
    }

    /// After an interrupted call only some maps may have the ranges of the gateways in `up`. This
    /// gives them to the others too, before any is released.
    pub(super) fn even_out(&self, session: &mut Session, up: Gateways) {
        if session.memo.sam_state.get().is_none() {
            rnsam::change_and_hold(session, &mut |session, sam| {
                // A table that is full may yet get room, and `publish` reports it if not.
                let mut entries = self.entries(session.mesh, up).peekable();
                if entries.peek().is_some() && entries.all(|entry| place(session, sam, entry)) {
                    self.write_groups(session, sam.node);
                }
            });
        }
    }

    /// Removes the ranges of the `chosen` gateways, and leaves no map stalled.
    pub(super) fn withdraw(&self, session: &mut Session, chosen: Gateways) {
        self.withdraw_all_but(session, chosen.complement());
        rnsam::release_interrupted(session);
    }

    /// Removes every remote range but those of the gateways in `kept`. Maps that were not all in
    /// use may be half programmed, so those are left stalled.
    pub(super) fn withdraw_all_but(&self, session: &mut Session, kept: Gateways) {
        rnsam::survey(session);
        let change = match session.memo.sam_state.get() {
            Some(SamState::Fresh) => return,
            Some(SamState::Live) => change_each,
            _ => rnsam::change_and_hold,
        };
        change(session, &mut |session, sam| {
            let (mesh, regrouped) = (session.mesh, self.regroups(session, sam));
            non_hashed::sweep(session, sam, 0, &|entry| {
                self.is_stale(mesh, kept, regrouped, entry)
            });
        });
    }

    /// Refuses to withdraw a range from a map that is in use.
    pub(super) fn keep_live_ranges(&self, session: &mut Session) -> Result<(), Error> {
        let first = Sam::first(session)?;
        let (mesh, regrouped) = (session.mesh, self.regroups(session, &first));
        let stale = |entry| self.is_stale(mesh, Gateways::FULL, regrouped, entry);
        match first.state == SamState::Live
            && non_hashed::find(session, &first, 0, &stale).is_some()
        {
            true => Err(Error::WouldRemap(Setting::Gateway)),
            false => Ok(()),
        }
    }

    fn regroups(&self, session: &mut Session, sam: &Sam) -> bool {
        session.would_change(&mut |session| self.write_groups(session, sam.node))
    }

    /// Whether `entry` is a remote range, and not one of those of the gateways in `kept`.
    fn is_stale(&self, mesh: Mesh, kept: Gateways, regrouped: bool, entry: Option<Entry>) -> bool {
        let remote = entry.filter(Entry::is_remote);
        remote.is_some_and(|entry| {
            regrouped && entry.group.is_some() || self.entries(mesh, kept).all(|it| it != entry)
        })
    }
}

/// Whether any map may still hold `gateway`'s range.
pub(super) fn may_be_published(session: &mut Session, gateway: &Gateway) -> Result<bool, Error> {
    let first = Sam::first(session)?;
    Ok(first.state == SamState::Interrupted
        || slot_of(session, &first, gateway.range.base).is_some())
}

fn slot_of(session: &mut Session, sam: &Sam, base: u64) -> Option<u16> {
    non_hashed::find(session, sam, 0, &|held| {
        held.is_some_and(|held| held.is_remote() && held.range.base == base)
    })
}

/// Writes `entry` where the map has its range already, or else in the first free slot, and says
/// whether there was one.
fn place(session: &mut Session, sam: &Sam, entry: Entry) -> bool {
    let slot = slot_of(session, sam, entry.range.base)
        .or_else(|| non_hashed::find(session, sam, 0, &|held| held.is_none()));
    slot.map(|slot| non_hashed::write(session, sam, slot..slot + 1, &|_| Some(entry))).is_some()
}
