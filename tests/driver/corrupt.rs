//! Discovery over registers that are not sound.

use crate::support::*;
use cmn700::bus::Window;
use cmn700::mesh::DiscoveryError::{self, *};
use cmn700::mesh::{Geometry, NodeKind, PortType};
use cmn700::model::design::Port;
use cmn700::model::{Design, Image, Model, files};
use cmn700::{Bus, Cmn, NodeId, Revision::R1};

/// In `small`: the crosspoint at (0,0), and the one at (1,0) with its first HN-F.
const XP: u32 = 0x2_0000;
const HOME_XP: u32 = 0x102_0000;
const HOME: u32 = 0x10c_0000;

/// Registers behind a window that discovery must stay inside.
struct Guarded<F> {
    size: u32,
    read: F,
}

impl<F: FnMut(u32) -> u64> Bus for Guarded<F> {
    fn window(&self) -> Window {
        Window { base: 0, size: self.size }
    }

    fn read64(&mut self, offset: u32) -> u64 {
        assert!(offset < self.size && offset.is_multiple_of(8), "read at {offset:#x}");
        (self.read)(offset)
    }

    fn read32(&mut self, offset: u32) -> u32 {
        (self.read64(offset & !4) >> (offset % 8 * 8)) as u32
    }

    fn write32(&mut self, offset: u32, _: u32) {
        panic!("write at {offset:#x}");
    }

    fn write64(&mut self, offset: u32, _: u64) {
        self.write32(offset, 0);
    }

    fn barrier(&mut self) {}
}

fn error(size: u32, read: impl FnMut(u32) -> u64) -> Option<DiscoveryError> {
    Cmn::discover(Guarded { size, read }, storage()).err()
}

fn error_with(offset: u32, value: u64) -> Option<DiscoveryError> {
    let image = small(R1).image().unwrap();
    error(0x1000_0000, |at| if at == offset { value } else { image.get(at) })
}

#[test]
fn all_zeros_and_all_ones_hold_no_root() {
    assert_eq!(error(1 << 30, |_| 0), Some(NoRoot { node_type: 0 }));
    assert_eq!(error(1 << 30, |_| u64::MAX), Some(NoRoot { node_type: 0xffff }));
    assert_eq!(error(0xfff8, |_| 2), Some(WindowTooSmall { size: 0xfff8 }));
    assert_eq!(error(0x1_0000, |_| 0), Some(NoRoot { node_type: 0 }));
}

#[test]
fn each_corruption_has_its_error() {
    let bad_node = |offset, node_type, id| BadNode { offset, node_type, id: NodeId(id) };
    for (offset, value, expected) in [
        (0x10, 0x4b, UnknownRevision(4)),
        (0x80, 0x100_ffff, BadChildList { offset: 0, count: 0xffff, pointers: 0x100 }),
        (0x80, 0x104_0004, BadChildList { offset: 0, count: 4, pointers: 0x104 }),
        (0x80, 0xfff8_0004, BadChildList { offset: 0, count: 4, pointers: 0xfff8 }),
        (XP + 0x80, 0x100_0021, BadChildList { offset: XP, count: 33, pointers: 0x100 }),
        (0x80, 0xffe8_0004, BadChildList { offset: 0, count: 4, pointers: 0xffe8 }),
        // A list may end where its node does. This one is all null.
        (0x80, 0xffe0_0004, BadGeometry { crosspoints: 0 }),
        (0x80, 0x100_0000, BadGeometry { crosspoints: 0 }),
        (0x80, 0x100_0003, BadGeometry { crosspoints: 3 }),
        (0x100, 0x1000_0000, BadPointer { offset: 0x100, pointer: 0x1000_0000 }),
        (0x100, 0x2_0008, BadPointer { offset: 0x100, pointer: 0x2_0008 }),
        (0x100, 0x8002_0000, BadPointer { offset: 0x100, pointer: 0x8002_0000 }),
        (XP + 0x100, 0x4010_0000, BadPointer { offset: XP + 0x100, pointer: 0x4010_0000 }),
        (XP + 0x100, XP.into(), bad_node(XP, 6, 0)),
        (XP + 0x100, HOME.into(), bad_node(HOME, 5, 0x20)),
        (0x100, HOME.into(), bad_node(HOME, 5, 0x20)),
        (HOME, 0, bad_node(HOME, 0, 0)),
        (HOME, u64::MAX, bad_node(HOME, 0xffff, 0xffff)),
        (HOME_XP + 0x108, HOME.into(), ListedTwice { offset: HOME }),
        (0x108, XP.into(), ListedTwice { offset: XP }),
        (XP, 0x7_0000_0000_0006, BadPortCount { xp: NodeId(0), ports: 7 }),
        (XP, 0x5_0000_0000_0006, BadPortCount { xp: NodeId(0), ports: 5 }),
        (XP + 0x910, 5, BadDeviceCount { xp: NodeId(0), port: 1, devices: 5 }),
        (XP + 0x910, 0, BadDeviceCount { xp: NodeId(0), port: 1, devices: 0 }),
        (HOME_XP, 0x2_0007_0020_0006, BadGeometry { crosspoints: 4 }),
    ] {
        assert_eq!(error_with(offset, value), Some(expected), "{offset:#x} = {value:#x}");
    }
}

