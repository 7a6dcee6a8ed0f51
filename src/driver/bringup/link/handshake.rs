//! The steps by which a link comes up and goes down.
//!
//! The registers show how far a link has come. So each *turn* goes on from there as far as it can
//! without waiting, even after a restart, and returns the step that it is then waiting for.
//!
//! The home agent's handshake registers have the same offsets and bits as the request agent's, so
//! the request agent's definitions serve for both.

use super::config::Gateway;
use super::set::GatewaySet;
use crate::driver::bringup::sam::serves_cxl;
use crate::driver::engine::{Change, Chip, Sink};
use crate::driver::error::Step;
use crate::hw::decode::link_fault;
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::ccg_la::{
    por_ccla_ull_ctl as direct_control, por_ccla_ull_status as direct_status,
};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_ccprtcl_link_status as status,
};
use crate::hw::regs::{Field, FieldValue};

/// One bit of a link's control register.
type Control = Field<control::Register>;

/// The outcome of a turn: `Ok` if the link has finished, or else the step that it is waiting for.
pub type Progress = Result<(), Step>;

/// The nodes of one gateway.
#[derive(Clone, Copy)]
pub struct Agents {
    pub request: Node,
    pub home: Node,
    /// The link agent, if discovery found it. It can lie outside the mesh, and only a direct link
    /// or CXL memory needs it.
    pub link: Option<Node>,
}

impl Agents {
    /// The nodes of the gateway with this logical ID, if the mesh has it.
    pub fn of(mesh: Mesh, logical_id: u16) -> Option<Self> {
        let find = |kind| mesh.find_logical(kind, logical_id);
        Some(Self {
            request: find(NodeKind::CcgRa)?,
            home: find(NodeKind::CcgHa)?,
            link: find(NodeKind::CcgLa),
        })
    }

    /// Calls `test` for each of the `chosen` gateways that the mesh has, and returns those that it
    /// accepts.
    pub fn select(
        mesh: Mesh,
        chosen: GatewaySet,
        test: &mut dyn FnMut(&Self) -> bool,
    ) -> GatewaySet {
        let mut accepted = GatewaySet::NONE;
        for id in mesh.all(NodeKind::CcgRa).map(Node::logical_id) {
            if chosen.contains(id) && Self::of(mesh, id).as_ref().is_some_and(&mut *test) {
                accepted = accepted.union(GatewaySet::only(id));
            }
        }
        accepted
    }

    pub fn logical_id(&self) -> u16 {
        self.request.logical_id()
    }

    fn either_has(&self, chip: &Chip, bit: Control) -> bool {
        has(chip, self.request, bit) || has(chip, self.home, bit)
    }

    /// Whether the homes use the gateway as a memory node. The driver then leaves its link to the
    /// platform.
    pub fn serves_cxl(&self, chip: &Chip) -> bool {
        serves_cxl(chip, self.request)
    }

    /// Whether a link to another chip has been started, and has not finished going down.
    pub fn is_enabled(&self, chip: &Chip) -> bool {
        self.either_has(chip, control::link_en) && !self.serves_cxl(chip)
    }

    /// Whether firmware has set `link_up`, so that traffic may be crossing the link.
    pub fn is_declared_up(&self, chip: &Chip) -> bool {
        self.either_has(chip, control::link_up)
    }

    /// Whether every step of coming up has been taken and answered.
    pub fn is_up(&self, chip: &Chip) -> bool {
        link_fault(&chip.reader(self.request), &chip.reader(self.home), 0).is_none()
    }

    /// Whether the link agent has been joined straight to the far one.
    pub fn is_direct(&self, chip: &Chip) -> bool {
        let joined = direct_control::ull_to_ull_en;
        self.link.is_some_and(|link| chip.read(link, direct_control).is_set(joined))
    }

    /// Sets or clears one control in both agents.
    pub fn set_both(&self, sink: &dyn Sink, bit: Control, on: bool) {
        set(sink, self.request, bit, on);
        set(sink, self.home, bit, on);
    }
}

/// One turn at a link's handshake.
pub struct Turn<'t, 'a> {
    pub chip: &'t Chip<'a>,
    pub sink: &'t dyn Sink,
    pub agents: &'t Agents,
    /// How many meeting points this turn may pass. At such a point, the next step is allowed only
    /// once the far end has come as far, which no register shows.
    pub meetings: u8,
}

