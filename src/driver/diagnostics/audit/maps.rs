//! The requesters' address maps.

use super::{Audit, Item, Problem, Subject, Vote, digest, digest_of_table};
use crate::hw::decode::{Flow, Group, Hash, Region, RnSam, Slot, Spread, Target, TargetType};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::{
    gic_mem_region_reg, hashed_target_grp_hash_cntl_reg as hash_control,
    non_hash_mem_region_reg::{self, secure},
    rnsam_status, sys_cache_grp_region,
};
use crate::hw::regs::{Value, alike, reserved_field};
use crate::hw::rules::{MapEntry, MapFault, SamFault, Space, judge_sam, leads_to};

/// Returns the GIC's region and the non-hashed ones, all of which win over the hashed regions.
pub(super) fn non_hashed_regions(sam: &RnSam) -> impl Iterator<Item = (MapEntry, Region)> {
    (0..=sam.build().non_hashed_slots()).filter_map(|n| match n.checked_sub(1) {
        None => Some((MapEntry::Gic, sam.gic()?)),
        Some(slot) => Some((MapEntry::NonHashed(slot), sam.region(slot)?)),
    })
}

/// Returns a digest of everything that decides which member of `group` an address goes to.
fn hash_digest(sam: &RnSam, group: &Group) -> u64 {
    let Spread { hash, cal_bits, cal_from_low_bits, .. } = group.spread;
    let [kind, clusters, entries, striping, interleave] = match hash {
        Hash::PowerOfTwo => [0; 5],
        Hash::NonPowerOfTwo => [1; 5],
        Hash::AxiId => [2; 5],
        Hash::Hierarchical { clusters, entries, striping } => {
            [3, clusters, entries, striping, sam.cluster_interleave(group.number) as u8]
        }
    };
    let how =
        [kind, clusters, entries, striping, interleave, cal_bits, cal_from_low_bits.into(), 0];
    let members = digest(sam.entries(*group).map(|id| id.0.into()));
    digest([members, u64::from_le_bytes(how), sam.hash_mask()])
}

/// Returns what a finding calls the nodes that fit this target type.
fn describe_targets(code: TargetType) -> &'static str {
    match code {
        _ if code.fits(NodeKind::HnF) => "a working HN-F or HN-S",
        _ if code.fits(NodeKind::HnI) => "an HN-I or HN-P",
        _ if code.is_remote() => "a gateway",
        _ => "of any known target type",
    }
}

impl Audit<'_, '_> {
    /// Returns the RN-SAMs whose maps are in use. The other maps may be half written, so they are
    /// not checked.
    pub(super) fn sams_in_use(&self) -> impl Iterator<Item = Node> + Clone {
        self.mesh.all(NodeKind::RnSam).filter(|&node| self.flow(node) == Flow::Mapped)
    }

    fn flow(&self, node: Node) -> Flow {
        Flow::of(self.read(node, rnsam_status))
    }

    /// Flags the RN-SAMs that are stalled or not in use. If no RN-SAM has a region, one finding
    /// says that the mesh is not brought up.
    pub(super) fn check_flows(&self) {
        let is_empty = |node| {
            let read = self.reader(node);
            let sam = RnSam::new(&read);
            non_hashed_regions(&sam).next().is_none() && sam.groups().next().is_none()
        };
        let not_brought_up = self.mesh.all(NodeKind::RnSam).all(is_empty);
        if let Some(first) = self.mesh.all(NodeKind::RnSam).next().filter(|_| not_brought_up) {
            self.flag(first, rnsam_status, Problem::NotBroughtUp);
        }
        for node in self.mesh.all(NodeKind::RnSam) {
            match self.flow(node) {
                Flow::DefaultOnly if !not_brought_up => {
                    self.flag(node, rnsam_status, Problem::MapUnused)
                }
                Flow::Stalled => self.flag(node, rnsam_status, Problem::Stalled),
                _ => {}
            }
        }
    }

    /// Holds each map in use to the rules, and notes which map is typical.
    pub(super) fn check_maps(&self) {
        let space = &self.address_space();
        self.maps.set(self.examine_skipping_twins(self.sams_in_use(), &|node, read| {
            let sam = &RnSam::new(read).without_empty_slots();
            self.check_map(node, sam, space);
            self.check_device_trust(node, sam);
            self.check_prefetch_table(node, sam, read);
            digest_of_table(|visit| self.list_routes(sam, visit))
        }));
    }

    #[inline(never)] // Inlined, its large stack frame would add to those of the other checks.
    fn check_map(&self, node: Node, sam: &RnSam, space: &Space) {
        judge_sam(sam, self.mesh, space, &mut |entry, range, fault| {
            self.flag_entry(node, &entry.slot(sam), entry, range, fault);
        });
    }

    /// Flags the maps that differ from the typical one.
    pub(super) fn compare_maps(&self) {
        let table = &|node, visit: &mut dyn FnMut(_)| {
            self.list_routes(&RnSam::new(&self.reader(node)), visit);
        };
        self.flag_minority(&self.maps.get(), &mut self.sams_in_use(), table);
    }

