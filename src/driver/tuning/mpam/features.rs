//! What the MPAM pages can do.

use super::Space;
use crate::driver::engine::{Chip, Cmn};
use crate::driver::error::{Error, Setting};
use crate::hw::bus::Bus;
use crate::hw::mesh::Node;
use crate::hw::regs::mpam::*;
use crate::hw::regs::root::por_info_global;

/// The MPAM features of the system cache, in one security state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Features {
    /// The highest PARTID.
    pub max_partid: u16,
    /// The highest monitoring group.
    pub max_pmg: u8,
    /// How many portions the cache is divided into, or 0 if it has none.
    pub portions: u8,
    /// The bits of precision in a capacity limit, or 0 if capacity cannot be limited.
    pub capacity_bits: u8,
    /// How many occupancy monitors there are.
    pub monitors: u16,
}

impl Features {
    /// Returns every PARTID. No CMN-700 has more than 512, whatever a corrupt register claims.
    pub fn partids(self) -> core::ops::Range<u16> {
        0..self.max_partid.min(511) + 1
    }

    pub(super) fn read(chip: &Chip, page: Node, space: Space) -> Self {
        let id = chip.read(page, mpam_idr);
        let (max_partid, max_pmg) = match space {
            Space::NonSecure => (id.read(mpam_idr::partid_max), id.read(mpam_idr::pmg_max)),
            Space::Secure => {
                let id = chip.read(page, mpam_sidr);
                (id.read(mpam_sidr::s_partid_max), id.read(mpam_sidr::s_pmg_max))
            }
        };
        let mut features = Self {
            max_partid: max_partid as u16,
            max_pmg: max_pmg as u8,
            portions: 0,
            capacity_bits: 0,
            monitors: 0,
        };
        // A corrupt register could claim more portions than the bitmap has bits.
        if id.is_set(mpam_idr::has_cpor_part) {
            features.portions =
                chip.read(page, mpam_cpor_idr).read(mpam_cpor_idr::cpbm_wd).min(16) as u8;
        }
        if id.is_set(mpam_idr::has_ccap_part) {
            features.capacity_bits = Self::capacity_bits(chip, page);
        }
        if id.is_set(mpam_idr::has_msmon)
            && chip.read(page, mpam_msmon_idr).is_set(mpam_msmon_idr::msmon_csu)
        {
            features.monitors =
                chip.read(page, mpam_csumon_idr).read(mpam_csumon_idr::num_mon) as u16;
        }
        features
    }

    /// Returns the precision that `page` claims for a capacity limit, up to what the revision can
    /// have.
    pub(super) fn capacity_bits(chip: &Chip, page: Node) -> u8 {
        let claimed = chip.read(page, mpam_ccap_idr).read(mpam_ccap_idr::cmax_wd);
        (claimed as u8).min(chip.features().capacity_bits)
    }

    /// Returns the features on which all pages of `space` agree, and the first page, for errors to
    /// name. It fails if the caller cannot reach the pages, or if the mesh was built without MPAM.
    pub(super) fn read_agreed(chip: &Chip, space: Space) -> Result<(Node, Self), Error> {
        if space == Space::Secure {
            chip.require_secure()?;
        }
        let (root, mut pages) = (chip.mesh.root(), space.pages(chip.mesh));
        let features =
            chip.agreed(pages.clone(), Setting::Mpam, |page| Self::read(chip, page, space))?;
        // In a mesh that was built without MPAM, requests carry no PARTID, whatever the pages
        // offer.
        let carried = chip.read(root, por_info_global).is_set(por_info_global::mpam_en);
        let found = pages.next().zip(features).filter(|_| carried);
        found.ok_or(Error::NotBuilt { node: root.id(), setting: Setting::Mpam })
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// What every home's MPAM page for `space` can do.
    pub fn mpam_features(&mut self, space: Space) -> Result<Features, Error> {
        Features::read_agreed(&self.chip(), space).map(|(_, features)| features)
    }
}
