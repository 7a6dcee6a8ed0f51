//! Applying an address map, links and CXL memory. They share tables, and so are applied together.
//!
//! [`Board::lay_out`] works out what the tables will hold, and checks that. [`Board::apply`] writes
//! them. [`Board::connect`] then starts the links, and maps the ranges behind those that come up.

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

/// The bring-up that a configuration names.
///
/// `LINKED` is false if the configuration's type cannot hold links. The compiler then drops all the
/// code for them.
pub struct Board<'c, 'a, const LINKED: bool> {
    pub chip: &'c Chip<'a>,
    pub map: &'c AddressMap<'c>,
    pub links: Option<&'c Links<'c>>,
    pub cxl: Option<&'c dyn CxlSection>,
    pub reach: &'c Reach,
    pub guard: Guard,
}

impl<'c, 'a, const LINKED: bool> Board<'c, 'a, LINKED> {
    /// The links, if they are named.
    pub fn links(&self) -> Option<&'c Links<'c>> {
        self.links.filter(|_| LINKED)
    }

    /// A layout for [`Self::lay_out`] to fill.
    pub fn empty_layout(&self, sams: &Sams) -> Layout<'c, 'a> {
        let remote = self.links().map(|it| it as &dyn RemoteRanges);
        Layout::new(self.chip, sams, self.map, remote, self.cxl.map(|it| it as &dyn Ranges))
    }

    /// The parts of a bring-up that the board replaces.
    pub fn parts(&self) -> Parts {
        let parts = self.map.parts().with_if(self.cxl.is_some(), Parts::CXL);
        parts.with_if(self.links().is_some(), Parts::GATEWAYS)
    }

    /// Checks that the caller has Secure access, and reads the state of the RN-SAMs.
    pub fn survey(&self) -> Result<Sams, Error> {
        self.chip.require_secure()?;
        Sams::survey(self.chip)
    }

    /// Checks the board, takes outdated links down, powers the homes and writes the tables. The
    /// ranges of links that are not up yet are left for [`Self::connect`].
    // The layout is large. Staying out of line takes it off the stack before the tuning runs.
    #[inline(never)]
    pub fn apply(&self, sams: &mut Sams) -> Result<(), Error> {
        let (chip, layout) = (self.chip, &mut self.empty_layout(sams));
        sams.require_unfinished_within(self.parts())?;
        let mut change = self.check_change(sams, layout)?;
        if let Some((links, facts)) = self.links().zip(change.as_ref())
            && !facts.outdated.is_empty()
        {
            // Withdrawing ranges releases the RN-SAMs, which must not happen while they are half
            // written. They are stalled then, so no request can reach the links anyway.
            if sams.unfinished == Parts::NONE {
                links.withdraw_ranges(chip, sams, facts.outdated)?;
            }
            take_down(chip, &sams.first, facts.outdated)?;
            // The links and their ranges have changed, so the layout is made again.
            change = self.check_change(sams, layout)?;
        }
        // The homes are powered before the stall, so that no requester is held up by that wait.
        chip.write(|sink| self.emit_power(sink))?;
        let Some(facts) = &change else { return Ok(()) };
        sams.change(chip, sams.note_for(self.parts()), &|sams, sink| {
            self.emit(sams, layout, facts, sink)
        })
    }

    /// Brings the links up, unless they are polled, and maps the ranges of those that come up.
    ///
    /// `from_reset` says that this call found the RN-SAMs fresh, so their free slots need no
    /// reading.
    // Staying out of line keeps this table and the layout of `apply` from sharing the stack.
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
    // Staying out of line takes the layout off the stack before the tuning is compared.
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

    /// Fills `layout` with what the tables will hold, and refuses it if it breaks a rule. Returns
    /// what the gateways hold now.
    pub fn lay_out(&self, sams: &Sams, layout: &mut Layout) -> Result<LinkFacts, Error> {
        let chip = self.chip;
        // `in_force` will be the gateways whose ranges stay mapped while the tables change.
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
            // A link's ranges stay only if they are mapped now. But a call that was cut off may
            // have been moving them, and then it is enough that the link is up.
            if !sams.unfinished.intersects(Parts::REMOTE_RANGES) {
                in_force = in_force.intersection(links.mapped_gateways(&layout.non_hashed));
            }
            // New I/O ranges get the first slots, as they would from reset, so the remote ranges
            // make way.
            let kept = if layout.lacks_io() { GatewaySet::NONE } else { in_force };
            links.keep_ranges(&mut layout.non_hashed, kept);
        }
        layout.place_io(sams)?;
        if let Some(links) = self.links() {
            // Every remote range is added here so that it is checked. Those that are not in force
            // are removed again below.
            links.add_ranges(&mut layout.non_hashed, GatewaySet::ALL);
            links.check_room(sams, &layout.non_hashed)?;
        }
        if let Some(cxl) = self.cxl {
            cxl.check(sams, layout, self.links().map_or(GatewaySet::NONE, Links::listed))?;
        }
        // If only links are named, a rule can be broken only at their addresses.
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

    /// Lays the board out, and refuses to disturb what is in use. Returns `None` if the mesh
    /// already holds the layout, so that nothing needs to be stalled or written.
    fn check_change(&self, sams: &Sams, layout: &mut Layout) -> Result<Option<LinkFacts>, Error> {
        let (chip, facts) = (self.chip, self.lay_out(sams, layout)?);
        let emit = &|sams: &Sams, sink: &dyn Sink| self.emit(sams, layout, &facts, sink);
        if facts.outdated.is_empty() && sams.are_current(chip, self.parts(), emit) {
            return Ok(None);
        }
        // Where links are named, `lay_out` has made room for all their ranges.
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

    /// How the links or the CXL section would disturb the `hashed` ranges that are in use. The
    /// addresses in the `holes` go elsewhere already, and so are not in use as DRAM.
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

    /// Emits every table of the board.
    pub fn emit(&self, sams: &Sams, layout: &Layout, facts: &LinkFacts, sink: &dyn Sink) {
        if let Some(links) = self.links() {
            links.emit(self.chip, sams, facts.programmed, sink);
        }
        self.emit_maps(sams, layout, sink);
    }

    /// Emits the address maps and CXL memory, but not the tables that the links need.
    pub fn emit_maps(&self, sams: &Sams, layout: &Layout, sink: &dyn Sink) {
        if let Some(cxl) = self.cxl {
            cxl.emit(self.chip, sink, sams.are_fresh());
        }
        layout.emit(sams, sink);
    }

    /// Emits the homes' power policy. A map that has DRAM but no policy turns the homes fully on.
    pub fn emit_power(&self, sink: &dyn Sink) {
        let has_dram = self.map.dram.is_some_and(|dram| !dram.is_empty());
        if let Some(power) = self.map.power.or(has_dram.then_some(Power::FULL)) {
            emit_policy(self.chip.mesh, power.policy(), sink);
        }
    }
}
