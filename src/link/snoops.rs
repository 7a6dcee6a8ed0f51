//! Telling every home through which gateway each remote RN-F is snooped.

use super::Links;
use super::ids::{LOGICAL_IDS, Numbering};
use crate::driver::{Session, Tables};
use crate::error::Error;
use crate::mesh::{Mesh, Node, NodeKind};
use crate::regs::FieldValue;
use crate::regs::hnf::por_hnf_unit_info_1 as info;
use crate::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as entries;

/// The source type of an RN-F that speaks CHI-B. Later issues count up from it.
const CHI_B: u8 = 0xa;

fn source_type(rnf: Node) -> Option<u8> {
    rnf.port_type().rnf_chi_issue()?.checked_sub(1).map(|after_b| CHI_B + after_b)
}

impl Links<'_> {
    pub(super) fn check_snoops(&self, session: &mut Session) -> Result<(), Error> {
        let mesh = session.mesh;
        if !self.gateways.iter().any(|gateway| gateway.remote_chip < self.chips) {
            return Ok(());
        }
        let typed = mesh.built(NodeKind::RnF).iter().all(|&rnf| source_type(rnf).is_some());
        for home in mesh.homes() {
            let build =
                session.memo.home_build.get().unwrap_or_else(|| session.read(home, info).get());
            if !typed || info::max_rnf_per_cluster.read(build) > 1 {
                return Err(Error::UnknownRnfTable { home: home.id() });
            }
        }
        Ok(())
    }

    /// The local RN-Fs' entries are the hardware's, and are left alone.
    pub(super) fn write_snoops(&self, session: &mut Session, numbering: Numbering, fresh: bool) {
        let mesh = session.mesh;
        let end = if fresh {
            u16::from(self.chips).saturating_mul(numbering.rnfs).min(LOGICAL_IDS)
        } else {
            LOGICAL_IDS
        };
        for logical_id in numbering.rnfs..end {
            let fields = self.entry(mesh, numbering, logical_id).unwrap_or(entry_fields(None));
            mesh.homes().for_each(|node| {
                session.put(Tables { node, fresh }, entries.at(4 * logical_id), fields)
            });
        }
        mesh.homes().for_each(|home| self.write_groups(session, home));
    }

    fn entry(
        &self,
        mesh: Mesh,
        numbering: Numbering,
        logical_id: u16,
    ) -> Option<FieldValue<entries::Register>> {
        let (chip, number) = numbering.rnf_behind(logical_id)?;
        let to_chip = || self.gateways.iter().filter(|gateway| gateway.remote_chip == chip);
        let gateway = to_chip().find(|gateway| gateway.smp).or_else(|| to_chip().next())?;
        // The chips are alike, so the local RN-F with that number shows the remote one's type.
        let source = source_type(*mesh.built(NodeKind::RnF).get(usize::from(number))?)?;
        Some(entry_fields(Some((
            mesh.find_logical(NodeKind::CcgHa, gateway.logical_id)?,
            source,
            self.group_of(gateway),
        ))))
    }
}

/// An entry for a home agent, a source type and an aggregation group, or an empty one.
fn entry_fields(remote: Option<(Node, u8, Option<u8>)>) -> FieldValue<entries::Register> {
    let (valid, id, source, group) =
        remote.map_or((0, 0, 0, None), |(agent, source, group)| (1, agent.id().0, source, group));
    entries::valid.val(valid)
        + entries::remote.val(valid)
        + entries::nodeid.val(id.into())
        + entries::srctype.val(source.into())
        + entries::cpa_en.val(group.is_some().into())
        + entries::cpa_grp.val(group.unwrap_or(0).into())
}
