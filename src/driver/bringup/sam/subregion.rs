//! The ranges that every home sends to a memory node of their own.
//!
//! The first two slots and the rest have different layouts. As in an RN-SAM, slot 0 is the first
//! to be written and the last to be cleared.

use super::fit::{Computed, check_disjoint, in_place};
use super::{AddressMap, Properties, Subregion};
use crate::driver::error::Setting;
use crate::driver::old::{Checked, Session, Tables, named};
use crate::hw::decode::{Encoded, HomeBuild};
use crate::hw::mesh::{Node, NodeId};
use crate::hw::range::AddressRange;
use crate::hw::regs::hnf::por_hnf_unit_info_1 as info;
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_memregion as early, por_hnf_sam_memregion_end_addr as early_end,
    por_hnf_sam_nonhash_cfg1_memregion as late, por_hnf_sam_nonhash_cfg2_memregion as late_end,
};
use crate::hw::regs::{FieldValue, Value};

/// The lane of slot 0 in the registers of memory node properties.
const FIRST_PROPERTY_LANE: u16 = 6;

fn range(map: &AddressMap, subregion: Option<&Subregion>) -> Option<AddressRange> {
    map.placed(subregion.map(|it| &it.range))
}

pub(super) fn check(map: &AddressMap, session: &mut Session, subregions: &[Subregion]) -> Checked {
    let ranges = &Computed(subregions.len(), |index| range(map, subregions.get(index)));
    for home in session.mesh.homes() {
        let value = session.read(home, info);
        session.memo.home_build.note(value.get());
        let build = HomeBuild { info: value, revision: session.revision() };
        let (slots, format) = (build.subregions(), build.format());
        session.at_most(home, Setting::Subregion, subregions.len() as u32, slots.into())?;
        format.check_all(session, ranges, home.id(), Setting::Subregion)?;
    }
    subregions.iter().try_for_each(|it| it.target.check(session, Setting::Subregion))?;
    check_disjoint(session, ranges, Setting::Subregion)
}

pub(super) fn write(
    map: &AddressMap,
    session: &mut Session,
    &home: &Node,
    subregions: &[Subregion],
) {
    let value = session.memo.home_build.get().map_or_else(|| session.read(home, info), Value::new);
    let build = HomeBuild { info: value, revision: session.revision() };
    let (slots, format) = (build.subregions(), build.format());
    let fresh = !session.verifying && session.read(home, early.at(0)).get() == 0;
    let (tables, used) = (Tables::new(home, fresh), subregions.len() as u16);
    // Upwards through those in use, and then downwards through the rest.
    for turn in 0..if fresh { used } else { slots } {
        let slot = if turn < used { turn } else { slots - 1 - (turn - used) };
        let subregion = subregions.get(usize::from(slot));
        let encoded = &format.encode(range(map, subregion).as_ref());
        match slot.checked_sub(HomeBuild::EARLY_SLOTS) {
            Some(index) => put_late(session, tables, index, subregion, encoded, format.has_ends()),
            // Its first word is the first to be filled, and the last to be emptied.
            None => {
                if let Some(subregion) = subregion {
                    put_early_word(session, tables, slot, subregion.target.id, encoded);
                    subregion.target.write_properties(session, &home, FIRST_PROPERTY_LANE + slot);
                }
                if format.has_ends() {
                    session.put(
                        tables,
                        early_end.at(slot),
                        in_place(early_end::end_addr, encoded.last),
                    );
                }
                if subregion.is_none() {
                    put_early_word(session, tables, slot, NodeId(0), encoded);
                }
            }
        }
    }
}

fn put_early_word(
    session: &mut Session,
    tables: Tables,
    slot: u16,
    target: NodeId,
    encoded: &Encoded,
) {
    let kind = early::valid.val(encoded.valid.into()) + early::nodeid.val(target.0.into());
    let extent = early::size.val(encoded.size.into()) + in_place(early::base_addr, encoded.base);
    session.put(tables, early.at(slot), kind + extent);
}

fn put_late(
    session: &mut Session,
    tables: Tables,
    index: u16,
    subregion: Option<&Subregion>,
    encoded: &Encoded,
    has_ends: bool,
) {
    let kind = late::valid.val(encoded.valid.into())
        + late::tgtid.val(subregion.map_or(0, |it| it.target.id.0.into()));
    let extent = late::size.val(encoded.size.into()) + in_place(late::base_addr, encoded.base);
    session.put(tables, late.at(index), kind + extent);
    let properties = named(subregion.and_then(|it| it.target.properties.as_ref()), |it| {
        FieldValue::<late_end::Register>::new(
            (1 << Properties::BITS) - 1,
            late_end::_128b.shift,
            it.packed().into(),
        )
    });
    let end = named(has_ends.then_some(encoded.last), |last| in_place(late_end::end_addr, last));
    session.put(tables, late_end.at(index), properties + end);
}
