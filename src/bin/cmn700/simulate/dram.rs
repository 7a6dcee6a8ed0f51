//! The memory that a workload runs in: part of the mesh's own DRAM, or that of a default map.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use cmn700::AddressRange;
use cmn700::decode::{Flow, RnSam};
use cmn700::host::board::Refusal;
use cmn700::mesh::NodeKind;
use cmn700::model::{Destination, Model, Recorder, RouteError};
use cmn700::sam::{self, AddressMap, Memory, Target};
use cmn700::{Bus, Cmn, Homes, NodeId};

use crate::guards::Guards;

/// A workload gets 2^32 bytes, which is many times any system cache, or failing that down to 2^20.
const LARGEST: u32 = 32;
const SMALLEST: u32 = 20;

#[derive(Default)]
pub struct Dram {
    pub range: Range<u64>,
    /// The requesters that the built-in workloads use.
    pub cores: Vec<NodeId>,
    /// The mesh had no DRAM in its map.
    pub is_default: bool,
}

impl Dram {
    pub fn find_or_map(cmn: &mut Cmn<Recorder<Model>>, name: &str, guards: Guards) -> Result<Self> {
        let mesh = cmn.mesh();
        let chip = &mut cmn.bus().bus;
        // A requester whose map is external, and has no power, can send nothing.
        let mut able = |kinds: &[NodeKind]| -> Vec<NodeId> {
            let all = kinds.iter().flat_map(|&kind| mesh.all(kind)).map(|node| node.id());
            let mute =
                |error| matches!(error, RouteError::NoRequester(_) | RouteError::Unpowered(_));
            all.filter(|&id| !chip.route(id, 0).is_err_and(mute)).collect()
        };
        let choices = [able(&[NodeKind::RnF]), able(&[NodeKind::RnI, NodeKind::RnD])];
        let cores = choices.into_iter().find(|cores| !cores.is_empty());
        let cores = cores.context("the mesh has no requester with an address map")?;
        if let Some(range) = find(chip, cores[0]).with_context(|| name.to_owned())? {
            return Ok(Self { range, cores, is_default: false });
        }
        let free = free_range(chip, cores[0]);
        let (homes, memories) =
            map(cmn, free, guards).context("cannot bring up a default address map")?;
        let range = free.base..free.end();
        eprintln!(
            "note: {name} maps no DRAM, so a default map is used: {:#x}..{:#x} (homes: {homes}, memory nodes: {memories})",
            range.start, range.end
        );
        Ok(Self { range, cores, is_default: true })
    }
}

/// The ranges that win over DRAM in the map of `core`.
fn unhashed(chip: &Model, core: NodeId) -> Vec<AddressRange> {
    let Some(node) = chip.sam_of(core) else { return Vec::new() };
    let read = chip.reader(node);
    let sam = RnSam::new(&read);
    sam.gic().into_iter().chain(sam.regions()).map(|it| it.range).collect()
}

/// The lowest place for the default map from 8 GiB up, clear of the window and of `core`'s ranges.
fn free_range(chip: &Model, core: NodeId) -> AddressRange {
    let (mut taken, window) = (unhashed(chip, core), chip.window());
    taken.push(AddressRange::new(window.base, window.size.into()));
    taken.sort_by_key(|range| range.base);
    let size = 1 << LARGEST;
    taken.into_iter().fold(AddressRange::new(2 * size, size), |free, taken| {
        match free.overlaps(taken) {
            true => AddressRange::new(taken.end().next_multiple_of(size), size),
            false => free,
        }
    })
}

/// The lowest of the largest aligned stretches of hashed memory that nothing else lies over.
fn find(chip: &mut Model, core: NodeId) -> Result<Option<Range<u64>>> {
    let Some(node) = chip.sam_of(core) else { return Ok(None) };
    let read = chip.reader(node);
    let sam = RnSam::new(&read);
    let hashed: Vec<AddressRange> =
        sam.groups().flat_map(|it| [it.primary, it.secondary]).flatten().collect();
    if hashed.is_empty() || sam.flow() == Flow::DefaultOnly {
        return Ok(None);
    }
    drop(read);
    let others = unhashed(chip, core);
    for size in (SMALLEST..=LARGEST).rev().map(|bits| 1_u64 << bits) {
        let starts = hashed.iter().flat_map(|range| {
            let numbers = range.base.div_ceil(size)..range.end() / size;
            numbers.take(1024).map(|number| number * size)
        });
        for start in starts {
            let clear = others.iter().all(|it| !it.overlaps(AddressRange::new(start, size)));
            let plain = |destination| match destination {
                Destination::Memory { subregion: None, memory, .. } => {
                    memory.kind() != NodeKind::CcgRa
                }
                _ => false,
            };
            if clear
                && plain(chip.route(core, start).context("its DRAM cannot be reached")?.destination)
            {
                return Ok(Some(start..start + size));
            }
        }
    }
    bail!("its map has no MiB of plain DRAM on this chip")
}

/// Hashes `range` over as many homes as the mesh can, and deals the memory nodes out to them.
/// Returns how many of each it uses.
fn map(
    cmn: &mut Cmn<Recorder<Model>>,
    range: AddressRange,
    guards: Guards,
) -> Result<(usize, usize)> {
    let mesh = cmn.mesh();
    let kinds = [NodeKind::SnF, NodeKind::Sbsx, NodeKind::Mtsx];
    let nodes = kinds.map(|kind| mesh.all(kind).collect::<Vec<_>>());
    let nodes =
        nodes.into_iter().find(|nodes| !nodes.is_empty()).context("the mesh has no memory node")?;
    let built = mesh.built_homes().len();
    let memories = nodes.len().min(built);
    let targets: Vec<_> =
        (0..built).map(|n| Target::new(nodes[n * memories / built].id().0)).collect();

    let homes: Vec<_> = mesh.homes().map(|home| home.id()).collect();
    let mut refusal = None;
    for count in (1..=homes.len()).rev() {
        let dram = [sam::Dram {
            homes: Homes::List(&homes[..count]),
            ..sam::Dram::new(range.base, range.size)
        }];
        let map = AddressMap {
            dram: Some(&dram),
            memory: Some(Memory::Spread(&targets)),
            ..AddressMap::KEEP
        };
        match guards.apply(cmn, &map) {
            Ok(()) => return Ok((count, (count * memories).div_ceil(built))),
            // Fewer homes may suit the hash. They would not help against a guard, so that error ends the search.
            Err(error) => refusal = refusal.or(Some(error.downcast()?)),
        }
    }
    Err(refusal.unwrap_or(Refusal(cmn700::Error::NoHomes)).into())
}
