//! Telling every home through which gateway each remote RN-F is snooped.
//!
//! A home has a table with an entry for each RN-F of the system, by logical ID. If the home was
//! built to *cluster* RN-Fs, several share a bit of its snoop filter, and each register holds two
//! entries.

use super::config::Links;
use super::handshake::Agents;
use super::numbering::Numbering;
use super::set::GatewaySet;
use crate::driver::bringup::power::crosspoint_port_of;
use crate::driver::bringup::sam::{Sam, home_build};
use crate::driver::engine::{Chip, Sink, Tables, at_most};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::{HomeSam, SnoopTable, SnoopTarget, Target};
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::FieldValue;
use crate::hw::regs::hnf::por_hnf_unit_info_1 as info;
use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as entries;
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::xp::por_mxp_p_ldid_override as renumbering;

/// The source type of every remote RN-F. It describes the gateway that stands in for the RN-F,
/// and a gateway speaks CHI-E whatever the far cores do.
const CHI_E: u64 = 0xd;

impl Links<'_> {
    /// Refuses a system in which some chip could not be snooped, or which has more remote RN-Fs
    /// than the homes were built to track.
    pub(super) fn check_snoops(&self, chip: &Chip) -> Result<(), Error> {
        let mesh = chip.mesh;
        if !self.gateways.iter().any(|gateway| gateway.remote_chip < self.chips) {
            return Ok(());
        }
        let mut others = (0..self.chips).filter(|&other| other != self.chip);
        if let Some(chip) = others.find(|&other| self.snoop_carrier(other).is_none())
            && !self.coherent().is_empty()
        {
            return Err(Error::NoLinkTo { chip });
        }
        // A build that does not state the number has zero here.
        let tracked = chip.read(mesh.root(), por_info_global).read(por_info_global::num_remote_rnf);
        if tracked != 0 {
            let remote = u32::from(self.chips - 1) * mesh.built(NodeKind::RnF).len() as u32;
            at_most(mesh.root(), Setting::TrackedRnfs, remote, tracked as u32)?;
        }
        Ok(())
    }

    /// Refuses to write the homes' tables, unless it is known where each RN-F's entry lies and
    /// there is room for all.
    pub(crate) fn check_snoop_table(&self, chip: &Chip) -> Result<(), Error> {
        let mesh = chip.mesh;
        let Some(first) = mesh.homes().next() else { return Ok(()) };
        let (build, read) = (home_build(chip, first), chip.reader(first));
        let table = build.snoop_table();
        // The build gives every home the same local entries, so the first stands for all.
        let unknown = match HomeSam::built_as(build, &read).has_known_snoop_table(mesh) {
            true => mesh.homes().find(|&home| !is_laid_out_as(chip, home, table)),
            false => Some(first),
        };
        if let Some(home) = unknown {
            return Err(Error::UnknownRnfTable { home: home.id() });
        }
        let rnfs = u32::from(self.chips) * mesh.built(NodeKind::RnF).len() as u32;
        if self.chips > 1 {
            at_most(mesh.root(), Setting::RemoteRnfs, rnfs, table.len().into())?;
        }
        if !table.is_clustered() {
            return Ok(());
        }
        // A build that does not state the width has zero here.
        if let bits @ 1.. = build.info.read(info::sf_rnf_vector_width) {
            let clusters = rnfs.div_ceil(table.cluster_size().into());
            at_most(first, Setting::RnfClusters, clusters, bits as u32)?;
        }
        match mesh.all(NodeKind::RnF).find(|&rnf| is_renumbered(chip, rnf)) {
            Some(rnf) => Err(Error::RenumberedRnf { id: rnf.id() }),
            None => Ok(()),
        }
    }

    /// Emits every home's entries, from the first remote RN-F to the end of the table. The hardware
    /// fills in those of the local RN-Fs, and they are left alone.
    pub(super) fn emit_snoops(&self, chip: &Chip, sink: &dyn Sink, fresh: bool) {
        let (mesh, revision) = (chip.mesh, chip.revision());
        let (table, first_remote) = (snoop_table(chip), Numbering::new(self, mesh).rnfs);
        let mut fields = FieldValue::none();
        for logical_id in first_remote..table.len() {
            let (register, shift) = table.locate(logical_id);
            fields += self.snoop_entry(mesh, logical_id, shift);
            // A register is emitted once all its entries have been gathered.
            let is_whole = shift != 0 || !table.is_clustered();
            if is_whole {
                // A register that also holds a local RN-F's entry must be read, to keep that entry.
                let has_local_half = logical_id == first_remote && shift != 0;
                for node in mesh.homes() {
                    let tables = Tables { sink, node, revision, fresh: fresh && !has_local_half };
                    tables.set(register, fields);
                }
                fields = FieldValue::none();
            }
        }
    }

    /// Emits the first home's entry for the first RN-F of `far_chip`, as a sample to compare.
    pub(super) fn emit_sample_snoop(&self, chip: &Chip, sink: &dyn Sink, far_chip: u8) {
        let mesh = chip.mesh;
        let far_rnf = Numbering::new(self, mesh).logical_id(far_chip.into(), 0);
        if let Some((home, logical_id)) = mesh.homes().next().zip(far_rnf) {
            let (register, shift) = snoop_table(chip).locate(logical_id);
            sink.set(home, register, self.snoop_entry(mesh, logical_id, shift));
        }
    }

    /// A home's entry for the RN-F with this logical ID, moved up by `shift` bits. It is all zeros
    /// unless a link leads to that RN-F.
    fn snoop_entry(
        &self,
        mesh: Mesh,
        logical_id: u16,
        shift: usize,
    ) -> FieldValue<entries::Register> {
        let carrier =
            Numbering::new(self, mesh).chip_of(logical_id).and_then(|it| self.snoop_carrier(it));
        let agent = carrier.and_then(|it| mesh.find_logical(NodeKind::CcgHa, it.logical_id));
        let group = carrier.and_then(|it| self.port_group(it));
        let valid = u64::from(agent.is_some());
        let entry = entries::valid.val(valid)
            + entries::remote.val(valid)
            + entries::nodeid.val(agent.map_or(0, |it| it.id().0.into()))
            + entries::srctype.val(valid * CHI_E)
            + entries::cpa_en.val(group.is_some().into())
            + entries::cpa_grp.val(group.map_or(0, |it| it.number.into()));
        FieldValue::new(entry.mask(), shift % 64, entry.value)
    }
}

