//! Port aggregation, which spreads the requests and the snoops for one chip over several gateways.
//!
//! Each aggregated bundle becomes a *port group* in every RN-SAM and every home. The groups are
//! numbered in the order in which the configuration lists their first gateways.

use super::config::{Gateway, Links};
use crate::driver::bringup::sam::{Sam, Sams};
use crate::driver::engine::{Chip, Lane, Sink, Tables, at_most, named, one_of, require_built};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::{Lanes, SamBuild};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::alike;
use crate::hw::regs::hnf_sam::{
    por_hnf_cml_port_aggr_ctrl_reg as home_groups, por_hnf_cml_port_aggr_grp_reg as home_members,
};
use crate::hw::regs::rnsam::{cml_port_aggr_ctrl_reg as groups, cml_port_aggr_grp_reg as members};

/// The code for a group of three. Every other size is given by its log2.
const THREE_GATEWAYS: u64 = 6;

/// A home's groups are written with an RN-SAM's fields, so the two must have the same layout.
const _: () = {
    assert!(alike(home_members::pag_tgtid, members::pag_tgtid));
    assert!(alike(home_groups::num_cxg_pag, groups::num_cxg_pag));
    assert!(alike(home_groups::cpag_valid, groups::cpag_valid));
};

/// Where a port group lies in the table that lists the gateways of all groups.
#[derive(Clone, Copy)]
pub struct PortGroup {
    pub number: u8,
    /// How many gateways it has.
    size: u16,
    /// How many gateways the groups before it have.
    earlier: u16,
}

impl PortGroup {
    /// The group's first entry. A `flexible` table packs the groups end to end, and any other
    /// starts them two entries apart.
    fn start(self, flexible: bool) -> u16 {
        if flexible { self.earlier } else { 2 * u16::from(self.number) }
    }
}

impl Links<'_> {
    /// The port group of `gateway`, if it is aggregated.
    pub(super) fn port_group(&self, gateway: &Gateway) -> Option<PortGroup> {
        let (mut number, mut earlier) = (0, 0);
        for leader in self.each_gateway().filter(|it| it.aggregated && self.is_leader(it)) {
            let size = self.members(leader).count() as u16;
            if leader.shares_bundle_with(gateway) {
                return Some(PortGroup { number, size, earlier });
            }
            (number, earlier) = (number + 1, earlier + size);
        }
        None
    }

    /// Refuses a bundle whose size the revision lacks, whose gateways differ, or for which some
    /// RN-SAM has no room.
    pub(super) fn check_aggregation(&self, chip: &Chip, sams: &Sams) -> Result<(), Error> {
        let setting = Setting::Aggregated;
        // In a table that is not flexible, this is the first entry after the groups so far.
        let mut free = 0;
        for leader in self.each_gateway().filter(|it| self.is_leader(it)) {
            let Some(group) = self.port_group(leader) else { continue };
            let sizes = chip.features().port_group_sizes;
            chip.require(!sizes.is_empty(), setting)?;
            one_of(setting, group.size, sizes)?;
            let is_unlike = |it: &&Gateway| {
                it.smp != leader.smp
                    || !self.has_ranges_of(it, leader)
                    || !self.has_ranges_of(leader, it)
            };
            if let Some(unlike) = self.members(leader).find(is_unlike) {
                return Err(Error::UnlikeAggregate { gateway: unlike.logical_id });
            }
            let fixed_size = SamBuild::fixed_port_group_size(group.number);
            let fits_fixed = group.size <= fixed_size && free <= group.start(false);
            free = group.start(false) + group.size;
            sams.check_builds(chip, &mut |&Sam { node, ref build }| {
                let built = u32::from(build.port_groups()).min(32);
                at_most(node, setting, u32::from(group.number) + 1, built)?;
                // The homes are assumed to place a group as the RN-SAMs do, so those must agree.
                let start = |build: &SamBuild| group.start(build.is_flexible());
                require_built(node, setting, start(build) == start(&sams.first.build))?;
                match build.is_flexible() || fits_fixed {
                    true => Ok(()),
                    false => Err(Error::FixedPortGroups { gateway: leader.logical_id }),
                }
            })?;
        }
        Ok(())
    }

    /// Whether `gateway` has every range that `other` has.
    fn has_ranges_of(&self, gateway: &Gateway, other: &Gateway) -> bool {
        let mut theirs = self.gateways.iter().filter(|it| it.logical_id == other.logical_id);
        theirs.all(|entry| self.gateways.contains(&Gateway { range: entry.range, ..*gateway }))
    }

    /// Emits the port group of `gateway`, if it has one, for the RN-SAM or home `node`. Other
    /// groups are left as they are, since a group that no range or RN-F refers to has no effect.
    pub(super) fn emit_port_group(
        &self,
        chip: &Chip,
        sams: &Sams,
        sink: &dyn Sink,
        node: Node,
        gateway: &Gateway,
    ) {
        let Some(group) = self.port_group(gateway) else { return };
        // The check has shown that every RN-SAM has each group where the first does.
        let (mesh, flexible) = (chip.mesh, sams.first.build.is_flexible());
        let is_home = node.kind().is_home();
        // A home snoops through the gateways' home agents, and a requester sends to their request
        // agents.
        let (kind, [member_table, group_table]) = match is_home {
            true => (
                NodeKind::CcgHa,
                const { &[Lanes::of::<home_members::Register>(), Lanes::of::<home_groups::Register>()] },
            ),
            false => (
                NodeKind::CcgRa,
                const { &[Lanes::of::<members::Register>(), Lanes::of::<groups::Register>()] },
            ),
        };
        // Groups share registers but are emitted one by one, so the registers are never taken as
        // fresh.
        let tables = Tables { sink, node, revision: chip.revision(), fresh: false };
        tables.packed(member_table, u16::MAX, &|entry| {
            let mut bundle = self.members(gateway);
            let member =
                entry.checked_sub(group.start(flexible)).and_then(|n| bundle.nth(n.into()));
            let agent = member.and_then(|it| mesh.find_logical(kind, it.logical_id));
            agent.map_or(Lane::Kept, |it| members::pag_tgtid.val(it.id().0.into()).into())
        });
        let has_modes = mesh.revision().features().port_group_modes;
        let size =
            if group.size == 3 { THREE_GATEWAYS } else { group.size.trailing_zeros().into() };
        let fields = groups::num_cxg_pag.val(size)
            + named((has_modes || !is_home).then_some(1), |on| groups::cpag_valid.val(on))
            + named((has_modes && !is_home).then_some(gateway.smp), |smp| {
                groups::cpag_port_type.val(smp.into()) + groups::cpag_axid_hash_en.val(0)
            });
        tables.packed(group_table, u16::MAX, &|number| match number == u16::from(group.number) {
            true => fields.into(),
            false => Lane::Kept,
        });
    }
}