    /// Passes each range of `sam` to `visit`, with a digest of where the range goes.
    fn list_routes(&self, sam: &RnSam, visit: &mut dyn FnMut(Item)) {
        let compared = sam.compare_mask();
        let mut route = |entry: MapEntry, subject: fn(_) -> _, range: AddressRange, leads_to| {
            let digest = digest([range.base, range.size, compared, leads_to]);
            visit(Item { offset: entry.slot(sam).offset(), subject: subject(range), digest });
        };
        for (entry, Region { range, target, .. }) in non_hashed_regions(sam) {
            let mode =
                if let Target::Ports(group) = target { sam.port_group_mode(group) } else { 0 };
            let nodes = digest(sam.nodes(target).map(|id| id.0.into())) ^ mode;
            // Requesters may leave the chip by different gateways, as long as each forwards the range.
            if sam.nodes(target).all(|id| self.forwards(id, range)) {
                route(entry, Subject::Range, range, 0);
                route(entry, Subject::Exit, range, nodes);
            } else {
                route(entry, Subject::Range, range, nodes);
            }
        }
        for group in sam.groups() {
            let hashing = hash_digest(sam, &group);
            for (index, range) in group.ranges() {
                route(MapEntry::Hashed(index), Subject::Range, range, hashing);
            }
        }
    }

    /// Reports the `fault` that the rules have found in one entry of an RN-SAM.
    fn flag_entry(
        &self,
        node: Node,
        slot: &Slot,
        entry: MapEntry,
        range: AddressRange,
        fault: SamFault,
    ) {
        let word = (slot.read)(slot.offset());
        let code = TargetType(match entry {
            MapEntry::Gic => gic_mem_region_reg::target_type.read(word),
            _ => sys_cache_grp_region::target_type.read(word),
        } as u8);
        let control = hash_control.at(slot.index);
        let problem = match fault {
            SamFault::Range(fault) => return self.flag_range(node, slot, range, fault),
            SamFault::UnsoundHash(entries) => {
                return self.flag(node, control, Problem::UnsoundHash { range, entries });
            }
            SamFault::ClusterBits => {
                return self.flag(node, control, Problem::ClusterBits { range });
            }
            SamFault::NoPortGroup(group) => Problem::NoPortGroup { range, group },
            SamFault::Map(MapFault::Overlap(other)) => Problem::Overlap { range, other },
            SamFault::Map(MapFault::Hidden(other)) => Problem::Covered { range, other },
            SamFault::Map(MapFault::WrongTarget(target)) => {
                Problem::WrongTarget { range, target, wanted: describe_targets(code) }
            }
            SamFault::Map(MapFault::HidesWindow) => match entry {
                MapEntry::Hashed(_) => Problem::WindowHashed { range },
                _ if code.is_remote() => Problem::WindowRemote { range },
                _ => Problem::WindowElsewhere { range, root: self.mesh.root().id() },
            },
        };
        self.flag_at(node, slot.offset(), problem);
    }

    /// Checks that all RN-SAMs in use have the same default target, and a valid one. This is apart
    /// from `check_maps` because the register also names the requester's DN, so reading it there
    /// would keep RN-SAMs of different domains from being twins.
    pub(super) fn check_default_targets(&self) {
        let default = |node| RnSam::new(&self.reader(node)).default_target();
        let vote = Vote::of(&mut self.sams_in_use(), &|node| default(node).0.0.into());
        let Some((other, (usual, _))) = vote.winner().map(|it| (it.id(), default(it))) else {
            return;
        };
        for node in self.sams_in_use() {
            let (target, code) = default(node);
            if target != usual {
                self.flag(node, rnsam_status, Problem::DefaultsDiffer { other });
            }
            if !leads_to(self.mesh, code, target) {
                let wanted = describe_targets(code);
                self.flag(node, rnsam_status, Problem::WrongDefault { target, wanted });
            }
        }
    }

    /// Flags the first region of `sam` whose `secure` field trusts devices, and the first in which
    /// it has the reserved value. Only r3 has that field.
    #[inline(never)] // Inlined, its large stack frame would add to those of the other checks.
    fn check_device_trust(&self, node: Node, sam: &RnSam) {
        const { assert!(alike(secure, sys_cache_grp_region::secure)) };
        // The GIC's region and the groups' second ones have no such field.
        let has_field = |entry: &MapEntry| {
            matches!(entry, MapEntry::NonHashed(_))
                || matches!(entry, MapEntry::Hashed(n) if n % 2 == 0)
        };
        if !self.chip.features().region_trust {
            return;
        }
        let checks: [fn(Value<non_hash_mem_region_reg::Register>) -> Option<Problem>; 2] = [
            |word| (word.read(secure) == 0).then_some(Problem::Trusted),
            |word| reserved_field(word).map(|field| Problem::Reserved { field }),
        ];
        for check in checks {
            let mut slots = MapEntry::all_in(sam).filter(has_field).map(|entry| entry.slot(sam));
            let fault = |slot: Slot| Some((slot.offset(), check(Value::new(slot.entry()?.word))?));
            if let Some((offset, problem)) = slots.find_map(fault) {
                self.flag_at(node, offset, problem);
            }
        }
    }
}
