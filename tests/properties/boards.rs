//! Random boards. Most are sound, and now and then one part is not.

use cmn700::cxl::{Cxl, CxlRange};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind;
use cmn700::sam::{AddressMap, Dram, Hash, Io, Memory, Stripe, Subregion, Target};
use cmn700::{AddressRange, Config, Homes, Revision, Setting};
use fastrand::Rng;

use crate::chip::{Chip, STRIDE, ids, one_in};

/// The mesh's own registers, before the chip's offset is added.
pub const WINDOW: AddressRange = AddressRange::new(0x1_4000_0000, 1 << 30);

/// A chip's addresses are 16 zones. DRAM lies at the start of the first eight.
const ZONE: u64 = STRIDE / 16;

/// A whole configuration, or some of its tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Board {
    pub map: AddressMap<'static>,
    pub links: Option<Links<'static>>,
    pub cxl: Option<Cxl<'static>>,
}

/// The parts of a board that a call can name alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Table {
    Dram,
    Io,
    Gic,
    Memory,
    Subregions,
    Links,
    Cxl,
}

impl Table {
    pub const ALL: [Self; 7] =
        [Self::Dram, Self::Io, Self::Gic, Self::Memory, Self::Subregions, Self::Links, Self::Cxl];

    /// The tables that an error speaks of.
    pub fn of(setting: Setting) -> &'static [Self] {
        match setting {
            Setting::AddressMap => &Self::ALL[..5],
            Setting::Dram => &[Self::Dram],
            Setting::Io => &[Self::Io],
            Setting::Gic => &[Self::Gic],
            Setting::Memory => &[Self::Memory],
            Setting::Subregion => &[Self::Subregions],
            Setting::Cxl => &[Self::Cxl],
            Setting::Gateway => &[Self::Links],
            _ => panic!("{setting} is no table that a caller could apply"),
        }
    }
}

impl Board {
    /// Names every table. Its I/O ranges and sub-regions often lie in `dram`, or else in its own DRAM.
    pub fn any(rng: &mut Rng, chip: &Chip, dram: Option<&'static [Dram]>) -> Self {
        let dram = dram.unwrap_or_else(|| any_dram(rng, chip));
        let mut io = Vec::from_iter((0..rng.u8(..4)).map(|_| any_io(rng, chip, dram)));
        if rng.bool() || dram.iter().any(|it| it.range.overlaps(WINDOW)) && !one_in(rng, 16) {
            io.insert(
                rng.usize(..=io.len()),
                Io { range: WINDOW, target: chip.mesh().root().id() },
            );
        }
        let gic = rng.bool().then(|| {
            let io = any_io(rng, chip, dram);
            Io::new(io.range.base, 0x1_0000 << rng.u8(..4), io.target)
        });
        let count = if avoids(rng, chip, Revision::R2) { 0 } else { rng.u8(..3) };
        let subregions = (0..count).filter_map(|_| {
            let range = rng.choice(dram).map(|dram| part_of(rng, dram.range))?;
            Some(Subregion { range, target: rng.choice(memory_nodes(chip))? })
        });
        let map = AddressMap {
            offset: chip.offset(),
            dram: Some(dram),
            io: Some(io.leak()),
            gic: Some(gic),
            subregions: Some(Vec::from_iter(subregions).leak()),
            memory: Some(any_memory(rng, chip)),
            power: None,
        };
        let links = any_links(rng, chip);
        Self { map, links: Some(links), cxl: Some(any_cxl(rng, chip, dram, &links)) }
    }

    pub fn config(self) -> impl Config {
        (self.map, self.links, self.cxl)
    }

