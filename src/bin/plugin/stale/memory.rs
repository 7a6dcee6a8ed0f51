//! A core's view of memory. Code may be written at one address and run at another.

use cmn700::model::stale_code::Route;

use crate::qemu::Core;

pub const PAGE: u64 = 0x1000;
const SLOTS: usize = 1024;

#[derive(Clone, Copy)]
struct Mapping {
    page: u64,
    physical: u64,
    route: Route,
    /// The mapping is valid only while this equals `Mappings::generation`.
    generation: u64,
}

/// Recent translations, since asking QEMU at each store would be slow.
pub struct Mappings {
    slots: Box<[Option<Mapping>; SLOTS]>,
    /// Rises to forget every mapping at once.
    generation: u64,
}

impl Default for Mappings {
    fn default() -> Self {
        Self { slots: Box::new([None; _]), generation: 0 }
    }
}

fn slot(address: u64) -> usize {
    (address / PAGE) as usize % SLOTS
}

impl Mappings {
    #[inline]
    pub fn get(&self, address: u64) -> Option<(u64, Route)> {
        let (found, offset) = (self.slots[slot(address)]?, address % PAGE);
        (found.page == address - offset && found.generation == self.generation)
            .then_some((found.physical + offset, found.route))
    }

    pub fn insert(&mut self, page: u64, physical: u64, route: Route) {
        self.slots[slot(page)] =
            Some(Mapping { page, physical, route, generation: self.generation });
    }

    pub fn forget(&mut self) {
        self.generation += 1;
    }
}

/// The 64 bits of a page table at the physical `address`, which is a multiple of 8. Only the core's
/// own view has the right security state, so the table must be mapped: at its own address, or
/// `offset` above it.
pub fn read_table(core: u32, address: u64, offset: u64) -> Option<u64> {
    let (core, page) = (Core::numbered(core), address - address % PAGE);
    let leads_there = |offset: &u64| core.translate(page.wrapping_add(*offset)) == Some(page);
    core.peek(address.wrapping_add([0, offset].into_iter().find(leads_there)?))
}
