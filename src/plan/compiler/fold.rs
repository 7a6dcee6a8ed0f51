//! Folding single accesses into steps for runs of nodes and registers, and encoding those steps.

use std::collections::{BTreeMap, VecDeque};

use super::script::{Access, Unless};
use crate::hw::mesh::NodeKind;
use crate::plan::format::Part;
use crate::plan::nodes::FoundNode;
use crate::plan::step::{Action, Step, field};

/// The most nodes, and the most registers, in one step.
const LONGEST: usize = u8::MAX as usize;

/// A step can leave gaps among its first eight nodes.
const GAPS: usize = 8;

/// One access, made in a run of registers in each of some nodes.
#[derive(Clone)]
pub struct Run {
    /// Its `register` is the offset of the run's first register within a node.
    access: Access,
    /// The nodes' places in the executor's table, in rising order.
    pub nodes: Vec<usize>,
    registers: u8,
    stride: u8,
}

impl FoundNode {
    pub const fn node_type(self) -> u16 {
        (self.0 >> 48) as u16
    }
}

/// The steps for the `accesses` of `part`, on a mesh with this table of `nodes`.
pub fn fold(part: Part, accesses: &[Access], nodes: &[u64]) -> Vec<Run> {
    let places = BTreeMap::from_iter(
        nodes.iter().enumerate().map(|(place, &it)| (FoundNode(it).page().offset(), place)),
    );
    let place = |access: &Access| places[&access.node()];
    let node_type = |place: usize| FoundNode(nodes[place]).node_type();
    // Accesses to different nodes can share a step only where their order does not matter.
    let may_be_reordered = |one: &Access, next: &Access| match part {
        _ if one.action == Action::Barrier || next.action == Action::Barrier => false,
        Part::Handshake => false,
        Part::Tuning => node_type(place(one)) == node_type(place(next)),
        _ => true,
    };
    let mut runs = Vec::new();
    for accesses in accesses.chunk_by(may_be_reordered) {
        let mut queues = BTreeMap::<usize, VecDeque<Access>>::new();
        for access in accesses {
            let within = Access { register: access.register - access.node(), ..*access };
            queues.entry(place(access)).or_default().push_back(within);
        }
        let is_table = matches!(part, Part::DramMap | Part::IoRanges | Part::GatewayTables);
        for queue in queues.values_mut().filter(|_| is_table) {
            *queue = by_register(queue.drain(..).collect()).into();
        }
        let mut folded = Vec::new();
        across_nodes(queues, &node_type).into_iter().for_each(|run| append_run(&mut folded, run));
        if is_table {
            // Steps that are alike are shorter together. The order matters only within a home,
            // which must never have two ways of striping, and for a register that is written whole.
            folded.sort_by_cached_key(|Run { access, nodes, .. }| {
                let node_type = node_type(nodes[0]);
                let likeness =
                    (access.action == Action::Set, access.unless.mask, access.mask, nodes.clone());
                (node_type, (!NodeKind::from_type(node_type).is_home()).then_some(likeness))
            });
        }
        runs.append(&mut folded);
    }
    // One barrier does as much as two in a row.
    runs.dedup_by(|one, other| !one.has_nodes() && !other.has_nodes());
    runs
}

/// Sorts a table's accesses to one node by register, and joins those that set different bits of one
/// register. A `Pass` prepares for the other accesses, so it stays before them.
fn by_register(mut accesses: Vec<Access>) -> Vec<Access> {
    accesses.sort_by_key(|it| (it.action != Action::Pass, it.register, it.unless.mask));
    accesses.dedup_by(|next, first| {
        let joins = (first.register, first.unless) == (next.register, next.unless)
            && first.mask & next.mask == 0
            && !(first.sized || next.sized)
            && (next.action == first.action
                || (first.action, next.action) == (Action::Put, Action::Restore));
        if joins {
            (first.mask, first.value) = (first.mask | next.mask, first.value | next.value);
        }
        joins
    });
    accesses
}

