//! Several chips, joined by links.

use super::{Access, Destination, LinkStatus, Model, Route, RouteError};
use crate::hw::bus::{Bus, Window};
use crate::hw::decode::{GatewaySam, HomeAgent, HomeSam, SamBuild, SnoopTarget};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use alloc::vec::Vec;
use core::cell::{RefCell, RefMut};

/// One end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    /// The chip's number.
    pub chip: usize,
    /// The gateway's node ID on that chip.
    pub gateway: NodeId,
}

impl core::fmt::Display for End {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "chip {} gateway {}", self.chip, self.gateway)
    }
}

/// Why a system cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant is")]
pub enum JoinError {
    #[error("a system has 1 to 4 chips, not {0}")]
    Chips(usize),
    #[error("there is no gateway {} on chip {}", .0.gateway, .0.chip)]
    NoGateway(End),
    #[error("gateway {} on chip {} is joined already", .0.gateway, .0.chip)]
    Taken(End),
    #[error("both ends are on chip {0}")]
    SameChip(usize),
}

/// The first part of a path that leaves its chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crossing {
    /// The way to the gateway on the requester's chip.
    pub route: Route,
    /// Where the request enters the other chip.
    pub entry: End,
    /// The state of the link.
    pub link: LinkStatus,
    /// The requester's ID in the system.
    pub agent: u16,
    /// Its logical ID on the other chip, if it is an RN-F on an SMP link.
    pub logical_id: Option<u16>,
}

/// The path of a request through a system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Path {
    /// How it left the requester's chip, if it did.
    pub crossing: Option<Crossing>,
    /// The chip on which it ends.
    pub chip: usize,
    /// Its way across that chip, which never ends at a gateway.
    pub route: Route,
}

/// Up to four chips. Each has a [bus](Self::bus) of its own, and all can be in use at once.
///
/// A gateway that is not joined has no far end, so its link never comes up. A method that takes
/// a chip's number panics if there is no such chip.
#[derive(Clone)]
pub struct System {
    chips: Vec<RefCell<Model>>,
    links: Vec<[End; 2]>,
}

impl System {
    /// The most chips in a system.
    pub const MAX_CHIPS: usize = 4;

    /// These chips, numbered from 0, with no link yet.
    pub fn new(chips: impl IntoIterator<Item = Model>) -> Result<Self, JoinError> {
        let mut chips: Vec<_> = chips.into_iter().map(RefCell::new).collect();
        if !(1..=Self::MAX_CHIPS).contains(&chips.len()) {
            return Err(JoinError::Chips(chips.len()));
        }
        chips.iter_mut().for_each(|chip| chip.get_mut().expect_far_ends());
        Ok(Self { chips, links: Vec::new() })
    }

    /// Joins two gateways: each link of one to the link of the same number in the other.
    pub fn join(&mut self, a: End, b: End) -> Result<(), JoinError> {
        for end in [a, b] {
            let chip = self.chips.get(end.chip).map(RefCell::borrow);
            chip.and_then(|chip| chip.gateway_part(end.gateway, NodeKind::CcgHa))
                .ok_or(JoinError::NoGateway(end))?;
            if self.peer(end).is_some() {
                return Err(JoinError::Taken(end));
            }
        }
        if a.chip == b.chip {
            return Err(JoinError::SameChip(a.chip));
        }
        self.links.push([a, b]);
        self.chip(a.chip).far_ends.news = true;
        self.exchange();
        Ok(())
    }

    /// How many chips there are.
    pub fn chips(&self) -> usize {
        self.chips.len()
    }

