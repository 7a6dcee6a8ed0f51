//! The steps by which a link comes up and goes down.
//!
//! The registers say how far a link has come, so each call takes it as far as it can from
//! wherever it is, also after a restart, and returns what it then waits for.

use crate::driver::error::{Error, Step};
use crate::driver::old::{Checked, Session};
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_cxprtcl_link_ctl as ha_control, por_ccg_ha_cxprtcl_link_status as ha_status,
};
use crate::hw::regs::ccg_la::{
    por_ccla_ull_ctl as direct_control, por_ccla_ull_status as direct_status,
};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_ccprtcl_link_status as status,
};
use crate::hw::regs::{Field, FieldValue, Value, alike};

/// Both agents go through the same code, as the request agent's registers.
const _: () = {
    assert!(
        ha_control.at(0).offset() == control.at(0).offset()
            && ha_status.at(0).offset() == status.at(0).offset()
    );
    assert!(
        alike(ha_control::link_en, control::link_en)
            && alike(ha_control::link_req, control::link_req)
    );
    assert!(
        alike(ha_control::link_up, control::link_up)
            && alike(ha_control::smp_mode_en, control::smp_mode_en)
    );
    assert!(
        alike(ha_status::link_ack, status::link_ack)
            && alike(ha_status::link_down, status::link_down)
    );
    assert!(alike(ha_control::snoopdomain_req, control::dvmdomain_req));
    assert!(alike(ha_status::snoopdomain_ack, status::dvmdomain_ack));
};

/// The nodes of one gateway.
#[derive(Clone, Copy)]
pub(super) struct Agents<'n> {
    pub request: &'n Node,
    pub home: &'n Node,
    /// It may be outside the mesh's reach, and only a direct link needs it.
    pub link: Option<&'n Node>,
}

/// `Err` holds the step that has yet to complete.
pub(super) type Progress = Result<(), Step>;

impl<'n> Agents<'n> {
    pub fn of(mesh: &Mesh<'n>, logical_id: u16) -> Option<Self> {
        let find = |kind| mesh.numbered(kind, logical_id);
        Some(Self {
            request: find(NodeKind::CcgRa)?,
            home: find(NodeKind::CcgHa)?,
            link: find(NodeKind::CcgLa),
        })
    }

    pub fn require(session: &mut Session<'n>, logical_id: u16) -> Checked<Self> {
        if let Some(agents) = Self::of(&session.mesh, logical_id) {
            return Ok(agents);
        }
        let has_request = session.mesh.numbered(NodeKind::CcgRa, logical_id).is_some();
        let kind = if has_request { NodeKind::CcgHa } else { NodeKind::CcgRa };
        session.refuse(Error::NoSuchTarget { kind, logical_id })
    }

    /// Whether the link has been started, in either agent, and has not finished going down.
    pub fn is_enabled(&self, session: &mut Session) -> bool {
        control_of(session, self.request).is_set(control::link_en)
            || control_of(session, self.home).is_set(control::link_en)
    }

    /// Whether the link agent has been joined straight to the far one.
    pub fn is_direct(&self, session: &mut Session) -> bool {
        let joined = direct_control::ull_to_ull_en;
        self.link.is_some_and(|&link| session.read(link, direct_control).is_set(joined))
    }

    /// Whether the last request of coming up stands, whatever its answer.
    pub fn is_fully_requested(&self, session: &mut Session, smp: bool) -> bool {
        control_of(session, if smp { self.request } else { self.home })
            .is_set(control::dvmdomain_req)
    }

    /// Whether every step of coming up has been taken and answered.
    pub fn is_up(&self, session: &mut Session, smp: bool) -> bool {
        let mut progress = Ok(());
        !session.would_change(|session| progress = self.come_up(session, smp, false))
            && progress.is_ok()
    }

    /// Sets or clears the control at bit `shift` in both agents.
    pub fn set_both(&self, session: &mut Session, shift: usize, on: bool) {
        set_control(session, self.request, shift, on);
        set_control(session, self.home, shift, on);
    }

