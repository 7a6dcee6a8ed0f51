//! Flips each bit of a good mesh. If the oracle says that a route or a link changed, the audit
//! must report something, unless the result is another good mesh. Only home agent IDs allow that,
//! and `across.rs` flips those in a system.

use crate::fixture::{configured, findings};
use crate::oracle::{self, Meaning, Surroundings};
use crate::support::*;
use cmn700::Revision::{self, R1, R3};
use cmn700::bus::Window;
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{self, CcgHa, CcgLa, CcgRa, HnF, RnSam};
use cmn700::mesh::{Geometry, PortType as Type};
use cmn700::model::design::{Port, RegionFormat};
use cmn700::model::{Design, Model};
use cmn700::sam::{AddressMap, Dram, Hash, Io, Memory, Stripe, Subregion, Target};
use cmn700::{AddressRange, Bus, Homes, Node, NodeId};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

const CHIP: u64 = 1 << 42;
const GIB: u64 = 1 << 30;
const HOMES: [NodeId; 4] = [NodeId(0x20), NodeId(0x21), NodeId(0x28), NodeId(0x29)];
const MEMORY: [Target; 6] = [
    Target::new(0x24),
    Target::new(0x2c),
    Target::new(0x30),
    Target::new(0x34),
    Target::new(0x44),
    Target::new(0x14),
];
const RNFS: [u64; 4] = [0x4, 0x5, 0x10, 0x11];

/// What every board has beside its DRAM.
const MAP: AddressMap = AddressMap {
    io: Some(&[Io::new(5 * GIB, GIB, NodeId(0)), Io::new(GIB, GIB / 4, NodeId(0xc))]),
    gic: Some(Some(Io::new(0x3000_0000, 1 << 17, NodeId(0xc)))),
    subregions: Some(&[Subregion::new(2 * GIB, GIB / 8, NodeId(0x14))]),
    ..AddressMap::KEEP
};

/// A mesh with the nodes above, one RN-D, and gateways 0x40, 0x48 and 0x50.
fn design(revision: Revision, format: RegionFormat) -> Design {
    let mut design = Design::new(Geometry::new(3, 3).unwrap(), revision)
        .with(0, 0, [Port::one(Type::HN_D), Port::cal(Type::RN_F, 2)])
        .with(0, 1, [Type::RN_D, Type::HN_I].map(Port::one))
        .with(0, 2, [Port::cal(Type::RN_F, 2), Port::one(Type::SBSX)])
        .with(1, 0, [Port::cal(Type::HN_F, 2), Port::one(Type::SN_F)])
        .with(1, 1, [Port::cal(Type::HN_F, 2), Port::one(Type::SN_F)])
        .with(1, 2, [Type::SN_F, Type::SN_F].map(Port::one))
        .with(2, 0, [Type::CCG, Type::SN_F].map(Port::one))
        .with(2, 1, [Port::one(Type::CCG), Port::EMPTY])
        .with(2, 2, [Port::one(Type::CCG), Port::EMPTY]);
    (design.rn_sam, design.hn_sam, design.mpam) = (format, format, false);
    design
}

fn mesh(revision: Revision, format: RegionFormat) -> Model {
    design(revision, format).model().unwrap()
}

fn gateway(logical_id: u16, chip: u8) -> Gateway {
    let range = AddressRange::new(u64::from(chip) * CHIP, CHIP);
    Gateway {
        haid: 20 + logical_id,
        remote_haid: 40 + logical_id,
        ..Gateway::new(logical_id, chip, range)
    }
}

/// A mesh that is brought up, with what it was given.
struct Board {
    model: Model,
    /// Those of homes 0x20 and 0x21.
    dram: Vec<AddressRange>,
    chips: u8,
    gateways: Vec<Gateway>,
}

impl Board {
    fn new(model: Model, map: AddressMap, chips: u8, gateways: &[Gateway]) -> Self {
        let model = configured(model, &(map, Links { chips, gateways, ..Links::NONE }));
        let first = map.dram.unwrap()[0];
        let dram = [first.range].into_iter().chain(first.secondary).collect();
        Self { model, dram, chips, gateways: gateways.to_vec() }
    }

    /// Gives every node of a kind these registers.
    fn with(mut self, kind: NodeKind, values: impl IntoIterator<Item = (u32, u64)>) -> Self {
        for (offset, value) in values {
            self.model = built_with(&self.model, kind, offset, 0..=63, value);
        }
        self
    }

