//! The tests by which the executor learns the state of the mesh, and the parts that stall and release it.
//!
//! A plan keeps the driver's note, so the driver and the executor can each finish a call of the other's
//! that was cut off.

use super::script::{Access, Script, record};
use crate::driver::bringup::sam::note::{NO_NOTE, NOTE, Note};
use crate::driver::bringup::sam::survey::{Stage, blank_entries, flow_fields};
use crate::driver::bringup::sam::{Parts, Sams};
use crate::driver::engine::{Address, Change, Chip};
use crate::hw::mesh::Node;
use crate::hw::regs::hnf::por_hnf_cbusy_limit_ctl;
use crate::hw::regs::rnsam::{rnsam_region_cmp_addr_mask_reg as compare_mask, rnsam_status};
use crate::plan::format::Part;
use crate::plan::step::Action;

/// Records the test for a Non-secure caller. It reads a Secure register that is never really zero,
/// and that no setting can open to Non-secure software.
pub fn record_non_secure_test(chip: &Chip, script: &mut Script) {
    let never_zero = |&sam: &Node| {
        rnsam_status.exists_in(chip.revision())
            && chip.read(sam, rnsam_status).read(rnsam_status::default_target_type) != 0
    };
    let status = chip.sams().next().filter(never_zero).map(|sam| Address::of(sam, rnsam_status));
    let limits = || chip.mesh.homes().next().map(|home| Address::of(home, por_hnf_cbusy_limit_ctl));
    let is_zero = |register| Access::expect(Change { register, mask: u64::MAX, value: 0 });
    script.part(Part::NonSecure).extend(status.or_else(limits).map(is_zero));
}

/// Records the tests for a plan that writes no table. Such a plan runs unless a call has left a note.
pub fn without_tables(chip: &Chip, script: &mut Script) {
    let first = chip.sams().next();
    for part in [Part::Fresh, Part::Unused, Part::CanFinish, Part::NotCutOff] {
        script.part(part).extend(first.map(|sam| Access::expect(no_note(sam))));
    }
}

/// Records the tests, the stalls and the releases for a plan that writes the tables in `parts`.
pub fn around_tables(chip: &Chip, sams: &Sams, parts: Parts, script: &mut Script) {
    let first = sams.first.node;
    let flow = |sam, fields| Access::expect(Change::of(sam, rnsam_status, fields));
    let all_stalled = || chip.sams().map(|sam| flow(sam, rnsam_status::nstall_req.val(0)));
    let tables = |parts, unused| Note::Tables { parts, unused };
    let never_released = note_between(first, tables(Parts::NONE, true), tables(parts, true));

    let blank = chip.sams().flat_map(|sam| blank_entries(chip, sam)).chain([no_note(first)]);
    script.part(Part::Fresh).extend(all_stalled().chain(blank.map(Access::expect)));

    let untouched = blank_entries(chip, first).into_iter().chain([no_note(first)]);
    let untouched = untouched.map(|it| Access::expect(it).unless(never_released));
    script.part(Part::Unused).extend(all_stalled().chain(untouched));

    let ours = Access::expect(note_between(first, tables(Parts::NONE, false), tables(parts, true)));
    let slot = |slot, resized| Note::Slot { slot, resized };
    script.part(Part::CanFinish).push(match parts.contains(Parts::IO) {
        true => ours.unless(note_between(first, slot(0, false), slot(u8::MAX, true))),
        false => ours,
    });

    // The first RN-SAM is stalled just before the note is left, so it alone may be stalled without one.
    let others_live = chip.sams().skip(1).map(|sam| flow(sam, flow_fields(false)));
    script.part(Part::NotCutOff).extend(others_live.chain([Access::expect(no_note(first))]));

    for (stage, used, [stall, release]) in [
        (Stage::Fresh, false, [Part::BeginFirstMap, Part::EndFirstMap]),
        (Stage::Live, true, [Part::Stall, Part::Release]),
    ] {
        let mut facts = sams.clone();
        (facts.stage, facts.used, facts.common_status) = (stage, used, None);
        let note = tables(parts, !used);
        *script.part(stall) = record(|sink| facts.emit_stall(chip, note, sink));
        let read_back = script
            .part(stall)
            .iter()
            .rfind(|it| it.offset_from_root() == first.address(compare_mask.offset()));
        let read_back = read_back.map(|&it| Access { action: Action::Expect, ..it });
        script.part(stall).extend(read_back);
        *script.part(release) = record(|sink| facts.emit_release(chip, parts, sink));
    }
}

fn no_note(first: Node) -> Change {
    Change::of(first, compare_mask, NOTE.val(NO_NOTE))
}

/// Matches any note that has the bits on which `least` and `most` agree.
fn note_between(first: Node, least: Note, most: Note) -> Change {
    let free = NOTE.val(least.encode() ^ most.encode()).value;
    let change = Change::of(first, compare_mask, NOTE.val(least.encode()));
    Change { mask: change.mask & !free, ..change }
}
