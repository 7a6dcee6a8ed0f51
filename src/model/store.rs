//! Register storage: constant time to reach, and no memory for the stretches that are zero.

use crate::hw::mesh::Node;
use alloc::vec::Vec;

const CHUNK: usize = 32;
const CHUNKS: usize = Node::SPAN as usize / 8 / CHUNK;

/// The 64 KiB of one node.
#[derive(Clone)]
pub(super) struct Store {
    /// For each stretch of registers, one more than its index in `chunks`, or 0.
    places: [u16; CHUNKS],
    chunks: Vec<[u64; CHUNK]>,
}

impl Store {
    pub const fn new() -> Self {
        Self { places: [0; CHUNKS], chunks: Vec::new() }
    }

    #[inline]
    pub fn get(&self, offset: u16) -> u64 {
        let register = usize::from(offset / 8);
        match self.places[register / CHUNK] {
            0 => 0,
            place => self.chunks[usize::from(place - 1)][register % CHUNK],
        }
    }

    #[inline]
    pub fn set(&mut self, offset: u16, value: u64) {
        let register = usize::from(offset / 8);
        let place = &mut self.places[register / CHUNK];
        if *place == 0 {
            if value == 0 {
                return;
            }
            self.chunks.push([0; CHUNK]);
            *place = self.chunks.len() as u16;
        }
        self.chunks[usize::from(*place - 1)][register % CHUNK] = value;
    }

    /// Offsets and values, ascending. Some values are zero.
    pub fn values(&self) -> impl Iterator<Item = (u16, u64)> {
        let stretches = self.places.iter().enumerate().filter(|&(_, &place)| place != 0);
        stretches.flat_map(|(stretch, &place)| {
            let values = self.chunks[usize::from(place - 1)].into_iter().enumerate();
            values.map(move |(n, value)| (((stretch * CHUNK + n) * 8) as u16, value))
        })
    }
}
