//! Where the model sends addresses, and whether that is what an intent says.

use std::collections::BTreeMap;

use cmn700::mesh::{Mesh, NodeKind};
use cmn700::model::{Destination, Matched, Model, RouteError};
use cmn700::sam::{Dram, Memory, Target};
use cmn700::{AddressRange, Homes, NodeId};
use fastrand::Rng;

use crate::boards::WINDOW;
use crate::chip::{Chip, ids};
use crate::intent::Intent;

/// Among this many addresses for each node that shares them, every node gets one.
const EACH: usize = 20;

/// Where one address goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seen {
    Default,
    Io(NodeId),
    /// A home that is off does not show its memory node.
    Memory {
        home: NodeId,
        memory: Option<NodeId>,
    },
    Remote {
        gateway: u16,
        haid: u16,
    },
    Lost(RouteError),
}

/// System addresses that tell some intents apart.
pub struct Probes {
    /// First those at the ends of ranges and a few inside, then many more of DRAM.
    addresses: Vec<u64>,
    few: usize,
}

impl Probes {
    pub fn of(rng: &mut Rng, chip: &Chip, intents: &[&Intent]) -> Self {
        let (mut hashed, mut ranges) = (Vec::new(), vec![WINDOW]);
        for board in intents.iter().map(|intent| intent.board) {
            hashed.extend(board.dram().iter().flat_map(ranges_of));
            ranges.extend(board.io().iter().chain(&board.map.gic.flatten()).map(|io| io.range));
            ranges.extend(board.cxl_ranges().iter().map(|it| it.range));
            ranges.extend(board.subregions().iter().map(|it| it.range));
        }
        ranges.extend(&hashed);
        ranges.iter_mut().chain(&mut hashed).for_each(|range| range.base += chip.offset());
        ranges.extend(intents.iter().flat_map(|it| it.board.gateways()).map(|it| it.range));
        for list in [&mut ranges, &mut hashed] {
            list.sort_by_key(|range| (range.base, range.size));
            list.dedup();
        }

        let mut addresses = Vec::new();
        for range in ranges {
            addresses.extend([range.base.max(1) - 1, range.base, range.end() - 1, range.end()]);
            addresses.extend([(); 4].map(|()| rng.u64(range.base..range.end())));
        }
        let (few, many) = (addresses.len(), (EACH + 4) * chip.mesh().homes().count());
        for range in hashed {
            addresses.extend((0..many).map(|_| rng.u64(range.base..range.end())));
        }
        Self { addresses, few }
    }

    /// Where the first requester sends each.
    pub fn first(&self, model: &mut Model) -> Vec<(u64, Seen)> {
        let requester = ids(model.mesh(), &[NodeKind::RnF])[0];
        self.addresses.iter().map(|&address| (address, see(model, requester, address))).collect()
    }

    /// The same, having checked that the other requesters agree, apart from one that is `absent`.
    pub fn all(&self, model: &mut Model, absent: Option<NodeId>) -> Vec<(u64, Seen)> {
        use NodeKind::{CcgRa, RnD, RnF, RnI};
        let (seen, mut requesters) =
            (self.first(model), ids(model.mesh(), &[RnF, RnI, RnD, CcgRa]));
        requesters.retain(|&id| Some(id) != absent);
        requesters.dedup_by_key(|id| model.sam_of(*id));
        let count = if requesters.len() > 8 { self.few } else { seen.len() };
        for &requester in &requesters[1..] {
            for &(address, first) in &seen[..count] {
                let other = see(model, requester, address);
                assert!(
                    other == first,
                    "{address:#x}: {first:x?}, but from {requester} {other:x?}"
                );
            }
        }
        seen
    }
}

fn see(model: &mut Model, requester: NodeId, address: u64) -> Seen {
    let root = model.mesh().root().id();
    match model.route(requester, address).map(|route| (route.region, route.destination)) {
        Ok((Matched::Default, Destination::Io(node))) if node.id() == root => Seen::Default,
        Ok((_, Destination::Io(node))) => Seen::Io(node.id()),
        Ok((_, Destination::Memory { home, memory, .. })) => {
            Seen::Memory { home: home.id(), memory: Some(memory.id()) }
        }
        Ok((_, Destination::Gateway { gateway, haid, .. })) => {
            Seen::Remote { gateway: gateway.logical_id(), haid }
        }
        Err(RouteError::HomeOff(home)) => Seen::Memory { home, memory: None },
        Err(error) => Seen::Lost(error),
    }
}

fn ranges_of(dram: &Dram) -> impl Iterator<Item = AddressRange> + use<> {
    [dram.range].into_iter().chain(dram.secondary)
}

