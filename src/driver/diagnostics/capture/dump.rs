//! Dumping the registers of a running mesh.

use super::lines::Lines;
use crate::driver::engine::{Address, Chip, Cmn};
use crate::driver::tuning::mpam::{Space, each_limited_partition};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::mpam::{mpamcfg_cmax, mpamcfg_cpbm};
use crate::hw::regs::node::node_info;
use crate::hw::regs::{Block, each_readable};
use core::fmt;

/// What goes into a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Contents {
    /// The registers as they read. Nothing is written.
    Registers,
    /// The registers, and also each MPAM partition's limits. Reading those takes writes to the
    /// selectors, which are put back afterwards.
    WithPartitions,
}

impl<B: Bus> Cmn<'_, B> {
    /// Writes every register that the crate defines to `out`, as a dump. It fails only if `out` does.
    ///
    /// External and harvested nodes are not read, nor Secure registers by a Non-secure caller.
    pub fn dump(&mut self, out: &mut impl fmt::Write, contents: Contents) -> fmt::Result {
        let (base, secure) = (self.bus().window().base, self.sees_secure_registers());
        let sink = &mut |text: &str| out.write_str(text);
        let (chip, mut lines) = (&self.chip(), Lines::start(sink, base)?);
        let mesh = chip.mesh;
        let mut harvested = mesh.nodes().iter().filter(|node| node.is_harvested());
        harvested.try_for_each(|node| lines.harvested(node.id()))?;
        for &node in mesh.nodes() {
            if node.offset().is_some() && node.kind() != NodeKind::External {
                dump_node(chip, node, secure, &mut lines)?;
            }
        }
        for space in Space::reachable(secure).filter(|_| contents == Contents::WithPartitions) {
            space
                .pages(mesh)
                .try_for_each(|page| dump_partitions(chip, space, page, &mut lines))?;
        }
        lines.end()
    }
}

/// Writes the registers that every node has, and then those of this node's kind.
fn dump_node(chip: &Chip, node: Node, secure: bool, lines: &mut Lines) -> fmt::Result {
    let (own, revision) = (node.kind().block(), chip.revision());
    let mut dump = |offset, bits| {
        lines.register(node.address(offset), chip.load(Address::new(node, offset, bits)))
    };
    if !chip.mesh.shares_a_page(node) {
        each_readable(Block::Any, revision, secure, &mut dump)?;
    }
    if own == Block::Any {
        return Ok(());
    }
    // A block may define `node_info` again with more fields, but it is written only once.
    each_readable(own, revision, secure, &mut |offset, bits| match offset == node_info.offset() {
        true => Ok(()),
        false => dump(offset, bits),
    })
}

/// Writes the limits of each partition of an MPAM page that is limited. The partition that was
/// selected is left out, because `dump_node` has written its limits.
fn dump_partitions(chip: &Chip, space: Space, page: Node, lines: &mut Lines) -> fmt::Result {
    let mut outcome = Ok(());
    each_limited_partition(chip, space, page, &mut |partition, was_selected| {
        let limits = [
            partition.max_percent.map(|_| mpamcfg_cmax.offset()),
            partition.portions.map(|_| mpamcfg_cpbm.offset()),
        ];
        for offset in limits.into_iter().flatten().filter(|_| !was_selected) {
            let value = chip.load(Address::new(page, offset, 64));
            outcome = outcome.and_then(|()| lines.bank(page.address(offset), partition.id, value));
        }
    });
    outcome
}
