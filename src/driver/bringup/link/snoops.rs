//! Telling every home through which gateway each remote RN-F is snooped.
//!
//! All snoops for one chip go through one gateway, or one aggregated bundle: its *carrier*. Any
//! other link to that chip starts after the carrier, which cannot be taken down alone beside it.

use super::ids::{LOGICAL_IDS, Numbering};
use super::{Gateway, Gateways, Links};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Session, Tables};
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::FieldValue;
use crate::hw::regs::hnf::por_hnf_unit_info_1 as info;
use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as entries;
use crate::hw::regs::root::por_info_global;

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

impl<'a> Links<'a> {
    pub(super) fn check_snoops(&self, session: &mut Session) -> Checked {
        let mesh = session.mesh;
        if !self.gateways.iter().any(|gateway| gateway.remote_chip < self.chips) {
            return Ok(());
        }
        // A build that does not say has zero.
        let tracked = session.global().read(por_info_global::num_remote_rnf) as u32;
        if tracked != 0 {
            let remote = self.last_chip() * mesh.built(NodeKind::RnF).len() as u32;
            session.mesh_at_most(Setting::TrackedRnfs, remote, tracked)?;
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
            let fields = self.entry(&session.mesh, numbering, logical_id);
            for node in session.mesh.homes() {
                session.put(Tables::new(node, fresh), entries.at(4 * logical_id), fields);
            }
        }
        for home in session.mesh.homes() {
            self.write_groups(session, &home);
        }
    }

    /// Whether the homes snoop the chip behind `gateway` in some other way than the table says.
    #[inline(never)]
    pub(super) fn reroutes(&self, session: &mut Session, gateway: &Gateway) -> bool {
        let numbering = &Numbering::new(self, &session.mesh);
        let first = numbering.logical_id_of(numbering.agents_of(gateway.remote_chip).start);
        // The homes are all written before a link starts, so one entry stands for the rest.
        first.zip(session.mesh.homes().next()).is_some_and(|(logical_id, home)| {
            let fields = self.entry(&session.mesh, numbering, logical_id);
            !session.read(home, entries.at(4 * logical_id)).matches_all(fields)
        })
    }

    /// The gateways that must be up for `gateway` to be, because they carry its chip's snoops.
    pub(super) fn needed_by(&self, gateway: &Gateway) -> Gateways {
        match self.carrier(gateway.remote_chip) {
            Some(carrier) if !carrier.is_with(gateway) => self.bundle(carrier),
            _ => Gateways::NONE,
        }
    }

    /// Both ends of a link know both its home agents, so the two chips choose the same link.
    fn carrier(&self, chip: u8) -> Option<&'a Gateway> {
        let to_chip = self.gateways.iter().filter(|it| it.remote_chip == chip && chip < self.chips);
        to_chip.min_by_key(|it| u32::from(!it.smp) << 16 | u32::from(it.haid.min(it.remote_haid)))
    }

    fn entry(
        &self,
        mesh: &Mesh,
        numbering: &Numbering,
        logical_id: u16,
    ) -> FieldValue<entries::Register> {
        let route = self.route(mesh, numbering, logical_id).unwrap_or_default();
        entries::valid.val(route.valid.into())
            + entries::remote.val(route.valid.into())
            + entries::nodeid.val(route.home_agent.into())
            + entries::srctype.val(route.source_type.into())
            + entries::cpa_en.val(route.group.is_some().into())
            + entries::cpa_grp.val(route.group.unwrap_or(0).into())
    }

    fn route(&self, mesh: &Mesh, numbering: &Numbering, logical_id: u16) -> Option<Route> {
        let (chip, number) = numbering.rnf_behind(logical_id)?;
        let gateway = self.carrier(chip)?;
        Some(Route {
            valid: true,
            home_agent: mesh.numbered(NodeKind::CcgHa, gateway.logical_id)?.id().0,
            // The chips are alike, so the local RN-F with that number shows the remote one's type.
            source_type: source_type(mesh.built(NodeKind::RnF).get(usize::from(number))?)?,
            group: self.group_of(gateway),
        })
    }
}
