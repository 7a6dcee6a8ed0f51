//! Feeds branches to the predictor model, and keeps counts from which any setting can be priced.

use std::mem;

use cmn700::cpu::arm11::Predictors;
use cmn700::model::arm11::{Assumptions, Branch, Lookup, Observation, Outcome, Predictor, Verdict};
use rustc_hash::FxHashMap;

use super::calls::Calls;
use super::loops::{Loops, PlaceId};
use super::tally::Tally;

const LOOKUPS: [Lookup; 4] = [Lookup::Unhandled, Lookup::Miss, Lookup::Right, Lookup::Wrong];

/// One for each different [`Branch`].
#[derive(Clone, Copy)]
pub struct SiteId(u32);

struct Site {
    branch: Branch,
    place: PlaceId,
    /// The branch that it last evicted, and how often in a row. In a loop that is always the same
    /// one, so few evictions need a look-up in the tally.
    evicted: (u32, u64),
    /// By lookup, then by whether it was taken, then by whether it landed on a branch.
    runs: [[[u64; 2]; 2]; LOOKUPS.len()],
}

pub struct Profile {
    pub instructions: u64,
    pub assumptions: Assumptions,
    pub calls: Calls,
    pub loops: Loops,
    /// By the two branches' addresses, the lower first.
    pub evictions: Tally<[u32; 2]>,
    predictor: Predictor,
    sites: Vec<Site>,
    ids: FxHashMap<Branch, SiteId>,
}

/// Runs of one branch that all went alike.
pub struct Runs {
    pub address: u32,
    pub taken: bool,
    pub verdict: Verdict,
    pub count: u64,
}

impl Profile {
    pub fn new(assumptions: Assumptions) -> Self {
        Self {
            instructions: 0,
            assumptions,
            calls: Calls::default(),
            loops: Loops::default(),
            evictions: Tally::default(),
            predictor: Predictor::new(assumptions),
            sites: Vec::new(),
            ids: FxHashMap::default(),
        }
    }

    pub fn site(&mut self, branch: Branch) -> SiteId {
        *self.ids.entry(branch).or_insert_with(|| {
            let place = self.loops.place(branch.address);
            self.sites.push(Site { branch, place, evicted: (0, 0), runs: Default::default() });
            SiteId(self.sites.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn branch(&self, SiteId(id): SiteId) -> &Branch {
        &self.sites[id as usize].branch
    }

    #[inline]
    pub fn record(&mut self, SiteId(id): SiteId, outcome: Outcome) {
        let Site { branch, place, evicted, runs } = &mut self.sites[id as usize];
        let occupant = self.predictor.occupant(branch.address);
        let Observation { lookup, taken, lands_on_branch } =
            self.predictor.observe(branch, outcome);
        runs[lookup as usize][usize::from(taken)][usize::from(lands_on_branch)] += 1;

        let direct = branch.target().is_some();
        if direct {
            if let (Lookup::Miss, Some(occupant)) = (lookup, occupant) {
                if occupant != evicted.0 {
                    tally(&mut self.evictions, branch, mem::replace(evicted, (occupant, 0)));
                }
                evicted.1 += 1;
            }
            self.loops.record(*place, branch, taken, self.calls.activation());
        }
        if taken && branch.is_call() {
            self.calls.enter(branch);
        } else if taken && !direct {
            self.calls.leave(branch, outcome.next, lookup);
        }
    }

    /// Completes the counts, after the last branch.
    pub fn finish(mut self) -> Self {
        for Site { branch, evicted, .. } in &mut self.sites {
            tally(&mut self.evictions, branch, mem::take(evicted));
        }
        self
    }

    /// Every run of every branch, priced as if the whole program had run under `switches`.
    pub fn priced(&self, switches: Predictors) -> impl Iterator<Item = Runs> {
        let flags = [[false, false], [false, true], [true, false], [true, true]];
        let cases = LOOKUPS.into_iter().flat_map(move |lookup| {
            flags.map(|[taken, lands_on_branch]| Observation { lookup, taken, lands_on_branch })
        });
        self.sites.iter().flat_map(move |Site { branch, runs, .. }| {
            cases.clone().filter_map(move |seen| {
                let Observation { lookup, taken, lands_on_branch } = seen;
                let count = runs[lookup as usize][usize::from(taken)][usize::from(lands_on_branch)];
                (count > 0).then(|| {
                    let verdict = seen.verdict(branch, switches, &self.assumptions);
                    Runs { address: branch.address, taken, verdict, count }
                })
            })
        })
    }
}

fn tally(evictions: &mut Tally<[u32; 2]>, branch: &Branch, (evicted, count): (u32, u64)) {
    if count > 0 {
        evictions.add([evicted.min(branch.address), evicted.max(branch.address)], count);
    }
}
