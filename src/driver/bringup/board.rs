//! Applying an address map, a table of gateways and CXL memory, which share tables and so go together.

use super::cxl::CxlSection;
use super::link::{GatewaySet, LinkFacts, Links, take_down};
use super::power::{Power, emit_policy};
use super::reach::Reach;
use super::sam::{
    AddressMap, Guard, Layout, Parts, RemoteRanges, Sams, first_to_cover_dram, require_memory_kept,
};
use crate::driver::engine::{Chip, Sink};
use crate::driver::error::{Disruption, Error, Setting};
use crate::hw::range::AddressRange;
use crate::hw::rules::{Computed, Ranges};

/// The bring-up that a configuration names. Where `LINKED` is false it has no table of gateways,
/// and firmware links none of their code.
pub struct Board<'c, 'a, const LINKED: bool> {
    pub chip: &'c Chip<'a>,
    pub map: &'c AddressMap<'c>,
    pub links: Option<&'c Links<'c>>,
    pub cxl: Option<&'c dyn CxlSection>,
    pub reach: &'c Reach,
    pub guard: Guard,
}

impl<'c, 'a, const LINKED: bool> Board<'c, 'a, LINKED> {
    /// The table of gateways, if there is one.
    pub fn links(&self) -> Option<&'c Links<'c>> {
        self.links.filter(|_| LINKED)
    }

    pub fn empty_layout(&self, sams: &Sams) -> Layout<'c, 'a> {
        let remote = self.links().map(|it| it as &dyn RemoteRanges);
        Layout::new(self.chip, sams, self.map, remote, self.cxl.map(|it| it as &dyn Ranges))
    }

    pub fn parts(&self) -> Parts {
        let parts = self.map.parts().with_if(self.cxl.is_some(), Parts::CXL);
        parts.with_if(self.links().is_some(), Parts::GATEWAYS)
    }

    /// Observes the RN-SAMs, once it is clear that this caller can bring the mesh up.
    pub fn survey(&self) -> Result<Sams, Error> {
        self.chip.require_secure()?;
        Sams::survey(self.chip)
    }

    /// Checks the board, and then writes all of it but the remote ranges of links that are down.
    // Out of line, so that the layout has left the stack before the other sections run.
    #[inline(never)]
    pub fn apply(&self, sams: &mut Sams) -> Result<(), Error> {
        let (chip, layout) = (self.chip, &mut self.empty_layout(sams));
        sams.require_unfinished_within(self.parts())?;
        let mut change = self.check_change(sams, layout)?;
        if let Some((links, facts)) = self.links().zip(change.as_ref())
            && !facts.outdated.is_empty()
        {
            // Maps that are half written stay stalled, so no request can follow their ranges.
            if sams.unfinished == Parts::NONE {
                links.withdraw_ranges(chip, sams, facts.outdated)?;
            }
            take_down(chip, &sams.first, facts.outdated)?;
            change = self.check_change(sams, layout)?;
        }
        // Before the stall, so that no requester waits while the homes do.
        chip.write(|sink| self.emit_power(sink))?;
        let Some(facts) = &change else { return Ok(()) };
        sams.change(chip, sams.note_for(self.parts()), &|sams, sink| {
            self.emit(sams, layout, facts, sink)
        })
    }

    /// Brings the links up, unless they are polled, and enters the ranges of those that come up.
    /// `from_reset` says that this call found the RN-SAMs fresh.
    // Out of line for the same reason.
    #[inline(never)]
    pub fn connect(&self, sams: &mut Sams, from_reset: bool) -> Result<(), Error> {
        let Some(links) = self.links().filter(|links| !links.polled) else { return Ok(()) };
        let (chip, table) = (self.chip, &mut links.empty_table(self.chip, sams));
        let outcome = links.bring_up(chip, links.listed());
        links.lay_out_ranges(sams, table, links.up(chip));
        if table.is_touched() {
            table.new_slots_are_fresh = from_reset;
            table.write(sams, sams.note_for(Parts::REMOTE_RANGES))?;
        }
        outcome
    }

    /// Fails with the first register that is not as [`Self::apply`] and [`Self::connect`] leave it.
    // Out of line for the same reason.
    #[inline(never)]
    pub fn verify(&self, sams: &mut Sams) -> Result<(), Error> {
        let (chip, layout) = (self.chip, &mut self.empty_layout(sams));
        sams.assume_unfinished(self.parts());
        let facts = &self.lay_out(sams, layout)?;
        sams.verify(chip, self.parts(), &|sams, sink| self.emit(sams, layout, facts, sink))?;
        chip.compare(|sink| self.emit_power(sink))?;
        let Some(links) = self.links().filter(|links| !links.polled) else { return Ok(()) };
        links.verify_up(chip)?;
        let table = &mut layout.non_hashed;
        links.add_ranges(table, GatewaySet::ALL);
        sams.verify(chip, Parts::NONE, &|sams, sink| table.emit_all(sams, sink))
    }