    /// The nodes whose bits are flipped: the first and the last RN-SAM, two homes on one port, and
    /// each gateway in use.
    fn sample(&self) -> Vec<Node> {
        let mesh = self.model.mesh();
        let agents = self.gateways.iter().flat_map(|gateway| {
            [CcgRa, CcgHa, CcgLa].map(|kind| mesh.find_logical(kind, gateway.logical_id).unwrap())
        });
        let nodes = [(RnSam, 0x4), (RnSam, 0x50), (HnF, 0x20), (HnF, 0x21)];
        nodes.into_iter().map(|(kind, id)| node(&self.model, kind, id)).chain(agents).collect()
    }

    fn meaning(&self, node: Node, read: oracle::Read) -> Meaning {
        let gateway = self.gateways.iter().find(|it| it.logical_id == node.logical_id());
        let gateway = gateway.filter(|_| matches!(node.kind(), CcgRa | CcgHa));
        let sent = gateway.map_or(self.dram.clone(), |it| vec![it.range]);
        let far = gateway.filter(|it| it.smp).map(|it| 4 * u32::from(it.remote_chip));
        let around = &Surroundings {
            r3: self.model.revision() == R3,
            sent: sent.iter().map(|range| range.base..range.end()).collect(),
            rnfs: 0..4 * u32::from(self.chips),
            cluster_size: self.model.reader(crate::support::node(&self.model, HnF, 0x20))(0x908)
                as u32
                & 0xf,
            requesters: [4, 1, 0],
            far_agents: far.map_or(0..0, |first| first..first + 4),
        };
        match node.kind() {
            RnSam => oracle::requester(read),
            HnF => oracle::home(read, around),
            CcgRa => oracle::request_agent(read, around),
            CcgHa => oracle::home_agent(read, around),
            _ => oracle::link_agent(read),
        }
    }

    /// Each defined bit of `node` as an offset and a mask, and whether flipping it changes a route or a link.
    fn flips(&self, node: Node) -> Vec<(u32, u64, bool)> {
        let (registers, consulted) = (self.model.reader(node), RefCell::new(BTreeSet::new()));
        let good = self.meaning(node, &|offset| {
            consulted.borrow_mut().insert(offset);
            registers(offset as u16)
        });
        let mut flips = Vec::new();
        for offset in (0..0x1_0000).step_by(8) {
            let Some(register) = self.model.describe(at(node, offset)).register else { continue };
            // A register that the oracle did not look at cannot change its answer.
            let (defined, matters) =
                (register.defined_bits(), consulted.borrow().contains(&offset));
            for mask in (0..64).map(|bit| 1 << bit).filter(|mask| defined & mask != 0) {
                let flipped = &|at| registers(at as u16) ^ if at == offset { mask } else { 0 };
                flips.push((offset, mask, matters && self.meaning(node, flipped) != good));
            }
        }
        flips
    }

    /// The flips that change a route or a link, and are not reported.
    fn missed(&self) -> Vec<(Node, u32, u64)> {
        assert_eq!(findings(self.model.clone()), []);
        let mut cmn = discover(Plain::of(&self.model));
        let (mut missed, mut tried) = (Vec::new(), 0);
        for node in self.sample() {
            for (offset, mask, _) in self.flips(node).into_iter().filter(|flip| flip.2) {
                cmn.bus().flipped = (at(node, offset), mask);
                // The first finding ends the audit, which saves most of the time.
                let audit = AssertUnwindSafe(|| cmn.audit(&mut |_| resume_unwind(Box::new(Found))));
                match catch_unwind(audit) {
                    Err(payload) => assert!(payload.is::<Found>()),
                    Ok(_) => missed.push((node, offset, mask)),
                }
                tried += 1;
            }
        }
        assert!(tried > 1200, "only {tried} flips changed anything");
        missed
    }

