//! The decoded maps, kept until a register behind them changes.

use super::map::{HomeMap, RequesterMap};
use super::{Model, RouteError};
use crate::hw::decode::{Flow, HomeSam, RnSam};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::hnf::{por_hnf_ppu_pwsr, por_hnf_unit_info_1};
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_cfg2_def_hashed_region, por_hnf_sam_control, por_hnf_sam_htg_sn_nodeid_reg,
    por_hnf_sam_nonhash_cfg1_memregion,
};
use crate::hw::regs::rnsam::rnsam_status;
use crate::hw::regs::root::por_info_global_1;
use alloc::vec;
use alloc::vec::Vec;

/// What stands behind one node ID.
#[derive(Clone, Copy, Default)]
struct Device {
    /// The node that takes the requests sent to the ID.
    target: Option<Node>,
    /// The RN-F, RN-I or RN-D with the ID.
    requester: Option<Node>,
    /// The map that routes the requests sent from it.
    sam: Option<Node>,
    /// For a map's own ID: its state and its index in `Routes::maps`, once decoded.
    decoded: Option<(Flow, u16)>,
    /// For a home or a gateway: its index in `Routes::homes` or `Routes::gateways`.
    index: u16,
}

#[derive(Clone, Default)]
pub(in crate::model) struct Routes {
    /// By node ID.
    devices: Vec<Device>,
    /// Equal maps are kept once, so that a large mesh's maps still fit the host's caches.
    maps: Vec<RequesterMap>,
    /// The map of each home, once it has been decoded. A home that is off has none.
    homes: Vec<Option<HomeMap>>,
    /// The request, home and link agent of each gateway, which share a logical ID.
    gateways: Vec<[Option<Node>; 3]>,
}

impl Routes {
    pub fn new(model: &Model) -> Self {
        use NodeKind::*;
        let mesh = model.mesh();
        let ids = mesh.nodes().iter().map(|node| usize::from(node.id().0) + 1).max().unwrap_or(0);
        let mut routes = Self { devices: vec![Device::default(); ids], ..Self::default() };
        // Discovery leaves an external node's kind unknown, but the model's pages have it.
        for node in model.pages.iter().map(|page| page.node).chain(mesh.all(SnF)) {
            let device = &mut routes.devices[usize::from(node.id().0)];
            match node.kind() {
                RnSam => device.sam = Some(node),
                HnF | HnS => {
                    (device.target, device.index) = (Some(node), routes.homes.len() as u16);
                    routes.homes.push(None);
                }
                CcgRa => {
                    (device.target, device.index) = (Some(node), routes.gateways.len() as u16);
                    let agent = |kind| mesh.find_logical(kind, node.logical_id());
                    routes.gateways.push([CcgRa, CcgHa, CcgLa].map(agent));
                }
                HnI | HnP | SnF | Sbsx | Mtsx | CxRa => device.target = Some(node),
                _ => {}
            }
        }
        for requester in [RnF, RnI, RnD].into_iter().flat_map(|kind| mesh.all(kind)) {
            let id = requester.id();
            let first_on_port = NodeId(id.0 - mesh.locate(id).map_or(0, |at| at.device.into()));
            let sam = routes.sam(id).or(routes.sam(first_on_port));
            let device = &mut routes.devices[usize::from(id.0)];
            (device.requester, device.sam) = (Some(requester), sam);
        }
        routes
    }

    #[inline]
    pub fn sam(&self, requester: NodeId) -> Option<Node> {
        self.devices.get(usize::from(requester.0))?.sam
    }

    #[inline]
    pub fn requester(&self, id: NodeId) -> Option<Node> {
        self.devices.get(usize::from(id.0))?.requester
    }

    #[inline]
    pub fn target(&self, id: NodeId) -> Option<Node> {
        self.devices.get(usize::from(id.0))?.target
    }

