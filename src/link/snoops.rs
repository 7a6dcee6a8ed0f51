//! Telling every home through which gateway each remote RN-F is snooped.

use super::Links;
use super::ids::{LOGICAL_IDS, Numbering};
use crate::driver::{Checked, Session, Tables};
use crate::error::Error;
use crate::mesh::{Mesh, Node, NodeKind};
use crate::regs::hnf::por_hnf_unit_info_1 as info;
use crate::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as entries;

/// The source type of an RN-F that speaks CHI-B. Later issues count up from it.
const CHI_B: u8 = 0xa;

fn source_type(rnf: &Node) -> Option<u8> {
    rnf.port_type().rnf_chi_issue()?.checked_sub(1).map(|after_b| CHI_B + after_b)
}

/// How a home snoops one remote RN-F.
#[derive(Default)]
struct Route {
    valid: bool,
    home_agent: u16,
    source_type: u8,
    group: Option<u8>,
}

impl Links<'_> {
    pub(super) fn check_snoops(&self, session: &mut Session) -> Checked {
        let mesh = session.mesh;
        if !self.gateways.iter().any(|gateway| gateway.remote_chip < self.chips) {
            return Ok(());
        }
        let typed = mesh.built(NodeKind::RnF).iter().all(|rnf| source_type(rnf).is_some());
        for home in mesh.homes() {
            let build =
                session.memo.home_build.get().unwrap_or_else(|| session.read(home, info).get());
            if !typed || info::max_rnf_per_cluster.read(build) > 1 {
                return session.refuse(Error::UnknownRnfTable { home: home.id() });
            }
        }
        Ok(())
    }

    /// The local RN-Fs' entries are the hardware's, and are left alone.
    pub(super) fn write_snoops(&self, session: &mut Session, fresh: bool) {
        let numbering = &Numbering::new(self, &session.mesh);
        let in_use = u32::from(self.chips) * u32::from(numbering.rnfs);
        let end = if fresh { in_use.min(LOGICAL_IDS.into()) as u16 } else { LOGICAL_IDS };
        for logical_id in numbering.rnfs..end {
            let route = self.route(&session.mesh, numbering, logical_id).unwrap_or_default();
            let fields = entries::valid.val(route.valid.into())
                + entries::remote.val(route.valid.into())
                + entries::nodeid.val(route.home_agent.into())
                + entries::srctype.val(route.source_type.into())
                + entries::cpa_en.val(route.group.is_some().into())
                + entries::cpa_grp.val(route.group.unwrap_or(0).into());
            for node in session.mesh.homes() {
                session.put(Tables::new(node, fresh), entries.at(4 * logical_id), fields);
            }
        }
        for home in session.mesh.homes() {
            self.write_groups(session, &home);
        }
    }

    fn route(&self, mesh: &Mesh, numbering: &Numbering, logical_id: u16) -> Option<Route> {
        let (chip, number) = numbering.rnf_behind(logical_id)?;
        let to_chip = || self.gateways.iter().filter(|gateway| gateway.remote_chip == chip);
        let gateway = to_chip().find(|gateway| gateway.smp).or_else(|| to_chip().next())?;
        Some(Route {
            valid: true,
            home_agent: mesh.numbered(NodeKind::CcgHa, gateway.logical_id)?.id().0,
            // The chips are alike, so the local RN-F with that number shows the remote one's type.
            source_type: source_type(mesh.built(NodeKind::RnF).get(usize::from(number))?)?,
            group: self.group_of(gateway),
        })
    }
}
