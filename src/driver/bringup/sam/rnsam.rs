//! One requester's address map: how it was built, how far it has come, and stalling it.
//!
//! The first word of each table is the first to be written and the last to be cleared. So a
//! stalled map whose first words are at reset is known to be untouched, and needs no sweep.

use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Common, SamState, Session, Tables};
use crate::hw::decode::{Format, SamBuild};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::*;

#[derive(Clone, Copy)]
pub(crate) struct Sam {
    pub node: Node,
    pub state: SamState,
    pub build: SamBuild,
}

impl Sam {
    pub fn open(session: &mut Session, node: &Node) -> Self {
        let build = session.memo.sam_build.get().unwrap_or_else(|| read_build(session, node));
        let state = session.memo.sam_state.get().unwrap_or_else(|| read_state(session, node));
        Self { node: *node, state, build }
    }

    pub fn tables(&self) -> Tables {
        Tables::new(self.node, self.is_fresh())
    }

    pub fn is_fresh(&self) -> bool {
        self.state == SamState::Fresh
    }

    pub fn is_built_like(&self, other: &Self) -> bool {
        self.build == other.build
    }

    /// How far a table of `built` entries must be written so that nothing stale follows the `used` ones.
    pub fn extent(&self, used: u16, built: u16) -> u16 {
        if self.is_fresh() { used } else { built }
    }

    /// Refuses more non-hashed ranges than it has slots.
    pub fn check_room(&self, session: &mut Session, ranges: u32) -> Checked {
        session.at_most(
            self.node,
            Setting::NonHashedRanges,
            ranges,
            self.build.non_hashed_slots().into(),
        )
    }

    /// Fails unless the map was `built` with what `setting` needs.
    pub fn require(&self, session: &mut Session, built: bool, setting: Setting) -> Checked {
        if built {
            Ok(())
        } else {
            session.refuse(Error::NotBuilt { node: self.node.id(), setting })
        }
    }

    /// The range of a region whose first register holds `word`, and whose second is at `end`.
    pub fn read_range(
        &self,
        session: &mut Session,
        format: &Format,
        end: u16,
        word: u64,
    ) -> AddressRange {
        let mask = crate::hw::decode::tables::NON_HASHED.address_mask();
        let last = if format.has_ends() { session.read_vector(self.node, end) } else { 0 };
        format.decode(word & mask, (word >> 56) as u8, last & mask)
    }
}

fn read_build(session: &mut Session, &node: &Node) -> SamBuild {
    SamBuild::read(&session.reader(node))
}

fn read_state(session: &mut Session, &node: &Node) -> SamState {
    let (non_hashed, hashed) = (non_hash_mem_region_reg.at(0), sys_cache_grp_region.at(0));
    if session.read(node, rnsam_status).is_set(rnsam_status::nstall_req) {
        SamState::Live
    } else if session.read(node, non_hashed).get() == non_hashed.reset_value(session.revision())
        && session.read(node, hashed).get() == hashed.reset_value(session.revision())
    {
        SamState::Fresh
    } else {
        SamState::Interrupted
    }
}

/// The map that stands for all of them, when something must be looked up.
pub(crate) fn first_sam<'n>(session: &mut Session<'n>) -> Checked<&'n Node> {
    let (node, setting) = (session.mesh.root().id(), Setting::AddressMap);
    next_stored(session, &mut 0)
        .map_or_else(|| session.refuse(Error::NotBuilt { node, setting }), Ok)
}

/// The next map from `cursor` on that can be reached: internal, or external with power.
pub(crate) fn next_sam(session: &crate::driver::engine::Chip, cursor: &mut usize) -> Option<Node> {
    next_stored(session, cursor).copied()
}

/// The same, where it lies in the storage.
pub(super) fn next_stored<'n>(
    session: &crate::driver::engine::Chip<'n>,
    cursor: &mut usize,
) -> Option<&'n Node> {
    let (internal, external) =
        (session.mesh.built(NodeKind::RnSam), session.mesh.built(NodeKind::External));
    loop {
        let index = core::mem::replace(cursor, *cursor + 1);
        let Some(index) = index.checked_sub(internal.len()) else { return internal.get(index) };
        let node = external.get(index)?;
        if session.state.external_sams.contains(index) {
            return Some(node);
        }
    }
}

/// Reads each map's build and state, once in a call.
pub(crate) fn survey(session: &mut Session) {
    if !matches!(session.memo.sam_state, Common::Unseen) {
        return;
    }
    let mut cursor = 0;
    while let Some(node) = next_stored(session, &mut cursor) {
        note(session, node);
    }
    session.memo.unused_from = (session.memo.sam_state.get() == Some(SamState::Fresh)).then_some(0);
}

#[inline(never)]
fn note(session: &mut Session, node: &Node) {
    let (build, state) = (read_build(session, node), read_state(session, node));
    session.memo.sam_build.note(build);
    session.memo.sam_state.note(state);
}

fn open_next(session: &mut Session, cursor: &mut usize) -> Option<Sam> {
    survey(session);
    next_stored(session, cursor).map(|node| Sam::open(session, node))
}

/// Fails with the first map that `check` refuses.
#[inline(always)]
pub(crate) fn check_each(
    session: &mut Session,
    mut check: impl FnMut(&mut Session, &Sam) -> Checked,
) -> Checked {
    let mut cursor = 0;
    while let Some(sam) = &open_next(session, &mut cursor) {
        check(session, sam)?;
    }
    Ok(())
}

/// Runs `program` on each map, stalling only those that it changes, and then releases them all.
/// No changed map is in use before the last is ready.
#[inline(always)]
pub(crate) fn change_each(session: &mut Session, program: impl FnMut(&mut Session, &Sam)) {
    change_and_hold(session, program);
    release_all(session);
}

/// The same, leaving whichever maps it stalls stalled.
#[inline(always)]
pub(crate) fn change_and_hold(session: &mut Session, mut program: impl FnMut(&mut Session, &Sam)) {
    let mut cursor = 0;
    while let Some(sam) = &open_next(session, &mut cursor) {
        stall_before_change(session, sam);
        program(session, sam);
        session.before_change = None;
    }
    session.memo.sam_state = Common::Mixed;
}

pub(crate) fn release_all(session: &mut Session) {
    session.barrier();
    let mut cursor = 0;
    while let Some(node) = next_stored(session, &mut cursor) {
        release(session, *node);
    }
    session.barrier();
    session.memo.sam_state = Common::Shared(SamState::Live);
}

/// Releases the maps if some have been programmed and some are stalled.
pub(crate) fn release_interrupted(session: &mut Session) {
    if !matches!(
        session.memo.sam_state,
        Common::Unseen | Common::Shared(SamState::Fresh | SamState::Live)
    ) {
        release_all(session);
    }
}

/// Stalls a map that is in use before the next change, if there is one.
#[inline(never)]
pub(crate) fn stall_before_change(session: &mut Session, sam: &Sam) {
    session.before_change = (sam.state == SamState::Live).then_some((stall as _, sam.node));
}

/// This runs at the bottom of the deepest calls, where [`Session::set`] would cost 100 bytes of stack.
fn stall(session: &mut Session, node: Node) {
    let stalled = rnsam_status::use_default_node.val(1) + rnsam_status::nstall_req.val(0);
    session.modify(node, rnsam_status, stalled);
    session.barrier();
}

pub(crate) fn release(session: &mut Session, node: Node) {
    session.set(
        node,
        rnsam_status,
        rnsam_status::use_default_node.val(0) + rnsam_status::nstall_req.val(1),
    );
}
