//! One requester's address map: how it was built, how far it has come, and stalling it.
//!
//! The first word of each table is the first to be written and the last to be cleared. So a
//! stalled map whose first words are at reset is known to be untouched, and needs no sweep.

use super::format::Format;
use crate::driver::{Common, SamState, Session, Tables};
use crate::error::{Error, Setting};
use crate::mesh::{Node, NodeKind};
use crate::regs::rnsam::*;
use crate::regs::{Revision, Value};

#[derive(Clone, Copy)]
pub(crate) struct Sam {
    pub node: Node,
    pub state: SamState,
    pub info: Value<por_rnsam_unit_info::Register>,
    pub info1: Value<por_rnsam_unit_info1::Register>,
}

/// What is done to each map in turn.
pub(crate) type Visit<'f, T = ()> = &'f mut dyn FnMut(&mut Session, &Sam) -> T;

impl Sam {
    pub fn open(session: &mut Session, node: Node) -> Self {
        let [info, info1] =
            session.memo.sam_build.get().unwrap_or_else(|| read_build(session, node));
        let state = session.memo.sam_state.get().unwrap_or_else(|| read_state(session, node));
        Self { node, state, info: Value::new(info), info1: Value::new(info1) }
    }

    /// The map that stands for all of them, when something must be looked up.
    pub fn first(session: &mut Session) -> Result<Self, Error> {
        let missing =
            Error::NotBuilt { node: session.mesh.root().id(), setting: Setting::AddressMap };
        let node = next_sam(session, &mut 0).ok_or(missing)?;
        Ok(Self::open(session, node))
    }

    pub fn is_fresh(&self) -> bool {
        self.state == SamState::Fresh
    }

    pub fn is_built_like(&self, other: &Self) -> bool {
        (self.info.get(), self.info1.get()) == (other.info.get(), other.info1.get())
    }

    pub fn tables(&self) -> Tables {
        Tables { node: self.node, fresh: self.is_fresh() }
    }

    /// How far a table of `built` entries must be written so that nothing stale follows the `used` ones.
    pub fn extent(&self, used: u16, built: u16) -> u16 {
        if self.is_fresh() { used } else { built }
    }

    pub fn non_hashed_slots(&self) -> u16 {
        (self.info.read(por_rnsam_unit_info::num_non_hash_group) as u16)
            .min(non_hash_mem_region_reg.len(Revision::R1))
    }

    /// The error for one non-hashed range too many.
    pub fn full(&self) -> Error {
        let max = self.non_hashed_slots().into();
        Error::OutOfRange {
            node: self.node.id(),
            setting: Setting::NonHashedRanges,
            value: max + 1,
            min: 0,
            max,
        }
    }

    pub fn groups(&self) -> u16 {
        (self.info.read(por_rnsam_unit_info::num_htg) as u16)
            .min(sys_cache_grp_region.len(Revision::R1))
    }

    pub fn member_slots(&self) -> u16 {
        (self.info.read(por_rnsam_unit_info::num_hnf) as u16)
            .min(4 * sys_cache_grp_hn_nodeid_reg.len(Revision::R1))
    }

    pub fn non_hashed_format(&self) -> Format {
        let has_ends = self.info.is_set(por_rnsam_unit_info::nonhash_range_comp_en);
        Format::new(has_ends, self.info1.read(por_rnsam_unit_info1::nonhash_rcomp_lsb), 16)
    }

    pub fn hashed_format(&self) -> Format {
        let has_ends = self.info.is_set(por_rnsam_unit_info::htg_range_comp_en);
        Format::new(has_ends, self.info1.read(por_rnsam_unit_info1::htg_rcomp_lsb), 16)
    }

    /// Fails unless the map was `built` with what `setting` needs.
    pub fn require(&self, built: bool, setting: Setting) -> Result<(), Error> {
        if built { Ok(()) } else { Err(Error::NotBuilt { node: self.node.id(), setting }) }
    }
}

fn read_build(session: &mut Session, node: Node) -> [u64; 2] {
    [session.read(node, por_rnsam_unit_info).get(), session.read(node, por_rnsam_unit_info1).get()]
}

fn read_state(session: &mut Session, node: Node) -> SamState {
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

/// The next map from `cursor` on that can be reached: internal, or external with power.
pub(crate) fn next_sam(session: &Session, cursor: &mut usize) -> Option<Node> {
    let (internal, external) =
        (session.mesh.built(NodeKind::RnSam), session.mesh.built(NodeKind::External));
    loop {
        let index = core::mem::replace(cursor, *cursor + 1);
        let Some(index) = index.checked_sub(internal.len()) else {
            return internal.get(index).copied();
        };
        let node = external.get(index)?;
        if session.state.external_sams.contains(index) {
            return Some(node.identified_as(NodeKind::RnSam));
        }
    }
}

/// Reads each map's build and state, once in a call.
pub(crate) fn survey(session: &mut Session) {
    if !matches!(session.memo.sam_state, Common::Unseen) {
        return;
    }
    let mut cursor = 0;
    while let Some(node) = next_sam(session, &mut cursor) {
        let (build, state) = (read_build(session, node), read_state(session, node));
        session.memo.sam_build.note(build);
        session.memo.sam_state.note(state);
    }
    session.memo.unused_from = (session.memo.sam_state.get() == Some(SamState::Fresh)).then_some(0);
}

/// Fails with the first map that `check` refuses.
pub(crate) fn check_each(
    session: &mut Session,
    check: Visit<Result<(), Error>>,
) -> Result<(), Error> {
    survey(session);
    let mut cursor = 0;
    while let Some(node) = next_sam(session, &mut cursor) {
        let sam = Sam::open(session, node);
        check(session, &sam)?;
    }
    Ok(())
}

/// Runs `program` on each map, stalling only those that it changes, and then releases them all.
/// No changed map is in use before the last is ready.
pub(crate) fn change_each(session: &mut Session, program: Visit) {
    change_and_hold(session, program);
    release_all(session);
}

/// The same, leaving whichever maps it stalls stalled.
pub(crate) fn change_and_hold(session: &mut Session, program: Visit) {
    survey(session);
    let mut cursor = 0;
    while let Some(node) = next_sam(session, &mut cursor) {
        let sam = Sam::open(session, node);
        change(session, &sam, program);
    }
    session.memo.sam_state = Common::Mixed;
}

pub(crate) fn release_all(session: &mut Session) {
    session.barrier();
    let mut cursor = 0;
    while let Some(node) = next_sam(session, &mut cursor) {
        release(session, node);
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

/// Runs `program` on one map, and stalls it before the first change, if there is one.
pub(super) fn change(session: &mut Session, sam: &Sam, program: Visit) {
    session.before_change = (sam.state == SamState::Live).then_some(stall as _);
    program(session, sam);
    session.before_change = None;
}

fn stall(session: &mut Session, node: Node) {
    session.set(
        node,
        rnsam_status,
        rnsam_status::use_default_node.val(1) + rnsam_status::nstall_req.val(0),
    );
    session.barrier();
}

pub(super) fn release(session: &mut Session, node: Node) {
    session.set(
        node,
        rnsam_status,
        rnsam_status::use_default_node.val(0) + rnsam_status::nstall_req.val(1),
    );
}
