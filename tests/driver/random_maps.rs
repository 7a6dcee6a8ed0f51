//! For random meshes and maps, either nothing is written or every requester routes as configured.

use crate::board::{requesters, target};
use crate::support::*;
use cmn700::mesh::{Geometry, Mesh, NodeKind};
use cmn700::model::{Design, Destination, Model};
use cmn700::sam::{AddressMap, Dram, Hash, Io, Memory, Stripe, Subregion, Target};
use cmn700::{AddressRange, Homes, NodeId, Revision};
use fastrand::Rng;

/// Mostly a range that every format can hold; sometimes one that only some can, or none.
fn range(rng: &mut Rng) -> AddressRange {
    let size = 1 << rng.u32(26..36);
    let base = (1 << 40) + rng.u64(0..1 << 39) / size * size;
    match rng.u32(0..40) {
        0 => AddressRange::new(base, 3 * size),
        1 => AddressRange::new(base + (1 << rng.u32(12..26)), size),
        2 => AddressRange::new(base, 1 << rng.u32(12..26)),
        _ => AddressRange::new(base, size),
    }
}

fn ids(mesh: Mesh, kinds: &[NodeKind]) -> Vec<NodeId> {
    kinds.iter().flat_map(|&kind| mesh.all(kind)).map(|node| node.id()).collect()
}

fn some<T>(rng: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> T) -> &'static [T] {
    (0..rng.usize(0..=most)).map(|_| make(rng)).collect::<Vec<_>>().leak()
}

fn map(rng: &mut Rng, mesh: Mesh) -> AddressMap<'static> {
    let mut homes = ids(mesh, &[NodeKind::HnF, NodeKind::HnS]);
    let io_homes = ids(mesh, &[NodeKind::HnI, NodeKind::HnP]);
    let mut memories = ids(mesh, &[NodeKind::SnF, NodeKind::Sbsx]);
    let dram = some(rng, 3, |rng| {
        rng.shuffle(&mut homes);
        let corner = (rng.u8(0..mesh.geometry().width()), mesh.geometry().height() - 1);
        Dram {
            range: range(rng),
            secondary: rng.bool().then(|| range(rng)),
            homes: match rng.u32(0..5) {
                0 => Homes::Rectangle { from: corner, to: (0, 0) },
                1 | 2 => Homes::List(homes[..rng.usize(1..=homes.len())].to_vec().leak()),
                _ => Homes::All,
            },
            cal: (rng.u32(0..4) == 0).then_some(false),
            hash: (rng.u32(0..10) == 0).then_some(Hash::Hierarchical { clusters: 2 }),
        }
    });
    let io = |rng: &mut Rng, range| Io { range, target: *rng.choice(&io_homes).unwrap() };
    let gic = AddressRange::new(range(rng).base, 0x1_0000 << rng.u32(0..4));
    let subregions = some(rng, 2, |rng| {
        // Mostly the start of a group, where it matters.
        let base = rng.choice(dram).map_or(0, |dram| dram.range.base);
        Subregion::new(base, 1 << 26, *rng.choice(&memories).unwrap())
    });
    let memory = if rng.bool() {
        let targets = homes.iter().map(|_| Target::new(rng.choice(&memories).unwrap().0));
        Memory::Spread(targets.collect::<Vec<_>>().leak())
    } else {
        rng.shuffle(&mut memories);
        let ways = rng.usize(1..=memories.len().min(8));
        let targets =
            memories[..ways].iter().map(|id| Target::new(id.0)).collect::<Vec<_>>().leak();
        let top_bits = &[30, 34, 39][..[0, 0, 0, 2, 0, 3, 3, 0, 0][ways]];
        Memory::Striped(vec![Stripe { top_bits, ..Stripe::new(targets) }].leak())
    };
    AddressMap {
        offset: rng.u64(0..4) << 42,
        dram: Some(dram),
        io: Some(some(rng, 6, |rng| {
            let range = range(rng);
            io(rng, range)
        })),
        gic: Some(rng.bool().then(|| io(rng, gic))),
        memory: Some(memory),
        subregions: Some(subregions),
        power: None,
    }
}

