//! VMID filters: which requesters a virtual machine's invalidations go to.
//!
//! An operation that matches no filter is broadcast, so an invalid slot is always safe. One that
//! matches several goes to all their targets, so a slot that is missing from such a group is not.

use super::Targets;
use super::targets::WordOffsets;
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Cmn, Session, check_range};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::dn::*;
use crate::hw::regs::{Revision, Value};

/// How many filters a DVM node holds.
pub const FILTER_SLOTS: u16 = por_dn_vmf_ctrl.len(Revision::R1);

/// Sends the invalidations of the virtual machines that it matches to `targets` alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Filter {
    /// The VMID to match.
    pub vmid: u16,
    /// The bits of the VMID that are compared.
    pub mask: u16,
    /// Every requester that may hold one of their translations, and every gateway to a chip that may.
    /// Harvested RN-Fs are left out, and at least one target must remain.
    pub targets: Targets,
}

impl Filter {
    /// A filter for exactly one VMID.
    pub const fn new(vmid: u16, targets: Targets) -> Self {
        Self { vmid, mask: u16::MAX, targets }
    }

    const fn pattern(&self) -> Pattern {
        Pattern { vmid: self.vmid, mask: self.mask }
    }

    /// Checks a change to the targets, which may name only harvested ones.
    fn check_change(&self, session: &Session) -> Result<(), Error> {
        self.targets.check(session)?;
        self.require_target(&self.targets)
    }

    fn check(&self, session: &Session) -> Result<(), Error> {
        self.targets.check(session)?;
        self.require_target(&self.targets.working(session.mesh))
    }

    fn require_target(&self, targets: &Targets) -> Result<(), Error> {
        if targets.is_empty() { Err(Error::NoTargets { vmid: self.vmid }) } else { Ok(()) }
    }
}

/// What a filter matches.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pattern {
    vmid: u16,
    mask: u16,
}

impl Pattern {
    const AT_RESET: Self = Self { vmid: 0, mask: u16::MAX };

    const fn overlaps(self, other: Self) -> bool {
        (self.vmid ^ other.vmid) & self.mask & other.mask == 0
    }

    const fn is_equivalent(self, other: Self) -> bool {
        self.mask == other.mask && self.overlaps(other)
    }
}

/// The offsets of the target vectors of one slot.
pub(crate) fn filter_words(slot: u16, revision: Revision) -> WordOffsets {
    let rnf = |word: u16| Some(por_dn_vmf_rnf.at(4 * slot + word).offset());
    let rnd1 = por_dn_vmf_rnd1.at(slot);
    let rnd1 = rnd1.exists_in(revision).then_some(rnd1.offset());
    [
        rnf(0),
        rnf(1),
        rnf(2),
        rnf(3),
        Some(por_dn_vmf_rnd.at(slot).offset()),
        rnd1,
        Some(por_dn_vmf_cxra.at(slot).offset()),
    ]
}

/// One filter's registers in one DN.
#[derive(Clone, Copy)]
struct Slot {
    dn: Node,
    number: u16,
}

impl Slot {
    fn all(dn: Node) -> impl Iterator<Item = Self> {
        (0..FILTER_SLOTS).map(move |number| Self { dn, number })
    }

    /// The first slot of `dn` that matches what `filter` does.
    fn holding(session: &mut Session, dn: Node, filter: &Filter) -> Result<Self, Error> {
        let found = Self::all(dn).find(|slot| {
            slot.pattern(session).is_some_and(|it| it.is_equivalent(filter.pattern()))
        });
        found.ok_or(Error::NoSuchFilter { node: dn.id(), vmid: filter.vmid, mask: filter.mask })
    }

    fn words(self, session: &Session) -> WordOffsets {
        filter_words(self.number, session.revision())
    }

    /// What it matches, if it is valid.
    fn pattern(self, session: &mut Session) -> Option<Pattern> {
        use por_dn_vmf_ctrl::{mask, valid, vmid};
        let control: Value<_> = session.read(self.dn, por_dn_vmf_ctrl.at(self.number));
        control
            .is_set(valid)
            .then(|| Pattern { vmid: control.read(vmid) as u16, mask: control.read(mask) as u16 })
    }