impl Turn<'_, '_> {
    /// Takes the link up. It starts the direct link if there is one, enables and requests the link,
    /// declares it up, and joins the snoop domain and, for an SMP link, the DVM domain.
    pub fn come_up(&mut self, gateway: &Gateway) -> Progress {
        let Self { chip, sink, agents, .. } = *self;
        if let Some(link) = agents.link.filter(|_| gateway.direct_link) {
            sink.set(link, direct_control, direct_control::ull_to_ull_en.val(1));
            let started = chip.read(link, direct_control).is_set(direct_control::send_vd_init);
            self.meet_unless(started, Step::FarEndDirect)?;
            sink.set(link, direct_control, direct_control::send_vd_init.val(1));
            let running = chip.features().direct_link_running();
            if !sink.finds(&Change::of(link, direct_status, running)) {
                return Err(Step::DirectLink);
            }
        }
        agents.set_both(sink, control::link_en, true);
        // Before an agent makes its request, it must show that the link is down.
        for agent in [agents.request, agents.home] {
            let mut progress = Ok(());
            sink.unless(&Change::of(agent, control.at(0), control::link_req.val(1)), &mut || {
                progress = self.shows(agent, DOWN, Step::LinkEnable);
                if progress.is_ok() {
                    // The bit is still set if a call that took the link down was cut off.
                    set(sink, agent, control::link_up, false);
                }
            });
            progress?;
        }
        agents.set_both(sink, control::link_req, true);
        self.both_show(ANSWERED, Step::LinkRequest)?;
        self.meet_unless(agents.is_declared_up(chip), Step::FarEndAnswered)?;
        agents.set_both(sink, control::link_up, true);
        self.set_domain(agents.home, true, Step::EnterSnoopDomain)?;
        match gateway.smp {
            true => self.set_domain(agents.request, true, Step::EnterDvmDomain),
            false => Ok(()),
        }
    }

    /// Takes the link down. It leaves both domains, lets the pending requests drain, withdraws the
    /// request, and disables the link.
    pub fn go_down(&mut self) -> Progress {
        let Self { chip, sink, agents, .. } = *self;
        self.set_domain(agents.request, false, Step::LeaveDvmDomain)?;
        self.set_domain(agents.home, false, Step::LeaveSnoopDomain)?;
        self.shows(agents.request, DRAINED, Step::LinkDrain)?;
        agents.set_both(sink, control::link_req, false);
        self.both_show(DOWN, Step::LinkDown)?;
        self.meet_unless(!agents.is_declared_up(chip), Step::FarEndDown)?;
        agents.set_both(sink, control::link_up, false);
        agents.set_both(sink, control::link_en, false);
        Ok(())
    }

    /// Stops for the chips to meet, unless the link is `past` this point or the turn may pass it.
    fn meet_unless(&mut self, past: bool, step: Step) -> Progress {
        if !past {
            self.meetings = self.meetings.checked_sub(1).ok_or(step)?;
        }
        Ok(())
    }

    /// Joins or leaves the domain that `agent` controls: the DVM domain for a request agent, and
    /// the snoop domain for a home agent. Both use the same bits.
    fn set_domain(&self, agent: Node, member: bool, step: Step) -> Progress {
        set(self.sink, agent, control::dvmdomain_req, member);
        self.shows(agent, StatusBits::of(status::dvmdomain_ack.val(member.into())), step)
    }

    fn both_show(&self, wanted: StatusBits, step: Step) -> Progress {
        self.shows(self.agents.request, wanted, step)?;
        self.shows(self.agents.home, wanted, step)
    }

    /// Stops the turn at `step`, unless the status of `agent` has these bits.
    fn shows(&self, agent: Node, StatusBits { mask, value }: StatusBits, step: Step) -> Progress {
        let awaited =
            Change::of(agent, status.at(0), FieldValue::new(mask.into(), 0, value.into()));
        if self.sink.finds(&awaited) { Ok(()) } else { Err(step) }
    }
}

/// Some bits of a link's status, all of which lie in its low byte.
#[derive(Clone, Copy)]
struct StatusBits {
    mask: u8,
    value: u8,
}

/// The link is down, and no request is being answered.
const DOWN: StatusBits = StatusBits::of(status::link_ack.val(0)).and(status::link_down.val(1));
/// The request for the link has been answered.
const ANSWERED: StatusBits = StatusBits::of(status::link_ack.val(1)).and(status::link_down.val(0));
/// No copy-back write or early completion is outstanding.
const DRAINED: StatusBits =
    StatusBits::of(status::ot_cbkwr.val(0)).and(status::ot_early_comp.val(0));

impl StatusBits {
    const fn of(fields: FieldValue<status::Register>) -> Self {
        Self { mask: 0, value: 0 }.and(fields)
    }

    const fn and(self, fields: FieldValue<status::Register>) -> Self {
        Self { mask: self.mask | fields.mask() as u8, value: self.value | fields.value as u8 }
    }
}

fn has(chip: &Chip, agent: Node, bit: Control) -> bool {
    chip.read(agent, control.at(0)).is_set(bit)
}

fn set(sink: &dyn Sink, agent: Node, bit: Control, on: bool) {
    sink.set(agent, control.at(0), bit.val(on.into()));
}
