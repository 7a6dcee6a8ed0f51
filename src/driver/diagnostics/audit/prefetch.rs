//! The requesters' prefetch tables. They should send each hint to the memory node to which the
//! line's home sends its misses.

use super::{Audit, Problem};
use crate::hw::decode::{Group, HomeSam, Members, RnSam, Striping};
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::rnsam::sys_cache_grp_sn_nodeid_reg as table;
use crate::hw::regs::{Revision, lane};
use crate::hw::rules::is_memory;

/// Returns the first of the group's entries in the prefetch table that is not zero.
fn first_written(group: &Group, read: &dyn Fn(u16) -> u64) -> Option<u16> {
    let Members::Homes(first) = group.members else { return None };
    let end = (first + u16::from(group.spread.entries)).min(4 * table.len(Revision::R3));
    (first..end).find(|n| lane(table::sn_nodeid, n % 4).read(read(table.at(n / 4).offset())) != 0)
}

impl Audit<'_, '_> {
    /// Checks the prefetch entries of each group of `sam`. `read` returns the registers of the same
    /// RN-SAM.
    #[inline(never)] // Inlined, its large stack frame would add to those of the other checks.
    pub(super) fn check_prefetch_table(&self, node: Node, sam: &RnSam, read: &dyn Fn(u16) -> u64) {
        for group in sam.groups() {
            if u16::from(group.number) < sam.build().prefetch_groups() {
                self.check_prefetch_entries(node, sam, &group);
            } else if let Some(entry) = first_written(&group, read) {
                self.flag(
                    node,
                    table.at(entry / 4),
                    Problem::PrefetchUnbuilt { group: group.number },
                );
            }
        }
    }

    /// Flags the first entry of `group` that sends hints elsewhere than one of its homes sends its
    /// misses.
    fn check_prefetch_entries(&self, node: Node, sam: &RnSam, group: &Group) {
        let Members::Homes(first) = group.members else { return };
        for (n, entry) in (0..).zip(sam.entries(*group)) {
            let Some(hints) = &sam.prefetch(group, n).map(Striping::trimmed) else { return };
            let mut homes =
                (0..1 << group.spread.cal_bits).map(|device| group.spread.home(entry, device));
            let Some(home) = homes.find(|&home| !self.hints_follow(hints, home)) else { continue };
            let problem = match hints.nodes().iter().find(|&&id| !is_memory(self.mesh, id)) {
                Some(&target) => Problem::PrefetchLost { home, target },
                None => Problem::PrefetchAstray { home },
            };
            return self.flag(node, table.at((first + n) / 4), problem);
        }
    }

    /// Whether `hints` go to the memory nodes that `home` uses. A home that is missing or has no
    /// working default has a finding of its own, so the hints are not blamed for that.
    fn hints_follow(&self, hints: &Striping, home: NodeId) -> bool {
        let Some(home) = self.mesh.home(home) else { return true };
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        let default = sam.default_stripe().trimmed();
        if *hints == default {
            return true;
        }
        let is_usable = |it: &Striping| {
            !it.nodes().is_empty() && it.nodes().iter().all(|&id| self.takes_misses(id))
        };
        // A home without a default that works may have regions of its own, which the hints can follow.
        (sam.default_region().is_none() || !is_usable(&default)) && is_usable(hints)
    }
}
