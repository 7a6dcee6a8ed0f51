//! The system address map: which home serves each address, and which memory node stands behind it.
//!
//! No traffic passes until it is programmed. While a requester's map changes that requester is
//! stalled, so the caller must not itself depend on the mesh for its code or stack.

mod config;
pub(crate) mod copy;
pub(crate) mod fit;
mod group;
mod guard;
mod hashed;
pub(crate) mod holes;
mod io;
mod memory;
pub(crate) mod non_hashed;
mod prefetch;
pub(crate) mod rnsam;
mod striping;
mod subregion;
pub(crate) mod whole;

pub use config::{AddressMap, Dram, Hash, Io, Memory, Properties, Stripe, Subregion, Target};
pub(crate) use io::{refuse_hiding_window, window_share};

use crate::driver::bringup::power::Power;
use crate::driver::error::{Error, Setting};
use crate::driver::old::{
    Checked, LEFT_IN_SESSION, Plan, Ranges, SamState, Section, Session, config_from_section,
};
use crate::hw::decode::Striping;
use crate::hw::range::AddressRange;
use rnsam::Sam;

config_from_section!(AddressMap<'_>);

impl AddressMap<'_> {
    /// Where one of its ranges lies on this chip.
    #[inline(never)]
    fn placed(&self, range: Option<&AddressRange>) -> Option<AddressRange> {
        range.map(|range| range.moved_up(self.offset))
    }

    fn names_requesters_tables(&self) -> bool {
        self.dram.is_some() || self.io.is_some() || self.gic.is_some()
    }

    fn check_tables(&self, session: &mut Session, plan: &Plan) -> Checked {
        if !self.names_requesters_tables()
            && self.memory.is_none()
            && self.subregions.is_none()
            && self.power.is_none()
        {
            return Ok(());
        }
        session.begin_bring_up(Setting::AddressMap)?;
        rnsam::survey(session);
        if self.dram.is_some() {
            hashed::check(self, session)?;
        }
        if let Some(io) = self.io {
            non_hashed::check(session, plan, self, Setting::Io)?;
            io.iter().try_for_each(|io| io::check_target(session, io.target, Setting::Io))?;
        }
        if let Some(Some(_)) = self.gic {
            io::check_gic(session, &self.gic_entry())?;
        }
        if let Some(subregions) = self.subregions {
            subregion::check(self, session, subregions)?;
        }
        match &self.memory {
            Some(memory) => memory.check(session)?,
            None => self.check_memory_in_place(session)?,
        }
        if self.names_requesters_tables() || self.memory.is_some() {
            whole::check(session, plan, None)?;
        }
        if self.dram.is_some() || self.io.is_some() {
            holes::check(self, session, plan)?;
        }
        if !plan.may_remap {
            guard::keep_live_dram(self, session)?;
            guard::keep_window(self, session)?;
        }
        Ok(())
    }

    /// Refuses DRAM on a home whose misses would go to a node that is not memory.
    fn check_memory_in_place(&self, session: &mut Session) -> Checked {
        for dram in self.drams() {
            for home in session.mesh.homes() {
                if dram.homes.contains(session.mesh, home.id()) {
                    let target = Striping::read(session, &home).first();
                    if !memory::is_memory(&session.mesh, target) {
                        return session.refuse(Error::NoMemory { home: home.id() });
                    }
                }
            }
        }
        Ok(())
    }

    fn write_homes(&self, session: &mut Session) {
        for home in session.mesh.homes() {
            if let Some(memory) = &self.memory {
                memory.write(session, &home);
            }
            if let Some(subregions) = self.subregions {
                subregion::write(self, session, &home, subregions);
            }
        }
    }

    fn write_requester(&self, session: &mut Session, sam: &Sam) {
        if let Some(io) = self.io {
            non_hashed::replace_io(session, sam, io.len() as u16, self);
        }
        if self.dram.is_some() {
            let entries = hashed::entries_of_first(session, self.groups());
            let (groups, entries) = (
                sam.extent(self.groups(), sam.build.groups()),
                sam.extent(entries, sam.build.member_slots()),
            );
            hashed::write(self, session, sam, groups, entries);
        }
        if self.dram.is_some() || self.memory.is_some() {
            prefetch::write(self, session, sam);
        }
        if self.dram.is_some() {
            hashed::clear_unused(self, session, sam);
        }
        if self.gic.is_some() {
            io::write_gic(session, sam, &self.gic_entry());
        }
    }
}

impl Section for AddressMap<'_> {
    fn declare<'a>(&'a self, plan: &mut Plan<'a>) {
        plan.repeated = plan.repeated.or(plan.mapped.then_some(Setting::AddressMap));
        plan.mapped = true;
        plan.names_dram = self.dram.is_some();
        plan.names_memory = self.memory.is_some();
        plan.names_gic = self.gic.is_some();
        plan.io = self.io.map(|_| self as _);
    }

    fn check(&self, session: &mut Session, plan: &Plan) -> Result<(), Error> {
        self.check_tables(session, plan).or(LEFT_IN_SESSION)
    }

    fn write(&self, session: &mut Session) {
        self.write_homes(session);
        if let Some(power) =
            self.power.or(self.dram.filter(|dram| !dram.is_empty()).map(|_| Power::FULL))
        {
            crate::driver::bringup::power::reach(session, power.policy());
        }
        // New memory nodes change the prefetch tables, but are no reason to release an empty map.
        let untouched = session.memo.sam_state.get() == Some(SamState::Fresh);
        if self.names_requesters_tables() || self.memory.is_some() && !untouched {
            rnsam::change_each(session, |session, sam| self.write_requester(session, sam));
            session.memo.unused_from = session.memo.unused_from.map(|_| Ranges::len(self) as u16);
        }
    }
}
