//! What a home keeps between requests, and how it gives that up in a flush.

use super::LINE;
use super::cache::{Cache, Line};
use super::exclusive::Monitors;
use super::memory::Memory;
use super::partition::Pages;
use super::snoop_filter::SnoopFilter;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::hnf::por_hnf_unit_info as unit_info;
use crate::model::Model;
use crate::model::design::Parameters;
use alloc::boxed::Box;
use core::ops::RangeInclusive;

/// An I/O home, or a gateway that stands for the far chip, uses only the monitors.
#[derive(Clone)]
pub(super) struct Home {
    pub node: Node,
    pub cache: Cache,
    pub filter: SnoopFilter,
    pub monitors: Monitors,
    pub pages: Pages,
}

impl Home {
    /// Whether its slice of the system cache has `line`, or an RN-F that it tracks.
    pub fn holds(&self, line: u64) -> bool {
        self.cache.sets().holds(line) || self.filter.sets.holds(line)
    }

    /// How many lines it caches or tracks.
    pub fn lines_held(&self) -> u64 {
        self.cache.sets().held_lines() + self.filter.sets.held_lines()
    }
}

/// What a flush does with the lines that it finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::model) enum Flush {
    CleanInvalidate,
    Discard,
    Clean,
}

impl Model {
    #[cold]
    pub(super) fn build_home(&self, node: Node) -> Box<Home> {
        // What a revision does not report, or a dump leaves at zero, is as in a default design.
        let (built, usual) = (self.capacities(node), Parameters::DEFAULT);
        let ways = built.cache_ways.filter(|&ways| ways != 0).unwrap_or(usual.cache_ways as u8);
        let bytes = built.cache_bytes.unwrap_or(u32::from(usual.cache_kib) << 10);
        let filter_ways = self.peek(node, unit_info).read(unit_info::sf_num_ways) as u16;
        let filter = match built.snoop_filter_bytes {
            Some(bytes @ 1..) => SnoopFilter::new(bytes, filter_ways),
            _ => {
                let ways = usual.snoop_filter_ways;
                SnoopFilter::new(u32::from(usual.snoop_filter_way_kib * ways) << 10, ways)
            }
        };
        let count = |kind| self.mesh().built(kind).len();
        let rnfs = count(NodeKind::RnF);
        let monitors = match (node.kind(), built.exclusive_monitors) {
            (NodeKind::HnI | NodeKind::HnP, built) => built.unwrap_or(usual.io_exclusive_monitors),
            (_, Some(monitors @ 1..)) => monitors,
            _ => usual.monitors(rnfs, rnfs + count(NodeKind::RnI) + count(NodeKind::RnD)),
        };
        let (cache, monitors) = (Cache::new(bytes, ways), Monitors::new(monitors));
        Box::new(Home { node, cache, filter, monitors, pages: self.mpam_pages(node) })
    }

    /// Flushes a range of addresses from a home's cache, and from the requesters' that it tracks.
    pub(in crate::model) fn flush_range(
        &mut self,
        home: Node,
        addresses: RangeInclusive<u64>,
        flush: Flush,
    ) {
        let lines = addresses.start() / LINE..=addresses.end() / LINE;
        let Some((home, memory)) = self.traffic.home_and_memory(home.id()) else { return };
        if flush != Flush::Discard {
            let private = home.filter.sets.iter_mut().map(|(at, entry)| (at, &mut entry.line));
            let all = home.cache.lines().chain(private);
            all.filter(|(at, _)| lines.contains(at)).for_each(|(at, line)| line.clean(at, memory));
        }
        if flush != Flush::Clean {
            home.cache.extract(|at, _| lines.contains(&at));
            home.filter.sets.extract(|at, _| lines.contains(&at));
        }
    }

    /// A home that has changed its power mode has written back the ways that it turned off.
    pub(in crate::model) fn flush_unpowered_ways(&mut self, node: Node) {
        let Some(home) = self.traffic.home(node.id()) else { return };
        let powered = self.powered_ways(node, &home.cache);
        let Some((home, memory)) = self.traffic.home_and_memory(node.id()) else { return };
        for (at, mut line) in home.cache.extract(|_, way| way >= powered) {
            line.clean(at, memory);
        }
    }
}

impl Line {
    fn clean(&mut self, at: u64, memory: &mut Memory) {
        if let Some(data) = self.dirty.take() {
            memory.put(self.memory, at, data);
        }
    }
}