    /// With more addresses in each `dram` range, and perhaps CXL memory among the new ones.
    pub fn grown(self, rng: &mut Rng, chip: &Chip) -> Self {
        let doubled = |it: &Dram<'static>| Dram {
            range: AddressRange::new(it.range.base, 2 * it.range.size),
            ..*it
        };
        let added = self.dram().iter().map(|it| Dram::new(it.range.end(), it.range.size));
        let more = any_cxl(rng, chip, &Vec::from_iter(added), &self.links.unwrap());
        let ranges = [self.cxl_ranges(), more.ranges].concat().leak();
        let dram = Vec::from_iter(self.dram().iter().map(doubled)).leak();
        Self {
            map: AddressMap { dram: Some(dram), ..self.map },
            cxl: Some(Cxl { ranges, ..more }),
            ..self
        }
    }

    /// Names only these of its tables.
    pub fn only(self, tables: &[Table]) -> Self {
        let (map, named) = (self.map, |table| tables.contains(&table));
        let map = AddressMap {
            dram: map.dram.filter(|_| named(Table::Dram)),
            io: map.io.filter(|_| named(Table::Io)),
            gic: map.gic.filter(|_| named(Table::Gic)),
            memory: map.memory.filter(|_| named(Table::Memory)),
            subregions: map.subregions.filter(|_| named(Table::Subregions)),
            ..map
        };
        let links = self.links.filter(|_| named(Table::Links));
        Self { map, links, cxl: self.cxl.filter(|_| named(Table::Cxl)) }
    }

    /// With each table that `new` names in place of its own.
    pub fn under(self, new: Self) -> Self {
        let map = AddressMap {
            dram: new.map.dram.or(self.map.dram),
            io: new.map.io.or(self.map.io),
            gic: new.map.gic.or(self.map.gic),
            memory: new.map.memory.or(self.map.memory),
            subregions: new.map.subregions.or(self.map.subregions),
            ..self.map
        };
        Self { map, links: new.links.or(self.links), cxl: new.cxl.or(self.cxl) }
    }

    pub fn dram(&self) -> &'static [Dram<'static>] {
        self.map.dram.unwrap_or_default()
    }

    pub fn io(&self) -> &'static [Io] {
        self.map.io.unwrap_or_default()
    }

    pub fn subregions(&self) -> &'static [Subregion] {
        self.map.subregions.unwrap_or_default()
    }

    pub fn gateways(&self) -> &'static [Gateway] {
        self.links.map_or(&[], |links| links.gateways)
    }

    pub fn cxl_ranges(&self) -> &'static [CxlRange<'static>] {
        self.cxl.map_or(&[], |cxl| cxl.ranges)
    }

    /// What it uses, by name.
    pub fn features(&self) -> impl Iterator<Item = &'static str> + use<> {
        let (dram, gateways) = (self.dram(), self.gateways());
        let stripes = match self.map.memory {
            Some(Memory::Striped(stripes)) => stripes,
            _ => &[],
        };
        let is_hole = |io: &Io| dram.iter().any(|dram| dram.range.overlaps(io.range));
        let uses = [
            ("a chip offset", self.map.offset != 0),
            ("several groups", dram.len() > 1),
            ("a secondary range", dram.iter().any(|it| it.secondary.is_some())),
            ("chosen homes", dram.iter().any(|it| it.homes != Homes::All)),
            ("a hierarchical hash", dram.iter().any(|it| it.hash.is_some())),
            ("I/O inside DRAM", self.io().iter().any(is_hole)),
            ("a gic", self.map.gic.flatten().is_some()),
            ("spread memory", matches!(self.map.memory, Some(Memory::Spread([_, _, ..])))),
            ("striped memory", stripes.iter().any(|it| it.targets.len() > 1)),
            ("top bits", stripes.iter().any(|it| !it.top_bits.is_empty())),
            ("several stripes", stripes.len() > 1),
            ("a sub-region", !self.subregions().is_empty()),
            ("an SMP link", gateways.iter().any(|it| it.smp)),
            ("a link to a device", gateways.iter().any(|it| !it.smp)),
            (
                "a gateway with several ranges",
                gateways.windows(2).any(|it| it[0].logical_id == it[1].logical_id),
            ),
            (
                "a remote range of several blocks",
                gateways.iter().any(|it| !it.range.size.is_power_of_two()),
            ),
            ("CXL memory", !self.cxl_ranges().is_empty()),
            ("a direct link", gateways.iter().any(|it| it.direct_link)),
            ("aggregated links", gateways.iter().filter(|it| it.aggregated).count() > 1),
        ];
        uses.into_iter().filter_map(|(name, used)| used.then_some(name))
    }
}

