//! What the host tests share. Each test binary includes it with `#[path]`.
#![allow(dead_code, reason = "no one test binary uses all of it")]

use cmn700::mesh::{Mesh, NodeKind};
use cmn700::model::{Design, Halves, Model, Recorder, Split, Write, files};
use cmn700::{Bus, Cmn, Config, Error, Node, NodeId, Revision};
use std::ops::RangeInclusive;

/// Every way in which a 64-bit access can arrive.
pub const HALVES: [Halves; 3] = [Halves::Together, Halves::LowFirst, Halves::HighFirst];

/// The driver over a model, with the driver's accesses recorded before they are split.
pub type Driver = Cmn<'static, Recorder<Split<Model>>>;

/// A built-in mesh.
pub fn design(name: &str) -> Design {
    files::built_in(name).expect("a built-in mesh")
}

/// A built-in mesh, just out of reset.
pub fn model(name: &str) -> Model {
    design(name).model().unwrap()
}

/// A built-in mesh in another revision, just out of reset.
pub fn model_in(name: &str, revision: Revision) -> Model {
    design(name).in_revision(revision).model().unwrap()
}

/// A 2x2 mesh with one of most things: HN-D 0x0, RN-Fs 0x4 and 0x5, RN-D 0x8, HN-V 0xc,
/// HN-Fs 0x20 and 0x21, SN-F 0x24, CCG 0x28, SBSX 0x2a and RN-I 0x2c.
pub fn small(revision: Revision) -> Design {
    use cmn700::mesh::{Geometry, PortType as Type};
    use cmn700::model::design::Port;
    Design::new(Geometry::new(2, 2).unwrap(), revision)
        .with(0, 0, [Port::one(Type::HN_D), Port::cal(Type::RN_F, 2)])
        .with(0, 1, [Type::RN_D, Type::HN_V].map(Port::one))
        .with(1, 0, [Port::cal(Type::HN_F, 2), Port::one(Type::SN_F)])
        .with(1, 1, [Type::CCG, Type::SBSX, Type::RN_I].map(Port::one))
}

/// That mesh, just out of reset.
pub fn small_model(revision: Revision) -> Model {
    small(revision).model().unwrap()
}

/// Applies `config`, and checks that it verifies and that applying it again changes nothing.
#[track_caller]
pub fn apply_checked(cmn: &mut Driver, config: &impl Config) {
    cmn.apply(config).unwrap();
    let after = cmn.model().image();
    cmn.apply(config).unwrap();
    cmn.verify(config).unwrap();
    assert!(cmn.model().image() == after, "applying it again changed a register");
}

/// The driver over `model` once `config` has been applied and checked, with no writes on record.
#[track_caller]
pub fn applied(model: Model, config: &impl Config) -> Driver {
    let mut cmn = driver(model);
    apply_checked(&mut cmn, config);
    assert_clean(cmn.model());
    cmn.take_writes();
    cmn
}

/// `model` with `value` in these `bits` of a register of every node of `kind`, read-only or not.
pub fn built_with(
    model: &Model,
    kind: NodeKind,
    offset: u32,
    bits: RangeInclusive<u32>,
    value: u64,
) -> Model {
    altered(model, model.mesh().all(kind), offset, bits, value)
}

/// The same, in just these `nodes`.
pub fn altered(
    model: &Model,
    nodes: impl IntoIterator<Item = Node>,
    offset: u32,
    bits: RangeInclusive<u32>,
    value: u64,
) -> Model {
    let (mut image, low) = (model.image(), *bits.start());
    let mask: u64 = bits.map(|bit| 1 << bit).sum();
    for offset in nodes.into_iter().map(|node| at(node, offset)) {
        image.set(offset, image.get(offset) & !mask | value << low);
    }
    Model::new(&image).unwrap()
}

/// The error for a `value` above `max`.
pub fn too_high(node: u16, setting: cmn700::Setting, value: u32, max: u32) -> Error {
    Error::OutOfRange { node: NodeId(node), setting, value, min: 0, max }
}

/// The error that `config` gets, checking that nothing was written.
#[track_caller]
pub fn refusal(model: &Model, config: &impl Config) -> Error {
    let mut cmn = driver(model.clone());
    let error = cmn.apply(config).expect_err("a refusal");
    assert_eq!(cmn.take_writes(), [], "written despite: {error}");
    error
}

/// Storage for any mesh.
pub fn storage() -> &'static mut [Node] {
    vec![Node::EMPTY; Mesh::MAX_NODES].leak()
}

/// Discovers whatever is behind `bus`.
pub fn discover<B: Bus>(bus: B) -> Cmn<'static, B> {
    Cmn::discover(bus, storage()).unwrap()
}

