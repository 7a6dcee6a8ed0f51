//! The ranges that every home sends to a memory node of their own.
//!
//! The first two slots and the rest have different layouts. As in an RN-SAM, slot 0 is the first
//! to be written and the last to be cleared.

use super::Subregion;
use super::format::{Computed, Encoded, Format, check_disjoint, in_place};
use crate::Node;
use crate::driver::{Ranges, Session, Tables, check_range, named};
use crate::error::{Error, Setting};
use crate::regs::hnf::por_hnf_unit_info_1 as info;
use crate::regs::hnf_sam::{
    por_hnf_sam_memregion as early, por_hnf_sam_memregion_end_addr as early_end,
    por_hnf_sam_nonhash_cfg1_memregion as late, por_hnf_sam_nonhash_cfg2_memregion as late_end,
};
use crate::regs::{Revision, Value};

const EARLY_SLOTS: u16 = early.len(Revision::R1);
/// The lane of slot 0 in the registers of memory node properties.
const FIRST_PROPERTY_LANE: u16 = 6;

/// The slots that a home has, and their format.
fn build(value: Value<info::Register>, revision: Revision) -> (u16, Format) {
    let (has_ends, granule) = match revision {
        Revision::R3 => (info::hnsam_rcomp_en, info::hnsam_rcomp_lsb),
        _ => (info::hnsam_rcomp_en_r1, info::hnsam_rcomp_lsb_r1),
    };
    let slots =
        (value.read(info::hnsam_num_nonhash_regions) as u16).min(EARLY_SLOTS + late.len(revision));
    (slots, Format::new(value.is_set(has_ends), value.read(granule), 20))
}

pub(super) fn check(
    session: &mut Session,
    subregions: &[Subregion],
    offset: u64,
) -> Result<(), Error> {
    let ranges = Computed(subregions.len(), |index| {
        subregions.get(index).map(|it: &Subregion| it.range.moved_up(offset))
    });
    for home in session.mesh.homes() {
        let value = session.read(home, info);
        session.memo.home_build.note(value.get());
        let (slots, format) = build(value, session.revision());
        check_range(home, Setting::Subregion, subregions.len() as u32, 0, slots.into())?;
        <dyn Ranges>::iter(&ranges)
            .try_for_each(|range| format.check(session, home, Setting::Subregion, range))?;
    }
    subregions
        .iter()
        .try_for_each(|subregion| subregion.target.check(session.mesh, Setting::Subregion))?;
    check_disjoint(Setting::Subregion, &ranges)
}

pub(super) fn write(session: &mut Session, home: Node, subregions: &[Subregion], offset: u64) {
    let value = session.memo.home_build.get().map_or_else(|| session.read(home, info), Value::new);
    let (slots, format) = build(value, session.revision());
    let tables = Tables {
        node: home,
        fresh: !session.verifying && session.read(home, early.at(0)).get() == 0,
    };
    let used = subregions.len() as u16;
    for slot in (0..used).chain((used..if tables.fresh { used } else { slots }).rev()) {
        let subregion = subregions.get(usize::from(slot));
        let Encoded { base, size, last } =
            format.encode(subregion.map(|it| it.range.moved_up(offset)));
        let (valid, target, size) = (
            subregion.is_some().into(),
            subregion.map_or(0, |it| it.target.id.0.into()),
            size.into(),
        );
        let last = format.has_ends().then_some(last);
        if let Some(index) = slot.checked_sub(EARLY_SLOTS) {
            let word = late::valid.val(valid) + late::tgtid.val(target) + late::size.val(size);
            session.put(tables, late.at(index), word + in_place(late::base_addr, base));
            let properties = named(subregion.and_then(|it| it.target.properties), |it| {
                it.bits(0..9, late_end::_128b)
            });
            session.put(
                tables,
                late_end.at(index),
                properties + named(last, |last| in_place(late_end::end_addr, last)),
            );
            continue;
        }
        let word = early::valid.val(valid)
            + early::nodeid.val(target)
            + early::size.val(size)
            + in_place(early::base_addr, base);
        if let Some(subregion) = subregion {
            session.put(tables, early.at(slot), word);
            subregion.target.write_properties(session, home, FIRST_PROPERTY_LANE + slot);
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
}
