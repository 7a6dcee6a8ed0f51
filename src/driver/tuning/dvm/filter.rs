//! Changing the VMID filters while invalidations are under way.
//!
//! An operation goes to the targets of every filter that it matches, and to everyone if it matches
//! none. So too many targets are always safe. But a filter that is missing for a moment is not,
//! because the operation may still match another filter that has fewer targets.

use super::vectors::{TargetList, check_targets, decode_dn};
use crate::driver::engine::{Action, Change, Chip, Cmn, Sink, at_most};
use crate::driver::error::{Error, Setting};
use crate::hw::bus::Bus;
use crate::hw::decode::dvm::{FILTER_SLOTS, Filter, Pattern, Targets, filter_words};
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::FieldValue;
use crate::hw::regs::dn::por_dn_vmf_ctrl::{mask, valid, vmid};
use crate::hw::regs::dn::{por_dn_aux_ctl, por_dn_vmf_ctrl};

/// The registers of one filter in one DN, with the sink that takes the steps for them.
#[derive(Clone, Copy)]
struct FilterSlot<'a> {
    mesh: Mesh<'a>,
    sink: &'a dyn Sink,
    dn: Node,
    number: u16,
}

impl<'a> FilterSlot<'a> {
    /// Gives the step that changes the slot's VMID, mask or valid bit. `step` is the kind of step.
    fn set_control(
        self,
        step: fn(Change) -> Action,
        fields: FieldValue<por_dn_vmf_ctrl::Register>,
    ) {
        self.sink.take(&step(Change::of(self.dn, por_dn_vmf_ctrl.at(self.number), fields)));
    }

    fn targets(self, step: fn(Change) -> Action) -> TargetList<'a> {
        let offsets = filter_words(self.number, self.mesh.revision());
        TargetList { sink: self.sink, dn: self.dn, offsets, step }
    }

    /// Puts `filter` into the slot, and makes it valid last. The VMID is written before the mask,
    /// so that a slot which matches every VMID never stops matching the new one.
    fn fill(self, filter: &Filter) {
        self.set_control(Action::Set, vmid.val(filter.vmid.into()));
        self.set_control(Action::Set, mask.val(filter.mask.into()));
        self.targets(Action::Set).replace(&filter.targets.working(self.mesh));
        self.sink.barrier();
        self.set_control(Action::Set, valid.val(1));
    }

    /// Returns the slot to its state after reset.
    fn empty(self) {
        self.set_control(Action::Set, valid.val(0));
        self.sink.barrier();
        self.targets(Action::Incidental).replace(&Targets::NONE);
        // The VMID and mask go last, so that a removal which is cut off can find the slot again.
        self.set_control(Action::Incidental, vmid.val(0) + mask.val(u16::MAX.into()));
    }

    /// Makes the slot send every VMID to everyone. No operation loses a target on the way.
    fn catch_all(self) {
        self.targets(Action::Incidental).add(&Targets::all(self.mesh));
        self.sink.barrier();
        self.set_control(Action::Incidental, mask.val(0));
        self.set_control(Action::Incidental, valid.val(1));
        self.sink.barrier();
    }
}

/// Finds the first valid slot of `dn` that matches the same VMIDs as `filter`.
fn find_slot(chip: &Chip, dn: Node, filter: &Filter) -> Option<u16> {
    let found = decode_dn(chip, dn);
    (0..FILTER_SLOTS)
        .find(|&slot| found.pattern(slot).is_some_and(|it| it.is_equivalent(filter.pattern())))
}

/// Finds a slot of `dn` that a cut-off call left invalid, but with the VMID and mask of `filter`
/// still in it.
fn find_half_removed(chip: &Chip, dn: Node, filter: &Filter) -> Option<u16> {
    let found = decode_dn(chip, dn);
    (0..FILTER_SLOTS).find(|&slot| {
        let (pattern, _) = found.control(slot);
        pattern.is_equivalent(filter.pattern())
            && (pattern != Pattern::AT_RESET || !found.targets(slot).is_empty())
    })
}

fn no_such_filter(dn: Node, filter: &Filter) -> Error {
    Error::NoSuchFilter { node: dn.id(), vmid: filter.vmid, mask: filter.mask }
}

