//! The path of a word from a store to its execution, with a stale copy wherever one is allowed.
//!
//! Nothing is ever evicted, and whatever is flushed refills at once from the stage behind it, as
//! speculation may make it. So a step that comes too early is as bad as one left out.

use super::Instruction;
use alloc::collections::BTreeMap;
use core::ops::RangeInclusive;

/// Words by address.
type Words = BTreeMap<u32, u32>;

const LINE_BYTES: u32 = 32;

/// The addresses that an operation affects.
pub(super) type Extent = RangeInclusive<u32>;

pub(super) const EVERYWHERE: Extent = 0..=u32::MAX;

pub(super) fn line_of(address: u32) -> Extent {
    address & !(LINE_BYTES - 1)..=address | (LINE_BYTES - 1)
}

/// A cache whose maintenance takes effect at the next DSB.
#[derive(Clone, Debug, Default)]
struct Cache {
    now: Words,
    after_dsb: Words,
}

impl Cache {
    fn fill(&mut self, address: u32, word: u32) {
        self.now.entry(address).or_insert(word);
        self.after_dsb.entry(address).or_insert(word);
    }

    fn refill(&mut self, extent: Extent, source: &Words) {
        for (&address, word) in self.after_dsb.range_mut(extent) {
            *word = word_at(source, address);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct CodePath {
    dirty: Words,
    /// Cleaned words on their way to memory.
    write_buffer: Words,
    memory: Words,
    icache: Cache,
    /// A predicted branch acts from here, whatever the instruction cache now holds.
    btac: Cache,
    prefetch_buffer: Words,
}

impl CodePath {
    pub fn load(&mut self, address: u32, word: u32) {
        self.memory.insert(address, word);
    }

    pub fn store(&mut self, address: u32, word: u32) {
        self.dirty.insert(address, word);
    }

    pub fn fetch(&mut self, address: u32, btac_on: bool) -> u32 {
        for neighbour in line_of(address).step_by(4) {
            self.icache.fill(neighbour, word_at(&self.memory, neighbour));
        }
        let word = self.predicted(address, btac_on);
        if btac_on && is_direct_branch(address, word) {
            self.btac.fill(address, word);
        }
        *self.prefetch_buffer.entry(address).or_insert(word)
    }

    pub fn clean_data(&mut self, extent: Extent) {
        self.write_buffer.extend(self.dirty.extract_if(extent, |_, _| true));
    }

    pub fn invalidate_instructions(&mut self, extent: Extent) {
        self.icache.refill(extent, &self.memory);
    }

    pub fn flush_btac(&mut self, extent: Extent) {
        self.btac.refill(extent, &self.icache.after_dsb);
        self.btac.after_dsb.retain(|&address, &mut word| is_direct_branch(address, word));
    }

    pub fn dsb(&mut self) {
        self.memory.append(&mut self.write_buffer);
        self.icache.now.clone_from(&self.icache.after_dsb);
        self.btac.now.clone_from(&self.btac.after_dsb);
    }

    pub fn flush_prefetch_buffer(&mut self, btac_on: bool) {
        let addresses = self.prefetch_buffer.keys();
        self.prefetch_buffer = addresses.map(|&at| (at, self.predicted(at, btac_on))).collect();
    }

    fn predicted(&self, address: u32, btac_on: bool) -> u32 {
        match self.btac.now.get(&address) {
            Some(&branch) if btac_on => branch,
            _ => word_at(&self.icache.now, address),
        }
    }
}

fn word_at(words: &Words, address: u32) -> u32 {
    words.get(&address).copied().unwrap_or(0)
}

fn is_direct_branch(address: u32, word: u32) -> bool {
    Instruction::Arm(word).branch(address).is_some_and(|branch| branch.target().is_some())
}
