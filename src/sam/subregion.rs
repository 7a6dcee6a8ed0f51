//! The ranges that every home sends to a memory node of their own.
//!
//! The first two slots and the rest have different layouts. As in an RN-SAM, slot 0 is the first
//! to be written and the last to be cleared.

use super::format::{Computed, Encoded, Format, check_disjoint, in_place};
use super::{AddressMap, Properties, Subregion};
use crate::driver::{Checked, Session, Tables, named};
use crate::error::Setting;
use crate::regs::hnf::por_hnf_unit_info_1 as info;
use crate::regs::hnf_sam::{
    por_hnf_sam_memregion as early, por_hnf_sam_memregion_end_addr as early_end,
    por_hnf_sam_nonhash_cfg1_memregion as late, por_hnf_sam_nonhash_cfg2_memregion as late_end,
};
use crate::regs::{FieldValue, Revision, Value};
use crate::{AddressRange, Node};

const EARLY_SLOTS: u16 = early.len(Revision::R1);
/// The lane of slot 0 in the registers of memory node properties.
const FIRST_PROPERTY_LANE: u16 = 6;

/// The slots that a home has, and their format.
fn build(value: Value<info::Register>, revision: Revision) -> (u16, Format) {
    let (has_ends, granule) = match revision {
        Revision::R3 => (value.is_set(info::hnsam_rcomp_en), value.read(info::hnsam_rcomp_lsb)),
        _ => (value.is_set(info::hnsam_rcomp_en_r1), value.read(info::hnsam_rcomp_lsb_r1)),
    };
    let slots =
        (value.read(info::hnsam_num_nonhash_regions) as u16).min(EARLY_SLOTS + late.len(revision));
    (slots, Format::new(has_ends, granule, 20))
}

fn range(map: &AddressMap, subregion: Option<&Subregion>) -> Option<AddressRange> {
    map.placed(subregion.map(|it| &it.range))
}

#[inline(never)]
pub(super) fn check(map: &AddressMap, session: &mut Session, subregions: &[Subregion]) -> Checked {
    let ranges = &Computed(subregions.len(), |index| range(map, subregions.get(index)));
    for home in session.mesh.homes() {
        let value = session.read(home, info);
        session.memo.home_build.note(value.get());
        let (slots, format) = build(value, session.revision());
        session.at_most(home, Setting::Subregion, subregions.len() as u32, slots.into())?;
        format.check_all(session, ranges, home.id(), Setting::Subregion)?;
    }
    subregions.iter().try_for_each(|it| it.target.check(session, Setting::Subregion))?;
    check_disjoint(session, ranges, Setting::Subregion)
}

#[inline(never)]
pub(super) fn write(
    map: &AddressMap,
    session: &mut Session,
    &home: &Node,
    subregions: &[Subregion],
) {
    let value = session.memo.home_build.get().map_or_else(|| session.read(home, info), Value::new);
    let (slots, format) = build(value, session.revision());
    let fresh = !session.verifying && session.read(home, early.at(0)).get() == 0;
    let (tables, used) = (&Tables { node: home, fresh }, subregions.len() as u16);
    // Upwards through those in use, and then downwards through the rest.
    for turn in 0..if fresh { used } else { slots } {
        let slot = if turn < used { turn } else { slots - 1 - (turn - used) };
        let subregion = subregions.get(usize::from(slot));
        let encoded = &format.encode(range(map, subregion).as_ref());
        put(session, tables, slot, subregion, encoded, format.has_ends());
    }
}

#[inline(never)]
fn put(
    session: &mut Session,
    tables: &Tables,
    slot: u16,
    subregion: Option<&Subregion>,
    encoded: &Encoded,
    has_ends: bool,
) {
    let (valid, size, base) = (encoded.valid.into(), encoded.size.into(), encoded.base);
    let target = subregion.map_or(0, |it| it.target.id.0.into());
    let last = has_ends.then_some(encoded.last);
    if let Some(index) = slot.checked_sub(EARLY_SLOTS) {
        let word = late::valid.val(valid) + late::tgtid.val(target) + late::size.val(size);
        session.put(tables, late.at(index), word + in_place(late::base_addr, base));
        let properties = named(subregion.and_then(|it| it.target.properties.as_ref()), |it| {
            FieldValue::<late_end::Register>::new(
                (1 << Properties::BITS) - 1,
                late_end::_128b.shift,
                it.packed().into(),
            )
        });
        let end = named(last, |last| in_place(late_end::end_addr, last));
        return session.put(tables, late_end.at(index), properties + end);
    }
    let word = early::valid.val(valid)
        + early::nodeid.val(target)
        + early::size.val(size)
        + in_place(early::base_addr, base);
    if let Some(subregion) = subregion {
        session.put(tables, early.at(slot), word);
        subregion.target.write_properties(session, &tables.node, FIRST_PROPERTY_LANE + slot);
    }
    session.put(
        tables,
        early_end.at(slot),
        named(last, |last| in_place(early_end::end_addr, last)),
    );
    if subregion.is_none() {
        session.put(tables, early.at(slot), word);
    }
}
