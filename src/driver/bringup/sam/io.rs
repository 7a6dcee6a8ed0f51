//! I/O ranges: their targets, the interrupt controller's, and changes at run time.

use super::fit::{Computed, in_place, overlap};
use super::non_hashed::{self, Entries, Entry, IO_HOME};
use super::rnsam::{Sam, change_each, check_each, first_sam};
use super::{AddressMap, Io, holes, whole};
use crate::driver::error::{Error, RangeProblem, Setting};
use crate::driver::old::{Checked, Cmn, Plan, Ranges, SamState, Session};
use crate::hw::bus::Bus;
use crate::hw::decode::Format;
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::gic_mem_region_reg as gic;

const GIC_LARGEST: u8 = 19;

/// The I/O ranges.
impl Ranges for AddressMap<'_> {
    fn len(&self) -> usize {
        self.io.map_or(0, <[Io]>::len)
    }

    fn get(&self, index: usize) -> Option<AddressRange> {
        self.placed(self.io.and_then(|io| io.get(index)).map(|io| &io.range))
    }
}

impl Entries for AddressMap<'_> {
    fn at(&self, slot: u16) -> Entry {
        self.entry(self.io.and_then(|io| io.get(usize::from(slot))))
    }
}

impl AddressMap<'_> {
    fn entry(&self, io: Option<&Io>) -> Entry {
        io.map_or(Entry::EMPTY, |io| Entry::io(io.range.moved_up(self.offset), io.target))
    }

    /// The interrupt controller's range, if it is named.
    pub(super) fn gic_entry(&self) -> Entry {
        self.entry(self.gic.as_ref().and_then(Option::as_ref))
    }
}

pub(super) fn check_target(session: &mut Session, id: NodeId, setting: Setting) -> Checked {
    let is = |kind| session.mesh.find(kind, id).is_some();
    if is(NodeKind::HnI) || is(NodeKind::HnP) {
        Ok(())
    } else {
        session.refuse(Error::NotAnIoHome { setting, id })
    }
}

/// How much of the mesh's own window `range` covers. No window reaches 4 GiB.
pub(crate) fn window_share(session: &Session, range: &AddressRange) -> u32 {
    overlap(range, &session.window()) as u32
}

/// The same, for an entry that must carry none of it anywhere but to the root.
pub(super) fn window_carried(
    session: &mut Session,
    entry: &Entry,
    setting: Setting,
) -> Checked<u32> {
    let bytes = window_share(session, &entry.range);
    if bytes != 0 && entry.target != session.mesh.root().id() {
        refuse_hiding_window(session, setting)?;
    }
    Ok(bytes)
}

pub(crate) fn refuse_hiding_window(session: &mut Session, setting: Setting) -> Checked {
    session.refuse(Error::WouldHideWindow {
        setting,
        window: session.window(),
        root: session.mesh.root().id(),
    })
}

pub(super) fn check_gic(session: &mut Session, Entry { range, target, .. }: &Entry) -> Checked {
    let (setting, node) = (Setting::Gic, session.mesh.root().id());
    check_target(session, *target, setting)?;
    Format::FROM_64_KIB.check(session, range, node, setting)?;
    if range.size > 1 << GIC_LARGEST {
        let problem = RangeProblem::TooLarge(GIC_LARGEST);
        return session.refuse(Error::BadRange { node, setting, range: *range, problem });
    }
    Ok(())
}

pub(super) fn write_gic(session: &mut Session, sam: &Sam, entry: &Entry) {
    let encoded = entry.encode(&Format::FROM_64_KIB);
    let kind = gic::valid.val(entry.valid.into())
        + gic::target_type.val(if entry.valid { IO_HOME.into() } else { 0 })
        + gic::nodeid.val(entry.target.0.into());
    let extent = gic::size.val(encoded.size.into()) + in_place(gic::base_addr, encoded.base);
    session.set(sam.node, gic, kind + extent);
}