    /// The agents of the gateway whose request agent has this ID.
    pub fn agents(&self, gateway: NodeId) -> impl Iterator<Item = Node> {
        let device = self.devices.get(usize::from(gateway.0));
        let device = device.filter(|it| it.target.is_some_and(|it| it.kind() == NodeKind::CcgRa));
        device.map_or([None; 3], |it| self.gateways[usize::from(it.index)]).into_iter().flatten()
    }

    #[inline]
    pub(super) fn map(&self, index: u16) -> &RequesterMap {
        &self.maps[usize::from(index)]
    }

    /// Drops what was decoded from this register.
    #[inline]
    pub fn forget(&mut self, node: Node, offset: u16) {
        const DEFAULT: u16 = por_hnf_sam_control.offset();
        const DEFAULT_END: u16 = por_hnf_sam_cfg2_def_hashed_region.offset();
        const REGIONS: u16 = por_hnf_sam_nonhash_cfg1_memregion.at(0).offset();
        const REGIONS_END: u16 = por_hnf_sam_htg_sn_nodeid_reg.at(15).offset();
        const BUILD: u16 = por_hnf_unit_info_1.offset();
        const POWER: u16 = por_hnf_ppu_pwsr.offset();
        // A home's other registers, such as its counters, change with every request.
        let routes =
            matches!(offset, DEFAULT..=DEFAULT_END | REGIONS..=REGIONS_END | BUILD | POWER);
        if node.kind() == NodeKind::RnSam || node.kind().is_home() && routes {
            self.forget_device(node.id());
        }
    }

    pub fn forget_device(&mut self, id: NodeId) {
        if let Some(device) = self.devices.get_mut(usize::from(id.0)) {
            device.decoded = None;
            if device.target.is_some_and(|node| node.kind().is_home()) {
                self.homes[usize::from(device.index)] = None;
            }
        }
    }

    /// Stores `map`, unless an equal one is stored already, and returns its index.
    fn keep(&mut self, map: RequesterMap) -> u16 {
        if let Some(twin) = self.maps.iter().position(|kept| kept.is_like(&map)) {
            return twin as u16;
        }
        let mut used = vec![false; self.maps.len()];
        for (_, index) in self.devices.iter().filter_map(|device| device.decoded) {
            used[usize::from(index)] = true;
        }
        let index = used.iter().position(|used| !used).unwrap_or(used.len());
        match self.maps.get_mut(index) {
            Some(unused) => *unused = map.indexed(),
            None => self.maps.push(map.indexed()),
        }
        index as u16
    }
}

impl Model {
    /// The state of an RN-SAM, and the index of its map.
    #[inline]
    pub(super) fn requester_map(&mut self, sam: Node) -> Result<(Flow, u16), RouteError> {
        match self.routes.devices[usize::from(sam.id().0)].decoded {
            Some(decoded) => Ok(decoded),
            None => self.decode_requester(sam),
        }
    }

    #[cold]
    fn decode_requester(&mut self, sam: Node) -> Result<(Flow, u16), RouteError> {
        let build = self.peek(self.mesh().root(), por_info_global_1);
        let compact = self.revision().features().compact_tables
            && build.is_set(por_info_global_1::rnsam_compact_hn_tables_enable);
        if compact {
            return Err(RouteError::UnknownLayout);
        }
        self.powered(sam)?;
        let flow = Flow::of(self.peek(sam, rnsam_status));
        let map = RequesterMap::decode(RnSam::new(&self.reader(sam)));
        let decoded = (flow, self.routes.keep(map));
        self.routes.devices[usize::from(sam.id().0)].decoded = Some(decoded);
        Ok(decoded)
    }

    /// The map of a home that can serve requests.
    #[inline]
    pub(super) fn home_map(&mut self, home: Node) -> Result<&HomeMap, RouteError> {
        let index = usize::from(self.routes.devices[usize::from(home.id().0)].index);
        if self.routes.homes[index].is_none() && self.is_on(self.powered(home)?) {
            let map = HomeMap::decode(HomeSam::new(self.revision(), &self.reader(home)));
            self.routes.homes[index] = Some(map);
        }
        self.routes.homes[index].as_ref().ok_or(RouteError::HomeOff(home.id()))
    }
}
