//! The CBusy that a home or a gateway returns: from what its queue holds to a level.

use super::throttle::Throttle;
use crate::driver::tuning::mpam::Space;
use crate::hw::decode::cbusy::{HomeCBusy, Limits, MultiSource, Source, WriteLimits};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::por_ccg_ra_cbusy_limit_ctl;
use crate::hw::regs::hnf::por_hnf_cbusy_limit_ctl as limit_ctl;
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;
use crate::model::Model;
use crate::model::traffic::{Label, Map};

/// How many of its limits an occupancy has reached.
pub(super) fn level(occupancy: u16, limits: [u16; 3]) -> u8 {
    limits.iter().filter(|&&limit| occupancy >= limit).count() as u8
}

/// The limits in a node's registers, if it has any.
pub(super) fn programmed_limits(chip: &Model, node: Node) -> Option<[u16; 3]> {
    let limits = match node.kind() {
        NodeKind::HnF | NodeKind::HnS => Limits::decode(chip.peek(node, limit_ctl)),
        NodeKind::Sbsx => Limits::decode(chip.peek(node, por_sbsx_cbusy_limit_ctl)),
        NodeKind::CcgRa => Limits::decode(chip.peek(node, por_ccg_ra_cbusy_limit_ctl)),
        _ => return None,
    };
    Some(limits.0.map(u16::from))
}

fn partition(label: Label) -> (bool, u16) {
    (label.space == Space::Secure, label.partid)
}

/// Reads are judged and throttled apart from all other requests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    Other,
}

/// The three CBusy bits of a response.
#[derive(Clone, Copy, Default)]
pub(super) struct Busy {
    pub level: u8,
    pub multi_source: bool,
}

/// Works out the CBusy of one node's responses.
pub(super) struct Indicator {
    /// The occupancies at which levels 1 to 3 start, for each kind of request.
    limits: [[u16; 3]; 2],
    /// Reads and other requests have limits of their own.
    apart: bool,
    source: Source,
    /// What the third CBusy bit reports. Only a home sets it.
    third_bit: Option<MultiSource>,
    /// Memory's latest level for each partition, if they are told apart.
    partitions: Option<Map<(bool, u16), u8>>,
    /// The queue entries that each kind of request holds.
    held: [u16; 2],
    /// The count, the sum and the sum of the squares of the requester IDs in the queue. They tell
    /// whether more than one requester is in it.
    moments: [i64; 3],
}

impl Indicator {
    pub fn new(chip: &Model, node: Node) -> Self {
        let mut indicator = Self {
            limits: [programmed_limits(chip, node).unwrap_or([u16::MAX; 3]); 2],
            apart: false,
            source: Source::Home,
            third_bit: None,
            partitions: None,
            held: [0; 2],
            moments: [0; 3],
        };
        if node.kind().is_home() {
            indicator.read_home_modes(chip, node);
        }
        indicator
    }

    fn read_home_modes(&mut self, chip: &Model, home: Node) {
        let settings = HomeCBusy::decode(chip.revision(), &chip.reader(home));
        self.partitions = (settings.per_partition == Some(true)).then(Map::default);
        self.third_bit = Some(settings.multi_source);
        self.source = settings.source;
        if let WriteLimits::Separate(writes) = settings.write_limits {
            self.apart = true;
            self.limits[Kind::Other as usize] = writes.0.map(u16::from);
        }
    }

    /// A request takes (1) or frees (-1) an entry.
    pub fn hold(&mut self, requester: Node, kind: Kind, change: i16) {
        self.held[kind as usize] = self.held[kind as usize].wrapping_add_signed(change);
        if requester.kind() == NodeKind::RnF || self.third_bit != Some(MultiSource::ExcludeRni) {
            let (id, change) = (i64::from(requester.id().0), i64::from(change));
            let [count, sum, squares] = self.moments;
            self.moments = [count + change, sum + change * id, squares + change * id * id];
        }
    }

    /// Takes in the level with which memory answered a partition's request.
    pub fn capture(&mut self, label: Label, level: u8) {
        if let Some(levels) = &mut self.partitions {
            levels.insert(partition(label), level);
        }
    }

    /// The CBusy of a response to such a request. `throttles` know memory's level, by kind.
    pub fn busy(&self, kind: Kind, label: Label, throttles: &[Throttle; 2]) -> Busy {
        let (kind, all) = (kind as usize, self.held[0] + self.held[1]);
        let own = level(if self.apart { self.held[kind] } else { all }, self.limits[kind]);
        let memory = match &self.partitions {
            Some(levels) => levels.get(&partition(label)).copied().unwrap_or(0),
            None if self.apart => throttles[kind].level,
            None => throttles[0].level.max(throttles[1].level),
        };
        let [count, sum, squares] = self.moments;
        Busy {
            level: match self.source {
                Source::Home => own,
                Source::Memory => memory,
                Source::Highest => own.max(memory),
            },
            multi_source: match self.third_bit {
                None => false,
                Some(MultiSource::Watermark(entries)) => all > entries.into(),
                // The IDs differ exactly when their variance is not zero.
                Some(_) => count * squares != sum * sum,
            },
        }
    }
}