    /// One chip. Drop the guard before the next call on the system or on one of its buses.
    pub fn chip(&self, chip: usize) -> RefMut<'_, Model> {
        self.chips[chip].borrow_mut()
    }

    /// The configuration space of one chip. An access to it is a tick of every chip's clock.
    pub fn bus(&self, chip: usize) -> ChipBus<'_> {
        ChipBus { system: self, chip }
    }

    /// The pairs of gateways that are joined.
    pub fn links(&self) -> &[[End; 2]] {
        &self.links
    }

    /// The gateway that `end` is joined to.
    pub fn peer(&self, end: End) -> Option<End> {
        self.links.iter().find_map(|&[a, b]| (a == end).then_some(b).or((b == end).then_some(a)))
    }

    /// What can cross link 0, 1 or 2 from `end`.
    pub fn link(&self, end: End, link: u8) -> LinkStatus {
        self.exchange();
        self.chip(end.chip).link(end.gateway, link)
    }

    /// Lets time pass until every request that can be answered has been.
    pub fn settle(&self) {
        loop {
            self.chips.iter().for_each(|chip| chip.borrow_mut().settle());
            if !self.exchange() {
                break;
            }
        }
    }

    /// The path of a request for `address` from `requester` on `chip`. It reports nothing.
    pub fn route(&self, chip: usize, requester: NodeId, address: u64) -> Result<Path, RouteError> {
        self.exchange();
        let near = self.chip(chip).route(requester, address)?;
        let Destination::Gateway { gateway, link, haid } = near.destination else {
            return Ok(Path { crossing: None, chip, route: near });
        };
        let exit = End { chip, gateway: gateway.id() };
        let entry = self.peer(exit).ok_or(RouteError::LinkDown { gateway: exit.gateway, link })?;
        let (source, agent) = self.chip(chip).agent_id(gateway, requester)?;
        let link = self.link(exit, link);

        let mut far = self.chip(entry.chip);
        let home_agent = far.gateway_part(entry.gateway, NodeKind::CcgHa).unwrap_or(Node::EMPTY);
        let found = HomeAgent::new(&far.reader(home_agent)).id();
        if found != haid {
            return Err(RouteError::WrongHomeAgent { gateway: exit.gateway, haid, found });
        }
        let logical_id = far.admit_agent(home_agent, agent, link.smp && source == NodeKind::RnF)?;
        let route = far.route(entry.gateway, address)?;
        match (route.destination, logical_id) {
            (Destination::Gateway { gateway, .. }, _) => {
                return Err(RouteError::Forwarded(gateway.id()));
            }
            (Destination::Memory { home, .. }, Some(logical_id)) => {
                let leads_back = |id| {
                    self.peer(End { chip: entry.chip, gateway: id }).is_some_and(|p| p.chip == chip)
                };
                let gateways = far.snoop_gateways(route.sam, home, logical_id);
                if gateways.is_empty() || !gateways.into_iter().all(leads_back) {
                    return Err(RouteError::NoSnoopPath { home: home.id(), logical_id });
                }
            }
            _ => {}
        }
        let crossing = Crossing { route: near, entry, link, agent, logical_id };
        Ok(Path { crossing: Some(crossing), chip: entry.chip, route })
    }

    /// Routes a request as [`route`](Self::route) does, and reports it on `chip` if it cannot arrive.
    pub fn send(&self, chip: usize, requester: NodeId, address: u64) -> Result<Path, RouteError> {
        self.route(chip, requester, address)
            .inspect_err(|&error| self.chip(chip).undeliverable(requester, error, None))
    }

    /// Shows each gateway what its peer does, and says whether there was anything to show.
    pub(super) fn exchange(&self) -> bool {
        let take_news = |chip: &RefCell<Model>| chip.borrow_mut().take_news();
        let news = self.chips.iter().map(take_news).fold(false, |any, news| any | news);
        if news {
            for (from, to) in self.links.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
                let signals = self.chip(from.chip).signals(from.gateway).in_step();
                self.chip(to.chip).receive(to.gateway, signals);
            }
        }
        news
    }
}

impl Model {
    /// What kind of node `requester` is, and the ID that `gateway` gives it.
    fn agent_id(&self, gateway: Node, requester: NodeId) -> Result<(NodeKind, u16), RouteError> {
        let read = self.reader(gateway);
        let sam = GatewaySam::new(self.revision(), &read);
        let node = self.routes.requester(requester);
        node.and_then(|node| Some((node.kind(), sam.agent_id(node)?)))
            .ok_or(RouteError::NoAgentId { gateway: gateway.id(), requester })
    }

    /// Checks that a home agent can answer `agent`, and gives the logical ID of a coherent one.
    fn admit_agent(&self, ha: Node, agent: u16, coherent: bool) -> Result<Option<u16>, RouteError> {
        let read = self.reader(ha);
        let tables = HomeAgent::new(&read);
        let logical_id = tables.logical_id(agent).filter(|_| coherent);
        if tables.link(agent).is_none() || coherent && logical_id.is_none() {
            return Err(RouteError::UnknownAgent { gateway: ha.id(), agent });
        }
        Ok(logical_id)
    }

    /// The gateways through which `home` snoops a remote RN-F. `sam` is any RN-SAM of the chip.
    pub(super) fn snoop_gateways(&self, sam: Node, home: Node, logical_id: u16) -> Vec<NodeId> {
        let read = self.reader(home);
        let table = HomeSam::new(self.revision(), &read);
        match table.snoop_target(logical_id) {
            Some(SnoopTarget { remote: true, target }) => {
                table.snooped_nodes(target, &SamBuild::read(&self.reader(sam))).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The configuration space of one chip of a [`System`].
#[derive(Clone, Copy)]
pub struct ChipBus<'s> {
    system: &'s System,
    chip: usize,
}

impl ChipBus<'_> {
    /// Performs a load, as [`Model::read`] does.
    pub fn read(self, access: Access) -> u64 {
        self.access(|model| model.read(access))
    }

    /// Performs a store, as [`Model::write`] does.
    pub fn write(self, access: Access, value: u64) {
        self.access(|model| model.write(access, value));
    }

    fn access<T>(self, access: impl FnOnce(&mut Model) -> T) -> T {
        let Self { system, chip } = self;
        let result = access(&mut system.chip(chip));
        (0..system.chips()).filter(|&other| other != chip).for_each(|n| system.chip(n).tick());
        system.exchange();
        result
    }
}

impl Bus for ChipBus<'_> {
    fn window(&self) -> Window {
        self.system.chip(self.chip).window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.access(|model| model.read32(offset))
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.access(|model| model.write32(offset, value));
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.access(|model| model.read64(offset))
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.access(|model| model.write64(offset, value));
    }

    fn barrier(&mut self) {}
}
