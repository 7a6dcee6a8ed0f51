//! Feeds branches to the predictor model, and keeps counts from which any setting can be priced.

use std::mem;

use cmn700::cpu::arm11::{Part, Predictors};
use cmn700::model::arm11::{
    Assumptions, Branch, Kind, Lookup, Observation, Outcome, Predictor, Verdict,
};
use rustc_hash::FxHashMap;

use super::calls::Calls;
use super::controls::Controls;
use super::disguised::Disguised;
use super::loops::{Loops, PlaceId};
use super::tally::Tally;

const LOOKUPS: [Lookup; 4] = [Lookup::Unhandled, Lookup::Miss, Lookup::Right, Lookup::Wrong];

/// Only a loop of up to this size can have to wait for its instructions to be fetched.
const TIGHT_LOOP_BYTES: u32 = 16;

/// Numbers the different [`Branch`]es. Code that is rewritten has several at one address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SiteId(u32);

/// Runs by lookup, then by whether the branch was taken, then by whether it landed on a branch.
type Counts = [[[u64; 2]; 2]; LOOKUPS.len()];

struct Site {
    branch: Branch,
    /// It is a call that the core takes for a jump.
    is_disguised_call: bool,
    place: PlaceId,
    /// The branch that it last evicted, and how often in a row. In a loop that is always the same
    /// one, so few evictions need a look-up in the tally.
    evicted: (u32, u64),
    /// The index in `Profile::settings` under which the `counts` ran.
    setting: u8,
    counts: Counts,
}

pub struct Profile {
    pub instructions: u64,
    pub assumptions: Assumptions,
    pub controls: Controls,
    pub calls: Calls,
    pub loops: Loops,
    pub disguised: Disguised,
    /// By the two branches' addresses, the lower first.
    pub evictions: Tally<[u32; 2]>,
    pub predictor: Predictor,
    /// Each of the at most 32 ways in which the guest has set the switches, and the present one.
    settings: Vec<Predictors>,
    setting: u8,
    sites: Vec<Site>,
    /// The counts of each site under its other settings.
    earlier: FxHashMap<(SiteId, u8), Counts>,
    ids: FxHashMap<Branch, SiteId>,
}

/// Runs of one branch that all went alike.
#[derive(Clone, Copy)]
pub struct Runs<'a> {
    pub branch: &'a Branch,
    pub seen: Observation,
    /// The switches by which they are priced.
    pub switches: Predictors,
    pub verdict: Verdict,
    pub count: u64,
}

impl Profile {
    pub fn new(assumptions: Assumptions, part: Part) -> Self {
        let controls = Controls::new(part);
        Self {
            instructions: 0,
            assumptions,
            calls: Calls::default(),
            loops: Loops::default(),
            disguised: Disguised::default(),
            evictions: Tally::default(),
            predictor: Predictor::new(assumptions),
            settings: vec![controls.switches()],
            setting: 0,
            controls,
            sites: Vec::new(),
            earlier: FxHashMap::default(),
            ids: FxHashMap::default(),
        }
    }

    /// The site of `branch`, which `follows_link` if the instruction before sets LR as a call would.
    pub fn site(&mut self, mut branch: Branch, follows_link: bool) -> SiteId {
        if let Kind::Jump(head) = branch.kind {
            let mut body = (head..branch.address).take(TIGHT_LOOP_BYTES as usize);
            branch.encloses_branch = body.any(|address| self.loops.knows(address));
        }
        *self.ids.entry(branch).or_insert_with(|| {
            self.sites.push(Site {
                branch,
                is_disguised_call: follows_link && !branch.is_call(),
                place: self.loops.place(branch.address),
                evicted: (0, 0),
                setting: self.setting,
                counts: Counts::default(),
            });
            SiteId(self.sites.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn branch(&self, SiteId(id): SiteId) -> &Branch {
        &self.sites[id as usize].branch
    }

    /// Follows an access to SCTLR or ACTLR. `access` gets the controls and the count of instructions.
    pub fn control(&mut self, access: impl FnOnce(&mut Controls, u64)) {
        let was_ever_enabled = self.controls.ever_enabled;
        access(&mut self.controls, self.instructions);
        if self.controls.ever_enabled != was_ever_enabled {
            // So far the predictors have only been tried out, in case they were never turned on.
            self.predictor = Predictor::new(self.assumptions);
            (self.evictions, self.calls.overflows, self.disguised) = Default::default();
            self.sites.iter_mut().for_each(|site| site.evicted = (0, 0));
        }
        let switches = self.controls.switches();
        let known = self.settings.iter().position(|&it| it == switches);
        self.setting = known.unwrap_or(self.settings.len()) as u8;
        self.settings.extend(known.is_none().then_some(switches));
        for predictor in self.disguised.informed.iter_mut().chain([&mut self.predictor]) {
            predictor.switch(self.controls.or_enabled(switches));
        }
    }

    /// Puts a site's counts aside, and takes up those for the present switches.
    #[cold]
    fn change_setting(&mut self, id: SiteId) {
        let site = &mut self.sites[id.0 as usize];
        let counts = self.earlier.remove(&(id, self.setting)).unwrap_or_default();
        let old = mem::replace(&mut site.setting, self.setting);
        self.earlier.insert((id, old), mem::replace(&mut site.counts, counts));
    }

    #[inline]
    pub fn record(&mut self, id: SiteId, outcome: Outcome) {
        if self.sites[id.0 as usize].setting != self.setting {
            self.change_setting(id);
        }
        let Site { branch, is_disguised_call, place, evicted, counts, .. } =
            &mut self.sites[id.0 as usize];
        let occupant = self.predictor.occupant(branch.address);
        let Observation { lookup, taken, lands_on_branch } =
            self.predictor.observe(branch, outcome);
        counts[lookup as usize][usize::from(taken)][usize::from(lands_on_branch)] += 1;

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
        if taken && *is_disguised_call {
            self.disguised.call(branch, outcome, &self.predictor);
        } else {
            self.disguised.other(branch, outcome, lookup);
        }
        if taken && (branch.is_call() || *is_disguised_call) {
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

    /// Every run of every branch, priced as if only the `allowed` switches could have been on.
    pub fn priced(&self, allowed: Predictors) -> impl Iterator<Item = Runs<'_>> {
        let flags = [[false, false], [false, true], [true, false], [true, true]];
        let cases = LOOKUPS.into_iter().flat_map(move |lookup| {
            flags.map(|[taken, lands_on_branch]| Observation { lookup, taken, lands_on_branch })
        });
        let latest = self.sites.iter().map(|site| (&site.branch, site.setting, &site.counts));
        let earlier =
            self.earlier.iter().map(|(&(id, setting), it)| (self.branch(id), setting, it));
        latest.chain(earlier).flat_map(move |(branch, setting, counts)| {
            let set = self.controls.or_enabled(self.settings[usize::from(setting)]);
            let switches = Predictors {
                enabled: set.enabled && allowed.enabled,
                return_stack: set.return_stack && allowed.return_stack,
                dynamic: set.dynamic && allowed.dynamic,
                static_rule: set.static_rule && allowed.static_rule,
                folding: set.folding && allowed.folding,
            };
            cases.clone().filter_map(move |seen| {
                let Observation { lookup, taken, lands_on_branch } = seen;
                let count =
                    counts[lookup as usize][usize::from(taken)][usize::from(lands_on_branch)];
                (count > 0).then(|| {
                    let verdict = seen.verdict(branch, switches, &self.assumptions);
                    Runs { branch, seen, switches, verdict, count }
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
