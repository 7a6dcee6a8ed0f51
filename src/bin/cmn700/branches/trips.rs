//! Finds short loops that could be unrolled.
//!
//! Compilers give a loop many shapes, so it is known by its exit test: a conditional jump that goes
//! one way a fixed number of times in one activation, and then once the other way.

use std::ops::RangeInclusive;

use super::calls::Activation;

/// The turns of a loop that is worth writing out in full.
const UNROLLABLE: RangeInclusive<u8> = 2..=16;

/// The rhythm of one conditional jump.
#[derive(Clone, Copy, Default)]
pub struct Trips {
    /// Whether its first run was taken. That is the way that stays in the loop.
    stays: Option<bool>,
    activation: Activation,
    /// Its runs since it last left.
    streak: u8,
    /// The runs up to each exit, or 0 if they have differed.
    turns: u8,
    pub exits: u64,
}

impl Trips {
    #[inline]
    pub fn record(&mut self, taken: bool, by: Activation) {
        let earlier = if self.activation == by { self.streak } else { 0 };
        (self.streak, self.activation) = (earlier.saturating_add(1), by);
        if taken != *self.stays.get_or_insert(taken) {
            self.turns = if self.exits == 0 || self.turns == self.streak { self.streak } else { 0 };
            (self.streak, self.exits) = (0, self.exits + 1);
        }
    }

    /// Its turns, if it was entered more than once and always made the same few.
    pub fn unrollable(&self) -> Option<u8> {
        Some(self.turns).filter(|turns| UNROLLABLE.contains(turns) && self.exits > 1)
    }
}

#[test]
fn only_a_fixed_short_rhythm_within_one_activation_is_a_short_loop() {
    // A letter is a run: `t` taken and `n` not. A space starts another activation.
    let turns = |runs: &str| {
        let mut trips = Trips::default();
        for (by, runs) in (0..).zip(runs.split(' ')) {
            runs.chars().for_each(|run| trips.record(run == 't', by));
        }
        trips.unrollable()
    };
    assert_eq!(["ttnttn", "nnnt nnnt", "tn t tn"].map(turns), [Some(3), Some(4), Some(2)]);
    assert_eq!(["ttn", "ttntttnttn", "t n t n"].map(turns), [None; 3]);
    let of = |stays| turns(&("t".repeat(stays) + "n").repeat(2));
    assert_eq!([15, 16, 258].map(of), [Some(16), None, None]);
}
