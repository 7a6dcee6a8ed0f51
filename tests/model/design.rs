//! Meshes described in Rust code.

use crate::support::*;
use crate::transcript::expect;
use cmn700::Revision::*;
use cmn700::mesh::{Geometry, NodeKind, PortType as Type};
use cmn700::model::Model;
use cmn700::model::design::{Design, Port, RegionFormat};
use std::collections::BTreeSet;

#[test]
fn the_registers_spell_out_the_design() {
    let image = small(R1).image().unwrap();
    for (offset, value) in [
        (0x0, 0x2),
        (0x8, 0xb4_0000_003c),
        (0x80, 0x100_0004),
        (0x118, 0x142_0000),
        (0x900, 0x5016_0001_0330_3008),
        (0x142_0000, 0x3_0003_0028_0006),
        (0x2_0010, 0x99),
        (0x2_0050, 0x1_0000),
        (0x13d_0000, 0x1_0021_0005),
        (0x13d_0900, 0x409_4a10_0000_1034),
        (0x3e_0f80, 0b11),
        (0x3e_0fa0, 0b1),
        (0x3e_0fa8, 0b1),
        (0x7c_0f80, 0),
    ] {
        assert_eq!(image.get(offset), value, "at {offset:#x}");
    }
}

#[test]
fn parameters_are_what_the_nodes_report() {
    let mut design = small(R3);
    let parameters = &mut design.parameters;
    (parameters.queue_depth, parameters.cache_kib, parameters.atomic_buffers) = (64, 1536, 8);
    (parameters.exclusive_monitors, parameters.io_exclusive_monitors) = (Some(4), 5);
    let model = design.model().unwrap();
    let of = |kind, id| model.capacities(node(&model, kind, id));
    let home = of(NodeKind::HnF, 0x21);
    assert_eq!((home.queue_depth, home.cache_bytes), (Some(64), Some(1536 * 1024)));
    assert_eq!(
        (home.exclusive_monitors, of(NodeKind::HnI, 0).exclusive_monitors),
        (Some(4), Some(5))
    );
    assert_eq!(of(NodeKind::RnD, 8).atomic_buffers, Some(8));
    assert_eq!(model.image().get(0x10c_1008), 48 << 51 | 32 << 41 | 16 << 31 | 0x4_0000);
}

#[test]
fn exclusive_monitors_grow_with_the_requesters() {
    for (rnfs, monitors) in [(8, 64), (64, 64), (104, 85), (144, 146), (256, 258)] {
        let mut design = small(R1).with(0, 0, [Port::one(Type::HN_D)]);
        design.geometry = Geometry::new(12, 12).unwrap();
        for n in 0..(rnfs / 8) as u8 {
            design = design.with(n % 12, 2 + n / 12, [Type::RN_F; 2].map(|it| Port::cal(it, 4)));
        }
        let model = design.model().unwrap();
        let home = model.mesh().homes().next().unwrap();
        assert_eq!(model.capacities(home).exclusive_monitors, Some(monitors), "{rnfs} RN-Fs");
    }
}

#[test]
fn given_logical_ids_are_kept_and_the_rest_fill_the_gaps() {
    let ports = [Port::cal(Type::HN_F, 2).numbered([2, 0]), Port::one(Type::HN_T)];
    let model = small(R1).with(1, 1, ports).model().unwrap();
    let ids = |kind| model.mesh().all(kind).map(|node| node.id().0).collect::<Vec<_>>();
    assert_eq!(ids(NodeKind::HnF), [0x29, 0x20, 0x28, 0x21]);
    assert_eq!(ids(NodeKind::MpamSecure), ids(NodeKind::HnF));
    assert_eq!(ids(NodeKind::Dtc), [0x0, 0x2c]);
}

