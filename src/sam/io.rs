//! I/O ranges: their targets, the interrupt controller's, and changes at run time.

use super::format::{Format, in_place};
use super::non_hashed::{self, Entry, IO_HOME};
use super::rnsam::{Sam, change_each, check_each};
use super::{Io, copy};
use crate::driver::{SamState, Session};
use crate::error::{Error, RangeProblem, Setting};
use crate::mesh::{Mesh, NodeKind};
use crate::regs::rnsam::gic_mem_region_reg as gic;
use crate::{AddressRange, Bus, Cmn};

const GIC_FORMAT: Format = Format::Size { unit: 16 };
const GIC_LARGEST: u8 = 19;

impl Io {
    pub(super) const fn moved_up(self, offset: u64) -> Self {
        Self { range: self.range.moved_up(offset), ..self }
    }

    pub(super) fn check_target(&self, mesh: Mesh, setting: Setting) -> Result<(), Error> {
        let home =
            mesh.find(NodeKind::HnI, self.target).or_else(|| mesh.find(NodeKind::HnP, self.target));
        home.map(drop).ok_or(Error::NotAnIoHome { setting, id: self.target })
    }

    /// How much of the mesh's own window the range carries to the root. It must take none elsewhere.
    pub(super) fn window_share(&self, session: &Session, setting: Setting) -> Result<u64, Error> {
        match self.range.overlap(session.window()) {
            1.. if self.target != session.mesh.root().id() => Err(hides_window(session, setting)),
            bytes => Ok(bytes),
        }
    }

    pub(super) fn check_as_gic(&self, session: &mut Session) -> Result<(), Error> {
        let (setting, root) = (Setting::Gic, session.mesh.root());
        self.check_target(session.mesh, setting)?;
        GIC_FORMAT.check(session, root, setting, self.range)?;
        let too_large = Error::BadRange {
            node: root.id(),
            setting,
            range: self.range,
            problem: RangeProblem::TooLarge(GIC_LARGEST),
        };
        if self.range.size > 1 << GIC_LARGEST { Err(too_large) } else { Ok(()) }
    }
}

pub(crate) fn hides_window(session: &Session, setting: Setting) -> Error {
    Error::WouldHideWindow { setting, window: session.window(), root: session.mesh.root().id() }
}

pub(super) fn write_gic(session: &mut Session, sam: &Sam, range: Option<Io>) {
    let encoded = GIC_FORMAT.encode(range.map(|io| io.range));
    let (valid, target_type, target) =
        range.map_or((0, 0, 0), |io| (1, IO_HOME.into(), io.target.0.into()));
    let kind = gic::valid.val(valid) + gic::target_type.val(target_type) + gic::nodeid.val(target);
    session.set(
        sam.node,
        gic,
        kind + gic::size.val(encoded.size.into()) + in_place(gic::base_addr, encoded.base),
    );
}

/// Each of these checks first, stalls every RN-SAM for the change, and leaves none stalled.
/// Addresses are the system's, with no chip offset added. Nothing may be using those that move.
impl<B: Bus> Cmn<'_, B> {
    /// Adds an I/O range in the first free slot.
    pub fn add_io(&mut self, io: Io) -> Result<(), Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::Io)?;
        io.check_target(session.mesh, Setting::Io)?;
        let first = Sam::first(session)?;
        // Finding the range already there lets a second call finish an interrupted one.
        let slot = non_hashed::find(session, &first, 0, &|entry| {
            entry == Some(Entry::io(io.range, io.target))
        })
        .or_else(|| non_hashed::find(session, &first, 0, &|entry| entry.is_none()));
        change(session, &first, slot.unwrap_or(first.non_hashed_slots()), Some(io))
    }

    /// Gives the I/O range that starts at `base` a new size.
    pub fn resize_io(&mut self, base: u64, size: u64) -> Result<(), Error> {
        self.change_io(base, |io| Some(Io { range: AddressRange { base, size }, ..io }))
    }

    /// Removes the I/O range that starts at `base`.
    pub fn remove_io(&mut self, base: u64) -> Result<(), Error> {
        self.change_io(base, |_| None)
    }

    /// Calls `found` with each I/O range in force, in the order of their slots.
    pub fn io_ranges(&mut self, mut found: impl FnMut(Io)) -> Result<(), Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::Io)?;
        let first = Sam::first(session)?;
        (0..first.non_hashed_slots())
            .filter_map(|slot| read_io(session, &first, slot))
            .for_each(&mut found);
        Ok(())
    }

    fn change_io(&mut self, base: u64, new: impl FnOnce(Io) -> Option<Io>) -> Result<(), Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::Io)?;
        let first = Sam::first(session)?;
        let mut ranges = (0..first.non_hashed_slots())
            .filter_map(|slot| Some((slot, read_io(session, &first, slot)?)));
        let (slot, old) =
            ranges.find(|(_, io)| io.range.base == base).ok_or(Error::NoSuchRange { base })?;
        change(session, &first, slot, new(old))
    }
}

pub(super) fn read_io(session: &mut Session, sam: &Sam, slot: u16) -> Option<Io> {
    let entry = non_hashed::read(session, sam, slot).filter(|entry| !entry.is_remote())?;
    Some(Io { range: entry.range, target: entry.target })
}

/// Puts `new` in `slot` of every map, in place of what `first` has there.
fn change(session: &mut Session, first: &Sam, slot: u16, new: Option<Io>) -> Result<(), Error> {
    let (setting, entry) = (Setting::Io, new.map(|io| Entry::io(io.range, io.target)));
    let fits = |sam: &Sam| if slot < sam.non_hashed_slots() { Ok(()) } else { Err(sam.full()) };
    fits(first)?;
    copy::require_whole(session, copy::HASHED, Setting::Dram)?;
    let old = non_hashed::read(session, first, slot);
    let kept = new.map_or(Ok(0), |io| io.window_share(session, setting))?;
    if kept < old.map_or(0, |old| old.range.overlap(session.window())) {
        return Err(hides_window(session, setting));
    }
    if let Some(Io { range, .. }) = new {
        for other in (0..first.non_hashed_slots()).filter(|&other| other != slot) {
            if let Some(other) = non_hashed::read(session, first, other)
                .filter(|other| other.range.overlap(range) != 0)
            {
                return Err(Error::Overlap {
                    setting,
                    first: other.range.base,
                    second: range.base,
                });
            }
        }
    }
    check_each(session, &mut |session, sam| {
        fits(sam)?;
        new.map_or(Ok(()), |io| {
            sam.non_hashed_format().check(session, sam.node, setting, io.range)
        })?;
        let base = |entry: Option<Entry>| entry.map(|entry| entry.range.base);
        match base(non_hashed::read(session, sam, slot)) {
            held @ Some(_) if held != base(old.or(entry)) && sam.state == SamState::Live => {
                Err(Error::NodesDisagree { setting, first: first.node.id(), other: sam.node.id() })
            }
            _ => Ok(()),
        }
    })?;
    change_each(session, &mut |session, sam| match entry {
        Some(_) => non_hashed::write(session, sam, slot..slot + 1, &|_| entry),
        None => non_hashed::vacate(session, sam, slot, true),
    });
    session.outcome()
}
