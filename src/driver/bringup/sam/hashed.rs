//! The hashed groups of a requester's address map.

use super::fit::{Computed, check_disjoint, in_place};
use super::group::Listed;
use super::rnsam::{Sam, check_each};
use super::{AddressMap, Dram, Hash};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Session, Shape, Shapes, named};
use crate::hw::decode::Encoded;
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::{
    hashed_target_grp_hash_cntl_reg as hash_control,
    hashed_target_grp_secondary_cfg2_reg as second_end, hashed_tgt_grp_cfg2_region as first_end,
    por_rnsam_unit_info as info, sys_cache_group_hn_count as counts,
    sys_cache_grp_cal_mode_reg as cal_mode, sys_cache_grp_hn_nodeid_reg as members,
    sys_cache_grp_region as first_word, sys_cache_grp_secondary_reg as second_word,
};
use crate::hw::regs::root::por_info_global_1;
use crate::hw::regs::{Revision, alike};

impl<'a> AddressMap<'a> {
    pub(super) fn drams(&self) -> &'a [Dram<'a>] {
        self.dram.unwrap_or_default()
    }

    pub(super) fn groups(&self) -> u16 {
        self.drams().len() as u16
    }

    /// Each group's range, and then its secondary one.
    pub(super) fn hashed_range(&self, index: usize) -> Option<AddressRange> {
        let dram = self.drams().get(index / 2);
        self.placed(dram.and_then(|dram| {
            if index % 2 == 1 { dram.secondary.as_ref() } else { Some(&dram.range) }
        }))
    }
}

/// How many such ranges there will be: the map's if it names them, and otherwise those in `sam`.
pub(super) fn ranges_after(map: &AddressMap, sam: &Sam) -> u16 {
    2 * if map.dram.is_some() { map.groups() } else { sam.extent(0, sam.build.groups()) }
}

/// One of those.
pub(super) fn range_after(
    map: &AddressMap,
    session: &mut Session,
    sam: &Sam,
    index: u16,
) -> Option<AddressRange> {
    if map.dram.is_some() {
        map.hashed_range(index.into())
    } else {
        read_range(session, sam, index)
    }
}

fn read_range(session: &mut Session, sam: &Sam, index: u16) -> Option<AddressRange> {
    const { assert!(alike(first_word::valid, second_word::valid)) };
    let (word, end) = match index % 2 {
        0 => (first_word.at(index / 2).offset(), first_end.at(index / 2).offset()),
        _ => (second_word.at(index / 2).offset(), second_end.at(index / 2).offset()),
    };
    let word = session.read_vector(sam.node, word);
    first_word::valid
        .is_set(word)
        .then(|| sam.read_range(session, &sam.build.hashed_format(), end, word))
}

pub(super) fn shape(session: &Session, group: u16) -> Shape {
    session.memo.shapes.get(group.into())
}

/// The entries of the first `groups` groups.
pub(super) fn entries_of_first(session: &Session, groups: u16) -> u16 {
    (0..groups).map(|group| u16::from(shape(session, group).entries)).sum()
}

/// Also works out the groups' shapes, for the rest of the call.
pub(super) fn check(map: &AddressMap, session: &mut Session) -> Checked {
    let drams = map.drams();
    session.mesh_at_most(Setting::Dram, drams.len() as u32, Shapes::CAPACITY)?;
    for (group, dram) in drams.iter().enumerate() {
        let shape = Shape::of(session, dram, group as u8)?;
        session.memo.shapes.set(group, shape);
    }
    let ranges = &Computed(2 * drams.len(), |index| map.hashed_range(index));
    check_disjoint(session, ranges, Setting::Dram)?;
    let compact = por_info_global_1::rnsam_compact_hn_tables_enable;
    if session.revision() == Revision::R3
        && session.read(session.mesh.root(), por_info_global_1).is_set(compact)
    {
        return session.refuse(Error::CompactTables);
    }
    check_each(session, |session, sam| {
        let (node, entries) = (sam.node, entries_of_first(session, map.groups()));
        session.at_most(node, Setting::Dram, map.groups().into(), sam.build.groups().into())?;
        session.at_most(
            node,
            Setting::DramHomes,
            entries.into(),
            sam.build.member_slots().into(),
        )?;
        // Where later groups start in a table that is not flexible is not established.
        let flexible = sam.build.has(info::flexible_targetid_en);
        sam.require(session, map.groups() <= 1 || flexible, Setting::SeveralGroups)?;
        for (group, dram) in drams.iter().enumerate() {
            let (built, setting) = match shape(session, group as u16).hash(dram) {
                Hash::PowerOfTwo => continue,
                Hash::NonPowerOfTwo => {
                    (sam.build.has(info::htg_np2_hash_en), Setting::NonPowerOfTwoHash)
                }
                Hash::Hierarchical { .. } => {
                    (sam.build.has(info::htg_hier_hash_en), Setting::HierarchicalHash)
                }
            };
            sam.require(session, built, setting)?;
        }
        sam.build.hashed_format().check_all(session, ranges, node.id(), Setting::Dram)
    })
}

