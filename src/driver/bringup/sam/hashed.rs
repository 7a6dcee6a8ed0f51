//! The hashed groups: from the homes of each DRAM range to its table entries, CAL mode and hash.
//!
//! An RN-SAM lists the homes of all groups end to end in its *member table*. In CAL mode, one entry
//! there stands for all the homes on a port.

use super::config::{AddressMap, Dram, Hash};
use super::fit::check_fit;
use super::survey::{Sam, Sams};
use crate::driver::engine::{Chip, Homes, Lane, Tables, at_most, named, one_of, require_built};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::tables::{PRIMARY, SECONDARY};
use crate::hw::decode::{self, Members, SamBuild, Spread};
use crate::hw::mesh::{Mesh, NodeId};
use crate::hw::regs::rnsam::{
    hashed_target_grp_hash_cntl_reg as hash_control, por_rnsam_unit_info as info,
    sys_cache_group_hn_count as counts, sys_cache_grp_cal_mode_reg as cal_mode,
    sys_cache_grp_hn_nodeid_reg as member_table, sys_cache_grp_region as first_word,
    sys_cache_grp_secondary_reg as second_word,
};
use crate::hw::regs::root::por_info_global_1;
use crate::hw::regs::{FieldValue, Revision};
use crate::hw::rules::Ranges;

/// How many groups an RN-SAM can be built with.
const MOST_GROUPS: usize = first_word.len(Revision::R1) as usize;
/// How many entries its member table can be built with, at four to a register.
pub const MOST_ENTRIES: usize = 4 * member_table.len(Revision::R1) as usize;

/// How one group lies in the member table.
#[derive(Clone, Copy)]
pub struct Shape {
    /// How many entries of the member table it takes.
    pub entries: u8,
    /// log2 of the number of homes that each entry stands for. It is 0 outside CAL mode.
    cal_bits: u8,
}

impl Shape {
    const UNUSED: Self = Self { entries: 0, cal_bits: 0 };
}

/// The hashed groups as they will be after this call.
pub struct Groups {
    /// How many there are.
    pub len: u16,
    shapes: [Shape; MOST_GROUPS],
    /// The member table, which holds each group's entries, end to end.
    members: [NodeId; MOST_ENTRIES],
}

impl Groups {
    pub const NONE: Self =
        Self { len: 0, shapes: [Shape::UNUSED; MOST_GROUPS], members: [NodeId(0); MOST_ENTRIES] };

    pub fn shape(&self, group: u16) -> Shape {
        *self.shapes.get(usize::from(group)).unwrap_or(&Shape::UNUSED)
    }

    /// The index of the first entry of `group`. For the group after the last, that is the number of
    /// entries in use.
    pub fn start(&self, group: u16) -> u16 {
        (0..group).map(|earlier| u16::from(self.shape(earlier).entries)).sum()
    }

    /// The home in entry `index` of the member table.
    pub fn entry(&self, index: u16) -> NodeId {
        *self.members.get(usize::from(index)).unwrap_or(&NodeId(0))
    }

    /// The `n`th home of `group`, or `None` after the last. In CAL mode each entry counts for all
    /// the homes on its port.
    pub fn home(&self, group: u16, n: u16) -> Option<NodeId> {
        let Shape { entries, cal_bits } = self.shape(group);
        let (entry, device) = (n >> (cal_bits % 4), n & ((1 << (cal_bits % 4)) - 1));
        (entry < entries.into()).then(|| NodeId(self.entry(self.start(group) + entry).0 | device))
    }

    /// Whether `group` hashes to the home with this ID.
    pub fn holds(&self, group: u16, id: NodeId) -> bool {
        (0..u16::MAX).map_while(|n| self.home(group, n)).any(|home| home == id)
    }

    /// Adds a group after the last, and returns how many entries it has. Entries that do not fit
    /// are counted but not stored, and the caller then refuses the map.
    fn push(&mut self, cal_bits: u8, entries: &mut dyn Iterator<Item = NodeId>) -> u16 {
        let (start, mut count) = (self.start(self.len), 0);
        for id in entries {
            if let Some(member) = self.members.get_mut(usize::from(start + count)) {
                *member = id;
            }
            count += 1;
        }
        if let Some(shape) = self.shapes.get_mut(usize::from(self.len)) {
            *shape = Shape { entries: count as u8, cal_bits };
        }
        self.len += 1;
        count
    }

    /// Reads the groups that `sam` has now, for a call that does not name `dram`. A group that does
    /// not hash to homes counts as empty.
    pub fn observe(&mut self, chip: &Chip, sam: &Sam) {
        self.len = 0;
        sam.decode(chip, |sam| {
            for group in sam.groups().filter(|it| matches!(it.members, Members::Homes(_))) {
                while self.len < group.number.into() {
                    self.push(0, &mut core::iter::empty());
                }
                self.push(group.spread.cal_bits, &mut sam.entries(group));
            }
        });
    }

