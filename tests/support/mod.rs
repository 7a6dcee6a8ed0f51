//! What the host tests share. Each test binary includes it with `#[path]`.
#![allow(dead_code, reason = "no one test binary uses all of it")]

use cmn700::mesh::{Mesh, NodeKind};
use cmn700::model::{Design, Halves, Model, Recorder, Split, Write, files};
use cmn700::{Bus, Cmn, Node, NodeId, Revision};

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

/// Storage for any mesh.
pub fn storage() -> &'static mut [Node] {
    vec![Node::EMPTY; Mesh::MAX_NODES].leak()
}

/// Discovers whatever is behind `bus`.
pub fn discover<B: Bus>(bus: B) -> Cmn<'static, B> {
    Cmn::discover(bus, storage()).unwrap()
}

/// The driver over `model`. Discovery's reads are not counted.
pub fn driver(model: Model) -> Driver {
    split_driver(model, Halves::Together)
}

/// The same, with 64-bit accesses delivered as `halves` says.
pub fn split_driver(model: Model, halves: Halves) -> Driver {
    let mut cmn = discover(Recorder::new(Split { bus: model, halves }));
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
