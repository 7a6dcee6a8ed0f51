//! Where the registers send an address.

mod cache;
mod ends;
mod map;
mod outline;
mod path;
mod rules;

pub(super) use cache::Routes;
pub(super) use outline::{Fate, Outline};
pub use path::{Destination, Matched, Route, RouteError};

use super::{Model, Rule};
use crate::hw::decode::{Flow, GatewaySam};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::rnsam_status;

impl Model {
    /// The path of a request for `address` from the RN-F, RN-I, RN-D or gateway `requester`, as
    /// far as this chip goes. It changes no register and reports nothing.
    #[inline]
    pub fn route(&mut self, requester: NodeId, address: u64) -> Result<Route, RouteError> {
        if !AddressRange::ALL.contains(address) {
            return Err(RouteError::BadAddress(address));
        }
        let sam = self.sam_of(requester).ok_or(RouteError::NoRequester(requester))?;
        let (flow, map) = self.requester_map(sam)?;
        let (region, target, hashed_by_stand_in) = match flow {
            Flow::Stalled => return Err(RouteError::Stalled(sam.id())),
            Flow::DefaultOnly => (Matched::Default, self.routes.map(map).default, false),
            Flow::Mapped => self.routes.map(map).look_up(address)?,
        };
        let node = self.routes.target(target).ok_or(RouteError::NoHome(target))?;
        let (destination, stand_in) = match node.kind() {
            NodeKind::HnF | NodeKind::HnS => {
                let found = self.home_map(node)?.look_up(address);
                let (memory, subregion, stand_in) = found.ok_or(RouteError::NoMemory(target))?;
                let memory = self.memory_node(target, memory)?;
                if memory.kind() == NodeKind::CcgRa {
                    // Whether a CXL link needs the handshake is not known, so only the map counts.
                    self.far_home_agent(memory, address)?;
                }
                (Destination::Memory { home: node, subregion, memory }, stand_in)
            }
            NodeKind::CcgRa => (self.through_gateway(node, address)?, false),
            NodeKind::HnI | NodeKind::HnP => (Destination::Io(self.powered(node)?), false),
            _ => return Err(RouteError::NoHome(target)),
        };
        Ok(Route { sam, region, destination, stand_in: stand_in || hashed_by_stand_in })
    }

    /// Routes a request as [`route`](Self::route) does, and reports it if it cannot arrive.
    #[inline]
    pub fn send(&mut self, requester: NodeId, address: u64) -> Result<Route, RouteError> {
        self.route(requester, address)
            .inspect_err(|&error| self.undeliverable(requester, error, None))
    }

    /// The address map that a requester uses. RN-Fs on one port share one.
    #[inline]
    #[doc(hidden)]
    pub fn sam_of(&self, requester: NodeId) -> Option<Node> {
        self.routes.sam(requester)
    }

    /// The register to blame for where a requester sends: its map's status, or else the root.
    pub(super) fn status_offset(&self, requester: NodeId) -> u32 {
        self.sam_of(requester).map_or(0, |sam| sam.address(rnsam_status.offset()))
    }

    #[cold]
    pub(super) fn undeliverable(&mut self, requester: NodeId, error: RouteError, pc: Option<u64>) {
        self.flag_traffic(Rule::Undeliverable(error), self.status_offset(requester), pc);
    }

    #[inline]
    fn memory_node(&self, home: NodeId, target: NodeId) -> Result<Node, RouteError> {
        use NodeKind::{CcgRa, CxRa, Mtsx, Sbsx, SnF};
        let is_memory = |node: &Node| matches!(node.kind(), SnF | Sbsx | Mtsx | CcgRa | CxRa);
        let memory = self.routes.target(target).filter(is_memory);
        self.powered(memory.ok_or(RouteError::NotMemory { home, target })?)
    }

    fn through_gateway(&self, gateway: Node, address: u64) -> Result<Destination, RouteError> {
        let (link, haid) = self.exit(self.powered(gateway)?, address)?;
        match self.link(gateway.id(), link).up {
            true => Ok(Destination::Gateway { gateway, link, haid }),
            false => Err(RouteError::LinkDown { gateway: gateway.id(), link }),
        }
    }

    /// The link and the home agent to which a gateway sends `address`.
    fn exit(&self, gateway: Node, address: u64) -> Result<(u8, u16), RouteError> {
        let (haid, read) = (self.far_home_agent(gateway, address)?, self.reader(gateway));
        let link = GatewaySam::new(self.revision(), &read).link(haid);
        Ok((link.ok_or(RouteError::NoLink { gateway: gateway.id(), haid })?, haid))
    }

    fn far_home_agent(&self, gateway: Node, address: u64) -> Result<u16, RouteError> {
        let read = self.reader(gateway);
        let mut regions = GatewaySam::new(self.revision(), &read).regions();
        let region = regions.find(|region| region.range.contains(address));
        Ok(region.ok_or(RouteError::NoRemoteRegion(gateway.id()))?.haid)
    }

    #[inline]
    fn powered(&self, node: Node) -> Result<Node, RouteError> {
        match node.offset().and_then(|offset| self.page(offset)) {
            Some(page) if !page.powered => Err(RouteError::Unpowered(node.id())),
            _ => Ok(node),
        }
    }
}
