//! Applying a configuration: every section is checked, and only then is any of them written.

use super::bringup::board::Board;
use super::bringup::cxl::CxlSection;
use super::bringup::link::Links;
use super::bringup::reach::Reach;
use super::bringup::sam::{AddressMap, Guard, Parts, require_finished};
use super::config::{Config, Section};
use super::engine::{Chip, Cmn, Sink};
use super::error::{Error, Setting};
use super::tuning::section::Tuning;
use crate::hw::bus::Bus;

impl<B: Bus> Cmn<'_, B> {
    /// Checks every section of `config`, and only then programs the mesh. Whatever `config` does
    /// not name keeps its value.
    ///
    /// It needs Secure access. It refuses to disturb memory or a link that is in use, or to hide
    /// the mesh's own window; [`Cmn::remap`] does not.
    pub fn apply(&mut self, config: &(impl Config + ?Sized)) -> Result<(), Error> {
        self.apply_as(config, Guard::Driver)
    }

    /// Does what [`Cmn::apply`] does, but may also move or cover DRAM that is in use, take a live
    /// link down, and send the mesh's own window elsewhere.
    ///
    /// # Safety
    ///
    /// Nothing may use an address whose home or memory changes, and no cache may hold one. If the
    /// window moves, this processor must reach it by some other way than the mesh.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn remap(&mut self, config: &(impl Config + ?Sized)) -> Result<(), Error> {
        self.apply_as(config, Guard::Caller)
    }

    /// Reads back everything that `config` names, and fails with the first difference.
    pub fn verify<C: Config + ?Sized>(&mut self, config: &C) -> Result<(), Error> {
        let chip = &self.chip();
        let sections = &BoardSections::check(chip, config)?;
        // These are constants of the type, so an image links at most one of the two branches.
        if C::HAS_LINKS {
            sections.verify::<true>(chip)?;
        } else if C::HAS_MAP {
            sections.verify::<false>(chip)?;
        }
        chip.compare(|sink| emit_tuning(chip, config, sink))
    }

    /// Does the work of `apply` and `remap`, which differ only in their `guard`.
    fn apply_as<C: Config + ?Sized>(&mut self, config: &C, guard: Guard) -> Result<(), Error> {
        let chip = &self.chip();
        let sections = &BoardSections::check(chip, config)?;
        let tuning = &|sink: &dyn Sink| emit_tuning(chip, config, sink);
        // The scope is remembered once the tuning has begun, even if a later step fails.
        let mut scope = chip.state.chip_scope;
        let tune = &mut || {
            scope = sections.reach.chip_scope;
            chip.write(|sink| {
                tuning(sink);
                sink.barrier();
            })
        };
        let outcome = if C::HAS_LINKS && sections.names_board() {
            sections.apply::<true>(chip, guard, tune)
        } else if !C::HAS_LINKS && C::HAS_MAP && sections.names_board() {
            sections.apply::<false>(chip, guard, tune)
        } else {
            require_finished(chip).and_then(|()| tune())
        };
        self.state.chip_scope = scope;
        outcome
    }
}

/// The sections of a configuration that share tables, and so are checked and written together: the
/// address map, the links and CXL memory.
pub struct BoardSections<'a> {
    map: Option<&'a AddressMap<'a>>,
    links: Option<&'a Links<'a>>,
    cxl: Option<&'a dyn CxlSection>,
    reach: Reach,
}

impl<'a> BoardSections<'a> {
    /// Collects them from `config`. It also checks the tuning sections, which need no layout.
    pub fn check(chip: &Chip, config: &'a (impl Config + ?Sized)) -> Result<Self, Error> {
        let mut sections =
            Self { map: None, links: None, cxl: None, reach: Reach::unchanged(chip) };
        config.each_section(&mut |section| sections.add(section))?;
        config.each_section(&mut |section| match section {
            Section::Tuning(tuning) => {
                tuning.check(chip, &sections.reach, &|visit| each_tuning(config, visit))
            }
            _ => Ok(()),
        })?;
        Ok(sections)
    }

    /// Takes note of one section. A second map, table of links, CXL section or set of domains is
    /// refused, because it could contradict the first.
    fn add(&mut self, section: Section<'a>) -> Result<(), Error> {
        let (is_second, setting) = match section {
            Section::Map(map) => (self.map.replace(map).is_some(), Setting::AddressMap),
            Section::Links(links) => {
                self.reach.coherent_links = Some(links.coherent().0);
                (self.links.replace(links).is_some(), Setting::Gateway)
            }
            Section::Cxl(cxl) => (self.cxl.replace(cxl).is_some(), Setting::Cxl),
            Section::Tuning(tuning) => {
                tuning.declare(&mut self.reach);
                (self.reach.new_domains > 1, Setting::Domains)
            }
        };
        if is_second { Err(Error::SectionTwice(setting)) } else { Ok(()) }
    }

    /// Whether the configuration names anything besides tuning.
    pub fn names_board(&self) -> bool {
        let names_something = |map: &AddressMap| map.parts() != Parts::NONE || map.power.is_some();
        self.links.is_some() || self.cxl.is_some() || self.map.is_some_and(names_something)
    }

    /// The bring-up that these sections describe.
    pub fn board<'c, 'm, const LINKED: bool>(
        &'c self,
        chip: &'c Chip<'m>,
        guard: Guard,
    ) -> Board<'c, 'm, LINKED> {
        let map = self.map.unwrap_or(&AddressMap::KEEP);
        Board { chip, map, links: self.links, cxl: self.cxl, reach: &self.reach, guard }
    }

    /// Brings the chip up, calls `tune`, and then starts the links. No other chip therefore sends
    /// requests to this one before it is ready.
    fn apply<const LINKED: bool>(
        &self,
        chip: &Chip,
        guard: Guard,
        tune: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let board = self.board::<LINKED>(chip, guard);
        let sams = &mut board.survey()?;
        let from_reset = sams.are_fresh();
        board.apply(sams)?;
        tune()?;
        if self.reach.new_domains != 0 {
            // Each RN-SAM's status now names its own DN.
            sams.common_status = None;
        }
        board.connect(sams, from_reset)
    }

    /// Compares the mesh with these sections, and fails with the first difference.
    fn verify<const LINKED: bool>(&self, chip: &Chip) -> Result<(), Error> {
        if !self.names_board() {
            return Ok(());
        }
        let board = self.board::<LINKED>(chip, Guard::Caller);
        board.verify(&mut board.survey()?)
    }
}

/// Emits the steps of every tuning section of `config`, in order.
pub fn emit_tuning(chip: &Chip, config: &(impl Config + ?Sized), sink: &dyn Sink) {
    each_tuning(config, &mut |tuning| tuning.emit(chip, sink, &|visit| each_tuning(config, visit)));
}

fn each_tuning(config: &(impl Config + ?Sized), visit: &mut dyn FnMut(&dyn Tuning)) {
    _ = config.each_section(&mut |section| {
        if let Section::Tuning(tuning) = section {
            visit(tuning);
        }
        Ok(())
    });
}
