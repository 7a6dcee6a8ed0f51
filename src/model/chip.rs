//! One modelled CMN-700: its nodes and their registers.

use super::dvm::Absence;
use super::handshake::Handshakes;
use super::image::Gaps;
use super::layout::{Layouts, Spec};
use super::link::{self, FarEnds};
use super::route::Routes;
use super::store::Store;
use super::{Hit, Image, Report, Site, View};
use crate::hw::bus::Window;
use crate::hw::decode::capacity::Capacities;
use crate::hw::mesh::{DiscoveryError, Geometry, Mesh, Node, NodeId, NodeKind, Unread};
use crate::hw::regs::{Block, FieldValue, Reg, Register, Revision, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

/// A node that has registers.
#[derive(Clone)]
pub(super) struct Page {
    pub node: Node,
    /// The RN-I of a link agent that is one too.
    pub requester: Option<Node>,
    pub powered: bool,
    store: Store,
}

/// A software CMN-700. Use it as a [`Bus`](crate::Bus), then look at its [`report`](Self::report).
#[derive(Clone)]
pub struct Model {
    pub(super) base: u64,
    pub(super) system_address: Option<u64>,
    geometry: Geometry,
    revision: Revision,
    nodes: Vec<Node>,
    unread: Vec<Unread>,
    pub(super) layouts: Layouts,
    pub(super) pages: Vec<Page>,
    /// By offset / 64 KiB: an index into `pages`, or `u16::MAX`.
    page_index: Vec<u16>,
    /// What the image held where no node is. Firmware cannot reach it, and a dump keeps it.
    pub(super) unreachable: Vec<(u32, u64)>,
    pub(crate) gaps: Gaps,
    /// The MPAM banks that are neither selected nor at their reset value.
    pub(super) banks: BTreeMap<(u32, u16), u64>,
    /// The first DTC has started the counters. Kept here so that an event costs one test without them.
    pub(super) counting: bool,
    /// The DTCs that some local counter feeds, a bit for each by logical ID.
    pub(super) fed_dtcs: u8,
    pub(super) routes: Routes,
    pub(super) handshakes: Handshakes,
    pub(super) far_ends: FarEnds,
    pub(super) unread_answers: link::Unread,
    pub(super) view: View,
    pub(super) report: Report,
    pub(super) dvm: super::dvm::State,
    pub(super) traffic: super::traffic::State,
}

impl Model {
    /// A mesh whose registers hold what `image` does. External nodes start without power.
    pub fn new(image: &Image) -> Result<Self, DiscoveryError> {
        let mut storage = vec![Node::EMPTY; Mesh::MAX_NODES];
        let (bus, unread) = (&mut super::image::Frozen(image), image.unread());
        let mesh = Mesh::discover_with(bus, &mut storage, unread.iter().copied())?;
        let mut model = Self {
            base: image.base(),
            system_address: image.system_address,
            geometry: mesh.geometry(),
            revision: mesh.revision(),
            nodes: mesh.nodes().to_vec(),
            unread,
            layouts: Layouts::new(mesh.revision()),
            pages: Vec::with_capacity(mesh.nodes().len()),
            page_index: vec![u16::MAX; (Window::MAX_SIZE / Node::SPAN) as usize],
            unreachable: Vec::new(),
            gaps: image.gaps.clone(),
            banks: image
                .banked()
                .map(|(offset, selector, value)| ((offset, selector), value))
                .collect(),
            counting: false,
            fed_dtcs: 0,
            routes: Routes::default(),
            handshakes: Handshakes::default(),
            far_ends: FarEnds::default(),
            unread_answers: Default::default(),
            view: View::Secure,
            report: Report::default(),
            dvm: Default::default(),
            traffic: Default::default(),
        };
        let owners = mesh.nodes().iter().filter(|&&node| !mesh.shares_a_page(node));
        for (&node, offset) in owners.filter_map(|node| Some((node, node.offset()?))) {
            let place = &mut model.page_index[(offset / Node::SPAN) as usize];
            if core::mem::replace(place, model.pages.len() as u16) != u16::MAX {
                return Err(DiscoveryError::ListedTwice { offset });
            }
            // Unlike discovery, the model can look at an external node.
            let (kind, id) = image.identity(offset).unwrap_or((NodeKind::Other, node.id()));
            let powered = node.kind() != NodeKind::External;
            let node = node.identified_as(kind).with_id(id);
            let shares = |it: &Node| kind == NodeKind::CcgLa && it.offset() == Some(offset);
            let requester = mesh.all(NodeKind::RnI).find(shares);
            model.pages.push(Page { node, requester, powered, store: Store::new() });
        }
        for (offset, value) in image.values() {
            match model.page_mut(offset) {
                Some(page) => page.store.set(offset as u16, value),
                None => model.unreachable.push((offset, value)),
            }
        }
        model.start_or_stop_counting();
        model.find_fed_dtcs();
        model.routes = Routes::new(&model);
        Ok(model)
    }

    /// What the registers hold now.
    pub fn image(&self) -> Image {
        let pages = self.page_index.iter().filter_map(|&index| self.pages.get(usize::from(index)));
        let values = pages.flat_map(|page| {
            page.store.values().map(|(offset, value)| (page.node.address(offset), value))
        });
        let mut image =
            Image::from_values(self.base, values.chain(self.unreachable.iter().copied()));
        image.system_address = self.system_address;
        image.harvested = self.harvested();
        image.gaps = self.gaps.clone();
        for (&(offset, selector), &value) in &self.banks {
            image.set_banked(offset, selector, value);
        }
        image
    }

    /// The nodes that the image named as fused off. They have no registers here.
    pub fn harvested(&self) -> Vec<NodeId> {
        self.nodes.iter().filter(|node| node.is_harvested()).map(|node| node.id()).collect()
    }

    /// Whether the home `id` counts as harvested only because a dump had none of its registers.
    #[doc(hidden)]
    pub fn is_assumed_harvested(&self, id: NodeId) -> bool {
        self.gaps.silent_homes.contains(&id)
    }

    /// Whether the register at `offset` holds a stand-in for a value that a dump did not have.
    #[doc(hidden)]
    pub fn is_assumed_value(&self, offset: u32) -> bool {
        self.gaps.errors.contains(&offset) || self.gaps.marked_pointers.contains(&offset)
    }

    /// The registers that a dump gave as `ERROR`, except those that the crate does not define.
    #[doc(hidden)]
    pub fn unreadable_registers(&self) -> impl Iterator<Item = Site> {
        let sites = self.gaps.errors.iter().map(|&offset| self.describe(offset));
        sites.filter(|site| site.register.is_some())
    }

    /// The nodes that have an [unreadable register](Self::unreadable_registers).
    #[doc(hidden)]
    pub fn partly_read_nodes(&self) -> BTreeSet<(NodeKind, NodeId)> {
        let nodes = self.unreadable_registers().filter_map(|site| site.node);
        nodes.map(|node| (node.kind(), node.id())).collect()
    }

    /// Forgets that a dump had `ERROR` for the registers that now have a `known` value.
    #[cfg(feature = "plan-compiler")]
    pub(crate) fn forget_errors(&mut self, known: fn(crate::hw::regs::Instance) -> bool) {
        let is_unknown = |&offset: &u32| !self.describe(offset).register.is_some_and(known);
        self.gaps.errors = self.gaps.errors.iter().copied().filter(is_unknown).collect();
    }

    /// What a board would tell [`Cmn::discover_with`](crate::Cmn::discover_with) of this part: its
    /// harvested and external nodes, with their offsets.
    pub fn unread(&self) -> Vec<Unread> {
        self.unread.clone()
    }

    /// A part with the same registers, on which the homes and RN-Fs `ids` are fused off too.
    pub fn without(&self, ids: &[NodeId]) -> Result<Self, DiscoveryError> {
        let mut image = self.image();
        image.harvested.extend(ids);
        image.gaps.silent_homes.retain(|id| !ids.contains(id));
        let mut part = Self::new(&image)?;
        let powered = |node: &Node| self.page(node.address(0)).is_some_and(|page| page.powered);
        for external in self.mesh().all(NodeKind::External).filter(powered) {
            part.set_power(external.id(), true);
        }
        Ok(part)
    }

    /// The address of the root node in dumps, and for a guest of `cmn700 run`.
    pub fn base(&self) -> u64 {
        self.base
    }

    /// Says where requesters see the root node, as [`Mmio::with_system_address`](crate::Mmio::with_system_address) does.
    #[doc(hidden)]
    pub fn set_system_address(&mut self, address: u64) {
        self.system_address = (address != self.base).then_some(address);
    }

    /// The topology.
    pub fn mesh(&self) -> Mesh<'_> {
        Mesh::new(&self.nodes, self.geometry, self.revision)
    }

    /// The major revision.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The rules that have been broken so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Returns the report, and starts a new one.
    pub fn take_report(&mut self) -> Report {
        core::mem::take(&mut self.report)
    }

    /// Sets the security state of the accesses that come through the bus trait. It starts Secure.
    pub fn set_view(&mut self, view: View) {
        self.view = view;
    }

    /// Gives or takes the power of the device with this ID, as for an external or a harvested
    /// one. Any access to its registers without power is a violation.
    pub fn set_power(&mut self, id: NodeId, powered: bool) {
        self.set_dvm_presence(id, Absence::Unpowered, powered);
        let devices = self
            .pages
            .iter_mut()
            .filter(|page| !matches!(page.node.kind(), NodeKind::Root | NodeKind::Xp));
        devices.filter(|page| page.node.id() == id).for_each(|page| page.powered = powered);
        self.routes.forget_device(id);
    }

    /// What `node` was built with.
    pub fn capacities(&self, node: Node) -> Capacities {
        Capacities::decode(node.kind(), self.revision(), &self.reader(node))
    }

    /// Names the node and register at `offset`.
    pub fn describe(&self, offset: u32) -> Site {
        let (node, spec) = self.page(offset).map(|page| self.owner(page, offset as u16)).unzip();
        Site { offset, node, register: spec.flatten().map(|spec| spec.instance) }
    }

    /// The node that has the register at `offset` in `page`, and the register if it is defined.
    #[inline]
    pub(super) fn owner(&self, page: &Page, offset: u16) -> (Node, Option<Spec>) {
        let find =
            |node: Node| Some((node, Some(*self.layouts.find(node.kind().block(), offset)?)));
        find(page.node).or_else(|| find(page.requester?)).unwrap_or((page.node, None))
    }

    /// A register's value, with no check and no side effect.
    #[inline]
    #[doc(hidden)]
    pub fn peek<R: Register>(&self, node: Node, register: Reg<R>) -> Value<R> {
        Value::new(self.raw(node, register.offset()))
    }

    /// Reads `node`'s registers by their offset in it, with no check and no side effect. This is
    /// what the [decoders](crate::decode) take.
    pub fn reader(&self, node: Node) -> impl Fn(u16) -> u64 {
        move |offset| self.raw(node, offset)
    }

    /// Sets fields as the hardware itself would: read-only ones too, with no check and no side effect.
    #[inline]
    #[doc(hidden)]
    pub fn poke<R: Register>(&mut self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.set_raw(node, register.offset(), fields.modify(self.raw(node, register.offset())));
    }

    #[inline]
    pub(super) fn raw(&self, node: Node, offset: u16) -> u64 {
        node.offset().and_then(|base| self.page(base)).map_or(0, |page| page.store.get(offset))
    }

    #[inline]
    pub(super) fn set_raw(&mut self, node: Node, offset: u16, value: u64) {
        if let Some(page) = node.offset().and_then(|base| self.page_mut(base)) {
            page.store.set(offset, value);
            self.routes.forget(node, offset);
        }
    }

    #[inline]
    pub(super) fn page(&self, offset: u32) -> Option<&Page> {
        self.pages.get(usize::from(*self.page_index.get((offset / Node::SPAN) as usize)?))
    }

    #[inline]
    fn page_mut(&mut self, offset: u32) -> Option<&mut Page> {
        self.pages.get_mut(usize::from(*self.page_index.get((offset / Node::SPAN) as usize)?))
    }

    /// Lets the mechanism behind a register bring it up to date before firmware reads it.
    #[inline]
    pub(super) fn before_read(&mut self, hit: &Hit) {
        self.tick();
        if matches!(hit.register.block, Block::CcgRa | Block::CcgHa | Block::CcgLa) {
            self.link_read(hit);
        } else if hit.register.block == Block::Root {
            self.summarise_errors(hit);
        } else if matches!(hit.register.block, Block::MpamSecure | Block::MpamNonSecure) {
            self.mpam_selection_is_valid(hit);
            if hit.on(crate::hw::regs::mpam::msmon_csu).is_some() {
                self.measure_occupancy(hit.node);
            }
        }
    }

    /// Tells the mechanisms behind a register that firmware has written it.
    pub(super) fn after_write(&mut self, hit: &Hit) {
        self.check_value(hit);
        self.error_record_written(hit);
        if matches!(hit.register.block, Block::Dtc | Block::Xp) {
            self.pmu_written(hit);
        }
        match hit.register.block {
            Block::RnSam => self.sam_written(hit),
            Block::Home => self.power_written(hit),
            Block::Xp | Block::RnD => self.coherency_written(hit),
            Block::CcgRa | Block::CcgHa | Block::CcgLa => self.link_written(hit),
            _ => {}
        }
        self.tick();
        if matches!(hit.register.block, Block::MpamSecure | Block::MpamNonSecure) {
            self.mpam_written(hit);
        }
        self.dvm_written(hit);
    }
}
