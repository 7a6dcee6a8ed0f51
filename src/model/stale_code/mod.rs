//! Tells whether a program may run an old copy of an instruction that it has written.
//!
//! The rules are those of [`Core`](super::arm11::Core): nothing is ever evicted, and a stage that
//! is flushed refills at once. `Core` keeps the old words, to run them. This keeps only a mark for
//! each, so that it can follow every store of a whole program. Addresses are physical.

mod line;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;
use core::ops::RangeInclusive;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use line::{BYTES, Copies, Mask};
pub use line::{Fetching, Operation, Route, Step};

const PAGE_LINES: u64 = 128;
const HALFWORDS: usize = BYTES as usize / 2;

#[derive(Clone, Copy, Default)]
struct Line {
    copies: Copies,
    /// One bit for each of the lists in `Watch::waiting` that it is in.
    listed: u8,
    /// For each word, the lower half of the address of the instruction that last wrote it.
    stores: [u32; HALFWORDS / 2],
    /// The upper half, which they share to save memory.
    stores_above: u32,
}

/// A fetch that may get an old instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stale {
    /// The address of the instruction that wrote the new one.
    pub store: u64,
    /// The first step that was left out since, or came too early.
    pub missing: Step,
}

/// The stores, maintenance and fetches of one program.
#[derive(Default)]
pub struct Watch {
    pages: HashMap<u64, Box<[Line; PAGE_LINES as usize]>, FxBuildHasher>,
    /// What last ran in each line.
    executed: HashMap<u64, [u16; HALFWORDS], FxBuildHasher>,
    /// For each operation, the lines that it would change. An operation on a whole cache need visit
    /// only those.
    waiting: [Vec<u64>; Operation::ALL.len()],
    /// The instruction cache has been on since it was last emptied.
    icache_may_hold: bool,
}

impl Watch {
    /// Notes that the instruction at `by` wrote `bytes` bytes to `address`.
    #[inline]
    pub fn store(&mut self, address: u64, bytes: u64, by: u64, route: Route, fetching: Fetching) {
        for (number, mask) in lines(address..=address + (bytes - 1)) {
            let may_hold = self.icache_may_hold;
            let line = match route {
                Route::Direct => self.known(number).filter(|line| line.copies.executed != 0),
                _ => Some(self.line(number)),
            };
            let Some(line) = line else { continue };
            for word in mask.trailing_zeros() / 2..=mask.ilog2() / 2 {
                line.stores[word as usize] = by as u32;
            }
            line.stores_above = (by >> 32) as u32;
            // Nearly every store is of data, to a line that is already waiting to be cleaned.
            if route == Route::WriteBack && line.copies.dirty != 0 && line.copies.executed == 0 {
                line.copies.dirty |= mask;
            } else {
                line.copies.store(mask, route, fetching, may_hold);
                self.list(number);
            }
        }
    }

    /// Notes that the instruction cache is being turned on or off.
    pub fn switch_icache(&mut self) {
        self.icache_may_hold = true;
    }

    /// Carries out `operation` on the whole of its cache or buffer.
    pub fn everywhere(&mut self, operation: Operation, fetching: Fetching) {
        if operation == Operation::Invalidate && !fetching.icache {
            self.icache_may_hold = false;
        }
        for number in mem::take(&mut self.waiting[operation as usize]) {
            self.line(number).listed &= !(1 << operation as u8);
            self.change(number, operation, Mask::MAX);
        }
    }

    /// Carries out `operation` on the whole lines that hold `addresses`. A flush of the BTAC affects
    /// only the addresses themselves.
    pub fn within(&mut self, operation: Operation, addresses: RangeInclusive<u64>) {
        lines(addresses).for_each(|(number, mask)| self.change(number, operation, mask));
    }

    /// Notes that the instruction whose bytes are `code` runs at `address`.
    pub fn fetch(
        &mut self,
        address: u64,
        code: &[u8],
        is_direct_branch: bool,
        fetching: Fetching,
    ) -> Option<Stale> {
        let mut stale = None;
        for (address, &half) in (address..).step_by(2).zip(code.as_chunks().0) {
            let (number, index) = (address / BYTES, (address % BYTES / 2) as usize);
            let half = u16::from_le_bytes(half);
            let old = mem::replace(&mut self.executed.entry(number).or_default()[index], half);
            let (line, mask) = (self.line(number), 1 << index);
            // An old copy does no harm if it is the same.
            if old != half || line.copies.executed & mask == 0 {
                let store = u64::from(line.stores_above) << 32 | u64::from(line.stores[index / 2]);
                let missing = line.copies.missing(mask, fetching);
                stale = stale.or(missing.map(|missing| Stale { store, missing }));
            }
            line.copies.fetch(mask, is_direct_branch, fetching);
            self.list(number);
        }
        stale
    }

    fn change(&mut self, number: u64, operation: Operation, mask: Mask) {
        if let Some(line) = self.known(number) {
            line.copies = line.copies.after(operation, mask);
            self.list(number);
        }
    }

    fn list(&mut self, number: u64) {
        let line = self.line(number);
        let awaits = |&it: &Operation| line.copies.after(it, Mask::MAX) != line.copies;
        let awaited =
            Operation::ALL.into_iter().filter(awaits).fold(0, |all, it| all | 1 << it as u8);
        let new = awaited & !line.listed;
        line.listed |= new;
        for (index, lines) in self.waiting.iter_mut().enumerate() {
            if new >> index & 1 != 0 {
                lines.push(number);
            }
        }
    }

    #[inline]
    fn known(&mut self, number: u64) -> Option<&mut Line> {
        Some(&mut self.pages.get_mut(&(number / PAGE_LINES))?[(number % PAGE_LINES) as usize])
    }

    #[inline]
    fn line(&mut self, number: u64) -> &mut Line {
        #[cold]
        fn new_page() -> Box<[Line; PAGE_LINES as usize]> {
            Box::new([Line::default(); _])
        }
        let page = self.pages.entry(number / PAGE_LINES).or_insert_with(new_page);
        &mut page[(number % PAGE_LINES) as usize]
    }
}

/// The number of each line that holds some of `addresses`, and which of its halfwords do.
#[inline]
fn lines(addresses: RangeInclusive<u64>) -> impl Iterator<Item = (u64, Mask)> {
    let (first, last) = addresses.into_inner();
    (first / BYTES..last / BYTES + 1).map(move |number| {
        let below = first.saturating_sub(number * BYTES) / 2;
        let above = (number * BYTES + (BYTES - 1)).saturating_sub(last) / 2;
        (number, Mask::MAX << below & Mask::MAX >> above)
    })
}