/// The layout of the first home's table of RN-Fs. The check has shown that all homes share it.
fn snoop_table(chip: &Chip) -> SnoopTable {
    chip.mesh.homes().next().map_or(SnoopTable::new(1), |it| home_build(chip, it).snoop_table())
}

/// Whether `home` reads its RN-F table with this layout.
fn is_laid_out_as(chip: &Chip, home: Node, table: SnoopTable) -> bool {
    HomeSam::built_as(home_build(chip, home), &chip.reader(home)).snoop_layout() == Some(table)
}

/// Whether the crosspoint of this RN-F overrides its logical ID.
fn is_renumbered(chip: &Chip, rnf: Node) -> bool {
    crosspoint_port_of(chip, rnf).is_some_and(|(xp, port, _)| {
        chip.read(xp, renumbering.at(port)).is_set(renumbering::req_ldid_override_enable)
    })
}

/// The gateways through which the homes snoop other chips now. They are read from the mesh, because
/// the links that were last applied may not be known.
pub fn snoop_carriers(chip: &Chip, sam: &Sam) -> GatewaySet {
    let (mesh, mut carriers) = (chip.mesh, GatewaySet::NONE);
    let Some(home) = mesh.homes().next() else { return carriers };
    let (read, rnfs) = (chip.reader(home), mesh.built(NodeKind::RnF).len());
    let home = HomeSam::new(chip.revision(), &read);
    // Each chip's first RN-F stands for the rest.
    for logical_id in (rnfs as u16..home.build().snoop_table().len()).step_by(rnfs.max(1)) {
        let Some(SnoopTarget { target, remote: true }) = home.snoop_target(logical_id) else {
            continue;
        };
        let carries = &mut |agents: &Agents| match target {
            Target::Node(id) => id == agents.home.id(),
            Target::Ports(group) => sam.decode(chip, |sam| {
                sam.port_group(group)
                    .is_some_and(|it| sam.gateways(it).any(|id| id == agents.request.id()))
            }),
        };
        carriers = carriers.union(Agents::select(mesh, GatewaySet::ALL, carries));
    }
    carriers
}
