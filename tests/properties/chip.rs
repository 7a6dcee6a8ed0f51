//! Random chips: a mesh, how its nodes were built, and its place among several.

use cmn700::mesh::{Geometry, Mesh, NodeKind, PortType};
use cmn700::model::design::{Port, RegionFormat};
use cmn700::model::{Design, Image, Model};
use cmn700::{Node, NodeId, Revision};
use fastrand::Rng;

/// The addresses of one chip.
pub const STRIDE: u64 = 1 << 40;

/// A name, a register, the lowest bit and the width of a field, and a value for it.
type Variation = (&'static str, u32, u32, u32, u64);

/// From Arm's definitions of `por_rnsam_unit_info` and `por_rnsam_unit_info1`.
const SAM_VARIATIONS: [Variation; 11] = [
    ("few non-hashed slots", 0x900, 32, 8, 6),
    ("few groups", 0x900, 9, 7, 2),
    ("no hash for other counts", 0x900, 24, 1, 0),
    ("hashed ranges by size", 0x900, 27, 1, 0),
    ("non-hashed ranges by size", 0x900, 31, 1, 0),
    ("no prefetch table", 0x900, 29, 1, 0),
    ("fixed tables", 0x900, 56, 1, 0),
    ("a coarse granule", 0x908, 5, 5, 26),
    ("one aggregation group", 0x908, 10, 7, 1),
    ("one group with prefetch targets", 0x908, 18, 5, 1),
    ("no default prefetch region", 0x908, 38, 1, 0),
];

pub struct Chip {
    /// Just out of reset.
    pub model: Model,
    pub number: u8,
    pub chips: u8,
    /// An RN-SAM outside the mesh's power domain. The model gives it power.
    pub external: Option<NodeId>,
    /// What sets it apart, by name.
    pub features: Vec<&'static str>,
}

impl Chip {
    /// Any mesh. Most are small, because those are quick.
    pub fn any(rng: &mut Rng) -> Self {
        let design = match rng.u8(..16) {
            0 => Design::from_seed(rng.u64(..)),
            1..=8 => {
                let geometry = Geometry::new(rng.u8(2..=5), rng.u8(2..=4)).unwrap();
                Design::from_seed_sized(rng.u64(..), geometry, revision(rng))
            }
            _ => small(rng),
        };
        Self::built(rng, design, &[])
    }

    /// A small mesh with short tables, on which a call takes few accesses.
    pub fn lean(rng: &mut Rng) -> Self {
        let design = small(rng);
        Self::built(rng, design, &[("", 0x900, 32, 8, 10), ("", 0x900, 9, 7, 4)])
    }

    fn built(rng: &mut Rng, mut design: Design, in_every_sam: &[Variation]) -> Self {
        let mut features = vec![
            ["r0", "r1", "r2", "r3"][design.revision as usize],
            if design.rn_sam == RegionFormat::Size { "size format" } else { "range format" },
        ];
        if rng.bool() {
            design = design.shuffled(rng.u64(..));
            features.push("shuffled addresses");
        }
        if one_in(rng, 4) {
            let whole = design.model().unwrap();
            for kind in [NodeKind::HnF, NodeKind::HnS, NodeKind::RnF] {
                let ids = ids(whole.mesh(), &[kind]);
                if ids.len() > 1 && !one_in(rng, 3) {
                    design.harvested.extend(rng.choice(ids));
                    features.push(if kind.is_home() {
                        "a harvested home"
                    } else {
                        "a harvested RN-F"
                    });
                }
            }
        }
        let plain = design.model().unwrap();
        let mut image = plain.image();
        vary_builds(rng, plain.mesh(), &mut image, in_every_sam, &mut features);

        let mut model = Model::new(&image).unwrap();
        let chips = rng.u8(2..=3);
        let number = if rng.bool() { 0 } else { rng.u8(..chips) };
        model.set_system_address(design.base + u64::from(number) * STRIDE);
        let external = ids(model.mesh(), &[NodeKind::External]).pop();
        external.inspect(|&id| model.set_power(id, true));
        Self { model, number, chips, external, features }
    }

    pub fn mesh(&self) -> Mesh<'_> {
        self.model.mesh()
    }

    pub fn has_one_sam(&self) -> bool {
        self.mesh().all(NodeKind::RnSam).count() == 1
    }

    /// How far up its own ranges lie.
    pub fn offset(&self) -> u64 {
        u64::from(self.number) * STRIDE
    }
}

