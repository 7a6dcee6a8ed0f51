//! The built-in workloads, sized to the mesh that they run on.

use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::model::traffic::{Caching, Group, LINE, Label, Pattern, Workload};
use cmn700::{Capacities, NodeId};

use super::dram::Dram;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    Stream,
    Mixed,
    Lock,
    Shootdown,
}

impl BuiltIn {
    pub const ALL: [(&str, Self); 4] = [
        ("stream", Self::Stream),
        ("mixed", Self::Mixed),
        ("lock", Self::Lock),
        ("shootdown", Self::Shootdown),
    ];

    /// The workload, and the names of its groups.
    pub fn workload(self, chip: &Model, dram: &Dram) -> (Workload, Vec<String>) {
        let total = |of: fn(Capacities) -> Option<u64>| -> u64 {
            chip.mesh().homes().filter_map(|home| of(chip.capacities(home))).sum()
        };
        let entries = total(|home| home.queue_depth.map(u64::from)).max(32);
        let (cores, range) = (dram.cores.clone(), dram.range.clone());
        // Twice what the homes' queues hold, so that they stay full when the cores back off.
        let outstanding = (2 * entries).div_ceil(cores.len().max(1) as u64) as u16;
        let stream =
            Group { outstanding, gap: 0, ..Group::new(cores, Pattern::Stream, range.clone()) };
        let (transactions, groups) = match self {
            // Long enough to average over the swings of dynamic throttling.
            Self::Stream => (512 * entries, vec![stream]),
            Self::Mixed => {
                let cache = total(|home| home.cache_bytes.map(u64::from)).max(1 << 20);
                let border = range.start + cache.min(range.end - range.start) / 2;
                let common =
                    Group { write_percent: 30, outstanding: outstanding.div_ceil(4), ..stream };
                let reused = Group {
                    pattern: Pattern::Random,
                    range: range.start..border,
                    ..common.clone()
                };
                let streamed =
                    Group { range: border..range.end, label: Label::partition(1), ..common };
                (4 * cache / LINE, vec![reused, streamed])
            }
            Self::Lock => {
                let lock = Group { pattern: Pattern::Lock, caching: Caching::Private, ..stream };
                (200_000, vec![Group { range: range.start..range.start + LINE, ..lock }])
            }
            Self::Shootdown => (100_000, shootdown(chip)),
        };
        let names = groups.iter().map(|group| match group.pattern {
            Pattern::Shootdown => format!("VMID {}", group.vmid),
            Pattern::Random => "working set".into(),
            Pattern::Lock => "lock".into(),
            _ => "stream".into(),
        });
        let names = names.collect();
        (Workload { transactions, groups }, names)
    }
}

/// The RN-Fs, dealt out to virtual machines 1 to 8.
fn shootdown(chip: &Model) -> Vec<Group> {
    let cores: Vec<NodeId> = chip.mesh().all(NodeKind::RnF).map(|rnf| rnf.id()).collect();
    let machines = (1..=8).take(cores.len().max(1)).map(|vmid| {
        let cores = cores.iter().copied().skip(usize::from(vmid) - 1).step_by(8).collect();
        let group = Group::new(cores, Pattern::Shootdown, 0..1 << 30);
        Group { vmid, outstanding: 4, resident: false, ..group }
    });
    machines.collect()
}