    fn targets(self, session: &mut Session) -> Targets {
        Targets::read(session, self.dn, self.words(session))
    }

    fn filter(self, session: &mut Session) -> Option<Filter> {
        let Pattern { vmid, mask } = self.pattern(session)?;
        Some(Filter { vmid, mask, targets: self.targets(session) })
    }

    fn set_targets(self, session: &mut Session, targets: &Targets) {
        targets.working(session.mesh).write(session, self.dn, self.words(session));
    }

    /// The pattern spans both halves of its register, so it changes only while the slot is invalid.
    fn fill(self, session: &mut Session, pattern: Option<Pattern>, targets: &Targets) {
        use por_dn_vmf_ctrl::{mask, valid, vmid};
        let control = por_dn_vmf_ctrl.at(self.number);
        if self.pattern(session) != pattern && !session.verifying {
            session.set(self.dn, control, valid.val(0));
        }
        let shown = pattern.unwrap_or(Pattern::AT_RESET);
        session.set(self.dn, control, vmid.val(shown.vmid.into()) + mask.val(shown.mask.into()));
        self.set_targets(session, targets);
        session.barrier();
        session.set(self.dn, control, valid.val(pattern.is_some().into()));
    }
}

/// The filter in one slot of one DN, if it is valid.
pub(crate) fn filter_in(session: &mut Session, dn: Node, number: u16) -> Option<Filter> {
    Slot { dn, number }.filter(session)
}

/// Fails unless the caller reaches the filters of every DN.
pub(super) fn require_access(session: &mut Session) -> Result<(), Error> {
    session.main_dn()?;
    // A control that reads zero is not valid, so its mask is harmless.
    let harmless = por_dn_vmf_ctrl::mask.val(1);
    session
        .mesh
        .all(NodeKind::Dn)
        .try_for_each(|dn| session.require_access(dn, por_dn_vmf_ctrl.at(0), harmless))
}

pub(super) fn check_table(session: &mut Session, filters: &[Filter]) -> Result<(), Error> {
    let (count, most) = (filters.len() as u32, FILTER_SLOTS.into());
    check_range(session.main_dn()?, Setting::Filters, count, 0, most)?;
    for (n, filter) in filters.iter().enumerate() {
        filter.check(session)?;
        if filters.iter().take(n).any(|earlier| earlier.pattern().is_equivalent(filter.pattern())) {
            return Err(Error::Repeated { setting: Setting::Filters, value: filter.vmid });
        }
    }
    Ok(())
}

/// Whether the valid slots of `dn` are exactly `filters`.
// Its two sets stay out of the frame of `apply`.
#[inline(never)]
pub(super) fn table_is(session: &mut Session, dn: Node, filters: &[Filter]) -> bool {
    Slot::all(dn).all(|slot| {
        let filter = filters.get(usize::from(slot.number));
        slot.pattern(session) == filter.map(Filter::pattern)
            && filter.is_none_or(|it| slot.targets(session) == it.targets.working(session.mesh))
    })
}

/// Replaces the table of `dn` without ever targeting fewer than both the old and the new one do.
pub(super) fn write_table(session: &mut Session, dn: Node, filters: &[Filter]) {
    let entries = || Slot::all(dn).map(|slot| (slot, filters.get(usize::from(slot.number))));
    if !session.verifying {
        // While slots change one by one, a VMID may match only some of the filters that it
        // should. So a filter that can share a VMID with another targets everyone meanwhile.
        let everyone = Targets::all(session.mesh);
        for slot in Slot::all(dn) {
            if slot.pattern(session).is_some() {
                everyone.write_members(session, dn, slot.words(session), true);
            }
        }
        for (slot, filter) in entries() {
            let sharing = |it: &Filter| {
                filters.iter().filter(|other| other.pattern().overlaps(it.pattern())).count() > 1
            };
            let targets = filter
                .map_or(&Targets::NONE, |it| if sharing(it) { &everyone } else { &it.targets });
            slot.fill(session, filter.map(Filter::pattern), targets);
        }
    }
    for (slot, filter) in entries() {
        if filter.is_some() || slot.pattern(session).is_some() {
            slot.fill(
                session,
                filter.map(Filter::pattern),
                filter.map_or(&Targets::NONE, |it| &it.targets),
            );
        }
    }
}

