//! The hashed groups of a requester's address map.

use super::format::{Computed, Encoded, check_disjoint, in_place};
use super::group::Shape;
use super::rnsam::{Sam, check_each};
use super::{Dram, Hash};
use crate::AddressRange;
use crate::driver::{Ranges, Session, check_range, named};
use crate::error::{Error, Setting};
use crate::mesh::{Mesh, Node};
use crate::regs::rnsam::{
    hashed_target_grp_hash_cntl_reg as hash_control,
    hashed_target_grp_secondary_cfg2_reg as second_end, hashed_tgt_grp_cfg2_region as first_end,
    por_rnsam_unit_info as info, sys_cache_group_hn_count as counts,
    sys_cache_grp_cal_mode_reg as cal_mode, sys_cache_grp_hn_nodeid_reg as members,
    sys_cache_grp_region as first_word, sys_cache_grp_secondary_reg as second_word,
};
use crate::regs::root::por_info_global_1;
use crate::regs::{FieldValue, Revision};

const MAX_GROUPS: usize = first_word.len(Revision::R1) as usize;

/// The hashed ranges of a configuration, laid out for one mesh.
pub(super) struct Groups<'a> {
    dram: &'a [Dram<'a>],
    offset: u64,
    shapes: [Shape; MAX_GROUPS],
}

impl<'a> Groups<'a> {
    pub fn new(dram: &'a [Dram<'a>], offset: u64, mesh: Mesh) -> Result<Self, Error> {
        check_range(mesh.root(), Setting::Dram, dram.len() as u32, 0, MAX_GROUPS as u32)?;
        let mut shapes = [Shape::default(); MAX_GROUPS];
        for ((group, dram), shape) in (0..).zip(dram).zip(&mut shapes) {
            *shape = Shape::of(dram, group, mesh)?;
        }
        Ok(Self { dram, offset, shapes })
    }

    /// Each group's range, and then its secondary one.
    pub fn ranges(&self) -> impl Ranges {
        Computed(2 * self.dram.len(), |index| self.range(index as u16 / 2, index % 2 == 1))
    }

    fn range(&self, group: u16, secondary: bool) -> Option<AddressRange> {
        let dram = self.dram.get(usize::from(group))?;
        if secondary { dram.secondary } else { Some(dram.range) }
            .map(|range| range.moved_up(self.offset))
    }

    fn shape(&self, group: u16) -> Shape {
        self.shapes.get(usize::from(group)).copied().unwrap_or_default()
    }

    pub fn count(&self) -> u16 {
        self.dram.len() as u16
    }

    pub fn entries(&self, group: u16) -> u16 {
        self.shape(group).entries.into()
    }

    /// The entries of the first `groups` groups.
    pub fn entries_of_first(&self, groups: u16) -> u16 {
        (0..groups).map(|group| self.entries(group)).sum()
    }

    /// The member table: each group's entries, end to end.
    pub fn listed(&self, mesh: Mesh) -> impl Iterator<Item = Node> {
        self.dram
            .iter()
            .zip(&self.shapes)
            .flat_map(move |(dram, shape)| shape.listed(dram.homes, mesh))
    }

    pub fn check(&self, session: &mut Session) -> Result<(), Error> {
        let (ranges, root) = (self.ranges(), session.mesh.root());
        check_disjoint(Setting::Dram, &ranges)?;
        let compact = por_info_global_1::rnsam_compact_hn_tables_enable;
        if session.revision() == Revision::R3
            && session.read(root, por_info_global_1).is_set(compact)
        {
            return Err(Error::CompactTables);
        }
        check_each(session, &mut |session, sam| {
            check_range(sam.node, Setting::Dram, self.count().into(), 0, sam.groups().into())?;
            check_range(
                sam.node,
                Setting::DramHomes,
                self.entries_of_first(self.count()).into(),
                0,
                sam.member_slots().into(),
            )?;
            // Where later groups start in a table that is not flexible is not established.
            sam.require(
                self.count() <= 1 || sam.info.is_set(info::flexible_targetid_en),
                Setting::SeveralGroups,
            )?;
            for (dram, shape) in self.dram.iter().zip(&self.shapes) {
                match shape.hash(dram) {
                    Hash::PowerOfTwo => {}
                    Hash::NonPowerOfTwo => sam.require(
                        sam.info.is_set(info::htg_np2_hash_en),
                        Setting::NonPowerOfTwoHash,
                    )?,
                    Hash::Hierarchical { .. } => sam.require(
                        sam.info.is_set(info::htg_hier_hash_en),
                        Setting::HierarchicalHash,
                    )?,
                }
            }
            <dyn Ranges>::iter(&ranges).try_for_each(|range| {
                sam.hashed_format().check(session, sam.node, Setting::Dram, range)
            })
        })
    }

    /// Writes the first `groups` groups and `entries` member entries, clearing those not in use.
    /// The first words of the unused groups are left to [`Self::clear_unused`].
    pub fn write(&self, session: &mut Session, sam: &Sam, groups: u16, entries: u16) {
        let (tables, format) = (sam.tables(), sam.hashed_format());
        for group in 0..groups {
            if group < self.count() {
                self.put_first_word(session, sam, group);
            }
            let (first, second) =
                (format.encode(self.range(group, false)), format.encode(self.range(group, true)));
            let valid = second_word::valid.val(self.range(group, true).is_some().into())
                + second_word::target_type.val(0);
            let extent = in_place(second_word::base_addr, second.base)
                + second_word::size.val(second.size.into());
            session.put(tables, second_word.at(group), valid + extent);
            if format.has_ends() {
                session.put(tables, first_end.at(group), in_place(first_end::end_addr, first.last));
                session.put(
                    tables,
                    second_end.at(group),
                    in_place(second_end::end_addr, second.last),
                );
            }
            session.put(
                tables,
                hash_control.at(group),
                self.hash_control(group, session.revision()),
            );
        }
        session.put_lanes(tables, counts, 0..groups, |_, group| {
            counts::num_hn.val(self.entries(group).into())
        });
        session.put_lanes(tables, cal_mode, 0..groups, |_, group| {
            let cal = self.shape(group).cal;
            cal_mode::cal_mode_en.val((cal > 1).into())
                + cal_mode::cal_type.val((cal == 4).into())
                + cal_mode::cal_bit_override.val(0)
        });
        let mut listed = self.listed(session.mesh);
        session.put_lanes(tables, members, 0..entries, |_, _| {
            members::nodeid.val(listed.next().map_or(0, |home| home.id().0.into()))
        });
    }

    /// Clears the first words of the groups that are not in use, the lowest last.
    pub fn clear_unused(&self, session: &mut Session, sam: &Sam) {
        for group in (self.count()..sam.extent(0, sam.groups())).rev() {
            self.put_first_word(session, sam, group);
        }
    }

    fn put_first_word(&self, session: &mut Session, sam: &Sam, group: u16) {
        let range = self.range(group, false);
        let Encoded { base, size, .. } = sam.hashed_format().encode(range);
        let hashed = named((group > 0).then_some(0), |off| first_word::nonhash_reg_en.val(off));
        let kind =
            first_word::valid.val(range.is_some().into()) + first_word::target_type.val(0) + hashed;
        let extent = in_place(first_word::base_addr, base) + first_word::size.val(size.into());
        session.put(sam.tables(), first_word.at(group), kind + extent);
    }

    fn hash_control(&self, group: u16, revision: Revision) -> FieldValue<hash_control::Register> {
        use hash_control::*;
        let hash = self.dram.get(usize::from(group)).map(|dram| self.shape(group).hash(dram));
        let clusters =
            if let Some(Hash::Hierarchical { clusters }) = hash { u16::from(clusters) } else { 0 };
        // Interleaving the clusters every 64 bytes is what r1 does. All ones is the reset value.
        let interleave = (revision == Revision::R3).then_some(if clusters == 0 {
            hier_cluster_mask.mask
        } else {
            0
        });
        axid_hash_en.val(0)
            + tgtid_sel.val(0)
            + nonpowerof2_hash_en.val((hash == Some(Hash::NonPowerOfTwo)).into())
            + hierarchical_hash_en.val((clusters != 0).into())
            + hier_enable_address_striping.val(clusters.checked_ilog2().unwrap_or(0).into())
            + hier_hash_clusters.val(clusters.into())
            + hier_hash_nodes.val(self.entries(group).checked_div(clusters).unwrap_or(0).into())
            + named(interleave, |code| hier_cluster_mask.val(code))
    }
}

