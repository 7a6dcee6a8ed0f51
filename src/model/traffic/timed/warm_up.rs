//! Brings a simulation to its settled state, and measures until its figures can be trusted.
//!
//! The caches are loaded, and the queues get time to fill. Then come trials, which are stretches of
//! the run that are tested for drift. The first trial without drift ends the warm-up. It also
//! counts as the start of the measurement, unless it is longer than the whole measurement.

use super::batches::drift;
use super::counts::Counts;
use super::{Group, Margins, Pattern, Simulation, WorkloadError, ratio};
use alloc::vec::Vec;

/// The most transactions of warm-up for each measured one, so that a short run stays short.
const LONGEST_WARM_UP: u64 = 64;
/// The most trials. Together they are up to about 40 times as long as the first.
const MOST_TRIALS: u32 = 8;
/// How many times the workload's transactions [`Simulation::refine`] may measure.
const LONGEST_REFINEMENT: u64 = 16;
/// How many transactions it measures for the sake of narrow margins. They take a second or two.
/// Only a run that has not settled is worth more.
const AFFORDABLE: u64 = 3_000_000;
/// How often the caller hears of progress, in transactions.
const STEP: u64 = 1 << 14;

/// The trial in which the figures no longer drifted.
pub(super) struct Trial {
    transactions: u64,
    /// Each group's margins of error.
    margins: Vec<Option<Margins>>,
}