/// Mostly `range` itself. Otherwise one that only some formats can hold, or none.
fn spoilt(rng: &mut Rng, range: AddressRange) -> AddressRange {
    let AddressRange { base, size } = range;
    match rng.u8(..60) {
        0 | 1 => AddressRange::new(base, size / 4 * 3),
        2 => AddressRange::new(base + (1 << rng.u8(12..26)), size),
        3 => AddressRange::new(base, 1 << rng.u8(12..26)),
        _ => range,
    }
}

/// An aligned part of `whole`, from 64 MiB up.
fn part_of(rng: &mut Rng, whole: AddressRange) -> AddressRange {
    let size = 1 << rng.u8(26..=28);
    let range = AddressRange::new((whole.base + rng.u64(..whole.size)) / size * size, size);
    spoilt(rng, range)
}

fn any_dram(rng: &mut Rng, chip: &Chip) -> &'static [Dram<'static>] {
    let mesh = chip.mesh();
    let mut homes = Vec::from_iter(mesh.built_homes().iter().map(|home| home.id()));
    let mut zones = Vec::from_iter(0..8);
    rng.shuffle(&mut zones);
    let mut range = |rng: &mut Rng| {
        let range = AddressRange::new(zones.pop().unwrap() * ZONE, 1 << rng.u8(31..=36));
        spoilt(rng, range)
    };
    let groups = (0..rng.choice([0, 1, 1, 1, 1, 1, 2, 2, 3]).unwrap()).map(|_| {
        rng.shuffle(&mut homes);
        let corner = (rng.u8(..mesh.geometry().width()), mesh.geometry().height() - 1);
        Dram {
            range: range(rng),
            secondary: one_in(rng, 3).then(|| range(rng)),
            homes: match rng.u8(..10) {
                0 => Homes::Rectangle { from: corner, to: (mesh.geometry().width() - 1, 0) },
                1..=3 => Homes::List(homes[..rng.usize(1..=homes.len())].to_vec().leak()),
                _ => Homes::All,
            },
            cal: one_in(rng, 4).then_some(false),
            hash: one_in(rng, 12).then_some(Hash::Hierarchical { clusters: 2 }),
        }
    });
    Vec::from_iter(groups).leak()
}

/// Inside `dram`, in a zone that has no DRAM, or rarely over a whole range of it.
pub fn any_io(rng: &mut Rng, chip: &Chip, dram: &[Dram]) -> Io {
    let range = match (rng.choice(dram), rng.u8(..40)) {
        (Some(dram), 0) => dram.range,
        (Some(dram), 1..=12) => part_of(rng, dram.range),
        _ => part_of(rng, AddressRange::new(8 * ZONE, ZONE)),
    };
    Io { range, target: rng.choice(ids(chip.mesh(), &[NodeKind::HnI, NodeKind::HnP])).unwrap() }
}

fn memory_nodes(chip: &Chip) -> Vec<Target> {
    let ids = ids(chip.mesh(), &[NodeKind::SnF, NodeKind::Sbsx]);
    ids.into_iter().map(|id| Target::new(id.0)).collect()
}

fn any_memory(rng: &mut Rng, chip: &Chip) -> Memory<'static> {
    let (mut nodes, homes) = (memory_nodes(chip), chip.mesh().built_homes());
    if rng.bool() {
        let lengths = (1..=homes.len()).filter(|&length| homes.len().is_multiple_of(length));
        let length = rng.choice(Vec::from_iter(lengths)).unwrap();
        rng.shuffle(&mut nodes);
        return Memory::Spread(Vec::from_iter(nodes.into_iter().cycle().take(length)).leak());
    }
    let ids = Vec::from_iter(homes.iter().map(|home| home.id())).leak();
    let choices = match ids.split_at(rng.usize(..ids.len())) {
        (low @ [_, ..], high) if one_in(rng, 3) => vec![Homes::List(low), Homes::List(high)],
        _ => vec![Homes::All],
    };
    let stripes = choices.into_iter().map(|homes| {
        rng.shuffle(&mut nodes);
        let mut ways = rng.usize(1..=nodes.len().min(8));
        if ways.is_power_of_two() && avoids(rng, chip, Revision::R0) {
            ways = [0, 1, 1, 0, 3, 0, 0, 0, 6][ways];
        }
        let targets = nodes[..ways].to_vec().leak();
        // The first bits change within any range of 2 GiB, and the others within no chip.
        let bits: &[u8] = if one_in(rng, 16) { &[44, 45, 46] } else { &[28, 29, 30] };
        let top_bits = &bits[..[0, 0, 0, 2, 0, 3, 3, 0, 0][targets.len()]];
        Stripe { homes, top_bits, ..Stripe::new(targets) }
    });
    Memory::Striped(Vec::from_iter(stripes).leak())
}

