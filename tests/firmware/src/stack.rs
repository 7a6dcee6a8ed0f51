//! The deepest stack of the driver's calls on a Cortex-M7.
//!
//! Each case runs on the model, and then again over painted stack with its reads replayed, so
//! that none of the model's frames count.

extern crate alloc;

use alloc::vec::{IntoIter, Vec};
use core::arch::asm;

use cmn700::bus::Window;
use cmn700::model::Model;
use cmn700::{Bus, Cmn, Error, Node};

const PAINT: u32 = 0x5a17_c3e9;
const PAINTED_WORDS: usize = 4096;

pub type Driver<'n, 'b> = Cmn<'n, &'b mut dyn Bus>;
pub type Work<'a> = &'a dyn Fn(&mut Driver) -> Result<(), Error>;

/// The stack of discovery and `work`, which must succeed.
pub fn measure(model: &mut Model, work: Work) -> usize {
    let nodes = &mut [Node::EMPTY; 512];
    let mut recording = Recording { model, reads: Vec::new() };
    discover_and(&mut recording, nodes, work).unwrap();
    let mut replay = Replay { window: recording.window(), reads: recording.reads.into_iter() };
    let depth = depth(&mut replay, nodes, work);
    assert!(replay.reads.len() == 0, "the replay took another path");
    depth
}

#[inline(never)]
fn discover_and(bus: &mut dyn Bus, nodes: &mut [Node], work: Work) -> Result<(), Error> {
    work(&mut Cmn::discover(bus, nodes)?)
}

#[inline(never)]
fn depth(bus: &mut Replay, nodes: &mut [Node], work: Work) -> usize {
    let bottom: *const u32;
    // SAFETY: nothing lives below the stack pointer, and no interrupt is enabled.
    unsafe {
        asm!(
            "mov {at}, sp",
            "2: str {paint}, [{at}, #-4]!",
            "subs {words}, #1",
            "bne 2b",
            at = out(reg) bottom,
            paint = in(reg) PAINT,
            words = inout(reg) PAINTED_WORDS => _,
        );
    }
    assert!(discover_and(bus, nodes, work).is_ok());
    // SAFETY: these are the painted words.
    let untouched = |&word: &usize| unsafe { bottom.add(word).read_volatile() } == PAINT;
    4 * (PAINTED_WORDS - (0..PAINTED_WORDS).take_while(untouched).count())
}

struct Recording<'a> {
    model: &'a mut Model,
    reads: Vec<u64>,
}

impl Bus for Recording<'_> {
    fn window(&self) -> Window {
        self.model.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        *self.reads.push_mut(self.model.read32(offset).into()) as u32
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.model.write32(offset, value);
    }

    fn read64(&mut self, offset: u32) -> u64 {
        *self.reads.push_mut(self.model.read64(offset))
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.model.write64(offset, value);
    }

    fn barrier(&mut self) {
        self.model.barrier();
    }
}

struct Replay {
    window: Window,
    reads: IntoIter<u64>,
}

impl Bus for Replay {
    fn window(&self) -> Window {
        self.window
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.read64(offset) as u32
    }

    fn write32(&mut self, _: u32, _: u32) {}

    fn read64(&mut self, _: u32) -> u64 {
        self.reads.next().unwrap_or(0)
    }

    fn write64(&mut self, _: u32, _: u64) {}

    fn barrier(&mut self) {}
}
