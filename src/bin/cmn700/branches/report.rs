//! The findings of a profile. This is also the layout of `--json`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cmn700::cpu::arm11::Predictors;
use cmn700::model::arm11::{Branch, BtacIndex, Kind, Lookup, Mechanism, Observation};
use serde::Serialize;

use super::disguised::Spoiled;
use super::ending::Ending;
use super::location::Location;
use super::profile::{Profile, Runs};
use crate::elf::Symbols;

/// Two evictions may be no more than one branch passing through.
const MIN_CLASH_EVICTIONS: u64 = 3;
/// A loop whose place costs less than this is not worth moving.
const MIN_ALIGNMENT_CYCLES: u64 = 100;
const DOUBLEWORD: u32 = 8;

#[derive(Serialize)]
pub struct Report {
    /// Always true: this run was not measured on silicon.
    modelled: bool,
    pub ended_by: Ending,
    pub parked_at: Option<Location>,
    /// Whether the image ever set SCTLR.Z. If not, it is priced as if it had at the start.
    pub prediction_enabled: bool,
    /// The branches that ran with SCTLR.Z clear.
    pub branches_with_prediction_off: u64,
    /// What the image would save by setting SCTLR.Z, if it never does.
    pub cycles_lost_to_prediction_off: Option<i64>,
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
    pub misaligned_loops: Vec<MisalignedLoop>,
    pub return_stack_overflows: Vec<Overflow>,
    pub disguised_calls: Vec<DisguisedCall>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Totals {
    pub branches: u64,
    pub taken: u64,
    pub mispredicted: u64,
    /// The cycles of the branches alone.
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
    /// With other address bits as the BTAC's index, these two might not clash.
    pub rests_on_assumed_index: bool,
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
pub struct MisalignedLoop {
    /// Its first instruction.
    #[serde(flatten)]
    pub at: Location,
    /// What it would save by starting on a doubleword.
    pub lost_cycles: u64,
}

#[derive(Serialize)]
pub struct DisguisedCall {
    #[serde(flatten)]
    pub at: Location,
    pub spoiled_returns: u64,
    /// The cycles that those returns lost.
    pub lost_cycles: u64,
}

#[derive(Serialize)]
pub struct Overflow {
    pub lost_returns: u64,
    /// Outermost first. It is the first one's return that goes unpredicted.
    pub calls: Vec<Location>,
}

impl Totals {
    fn add(&mut self, Runs { seen, verdict, count, .. }: Runs) {
        self.branches += count;
        self.taken += count * u64::from(seen.taken);
        self.mispredicted += count * u64::from(verdict.mispredicted);
        self.cycles += count * u64::from(verdict.cycles);
        self.lost_cycles += count * u64::from(verdict.lost_cycles);
    }

    fn of<'a>(runs: impl Iterator<Item = Runs<'a>>) -> Self {
        let mut totals = Self::default();
        runs.for_each(|runs| totals.add(runs));
        totals
    }
}

impl Report {
    /// Each list keeps its `top` worst entries.
    pub fn new(
        profile: &Profile,
        symbols: &Symbols,
        top: usize,
        ended_by: Ending,
        parked_at: Option<u32>,
    ) -> Self {
        let mut by_address = BTreeMap::<u32, Totals>::new();
        for runs in profile.priced(Predictors::ALL) {
            by_address.entry(runs.branch.address).or_default().add(runs);
        }
        let disguised = blame_disguised_calls(profile, &mut by_address);
        let total = Totals::of(profile.priced(Predictors::ALL));
        let prediction_enabled = profile.controls.ever_enabled;
        let is_off = |runs: &Runs| !(prediction_enabled && runs.switches.enabled);
        let cycles_off = Totals::of(profile.priced(Predictors::OFF)).cycles;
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
            ended_by,
            parked_at: parked_at.map(locate),
            prediction_enabled,
            branches_with_prediction_off: Totals::of(
                profile.priced(Predictors::ALL).filter(is_off),
            )
            .branches,
            cycles_lost_to_prediction_off: (!prediction_enabled)
                .then(|| cycles_off as i64 - total.cycles as i64),
            instructions: profile.instructions,
            total,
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
                    rests_on_assumed_index: rests_on_assumed_index(pair),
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
            misaligned_loops: worst(misaligned(profile), top, |&(head, lost)| (lost, head))
                .map(|(head, lost_cycles)| MisalignedLoop { at: locate(head), lost_cycles })
                .collect(),
            disguised_calls: worst(disguised.into_iter(), top, |&(call, [_, lost])| (lost, call))
                .map(|(call, [spoiled_returns, lost_cycles])| DisguisedCall {
                    at: locate(call),
                    spoiled_returns,
                    lost_cycles,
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

/// Moves the cost of each spoiled return to the call that spoiled it. Gives the returns and their
/// lost cycles, by the call's address.
fn blame_disguised_calls(
    profile: &Profile,
    by_address: &mut BTreeMap<u32, Totals>,
) -> BTreeMap<u32, [u64; 2]> {
    let mut blamed = BTreeMap::<u32, [u64; 2]>::new();
    for (&Spoiled { call, branch, was_empty }, &count) in &profile.disguised.spoiled {
        let lookup = if was_empty { Lookup::Miss } else { Lookup::Wrong };
        let seen = Observation { lookup, taken: true, lands_on_branch: false };
        let each = seen.verdict(&branch, Predictors::ALL, &profile.assumptions).lost_cycles;
        let lost = count * u64::from(each);
        by_address.entry(branch.address).or_default().lost_cycles -= lost;
        by_address.entry(call).or_default().lost_cycles += lost;
        let [returns, cycles] = blamed.entry(call).or_default();
        (*returns, *cycles) = (*returns + count, *cycles + lost);
    }
    blamed
}

/// The head of each loop that would be faster on a doubleword boundary, and by how many cycles.
fn misaligned(profile: &Profile) -> impl Iterator<Item = (u32, u64)> {
    let mut lost = BTreeMap::<u32, u64>::new();
    for Runs { branch, seen, switches, verdict, count } in profile.priced(Predictors::ALL) {
        let Kind::Jump(head) = branch.kind else { continue };
        let [address, fall_through, moved_head] = [branch.address, branch.fall_through, head]
            .map(|it| it.wrapping_sub(head % DOUBLEWORD));
        let moved = Branch { address, fall_through, kind: Kind::Jump(moved_head), ..*branch };
        let aligned = seen.verdict(&moved, switches, &profile.assumptions);
        *lost.entry(head).or_default() +=
            count * u64::from(verdict.cycles.saturating_sub(aligned.cycles));
    }
    lost.into_iter().filter(|&(_, lost)| lost >= MIN_ALIGNMENT_CYCLES)
}

/// Branches that lie a multiple of the BTAC's reach apart clash under either index. Any others,
/// such as two in one doubleword, clash only if the index ignores the bits in which they differ.
fn rests_on_assumed_index([first, second]: [u32; 2]) -> bool {
    let clash = |index: BtacIndex| index.slot(first) == index.slot(second);
    first / DOUBLEWORD == second / DOUBLEWORD
        || !(clash(BtacIndex::Bits9To3) && clash(BtacIndex::Bits8To2))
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
