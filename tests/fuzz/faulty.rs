//! A model whose handshakes work, but some of whose registers read wrong.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use cmn700::Bus;
use cmn700::bus::Window;
use cmn700::model::Model;
use fastrand::Rng;

/// Bits of one register that read inverted.
pub struct Flip {
    offset: u32,
    bits: u64,
    /// A write does not mend it.
    stuck: bool,
}

/// It panics on an access outside the window, and on a call that makes too many.
pub struct Faulty {
    pub model: Model,
    pub window: Window,
    flips: Vec<Flip>,
    /// The accesses of the present call. The caller resets it.
    pub accesses: Rc<Cell<u32>>,
    pub most_accesses: u32,
    pub has_written: bool,
    /// The registers that have been read. They are noted only while no bit is flipped.
    read: BTreeSet<u32>,
}

impl Faulty {
    pub fn new(model: Model, flips: Vec<Flip>) -> Self {
        // It ends with the last node, so that there is somewhere to stray to.
        let last = model.mesh().nodes().iter().filter_map(|node| node.offset()).max().unwrap();
        let window = Window { size: last + 0x1_0000, ..model.window() };
        // The longest call of the driver is a dump whose MPAM pages claim the most partitions.
        let (accesses, most_accesses) = (Rc::default(), 50_000);
        let (has_written, read) = Default::default();
        Self { model, window, flips, accesses, most_accesses, has_written, read }
    }

    /// The registers that have been read so far, as the places for later damage.
    pub fn weak_spots(&self) -> WeakSpots {
        let mut classes = [const { BTreeMap::<_, Vec<_>>::new() }; 3];
        for &offset in &self.read {
            let class = usize::from(offset as u16 >= 0x900) + usize::from(offset as u16 >= 0x980);
            let name = self.model.describe(offset).register.map(|register| register.def.ident);
            classes[class].entry(name).or_default().push(offset);
        }
        WeakSpots(classes.map(|lists| lists.into_values().collect()))
    }

    fn admit(&self, offset: u32, bytes: u32) {
        assert!(offset < self.window.size && offset.is_multiple_of(bytes), "access at {offset:#x}");
        self.accesses.set(self.accesses.get() + 1);
        assert!(self.accesses.get() <= self.most_accesses, "the call does not end");
    }

    /// Returns the bits that read inverted.
    fn before_read(&mut self, offset: u32, bytes: u32) -> u64 {
        self.admit(offset, bytes);
        if self.flips.is_empty() {
            self.read.insert(offset & !7);
        }
        let here = self.flips.iter().filter(|flip| flip.offset == offset & !7);
        here.fold(0, |bits, flip| bits ^ flip.bits) >> (offset % 8 * 8)
    }

    fn before_write(&mut self, offset: u32, bytes: u32) {
        self.admit(offset, bytes);
        self.has_written = true;
        self.flips.retain(|flip| flip.stuck || flip.offset != offset & !7);
    }
}

impl Bus for Faulty {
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

/// The registers on which some code depends: those of the topology, the build parameters, and the
/// rest. All copies of a register and all entries of a table form one list, so that long tables do
/// not draw all of the damage.
pub struct WeakSpots([Vec<Vec<u32>>; 3]);

impl WeakSpots {
    pub fn flips(&self, rng: &mut Rng) -> Vec<Flip> {
        let mut flips = Vec::new();
        for _ in 0..rng.u8(1..=6) {
            let class = &self.0[rng.choice([0, 1, 1, 1, 2, 2, 2, 2]).unwrap()];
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
