//! Tables of ranges: comparing two, and finding overlaps and gaps in one.
//!
//! A table is read from the registers each time, through a call and not an iterator: adapters
//! over the decoders would take kilobytes of stack, and a copy of this code for each table.

use super::{Audit, Problem, digest};
use crate::hw::mesh::Node;
use crate::hw::range::AddressRange;

/// A range, with its register's offset and a digest of where it leads.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub offset: u16,
    pub range: AddressRange,
    pub leads_to: u64,
}

impl Route {
    /// For a table in which only the addresses matter.
    pub const fn anywhere(offset: u16, range: AddressRange) -> Self {
        Self { offset, range, leads_to: 0 }
    }
}

pub(super) type Test<'a> = &'a mut dyn FnMut(&Route) -> bool;

/// Tries each of its routes in turn, until one passes the test, and says whether any did.
#[derive(Clone, Copy)]
pub(super) struct Table<'a>(pub &'a dyn Fn(Test) -> bool);

impl Table<'_> {
    pub fn any(self, test: Test) -> bool {
        (self.0)(test)
    }

    pub fn for_each(self, mut visit: impl FnMut(&Route)) {
        self.any(&mut |route| {
            visit(route);
            false
        });
    }

    /// The same for two tables that hold the same routes, in whichever slots.
    pub fn digest(self) -> u64 {
        let mut sum = 0_u64;
        self.for_each(|it| {
            sum = sum.wrapping_add(digest([it.range.base, it.range.size, it.leads_to]));
        });
        sum
    }

    /// Whether every address of `range` lies in one of the routes.
    pub fn covers(self, range: AddressRange) -> bool {
        let mut next = range.base;
        // A route can extend the cover only once, so this ends even if the table changes.
        self.any(&mut |_| {
            self.for_each(|part| {
                if part.range.contains(next) {
                    next = part.range.end();
                }
            });
            next >= range.end()
        })
    }
}

impl Audit<'_, '_> {
    /// Checks a table whose routes have one priority.
    pub(super) fn check_ranges(&self, node: Node, table: Table) {
        let mut before = 0_u32;
        table.for_each(|&Route { offset, range, .. }| {
            if range.size == 0 {
                self.flag_at(node, offset, Problem::Backwards { base: range.base });
            }
            let mut earlier = 0..before;
            table.any(&mut |&Route { range: other, .. }| {
                earlier.next().is_none()
                    || self.flag_if(
                        other.overlaps(range),
                        node,
                        offset,
                        Problem::Overlap { range, other },
                    )
            });
            before += 1;
        });
    }

    /// Flags a route that only one of two tables has, by preference `node`'s own.
    pub(super) fn check_same(&self, (node, own): (Node, Table), (model, usual): (Node, Table)) {
        let only_in = |one: Table, other: Table| {
            one.any(&mut |&Route { offset, range, leads_to }| {
                let shared = other.any(&mut |it| (it.range, it.leads_to) == (range, leads_to));
                self.flag_if(
                    !shared,
                    node,
                    offset,
                    Problem::MapsDisagree { range, other: model.id() },
                )
            })
        };
        if !only_in(own, usual) {
            only_in(usual, own);
        }
    }

    fn flag_if(&self, found: bool, node: Node, offset: u16, problem: Problem) -> bool {
        if found {
            self.flag_at(node, offset, problem);
        }
        found
    }
}
