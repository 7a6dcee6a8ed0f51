//! Port aggregation: one range, and the snoops for one chip, spread over several gateways.
//!
//! Groups are numbered in the order of their first gateways, and packed end to end.

use super::{Gateway, Links};
use crate::driver::{Session, Tables, check_range, named, one_of};
use crate::error::{Error, Setting};
use crate::mesh::{Node, NodeKind};
use crate::regs::Revision;
use crate::regs::hnf_sam::{
    por_hnf_cml_port_aggr_ctrl_reg as home_groups, por_hnf_cml_port_aggr_grp_reg as home_members,
};
use crate::regs::rnsam::{
    cml_port_aggr_ctrl_reg as groups, cml_port_aggr_grp_reg as members, por_rnsam_unit_info,
    por_rnsam_unit_info1,
};
use crate::sam::rnsam::check_each;

const THREE_GATEWAYS: u64 = 6;

impl<'a> Links<'a> {
    /// The gateways that carry `gateway`'s range, itself among them.
    pub(super) fn bundle(
        &self,
        gateway: &'a Gateway,
    ) -> impl Iterator<Item = &'a Gateway> + use<'a> {
        self.gateways.iter().filter(move |other| other.is_with(gateway))
    }

    /// Whether it is the first of its bundle, and so stands for it.
    pub(super) fn leads(&self, gateway: &'a Gateway) -> bool {
        self.bundle(gateway).next().is_some_and(|first| first.logical_id == gateway.logical_id)
    }

    fn group_leaders(&self) -> impl Iterator<Item = &'a Gateway> {
        self.gateways.iter().filter(|gateway| gateway.aggregated && self.leads(gateway))
    }

    /// The number of its aggregation group.
    pub(super) fn group_of(&self, gateway: &Gateway) -> Option<u8> {
        self.group_leaders().position(|leader| leader.is_with(gateway)).map(|group| group as u8)
    }

    pub(super) fn check_aggregation(&self, session: &mut Session) -> Result<(), Error> {
        let sizes: &[u16] = if session.revision() == Revision::R3 {
            &[1, 2, 3, 4, 8, 16, 32]
        } else {
            &[1, 2, 4, 8, 16, 32]
        };
        let mut count = 0;
        for leader in self.group_leaders() {
            count += 1;
            one_of(Setting::Aggregated, self.bundle(leader).count() as u16, sizes)?;
            if let Some(unlike) =
                self.bundle(leader).find(|it| (it.range, it.smp) != (leader.range, leader.smp))
            {
                return Err(Error::UnlikeAggregate { gateway: unlike.logical_id });
            }
        }
        check_each(session, &mut |_, sam| {
            // Groups are packed only in flexible tables.
            sam.require(
                count <= 1 || sam.info.is_set(por_rnsam_unit_info::flexible_targetid_en),
                Setting::Aggregated,
            )?;
            let built = sam.info1.read(por_rnsam_unit_info1::rnsam_num_cpa_groups) as u32;
            check_range(sam.node, Setting::Aggregated, count, 0, built.min(32))
        })
    }

    /// Lists the groups in an RN-SAM or a home. Those past the last are left, since nothing names them.
    pub(super) fn write_groups(&self, session: &mut Session, node: Node) {
        let (mesh, r3) = (session.mesh, session.revision() == Revision::R3);
        let (tables, is_home) = (Tables { node, fresh: false }, node.kind().is_home());
        let mut start = 0;
        for (group, leader) in (0..).zip(self.group_leaders()) {
            let size = self.bundle(leader).count() as u16;
            let code = if size == 3 { THREE_GATEWAYS } else { size.trailing_zeros().into() };
            let mut ids = self
                .bundle(leader)
                .filter_map(|it| mesh.find_logical(NodeKind::CcgRa, it.logical_id));
            let mut next_id = || ids.next().map_or(0, |agent| agent.id().0.into());
            if is_home {
                session.put_lanes(tables, home_members, start..start + size, |_, _| {
                    home_members::pag_tgtid.val(next_id())
                });
                let valid = named(r3.then_some(1), |on| home_groups::cpag_valid.val(on));
                session.put_lanes(tables, home_groups, group..group + 1, |_, _| {
                    home_groups::num_cxg_pag.val(code) + valid
                });
            } else {
                session.put_lanes(tables, members, start..start + size, |_, _| {
                    members::pag_tgtid.val(next_id())
                });
                let mode = named(r3.then_some(leader.smp), |smp| {
                    groups::cpag_port_type.val(smp.into()) + groups::cpag_axid_hash_en.val(0)
                });
                session.put_lanes(tables, groups, group..group + 1, |_, _| {
                    groups::num_cxg_pag.val(code) + groups::cpag_valid.val(1) + mode
                });
            }
            start += size;
        }
    }
}