/// Each of these checks first, stalls every RN-SAM for the change, and leaves none stalled.
/// Addresses are the system's, with no chip offset added. Nothing may be using those that move.
impl<B: Bus> Cmn<'_, B> {
    /// Adds an I/O range in the first free slot.
    pub fn add_io(&mut self, io: Io) -> Result<(), Error> {
        self.session().attempt(|session| {
            session.begin_bring_up(Setting::Io)?;
            check_target(session, io.target, Setting::Io)?;
            let first = first_sam(session)?;
            let (first, entry) = (&Sam::open(session, first), &Entry::io(io.range, io.target));
            // Finding the range there, or begun, lets a second call finish an interrupted one.
            let begun = |held: &Entry| {
                first.state == SamState::Interrupted
                    && held.valid
                    && !held.is_remote()
                    && held.range.base == io.range.base
            };
            let slot = non_hashed::find(session, first, 0, |held| held == entry || begun(held))
                .or_else(|| non_hashed::find(session, first, 0, |held| !held.valid));
            change(session, first, slot.unwrap_or(first.build.non_hashed_slots()), entry)
        })
    }

    /// Gives the I/O range that starts at `base` a new size.
    pub fn resize_io(&mut self, base: u64, size: u64) -> Result<(), Error> {
        self.change_io(base, |io| Entry::io(AddressRange { base, size }, io.target))
    }

    /// Removes the I/O range that starts at `base`.
    pub fn remove_io(&mut self, base: u64) -> Result<(), Error> {
        self.change_io(base, |_| Entry::EMPTY)
    }

    /// Calls `found` with each I/O range in force, in the order of their slots.
    pub fn io_ranges(&mut self, mut found: impl FnMut(Io)) -> Result<(), Error> {
        self.session().attempt(|session| {
            session.begin_bring_up(Setting::Io)?;
            let first = first_sam(session)?;
            let first = &Sam::open(session, first);
            (0..first.build.non_hashed_slots())
                .filter_map(|slot| read_io(session, first, slot))
                .for_each(&mut found);
            Ok(())
        })
    }

    fn change_io(&mut self, base: u64, new: impl FnOnce(Io) -> Entry) -> Result<(), Error> {
        self.session().attempt(|session| {
            session.begin_bring_up(Setting::Io)?;
            let first = first_sam(session)?;
            let first = &Sam::open(session, first);
            let mut ranges = (0..first.build.non_hashed_slots())
                .filter_map(|slot| Some((slot, read_io(session, first, slot)?)));
            match ranges.find(|(_, io)| io.range.base == base) {
                Some((slot, old)) => change(session, first, slot, &new(old)),
                // A removal that was cut off has emptied the first map's slot, and may have left any stalled.
                None => match whole::stalled_after(session, None) {
                    Some(sam) => session.refuse(Error::HalfProgrammed {
                        node: sam.node.id(),
                        setting: Setting::Io,
                    }),
                    None => session.refuse(Error::NoSuchRange { base }),
                },
            }
        })
    }
}

fn read_io(session: &mut Session, sam: &Sam, slot: u16) -> Option<Io> {
    let entry = non_hashed::read(session, sam, slot);
    (entry.valid && !entry.is_remote()).then_some(Io { range: entry.range, target: entry.target })
}

/// Puts `new` in `slot` of every map, in place of what `first` has there.
fn change(session: &mut Session, first: &Sam, slot: u16, new: &Entry) -> Checked {
    let setting = Setting::Io;
    let fits = |session: &mut Session, sam: &Sam| {
        sam.check_room(session, u32::from(slot.min(sam.build.non_hashed_slots())) + 1)
    };
    fits(session, first)?;
    whole::check(session, &Plan::new(session, false), Some(slot))?;
    let old = &non_hashed::read(session, first, slot);
    if window_carried(session, new, setting)? < window_share(session, &old.range) {
        return refuse_hiding_window(session, setting);
    }
    for other in (0..first.build.non_hashed_slots()).filter(|&other| new.valid && other != slot) {
        let other = non_hashed::read(session, first, other).range;
        if overlap(&other, &new.range) != 0 {
            return session.refuse(Error::Overlap {
                setting,
                first: other.base,
                second: new.range.base,
            });
        }
    }
    let io = &Computed(1, |index| (new.valid && index == 0).then_some(new.range));
    holes::check(&AddressMap::KEEP, session, &Plan { io: Some(io), ..Plan::new(session, false) })?;
    let base = if old.valid { old.range.base } else { new.range.base };
    check_each(session, |session, sam| {
        fits(session, sam)?;
        if new.valid {
            sam.build.non_hashed_format().check(session, &new.range, sam.node.id(), setting)?;
        }
        let held = non_hashed::read(session, sam, slot);
        if held.valid && held.range.base != base && sam.state == SamState::Live {
            let (first, other) = (first.node.id(), sam.node.id());
            return session.refuse(Error::NodesDisagree { setting, first, other });
        }
        Ok(())
    })?;
    change_each(session, |session, sam| match new.valid {
        true => non_hashed::write_one(session, sam, slot, new),
        false => non_hashed::vacate(session, sam, slot, true),
    });
    Ok(())
}