/// How many groups it takes to reach the last one that `sam` has in use.
pub(super) fn groups_in_use(session: &mut Session, sam: &Sam) -> u16 {
    let last = (0..sam.extent(0, sam.groups()))
        .rfind(|&group| session.read(sam.node, first_word.at(group)).is_set(first_word::valid));
    last.map_or(0, |group| group + 1)
}

/// Whether any hashed range that `sam` holds overlaps `range`.
pub(super) fn overlaps(session: &mut Session, sam: &Sam, range: AddressRange) -> bool {
    let format = sam.hashed_format();
    (0..sam.extent(0, sam.groups())).any(|group| {
        let first =
            (session.read(sam.node, first_word.at(group)).get(), first_end.at(group).offset());
        let second =
            (session.read(sam.node, second_word.at(group)).get(), second_end.at(group).offset());
        // The secondary registers have these fields where the first ones do.
        [first, second].into_iter().filter(|&(word, _)| first_word::valid.is_set(word)).any(
            |(word, end)| {
                let last = if format.has_ends() {
                    first_end::end_addr.read(session.read_vector(sam.node, end))
                } else {
                    0
                };
                let (base, size) =
                    (first_word::base_addr.read(word), first_word::size.read(word) as u8);
                let held = Encoded {
                    base: base << first_word::base_addr.shift,
                    size,
                    last: last << first_end::end_addr.shift,
                };
                format.decode(held).overlap(range) != 0
            },
        )
    })
}
