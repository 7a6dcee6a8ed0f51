//! Buses that wrap another, to watch or reshape a driver's accesses.

use crate::hw::bus::{Bus, Window};
use alloc::vec::Vec;

/// One write, as it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Write {
    /// The offset from the root.
    pub offset: u32,
    /// 4 or 8.
    pub bytes: u8,
    /// The value.
    pub value: u64,
}

/// Counts the reads and lists the writes.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Recorder<B> {
    /// The bus underneath.
    pub bus: B,
    /// How many reads there were.
    pub reads: u64,
    /// The writes, in order.
    pub writes: Vec<Write>,
}

impl<B> Recorder<B> {
    /// Starts recording `bus`.
    pub const fn new(bus: B) -> Self {
        Self { bus, reads: 0, writes: Vec::new() }
    }
}

impl<B: Bus> Bus for Recorder<B> {
    fn window(&self) -> Window {
        self.bus.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.reads += 1;
        self.bus.read32(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.writes.push(Write { offset, bytes: 4, value: value.into() });
        self.bus.write32(offset, value);
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.reads += 1;
        self.bus.read64(offset)
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.writes.push(Write { offset, bytes: 8, value });
        self.bus.write64(offset, value);
    }

    fn barrier(&mut self) {
        self.bus.barrier();
    }
}

/// How a 64-bit access reaches the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Halves {
    /// In one piece.
    Together,
    /// As two 32-bit accesses, the low half first.
    LowFirst,
    /// As two 32-bit accesses, the high half first.
    HighFirst,
}

/// Delivers 64-bit accesses as a 32-bit processor might.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Split<B> {
    /// The bus underneath.
    pub bus: B,
    /// The order of the halves.
    pub halves: Halves,
}

impl<B> Split<B> {
    /// The byte offset of each half, in order.
    fn order(&self) -> Option<[u32; 2]> {
        match self.halves {
            Halves::Together => None,
            Halves::LowFirst => Some([0, 4]),
            Halves::HighFirst => Some([4, 0]),
        }
    }
}

impl<B: Bus> Bus for Split<B> {
    fn window(&self) -> Window {
        self.bus.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.bus.read32(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.bus.write32(offset, value);
    }

    fn read64(&mut self, offset: u32) -> u64 {
        let Some(order) = self.order() else { return self.bus.read64(offset) };
        order.map(|half| u64::from(self.bus.read32(offset + half)) << (8 * half)).into_iter().sum()
    }

    fn write64(&mut self, offset: u32, value: u64) {
        let Some(order) = self.order() else { return self.bus.write64(offset, value) };
        for half in order {
            self.bus.write32(offset + half, (value >> (8 * half)) as u32);
        }
    }

    fn barrier(&mut self) {
        self.bus.barrier();
    }
}