    /// Works out the groups of `map`, and refuses them if some RN-SAM cannot hold them.
    pub fn lay_out(&mut self, chip: &Chip, sams: &Sams, map: &AddressMap) -> Result<(), Error> {
        let (mesh, drams) = (chip.mesh, map.dram.unwrap_or_default());
        at_most(mesh.root(), Setting::Dram, drams.len() as u32, MOST_GROUPS as u32)?;
        self.len = 0;
        for dram in drams {
            let group = self.len as u8;
            let cal_bits = choose_cal(mesh, dram, group)?;
            let is_entry = |id: &NodeId| cal_bits == 0 || device_number(mesh, *id) == 0;
            let entries = self.push(cal_bits, &mut members(mesh, &dram.homes).filter(is_entry));
            if let Some(Hash::Hierarchical { clusters }) = dram.hash {
                chip.require(chip.features().hierarchical_hash, Setting::HierarchicalHash)?;
                one_of(Setting::HierarchicalHash, clusters.into(), &[2, 4, 8, 16, 32])?;
            }
            let spread = self.spread(dram, group.into());
            let crowded = matches!(spread.hash, decode::Hash::Hierarchical { entries: 33.., .. });
            if entries > u8::MAX.into() || crowded || !spread.is_sound() {
                return Err(Error::UnsuitableHash { group, entries });
            }
        }
        let compact = por_info_global_1::rnsam_compact_hn_tables_enable;
        if chip.features().compact_tables
            && chip.read(mesh.root(), por_info_global_1).is_set(compact)
        {
            return Err(Error::CompactTables);
        }
        sams.check_builds(chip, &mut |sam| self.check_build(chip, sam, map))
    }

    /// Refuses groups that need more room, or another hash or format, than `sam` was built with.
    fn check_build(&self, chip: &Chip, sam: &Sam, map: &AddressMap) -> Result<(), Error> {
        let Sam { node, ref build } = *sam;
        at_most(node, Setting::Dram, self.len.into(), build.groups().into())?;
        at_most(
            node,
            Setting::DramHomes,
            self.start(self.len).into(),
            build.member_slots().into(),
        )?;
        // In a table that is not flexible, nothing establishes where the later groups start.
        let flexible = build.has(info::flexible_targetid_en);
        require_built(node, Setting::SeveralGroups, self.len <= 1 || flexible)?;
        for (group, dram) in (0..self.len).zip(map.dram.unwrap_or_default()) {
            let (setting, built) = match self.spread(dram, group).hash {
                decode::Hash::NonPowerOfTwo => {
                    (Setting::NonPowerOfTwoHash, build.has(info::htg_np2_hash_en))
                }
                decode::Hash::Hierarchical { .. } => {
                    (Setting::HierarchicalHash, build.has(info::htg_hier_hash_en))
                }
                _ => continue,
            };
            require_built(node, setting, built)?;
        }
        check_fit(chip, node, build.hashed_format(), &map.hashed_ranges(), Setting::Dram)
    }

    /// How an address picks one of the entries of `group`, whose settings are `dram`.
    fn spread(&self, dram: &Dram, group: u16) -> Spread {
        let plain = Spread::over(self.shape(group).entries);
        let hash = match dram.hash {
            None => plain.hash,
            Some(Hash::PowerOfTwo) => decode::Hash::PowerOfTwo,
            Some(Hash::NonPowerOfTwo) => decode::Hash::NonPowerOfTwo,
            Some(Hash::Hierarchical { clusters }) => decode::Hash::Hierarchical {
                clusters,
                entries: plain.entries.checked_div(clusters).unwrap_or(0),
                striping: clusters.trailing_zeros() as u8,
            },
        };
        Spread { hash, ..plain }
    }