    /// Works out what the tables will hold, and refuses it if it breaks a rule.
    pub fn lay_out(&self, sams: &Sams, layout: &mut Layout) -> Result<LinkFacts, Error> {
        let chip = self.chip;
        let (mut facts, mut in_force) = (LinkFacts::NONE, GatewaySet::NONE);
        layout.non_hashed.observe(sams);
        if let Some(links) = self.links() {
            links.check(chip, sams, self.reach)?;
            facts = LinkFacts::observe(chip, sams, links, &layout.non_hashed);
            if let Some(cxl) = self.cxl {
                facts.programmed = facts.programmed.without(cxl.gateways());
            }
            if !links.listed().union(facts.programmed).is_empty() {
                links.check_snoop_table(chip)?;
            }
            in_force = links.up(chip);
            // A call that was cut off may have been moving the range of a link that is up.
            if !sams.unfinished.intersects(Parts::REMOTE_RANGES) {
                in_force = in_force.intersection(links.mapped_gateways(&layout.non_hashed));
            }
            // New I/O ranges get the first slots, as they would from reset.
            let kept = if layout.lacks_io() { GatewaySet::NONE } else { in_force };
            links.keep_ranges(&mut layout.non_hashed, kept);
        }
        layout.place_io(sams)?;
        // Every remote range is checked, but each is entered only once its link is up.
        if let Some(links) = self.links() {
            links.add_ranges(&mut layout.non_hashed, GatewaySet::ALL);
            links.check_room(sams, &layout.non_hashed)?;
        }
        if let Some(cxl) = self.cxl {
            cxl.check(sams, layout, self.links().map_or(GatewaySet::NONE, Links::listed))?;
        }
        let changed = match self.links() {
            Some(links) if self.map.parts() == Parts::NONE => links.span(),
            _ => AddressRange::ALL,
        };
        layout.complete(sams, changed, self.guard.window(chip))?;
        if let Some(links) = self.links() {
            links.keep_ranges(&mut layout.non_hashed, in_force);
        }
        layout.non_hashed.sweep_if_needed(sams, self.parts());
        Ok(facts)
    }

    /// Lays the board out, and refuses to disturb what is in use. There is no change to make if
    /// the mesh is as the board has it.
    fn check_change(&self, sams: &Sams, layout: &mut Layout) -> Result<Option<LinkFacts>, Error> {
        let (chip, facts) = (self.chip, self.lay_out(sams, layout)?);
        let emit = &|sams: &Sams, sink: &dyn Sink| self.emit(sams, layout, &facts, sink);
        if facts.outdated.is_empty() && sams.are_current(chip, self.parts(), emit) {
            return Ok(None);
        }
        if self.map.io.is_some() && self.links().is_none() {
            layout.non_hashed.check_reserved(sams)?;
        }
        if self.guard == Guard::Driver {
            require_memory_kept(sams, layout, &|hashed, holes| {
                self.disruption_beside_map(&facts, hashed, holes)
            })?;
            if let Some(gateway) = facts.outdated_in_use.first() {
                return Err(Error::WouldRemap(Disruption::Link { gateway }));
            }
        }
        layout.non_hashed.check_sweep(sams, self.parts())?;
        Ok(Some(facts))
    }

    /// The section beside the address map, if any, that would move an address of the `hashed`
    /// ranges. Those in the `holes` are not in use as memory.
    fn disruption_beside_map(
        &self,
        facts: &LinkFacts,
        hashed: &dyn Ranges,
        holes: &dyn Ranges,
    ) -> Option<Disruption> {
        if let Some(links) = self.links() {
            let new = &Computed(links.count().into(), |n| links.new_block(self.chip, n as u8));
            if let Some(base) = first_to_cover_dram(new, hashed, holes) {
                return Some(Disruption::Covered { setting: Setting::Gateway, base });
            }
            if let Some(gateway) = facts.rewritten_cxl_gateway(self.chip, hashed) {
                return Some(Disruption::CxlGateway { gateway });
            }
        }
        let home = self.cxl?.changed_home(self.chip, hashed)?;
        Some(Disruption::Home { setting: Setting::Cxl, home })
    }

    pub fn emit(&self, sams: &Sams, layout: &Layout, facts: &LinkFacts, sink: &dyn Sink) {
        if let Some(links) = self.links() {
            links.emit(self.chip, sams, facts.programmed, sink);
        }
        self.emit_maps(sams, layout, sink);
    }

    /// States all but the table of gateways.
    pub fn emit_maps(&self, sams: &Sams, layout: &Layout, sink: &dyn Sink) {
        if let Some(cxl) = self.cxl {
            cxl.emit(self.chip, sink, sams.are_fresh());
        }
        layout.emit(sams, sink);
    }

    pub fn emit_power(&self, sink: &dyn Sink) {
        let has_dram = self.map.dram.is_some_and(|dram| !dram.is_empty());
        if let Some(power) = self.map.power.or(has_dram.then_some(Power::FULL)) {
            emit_policy(self.chip.mesh, power.policy(), sink);
        }
    }
}
