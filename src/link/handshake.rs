//! The steps by which a link comes up and goes down.
//!
//! The registers say how far a link has come, so each call takes it as far as it can from
//! wherever it is, also after a restart, and returns what it then waits for.

use crate::driver::Session;
use crate::error::{Error, Step};
use crate::mesh::{Mesh, Node, NodeKind};
use crate::regs::ccg_ha::{
    por_ccg_ha_cxprtcl_link_ctl as ha_control, por_ccg_ha_cxprtcl_link_status as ha_status,
};
use crate::regs::ccg_la::{
    por_ccla_ull_ctl as direct_control, por_ccla_ull_status as direct_status,
};
use crate::regs::ccg_ra::{
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_ccprtcl_link_status as status,
};
use crate::regs::{FieldValue, Value};

/// Both agents go through the same code, as the request agent's registers.
const _: () = {
    assert!(
        ha_control.at(0).offset() == control.at(0).offset()
            && ha_status.at(0).offset() == status.at(0).offset()
    );
    assert!(
        ha_control::link_en.shift == control::link_en.shift
            && ha_control::link_req.shift == control::link_req.shift
    );
    assert!(
        ha_control::link_up.shift == control::link_up.shift
            && ha_control::smp_mode_en.shift == control::smp_mode_en.shift
    );
    assert!(
        ha_status::link_ack.shift == status::link_ack.shift
            && ha_status::link_down.shift == status::link_down.shift
    );
    assert!(ha_control::snoopdomain_req.shift == control::dvmdomain_req.shift);
    assert!(ha_status::snoopdomain_ack.shift == status::dvmdomain_ack.shift);
};

/// The nodes of one gateway.
#[derive(Clone, Copy)]
pub(super) struct Agents {
    pub request: Node,
    pub home: Node,
    /// It may be outside the mesh's reach, and only a direct link needs it.
    pub link: Option<Node>,
}

/// `Err` holds the step that has yet to complete.
pub(super) type Progress = Result<(), Step>;

impl Agents {
    pub fn of(mesh: Mesh, logical_id: u16) -> Result<Self, Error> {
        let find = |kind| {
            mesh.find_logical(kind, logical_id).ok_or(Error::NoSuchTarget { kind, logical_id })
        };
        Ok(Self {
            request: find(NodeKind::CcgRa)?,
            home: find(NodeKind::CcgHa)?,
            link: find(NodeKind::CcgLa).ok(),
        })
    }

    pub fn control(self, session: &mut Session) -> Value<control::Register> {
        session.read(self.request, control.at(0))
    }

    /// Whether the link has been started, in either agent, and has not finished going down.
    pub fn is_enabled(self, session: &mut Session) -> bool {
        [self.request, self.home]
            .into_iter()
            .any(|agent| session.read(agent, control.at(0)).is_set(control::link_en))
    }

    /// Whether every step of coming up has been taken and answered.
    pub fn is_up(self, session: &mut Session, smp: bool) -> bool {
        let mut progress = Ok(());
        !session.would_change(&mut |session| progress = self.come_up(session, smp, false))
            && progress.is_ok()
    }

    /// The error for a wait that has run out at `step`.
    pub fn stuck_at(self, session: &Session, step: Step) -> Error {
        let (gateway, node) = (self.request.logical_id(), self.request.id());
        if session.verifying {
            Error::NotReached { node, step }
        } else {
            Error::LinkTimedOut { gateway, node, step }
        }
    }

    pub fn set_both(self, session: &mut Session, fields: FieldValue<control::Register>) {
        session.set(self.request, control.at(0), fields);
        session.set(self.home, control.at(0), fields);
    }

    pub fn come_up(self, session: &mut Session, smp: bool, direct: bool) -> Progress {
        if let Some(link) = self.link.filter(|_| direct) {
            session.set(link, direct_control, direct_control::ull_to_ull_en.val(1));
            session.set(link, direct_control, direct_control::send_vd_init.val(1));
            let running = direct_status::tx_ull_state.val(1) + direct_status::rx_ull_state.val(1);
            session
                .read(link, direct_status)
                .matches_all(running)
                .then_some(())
                .ok_or(Step::DirectLink)?;
        }
        self.set_both(session, control::link_en.val(1));
        for agent in [self.request, self.home] {
            if !session.read(agent, control.at(0)).is_set(control::link_req) {
                shows(session, agent, DOWN, Step::LinkEnable)?;
                // Still set if going down was cut short.
                session.set(agent, control.at(0), control::link_up.val(0));
            }
        }
        self.set_both(session, control::link_req.val(1));
        shows(session, self.request, ANSWERED, Step::LinkRequest)?;
        shows(session, self.home, ANSWERED, Step::LinkRequest)?;
        self.set_both(session, control::link_up.val(1));
        set_domain(session, self.home, true, Step::EnterSnoopDomain)?;
        if smp { set_domain(session, self.request, true, Step::EnterDvmDomain) } else { Ok(()) }
    }

    pub fn go_down(self, session: &mut Session) -> Progress {
        set_domain(session, self.request, false, Step::LeaveDvmDomain)?;
        set_domain(session, self.home, false, Step::LeaveSnoopDomain)?;
        shows(
            session,
            self.request,
            status::ot_cbkwr.val(0) + status::ot_early_comp.val(0),
            Step::LinkDrain,
        )?;
        self.set_both(session, control::link_req.val(0));
        shows(session, self.request, DOWN, Step::LinkDown)?;
        shows(session, self.home, DOWN, Step::LinkDown)?;
        self.set_both(session, control::link_up.val(0));
        self.set_both(session, control::link_en.val(0));
        Ok(())
    }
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

fn shows(
    session: &mut Session,
    agent: Node,
    wanted: FieldValue<status::Register>,
    step: Step,
) -> Progress {
    if session.read(agent, status.at(0)).matches_all(wanted) { Ok(()) } else { Err(step) }
}

/// The DVM domain in a request agent, or the snoop domain in a home agent.
fn set_domain(session: &mut Session, agent: Node, member: bool, step: Step) -> Progress {
    session.set(agent, control.at(0), control::dvmdomain_req.val(member.into()));
    shows(session, agent, status::dvmdomain_ack.val(member.into()), step)
}