fn is_among(homes: Homes, mesh: Mesh, id: NodeId) -> bool {
    match homes {
        Homes::All => true,
        Homes::List(ids) => ids.contains(&id),
        Homes::Rectangle { from, to } => {
            let (x, y) = mesh.geometry().coordinates(id);
            (from.0.min(to.0)..=from.0.max(to.0)).contains(&x)
                && (from.1.min(to.1)..=from.1.max(to.1)).contains(&y)
        }
    }
}

/// The memory nodes that `home` is to use outside the sub-regions.
fn memory_of(memory: Option<Memory<'static>>, mesh: Mesh, home: NodeId) -> &'static [Target] {
    match memory {
        Some(Memory::Spread(targets)) => {
            let place = usize::from(mesh.home(home).unwrap().logical_id());
            &targets[place * targets.len() / mesh.built_homes().len()..][..1]
        }
        Some(Memory::Striped(stripes)) => {
            stripes.iter().find(|it| is_among(it.homes, mesh, home)).map_or(&[], |it| it.targets)
        }
        // Reset leaves an ID of 0, which may be that of a memory node.
        None => const { &[Target::new(0)] },
    }
}

/// For each set of nodes that shares some addresses, the node that each of those went to.
type Shares = BTreeMap<Vec<NodeId>, Vec<NodeId>>;

/// Checks what was seen against `intent`, and describes the first difference.
pub fn compare(chip: &Chip, intent: &Intent, seen: &[(u64, Seen)]) -> Result<(), String> {
    let mesh = chip.mesh();
    let members = |dram: &Dram| {
        Vec::from_iter(mesh.homes().map(|it| it.id()).filter(|&id| is_among(dram.homes, mesh, id)))
    };
    let groups = Vec::from_iter(intent.board.dram().iter().map(members));
    let mut shares = Shares::new();
    if let Some((address, seen)) = seen
        .iter()
        .find(|&&(address, seen)| !allows(chip, intent, &groups, address, seen, &mut shares))
    {
        return Err(format!("{address:#x} goes to {seen:x?}"));
    }
    for (nodes, used) in shares.iter().filter(|(nodes, used)| used.len() >= EACH * nodes.len()) {
        if let Some(idle) = nodes.iter().find(|node| !used.contains(node)) {
            return Err(format!("of {nodes:x?}, node {idle} gets no address"));
        }
    }
    Ok(())
}

fn allows(
    chip: &Chip,
    intent: &Intent,
    groups: &[Vec<NodeId>],
    address: u64,
    seen: Seen,
    shares: &mut Shares,
) -> bool {
    let (board, local) = (intent.board, address.wrapping_sub(chip.offset()));
    let mut io = board.map.gic.flatten().into_iter().chain(board.io().iter().copied());
    if let Some(io) = io.find(|io| io.range.contains(local)) {
        return seen == Seen::Io(io.target);
    }

    // Gateways with one range are aggregated, and it is in the map once all their links are up.
    let bundle = || intent.gateways.iter().filter(|(gateway, _)| gateway.range.contains(address));
    if let Seen::Remote { gateway, haid } = seen {
        return bundle().all(|&(_, is_up)| is_up != Some(false))
            && bundle().any(|(it, _)| (it.logical_id, it.remote_haid) == (gateway, haid));
    }
    if bundle().count() > 0 && bundle().all(|&(_, is_up)| is_up == Some(true)) {
        return false;
    }

    let holds = |dram: &Dram| ranges_of(dram).any(|range| range.contains(local));
    let Some(group) = board.dram().iter().position(holds) else { return seen == Seen::Default };
    let Seen::Memory { home, memory } = seen else { return false };
    let mut share = |nodes: Vec<NodeId>, node| {
        nodes.contains(&node) && {
            shares.entry(nodes).or_default().push(node);
            true
        }
    };
    if !share(groups[group].clone(), home) || intent.homes_on == Some(memory.is_none()) {
        return false;
    }
    memory.is_none_or(|memory| {
        let cxl = board.cxl_ranges().iter().find(|it| it.range.contains(local));
        match (board.subregions().iter().find(|it| it.range.contains(local)), cxl) {
            (Some(subregion), _) => memory == subregion.target.id,
            (None, Some(cxl)) => {
                let turn = (address / u64::from(cxl.interleave)) as usize % cxl.gateways.len();
                memory
                    == chip.mesh().find_logical(NodeKind::CcgRa, cxl.gateways[turn]).unwrap().id()
            }
            (None, None) => {
                let targets = memory_of(board.map.memory, chip.mesh(), home);
                let ids = Vec::from_iter(targets.iter().map(|it| it.id));
                // The bits that choose among a few homes may be those that choose among their nodes.
                let is_sole_stripe = matches!(board.map.memory, Some(Memory::Striped([_])));
                if is_sole_stripe && intent.homes_on == Some(true) {
                    share(ids, memory)
                } else {
                    ids.contains(&memory)
                }
            }
        }
    })
}
