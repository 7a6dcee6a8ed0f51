//! The performance counters: events by name, summed over nodes, as exact 64-bit counts.
//!
//! Each node whose event is counted takes one of the four 16-bit local counters in its crosspoint.
//! Their wraps go to one of the eight 32-bit global counters in each DTC. Every register is
//! Non-secure.
//!
//! ```
//! # use cmn700::{Bus, Cmn, Error};
//! use cmn700::pmu::{Pmu, event};
//!
//! # fn example(cmn: &mut Cmn<impl Bus>) -> Result<(), Error> {
//! let mut pmu = Pmu::claim(cmn)?;
//! let misses = pmu.add(cmn, event::hnf_cache_miss)?;
//! // The workload runs.
//! println!("{} misses in {} cycles", pmu.read(cmn, &misses)?, pmu.cycles(cmn)?);
//! # Ok(()) }
//! ```

mod hardware;

pub use crate::hw::events::{Channel, Event, Exit, Unit, catalogue as event};

use crate::driver::engine::Cmn;
use crate::driver::error::{Error, Setting};
use crate::hw::bus::Bus;
use crate::hw::events::GLOBALS;
use crate::hw::mesh::{Node, NodeId, NodeKind};
use hardware::{Hardware, Sample};

/// A handle for one event that is being counted. It works only with the [`Pmu`] that returned it.
#[derive(Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "without it the counter can be neither read nor freed"]
pub struct Counter {
    global: u16,
    event: Event,
}

impl Counter {
    /// What it counts.
    pub const fn event(&self) -> Event {
        self.event
    }
}

/// The 64-bit total of one event, and the sample at which it was last brought up to date.
#[derive(Clone, Copy, Debug)]
struct Tally {
    event: Event,
    last: Sample,
    total: u64,
}

impl Tally {
    fn update(&mut self, now: Sample) -> u64 {
        self.total = self.total.wrapping_add(now.since(&self.last));
        self.last = now;
        self.total
    }
}

/// The counters of one mesh. They count the cycles, and up to eight events at once.
///
/// A count is exact if it is read at least once in 2^48 events, and the cycles are exact if they
/// are read once in 2^40. If the overflow interrupt calls [`Self::handle_overflow`], neither has a
/// limit.
#[derive(Debug)]
pub struct Pmu {
    tallies: [Option<Tally>; GLOBALS as usize],
    last_cycles: u64,
    cycles: u64,
}

impl Pmu {
    /// Takes the counters over from whoever had them, clears any overflow that is pending, and
    /// starts counting cycles.
    pub fn claim(cmn: &mut Cmn<impl Bus>) -> Result<Self, Error> {
        let hardware = Hardware::new(cmn.chip())?;
        hardware.clear()?;
        hardware.start()?;
        Ok(Self { tallies: [None; _], last_cycles: hardware::HALF_OF_CYCLES, cycles: 0 })
    }

    /// Stops every counter, and with them the interrupt.
    pub fn release(self, cmn: &mut Cmn<impl Bus>) -> Result<(), Error> {
        Hardware::new(cmn.chip())?.clear()
    }

    /// Starts counting `event`, summed over every working node that has it.
    pub fn add(&mut self, cmn: &mut Cmn<impl Bus>, event: Event) -> Result<Counter, Error> {
        self.start_counting(&Hardware::new(cmn.chip())?, event, None)
    }

    /// Starts counting `event`, summed over the nodes with these IDs. Harvested nodes are left out.
    pub fn add_at(
        &mut self,
        cmn: &mut Cmn<impl Bus>,
        event: Event,
        ids: &[NodeId],
    ) -> Result<Counter, Error> {
        self.start_counting(&Hardware::new(cmn.chip())?, event, Some(ids))
    }

    /// How often the event has happened since it was added.
    pub fn read(&mut self, cmn: &mut Cmn<impl Bus>, counter: &Counter) -> Result<u64, Error> {
        self.count(&Hardware::new(cmn.chip())?, counter)
    }

    /// Frees a counter, and returns its last count.
    pub fn remove(&mut self, cmn: &mut Cmn<impl Bus>, counter: Counter) -> Result<u64, Error> {
        let hardware = &Hardware::new(cmn.chip())?;
        let total = self.count(hardware, &counter)?;
        hardware.disconnect(counter.event.unit, counter.global)?;
        self.tallies.get_mut(usize::from(counter.global)).map(Option::take);
        Ok(total)
    }

