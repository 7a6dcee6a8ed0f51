//! Finds the definition behind an offset in constant time.

use crate::hw::regs::{self, Block, Instance, Revision};
use alloc::vec::Vec;

/// A register, with what every access needs worked out in advance.
#[derive(Clone, Copy)]
pub(super) struct Spec {
    pub instance: Instance,
    pub defined_bits: u64,
}

/// The registers of every block in one revision.
#[derive(Clone)]
pub(super) struct Layouts {
    /// By block, then by offset / 8: one more than an index into `specs`, or 0.
    tables: Vec<Vec<u16>>,
    specs: Vec<Spec>,
}

impl Layouts {
    pub fn new(revision: Revision) -> Self {
        let mut layouts = Self { tables: Vec::new(), specs: Vec::new() };
        for instance in regs::instances(revision) {
            layouts.specs.push(Spec { instance, defined_bits: instance.defined_bits() });
            let (block, slot) = (instance.block as usize, usize::from(instance.offset() / 8));
            if layouts.tables.len() <= block {
                layouts.tables.resize(block + 1, Vec::new());
            }
            let table = &mut layouts.tables[block];
            if table.len() <= slot {
                table.resize(slot + 1, 0);
            }
            table[slot] = layouts.specs.len() as u16;
        }
        layouts
    }

    #[inline]
    pub fn find(&self, block: Block, offset: u16) -> Option<&Spec> {
        let within = |block: Block| {
            let place = self.tables.get(block as usize)?.get(usize::from(offset / 8))?;
            self.specs.get(usize::from(place.checked_sub(1)?))
        };
        within(block).or_else(|| within(Block::Any))
    }

    /// The registers of one block, without those that every node has.
    pub fn of(&self, block: Block) -> impl Iterator<Item = &Spec> {
        let places = self.tables.get(block as usize).into_iter().flatten();
        places.filter_map(|place| self.specs.get(usize::from(place.checked_sub(1)?)))
    }
}