/// Checks one address, given without the map's offset, against the configuration alone.
fn check(model: &mut Model, map: &AddressMap, local: u64) {
    let holds = |range: AddressRange| (range.base..range.base + range.size).contains(&local);
    let address = local.wrapping_add(map.offset);
    let found = target(model, address);
    let gic = map.gic.unwrap();
    if let Some(io) = gic.iter().chain(map.io.unwrap()).find(|io| holds(io.range)) {
        return assert_eq!(found, Some(io.target), "{address:#x}");
    }
    let in_group = |dram: &&Dram| holds(dram.range) || dram.secondary.is_some_and(holds);
    let Some(dram) = map.dram.unwrap().iter().find(in_group) else {
        return assert_eq!(found, None, "{address:#x}");
    };
    let route = model.route(requesters(model)[0], address).unwrap();
    let Destination::Memory { home, memory, .. } = route.destination else { panic!("{route:?}") };
    assert!(dram.homes.of(model.mesh()).any(|member| member == home), "{address:#x}");
    let subregion = map.subregions.unwrap().iter().find(|subregion| holds(subregion.range));
    let allowed = match (subregion, map.memory.unwrap()) {
        (Some(subregion), _) => std::slice::from_ref(&subregion.target),
        (None, Memory::Spread(targets)) => &targets[home.logical_id().into()..][..1],
        (None, Memory::Striped(stripes)) => stripes[0].targets,
    };
    assert!(allowed.contains(&Target::new(memory.id().0)), "{address:#x}");
}

fn ranges(map: &AddressMap) -> Vec<AddressRange> {
    let dram = map.dram.unwrap().iter().flat_map(|dram| [Some(dram.range), dram.secondary]);
    let io = map.io.unwrap().iter().copied().chain(map.gic.unwrap()).map(|io| io.range);
    dram.flatten().chain(io).chain(map.subregions.unwrap().iter().map(|it| it.range)).collect()
}

#[test]
fn a_map_is_refused_whole_or_routes_as_it_says() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let geometry = Geometry::new(rng.u8(2..6), rng.u8(2..5)).unwrap();
        let revision = if rng.bool() { Revision::R1 } else { Revision::R3 };
        let model = Design::from_seed_sized(seed, geometry, revision).model().unwrap();
        let mut cmn = split_driver(model, *rng.choice(&HALVES).unwrap());
        for external in cmn.mesh().all(NodeKind::External) {
            cmn.model().set_power(external.id(), true);
            cmn.external_powered_up(external.id()).unwrap();
        }
        // Each map replaces the one before, whose ranges must be gone.
        let mut earlier = Vec::new();
        for round in 0..4 {
            let map = map(rng, cmn.mesh());
            cmn.take_writes();
            // SAFETY: no traffic runs on the model.
            if let Err(error) = unsafe { cmn.remap(&map) } {
                assert_eq!(cmn.take_writes(), [], "seed {seed}, round {round}: {error}");
                refused += 1;
                continue;
            }
            println!("seed {seed}, round {round}");
            accepted += 1;
            cmn.verify(&map).unwrap();
            for AddressRange { base, size } in ranges(&map) {
                let inside = base + rng.u64(..size);
                for local in [base.saturating_sub(1), base, inside, base + size - 1, base + size] {
                    check(cmn.model(), &map, local);
                }
            }
            for address in std::mem::take(&mut earlier) {
                check(cmn.model(), &map, u64::wrapping_sub(address, map.offset));
            }
            earlier.extend(ranges(&map).iter().map(|range| range.base + map.offset));
            assert_clean(cmn.model());
        }
    }
    assert!(accepted >= 80 && refused >= 20, "{accepted} accepted, {refused} refused");
}
