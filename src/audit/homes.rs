//! The address maps and the power of the homes that requests are hashed to.

use super::maps::Route;
use super::targets::Wanted;
use super::{Audit, Problem, typical};
use crate::AddressRange;
use crate::decode::{Group, HomeSam, RnSam};
use crate::mesh::Node;
use crate::power::serves;
use crate::regs::Revision;
use crate::regs::hnf::por_hnf_ppu_pwsr;
use crate::regs::hnf_sam::{
    por_hnf_sam_control, por_hnf_sam_htg_cfg1_memregion as striped, por_hnf_sam_memregion as low,
    por_hnf_sam_nonhash_cfg1_memregion as high,
};

fn subregions(sam: HomeSam<'_>) -> impl Iterator<Item = Route> {
    sam.subregions().map(|region| {
        let offset = match u16::from(region.slot).checked_sub(low.len(Revision::R3)) {
            None => low.at(region.slot.into()).offset(),
            Some(index) => high.at(index).offset(),
        };
        Route { offset, range: region.range, leads_to: region.target.0.into() }
    })
}

/// The sub-regions that matter to `group`.
fn subregions_in(sam: HomeSam<'_>, group: Group) -> impl Iterator<Item = Route> {
    let ranges = [group.primary, group.secondary];
    subregions(sam)
        .filter(move |route| ranges.iter().flatten().any(|range| range.overlaps(route.range)))
}

impl Audit<'_, '_> {
    #[inline(never)]
    pub(super) fn hashed_homes(&self, map: RnSam) {
        for home in self.mesh.homes() {
            if map.groups().any(|group| map.members(group).any(|id| id == home.id())) {
                self.home(home);
            }
        }
        map.groups().for_each(|group| self.subregions_agree(map, group));
    }

    fn home(&self, home: Node) {
        if !serves(self.read(home, por_hnf_ppu_pwsr)) {
            self.flag(home, por_hnf_ppu_pwsr, Problem::HomeOff);
        }
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        let lead_to_memory = |offset, range: AddressRange, targets: &[_]| {
            self.check_targets((home, offset), range, Wanted::MEMORY, targets.iter().copied());
        };
        self.check_ranges(home, || subregions(sam).map(|route| (route.offset, route.range)));
        for (route, region) in subregions(sam).zip(sam.subregions()) {
            lead_to_memory(route.offset, region.range, &[region.target]);
        }
        let first_striped = striped.at(0).offset();
        self.check_ranges(home, || sam.striped_regions().map(|(range, _)| (first_striped, range)));
        sam.striped_regions()
            .for_each(|(range, stripe)| lead_to_memory(first_striped, range, stripe.nodes()));
        match sam.default_region() {
            Some((_, stripe)) if stripe.nodes().is_empty() => {
                self.flag(home, por_hnf_sam_control, Problem::UnsoundStripe)
            }
            // Regions of its own may serve all that a home is sent, and leave the default unused.
            Some(_) if sam.striped_regions().next().is_some() => {}
            Some((range, stripe)) => {
                lead_to_memory(por_hnf_sam_control.offset(), range, stripe.nodes())
            }
            None => {}
        }
    }

    fn subregions_agree(&self, map: RnSam, group: Group) {
        let revision = self.mesh.revision();
        let members = || map.members(group).filter_map(|id| self.mesh.home(id));
        let digest =
            |home| Route::digest(subregions_in(HomeSam::new(revision, &self.reader(home)), group));
        let Some(model) = typical(members(), digest) else { return };
        let (read_model, usual_digest) = (self.reader(model), digest(model));
        for home in members().filter(|&home| digest(home) != usual_digest) {
            let read = self.reader(home);
            let (own, usual) = (HomeSam::new(revision, &read), HomeSam::new(revision, &read_model));
            let difference =
                Route::difference(|| subregions_in(own, group), || subregions_in(usual, group));
            if let Some(Route { offset, range, .. }) = difference {
                self.flag_at(home, offset, Problem::MapsDisagree { range, other: model.id() });
            }
        }
    }
}