fn repeated(filter: &Filter) -> Error {
    Error::Repeated { setting: Setting::Filters, value: filter.vmid }
}

/// Refuses a filter that has no working target.
fn require_target(chip: &Chip, filter: &Filter) -> Result<(), Error> {
    filter.reaches_anyone(chip.mesh).then_some(()).ok_or(Error::NoTargets { vmid: filter.vmid })
}

/// Checks the targets that are to be added to a filter or taken from it. There must be some, but
/// they may all be harvested.
fn check_named_targets(chip: &Chip, change: &Filter) -> Result<(), Error> {
    check_targets(chip, &change.targets)?;
    if change.targets.is_empty() { Err(Error::NoTargets { vmid: change.vmid }) } else { Ok(()) }
}

/// Fails unless the caller reaches the filters of every DN.
fn require_access(chip: &Chip) -> Result<(), Error> {
    chip.main_dn()?;
    // The probe sets a mask bit only in a slot that reads zero. Such a slot is not valid, so that
    // is harmless.
    let mut dns = chip.mesh.all(NodeKind::Dn);
    dns.try_for_each(|dn| chip.require_access(dn, por_dn_vmf_ctrl.at(0), mask.val(1)))
}

/// Refuses a table that is too long, has a bad target or the same filter twice, or would have no
/// effect because a DN has its filters turned off.
pub(super) fn check_table(chip: &Chip, filters: &[Filter]) -> Result<(), Error> {
    at_most(chip.main_dn()?, Setting::Filters, filters.len() as u32, FILTER_SLOTS.into())?;
    for (n, filter) in filters.iter().enumerate() {
        check_targets(chip, &filter.targets)?;
        require_target(chip, filter)?;
        if filters.iter().take(n).any(|earlier| earlier.pattern().is_equivalent(filter.pattern())) {
            return Err(repeated(filter));
        }
    }
    let mut dns = chip.mesh.all(NodeKind::Dn).filter(|_| !filters.is_empty());
    let off = dns.find(|&dn| chip.read(dn, por_dn_aux_ctl).is_set(por_dn_aux_ctl::disable_vmf));
    off.map_or(Ok(()), |dn| Err(Error::FiltersOff { node: dn.id() }))
}

/// Replaces the table of `dn`, unless it is in force already.
///
/// While the other slots change, slot 0 sends every VMID to everyone, so that no operation loses a
/// target. Slot 0 gets its own filter last.
pub(super) fn emit_table(chip: &Chip, sink: &dyn Sink, dn: Node, filters: &[Filter]) {
    let found = decode_dn(chip, dn);
    let wanted = |number| filters.get(usize::from(number));
    let in_force = |number| match wanted(number) {
        Some(filter) => {
            found.pattern(number) == Some(filter.pattern())
                && found.targets(number) == filter.targets.working(chip.mesh)
        }
        None => found.control(number) == (Pattern::AT_RESET, false),
    };
    if (0..FILTER_SLOTS).all(in_force) {
        return;
    }
    let slot = |number| FilterSlot { mesh: chip.mesh, sink, dn, number };
    slot(0).catch_all();
    for number in (1..FILTER_SLOTS).chain([0]) {
        sink.barrier();
        match wanted(number) {
            Some(filter) => slot(number).fill(filter),
            None => slot(number).empty(),
        }
    }
}

/// Applies `change` to the slot that `choose` picks in each DN. If `choose` fails for any DN,
/// nothing is written. `choose` picks no slot in a DN that a cut-off call has already changed.
fn change_in_each_dn(
    chip: &Chip,
    choose: &dyn Fn(Node) -> Result<Option<u16>, Error>,
    change: &dyn Fn(FilterSlot),
) -> Result<(), Error> {
    let dns = chip.mesh.all(NodeKind::Dn);
    dns.clone().try_for_each(|dn| choose(dn).map(drop))?;
    chip.write(|sink| {
        for dn in dns {
            if let Ok(Some(number)) = choose(dn) {
                change(FilterSlot { mesh: chip.mesh, sink, dn, number });
            }
        }
        sink.barrier();
    })
}

