//! The findings of a profile. This is also the layout of `--json`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cmn700::cpu::arm11::Predictors;
use cmn700::model::arm11::Mechanism;
use serde::Serialize;

use super::location::Location;
use super::profile::{Profile, Runs};
use crate::elf::Symbols;

/// Two evictions may be no more than one branch passing through.
const MIN_CLASH_EVICTIONS: u64 = 3;

#[derive(Serialize)]
pub struct Report {
    /// Always true: nothing here was measured on silicon.
    modelled: bool,
    pub instructions: u64,
    #[serde(flatten)]
    pub total: Totals,
    /// The branches that each predictor answered for.
    pub predictors: Vec<Row>,
    /// The whole program, with each predictor off.
    pub switched_off: Vec<Row>,
    pub worst_branches: Vec<WorstBranch>,
    pub btac_clashes: Vec<Clash>,
    pub oversized_loops: Vec<OversizedLoop>,
    pub short_loops: Vec<ShortLoop>,
    pub return_stack_overflows: Vec<Overflow>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Totals {
    pub branches: u64,
    pub taken: u64,
    pub mispredicted: u64,
    /// Those of the branches alone.
    pub cycles: u64,
    pub lost_cycles: u64,
}

#[derive(Serialize)]
pub struct Row {
    pub name: &'static str,
    #[serde(flatten)]
    pub totals: Totals,
}

#[derive(Serialize)]
pub struct WorstBranch {
    #[serde(flatten)]
    pub at: Location,
    #[serde(flatten)]
    pub totals: Totals,
}

#[derive(Serialize)]
pub struct Clash {
    pub slot: usize,
    pub evictions: u64,
    pub between: [Location; 2],
}

#[derive(Serialize)]
pub struct OversizedLoop {
    /// Its backward jump.
    #[serde(flatten)]
    pub at: Location,
    pub distinct_branches: usize,
    pub turns: u64,
}

#[derive(Serialize)]
pub struct ShortLoop {
    /// Its exit test.
    #[serde(flatten)]
    pub at: Location,
    pub turns_each: u8,
    pub entered: u64,
    pub lost_cycles: u64,
}

#[derive(Serialize)]
pub struct Overflow {
    pub lost_returns: u64,
    /// Outermost first. It is the first one's return that goes unpredicted.
    pub calls: Vec<Location>,
}

impl Totals {
    fn add(&mut self, Runs { taken, verdict, count, .. }: Runs) {
        self.branches += count;
        self.taken += count * u64::from(taken);
        self.mispredicted += count * u64::from(verdict.mispredicted);
        self.cycles += count * u64::from(verdict.cycles);
        self.lost_cycles += count * u64::from(verdict.lost_cycles);
    }

    fn of(runs: impl Iterator<Item = Runs>) -> Self {
        let mut totals = Self::default();
        runs.for_each(|runs| totals.add(runs));
        totals
    }
}

impl Report {
    /// Each list keeps its `top` worst entries.
    pub fn new(profile: &Profile, symbols: &Symbols, top: usize) -> Self {
        let mut by_address = BTreeMap::<u32, Totals>::new();
        for runs in profile.priced(Predictors::ALL) {
            by_address.entry(runs.address).or_default().add(runs);
        }
        let locate = |address| Location::of(address, symbols);
        let lost_at = |address| by_address.get(&address).map_or(0, |totals| totals.lost_cycles);

        let costly = by_address.iter().filter(|(_, totals)| totals.lost_cycles > 0);
        let clashes = profile.evictions.iter().filter(|&(_, count)| count >= MIN_CLASH_EVICTIONS);
        let oversized =
            profile.loops.iter().filter_map(|found| Some((found, found.too_many_branches?)));
        let short =
            profile.loops.trips().filter_map(|(at, it)| Some((at, it.unrollable()?, it.exits)));

        Self {
            modelled: true,
            instructions: profile.instructions,
            total: Totals::of(profile.priced(Predictors::ALL)),
            predictors: by_predictor(profile),
            switched_off: with_each_off(profile),
            worst_branches: worst(costly, top, |&(&address, totals)| (totals.lost_cycles, address))
                .map(|(&address, &totals)| WorstBranch { at: locate(address), totals })
                .collect(),
            btac_clashes: worst(clashes, top, |&(pair, evictions)| (evictions, pair))
                .map(|(pair, evictions)| Clash {
                    slot: profile.assumptions.btac_index.slot(pair[0]),
                    evictions,
                    between: pair.map(locate),
                })
                .collect(),
            oversized_loops: worst(oversized, top, |(found, _)| (found.turns, found.jump))
                .map(|(found, distinct_branches)| OversizedLoop {
                    at: locate(found.jump),
                    distinct_branches,
                    turns: found.turns,
                })
                .collect(),
            short_loops: worst(short, top, |&(test, ..)| (lost_at(test), test))
                .map(|(test, turns_each, entered)| ShortLoop {
                    at: locate(test),
                    turns_each,
                    entered,
                    lost_cycles: lost_at(test),
                })
                .collect(),
            return_stack_overflows: worst(profile.calls.overflows.iter(), top, |&(chain, lost)| {
                (lost, chain)
            })
            .map(|(chain, lost_returns)| Overflow { lost_returns, calls: chain.map(locate).into() })
            .collect(),
        }
    }
}

/// The `top` items by cost, the dearest first. Ties go by the second half of the key.
fn worst<T, Tie: Ord>(
    items: impl Iterator<Item = T>,
    top: usize,
    key: impl Fn(&T) -> (u64, Tie),
) -> impl Iterator<Item = T> {
    let mut items: Vec<_> = items.collect();
    items.sort_by_key(|item| {
        let (cost, tie) = key(item);
        (Reverse(cost), tie)
    });
    items.into_iter().take(top)
}

fn by_predictor(profile: &Profile) -> Vec<Row> {
    let row = |(name, by)| {
        let answered = profile.priced(Predictors::ALL).filter(|runs| runs.verdict.by == by);
        Row { name, totals: Totals::of(answered) }
    };
    [
        ("dynamic", Mechanism::Dynamic),
        ("static", Mechanism::Static),
        ("return stack", Mechanism::ReturnStack),
        ("none", Mechanism::None),
    ]
    .map(row)
    .into()
}

fn with_each_off(profile: &Profile) -> Vec<Row> {
    let all = Predictors::ALL;
    [
        ("dynamic", Predictors { dynamic: false, ..all }),
        ("static", Predictors { static_rule: false, ..all }),
        ("return stack", Predictors { return_stack: false, ..all }),
        ("folding", Predictors { folding: false, ..all }),
        ("all", Predictors::OFF),
    ]
    .map(|(name, switches)| Row { name, totals: Totals::of(profile.priced(switches)) })
    .into()
}
