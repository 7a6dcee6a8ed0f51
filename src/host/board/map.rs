//! The address map: `dram`, `io`, `gic`, `memory_targets`, `stripe`, `subregion` and `power`.

use crate::plan::DramSizes;
use crate::power::{Cache, Power};
use crate::sam::{Dram, Hash, Io, Properties, Stripe, Subregion, Target};
use crate::{AddressRange, NodeId, Setting};
use anyhow::{Result, bail};
use serde::Deserialize;

use super::homes::Choice;
use super::values::{Never, Number, Shaped, each, list, optional};

pub fn range(base: Number, size: Number, key: Setting) -> Result<AddressRange> {
    Ok(AddressRange::new(base.fit(format!("{key}.base"))?, size.fit(format!("{key}.size"))?))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DramTable {
    base: Number,
    size: Number,
    min_size: Option<Number>,
    size_step: Option<Number>,
    secondary: Option<RangeTable>,
    #[serde(default)]
    homes: Choice,
    cal: Option<bool>,
    hash: Option<HashWord>,
    clusters: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RangeTable {
    base: Number,
    size: Number,
    min_size: Option<Number>,
    size_step: Option<Number>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum HashWord {
    PowerOfTwo,
    NonPowerOfTwo,
    Hierarchical,
}

impl DramTable {
    /// The sizes that a plan is to take for its range, and for its secondary one.
    pub fn sizes(&self, group: usize) -> [Result<Option<DramSizes>>; 2] {
        let second = self.secondary.as_ref().map_or((None, None), |it| (it.min_size, it.size_step));
        [(false, (self.min_size, self.size_step)), (true, second)].map(
            |(secondary, (least, step))| match (
                optional(least, "dram.min_size")?,
                optional(step, "dram.size_step")?,
            ) {
                (None, Some(_)) => bail!("dram.size_step goes with min_size"),
                (least, step) => Ok(least.map(|least| DramSizes { group, secondary, least, step })),
            },
        )
    }

    pub fn dram(&self) -> Result<Dram<'static>> {
        let hash = match (self.hash, optional(self.clusters, Setting::HierarchicalHash)?) {
            (None, None) => None,
            (Some(HashWord::PowerOfTwo), None) => Some(Hash::PowerOfTwo),
            (Some(HashWord::NonPowerOfTwo), None) => Some(Hash::NonPowerOfTwo),
            (None | Some(HashWord::Hierarchical), Some(clusters)) => {
                Some(Hash::Hierarchical { clusters })
            }
            _ => bail!("dram.clusters goes with the hierarchical hash, which needs it"),
        };
        let secondary = self.secondary.as_ref().map(|it| range(it.base, it.size, Setting::Dram));
        Ok(Dram {
            range: range(self.base, self.size, Setting::Dram)?,
            secondary: secondary.transpose()?,
            homes: self.homes.homes("dram.homes")?,
            cal: self.cal,
            hash,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IoTable {
    base: Number,
    size: Number,
    target: Number,
}

impl IoTable {
    pub fn io(&self, key: Setting) -> Result<Io> {
        Ok(Io {
            range: range(self.base, self.size, key)?,
            target: NodeId(self.target.fit(format!("{key}.target"))?),
        })
    }

    pub fn subregion(&self, targets: &mut Targets) -> Result<Subregion> {
        let key = Setting::Subregion;
        Ok(Subregion {
            range: range(self.base, self.size, key)?,
            target: targets.one(self.target, key)?,
        })
    }
}

/// A range, or `"none"`.
pub type Gic = Shaped<NoneWord, Never, IoTable>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoneWord {
    None,
}

pub fn gic(gic: &Gic) -> Result<Option<Io>> {
    match gic {
        Shaped::Word(NoneWord::None) => Ok(None),
        Shaped::Table(table) => table.io(Setting::Gic).map(Some),
        Shaped::List(never) => match *never {},
    }
}

/// `[[memory_node]]`: what the homes are told of one node, wherever it is a target.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemoryNode {
    id: Number,
    properties: Vec<Property>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Property {
    Narrow,
    ForwardMaintenance,
    WithholdPersistence,
    PlainPersistence,
    ChiC,
    OrderedData,
    ChiE,
    SecondGroup,
    NoMetadata,
}

pub fn properties(list: &[Property]) -> Properties {
    let has = |property| list.contains(&property);
    Properties {
        narrow: has(Property::Narrow),
        forward_maintenance: has(Property::ForwardMaintenance),
        withhold_persistence: has(Property::WithholdPersistence),
        plain_persistence: has(Property::PlainPersistence),
        chi_c: has(Property::ChiC),
        ordered_data: has(Property::OrderedData),
        chi_e: has(Property::ChiE),
        second_group: has(Property::SecondGroup),
        no_metadata: has(Property::NoMetadata),
    }
}

/// Turns node IDs into targets, and sees that no description goes unused.
pub struct Targets(Vec<(Target, bool)>);

impl Targets {
    pub fn new(nodes: &[MemoryNode]) -> Result<Self> {
        let mut described: Vec<(Target, bool)> = Vec::new();
        for node in nodes {
            let id = NodeId(node.id.fit("memory_node.id")?);
            if described.iter().any(|(target, _)| target.id == id) {
                bail!("memory_node: node {id} is named twice");
            }
            described.push((Target { id, properties: Some(properties(&node.properties)) }, false));
        }
        Ok(Self(described))
    }

    fn one(&mut self, id: Number, key: Setting) -> Result<Target> {
        let plain = Target::new(id.fit(key)?);
        Ok(self.0.iter_mut().find(|(target, _)| target.id == plain.id).map_or(
            plain,
            |(target, used)| {
                *used = true;
                *target
            },
        ))
    }

    pub fn list(&mut self, ids: &[Number], key: Setting) -> Result<&'static [Target]> {
        each(ids, |&id| self.one(id, key))
    }

    pub fn finish(self) -> Result<()> {
        match self.0.iter().find(|(_, used)| !used) {
            Some((target, _)) => bail!(
                "memory_node: node {} is not a target of memory_targets, stripe or subregion",
                target.id
            ),
            None => Ok(()),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StripeTable {
    #[serde(default)]
    homes: Choice,
    targets: Vec<Number>,
    #[serde(default)]
    top_bits: Vec<Number>,
    #[serde(default)]
    invert: bool,
    shift: Option<Number>,
}

impl StripeTable {
    pub fn stripe(&self, targets: &mut Targets) -> Result<Stripe<'static>> {
        Ok(Stripe {
            homes: self.homes.homes("stripe.homes")?,
            targets: targets.list(&self.targets, Setting::Stripe)?,
            top_bits: list(&self.top_bits, "stripe.top_bits")?,
            invert: self.invert,
            shift: optional(self.shift, Setting::StripeShift)?.unwrap_or(0),
        })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PowerTable {
    cache: Option<CacheWord>,
    dynamic_retention: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum CacheWord {
    Off,
    Half,
    Full,
}

impl PowerTable {
    pub fn power(self) -> Power {
        let cache = match self.cache {
            Some(CacheWord::Off) => Cache::Off,
            Some(CacheWord::Half) => Cache::Half,
            Some(CacheWord::Full) | None => Cache::Full,
        };
        Power {
            cache,
            dynamic_retention: self.dynamic_retention.unwrap_or(Power::FULL.dynamic_retention),
        }
    }
}
