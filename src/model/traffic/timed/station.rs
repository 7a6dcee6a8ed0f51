//! A home or a gateway in time: its queue, the order of requests to one line, and its CBusy.

use super::cbusy::Indicator;
use super::queue::Queue;
use super::throttle::Throttle;
use super::{FlightId, Timing};
use crate::hw::decode::HomeSam;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_nonhash_cfg2_memregion as high, por_hnf_sam_sn_properties1 as properties1,
    por_hnf_sam_sn_properties2 as properties2,
};
use crate::hw::regs::lane;
use crate::model::Model;
use crate::model::design::Parameters;
use alloc::vec::Vec;

pub(super) struct Station {
    pub node: Node,
    pub queue: Queue,
    pub indicator: Indicator,
    /// Towards memory: by group of memory nodes, then by kind of request.
    pub throttles: [[Throttle; 2]; 2],
    /// The memory nodes in group 1. All others are in group 0.
    second_group: Vec<NodeId>,
    /// Each line that is being worked on, with the request that is last in the order for it.
    lines: Vec<(u64, FlightId)>,
}

impl Station {
    pub fn new(chip: &Model, node: Node, timing: &Timing) -> Self {
        let depth = chip.capacities(node).queue_depth.filter(|&depth| depth != 0);
        let depth = depth.unwrap_or(Parameters::DEFAULT.queue_depth);
        let throttle = |_| Throttle::new(chip, node, depth, timing.throttle_floor.get());
        Self {
            node,
            queue: Queue::new(depth),
            indicator: Indicator::new(chip, node),
            throttles: core::array::from_fn(|_| core::array::from_fn(throttle)),
            second_group: second_group(chip, node),
            lines: Vec::new(),
        }
    }

    /// The group with which the home judges and throttles a memory node.
    pub fn group(&self, memory: NodeId) -> usize {
        self.second_group.contains(&memory).into()
    }

    /// Puts `flight` last in the order for its line, and returns the request that it follows.
    pub fn join(&mut self, line: u64, flight: FlightId) -> Option<FlightId> {
        let Some((_, last)) = self.lines.iter_mut().find(|(busy, _)| *busy == line) else {
            self.lines.push((line, flight));
            return None;
        };
        Some(core::mem::replace(last, flight))
    }

    /// The last request in the order for a line is done.
    pub fn leave(&mut self, flight: FlightId) {
        if let Some(place) = self.lines.iter().position(|&(_, last)| last == flight) {
            self.lines.swap_remove(place);
        }
    }
}

/// The memory nodes that a home's map puts in group 1.
fn second_group(chip: &Model, home: Node) -> Vec<NodeId> {
    let read = chip.reader(home);
    let sam = HomeSam::new(chip.revision(), &read);
    let in_first =
        |number| chip.peek(home, properties1).is_set(lane(properties1::sn_group, number));
    let region = sam.default_region();
    let defaults = region.iter().flat_map(|(_, stripe)| {
        (0..).zip(stripe.nodes()).filter(|&(number, _)| match number {
            0..6 => in_first(number),
            _ => chip.peek(home, properties2).is_set(lane(properties2::group, number - 6)),
        })
    });
    let subregions = sam.subregions().filter(|region| match u16::from(region.slot) {
        slot @ 0..2 => in_first(6 + slot),
        slot => chip.peek(home, high.at(slot - 2)).is_set(high::group),
    });
    defaults.map(|(_, &id)| id).chain(subregions.map(|region| region.target)).collect()
}
