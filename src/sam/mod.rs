//! The system address map: which home serves each address, and which memory node stands behind it.
//!
//! No traffic passes until it is programmed. While a requester's map changes that requester is
//! stalled, so the caller must not itself depend on the mesh for its code or stack.

mod config;
pub(crate) mod copy;
mod external;
pub(crate) mod format;
mod group;
mod guard;
mod hashed;
mod io;
mod memory;
pub(crate) mod non_hashed;
mod prefetch;
pub(crate) mod rnsam;
mod striping;
mod subregion;

pub use config::{AddressMap, Dram, Hash, Io, Memory, Properties, Stripe, Subregion, Target};
pub(crate) use io::hides_window;

use crate::AddressRange;
use crate::driver::{Plan, Ranges, SamState, Section, Session, config_from_section};
use crate::error::{Error, Setting};
use crate::power::Power;
use hashed::Groups;
use non_hashed::Entry;
use rnsam::Sam;
use striping::Striping;

config_from_section!(AddressMap<'_>);

/// The I/O ranges.
impl Ranges for AddressMap<'_> {
    fn len(&self) -> usize {
        self.io.map_or(0, <[Io]>::len)
    }

    fn get(&self, index: usize) -> Option<AddressRange> {
        Some(self.io?.get(index)?.range.moved_up(self.offset))
    }
}

impl AddressMap<'_> {
    fn groups(&self, session: &Session) -> Result<Option<Groups<'_>>, Error> {
        self.dram.map(|dram| Groups::new(dram, self.offset, session.mesh)).transpose()
    }

    fn names_requesters_tables(&self) -> bool {
        self.dram.is_some() || self.io.is_some() || self.gic.is_some()
    }

    /// Refuses DRAM on a home whose misses would go to a node that is not memory.
    fn check_memory_in_place(&self, session: &mut Session) -> Result<(), Error> {
        let mesh = session.mesh;
        for home in self.dram.unwrap_or_default().iter().flat_map(|dram| dram.homes.of(mesh)) {
            if !memory::is_memory(mesh, Striping::read(session, home).node(0)) {
                return Err(Error::NoMemory { home: home.id() });
            }
        }
        Ok(())
    }

    fn write_homes(&self, session: &mut Session) {
        for home in session.mesh.homes() {
            if let Some(memory) = &self.memory {
                memory.write(session, home);
            }
            if let Some(subregions) = self.subregions {
                subregion::write(session, home, subregions, self.offset);
            }
        }
    }

    fn write_requester(&self, session: &mut Session, sam: &Sam, groups: Option<&Groups>) {
        if let Some(io) = self.io {
            let entry = |slot| {
                io.get(usize::from(slot))
                    .map(|io| Entry::io(io.range.moved_up(self.offset), io.target))
            };
            non_hashed::replace_io(session, sam, io.len() as u16, &entry);
        }
        if let Some(groups) = groups {
            let (count, entries) = (groups.count(), groups.entries_of_first(groups.count()));
            groups.write(
                session,
                sam,
                sam.extent(count, sam.groups()),
                sam.extent(entries, sam.member_slots()),
            );
        }
        if groups.is_some() || self.memory.is_some() {
            prefetch::Sources { groups, memory: self.memory.as_ref() }.write(session, sam);
        }
        if let Some(groups) = groups {
            groups.clear_unused(session, sam);
        }
        if let Some(gic) = self.gic {
            io::write_gic(session, sam, gic.map(|gic| gic.moved_up(self.offset)));
        }
    }
}

impl Section for AddressMap<'_> {
    fn declare<'a>(&'a self, plan: &mut Plan<'a>) {
        plan.repeated = plan.repeated.or(plan.mapped.then_some(Setting::AddressMap));
        plan.mapped = true;
        plan.names_dram = self.dram.is_some();
        plan.io = self.io.map(|_| self as _);
    }

    fn check(&self, session: &mut Session, plan: &Plan) -> Result<(), Error> {
        if !self.names_requesters_tables()
            && self.memory.is_none()
            && self.subregions.is_none()
            && self.power.is_none()
        {
            return Ok(());
        }
        session.require_bring_up(Setting::AddressMap)?;
        rnsam::survey(session);
        let (mesh, groups) = (session.mesh, self.groups(session)?);
        if let Some(groups) = &groups {
            groups.check(session)?;
        }
        if let Some(io) = self.io {
            non_hashed::check(session, plan, self, Setting::Io)?;
            io.iter().try_for_each(|io| io.check_target(mesh, Setting::Io))?;
        }
        if let Some(Some(gic)) = self.gic {
            gic.moved_up(self.offset).check_as_gic(session)?;
        }
        if let Some(subregions) = self.subregions {
            subregion::check(session, subregions, self.offset)?;
        }
        match &self.memory {
            Some(memory) => memory.check(mesh)?,
            None => self.check_memory_in_place(session)?,
        }
        if self.dram.is_none() {
            copy::require_whole(session, copy::HASHED, Setting::Dram)?;
        }
        if self.io.is_none() && plan.remote.is_none() {
            copy::require_whole(session, copy::NON_HASHED, Setting::NonHashedRanges)?;
        }
        if !plan.may_remap {
            guard::keep_live_dram(self, groups.as_ref(), session)?;
            guard::keep_window(self, groups.as_ref(), session)?;
        }
        Ok(())
    }

    fn write(&self, session: &mut Session) {
        let Ok(groups) = self.groups(session) else { return };
        self.write_homes(session);
        if let Some(power) =
            self.power.or(self.dram.filter(|dram| !dram.is_empty()).map(|_| Power::FULL))
        {
            crate::power::reach(session, power.policy());
        }
        // New memory nodes change the prefetch tables, but are no reason to release an empty map.
        let untouched = session.memo.sam_state.get() == Some(SamState::Fresh);
        if self.names_requesters_tables() || self.memory.is_some() && !untouched {
            rnsam::change_each(session, &mut |session, sam| {
                self.write_requester(session, sam, groups.as_ref())
            });
            session.memo.unused_from = session.memo.unused_from.map(|_| Ranges::len(self) as u16);
        }
    }
}
