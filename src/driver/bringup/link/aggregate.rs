//! Port aggregation: one range, and the snoops for one chip, spread over several gateways.
//!
//! Groups are numbered in the order of their first gateways, and packed end to end.

use super::{Gateway, Gateways, Links};
use crate::driver::bringup::sam::rnsam::check_each;
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Packed, Session, Tables, named, one_of};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::hnf_sam::{
    por_hnf_cml_port_aggr_ctrl_reg as home_groups, por_hnf_cml_port_aggr_grp_reg as home_members,
};
use crate::hw::regs::rnsam::{
    cml_port_aggr_ctrl_reg as groups, cml_port_aggr_grp_reg as members, por_rnsam_unit_info,
};
use crate::hw::regs::{Revision, alike};

const THREE_GATEWAYS: u64 = 6;

/// A home's groups are written with an RN-SAM's fields.
const _: () = {
    assert!(alike(home_members::pag_tgtid, members::pag_tgtid));
    assert!(alike(home_groups::num_cxg_pag, groups::num_cxg_pag));
    assert!(alike(home_groups::cpag_valid, groups::cpag_valid));
};

impl Links<'_> {
    /// The gateways that carry `gateway`'s range, itself among them.
    pub(super) fn bundle(&self, gateway: &Gateway) -> Gateways {
        self.those(Gateways::ALL, |other| other.is_with(gateway))
    }

    /// Whether it is the first of its bundle, and so stands for it.
    pub(super) fn leads(&self, gateway: &Gateway) -> bool {
        let first = self.gateways.iter().find(|other| other.is_with(gateway));
        first.is_some_and(|first| first.logical_id == gateway.logical_id)
    }

    fn group_leaders(&self) -> Gateways {
        self.those(Gateways::ALL, |gateway| gateway.aggregated && self.leads(gateway))
    }

    /// The number of its aggregation group.
    pub(super) fn group_of(&self, gateway: &Gateway) -> Option<u8> {
        self.among(self.group_leaders())
            .position(|leader| leader.is_with(gateway))
            .map(|group| group as u8)
    }

    pub(super) fn check_aggregation(&self, session: &mut Session) -> Checked {
        let sizes: &[u16] = if session.revision() == Revision::R3 {
            &[1, 2, 3, 4, 8, 16, 32]
        } else {
            &[1, 2, 4, 8, 16, 32]
        };
        let mut count = 0;
        for leader in self.among(self.group_leaders()) {
            let bundle = self.bundle(leader);
            count += 1;
            session.adopt(one_of(Setting::Aggregated, self.count(bundle), sizes))?;
            if let Some(unlike) =
                self.among(bundle).find(|it| it.range != leader.range || it.smp != leader.smp)
            {
                return session.refuse(Error::UnlikeAggregate { gateway: unlike.logical_id });
            }
        }
        check_each(session, |session, sam| {
            // Groups are packed only in flexible tables.
            let flexible = sam.build.has(por_rnsam_unit_info::flexible_targetid_en);
            sam.require(session, count <= 1 || flexible, Setting::Aggregated)?;
            let built = u32::from(sam.build.port_groups());
            session.at_most(sam.node, Setting::Aggregated, count, built.min(32))
        })
    }

    /// Lists the groups in an RN-SAM or a home. Those past the last are left, since nothing names them.
    pub(super) fn write_groups(&self, session: &mut Session, &node: &Node) {
        let (tables, is_home) = (Tables::new(node, false), node.kind().is_home());
        let (member_table, group_table) = match is_home {
            true => {
                const {
                    (
                        &Packed::of::<home_members::Register>(),
                        &Packed::of::<home_groups::Register>(),
                    )
                }
            }
            false => {
                const { (&Packed::of::<members::Register>(), &Packed::of::<groups::Register>()) }
            }
        };
        let (mut start, mut group) = (0, 0);
        for leader in self.among(self.group_leaders()) {
            let bundle = self.bundle(leader);
            let (size, mut gateways) = (self.count(bundle), self.among(bundle));
            session.put_packed(tables, member_table, start..start + size, |session, _| {
                let kind = if is_home { NodeKind::CcgHa } else { NodeKind::CcgRa };
                let agent =
                    gateways.next().and_then(|it| session.mesh.numbered(kind, it.logical_id));
                members::pag_tgtid.val(agent.map_or(0, |agent| agent.id().0.into()))
            });
            session.put_packed(tables, group_table, group..group + 1, |session, _| {
                let r3 = session.revision() == Revision::R3;
                let code = if size == 3 { THREE_GATEWAYS } else { size.trailing_zeros().into() };
                let mode = named((r3 && !is_home).then_some(leader.smp), |smp| {
                    groups::cpag_port_type.val(smp.into()) + groups::cpag_axid_hash_en.val(0)
                });
                let valid = named((r3 || !is_home).then_some(1), |on| groups::cpag_valid.val(on));
                groups::num_cxg_pag.val(code) + valid + mode
            });
            (start, group) = (start + size, group + 1);
        }
    }
}
