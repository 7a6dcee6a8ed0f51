//! MPAM at a home: the labels of requests, each partition's share, and the occupancy monitors.

use super::cache::Cache;
use super::{Hazard, LINE, Label, Request};
use crate::driver::tuning::mpam::{ErrorCode, Space};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::hnf::{por_hnf_cfg_ctl, por_hnf_ppu_pwsr};
use crate::hw::regs::mpam::{
    mpamcfg_cmax, mpamcfg_cpbm, msmon_cfg_csu_ctl as control, msmon_cfg_csu_flt as filter,
    msmon_csu,
};
use crate::model::Model;
use alloc::vec::Vec;

/// A label as CHI carries it, in eleven bits: the PARTID, the security state and the group.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tag(u16);

impl Tag {
    const MAX_PARTID: u16 = 511;
    const MAX_PMG: u8 = 1;

    fn new(Label { space, partid, pmg }: Label) -> Self {
        Self(partid << 2 | u16::from(space == Space::Secure) << 1 | u16::from(pmg))
    }

    fn label(self) -> Label {
        let space = if self.0 & 2 != 0 { Space::Secure } else { Space::NonSecure };
        Label { space, partid: self.0 >> 2, pmg: (self.0 & 1) as u8 }
    }

    /// A number for its partition, whatever the group.
    fn partition(self) -> usize {
        usize::from(self.0 >> 1)
    }

    pub fn same_partition(self, other: Self) -> bool {
        self.partition() == other.partition()
    }
}

/// How many lines each label holds, by partition and group.
#[derive(Clone, Default)]
pub(super) struct Occupancy(Vec<[u32; 2]>);

impl Occupancy {
    pub fn add(&mut self, tag: Tag) {
        if self.0.len() <= tag.partition() {
            self.0.resize(tag.partition() + 1, [0; 2]);
        }
        self.0[tag.partition()][usize::from(tag.label().pmg)] += 1;
    }

    pub fn remove(&mut self, tag: Tag) {
        self.0[tag.partition()][usize::from(tag.label().pmg)] -= 1;
    }

    fn of_partition(&self, tag: Tag) -> u32 {
        self.0.get(tag.partition()).map_or(0, |groups| groups.iter().sum())
    }

    fn matching(&self, counts: impl Fn(Label) -> bool) -> u32 {
        let tags = (0..).map(Tag).zip(self.0.as_flattened());
        tags.filter(|(tag, _)| counts(tag.label())).map(|(_, lines)| lines).sum()
    }
}

/// What a partition may do in a cache at this moment.
#[derive(Clone, Copy)]
pub(super) struct Share {
    /// A bit for each way that it may allocate in.
    pub ways: u32,
    pub over_soft: bool,
    pub over_hard: bool,
}

/// The MPAM pages of one home, each with its highest PARTID and group.
#[derive(Clone, Copy)]
pub(super) struct Pages([Option<(Node, u16, u8)>; 2]);

impl Pages {
    fn of(&self, space: Space) -> Option<(Node, u16, u8)> {
        self.0[usize::from(space == Space::Secure)]
    }
}

impl Model {
    pub(super) fn mpam_pages(&self, home: Node) -> Pages {
        Pages([NodeKind::MpamNonSecure, NodeKind::MpamSecure].map(|kind| {
            let page = self.mesh().find(kind, home.id())?;
            let (partid, pmg) = self.mpam_limits(page);
            Some((page, partid.min(Tag::MAX_PARTID), pmg.min(Tag::MAX_PMG)))
        }))
    }

    /// The label under which a home serves a request. What is out of range is logged, and
    /// replaced by 0.
    #[inline]
    pub(super) fn tag(&mut self, pages: &Pages, request: &Request) -> Tag {
        let label = request.label;
        let Some((page, max_partid, max_pmg)) = pages.of(label.space) else {
            return Tag::default();
        };
        let (code, partid) = match label {
            Label { partid, .. } if partid > max_partid => (ErrorCode::RequestPartid, 0),
            Label { partid, pmg, .. } if pmg > max_pmg => (ErrorCode::RequestGroup, partid),
            _ => return Tag::new(label),
        };
        self.log_mpam_error(page, code, label.partid, label.pmg);
        self.flag_hazard(page, request, Hazard::LabelOutOfRange);
        Tag::new(Label { partid, pmg: 0, ..label })
    }

    /// How many of a cache's ways have power.
    pub(super) fn powered_ways(&self, home: Node, cache: &Cache) -> u8 {
        match self.peek(home, por_hnf_ppu_pwsr).read(por_hnf_ppu_pwsr::op_mode_status) {
            _ if cache.capacity == 0 => 0,
            _ if !por_hnf_ppu_pwsr.exists_in(self.revision()) => cache.ways,
            0 | 1 => 0,
            2 => cache.ways / 2,
            _ => cache.ways,
        }
    }

    pub(super) fn share(&self, home: Node, pages: &Pages, cache: &Cache, tag: Tag) -> Share {
        let ways = (1 << self.powered_ways(home, cache)) - 1;
        let mut share = Share { ways, over_soft: false, over_hard: false };
        let Label { space, partid, .. } = tag.label();
        let Some((page, ..)) = pages.of(space) else { return share };
        let enables = self.peek(home, por_hnf_cfg_ctl);
        if enables.is_set(por_hnf_cfg_ctl::slc_mpam_cpor_enable) {
            let portions = self.peek_bank(page, mpamcfg_cpbm, partid).read(mpamcfg_cpbm::cpbm);
            // With fewer than 16 ways, neighbouring portions share one.
            let named = (0..16).filter(|portion| portions >> portion & 1 != 0);
            share.ways &=
                named.fold(0, |ways, portion| ways | 1 << (portion * cache.ways as u32 / 16));
        }
        if enables.is_set(por_hnf_cfg_ctl::slc_mpam_ccap_enable) {
            const WHOLE: u32 = 128;
            let limit = self.peek_bank(page, mpamcfg_cmax, partid).read(mpamcfg_cmax::cmax) as u32;
            let held = cache.occupancy.of_partition(tag);
            let reaches = |fraction| held * WHOLE >= fraction * cache.capacity;
            // All ones is no limit. The soft limit is 1/32 lower, and none up to an eighth.
            if limit < WHOLE - 1 {
                share.over_hard = reaches(limit);
                share.over_soft =
                    share.over_hard || limit > WHOLE / 8 && reaches(limit - WHOLE / 32);
            }
        }
        share
    }

    /// Brings the selected occupancy monitor of an MPAM page up to date.
    pub(in crate::model) fn measure_occupancy(&mut self, page: Node) {
        let (state, wanted) = (self.peek(page, control), self.peek(page, filter));
        let Some(home) = self.traffic.home(page.id()).filter(|_| state.is_set(control::ctl_en))
        else {
            return;
        };
        let matches = |enable, field, value: u16| {
            !state.is_set(enable) || wanted.read(field) == u64::from(value)
        };
        let lines = home.cache.occupancy.matching(|label| {
            (label.space == Space::Secure) == (page.kind() == NodeKind::MpamSecure)
                && matches(control::match_partid, filter::partid, label.partid)
                && matches(control::match_pmg, filter::pmg, label.pmg.into())
        });
        self.poke(page, msmon_csu, msmon_csu::value.val(u64::from(lines) * LINE));
    }
}