/// Discovers `model` once the homes and RN-Fs `ids` are fused off, so that an access to one shows.
pub fn harvested(model: &Model, ids: &[u16]) -> Cmn<'static, Model> {
    let part = model.without(&Vec::from_iter(ids.iter().copied().map(NodeId))).unwrap();
    let unread = part.unread();
    Cmn::discover_with(part, storage(), &unread).unwrap()
}

/// The driver over `model`. Discovery's reads are not counted.
pub fn driver(model: Model) -> Driver {
    split_driver(model, Halves::Together)
}

/// The same, with 64-bit accesses delivered as `halves` says.
pub fn split_driver(model: Model, halves: Halves) -> Driver {
    let (unread, bus) = (model.unread(), Recorder::new(Split { bus: model, halves }));
    let mut cmn = Cmn::discover_with(bus, storage(), &unread).unwrap();
    cmn.bus().reads = 0;
    cmn
}

/// Runs `test` on a copy of `model` for each of [`HALVES`], and checks that it broke no rule.
pub fn each_split(model: &Model, test: impl Fn(&mut Driver)) {
    for halves in HALVES {
        let mut cmn = split_driver(model.clone(), halves);
        test(&mut cmn);
        assert_clean(cmn.model());
    }
}

/// Checks that the model has neither a violation nor a warning.
#[track_caller]
pub fn assert_clean(model: &Model) {
    assert!(model.report().is_clean(), "{}", model.report());
}

/// The node of this kind with this ID.
#[track_caller]
pub fn node(model: &Model, kind: NodeKind, id: u16) -> Node {
    model.mesh().find(kind, NodeId(id)).expect("a node of this kind and ID")
}

/// The offset from the root of the register at `offset` in `node`.
pub fn at(node: Node, offset: u32) -> u32 {
    node.offset().unwrap() + offset
}

/// Looks behind a [`Driver`].
pub trait Behind {
    /// The model.
    fn model(&mut self) -> &mut Model;
    /// The writes since the last call.
    fn take_writes(&mut self) -> Vec<Write>;
    /// The register at `offset` in each node of this kind, read without the crate's definitions.
    fn raw(&mut self, kind: NodeKind, offset: u32) -> Vec<u64>;
    /// The same, where every node of the kind must hold one value.
    #[track_caller]
    fn uniform(&mut self, kind: NodeKind, offset: u32) -> u64 {
        let values = self.raw(kind, offset);
        assert!(values.iter().all(|&value| value == values[0]), "{kind}s differ: {values:x?}");
        values[0]
    }
}

impl Behind for Driver {
    fn model(&mut self) -> &mut Model {
        &mut self.bus().bus.bus
    }

    fn take_writes(&mut self) -> Vec<Write> {
        std::mem::take(&mut self.bus().writes)
    }

    fn raw(&mut self, kind: NodeKind, offset: u32) -> Vec<u64> {
        let image = self.model().image();
        self.mesh().all(kind).map(|node| image.get(at(node, offset))).collect()
    }
}

/// Writes literal values to registers of one node, in order.
#[track_caller]
pub fn write_all(model: &mut Model, kind: NodeKind, id: u16, writes: &[(u32, u64)]) {
    let node = node(model, kind, id);
    writes.iter().for_each(|&(offset, value)| model.write64(at(node, offset), value));
}

/// Reads the status of link 0 in both agents of a gateway, as firmware must between its steps.
pub fn read_link_status(model: &mut Model, gateway: u16) {
    for kind in [NodeKind::CcgRa, NodeKind::CcgHa] {
        model.read64(at(node(model, kind, gateway), 0x1c08));
    }
}

/// The rules that were broken since the last call.
pub fn broken_rules(model: &mut Model) -> Vec<cmn700::model::Rule> {
    model.take_report().findings().iter().map(|finding| finding.rule).collect()
}

/// What follows the accesses to a [`Watched`] model. A closure that takes the model is one, and
/// runs after every write.
pub trait Watcher {
    fn reading64(&mut self, _offset: u32) {}

    fn writing64(&mut self, _offset: u32, _value: u64) {}

    /// After a write of either width.
    fn written(&mut self, _model: &mut Model, _offset: u32) {}

    fn barrier(&mut self) {}
}

impl<F: FnMut(&mut Model)> Watcher for F {
    fn written(&mut self, model: &mut Model, _: u32) {
        self(model);
    }
}

/// A bus that shows its accesses to `watcher`, and the model between writes.
pub struct Watched<W> {
    pub model: Model,
    pub watcher: W,
}

impl<W: Watcher> Bus for Watched<W> {
    fn window(&self) -> cmn700::bus::Window {
        self.model.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.model.read32(offset)
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.watcher.reading64(offset);
        self.model.read64(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.model.write32(offset, value);
        self.watcher.written(&mut self.model, offset);
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.watcher.writing64(offset, value);
        self.model.write64(offset, value);
        self.watcher.written(&mut self.model, offset);
    }

    fn barrier(&mut self) {
        self.watcher.barrier();
    }
}