    /// Checks a sample of the flips that the oracle calls harmless against the model's routes.
    fn check_oracle(&self) {
        let sam = node(&self.model, RnSam, 0x4);
        let ranges = self.dram.iter().copied().chain(self.gateways.iter().map(|it| it.range));
        let edges = ranges.flat_map(|range| [range.base, range.end() - 64, range.end()]);
        let lines = (0..12).map(|n| 2 * GIB + n * 0x0aaa_ab40);
        let addresses: Vec<_> = edges.chain(lines).chain([0, GIB, 5 * GIB, 0x3001_0000]).collect();
        let routes = |model: &mut Model| {
            let route = |&address| model.route(sam.id(), address).map(|it| it.destination).ok();
            addresses.iter().map(route).collect::<Vec<_>>()
        };
        let mut model = self.model.clone();
        let good = routes(&mut model);
        for node in self.sample().into_iter().take(5) {
            // A write to a power or link control would start a handshake.
            let harmless = self.flips(node).into_iter().filter(|it| !it.2 && it.0 >> 8 != 0x1c);
            for (offset, mask, _) in harmless.step_by(61) {
                let value = model.read64(at(node, offset));
                model.write64(at(node, offset), value ^ mask);
                assert!(routes(&mut model) == good, "{node} {offset:#x} {mask:#x}");
                model.write64(at(node, offset), value);
            }
        }
    }

    /// Checks that every flip is reported, apart from those that make another good board.
    #[track_caller]
    fn check(&self) {
        self.check_oracle();
        for (node, offset, mask) in self.missed() {
            let place = format!("{} {mask:#x}", self.model.describe(at(node, offset)));
            let mut gateways = self.gateways.clone();
            let gateway = gateways.iter_mut().find(|it| it.logical_id == node.logical_id());
            match (gateway, node.kind(), offset) {
                (Some(gateway), CcgHa, 0x8) => gateway.haid ^= mask as u16,
                (Some(gateway), CcgRa, 0xc00) if mask >> 52 != 0 => {
                    gateway.remote_haid ^= (mask >> 52) as u16
                }
                _ => panic!("{place} is not reported"),
            }
            // The driver leaves just these registers on a board with that home agent ID.
            let mut other = discover(self.model.clone());
            let links = Links { chips: self.chips, gateways: &gateways, ..Links::NONE };
            // SAFETY: the model has no traffic.
            unsafe { other.remap(&links) }.unwrap_or_else(|error| panic!("{place}: {error}"));
            let (mut flipped, other) = (self.model.image(), other.bus().image());
            flipped.set(at(node, offset), flipped.get(at(node, offset)) ^ mask);
            let offsets = flipped.values().chain(other.values()).map(|(offset, _)| offset);
            let differing = offsets.filter(|&it| flipped.get(it) != other.get(it));
            // Of two links to one chip, either may carry the snoops. The driver chooses by the IDs.
            let mut names = differing.map(|offset| self.model.describe(offset).to_string());
            let differs = names.find(|name| !name.contains("physid"));
            assert_eq!(differs, None, "{place} is not reported");
        }
    }
}

struct Found;

/// A mesh's registers as plain arrays, with one bit flipped. Writes are dropped.
struct Plain {
    window: Window,
    pages: Vec<Vec<u64>>,
    flipped: (u32, u64),
}

impl Plain {
    fn of(model: &Model) -> Self {
        let mut pages = vec![Vec::new(); 1 << 14];
        for (offset, value) in model.image().values() {
            let page = &mut pages[offset as usize >> 16];
            page.resize(0x2000, 0);
            page[offset as usize % 0x1_0000 / 8] = value;
        }
        Self { window: model.window(), pages, flipped: (0, 0) }
    }
}

impl Bus for Plain {
    fn window(&self) -> Window {
        self.window
    }

    fn read32(&mut self, offset: u32) -> u32 {
        (self.read64(offset & !7) >> (offset % 8 * 8)) as u32
    }

    fn read64(&mut self, offset: u32) -> u64 {
        let value = self.pages[offset as usize >> 16][offset as usize % 0x1_0000 / 8];
        if offset == self.flipped.0 { value ^ self.flipped.1 } else { value }
    }

    fn write32(&mut self, _: u32, _: u32) {}

    fn write64(&mut self, _: u32, _: u64) {}

    fn barrier(&mut self) {}
}

/// The entries that the hardware gives the local RN-Fs in each home.
fn local_rnfs() -> impl Iterator<Item = (u32, u64)> {
    (0x3c00..).step_by(32).zip(RNFS.map(|id| 0x8340_0000 | id))
}

#[test]
fn r1_with_ranges_a_second_range_and_three_chips() {
    let secondary = Some(AddressRange::new(64 * GIB, 24 * GIB));
    let dram = &[Dram { secondary, ..Dram::new(2 * GIB, 2 * GIB) }];
    let map = AddressMap { dram: Some(dram), memory: Some(Memory::Spread(&MEMORY[..2])), ..MAP };
    let shared = |number| Gateway { aggregated: true, ..gateway(number, 1) };
    let gateways = [shared(0), shared(1), Gateway { direct_link: true, ..gateway(2, 2) }];
    Board::new(mesh(R1, RegionFormat::Range), map, 3, &gateways).with(HnF, local_rnfs()).check();
}

