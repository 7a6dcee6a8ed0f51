//! A completer's queue, with CHI's retry: a request that finds it full is turned away, and comes
//! back once an entry has been set aside for it.

use super::FlightId;
use alloc::collections::VecDeque;

pub(super) struct Queue {
    pub depth: u16,
    /// Entries in use.
    pub occupancy: u16,
    /// Entries set aside for requests that are on their way back.
    reserved: u16,
    turned_away: VecDeque<FlightId>,
    /// The occupancy summed over the cycles up to `changed`.
    area: u64,
    changed: u64,
    /// The part of `area` that is from before the measurement.
    pub unmeasured_area: u64,
    /// The requests that were turned away.
    pub retries: u64,
    /// The requests that have left.
    pub served: u64,
    /// The cycles for which the served requests held their entries, added up.
    pub stayed: u64,
}

impl Queue {
    pub fn new(depth: u16) -> Self {
        Self {
            depth: depth.max(1),
            occupancy: 0,
            reserved: 0,
            turned_away: VecDeque::new(),
            area: 0,
            changed: 0,
            unmeasured_area: 0,
            retries: 0,
            served: 0,
            stayed: 0,
        }
    }

    pub const fn is_full(&self) -> bool {
        self.occupancy + self.reserved >= self.depth
    }

    /// Gives `flight` an entry, or turns it away.
    pub fn offer(&mut self, flight: FlightId, has_credit: bool, now: u64) -> bool {
        self.reserved -= u16::from(has_credit);
        if self.is_full() {
            self.retries += 1;
            self.turned_away.push_back(flight);
            return false;
        }
        (self.area, self.changed) = (self.area(now), now);
        self.occupancy += 1;
        true
    }

    /// Frees the entry that was taken at `since`, and returns the request that gets its credit.
    pub fn release(&mut self, since: u64, now: u64) -> Option<FlightId> {
        (self.area, self.changed) = (self.area(now), now);
        self.occupancy -= 1;
        self.served += 1;
        self.stayed += now - since;
        self.turned_away.pop_front().inspect(|_| self.reserved += 1)
    }

    /// Starts its figures afresh.
    pub fn restart(&mut self, now: u64) {
        (self.unmeasured_area, self.retries, self.served, self.stayed) = (self.area(now), 0, 0, 0);
    }

    /// The occupancy summed over all cycles so far.
    pub fn area(&self, now: u64) -> u64 {
        self.area + u64::from(self.occupancy) * (now - self.changed)
    }
}