    /// The cycles of the mesh's clock since the counters were claimed.
    pub fn cycles(&mut self, cmn: &mut Cmn<impl Bus>) -> Result<u64, Error> {
        Ok(self.update_cycles(&Hardware::new(cmn.chip())?))
    }

    /// Serves the overflow interrupt of any DTC, and returns whether an overflow was pending. The
    /// counters stand still during the call.
    pub fn handle_overflow(&mut self, cmn: &mut Cmn<impl Bus>) -> Result<bool, Error> {
        let hardware = &Hardware::new(cmn.chip())?;
        let pending = hardware.has_overflowed();
        if pending {
            self.restart_from_half(hardware)?;
        }
        Ok(pending)
    }

    /// Brings every total up to date, and sets the counters half way again.
    fn restart_from_half(&mut self, hardware: &Hardware) -> Result<(), Error> {
        hardware.set_running(false)?;
        for (global, tally) in (0..).zip(&mut self.tallies) {
            if let Some(tally) = tally {
                tally.update(hardware.sample(tally.event.unit, global)?);
                tally.last = tally.last.after_preset();
            }
        }
        self.update_cycles(hardware);
        self.last_cycles = hardware::HALF_OF_CYCLES;
        hardware.preset()?;
        hardware.set_running(true)
    }

    fn update_cycles(&mut self, hardware: &Hardware) -> u64 {
        let now = hardware.cycles();
        let passed = now.wrapping_sub(self.last_cycles) % (2 * hardware::HALF_OF_CYCLES);
        (self.cycles, self.last_cycles) = (self.cycles.wrapping_add(passed), now);
        self.cycles
    }

    fn count(&mut self, hardware: &Hardware, counter: &Counter) -> Result<u64, Error> {
        let &Counter { global, event } = counter;
        match self.tallies.get_mut(usize::from(global)) {
            Some(Some(tally)) if tally.event == event => {
                Ok(tally.update(hardware.sample(event.unit, global)?))
            }
            _ => Err(Error::NotCounting(event)),
        }
    }

    /// Checks that `event` can be counted in the nodes with these `ids`, or with `None` in all that
    /// have it, and then sets its counters up.
    fn start_counting(
        &mut self,
        hardware: &Hardware,
        event: Event,
        ids: Option<&[NodeId]>,
    ) -> Result<Counter, Error> {
        let mesh = hardware.mesh();
        if !event.exists_in(mesh.revision()) {
            return Err(Error::Unsupported { setting: Setting::Event, revision: mesh.revision() });
        }
        let has_it =
            |id| mesh.nodes().iter().any(|it| it.id() == id && event.unit.is_in(it.kind()));
        if let Some(&node) = ids.into_iter().flatten().find(|&&id| !has_it(id)) {
            return Err(Error::NotBuilt { node, setting: Setting::Event });
        }
        let nodes =
            event.unit.nodes(mesh).filter(|it| ids.is_none_or(|ids| ids.contains(&it.id())));
        nodes.clone().next().ok_or(Error::NoEventSource(event))?;
        for node in nodes.clone() {
            hardware.check_room(node, &mut nodes.clone())?;
            self.check_filter(hardware, node, event)?;
        }
        let (global, place) = (0..)
            .zip(&mut self.tallies)
            .find(|(_, tally)| tally.is_none())
            .ok_or(Error::NoFreeCounter { kind: NodeKind::Dtc, node: hardware.first_dtc().id() })?;
        // A local counter keeps its old value. So the first sample is taken once the counters are
        // connected, and before any event reaches them.
        nodes.clone().try_for_each(|node| hardware.connect(node, global))?;
        let last = hardware.sample(event.unit, global)?;
        nodes.clone().try_for_each(|node| hardware.select(node, event, global))?;
        *place = Some(Tally { event, last, total: 0 });
        Ok(Counter { global, event })
    }

    /// Fails if `node` already counts an event that needs another value in the filter field that
    /// `event` uses.
    fn check_filter(&self, hardware: &Hardware, node: Node, event: Event) -> Result<(), Error> {
        for (global, tally) in (0..).zip(&self.tallies) {
            if let Some(Tally { event: held_by, .. }) = *tally
                && let (Some((held, at)), Some((wanted, value))) = (held_by.filter, event.filter)
                && held == wanted
                && at != value
                && hardware.local_counter(node, global).is_some()
            {
                return Err(Error::FilterInUse { node: node.id(), held_by });
            }
        }
        Ok(())
    }
}
