//! The address maps and the power of the homes that requests are hashed to.

use super::maps::any_unhashed;
use super::table::{Route, Table, Test};
use super::targets::Wanted;
use super::{Audit, Problem, typical};
use crate::driver::bringup::power::serves;
use crate::hw::decode::{Group, HomeBuild, HomeSam, Region, RnSam, Target};
use crate::hw::mesh::{Node, NodeId};
use crate::hw::range::AddressRange;
use crate::hw::regs::Revision;
use crate::hw::regs::hnf::por_hnf_ppu_pwsr;
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_control, por_hnf_sam_htg_cfg1_memregion as striped, por_hnf_sam_memregion as low,
    por_hnf_sam_nonhash_cfg1_memregion as high,
};
use crate::hw::regs::node::node_info;

/// The sub-regions, as a [`Table`]. Each leads to its target's ID.
fn any_subregion(sam: &HomeSam, test: Test) -> bool {
    sam.subregions().any(|region| {
        let offset = match u16::from(region.slot).checked_sub(HomeBuild::EARLY_SLOTS) {
            None => low.at(region.slot.into()).offset(),
            Some(index) => high.at(index).offset(),
        };
        test(&Route { offset, range: region.range, leads_to: region.target.0.into() })
    })
}

/// Several steps are kept out of line, so that their stack frames do not add up.
impl Audit<'_, '_> {
    #[inline(never)]
    pub(super) fn hashed_homes(&self, map: &RnSam) {
        let known = self.mesh.revision() != Revision::R2;
        for home in self.mesh.homes().filter(|home| is_hashed_to(map, home.id())) {
            if !serves(self.read(home, por_hnf_ppu_pwsr)) {
                self.flag(home, por_hnf_ppu_pwsr, Problem::HomeOff);
            }
            if known {
                self.home_map(home);
                self.subregions_are_used(map, home);
            }
        }
        match known {
            true => map.groups().for_each(|group| self.subregions_agree(map, &group)),
            false => self.flag(self.mesh.root(), node_info, Problem::UnknownHomeLayout),
        }
    }

    #[inline(never)]
    fn home_map(&self, home: Node) {
        let read = self.reader(home);
        let sam = &HomeSam::new(self.mesh.revision(), &read);
        let lead_to_memory = |offset, range: AddressRange, targets: &[NodeId]| {
            self.check_targets((home, offset), range, Wanted::MEMORY, &mut targets.iter().copied());
        };
        let subregions = Table(&|test| any_subregion(sam, test));
        self.check_ranges(home, subregions);
        subregions
            .for_each(|it| lead_to_memory(it.offset, it.range, &[NodeId(it.leads_to as u16)]));

        let first = striped.at(0).offset();
        let regions =
            |test: Test| sam.striped_regions().any(|it| test(&Route::anywhere(first, it.0)));
        self.check_ranges(home, Table(&regions));
        let mut has_regions = false;
        for (range, stripe) in sam.striped_regions() {
            lead_to_memory(first, range, stripe.nodes());
            has_regions = true;
        }
        match sam.default_region() {
            Some((_, stripe)) if stripe.nodes().is_empty() => {
                self.flag(home, por_hnf_sam_control, Problem::UnsoundStripe);
            }
            // Regions of its own may serve all that a home is sent, and leave the default unused.
            Some((range, stripe)) if !has_regions => {
                lead_to_memory(por_hnf_sam_control.offset(), range, stripe.nodes());
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn subregions_are_used(&self, map: &RnSam, home: Node) {
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        any_subregion(&sam, &mut |&Route { offset, range, .. }| {
            let sent_directly = &mut |_, it: &Region| {
                it.target == Target::Node(home.id()) && it.range.overlaps(range)
            };
            let is_used = map.groups().any(|group| overlaps(&group, range))
                || any_unhashed(map, sent_directly);
            // One that runs backwards has its own finding.
            if !is_used && range.size != 0 {
                self.flag_at(home, offset, Problem::UnusedSubregion { range });
            }
            false
        });
    }

    /// What `look` makes of those sub-regions of `home` that matter to `group`.
    fn with_subregions<T>(&self, home: Node, group: &Group, look: impl FnOnce(Table) -> T) -> T {
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        look(Table(&|test| any_subregion(&sam, &mut |it| overlaps(group, it.range) && test(it))))
    }

    #[inline(never)]
    fn subregions_agree(&self, map: &RnSam, group: &Group) {
        let members = || map.members(*group).filter_map(|id| self.mesh.home(id));
        let digest = |home| self.with_subregions(home, group, |table| table.digest());
        let Some(model) = typical(&mut members(), &digest) else { return };
        let usual_digest = digest(model);
        for home in members().filter(|&home| digest(home) != usual_digest) {
            self.with_subregions(home, group, |own| {
                self.with_subregions(model, group, |usual| {
                    self.check_same((home, own), (model, usual));
                });
            });
        }
    }
}

fn overlaps(group: &Group, range: AddressRange) -> bool {
    [group.primary, group.secondary].iter().flatten().any(|own| own.overlaps(range))
}

#[inline(never)]
fn is_hashed_to(map: &RnSam, home: NodeId) -> bool {
    map.groups().any(|group| map.members(group).any(|id| id == home))
}