/// Makes one run of each access that neighbouring nodes share. Each node keeps its own order.
fn across_nodes(
    mut queues: BTreeMap<usize, VecDeque<Access>>,
    node_type: &dyn Fn(usize) -> u16,
) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    // The node with the most left to do goes first, so that the others can join it later.
    while let Some((&leader, queue)) =
        queues.iter().min_by_key(|(place, it)| (node_type(**place), usize::MAX - it.len()))
    {
        let (register, start) = (queue[0].register, runs.len());
        for (&place, queue) in
            queues.iter_mut().filter(|(place, _)| node_type(**place) == node_type(leader))
        {
            let Some(access) = queue.pop_front_if(|it| it.register == register) else { continue };
            let takes_it = |run: &&mut Run| {
                let (distance, is_next) =
                    (place - run.nodes[0], run.nodes.last() == Some(&(place - 1)));
                run.access == access && (distance <= GAPS || is_next && distance < LONGEST)
            };
            match runs[start..].iter_mut().rfind(takes_it) {
                Some(run) => run.nodes.push(place),
                None => runs.push(Run { access, nodes: vec![place], registers: 1, stride: 0 }),
            }
        }
        queues.retain(|_, queue| !queue.is_empty());
    }
    runs
}

/// Appends `new` to `runs`. If it only continues the last run for its nodes to a further register,
/// that run is made longer instead.
fn append_run(runs: &mut Vec<Run>, new: Run) {
    let shares_a_node =
        |run: &&mut Run| new.nodes.iter().any(|it| run.nodes.binary_search(it).is_ok());
    if let Some(run) = runs.iter_mut().rfind(shares_a_node)
        && run.nodes == new.nodes
        && run.access == (Access { register: run.access.register, ..new.access })
        && usize::from(run.registers) < LONGEST
    {
        let last = run.access.register + u32::from(run.registers - 1) * u32::from(run.stride);
        if let Ok(stride @ 1..) = u8::try_from(new.access.register.wrapping_sub(last))
            && (run.registers == 1 || stride == run.stride)
        {
            (run.registers, run.stride) = (run.registers + 1, stride);
            return;
        }
    }
    runs.push(new);
}

/// The bytes of each step of a part. The executor will add `gateway` to the place of each node.
pub fn encode(runs: &[Run], gateway: usize) -> Vec<Vec<u8>> {
    let (mut steps, mut step) = (Vec::new(), Step::initial());
    for run in runs {
        step.advance();
        let before = step;
        if run.has_nodes() {
            run.store(gateway, &mut step);
        }
        let bytes = steps.push_mut(vec![run.access.action as u8]);
        for (row, (old, new)) in
            before.0.iter().zip(step.0).enumerate().filter(|(_, (old, new))| *old != new)
        {
            bytes[0] |= 1 << Action::BITS << row;
            let differing = (0..8).filter(|&n| old[n] != new[n]);
            bytes.push(differing.clone().map(|n| 1 << n).sum());
            bytes.extend(differing.map(|n| new[n]));
        }
    }
    steps.push(vec![Action::End as u8]);
    steps
}

impl Run {
    /// Only a barrier has no nodes.
    pub fn has_nodes(&self) -> bool {
        self.access.action != Action::Barrier
    }

    /// Puts this run into `step`. Bytes that the executor will not look at keep their old values,
    /// so they need not be stored.
    fn store(&self, gateway: usize, step: &mut Step) {
        let Access { action, register, mask, value, unless, sized } = self.access;
        let value = match action {
            Action::Put | Action::Select => value,
            _ if sized => value,
            _ => value | step.u64(field::VALUE) & !mask,
        };
        let mut set = |field: usize, bytes: &[u8]| {
            step.0.as_flattened_mut()[field..][..bytes.len()].copy_from_slice(bytes);
        };
        let (first, count) = (self.nodes[0], self.nodes[self.nodes.len() - 1] + 1 - self.nodes[0]);
        let gaps = (0..count.min(GAPS)).filter(|n| !self.nodes.contains(&(first + n)));
        set(field::FIRST_NODE, &((first - gateway) as u16).to_le_bytes());
        set(field::NODE_COUNT, &[count as u8]);
        set(field::GAPS, &[gaps.map(|n| 1 << n).sum()]);
        set(field::REGISTER_COUNT, &[self.registers]);
        if self.registers > 1 {
            set(field::STRIDE, &[self.stride]);
        }
        set(field::FOLLOWS_DRAM_SIZE, &[sized.into()]);
        set(field::FIRST_REGISTER, &(register as u16).to_le_bytes());
        set(field::VALUE, &value.to_le_bytes());
        set(field::MASK, &mask.to_le_bytes());
        let Unless { distance, mask, value } = unless;
        set(field::UNLESS_MASK, &mask.to_le_bytes());
        if mask != 0 {
            set(field::UNLESS_VALUE, &value.to_le_bytes());
            set(field::UNLESS_DISTANCE, &distance.to_le_bytes());
        }
    }
}