/// Often nothing. Otherwise a part of `dram`, behind gateways that `links` leave free.
fn any_cxl(rng: &mut Rng, chip: &Chip, dram: &[Dram], links: &Links) -> Cxl<'static> {
    if avoids(rng, chip, Revision::R2) {
        return Cxl::new(&[]);
    }
    let mut free = Vec::from_iter(chip.mesh().all(NodeKind::CcgRa).map(|it| it.logical_id()));
    free.retain(|&id| links.gateways.iter().all(|it| it.logical_id != id));
    rng.shuffle(&mut free);
    free.truncate(rng.usize(1..=2));
    let range = rng.choice(dram).filter(|_| !free.is_empty() && rng.bool()).map(|dram| CxlRange {
        range: part_of(rng, dram.range),
        interleave: 64 << rng.u8(..8),
        ..CxlRange::new(0, 0, free.leak())
    });
    Cxl { offset: chip.offset(), ranges: Vec::from_iter(range).leak() }
}

fn any_links(rng: &mut Rng, chip: &Chip) -> Links<'static> {
    let mut free = Vec::from_iter(chip.mesh().all(NodeKind::CcgRa).map(|it| it.logical_id()));
    rng.shuffle(&mut free);
    let others = Vec::from_iter((0..chip.chips).filter(|&other| other != chip.number));
    // Now and then a coherent system lacks the link to one of its chips.
    let is_coherent = !one_in(rng, 4) && (free.len() >= others.len() || one_in(rng, 8));
    let device = one_in(rng, 3).then_some(chip.chips);
    let mut far_ends = Vec::from_iter(others.into_iter().filter(|_| is_coherent).chain(device));

    let (mut gateways, first_haid) = (Vec::new(), 40 + 12 * rng.u16(..2));
    while let Some(far) = far_ends.pop() {
        let spare = free.len().saturating_sub(far_ends.len());
        let count = rng.choice([1, 2, 2, 3, 4]).unwrap().min(spare);
        let (aggregated, direct_link) =
            (!avoids(rng, chip, Revision::R2) && !one_in(rng, 3), rng.bool());
        let size = if count == 1 && rng.bool() { STRIDE } else { STRIDE / 4 };
        // The parts of that which are behind a gateway, in eighths.
        let parts = rng
            .choice::<[&[(u64, u64)]; 4]>([&[(0, 8)], &[(0, 8)], &[(1, 3)], &[(0, 1), (4, 4)]])
            .unwrap();
        for (place, logical_id) in free.drain(..count).enumerate() {
            let base = u64::from(far) * STRIDE + if aggregated { 0 } else { place as u64 * size };
            let haid = first_haid + logical_id;
            let gateway = Gateway {
                haid,
                remote_haid: haid - 20,
                smp: far < chip.chips,
                direct_link,
                aggregated: aggregated && (count > 1 || one_in(rng, 4)),
                ..Gateway::new(logical_id, far, AddressRange::default())
            };
            gateways.extend(parts.iter().map(|(start, length)| Gateway {
                range: spoilt(rng, AddressRange::new(base + size / 8 * start, size / 8 * length)),
                ..gateway
            }));
        }
    }
    let (number, chips) = match (gateways.is_empty(), is_coherent) {
        (true, false) => (0, 1),
        _ => (chip.number, chip.chips),
    };
    Links { chip: number, chips, gateways: gateways.leak(), polled: one_in(rng, 6) }
}

/// Whether to leave out what `revision` refuses, as most boards for such a chip do.
fn avoids(rng: &mut Rng, chip: &Chip, revision: Revision) -> bool {
    chip.mesh().revision() == revision && !one_in(rng, 8)
}
