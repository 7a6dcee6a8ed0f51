//! One request at its home: snoops, the system cache and memory, in one indivisible step.
//!
//! A line's newest data is in exactly one place: the RN-F that owns it, else the system cache if
//! it is dirty there, else memory.

use super::cache::{Allocation, Line};
use super::home::Home;
use super::memory::Data;
use super::partition::Tag;
use super::snoop_filter::{Entry, Holder};
use super::{Caching, Hazard, Op, Request, Response, Source};
use crate::driver::diagnostics::pmu::{Event, event};
use crate::hw::mesh::NodeId;
use crate::model::Model;
use alloc::vec::Vec;

pub(super) struct Visit<'a> {
    pub chip: &'a mut Model,
    pub home: &'a mut Home,
    pub request: &'a Request,
    pub source: Source,
    /// The node that keeps the request's line.
    pub memory: NodeId,
    pub tag: Tag,
    pub response: Response,
}

impl Visit<'_> {
    pub fn serve(&mut self, op: &Op, caching: Caching) {
        if caching == Caching::None {
            return self.serve_uncached(op);
        }
        self.count(event::hnf_slc_sf_cache_access, 1);
        match op {
            Op::Read => self.read(caching == Caching::Private, 0),
            Op::LoadExclusive => {
                self.read(true, 1 << self.request.lpid);
                self.response.exclusive_ok = true;
            }
            Op::Write(_) => self.write(op, caching == Caching::Private),
            Op::Atomic(_) => self.write(op, false),
            Op::StoreExclusive(_) => {
                self.response.exclusive_ok = self.end_watch();
                if self.response.exclusive_ok {
                    self.write(op, true);
                }
            }
            Op::Evict => self.evict(),
        }
    }

    /// Memory never sees an atomic, only the home's read and write.
    fn serve_uncached(&mut self, op: &Op) {
        let (request, line) = (self.request, self.request.line());
        self.count(event::hnf_nc_excl, op.is_exclusive().into());
        match op {
            Op::LoadExclusive => {
                self.response.exclusive_ok = self.home.monitors.arm(self.source, request);
                if !self.response.exclusive_ok {
                    self.count(event::hnf_excl_mon_ovfl, 1);
                    self.chip.traffic.statistics.monitor_overflows += 1;
                    self.chip.flag_hazard(self.home.node, request, Hazard::MonitorOverflow);
                }
            }
            Op::StoreExclusive(_) if !self.home.monitors.disarm(self.source, request) => return,
            Op::StoreExclusive(_) => self.response.exclusive_ok = true,
            Op::Evict => return,
            _ => {}
        }
        self.response.memory_reads = u8::from(op.is_read() || matches!(op, Op::Atomic(_)));
        if op.is_read() {
            self.response.value = self.stored().load(request);
        } else {
            let mut data = self.chip.traffic.memory.take(self.memory, line);
            self.update(&mut data, op);
            self.write_back(line, Line { dirty: Some(data), ..self.clean_line() });
        }
    }

    /// With `keep`, the requester keeps a copy, which these processors are `watching`.
    fn read(&mut self, keep: bool, watching: u32) {
        let (request, line, source) = (self.request, self.request.line(), self.source);
        let (mut own_copy, mut other_copy) = (false, false);
        if let Some(entry) = self.home.filter.sets.get(line) {
            match entry.holder(source) {
                Ok(holder) => {
                    holder.watching |= watching;
                    own_copy = true;
                }
                Err(place) => {
                    if keep {
                        entry.holders.insert(place, Holder { source, watching });
                    }
                    other_copy = true;
                }
            }
            self.chip.count(self.home.node, event::hnf_sf_hit, 1);
            if let Some(data) = &entry.line.dirty {
                self.response.value = data.load(request);
                if other_copy {
                    // The owner keeps a clean copy, and the system cache takes the dirty one.
                    let dirty = Line { dirty: entry.line.dirty.take(), ..entry.line };
                    self.snoop(1, true);
                    self.install(line, dirty);
                }
                return;
            }
        }
        let cached = self.home.cache.get(line);
        self.response.cache_hit = cached.is_some();
        self.response.value = match cached.and_then(|cached| cached.dirty.as_ref()) {
            Some(data) => data.load(request),
            None => self.stored().load(request),
        };
        let tracked = own_copy || other_copy;
        if !self.response.cache_hit {
            self.count(event::hnf_cache_miss, 1);
            self.snoop(other_copy.into(), false);
            self.response.memory_reads = u8::from(!tracked);
            if !tracked && !keep {
                self.install(line, self.clean_line());
            }
        }
        if keep && !tracked {
            self.track(self.clean_line(), Vec::new(), watching);
        }
    }

    /// Invalidates every other copy. With `keep`, the requester ends up owning the line.
    fn write(&mut self, op: &Op, keep: bool) {
        let (request, line) = (self.request, self.request.line());
        let (mut holders, private) = match self.home.filter.sets.remove(line) {
            Some(Entry { holders, line }) => (holders, line.dirty),
            None => (Vec::new(), None),
        };
        let tracked = !holders.is_empty();
        let others = holders.drain(..).filter(|it| !keep || it.source != self.source).count();
        self.count(event::hnf_sf_hit, tracked.into());
        self.snoop(others, private.is_some());
        let cached = self.home.cache.get(line);
        self.response.cache_hit = cached.is_some();
        let newest = private.or_else(|| cached?.dirty.take());
        let mut data = newest.unwrap_or_else(|| self.stored().clone());
        self.update(&mut data, op);
        if !self.response.cache_hit {
            self.count(event::hnf_cache_miss, 1);
            let whole_line = request.bytes == 64 && !request.is_sparse() && !keep;
            self.response.memory_reads = u8::from(!tracked && !whole_line);
        }
        let written = Line { dirty: Some(data), ..self.clean_line() };
        if keep {
            if self.response.cache_hit {
                self.home.cache.remove(line);
            }
            self.track(written, holders, 0);
        } else {
            self.install(line, written);
        }
    }

    /// Ends the processor's watch on a snoopable line, and says whether it stood.
    fn end_watch(&mut self) -> bool {
        let entry = self.home.filter.sets.get(self.request.line());
        entry.and_then(|entry| entry.holder(self.source).ok()).is_some_and(|holder| {
            let processor = 1 << self.request.lpid;
            let stood = holder.watching & processor != 0;
            holder.watching &= !processor;
            stood
        })
    }

    /// The last copy to leave the requesters goes to the system cache.
    fn evict(&mut self) {
        let line = self.request.line();
        let Some(entry) = self.home.filter.sets.get(line) else { return };
        entry.holders.retain(|holder| holder.source != self.source);
        if entry.holders.is_empty()
            && let Some(entry) = self.home.filter.sets.remove(line)
        {
            self.install(line, Line { tag: self.tag, ..entry.line });
        }
    }

    /// Makes the requester a line's only holder. `holders` is empty, and lends its allocation.
    fn track(&mut self, line: Line, mut holders: Vec<Holder>, watching: u32) {
        holders.push(Holder { source: self.source, watching });
        let entry = Entry { holders, line };
        if let Some((at, victim)) = self.home.filter.insert(self.request.line(), entry) {
            self.count(event::hnf_sf_evictions, 1);
            self.snoop(victim.holders.len(), victim.line.dirty.is_some());
            self.install(at, victim.line);
        }
    }

    /// Puts a line in the system cache, or, where MPAM or the power mode leaves no room, in memory.
    fn install(&mut self, at: u64, line: Line) {
        let Home { node, cache, pages, .. } = &mut *self.home;
        if let Some(cached) = cache.get(at) {
            cached.dirty = line.dirty.or(cached.dirty.take());
            return;
        }
        let share = self.chip.share(*node, pages, cache, line.tag);
        let allocation = cache.allocate(at, line, share);
        self.count(event::hnf_mpam_softlim, share.over_soft.into());
        self.count(event::hnf_mpam_hardlim, share.over_hard.into());
        let how = match allocation {
            Allocation::Refused(line) => return self.write_back(at, line),
            Allocation::Filled => event::hnf_slc_fill_invalid_way,
            Allocation::Evicted(at, victim) => {
                self.write_back(at, victim);
                event::hnf_slc_eviction
            }
        };
        self.count(how, 1);
        self.count(event::hnf_cache_fill, 1);
    }

    fn write_back(&mut self, at: u64, line: Line) {
        if let Some(data) = line.dirty {
            self.chip.traffic.memory.put(line.memory, at, data);
            self.response.memory_writes += 1;
            self.response.written_to = Some(line.memory);
        }
    }

    fn update(&mut self, data: &mut Data, op: &Op) {
        self.response.value = data.update(self.request, op);
        self.home.monitors.written(self.source, self.request);
    }

    fn snoop(&mut self, requesters: usize, dirty: bool) {
        self.response.snoops += requesters as u16;
        self.count(event::hnf_intv_dirty, (dirty && requesters > 0).into());
    }

    fn stored(&self) -> &Data {
        self.chip.traffic.memory.line(self.memory, self.request.line())
    }

    const fn clean_line(&self) -> Line {
        Line { dirty: None, memory: self.memory, tag: self.tag }
    }

    #[inline]
    fn count(&mut self, event: Event, times: u64) {
        self.chip.count(self.home.node, event, times);
    }
}