/// These calls need only the filter group, which [`Dvm::open_filters`](super::Dvm::open_filters)
/// opens to a Non-secure hypervisor. Each acts on every DN, and has taken effect when it returns.
impl<B: Bus> Cmn<'_, B> {
    /// The filter in `slot`, on which every DN must agree.
    pub fn filter(&mut self, slot: u16) -> Result<Option<Filter>, Error> {
        let session = &mut self.session();
        require_access(session)?;
        let last = u32::from(FILTER_SLOTS) - 1;
        check_range(session.main_dn()?, Setting::Filters, slot.into(), 0, last)?;
        let read = |session: &mut Session, dn| filter_in(session, dn, slot);
        Ok(session.agreed(session.mesh.all(NodeKind::Dn), Setting::Filters, read)?.flatten())
    }

    /// Puts `filter` in the first free slot.
    pub fn add_filter(&mut self, filter: &Filter) -> Result<(), Error> {
        self.in_each_dn(
            &mut |session, dn| {
                filter.check(session)?;
                if Slot::holding(session, dn, filter).is_ok() {
                    return Err(Error::Repeated { setting: Setting::Filters, value: filter.vmid });
                }
                let (node, setting, max) = (dn.id(), Setting::Filters, u32::from(FILTER_SLOTS));
                let full = Error::OutOfRange { node, setting, value: max + 1, min: 0, max };
                Slot::all(dn).find(|slot| slot.pattern(session).is_none()).ok_or(full)
            },
            &mut |session, slot| slot.fill(session, Some(filter.pattern()), &filter.targets),
        )
    }

    /// Removes the filter that has `filter`'s VMID and mask, whatever its targets are now.
    pub fn remove_filter(&mut self, filter: &Filter) -> Result<(), Error> {
        self.in_each_dn(
            &mut |session, dn| Slot::holding(session, dn, filter),
            &mut |session, slot| {
                slot.fill(session, None, &Targets::NONE);
            },
        )
    }

    /// Adds `more.targets` to the filter that has `more`'s VMID and mask. Call it before a vCPU
    /// first runs on one of them.
    pub fn widen_filter(&mut self, more: &Filter) -> Result<(), Error> {
        self.in_each_dn(
            &mut |session, dn| {
                more.check_change(session).and_then(|()| Slot::holding(session, dn, more))
            },
            &mut |session, slot| {
                let working = more.targets.working(session.mesh);
                working.write_members(session, slot.dn, slot.words(session), true);
            },
        )
    }

    /// Takes `fewer.targets` out of the filter that has `fewer`'s VMID and mask. Call it once
    /// their TLBs have been flushed of that VMID. At least one target must remain.
    pub fn narrow_filter(&mut self, fewer: &Filter) -> Result<(), Error> {
        self.in_each_dn(
            &mut |session, dn| {
                fewer.check_change(session)?;
                let slot = Slot::holding(session, dn, fewer)?;
                fewer.require_target(&slot.targets(session).without(&fewer.targets)).map(|()| slot)
            },
            &mut |session, slot| {
                fewer.targets.write_members(session, slot.dn, slot.words(session), false)
            },
        )
    }

    /// Changes the slot that `choose` picks in each DN, unless it fails for any of them.
    fn in_each_dn(
        &mut self,
        choose: &mut dyn FnMut(&mut Session, Node) -> Result<Slot, Error>,
        change: &mut dyn FnMut(&mut Session, Slot),
    ) -> Result<(), Error> {
        let session = &mut self.session();
        require_access(session)?;
        session.mesh.all(NodeKind::Dn).try_for_each(|dn| choose(session, dn).map(drop))?;
        for dn in session.mesh.all(NodeKind::Dn) {
            let slot = choose(session, dn)?;
            change(session, slot);
        }
        session.barrier();
        session.outcome()
    }
}