impl Simulation<'_> {
    /// Runs the workload until its figures no longer drift. The results leave out what came
    /// before. Call it once, at the start.
    ///
    /// It gives up after 64 transactions for each that is to be measured, or sooner in a long run.
    /// [`Results::settled`](super::Results::settled) then says so. `progress` is told now and then
    /// how many more transactions are done.
    pub fn warm_up(&mut self, mut progress: impl FnMut(u64)) -> Result<(), WorkloadError> {
        let measured = self.workload.transactions;
        let (limit, reaction) = (LONGEST_WARM_UP * measured, self.transactions_to_react());
        self.budget = u64::MAX;
        // A short start shows each group's pace, by which the caches are then loaded.
        self.run_to(STEP.min(limit), &mut progress)?;
        if self.cached_lines() <= limit {
            self.fill_caches()?;
        }
        self.start_measuring();
        self.run_to((self.completed() + reaction).min(limit), &mut progress)?;

        // Groups that compete for the cache need time to reach their shares of it.
        let turnover = self.transactions_to_turn_over();
        let wait = (2.0 * self.contention() * turnover as f64) as u64;
        self.run_to((self.completed() + wait).min(limit), &mut progress)?;

        let mut length = 2 * reaction.max(turnover);
        for _ in 0..MOST_TRIALS {
            // What has drifted for long may drift slowly, so later trials are longer.
            length = length.max(self.completed() / 2);
            if self.completed() + length > limit {
                break;
            }
            self.start_measuring();
            self.run_to(self.completed() + length, &mut progress)?;
            if !self.drifts() {
                let margins = (0..self.workload.groups.len()).map(|it| self.measured_margins(it));
                self.steady_trial =
                    Some(Trial { transactions: length, margins: margins.collect() });
                break;
            }
        }
        if self.steady_trial.is_none() || measured < length {
            self.start_measuring();
        }
        self.measure_until = self.completed() - self.measured() + measured;
        Ok(())
    }

    /// Measures the workload's transactions, and then more until each group's [`Margins`] are
    /// within 5% for the means and 10% for the tail. From three million transactions on, it is
    /// enough that the run has [settled](super::Results::settled). Call it after
    /// [`warm_up`](Self::warm_up).
    ///
    /// It measures at most 16 times the workload's transactions, and no more than the workload's
    /// own if the warm-up gave up.
    pub fn refine(&mut self, mut progress: impl FnMut(u64)) -> Result<(), WorkloadError> {
        let longest = LONGEST_REFINEMENT * self.workload.transactions;
        // A run that stops at the first margins that look narrow tends to stop in a calm spell,
        // where they are too narrow. So the first goal is strict, and the looks are few.
        self.measure_up_to(longest.min(AFFORDABLE), Margins::are_narrow, &mut progress)?;
        self.measure_up_to(longest, Margins::are_settled, &mut progress)
    }

    /// Lengthens the measurement by a quarter at a time, until every group's margins `suffice` or
    /// it has `most` transactions.
    fn measure_up_to(
        &mut self,
        most: u64,
        suffice: fn(Margins) -> bool,
        progress: &mut impl FnMut(u64),
    ) -> Result<(), WorkloadError> {
        loop {
            self.run_to(self.measure_until, progress)?;
            let more = self.measured().div_ceil(4).min(most.saturating_sub(self.measured()));
            if self.steady_trial.is_none() || more == 0 || self.all_margins(suffice) {
                return Ok(());
            }
            self.measure_until += more;
        }
    }

    /// Whether every group has margins, and they all `suffice`.
    pub(super) fn all_margins(&self, suffice: fn(Margins) -> bool) -> bool {
        (0..self.workload.groups.len()).all(|group| self.margins(group).is_some_and(suffice))
    }

    /// The margins of error of a group's measured figures. A run that still drifts has none.
    pub(super) fn margins(&self, group: usize) -> Option<Margins> {
        let trial = self.steady_trial.as_ref()?;
        if self.measured() >= trial.transactions {
            return self.measured_margins(group);
        }
        // A shorter run could lie within one swing, and look steady. The trial knows better.
        Some(trial.margins[group]?.of_shorter_run(ratio(trial.transactions, self.measured())))
    }

    /// A group's margins, as far as the measured transactions alone can tell.
    fn measured_margins(&self, group: usize) -> Option<Margins> {
        Margins::of(&self.trace.batches(self.unmeasured.cycles, group)?)
    }

    /// Whether a throttle, or a figure of some group, has been on the move while it was measured.
    fn drifts(&self) -> bool {
        let start = self.unmeasured.cycles;
        let mut groups = (0..self.workload.groups.len()).map(|it| self.trace.batches(start, it));
        // A throttle's limit can creep for a long time, and change nothing until it starts to bite.
        self.trace.has_throttled_further(start) || groups.any(|it| it.is_none_or(|it| drift(&it)))
    }

    /// How many of the completed transactions count in the results.
    fn measured(&self) -> u64 {
        self.completed() - self.unmeasured.groups.iter().map(|it| it.transactions).sum::<u64>()
    }

    /// Runs until `goal` transactions have completed in all, or none are left.
    fn run_to(&mut self, goal: u64, progress: &mut impl FnMut(u64)) -> Result<(), WorkloadError> {
        while self.completed() < goal {
            let step = STEP.min(goal - self.completed());
            let has_more = self.advance(step)?;
            progress(step);
            if !has_more {
                break;
            }
        }
        Ok(())
    }

    /// Enough transactions to answer every request in flight many times over, and for dynamic
    /// throttling to come halfway down from a full queue.
    fn transactions_to_react(&self) -> u64 {
        let in_flight: u64 = self.agents.iter().map(|it| u64::from(it.group.outstanding)).sum();
        let loads_memory = |it: &Group| matches!(it.pattern, Pattern::Stream | Pattern::Random);
        let entries = match self.workload.groups.iter().any(loads_memory) {
            true => self.stations.iter().map(|it| u64::from(it.queue.depth)).sum(),
            false => 0,
        };
        (16 * in_flight).max(256 * entries).max(STEP)
    }

    /// Enough transactions for their misses to replace the cached lines, but at most two for each
    /// line. Where hardly any hit or hardly any miss, the cache's contents matter little.
    fn transactions_to_turn_over(&self) -> u64 {
        let groups = self.since(&self.unmeasured).groups;
        let miss_rate = 1.0 - groups.iter().copied().sum::<Counts>().hit_rate();
        if miss_rate < 0.01 || groups.iter().all(|group| group.hit_rate() < 0.005) {
            return 0;
        }
        (self.cached_lines() as f64 / miss_rate.max(0.5)) as u64
    }

    /// How much the figures depend on the groups' shares of the cache, from 0 to 1. They depend on
    /// them most where a group hits half of the time, and such shares take several turnovers to settle.
    fn contention(&self) -> f64 {
        let hit_rates = self.since(&self.unmeasured).groups.into_iter().map(|it| it.hit_rate());
        hit_rates.map(|hits| 4.0 * hits * (1.0 - hits)).fold(0.0, f64::max)
    }

    /// The most lines that one group could keep in the caches.
    fn cached_lines(&self) -> u64 {
        let groups = self.workload.groups.iter();
        groups.map(|group| self.room_for(group).min(group.line_count())).max().unwrap_or(0)
    }
}