    pub fn come_up(&self, session: &mut Session, smp: bool, direct: bool) -> Progress {
        if let Some(&link) = self.link.filter(|_| direct) {
            session.set(link, direct_control, direct_control::ull_to_ull_en.val(1));
            session.set(link, direct_control, direct_control::send_vd_init.val(1));
            let running = direct_status::tx_ull_state.val(1) + direct_status::rx_ull_state.val(1);
            if !session.read(link, direct_status).matches_all(running) {
                return Err(Step::DirectLink);
            }
        }
        self.set_both(session, control::link_en.shift, true);
        prepare_request(session, self.request)?;
        prepare_request(session, self.home)?;
        self.set_both(session, control::link_req.shift, true);
        shows(session, self.request, ANSWERED, Step::LinkRequest)?;
        shows(session, self.home, ANSWERED, Step::LinkRequest)?;
        self.set_both(session, control::link_up.shift, true);
        set_domain(session, self.home, true, Step::EnterSnoopDomain)?;
        if smp { set_domain(session, self.request, true, Step::EnterDvmDomain) } else { Ok(()) }
    }

    pub fn go_down(&self, session: &mut Session) -> Progress {
        set_domain(session, self.request, false, Step::LeaveDvmDomain)?;
        set_domain(session, self.home, false, Step::LeaveSnoopDomain)?;
        shows(
            session,
            self.request,
            status::ot_cbkwr.val(0) + status::ot_early_comp.val(0),
            Step::LinkDrain,
        )?;
        self.set_both(session, control::link_req.shift, false);
        shows(session, self.request, DOWN, Step::LinkDown)?;
        shows(session, self.home, DOWN, Step::LinkDown)?;
        self.set_both(session, control::link_up.shift, false);
        self.set_both(session, control::link_en.shift, false);
        Ok(())
    }
}

/// The error for a wait that has run out at `step`, in the gateway with this request agent.
pub(super) fn stuck_at(session: &Session, agent: &Node, step: Step) -> Error {
    let (gateway, node) = (agent.logical_id(), agent.id());
    if session.verifying {
        Error::NotReached { node, step }
    } else {
        Error::LinkTimedOut { gateway, node, step }
    }
}

pub(super) fn control_of(session: &mut Session, agent: &Node) -> Value<control::Register> {
    session.read(*agent, control.at(0))
}

fn status_of(session: &mut Session, agent: &Node) -> Value<status::Register> {
    session.read(*agent, status.at(0))
}

fn set_control(session: &mut Session, agent: &Node, shift: usize, on: bool) {
    session.set_bits(*agent, control.at(0), Field::new(1, shift), 1, on.into());
}

/// An agent that has yet to request the link must first show that it is down.
fn prepare_request(session: &mut Session, agent: &Node) -> Progress {
    let asked = control_of(session, agent);
    if !asked.is_set(control::link_req) {
        shows(session, agent, DOWN, Step::LinkEnable)?;
        // Still set if going down was cut short.
        if asked.is_set(control::link_up) {
            set_control(session, agent, control::link_up.shift, false);
        }
    }
    Ok(())
}

const DOWN: FieldValue<status::Register> = answer(status::link_down.val(1));
const ANSWERED: FieldValue<status::Register> = answer(status::link_ack.val(1));

/// A status in which, of `link_ack` and `link_down`, just `set` is.
const fn answer(set: FieldValue<status::Register>) -> FieldValue<status::Register> {
    FieldValue::<status::Register>::new(
        status::link_ack.val(1).mask() | status::link_down.val(1).mask(),
        0,
        set.value,
    )
}

#[inline(always)]
fn shows(
    session: &mut Session,
    agent: &Node,
    wanted: FieldValue<status::Register>,
    step: Step,
) -> Progress {
    if status_of(session, agent).matches_all(wanted) { Ok(()) } else { Err(step) }
}

/// The DVM domain in a request agent, or the snoop domain in a home agent.
fn set_domain(session: &mut Session, agent: &Node, member: bool, step: Step) -> Progress {
    set_control(session, agent, control::dvmdomain_req.shift, member);
    shows(session, agent, status::dvmdomain_ack.val(member.into()), step)
}
