//! The whole driver over meshes with flipped bits: no call panics, strays or goes on for ever.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use cmn700::bus::Window;
use cmn700::mesh::Geometry;
use cmn700::model::{Design, Model};
use cmn700::{Bus, Cmn, Node, Revision, Timeout};
use fastrand::Rng;

use crate::board::board;
use crate::campaign::campaign;
use crate::tour::{Plan, tour};

/// For one call. The longest is a dump whose MPAM pages claim the most partitions.
const MOST_ACCESSES: u32 = 50_000;

struct Flip {
    offset: u32,
    bits: u64,
    /// A write does not mend it.
    stuck: bool,
}

/// A model whose handshakes work, but some of whose registers read wrong.
struct Corrupt<'a> {
    model: Model,
    window: Window,
    flips: Vec<Flip>,
    accesses: &'a Cell<u32>,
    /// The registers that have been read, while someone wants to know.
    read: Option<BTreeSet<u32>>,
}

impl<'a> Corrupt<'a> {
    fn new(model: &Model, flips: Vec<Flip>, accesses: &'a Cell<u32>) -> Self {
        // It ends with the last node, so that there is somewhere to stray to.
        let last = model.mesh().nodes().iter().filter_map(|node| node.offset()).max().unwrap();
        let window = Window { size: last + 0x1_0000, ..model.window() };
        Self { model: model.clone(), window, flips, accesses, read: None }
    }

    fn admit(&self, offset: u32, bytes: u32) {
        assert!(offset < self.window.size && offset.is_multiple_of(bytes), "access at {offset:#x}");
        self.accesses.set(self.accesses.get() + 1);
        assert!(self.accesses.get() <= MOST_ACCESSES, "the call does not end");
    }

    fn before_read(&mut self, offset: u32, bytes: u32) -> u64 {
        self.admit(offset, bytes);
        self.read.as_mut().map(|read| read.insert(offset & !7));
        let here = self.flips.iter().filter(|flip| flip.offset == offset & !7);
        here.fold(0, |bits, flip| bits ^ flip.bits) >> (offset % 8 * 8)
    }

    fn before_write(&mut self, offset: u32, bytes: u32) {
        self.admit(offset, bytes);
        self.flips.retain(|flip| flip.stuck || flip.offset != offset & !7);
    }
}

impl Bus for Corrupt<'_> {
    fn window(&self) -> Window {
        self.window
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.before_read(offset, 4) as u32 ^ self.model.read32(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.before_write(offset, 4);
        self.model.write32(offset, value);
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.before_read(offset, 8) ^ self.model.read64(offset)
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.before_write(offset, 8);
        self.model.write64(offset, value);
    }

    fn barrier(&mut self) {
        self.model.barrier();
    }
}

/// A sound mesh, and the registers in it on which the driver depends.
struct Subject {
    model: Model,
    plan: Plan,
    /// Those of discovery, the build parameters, and the rest. All copies of a register and all
    /// entries of a table form one list, so that long tables do not draw all of the damage.
    registers: [Vec<Vec<u32>>; 3],
}

impl Subject {
    fn new(design: &Design, configured: bool) -> Self {
        let (mut model, accesses) = (design.model().unwrap(), &Cell::new(0));
        let (plan, storage) = (Plan::new(model.mesh(), design.mpam), &mut [Node::EMPTY; 256]);
        model.set_delay(1);
        if configured {
            Cmn::discover(&mut model, storage).unwrap().apply(&plan.sections()).unwrap();
        }
        let bus = Corrupt { read: Some(BTreeSet::new()), ..Corrupt::new(&model, vec![], accesses) };
        let mut cmn = Cmn::discover(bus, storage).unwrap();
        let topology = cmn.bus().read.replace(BTreeSet::new()).unwrap();
        cmn.set_timeout(Timeout::polls(4));
        tour(&mut cmn, &plan, &mut |call, succeeded| {
            assert!(succeeded || plan.may_fail(call), "{call} fails on a sound mesh");
        });
        let is_parameter = |offset: &u32| (0x900..0x980).contains(&(offset & 0xffff));
        let (parameters, tables) = cmn.bus().read.iter().flatten().copied().partition(is_parameter);
        let registers = [topology, parameters, tables].map(|offsets| {
            let mut lists = BTreeMap::<_, Vec<_>>::new();
            for offset in offsets {
                let name = model.describe(offset).register.map(|register| register.def.ident);
                lists.entry(name).or_default().push(offset);
            }
            lists.into_values().collect()
        });
        Self { model, plan, registers }
    }

    fn flips(&self, rng: &mut Rng) -> Vec<Flip> {
        let mut flips = Vec::new();
        for _ in 0..rng.u8(1..=6) {
            let class = &self.registers[rng.choice([0, 1, 1, 1, 2, 2, 2, 2]).unwrap()];
            let registers = rng.choice(class).unwrap();
            let chosen = if rng.bool() { registers[0] } else { *rng.choice(registers).unwrap() };
            let bits = match rng.u8(..8) {
                0 => u64::MAX,
                1 => rng.u64(..),
                2 | 3 => rng.u64(..256) << rng.u8(..64),
                _ => 1 << rng.u8(..64),
            };
            // The driver refuses nodes that differ, so sometimes all of a kind go wrong alike.
            let (alike, stuck) = (rng.u8(..3) == 0, rng.bool());
            let hit = |&&at: &&u32| at == chosen || alike && at as u16 == chosen as u16;
            flips.extend(registers.iter().filter(hit).map(|&offset| Flip { offset, bits, stuck }));
        }
        flips
    }
}

#[test]
fn every_call_returns_and_stays_in_the_window() {
    let designs = [Revision::R1, Revision::R3].into_iter().flat_map(|revision| {
        let generated =
            |seed| Design::from_seed_sized(seed, Geometry::new(2, 2).unwrap(), revision);
        [board(revision), generated(1), generated(2), generated(3)]
    });
    let subjects: Vec<_> = designs
        .flat_map(|design| [false, true].map(|configured| Subject::new(&design, configured)))
        .collect();
    let mut longest = (0, "");
    campaign(200, |rng| {
        let (subject, accesses) = (rng.choice(&subjects).unwrap(), &Cell::new(0));
        let bus = Corrupt::new(&subject.model, subject.flips(rng), accesses);
        let storage = &mut [Node::EMPTY; 256];
        let Ok(mut cmn) = Cmn::discover(bus, storage) else { return false };
        cmn.set_timeout(Timeout::polls(4));
        accesses.set(0);
        tour(&mut cmn, &subject.plan, &mut |call, _| {
            longest = longest.max((accesses.take(), call))
        });
        true
    });
    println!("the longest call: {longest:?}");
}
