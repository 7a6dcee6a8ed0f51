//! What one gateway's registers say of itself and of its far end.

use crate::hw::decode::{GatewaySam, HomeAgent, LINKED_AGENTS, RemoteRegion};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_la::por_ccla_ull_ctl as direct;
use crate::hw::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl as control;
use crate::model::{End, Model, System};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub(super) struct Side {
    pub end: End,
    /// The ID of its home agent.
    pub haid: u16,
    pub regions: Vec<RemoteRegion>,
    /// The links that are enabled, and for each whether it is in SMP mode.
    pub links: BTreeMap<u8, bool>,
    /// At least one link has been declared up.
    pub declared_up: bool,
    pub direct: bool,
    /// The local requesters that have an agent ID here, with that ID.
    pub agents: Vec<(Node, u16)>,
    /// By agent ID: the logical ID of each remote RN-F.
    pub remote_rnfs: BTreeMap<u16, u16>,
    /// The agents for which its home agent has a link, by the low bits of their IDs.
    linked: Vec<bool>,
}

impl Side {
    /// Every gateway of `system` whose registers have a known layout.
    pub fn all(system: &System) -> Vec<Self> {
        let of_chip = |chip| -> Vec<Self> {
            let model = system.chip(chip);
            let gateways = model.mesh().all(NodeKind::CcgRa);
            let known = gateways.filter(|_| control.len(model.revision()) > 0);
            known.filter_map(|agent| Self::read(&model, chip, agent)).collect()
        };
        (0..system.chips()).flat_map(of_chip).collect()
    }

    fn read(model: &Model, chip: usize, agent: Node) -> Option<Self> {
        let read_own = model.reader(agent);
        let read_home = model.reader(model.gateway_part(agent.id(), NodeKind::CcgHa)?);
        let (own, home) =
            (GatewaySam::new(model.revision(), &read_own), HomeAgent::new(&read_home));
        let links = (0..control.len(model.revision())).filter_map(|link| {
            let asked = model.peek(agent, control.at(link));
            asked.is_set(control::link_en).then(|| (link as u8, asked.is_set(control::smp_mode_en)))
        });
        let kinds = [NodeKind::RnF, NodeKind::RnD, NodeKind::RnI];
        let requesters = kinds.into_iter().flat_map(|kind| model.mesh().all(kind));
        let link_agent = model.gateway_part(agent.id(), NodeKind::CcgLa);
        Some(Self {
            end: End { chip, gateway: agent.id() },
            haid: home.id(),
            regions: own.regions().collect(),
            links: links.collect(),
            declared_up: (0..control.len(model.revision()))
                .any(|link| model.peek(agent, control.at(link)).is_set(control::link_up)),
            direct: link_agent
                .is_some_and(|it| model.peek(it, direct).is_set(direct::ull_to_ull_en)),
            agents: requesters.filter_map(|it| Some((it, own.agent_id(it)?))).collect(),
            remote_rnfs: home.remote_rnfs().collect(),
            linked: (0..LINKED_AGENTS).map(|agent| home.link(agent).is_some()).collect(),
        })
    }

    pub fn is_in_use(&self) -> bool {
        !self.links.is_empty() || !self.regions.is_empty()
    }

    pub fn is_coherent(&self) -> bool {
        self.links.values().any(|&smp| smp)
    }

    /// Whether it looks like a gateway to CXL memory, which is not coherent and gives no requester
    /// an agent ID. Its home agent IDs stay zero, so two of them would seem to name each other.
    pub fn leads_to_memory(&self) -> bool {
        !self.is_coherent() && self.agents.is_empty()
    }

    /// Whether it sends some range to the home agent of `other`.
    pub fn names(&self, other: &Self) -> bool {
        self.regions.iter().any(|region| region.haid == other.haid)
    }

    pub fn has_link_to(&self, agent: u16) -> bool {
        self.linked[usize::from(agent % LINKED_AGENTS)]
    }
}