/// These calls touch only the filters' registers, which
/// [`Dvm::open_filters`](crate::dvm::Dvm::open_filters) opens to a Non-secure hypervisor. Each call
/// acts on every DN, and has taken effect when it returns.
impl<B: Bus> Cmn<'_, B> {
    /// Returns the filter in `slot`, and fails if the DNs disagree on it.
    pub fn filter(&mut self, slot: u16) -> Result<Option<Filter>, Error> {
        let chip = &self.chip();
        require_access(chip)?;
        at_most(chip.main_dn()?, Setting::Filters, slot.into(), u32::from(FILTER_SLOTS) - 1)?;
        let read = |dn| decode_dn(chip, dn).filter(slot);
        Ok(chip.agreed(chip.mesh.all(NodeKind::Dn), Setting::Filters, read)?.flatten())
    }

    /// Puts `filter` in the first free slot, unless it is there already with the same targets.
    pub fn add_filter(&mut self, filter: &Filter) -> Result<(), Error> {
        let chip = &self.chip();
        require_access(chip)?;
        check_targets(chip, &filter.targets)?;
        require_target(chip, filter)?;
        let free_slot = |dn| {
            let found = decode_dn(chip, dn);
            if let Some(slot) = find_slot(chip, dn, filter) {
                let same = found.targets(slot) == filter.targets.working(chip.mesh);
                return if same { Ok(None) } else { Err(repeated(filter)) };
            }
            let free = (0..FILTER_SLOTS).find(|&slot| found.pattern(slot).is_none());
            let needed = u32::from(free.unwrap_or(FILTER_SLOTS)) + 1;
            at_most(dn, Setting::Filters, needed, FILTER_SLOTS.into()).map(|()| free)
        };
        change_in_each_dn(chip, &free_slot, &|slot| slot.fill(filter))
    }

    /// Removes the filter that has `filter`'s VMID and mask, whatever its targets are now.
    pub fn remove_filter(&mut self, filter: &Filter) -> Result<(), Error> {
        let chip = &self.chip();
        require_access(chip)?;
        let choose =
            |dn| find_slot(chip, dn, filter).or_else(|| find_half_removed(chip, dn, filter));
        if chip.mesh.all(NodeKind::Dn).find_map(choose).is_none() {
            return Err(no_such_filter(chip.main_dn()?, filter));
        }
        change_in_each_dn(chip, &|dn| Ok(choose(dn)), &|slot| slot.empty())
    }

    /// Adds `more.targets` to the filter that has `more`'s VMID and mask. Call it before a vCPU
    /// first runs on one of them.
    pub fn widen_filter(&mut self, more: &Filter) -> Result<(), Error> {
        let chip = &self.chip();
        let working = more.targets.working(chip.mesh);
        change_targets(chip, more, &|_, _| Ok(()), &|slot| slot.targets(Action::Set).add(&working))
    }

    /// Takes `fewer.targets` out of the filter that has `fewer`'s VMID and mask. Call it once
    /// their TLBs have been flushed of that VMID. At least one target must remain.
    pub fn narrow_filter(&mut self, fewer: &Filter) -> Result<(), Error> {
        let chip = &self.chip();
        let keeps_a_target = |dn, slot| {
            let targets = decode_dn(chip, dn).targets(slot).without(&fewer.targets);
            require_target(chip, &Filter { targets, ..*fewer })
        };
        change_targets(chip, fewer, &keeps_a_target, &|slot| {
            slot.targets(Action::Set).remove(&fewer.targets)
        })
    }
}

/// Applies `change` to the filter that has the VMID and mask of `named`. Every DN must hold that
/// filter, and `check` must accept its slot.
fn change_targets(
    chip: &Chip,
    named: &Filter,
    check: &dyn Fn(Node, u16) -> Result<(), Error>,
    change: &dyn Fn(FilterSlot),
) -> Result<(), Error> {
    require_access(chip)?;
    check_named_targets(chip, named)?;
    let choose = |dn| {
        let slot = find_slot(chip, dn, named).ok_or(no_such_filter(dn, named))?;
        check(dn, slot).map(|()| Some(slot))
    };
    change_in_each_dn(chip, &choose, change)
}
