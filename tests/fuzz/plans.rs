//! The executor over corrupt meshes, and with plans that are damaged behind a right checksum. It
//! ends, and never panics or strays. Neither does the listing of such a plan.

use std::sync::LazyLock;

use cmn700::Timeout;
use cmn700::model::{Design, Model};
use cmn700::plan::{Cause, Compiler, DramSizes, Listing, Plan, Variant};
use fastrand::Rng;

use crate::board::GIB;
use crate::campaign::campaign;
use crate::faulty::{Faulty, WeakSpots};
use crate::firmware::{Firmware, designs};

/// A plan, and the sound mesh that it is for.
struct Subject {
    bytes: &'static [u8],
    variant: u16,
    /// The mesh as reset leaves it, and as the variant does.
    meshes: [Model; 2],
    weak_spots: WeakSpots,
}

/// The first variant is a map whose DRAM size is a parameter. The second has every other section.
fn chosen(bytes: &[u8], variant: u16) -> Plan<'_> {
    let plan = Plan::new(bytes).variant(variant).with_timeout(Timeout::polls(3));
    if variant == 0 { plan.with_dram_size(4 * GIB) } else { plan }
}

fn compile(design: Design) -> (Design, Vec<u8>) {
    let (mut reset, mut compiler) = (design.model().unwrap(), Compiler::new());
    let firmware = Firmware::new(&design, &mut reset);
    let variant = Variant { external: firmware.external.as_slice(), ..Variant::on(&reset) };
    let sizes = DramSizes { group: 0, secondary: false, least: 2 * GIB, step: None };
    compiler.add(Variant { dram_sizes: Some(sizes), ..variant }, &firmware.map).unwrap();
    compiler.add(variant, &(firmware.growth, firmware.links, firmware.tuning())).unwrap();
    (design, compiler.finish().unwrap().bytes().to_vec())
}

/// Compiling is slow without optimisation. So the tests share their plans, and take one mesh of each
/// shape: r0, r2, clustered, in the other formats, harvested, and with an external RN-SAM.
static PLANS: LazyLock<Vec<(Design, Vec<u8>)>> = LazyLock::new(|| {
    let chosen =
        designs().into_iter().enumerate().filter(|(n, _)| [0, 2, 5, 6, 11, 12].contains(n));
    chosen.map(|(_, design)| compile(design)).collect()
});

fn subjects() -> Vec<Subject> {
    let subject = |(design, bytes): &'static (Design, Vec<u8>), variant| {
        let mut reset = design.model().unwrap();
        Firmware::new(design, &mut reset);
        let mut bus = Faulty::new(reset.clone(), vec![]);
        for _ in 0..2 {
            chosen(bytes, variant).run(&mut bus, &mut [0; 64]).unwrap();
        }
        Subject { bytes, variant, weak_spots: bus.weak_spots(), meshes: [reset, bus.model] }
    };
    PLANS.iter().flat_map(|plan| [0, 1].map(|variant| subject(plan, variant))).collect()
}

/// Damages `sound`, and gives it the checksum that the manual describes.
pub fn forged(sound: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..rng.u8(1..6) {
        // The list of variants is at the start, and the last variant's index at the end.
        let length = bytes.len();
        let span = [8..16, length - 64..length].into_iter().nth(rng.usize(..6));
        let position = rng.usize(span.unwrap_or(8..length));
        match rng.u8(..16) {
            0 => _ = bytes.remove(position),
            1 => bytes.insert(position, rng.u8(..)),
            2 | 3 => bytes[position] = rng.choice([0, 8, 0xff]).unwrap(),
            4..8 => bytes[position] = rng.u8(..),
            _ => bytes[position] ^= 1 << rng.u8(..8),
        }
    }
    if rng.u8(..32) == 0 {
        bytes.truncate(rng.usize(8..bytes.len()));
    }
    let mix =
        |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1).rotate_left(13);
    let checksum = bytes[8..].iter().fold(1, mix);
    bytes[4..8].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn on_corrupt_meshes() {
    let (subjects, mut longest) = (subjects(), 0);
    campaign(400, |rng| {
        let subject = rng.choice(&subjects).unwrap();
        let mesh = rng.choice(&subject.meshes).unwrap().clone();
        let bus = &mut Faulty::new(mesh, subject.weak_spots.flips(rng));
        let plan = chosen(subject.bytes, subject.variant);
        let cause = plan.run(bus, &mut [0; 64]).err().map(|error| error.cause);
        let may_write = matches!(cause, None | Some(Cause::WriteIgnored | Cause::TimedOut));
        assert!(may_write || !bus.has_written, "{cause:?}, but it wrote");
        longest = longest.max(bus.accesses.take());
        _ = plan.verify(bus, &mut [0; 64]);
        cause.is_none()
    });
    println!("the longest run: {longest} accesses");
}

#[test]
fn damaged() {
    let (subjects, mut longest) = (subjects(), 0);
    campaign(400, |rng| {
        let subject = rng.choice(&subjects).unwrap();
        let bytes = forged(subject.bytes, rng);
        _ = Listing::of(&bytes).map(|listing| listing.to_string());
        let plan = chosen(&bytes, subject.variant);
        let plan = if rng.u8(..16) == 0 { plan.with_dram_size(rng.u64(..)) } else { plan };
        let bus = &mut Faulty::new(rng.choice(&subject.meshes).unwrap().clone(), vec![]);
        // A damaged count can give a plan 65,535 gateways, each with a handshake.
        bus.most_accesses = 20_000_000;
        _ = plan.verify(bus, &mut [0; 64]);
        let outcome = plan.run(bus, &mut [0; 64]);
        longest = longest.max(bus.accesses.take());
        outcome.is_ok()
    });
    println!("the longest run and verification: {longest} accesses");
}
