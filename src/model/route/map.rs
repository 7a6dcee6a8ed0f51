//! Address maps, decoded into the form in which a look-up is quickest.

use super::{Matched, RouteError};
use crate::hw::decode::{CxlRegion, HomeSam, RnSam, Spread, Striping, Subregion, Target};
use crate::hw::mesh::NodeId;
use crate::hw::range::AddressRange;
use alloc::vec;
use alloc::vec::Vec;

/// One region of a requester's map. A single target is a hash over one node.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Entry {
    pub region: Matched,
    pub range: AddressRange,
    pub spread: Spread,
    /// The table entries.
    nodes: Vec<NodeId>,
    /// The nodes are aggregated gateways, whose hash is not public.
    aggregated: bool,
}

impl Entry {
    pub fn targets(&self) -> impl Iterator<Item = NodeId> {
        let devices = 0..1 << self.spread.cal_bits;
        devices
            .flat_map(move |device| self.nodes.iter().map(move |&id| self.spread.home(id, device)))
    }
}

#[derive(Clone)]
pub(super) struct RequesterMap {
    pub default: NodeId,
    /// By priority.
    pub entries: Vec<Entry>,
    /// The addresses at which another entry takes over, rising from 0. Each comes with the index
    /// of that entry, or `None` for the default target.
    steps: Vec<(u64, Option<u8>)>,
    compare_mask: u64,
    hash_mask: u64,
}

impl RequesterMap {
    pub fn decode(sam: RnSam<'_>) -> Self {
        let gic = sam.gic().map(|region| (Matched::Gic, region));
        let regions = sam.regions().map(|region| (Matched::NonHashed(region.slot), region));
        let direct = gic.into_iter().chain(regions).map(|(matched, region)| {
            let (ports, nodes) = match region.target {
                Target::Node(id) => (1, vec![id]),
                Target::Ports(number) => sam
                    .port_group(number)
                    .map_or((0, Vec::new()), |group| (group.ports, sam.gateways(group).collect())),
            };
            Entry {
                region: matched,
                range: region.range,
                spread: Spread::over(ports),
                nodes,
                aggregated: ports > 1,
            }
        });
        let hashed = sam.groups().flat_map(|group| {
            let ranges = [
                (Matched::Group(group.number), group.primary),
                (Matched::Secondary(group.number), group.secondary),
            ];
            ranges.into_iter().filter_map(move |(region, range)| {
                Some(Entry {
                    region,
                    range: range?,
                    spread: group.spread,
                    nodes: sam.entries(group).collect(),
                    aggregated: false,
                })
            })
        });
        Self {
            default: sam.default_target().0,
            entries: direct.chain(hashed).collect(),
            steps: Vec::new(),
            compare_mask: sam.compare_mask(),
            hash_mask: sam.hash_mask(),
        }
    }

    /// Whether both have the same entries, masks and default target.
    pub fn is_like(&self, other: &Self) -> bool {
        let key = |map: &Self| (map.default, map.compare_mask, map.hash_mask);
        key(self) == key(other) && self.entries == other.entries
    }

    /// Fills in `steps`, which look-ups need. `decode` does not, because most maps equal one that
    /// is stored already, and are dropped.
    pub fn indexed(mut self) -> Self {
        let edges = self.entries.iter().flat_map(|entry| [entry.range.base, entry.range.end()]);
        let mut edges: Vec<u64> = edges.chain([0]).collect();
        edges.sort_unstable();
        let deciding =
            |address| self.entries.iter().position(|entry| entry.range.contains(address));
        self.steps = edges.iter().map(|&edge| (edge, deciding(edge).map(|n| n as u8))).collect();
        self.steps.dedup_by_key(|step| step.1);
        self
    }

    /// The index of the entry that has `address`.
    #[inline]
    pub fn deciding(&self, address: u64) -> Option<usize> {
        let step = self.steps.partition_point(|step| step.0 <= address & self.compare_mask) - 1;
        self.steps[step].1.map(usize::from)
    }

    #[inline]
    fn entry(&self, address: u64) -> Option<&Entry> {
        Some(&self.entries[self.deciding(address)?])
    }

    /// The region and the target for `address`, and whether a stand-in for an unpublished hash chose
    /// the target.
    #[inline]
    pub fn look_up(&self, address: u64) -> Result<(Matched, NodeId, bool), RouteError> {
        let Some(entry) = self.entry(address) else {
            return Ok((Matched::Default, self.default, false));
        };
        let target = entry.spread.pick(address & self.hash_mask).and_then(|(index, device)| {
            Some(entry.spread.home(*entry.nodes.get(usize::from(index))?, device))
        });
        let target = target.ok_or(RouteError::BadGroup(entry.region))?;
        Ok((entry.region, target, entry.aggregated || entry.spread.is_stand_in()))
    }

    /// The lowest address that the two maps route differently. Different gateways do not count,
    /// because each requester may have its own.
    pub fn first_difference(
        &self,
        other: &Self,
        is_gateway: impl Fn(NodeId) -> bool,
    ) -> Option<u64> {
        fn homes(map: &RequesterMap, address: u64) -> (&[NodeId], Option<(Spread, u64)>) {
            match map.entry(address) {
                Some(entry) if entry.targets().nth(1).is_some() => {
                    (&entry.nodes, Some((entry.spread, map.hash_mask)))
                }
                Some(entry) => (&entry.nodes, None),
                None => (core::slice::from_ref(&map.default), None),
            }
        }
        let remote = |nodes: &[NodeId]| nodes.iter().all(|&id| is_gateway(id));
        let edges = self.steps.iter().chain(&other.steps).map(|step| step.0);
        let differs = |&address: &u64| {
            let (ours, theirs) = (homes(self, address), homes(other, address));
            ours != theirs && !(remote(ours.0) && remote(theirs.0))
        };
        edges.filter(differs).min()
    }
}

#[derive(Clone)]
pub(super) struct HomeMap {
    subregions: Vec<Subregion>,
    striped: Vec<(AddressRange, Striping)>,
    cxl: Vec<CxlRegion>,
    default: Option<(AddressRange, Striping)>,
}

impl HomeMap {
    pub fn decode(sam: HomeSam<'_>) -> Self {
        Self {
            subregions: sam.subregions().collect(),
            striped: sam.striped_regions().collect(),
            cxl: sam.cxl_regions().collect(),
            default: sam.default_region(),
        }
    }

    /// The memory node for `address`, the slot of the sub-region that chose it, and whether a
    /// stand-in for an unpublished hash chose it.
    #[inline]
    pub fn look_up(&self, address: u64) -> Option<(NodeId, Option<u8>, bool)> {
        if let Some(region) = self.subregions.iter().find(|region| region.range.contains(address)) {
            return Some((region.target, Some(region.slot), false));
        }
        if let Some(region) = self.cxl.iter().find(|region| region.range.contains(address)) {
            return Some((region.pick(address)?, None, region.gateways().len() > 1));
        }
        let mut stripes = self.striped.iter().chain(&self.default);
        let (_, stripe) = stripes.find(|(range, _)| range.contains(address))?;
        Some((stripe.pick(address)?, None, stripe.is_stand_in()))
    }
}