/// Writes the first `groups` groups and `entries` member entries, clearing those not in use.
/// The first words of the unused groups are left to [`clear_unused`].
pub(super) fn write(map: &AddressMap, session: &mut Session, sam: &Sam, groups: u16, entries: u16) {
    for group in 0..groups {
        if group < map.groups() {
            put_first_word(map, session, sam, group);
        }
        put_other_bounds(map, session, sam, group);
        put_hash_control(map, session, sam, group);
    }
    session.put_lanes(sam.tables(), counts, 0..groups, |session, group| {
        counts::num_hn.val(shape(session, group).entries.into())
    });
    session.put_lanes(sam.tables(), cal_mode, 0..groups, |session, group| {
        let cal = shape(session, group).cal;
        cal_mode::cal_mode_en.val((cal > 1).into())
            + cal_mode::cal_type.val((cal == 4).into())
            + cal_mode::cal_bit_override.val(0)
    });
    let mut listed = Listed::default();
    session.put_lanes(sam.tables(), members, 0..entries, |session, _| {
        members::nodeid.val(listed.next(session, map.drams()).map_or(0, |home| home.id().0.into()))
    });
}

/// Clears the first words of the groups that are not in use, the lowest last.
pub(super) fn clear_unused(map: &AddressMap, session: &mut Session, sam: &Sam) {
    for group in (map.groups()..sam.extent(0, sam.build.groups())).rev() {
        put_first_word(map, session, sam, group);
    }
}

fn encode(map: &AddressMap, sam: &Sam, index: u16) -> Encoded {
    sam.build.hashed_format().encode(map.hashed_range(index.into()).as_ref())
}

fn put_first_word(map: &AddressMap, session: &mut Session, sam: &Sam, group: u16) {
    let Encoded { valid, base, size, .. } = encode(map, sam, 2 * group);
    let hashed = named((group > 0).then_some(0), |off| first_word::nonhash_reg_en.val(off));
    let kind = first_word::valid.val(valid.into()) + first_word::target_type.val(0) + hashed;
    let extent = in_place(first_word::base_addr, base) + first_word::size.val(size.into());
    session.put(sam.tables(), first_word.at(group), kind + extent);
}

fn put_other_bounds(map: &AddressMap, session: &mut Session, sam: &Sam, group: u16) {
    let (first, second) = (encode(map, sam, 2 * group), encode(map, sam, 2 * group + 1));
    let kind = second_word::valid.val(second.valid.into()) + second_word::target_type.val(0);
    let extent =
        in_place(second_word::base_addr, second.base) + second_word::size.val(second.size.into());
    session.put(sam.tables(), second_word.at(group), kind + extent);
    if sam.build.hashed_format().has_ends() {
        session.put(sam.tables(), first_end.at(group), in_place(first_end::end_addr, first.last));
        session.put(
            sam.tables(),
            second_end.at(group),
            in_place(second_end::end_addr, second.last),
        );
    }
}

fn put_hash_control(map: &AddressMap, session: &mut Session, sam: &Sam, group: u16) {
    use hash_control::*;
    let shape = shape(session, group);
    let hash =
        map.drams().get(usize::from(group)).map_or(Hash::PowerOfTwo, |dram| shape.hash(dram));
    let clusters = if let Hash::Hierarchical { clusters } = hash { clusters } else { 0 };
    // Interleaving the clusters every 64 bytes is what r1 does. All ones is the reset value.
    let interleave = if clusters == 0 { hier_cluster_mask.mask } else { 0 };
    let fields = axid_hash_en.val(0)
        + tgtid_sel.val(0)
        + nonpowerof2_hash_en.val(matches!(hash, Hash::NonPowerOfTwo).into())
        + hierarchical_hash_en.val((clusters != 0).into())
        + hier_enable_address_striping.val(clusters.checked_ilog2().unwrap_or(0).into())
        + hier_hash_clusters.val(clusters.into())
        + hier_hash_nodes.val(shape.entries.checked_div(clusters).unwrap_or(0).into())
        + named((session.revision() == Revision::R3).then_some(interleave), |code| {
            hier_cluster_mask.val(code)
        });
    session.put(sam.tables(), hash_control.at(group), fields);
}

/// How many groups it takes to reach the last one that `sam` has in use.
pub(super) fn groups_in_use(session: &mut Session, sam: &Sam) -> u16 {
    let last = (0..sam.extent(0, sam.build.groups()))
        .rfind(|&group| session.read(sam.node, first_word.at(group)).is_set(first_word::valid));
    last.map_or(0, |group| group + 1)
}
