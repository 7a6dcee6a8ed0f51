//! What holds for every table of ranges, in an RN-SAM, a home or a gateway.

use super::{Audit, Problem};
use crate::hw::decode::Slot;
use crate::hw::mesh::Node;
use crate::hw::range::{AddressRange, RangeProblem};
use crate::hw::rules::{Computed, RangeFault, Ranges, Space, range_fault};

impl Audit<'_, '_> {
    pub(super) fn address_space(&self) -> Space {
        Space { bits: self.chip.address_bits(), window: self.chip.window() }
    }

    /// Checks that each valid entry of a table fits its format and overlaps no other. The table has
    /// this many `slots`, and `slot` locates each.
    pub(super) fn check_ranges<'s>(&self, node: Node, slots: u16, slot: &dyn Fn(u16) -> Slot<'s>) {
        let table: &dyn Ranges = &Computed(slots.into(), |index| slot(index as u16).range());
        for index in 0..slots {
            let (slot, Some(range)) = (&slot(index), table.get(index.into())) else { continue };
            if let Some((written, fault)) = range_fault(slot, self.chip.address_bits()) {
                self.flag_range(node, slot, written, fault);
            }
            if let Some(other) = table.overlapping(range, index.into()) {
                self.flag_at(node, slot.offset(), Problem::Overlap { range, other });
            }
        }
    }

    /// Reports the `fault` that the rules have found in the range of one slot.
    pub(super) fn flag_range(
        &self,
        node: Node,
        slot: &Slot,
        range: AddressRange,
        fault: RangeFault,
    ) {
        let problem = match fault {
            RangeFault::Unfit(RangeProblem::Empty) => Problem::Backwards { base: range.base },
            RangeFault::Unfit(RangeProblem::TooHigh(bits)) => Problem::TooHigh { range, bits },
            RangeFault::Unfit(problem) => Problem::Unfit { range, problem },
            RangeFault::EndIgnored(end) => Problem::EndIgnored { range, end },
            RangeFault::LowOnes => Problem::LowOnes { range },
        };
        self.flag_at(node, slot.offset(), problem);
    }
}