    /// Emits the first `groups` groups of one RN-SAM, and empties those that `map` lacks.
    ///
    /// `ranges` gives their addresses. To write the map, those are its own. To learn whether the
    /// groups in use would hash as before, they are the ones that the RN-SAM holds.
    pub fn emit(
        &self,
        tables: &Tables,
        build: &SamBuild,
        map: &AddressMap,
        ranges: &dyn Ranges,
        groups: u16,
    ) {
        let format = build.hashed_format();
        for group in 0..groups {
            // Every group but the first can be switched to a single target, which must be off.
            let hashed = named((group > 0).then_some(0), |off| first_word::nonhash_reg_en.val(off));
            let [first, second] = [0, 1].map(|n| ranges.get(2 * usize::from(group) + n));
            tables.range(&PRIMARY, format, group, first, first_word::target_type.val(0) + hashed);
            tables.range(&SECONDARY, format, group, second, second_word::target_type.val(0));
            let dram = map.dram.unwrap_or_default().get(usize::from(group));
            let hash = dram.map_or(decode::Hash::PowerOfTwo, |it| self.spread(it, group).hash);
            let (register, fields) = (hash_control.at(group), hash_fields(hash, tables.revision));
            match dram {
                Some(_) => tables.set(register, fields),
                None => tables.tidy(register, fields),
            }
        }
        let used = |index, len, fields: Lane| if index < len { fields } else { Lane::Unused };
        tables.lanes(counts, groups, &|group| {
            used(group, self.len, counts::num_hn.val(self.shape(group).entries.into()).into())
        });
        tables.lanes(cal_mode, groups, &|group| {
            let cal_bits = self.shape(group).cal_bits;
            let fields = cal_mode::cal_mode_en.val((cal_bits != 0).into())
                + cal_mode::cal_type.val((cal_bits == 2).into())
                + cal_mode::cal_bit_override.val(0);
            used(group, self.len, fields.into())
        });
        let entries = self.start(groups.min(self.len));
        tables.lanes(member_table, build.member_slots(), &|index| {
            used(index, entries, member_table::nodeid.val(self.entry(index).0.into()).into())
        });
    }
}

/// The fields of a group's hash control that choose `hash`.
fn hash_fields(hash: decode::Hash, revision: Revision) -> FieldValue<hash_control::Register> {
    use hash_control::*;
    let (clusters, entries, striping) = match hash {
        decode::Hash::Hierarchical { clusters, entries, striping } => (clusters, entries, striping),
        _ => (0, 0, 0),
    };
    // Code 0 interleaves the clusters every 64 bytes, as r1 always does. A group without clusters
    // gets the reset value, which is all ones.
    let interleave = if clusters == 0 { hier_cluster_mask.mask } else { 0 };
    axid_hash_en.val(0)
        + tgtid_sel.val(0)
        + nonpowerof2_hash_en.val((hash == decode::Hash::NonPowerOfTwo).into())
        + hierarchical_hash_en.val((clusters != 0).into())
        + hier_enable_address_striping.val(striping.into())
        + hier_hash_clusters.val(clusters.into())
        + hier_hash_nodes.val(entries.into())
        + named(revision.features().cluster_interleave.then_some(interleave), |code| {
            hier_cluster_mask.val(code)
        })
}

/// Checks the homes of `dram`, and returns log2 of how many homes each table entry will stand for.
///
/// CAL mode needs every port that has a member to have the same members: devices 0 and 1, or
/// devices 0 to 3.
fn choose_cal(mesh: Mesh, dram: &Dram, group: u8) -> Result<u8, Error> {
    dram.homes.check(mesh)?;
    // Count the members that are device 0, 1, 2 and 3 of their ports, and note any whose port's
    // device 0 is no member.
    let (mut devices, mut lacks_first) = ([0u16; 4], false);
    for id in members(mesh, &dram.homes) {
        if let Homes::List(ids) = dram.homes
            && ids.iter().filter(|&&other| other == id).count() > 1
        {
            return Err(Error::RepeatedNode { setting: Setting::DramHomes, id });
        }
        let device = device_number(mesh, id);
        let head = NodeId(id.0 - device);
        lacks_first |= mesh.home(head).is_none() || !dram.homes.contains(mesh, head);
        devices[usize::from(device % 4)] += 1;
    }
    let [first, second, third, fourth] = devices;
    let possible = match (third, fourth) {
        _ if lacks_first || first != second => 0,
        (0, 0) => 1,
        _ if third == first && fourth == first => 2,
        _ => 0,
    };
    match dram.cal {
        Some(false) => Ok(0),
        Some(true) if possible == 0 => {
            Err(Error::IncompleteCal { group, homes: first + second + third + fourth })
        }
        _ => Ok(possible),
    }
}

/// The working homes among `homes`: in the order of its list if it has one, or else by logical ID.
fn members(mesh: Mesh, homes: &Homes) -> impl Iterator<Item = NodeId> {
    let listed = if let Homes::List(ids) = homes { Some(*ids) } else { None };
    let candidate = move |index: usize| match listed {
        Some(ids) => ids.get(index).copied(),
        None => mesh.built_homes().get(index).map(|home| home.id()),
    };
    (0..usize::MAX)
        .map_while(candidate)
        .filter(move |&id| mesh.home(id).is_some() && homes.contains(mesh, id))
}

/// A home's number among the devices on its port.
fn device_number(mesh: Mesh, home: NodeId) -> u16 {
    mesh.locate(home).map_or(0, |location| location.device.into())
}
