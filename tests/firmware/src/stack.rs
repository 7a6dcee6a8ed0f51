//! The deepest stack of the driver's calls on a Cortex-M7.
//!
//! Each case runs on the model, and then again over painted stack with its reads replayed, so
//! that none of the model's frames count.

extern crate alloc;

use alloc::vec::{IntoIter, Vec};
use core::arch::asm;
use core::hint::black_box;

use cmn700::bus::Window;
use cmn700::link::{Gateway, Links};
use cmn700::model::{Model, files};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Stripe, Subregion, Target};
use cmn700::{AddressRange, Bus, Cmn, Config, Node, NodeId, Revision};

const PAINT: u32 = 0x5a17_c3e9;
const PAINTED_WORDS: usize = 4096;
const CHIP_SPAN: u64 = 0x4000_0000_0000;
const MEMORY: &[Target] = &[Target::new(0x6c), Target::new(0xac)];

pub const SPREAD: AddressMap = AddressMap {
    dram: Some(&[Dram::new(0, CHIP_SPAN)]),
    io: Some(&[Io::new(0x1_4000_0000, 1 << 30, NodeId(0x100))]),
    gic: Some(Some(Io::new(0x3000_0000, 1 << 16, NodeId(0x100)))),
    memory: Some(Memory::Spread(MEMORY)),
    subregions: Some(&[Subregion::new(0, 1 << 27, NodeId(0xc4))]),
    ..AddressMap::KEEP
};
pub const STRIPED: AddressMap =
    AddressMap { memory: Some(Memory::Striped(&[Stripe::new(MEMORY)])), ..SPREAD };
const GATEWAY: Gateway = Gateway::new(0, 1, AddressRange::new(CHIP_SPAN, CHIP_SPAN));
pub const LINKS: Links = Links {
    chip: 0,
    chips: 2,
    gateways: &[Gateway { haid: 0, remote_haid: 1, direct_link: true, ..GATEWAY }],
    polled: false,
};

pub type Driver<'n, 'b> = Cmn<'n, &'b mut dyn Bus>;

/// Of `apply` and `verify`, from reset and again as after a warm restart.
pub fn worst(configs: &[impl Config]) -> usize {
    let depths = configs.iter().flat_map(|config| {
        let bring_up = move |cmn: &mut Driver| {
            let config = black_box(config);
            cmn.apply(config).is_ok() && cmn.verify(config).is_ok()
        };
        models().flat_map(move |mut model| [(); 2].map(|()| measure(&mut model, &bring_up)))
    });
    depths.max().unwrap_or(0)
}

pub fn models() -> impl Iterator<Item = Model> {
    let design = |revision| files::built_in("rdn2-cfg2").unwrap().in_revision(revision);
    [Revision::R1, Revision::R3].into_iter().map(move |it| design(it).model().unwrap())
}

/// The stack of discovery and `work`, which must succeed.
pub fn measure(model: &mut Model, work: &impl Fn(&mut Driver) -> bool) -> usize {
    let nodes = &mut [Node::EMPTY; 512];
    let mut recording = Recording { model, reads: Vec::new() };
    assert!(discover_and(&mut recording, nodes, work));
    let mut replay = Replay { window: recording.window(), reads: recording.reads.into_iter() };
    let depth = depth(&mut replay, nodes, work);
    assert!(replay.reads.len() == 0, "the replay took another path");
    depth
}

#[inline(never)]
fn discover_and(
    bus: &mut dyn Bus,
    nodes: &mut [Node],
    work: &impl Fn(&mut Driver) -> bool,
) -> bool {
    Cmn::discover(bus, nodes).as_mut().is_ok_and(work)
}

#[inline(never)]
fn depth(bus: &mut Replay, nodes: &mut [Node], work: &impl Fn(&mut Driver) -> bool) -> usize {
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
    assert!(discover_and(bus, nodes, work));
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
