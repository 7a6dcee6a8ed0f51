//! The events to come, at a constant cost each.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// How many cycles ahead have a slot of their own.
const NEAR: u64 = 1024;

pub(super) struct Calendar<E> {
    now: u64,
    /// How many events of this cycle have been taken.
    taken: usize,
    slots: Vec<Vec<E>>,
    in_slots: usize,
    /// The rare events that are further off.
    far: BinaryHeap<Reverse<(u64, E)>>,
}

impl<E: Copy + Ord> Calendar<E> {
    pub fn new() -> Self {
        let slots = (0..NEAR).map(|_| Vec::new()).collect();
        Self { now: 0, taken: 0, slots, in_slots: 0, far: BinaryHeap::new() }
    }

    pub const fn now(&self) -> u64 {
        self.now
    }

    #[inline]
    pub fn after(&mut self, delay: u64, event: E) {
        let time = self.now + delay;
        if delay < NEAR {
            self.slots[(time % NEAR) as usize].push(event);
            self.in_slots += 1;
        } else {
            self.far.push(Reverse((time, event)));
        }
    }

    /// Moves the time on to the earliest event, and takes it.
    #[inline]
    pub fn next(&mut self) -> Option<E> {
        loop {
            let slot = &mut self.slots[(self.now % NEAR) as usize];
            if let Some(&event) = slot.get(self.taken) {
                self.taken += 1;
                self.in_slots -= 1;
                return Some(event);
            }
            slot.clear();
            self.taken = 0;
            self.now = if self.in_slots > 0 { self.now + 1 } else { self.far.peek()?.0.0 };
            while let Some(&Reverse((time, event))) = self.far.peek()
                && time == self.now
            {
                self.far.pop();
                self.after(0, event);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_come_at_their_time_however_far_off() {
        let mut calendar = Calendar::new();
        for delay in [70_000, 1024, 3, 1023, 0, 1025, 3] {
            calendar.after(delay, delay);
        }
        let taken: Vec<_> =
            core::iter::from_fn(|| Some((calendar.next()?, calendar.now))).collect();
        assert_eq!(taken, [0, 3, 3, 1023, 1024, 1025, 70_000].map(|time| (time, time)));
    }
}