#[test]
fn r3_with_sizes_two_groups_one_link_and_a_device() {
    let over = |homes, base| Dram {
        homes: Homes::List(homes),
        cal: Some(false),
        ..Dram::new(base, 2 * GIB)
    };
    let dram = &[over(&HOMES[..2], 2 * GIB), over(&HOMES[2..], 64 * GIB)];
    let stripes = &[Stripe::new(&MEMORY[..2])];
    let map = AddressMap { dram: Some(dram), memory: Some(Memory::Striped(stripes)), ..MAP };
    let gateways = [gateway(0, 1), Gateway { smp: false, ..gateway(1, 2) }];
    Board::new(mesh(R3, RegionFormat::Size), map, 2, &gateways).check();
}

#[test]
fn r3_with_ranges_clusters_six_ways_and_aggregation() {
    let hash = Some(Hash::Hierarchical { clusters: 2 });
    let dram = &[Dram { hash, cal: Some(false), ..Dram::new(0, 64 * GIB) }];
    let stripes = &[Stripe { top_bits: &[33, 34, 35], ..Stripe::new(&MEMORY) }];
    let subregions = &[2, 8, 9].map(|n| Subregion::new(n * GIB, 3 << 20, NodeId(0x14)));
    let memory = Some(Memory::Striped(stripes));
    let map = AddressMap { dram: Some(dram), memory, subregions: Some(subregions), ..MAP };
    // Each home has four sub-regions and two striped regions.
    let model = built_with(&mesh(R3, RegionFormat::Range), HnF, 0x908, 16..=27, 2 << 7 | 4);
    let gateways = [0, 1].map(|number| Gateway { aggregated: true, ..gateway(number, 1) });
    // The GiB from 16 GiB is striped over two nodes of its own.
    let striped = [
        (0x5400, 0x8000_0004_0000_0000),
        (0x5480, 0x4_3ff0_0000),
        (0x5500, 4 << 25),
        (0x5600, 0x30_0034),
    ];
    Board::new(model, map, 2, &gateways).with(HnF, local_rnfs().chain(striped)).check();
}

#[test]
fn r1_with_sizes_three_homes_three_ways_and_no_link() {
    let dram = &[Dram { homes: Homes::List(&HOMES[..3]), ..Dram::new(2 * GIB, 2 * GIB) }];
    let stripes =
        &[Stripe { top_bits: &[29, 30], invert: true, shift: 1, ..Stripe::new(&MEMORY[..3]) }];
    let map = AddressMap { dram: Some(dram), memory: Some(Memory::Striped(stripes)), ..MAP };
    // Group 1 has one target, and group 2 hashes over two I/O homes.
    let single = [(0xe08, 0x10_0000_0007), (0xec0, 0xc)];
    let pcie = [(0xe10, 0x20_0000_0005), (0x3410, 1 << 24), (0xea0, 0x02_0003), (0x3600, 0xc000)];
    Board::new(mesh(R1, RegionFormat::Size), map, 1, &[])
        .with(RnSam, single.into_iter().chain(pcie))
        .check();
}

#[test]
fn r3_with_four_ways_and_two_separate_links_to_one_chip() {
    let stripes = &[Stripe::new(&MEMORY[..4])];
    let dram = &[Dram::new(2 * GIB, 2 * GIB)];
    let map = AddressMap { dram: Some(dram), memory: Some(Memory::Striped(stripes)), ..MAP };
    let second = Gateway { range: AddressRange::new(2 * CHIP, CHIP), ..gateway(2, 1) };
    let gateways = [Gateway { direct_link: true, ..gateway(0, 1) }, second];
    Board::new(mesh(R3, RegionFormat::Range), map, 2, &gateways).check();
}

#[test]
fn r3_with_rnfs_in_clusters_of_two_and_three_chips() {
    let mut design = design(R3, RegionFormat::Range);
    design.parameters.rnf_cluster_size = Some(2);
    let dram = &[Dram::new(2 * GIB, 2 * GIB)];
    let map = AddressMap { dram: Some(dram), memory: Some(Memory::Spread(&MEMORY[..2])), ..MAP };
    Board::new(design.model().unwrap(), map, 3, &[gateway(0, 1), gateway(1, 2)]).check();
}
