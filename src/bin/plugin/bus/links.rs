//! Joins this chip to those in other QEMUs, through a few words of shared memory.
//!
//! Each end of a link has a word, in which it shows its state to the other. Each chip also has a
//! word that counts its *turns*, which are batches of polls for a far end's answer. After a turn, a
//! chip waits for the others to catch up. So it cannot use up its time-out while the host has yet to
//! run the chip that it waits for.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use cmn700::NodeId;
use cmn700::model::{Model, Signals};

use super::Journal;
use crate::host;
use crate::wire::event::Event;
use crate::wire::setup::{FINISHED, Item, Setup};

/// The polls in a turn. Turns grow longer while nothing changes, so that a long wait takes few.
const SHORTEST_TURN: u64 = 4;
/// A chip that takes no turn for this long is taken to have other things to do.
const PATIENCE: Duration = Duration::from_secs(3);
const NAP: Duration = Duration::from_micros(100);

pub struct Links {
    ends: Vec<End>,
    turn: &'static AtomicU64,
    others: Vec<Other>,
    /// The polls since a far end last changed, and how many of them this turn ends at.
    polls: u64,
    turn_ends: u64,
}

struct End {
    gateway: NodeId,
    own: &'static AtomicU64,
    far: &'static AtomicU64,
    /// What the model was last told of the far end.
    received: Option<u64>,
}

/// Another chip.
struct Other {
    /// It is 0 until the chip's QEMU has started.
    turn: &'static AtomicU64,
    /// The turn at which patience with it ran out.
    given_up_at: Option<u64>,
}

impl Links {
    pub fn new(setup: &Setup) -> Option<Self> {
        let &[memory, chip, chips, ref ends @ ..] = setup.get(Item::Links)? else { return None };
        // SAFETY: the mapping lasts for good, and every process uses it as whole words.
        let words: &[AtomicU64] = unsafe { (*host::shared_memory(memory)).align_to().1 };
        let word = |index: u64| &words[index as usize];
        let end = |&[gateway, own, far]: &[u64; 3]| End {
            gateway: NodeId(gateway as u16),
            own: word(own),
            far: word(far),
            received: None,
        };
        let others = (0..chips).filter(|&other| other != chip);
        word(chip).store(1, SeqCst);
        Some(Self {
            ends: ends.as_chunks().0.iter().map(end).collect(),
            turn: word(chip),
            others: others.map(|other| Other { turn: word(other), given_up_at: None }).collect(),
            polls: 0,
            turn_ends: SHORTEST_TURN,
        })
    }

    /// Shows the model what has changed at the far ends.
    pub fn receive(&mut self, model: &mut Model, journal: &mut Journal) {
        for end in &mut self.ends {
            let signals = end.far.load(SeqCst);
            if end.received.replace(signals) != Some(signals) {
                model.receive(end.gateway, Signals::from_bits(signals));
                journal.record(&Event::Received { gateway: end.gateway, signals });
                (self.polls, self.turn_ends) = (0, SHORTEST_TURN);
            }
        }
    }

    /// Shows the far ends what has changed in the model.
    pub fn publish(&self, model: &mut Model) {
        if model.take_news() {
            for end in &self.ends {
                end.own.store(model.signals(end.gateway).to_bits(), SeqCst);
            }
        }
    }

    /// Counts a poll for a far end's answer. At the end of a turn, waits until a far end changes or
    /// every other chip is just as stuck.
    pub fn take_turns(&mut self) {
        self.polls += 1;
        if self.polls < self.turn_ends {
            return;
        }
        self.turn_ends = self.polls + SHORTEST_TURN + self.polls / 8;
        let running =
            self.others.iter().map(|it| it.turn.load(SeqCst)).filter(|&it| it != FINISHED);
        let own = running.fold(self.turn.load(SeqCst) + 1, u64::max);
        self.turn.store(own, SeqCst);

        let has_news = || self.ends.iter().any(|end| end.received != Some(end.far.load(SeqCst)));
        let mut since = Instant::now();
        for other in &mut self.others {
            loop {
                let turn = other.turn.load(SeqCst);
                if turn >= own || other.given_up_at == Some(turn) || has_news() {
                    break;
                } else if turn == 0 {
                    since = Instant::now();
                } else if since.elapsed() > PATIENCE {
                    other.given_up_at = Some(turn);
                }
                thread::sleep(NAP);
            }
        }
    }
}
