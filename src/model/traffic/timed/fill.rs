//! Loads the caches without timing, close to how a long run would leave them.
//!
//! In a timed run, a slow group would take tens of millions of everyone's transactions to load its
//! working set. A group that starts with too much of the cache is nearly as slow to lose it.

use super::{Group, Pattern, Simulation, WorkloadError};
use crate::model::Destination;
use crate::model::traffic::{Caching, LINE};
use alloc::vec::Vec;

/// How many requests are made between two looks at the caches.
const ROUND: u64 = 1024;

/// A stream comes back to its first line, and some lines are then still cached. Fewer than 1% are
/// if its range is more than this many times the caches' size.
const LOOPING_STREAM: u64 = 5;

/// A group whose lines can be cached.
struct Loader<'a> {
    group: &'a Group,
    /// Indices into the simulation's agents.
    agents: Vec<usize>,
    /// How many lines the homes could keep for it, if it had them to itself.
    room: u64,
    /// The transactions that it has completed in the timed run, which give its pace.
    pace: u64,
    /// The requests that it has made without timing.
    sent: u64,
}

/// What some requests did to the caches.
#[derive(Default)]
struct Effect {
    misses: u64,
    /// The misses that took a free way, and so evicted nothing.
    growth: u64,
}

impl<'a> Simulation<'a> {
    /// Loads the caches. The timed run must have gone far enough to show each group's pace.
    pub(super) fn fill_caches(&mut self) -> Result<(), WorkloadError> {
        let loaders = (0..).zip(&self.workload.groups).map(|(lpid, group)| Loader {
            group,
            agents: (0..self.agents.len()).filter(|&it| self.agents[it].lpid == lpid).collect(),
            room: self.room_for(group),
            pace: self.tally.totals[usize::from(lpid)].transactions,
            sent: 0,
        });
        let mut loaders: Vec<_> = loaders.filter(|loader| loader.room > 0).collect();
        self.fill_together(loaders.iter_mut().collect())?;
        loaders.sort_by_key(|loader| loader.group.line_count());
        loaders.iter_mut().try_for_each(|loader| self.fill_free_ways(loader))
    }

    /// How many lines the homes could keep for `group`, if it had them to itself.
    pub(super) fn room_for(&self, group: &Group) -> u64 {
        if matches!(group.pattern, Pattern::Lock | Pattern::Shootdown) {
            return 0;
        }
        let homes = self.stations.iter().filter(|station| station.node.kind().is_home());
        let room = homes.map(|station| {
            let home = self.chip.build_home(station.node);
            match group.caching {
                Caching::None => 0,
                Caching::System => u64::from(home.cache.capacity),
                Caching::Private => u64::from(home.cache.capacity) + home.filter.sets.capacity(),
            }
        });
        room.sum()
    }

    /// Lets the groups compete at their own paces, until the ways that they compete for are full.
    /// Replacement is random, so each group then has about the share that it will keep.
    fn fill_together(&mut self, mut loaders: Vec<&mut Loader<'a>>) -> Result<(), WorkloadError> {
        let most = 2 * LOOPING_STREAM * loaders.iter().map(|it| it.room).max().unwrap_or(0);
        for _ in 0..most / ROUND {
            let pace = loaders.iter().map(|it| it.pace).sum::<u64>().max(1);
            let (mut all, mut still_missing) = (Effect::default(), Vec::new());
            for loader in loaders {
                let requests = (ROUND * loader.pace / pace).max(1);
                let Effect { misses, growth } = self.load(loader, requests, None)?;
                all = Effect { misses: all.misses + misses, growth: all.growth + growth };
                // A group that nearly always hits would only slow the others down.
                if 16 * misses >= requests {
                    still_missing.push(loader);
                }
            }
            loaders = still_missing;
            if 8 * all.growth <= all.misses && !loaders.iter().any(|it| it.has_yet_to_loop()) {
                break;
            }
        }
        Ok(())
    }

    /// Gives one group the ways that the others have left free, such as those of its own partition.
    fn fill_free_ways(&mut self, loader: &mut Loader) -> Result<(), WorkloadError> {
        let lines = loader.group.lines();
        // Random addresses would leave a third of the lines untouched.
        let in_order = loader.group.pattern != Pattern::Stream;
        for first in lines.clone().step_by(ROUND as usize).take((2 * loader.room / ROUND) as usize)
        {
            let requests = ROUND.min(lines.end - first);
            let effect = self.load(loader, requests, in_order.then_some(first))?;
            if 2 * effect.growth < effect.misses {
                break;
            }
        }
        Ok(())
    }

    /// Makes a group's next requests. With a `first_line`, they go to the lines from that one on.
    fn load(
        &mut self,
        loader: &mut Loader,
        requests: u64,
        first_line: Option<u64>,
    ) -> Result<Effect, WorkloadError> {
        let (before, mut misses) = (self.lines_held(), 0);
        for number in 0..requests {
            let agent = loader.agents[(loader.sent % loader.agents.len() as u64) as usize];
            loader.sent += 1;
            let (mut request, op) = self.agents[agent].next_request();
            request.address = first_line.map_or(request.address, |first| (first + number) * LINE);
            let (id, address) = (request.requester, request.address);
            let route = self.chip.route(id, address);
            let route = route.map_err(|error| WorkloadError::Route { id, address, error })?;
            if let Destination::Memory { home, .. } = route.destination {
                let home = self.chip.traffic.home(home.id());
                misses += u64::from(!home.is_some_and(|home| home.holds(request.line())));
                // As in the timed run, the chip itself reports an error response.
                self.chip.perform(&route.destination, &request, op).ok();
            }
        }
        Ok(Effect { misses, growth: self.lines_held().saturating_sub(before) })
    }

    fn lines_held(&self) -> u64 {
        let homes = self.stations.iter().filter_map(|it| self.chip.traffic.home(it.node.id()));
        homes.map(|home| home.lines_held()).sum()
    }
}

impl Loader<'_> {
    /// Whether it is a stream that will start to hit once it comes back to its first line.
    fn has_yet_to_loop(&self) -> bool {
        let lines = self.group.line_count();
        self.group.pattern == Pattern::Stream
            && lines <= LOOPING_STREAM * self.room
            && self.sent < 2 * lines
    }
}
