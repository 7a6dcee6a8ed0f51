//! The address maps and the power of the homes that requests are sent to.

use super::{Audit, Item, Problem, Subject, Vote, digest, digest_of_table};
use crate::driver::bringup::power::keeps_coherency;
use crate::hw::decode::{Group, HomeSam, RnSam, Striping, Target, TargetType};
use crate::hw::mesh::{Node, NodeId};
use crate::hw::range::AddressRange;
use crate::hw::regs::hnf::por_hnf_ppu_pwsr;
use crate::hw::regs::hnf_sam::por_hnf_sam_control as control;
use crate::hw::regs::rnsam::sys_cache_grp_region;
use crate::hw::rules::{Computed, HomeFault, HomeMap, Ranges, is_memory, leads_to, unequal_shares};

/// What a finding calls the nodes to which a home may send its misses.
const MEMORY: &str = "a memory node or a gateway to CXL memory";

/// Returns the ranges that `map` sends to `home`: first those of its hashed groups, and then the
/// non-hashed ones. `direct` has a bit for each non-hashed slot that leads to some home, which
/// spares reading the other slots.
fn ranges_sent_to(map: &RnSam, home: NodeId, direct: u64) -> impl Ranges {
    let is_member = |group: &Group| map.has_member(group, home);
    let groups =
        map.groups().filter(is_member).fold(0_u32, |bits, it| bits | 1 << (it.number % 32));
    let hashed = 2 * map.build().groups();
    Computed((hashed + map.build().non_hashed_slots()).into(), move |index| {
        let index = index as u16;
        let range = match index.checked_sub(hashed) {
            None if groups >> (index / 2 % 32) & 1 == 0 => None,
            None => map.hashed_slot(index).range(),
            Some(slot) if direct >> (slot % 64) & 1 == 0 => None,
            Some(slot) => {
                map.region(slot).filter(|it| it.target == Target::Node(home)).map(|it| it.range)
            }
        };
        // A region that ends before it starts is empty, and has a finding of its own.
        range.filter(|range| range.size != 0)
    })
}

fn stripe_digest(stripe: Striping) -> u64 {
    let Striping { nodes, ways, top_bits: [low, middle, high], invert, shift } = stripe.trimmed();
    digest(nodes.map(|id| id.0.into()))
        ^ u64::from_le_bytes([ways, low, middle, high, invert.into(), shift, 0, 0])
}

impl Audit<'_, '_> {
    /// Checks the power and the map of each home to which `map` sends any address.
    pub(super) fn check_homes(&self, map: &RnSam) {
        let direct = map.regions().filter(|region| self.mesh.home(region.node).is_some());
        let direct = direct.fold(0, |slots, region| slots | 1 << (region.slot % 64));
        for home in self.mesh.homes() {
            let dram: &dyn Ranges = &ranges_sent_to(map, home.id(), direct);
            if dram.overlapping(AddressRange::ALL, dram.slots()).is_none() {
                continue;
            }
            if !keeps_coherency(self.read(home, por_hnf_ppu_pwsr)) {
                self.flag(home, por_hnf_ppu_pwsr, Problem::HomeOff);
            }
            let read = self.reader(home);
            let sam = &HomeSam::new(self.mesh.revision(), &read);
            self.check_own_regions(home, sam, map, dram);
            self.check_default_region(home, sam, dram);
        }
    }

    /// Whether a home may send its misses to this node: a memory node, or a gateway that does not
    /// lead to a coherent chip.
    pub(super) fn takes_misses(&self, id: NodeId) -> bool {
        is_memory(self.mesh, id)
            || leads_to(self.mesh, TargetType::GATEWAY, id) && !self.is_coherent(id)
    }

    /// Checks the sub-regions, striped regions and CXL regions of `home`. `dram` holds the ranges
    /// that the requesters send to it.
    fn check_own_regions(&self, home: Node, sam: &HomeSam, map: &RnSam, dram: &dyn Ranges) {
        let check_targets = |offset, range, targets: &[NodeId]| {
            if let Some(&target) = targets.iter().find(|&&id| !self.takes_misses(id)) {
                self.flag_at(home, offset, Problem::WrongTarget { range, target, wanted: MEMORY });
            } else {
                self.note_cxl_gateways(targets, range, &|id| self.forwards(id, range));
            }
        };
        self.check_ranges(home, sam.build().subregions(), &|slot| sam.subregion_slot(slot));
        self.check_ranges(home, sam.build().striped_regions(), &|slot| sam.striped_slot(slot));
        // Firmware may give every home the sub-regions of every group, so a sub-region counts as
        // used if it lies in any hashed range.
        let hashed: &dyn Ranges = &Computed(2 * usize::from(map.build().groups()), |index| {
            map.hashed_slot(index as u16).range()
        });
        for region in sam.subregions() {
            let (offset, range) = (sam.subregion_slot(region.slot.into()).offset(), region.range);
            check_targets(offset, range, &[region.target]);
            if range.size != 0
                && [hashed, dram].iter().all(|it| it.overlapping(range, it.slots()).is_none())
            {
                self.flag_at(home, offset, Problem::UnusedSubregion { range });
            }
        }
        for (slot, range, stripe) in sam.striped_slots() {
            check_targets(sam.striped_slot(slot).offset(), range, stripe.nodes());
        }
        sam.cxl_regions().for_each(|region| self.check_cxl_region(home, sam, &region));
    }