/// Changes some build parameters, in every RN-SAM or in a few.
fn vary_builds(
    rng: &mut Rng,
    mesh: Mesh,
    image: &mut Image,
    in_every_sam: &[Variation],
    features: &mut Vec<&'static str>,
) {
    let mut vary = |nodes: &[Node], (_, register, low, width, value): Variation| {
        for offset in nodes.iter().map(|node| node.offset().unwrap() + register) {
            image.set(offset, image.get(offset) & !(((1 << width) - 1) << low) | value << low);
        }
    };
    let mut sams: Vec<_> = mesh.all(NodeKind::RnSam).collect();
    rng.shuffle(&mut sams);
    // An external map is copied from one that was built alike, so it and one other vary only with all.
    let may_differ = sams.len() - 1;
    sams.extend(mesh.all(NodeKind::External));
    in_every_sam.iter().for_each(|&variation| vary(&sams, variation));
    for _ in 0..rng.u8(..4) {
        let variation = rng.choice(SAM_VARIATIONS).unwrap();
        features.push(variation.0);
        if may_differ == 0 || one_in(rng, 3) {
            vary(&sams, variation);
        } else {
            let first = rng.usize(..may_differ);
            vary(&sams[first..rng.usize(first + 1..=may_differ)], variation);
            features.push("unlike RN-SAMs");
        }
    }
    if one_in(rng, 24) {
        // This is `hnsam_default_hashed_region_en`, which moves after r1.
        let bit = if mesh.revision() == Revision::R3 { 28 } else { 27 };
        vary(&Vec::from_iter(mesh.homes().take(rng.usize(1..=4))), ("", 0x908, bit, 1, 0));
    }
}

/// Four homes and four memory nodes. Most have two gateways and four RN-SAMs, and a few only one RN-SAM.
fn small(rng: &mut Rng) -> Design {
    let revision = revision(rng);
    let home = if revision == Revision::R3 && rng.bool() { PortType::HN_S } else { PortType::HN_F };
    let rnd = Port::one(PortType::RN_D);
    let rnd = if one_in(rng, 3) { rnd.external() } else { rnd };
    let mut design = Design::new(Geometry::new(3, 2).unwrap(), revision)
        .with(0, 0, [Port::one(PortType::HN_D), Port::cal(PortType::RN_F, 2)])
        .with(0, 1, [rnd, Port::one(PortType::HN_I)])
        .with(1, 0, [Port::cal(home, 2), Port::one(PortType::SN_F)])
        .with(1, 1, [Port::cal(home, 2), Port::one(PortType::SN_F)])
        .with(2, 0, [PortType::CCG, PortType::SN_F].map(Port::one))
        .with(2, 1, [PortType::CCG, PortType::SBSX].map(Port::one));
    if one_in(rng, 8) {
        design = (design.with(0, 1, [Port::EMPTY, Port::one(PortType::HN_I)]))
            .with(2, 0, [Port::EMPTY, Port::one(PortType::SN_F)])
            .with(2, 1, [Port::EMPTY, Port::one(PortType::SBSX)]);
    }
    let mut format = || if rng.bool() { RegionFormat::Range } else { RegionFormat::Size };
    (design.rn_sam, design.hn_sam) = (format(), format());
    design
}

fn revision(rng: &mut Rng) -> Revision {
    // r0 and r2 refuse more, and so exercise less.
    [Revision::R0, Revision::R1, Revision::R1, Revision::R2, Revision::R3, Revision::R3]
        [rng.usize(..6)]
}

pub fn one_in(rng: &mut Rng, count: u8) -> bool {
    rng.u8(..count) == 0
}

/// The IDs of the working nodes of these kinds.
pub fn ids(mesh: Mesh, kinds: &[NodeKind]) -> Vec<NodeId> {
    kinds.iter().flat_map(|&kind| mesh.all(kind)).map(|node| node.id()).collect()
}
