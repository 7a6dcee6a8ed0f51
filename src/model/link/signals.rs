//! What the two ends of a link see of each other.

use super::{LINKS, direct as direct_control, direct_status, starts_direct, status};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::model::{Handshake, Model};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::array;

/// One agent's end of one link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Agent {
    pub requested: bool,
    /// Its status shows `link_ack`, and not `link_down`.
    pub acknowledged: bool,
    /// Its status shows `link_down`, and not `link_ack`.
    pub down: bool,
    /// It has declared the link up, and so sends credits.
    pub up: bool,
    pub smp: bool,
    pub in_domain: bool,
}

/// What a gateway shows to the far end. The default is a gateway that is not there.
///
/// A [`System`](crate::model::System) passes these on by itself. Chips in separate processes
/// exchange them as one word for each end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signals {
    pub(super) request_agent: [Agent; LINKS],
    pub(super) home_agent: [Agent; LINKS],
    /// It belongs to a modelled chip, and its link is not cut. Only then can the steps that two
    /// ends take together be judged.
    pub(super) joined: bool,
    /// Its direct link is enabled.
    pub(super) direct_enabled: bool,
    /// Its direct link is also started.
    pub(super) direct: bool,
    /// Its requests count as acknowledged, even if its status does not show that yet. The clock of a
    /// chip in another process runs only while the host schedules it, so its status may be late.
    /// This is false if one of its handshakes is jammed.
    lagging: bool,
    /// It is in another process. Such chips have no mailbox by which to wait for each other, so
    /// firmware can never be sure that the far end has reached a step, even if it happens to have.
    apart: bool,
}

impl Signals {
    /// A far end that agrees to everything.
    const WILLING: Self = {
        let agent = [Agent {
            requested: true,
            acknowledged: true,
            down: false,
            up: true,
            smp: true,
            in_domain: true,
        }; LINKS];
        Self {
            request_agent: agent,
            home_agent: agent,
            joined: false,
            direct_enabled: true,
            direct: true,
            lagging: false,
            apart: false,
        }
    };

    /// Packs the signals into one word, which is 0 for the default.
    pub fn to_bits(mut self) -> u64 {
        self.flags().zip(0..).map(|(flag, bit)| u64::from(*flag) << bit).sum()
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        let mut signals = Self::default();
        signals.flags().zip(0..).for_each(|(flag, bit)| *flag = bits >> bit & 1 != 0);
        signals
    }

    fn flags(&mut self) -> impl Iterator<Item = &mut bool> {
        let Self { request_agent, home_agent, joined, direct_enabled, direct, lagging, apart } =
            self;
        let agents = request_agent.iter_mut().chain(home_agent).flat_map(|agent| {
            let Agent { requested, acknowledged, down, up, smp, in_domain } = agent;
            [requested, acknowledged, down, up, smp, in_domain]
        });
        [joined, direct_enabled, direct, lagging, apart].into_iter().chain(agents)
    }

    /// The agent that `own`, at the other end, talks to over `link`.
    pub(super) fn opposite(&self, own: Node, link: u16) -> Agent {
        let agents =
            if own.kind() == NodeKind::CcgRa { self.home_agent } else { self.request_agent };
        agents[usize::from(link)]
    }

    /// Marks the signals as those of a chip in the same process, whose clock runs with the receiver's.
    pub(in crate::model) fn in_step(self) -> Self {
        Self { lagging: false, apart: false, ..self }
    }

    /// Whether the far `agent` has acknowledged a request that both ends made. `near` is this end.
    pub(super) fn acknowledges(&self, agent: Agent, near: Self) -> bool {
        let direct_link_runs = !self.direct_enabled || self.direct && near.direct;
        agent.acknowledged || self.lagging && agent.requested && direct_link_runs
    }

    /// Whether the far end is sure to have enabled its direct link.
    pub(super) fn has_enabled_direct_link(&self) -> bool {
        self.direct_enabled && !self.apart
    }

    /// Whether the far `agent` is sure to have gone down.
    pub(super) fn is_down(&self, agent: Agent) -> bool {
        agent.down && !self.apart
    }
}

#[derive(Clone, Default)]
pub(in crate::model) struct FarEnds {
    /// The signals that each gateway has received. It is `None` on a lone chip, whose far ends are
    /// all [`Signals::WILLING`].
    seen: Option<BTreeMap<NodeId, Signals>>,
    /// This chip's signals may have changed since they were last passed on.
    pub news: bool,
    cut: Vec<NodeId>,
}

impl FarEnds {
    pub fn mend(&mut self) {
        self.cut.clear();
        self.news = true;
    }

    pub(super) fn of(&self, gateway: NodeId) -> Signals {
        match &self.seen {
            _ if self.cut.contains(&gateway) => Signals::default(),
            Some(seen) => seen.get(&gateway).copied().unwrap_or_default(),
            None => Signals::WILLING,
        }
    }
}

impl Model {
    /// Injects a fault: nothing passes between this gateway and its far end until a repair.
    pub fn cut_link(&mut self, gateway: NodeId) {
        self.far_ends.cut.push(gateway);
        self.far_ends.news = true;
    }

    /// Makes this a chip of a system. A gateway is then dead until it [receives](Self::receive)
    /// the signals of a far end.
    pub fn expect_far_ends(&mut self) {
        self.far_ends.seen = Some(BTreeMap::new());
    }

    /// Shows a gateway what its far end does.
    pub fn receive(&mut self, gateway: NodeId, signals: Signals) {
        if self.far_ends.seen.get_or_insert_default().insert(gateway, signals) != Some(signals) {
            self.handshakes.retry();
        }
    }

    /// Whether the [signals](Self::signals) of a gateway may have changed since the last call.
    pub fn take_news(&mut self) -> bool {
        core::mem::take(&mut self.far_ends.news)
    }

    /// Whether a read at `offset` polls the status of a gateway's agent for an answer that time
    /// alone will not bring.
    pub fn awaits_far_end(&self, offset: u32) -> bool {
        let Some(page) = self.page(offset).filter(|it| self.handshakes.is_blocked_in(it.node))
        else {
            return false;
        };
        let register = offset as u16 & !7;
        match page.node.kind() {
            NodeKind::CcgRa | NodeKind::CcgHa => {
                (0..LINKS as u16).any(|link| status.at(link).offset() == register)
            }
            NodeKind::CcgLa => register == direct_status.offset(),
            _ => false,
        }
    }

    /// What the gateway with this node ID shows to its far end.
    pub fn signals(&self, gateway: NodeId) -> Signals {
        if self.far_ends.cut.contains(&gateway) {
            return Signals::default();
        }
        let agents = |kind| array::from_fn(|link| self.agent(gateway, kind, link));
        let link_agent = self.gateway_part(gateway, NodeKind::CcgLa);
        let answers = [Handshake::DirectLink, Handshake::LinkUp, Handshake::LinkDown];
        Signals {
            request_agent: agents(NodeKind::CcgRa),
            home_agent: agents(NodeKind::CcgHa),
            joined: true,
            direct_enabled: link_agent.is_some_and(|node| {
                self.peek(node, direct_control).is_set(direct_control::ull_to_ull_en)
            }),
            direct: link_agent.is_some_and(|node| starts_direct(self.peek(node, direct_control))),
            lagging: !answers.iter().any(|&it| self.handshakes.is_jammed(gateway, it)),
            apart: true,
        }
    }
}