#[test]
fn a_window_that_ends_inside_the_mesh_is_never_left() {
    let image = small(R1).image().unwrap();
    let expected = BadPointer { offset: 0x108, pointer: HOME_XP };
    assert_eq!(error(HOME_XP + 0x8000, |at| image.get(at)), Some(expected));
}

/// Changes a few of the registers that discovery reads.
fn corrupted(sound: &Image, read: &[u32], rng: &mut fastrand::Rng) -> Image {
    let mut image = sound.clone();
    for _ in 0..rng.u8(1..4) {
        let (offset, other) = (rng.choice(read).unwrap(), rng.choice(read).unwrap());
        let flipped = image.get(*offset) ^ 1 << rng.u8(..52);
        let values = [0, u64::MAX, rng.u64(..), image.get(*other), flipped, flipped, flipped];
        image.set(*offset, rng.choice(values).unwrap());
    }
    image
}

#[test]
fn random_corruption_never_panics_or_strays() {
    let (mut accepted, mut refused) = (0, 0);
    let (mut rng, storage) = (fastrand::Rng::with_seed(1), storage());
    for seed in 0..6 {
        let geometry = Geometry::new(1 + seed % 3, 1 + seed / 3).unwrap();
        let sound = Design::from_seed_sized(seed.into(), geometry, R1).image().unwrap();
        let mut read = Vec::new();
        error(1 << 30, |at| {
            read.push(at);
            sound.get(at)
        });
        for _ in 0..150 {
            let image = corrupted(&sound, &read, &mut rng);
            let bus = Guarded { size: 0x800_0000, read: |at| image.get(at) };
            let Ok(cmn) = Cmn::discover(bus, storage) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            let size = cmn.mesh().geometry();
            assert_eq!(
                cmn.mesh().all(NodeKind::Xp).count(),
                (size.width() * size.height()) as usize
            );
            // The command shows whatever discovery accepts.
            if let Ok(model) = Model::new(&image) {
                let json: serde_json::Value =
                    serde_json::from_str(&files::write_json(&model)).unwrap();
                let config = &json["elements"][0]["config"];
                assert_eq!([&config["X"], &config["Y"]], [size.width(), size.height()]);
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_crosspoint_may_list_32_children() {
    assert_eq!(error_with(XP + 0x80, 0x100_0020), None);
}

#[test]
fn each_crosspoint_must_be_where_its_logical_id_puts_it() {
    let hn_d = [Port::one(PortType::HN_D)];
    let model = Design::new(Geometry::new(2, 3).unwrap(), R1).with(0, 0, hn_d).model().unwrap();
    // The crosspoint at (0,2), with logical ID 4, claims to be at (1,2), (2,1) or (0,3).
    let (image, info) = (model.image(), at(node(&model, NodeKind::Xp, 0x10), 0));
    for id in [0x30, 0x48, 0x18] {
        let moved = |at| if at == info { 0x2_0004_0000_0006 | id << 16 } else { image.get(at) };
        assert_eq!(error(1 << 30, moved), Some(BadGeometry { crosspoints: 6 }), "{id:#x}");
    }
}