    /// Checks that the default memory nodes of `home` serve whatever part of `dram` its own regions
    /// leave.
    fn check_default_region(&self, home: Node, sam: &HomeSam, dram: &dyn Ranges) {
        let (subregions, regions): (&dyn Ranges, _) =
            (&sam.subregion_ranges(), sam.region_ranges());
        let own = &subregions.followed_by(&regions);
        let map = HomeMap { own, default: sam.default_region() };
        let problem = match (map.fault(self.mesh, dram), &map.default) {
            (Some(HomeFault::Unserved(range)), _) => Problem::Unserved { range },
            (Some(HomeFault::UnsoundStripe), _) => Problem::UnsoundStripe,
            (Some(HomeFault::ConstantTopBit(bit)), _) => Problem::ConstantTopBit { bit },
            (Some(HomeFault::NotMemory(_)), Some((range, stripe))) => {
                match stripe.nodes().iter().find(|&&id| !self.takes_misses(id)) {
                    Some(&target) => Problem::WrongDefault { target, wanted: MEMORY },
                    None => {
                        // A hashed range is often far larger than the memory behind it, so a
                        // gateway need only forward a part.
                        let is_enough = &|id| self.forwards_some(id, dram);
                        let first = dram.overlapping(*range, dram.slots()).unwrap_or(*range);
                        self.note_cxl_gateways(stripe.nodes(), first, is_enough);
                        if stripe.is_well_formed() { return } else { Problem::IllFormedStripe }
                    }
                }
            }
            (_, Some((_, stripe))) if !stripe.is_well_formed() => Problem::IllFormedStripe,
            _ => return,
        };
        self.flag(home, control, problem);
    }

    /// Checks that the homes of each group agree on their sub-regions, striped regions and CXL
    /// regions, as far as those lie in the group's ranges.
    pub(super) fn compare_homes(&self, map: &RnSam) {
        for group in map.groups() {
            let members = self.mesh.homes().filter(|home| map.has_member(&group, home.id()));
            let table = &|home, visit: &mut dyn FnMut(_)| self.list_regions(home, &group, visit);
            let vote =
                Vote::of(&mut members.clone(), &|home| digest_of_table(|visit| table(home, visit)));
            self.flag_minority(&vote, &mut { members }, table);
        }
    }

    /// Passes each region of `home` that overlaps a range of `group` to `visit`.
    fn list_regions(&self, home: Node, group: &Group, visit: &mut dyn FnMut(Item)) {
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        let mut region = |offset, range: AddressRange, subject: fn(_) -> _, leads_to| {
            if group.ranges().any(|(_, hashed)| hashed.overlaps(range)) {
                let digest = digest([range.base, range.size, leads_to]);
                visit(Item { offset, subject: subject(range), digest });
            }
        };
        for it in sam.subregions() {
            region(
                sam.subregion_slot(it.slot.into()).offset(),
                it.range,
                Subject::Range,
                it.target.0.into(),
            );
        }
        for (slot, range, stripe) in sam.striped_slots() {
            region(sam.striped_slot(slot).offset(), range, Subject::Stripe, stripe_digest(stripe));
        }
        for it in sam.cxl_regions() {
            let gateways = it.gateways().iter().map(|id| id.0.into());
            let interleave = (it.gateways().len() > 1).then_some(it.interleave().into());
            let offset = sam.striped_slot(it.slot.into()).offset();
            region(offset, it.range, Subject::Stripe, digest(gateways.chain(interleave)));
        }
    }

    /// On a part with harvested homes, checks that each group still fills its memory nodes evenly.
    /// On a whole part, unequal shares are the board's choice. `map` is that of the RN-SAM `node`.
    pub(super) fn check_memory_shares(&self, node: Node, map: &RnSam) {
        if !self.mesh.built_homes().iter().any(|home| home.is_harvested()) {
            return;
        }
        for group in map.groups() {
            let member = &|n: u16| {
                let home = self.mesh.home(map.member(&group, n)?)?;
                Some(HomeSam::new(self.mesh.revision(), &self.reader(home)).default_region()?.1)
            };
            if let Some((fuller, other)) = unequal_shares(self.mesh, member) {
                let problem = Problem::UnequalShares { fuller, other };
                self.flag(node, sys_cache_grp_region.at(group.number.into()), problem);
            }
        }
    }
}
