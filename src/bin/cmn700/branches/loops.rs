//! Finds loops that outgrow the BTAC, and keeps the [`Trips`] of each jump.
//!
//! A loop is known by its backward jump. One turn runs from that jump being taken to the same
//! activation reaching it again, and includes the functions called meanwhile.

use cmn700::model::arm11::{BTAC_ENTRIES, Branch, Kind};
use rustc_hash::FxHashMap;

use super::calls::Activation;
use super::trips::Trips;

/// Numbers the addresses that hold a branch.
#[derive(Clone, Copy)]
pub struct PlaceId(usize);

/// What is known of a backward jump.
#[derive(Clone, Copy, Default)]
pub struct Loop {
    pub head: u32,
    pub jump: u32,
    pub turns: u64,
    /// The most different BTAC branches seen in one turn, if that is more than the BTAC holds.
    pub too_many_branches: Option<usize>,
    activation: Activation,
    /// The jump was taken the last time.
    inside: bool,
    /// Turns with enough branches, counting repeats, to be worth a survey.
    long_turns: u64,
}

#[derive(Default)]
pub struct Loops {
    places: FxHashMap<u32, PlaceId>,
    /// How many direct branches have run.
    clock: u64,
    /// The clock when each branch last ran. A [`PlaceId`] indexes this list and the two below.
    last_run: Vec<u64>,
    trips: Vec<Trips>,
    loops: Vec<Loop>,
}

impl Loops {
    pub fn place(&mut self, address: u32) -> PlaceId {
        *self.places.entry(address).or_insert_with(|| {
            self.last_run.push(0);
            self.trips.push(Trips::default());
            self.loops.push(Loop { jump: address, ..Loop::default() });
            PlaceId(self.loops.len() - 1)
        })
    }

    /// Whether a branch has been seen at `address`.
    pub fn knows(&self, address: u32) -> bool {
        self.places.contains_key(&address)
    }

    /// Notes a run of a direct branch.
    #[inline]
    pub fn record(
        &mut self,
        PlaceId(place): PlaceId,
        branch: &Branch,
        taken: bool,
        by: Activation,
    ) {
        self.clock += 1;
        let turn_began = std::mem::replace(&mut self.last_run[place], self.clock);
        let Kind::Jump(head) = branch.kind else { return };
        self.trips[place].record(taken, by);
        if head > branch.address {
            return;
        }

        let this = &mut self.loops[place];
        let whole_turn = this.inside && this.activation == by;
        (this.head, this.activation, this.inside) = (head, by, taken);
        this.turns += 1;
        if whole_turn && self.clock - turn_began > BTAC_ENTRIES as u64 {
            this.long_turns += 1;
            // A survey visits every branch of the program, so they are made ever more rarely.
            if this.long_turns.is_power_of_two() {
                self.survey(place, turn_began);
            }
        }
    }

    /// Counts the different branches of the turn that has just ended.
    #[cold]
    fn survey(&mut self, place: usize, turn_began: u64) {
        let this = self.loops[place];
        let mut branches = 0;
        for (_, other) in
            self.last_run.iter().zip(&self.loops).filter(|(run, _)| **run > turn_began)
        {
            let encloses = other.turns > 0 && other.head <= this.jump && other.jump > this.jump;
            if encloses && other.activation == this.activation {
                // The program left this loop and came back round an outer one.
                return;
            }
            branches += 1;
        }
        if branches > BTAC_ENTRIES {
            self.loops[place].too_many_branches = this.too_many_branches.max(Some(branches));
        }
    }

    /// The address of each jump, with its rhythm.
    pub fn trips(&self) -> impl Iterator<Item = (u32, &Trips)> {
        self.loops.iter().map(|found| found.jump).zip(&self.trips)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Loop> {
        self.loops.iter().filter(|found| found.turns > 0)
    }
}