#[test]
fn an_impossible_design_says_why() {
    let (one, cal) = (Port::one, Port::cal);
    let with = |ports: &[Port]| small(R1).with(1, 1, ports.to_vec());
    let changed = |change: fn(&mut Design)| {
        let mut design = small(R1);
        change(&mut design);
        design
    };
    let designs = [
        small(R1).with(2, 0, [Port::EMPTY]),
        with(&[]),
        with(&[Port::EMPTY; 5]),
        with(&[one(Type::HN_D)]),
        small(R1).with(0, 0, [Port::EMPTY]),
        with(&[one(Type(3))]),
        with(&[cal(Type::RN_F, 0)]),
        with(&[cal(Type::RN_F, 4), Port::EMPTY, Port::EMPTY]),
        with(&[cal(Type::RN_F, 2).numbered([7])]),
        with(&[cal(Type::HN_F, 2).numbered([7, 7])]),
        with(&[one(Type::RN_F).numbered([256])]),
        with(&[one(Type::RN_D).numbered([64])]),
        with(&[cal(Type::HN_V, 3)]),
        with(&[Port::EMPTY.numbered([1])]),
        with(&[one(Type::SBSX).external()]),
        changed(|design| design.base = 0x8000),
        changed(|design| design.parameters.queue_depth = 256),
        changed(|design| design.parameters.partids = 12),
        changed(|design| design.parameters.cache_kib = 1536),
    ];
    expect("design-faults", designs.map(|design| design.model().err().unwrap()));
}

#[test]
fn seeds_give_valid_meshes_of_every_variety() {
    let mut seen = BTreeSet::new();
    for seed in 0..400 {
        let design = Design::from_seed(seed);
        assert_eq!(design.check(), Ok(()), "seed {seed}");
        let ranges = [design.rn_sam, design.hn_sam].map(|format| format == RegionFormat::Range);
        seen.extend([design.geometry.to_string(), format!("{} {ranges:?}", design.revision)]);
        seen.insert(format!("idle MPAM pages: {}", design.keeps_mpam_pages));
        for xp in design.crosspoints.values() {
            seen.extend(xp.ports.iter().filter_map(|port| Some(format!("with {:?}", port.extra?))));
            seen.insert(format!("{} ports", xp.ports.len()));
            let names = xp.ports.iter().filter_map(|port| Some((port.kind.name()?, port.devices)));
            seen.extend(names.map(|(name, devices)| format!("{name} x{devices}")));
        }
    }
    let wanted = "1x1,12x12,4 ports,3 ports,RN-F x4,HN-F x2,HN-S x1,CCG x1,HN-V x1,HN-T x1,\
        HN-S x2,with RnI,with Dn,idle MPAM pages: true";
    for variety in wanted.split(',').chain(["r1 [true, false]", "r3 [false, true]"]) {
        assert!(seen.contains(variety), "no {variety}");
    }
}

#[test]
fn nodes_lie_where_real_builds_have_them() {
    let design = Design::new(Geometry::new(3, 3).unwrap(), R3)
        .with(0, 0, [Type::HN_D, Type::RN_I].map(Port::one))
        .with(0, 1, [Port::one(Type::HN_F)])
        .with(0, 2, [Type::RN_F; 2].map(Port::one))
        .with(1, 0, [Type::RN_I, Type::HN_F].map(Port::one));
    let image = design.image().unwrap();
    // The offset, and the ID and type in the register there.
    for (offset, identity) in [
        (0x4c_0000, 0x08_0005),
        (0x10d_0000, 0x24_0005),
        (0x108_0000, 0x20_000f),
        (0x9_0000, 0x04_000f),
        (0x8a_0000, 0x10_000f),
        (0x9a_0000, 0x14_000f),
    ] {
        assert_eq!(image.get(offset) as u32, identity, "{offset:#x}");
    }
}

#[test]
fn a_shuffle_moves_the_nodes_and_keeps_their_registers() {
    let plain = design("rdn2-cfg1");
    let [plain, first, again, second] = [None, Some(1), Some(1), Some(2)].map(|seed| {
        seed.map_or(plain.clone(), |seed| plain.clone().shuffled(seed)).model().unwrap()
    });
    assert!(first.image() == again.image() && first.image() != second.image());
    let (mut moved, mut reordered) = (0, 0);
    for (&before, &after) in plain.mesh().nodes().iter().zip(first.mesh().nodes()) {
        assert_eq!((before.kind(), before.id()), (after.kind(), after.id()));
        // A crosspoint is no longer where its ID would put it, nor a node beside its crosspoint.
        moved +=
            usize::from(after.offset().is_some_and(|at| at >> 22 != u32::from(after.id().0 >> 3)));
        let mut others = (0..0x100).chain(0x800..0x4000).step_by(8);
        assert!(others.all(|at| plain.reader(before)(at) == first.reader(after)(at)), "{before}");
        let eldest =
            |model: &Model, node| model.image().get(model.reader(node)(0x100) as u32) as u32;
        if before.kind() == NodeKind::Xp {
            reordered += usize::from(eldest(&plain, before) != eldest(&first, after));
        }
    }
    assert!(moved > 40 && reordered > 3, "{moved} moved, {reordered} reordered");
}
