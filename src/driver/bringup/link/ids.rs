//! The numbering of agents across chips.

use super::Links;
use crate::driver::error::Setting;
use crate::driver::old::{Checked, Packed, Session};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::regs::alike;
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_rnd_ldid_to_exp_raid_reg as rnd_ids, por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf_ids,
    por_ccg_ra_rni_ldid_to_exp_raid_reg as rni_ids,
};

/// The logical IDs that a home's table of unclustered RN-Fs holds.
pub(super) const LOGICAL_IDS: u16 = 128;

/// The tables that give local requesters their agent IDs. All are written with the first's fields.
pub(super) const REQUESTERS: &[(NodeKind, Packed); 3] = &{
    assert!(alike(rnd_ids::exp_raid, rnf_ids::exp_raid) && alike(rnd_ids::valid, rnf_ids::valid));
    assert!(alike(rni_ids::exp_raid, rnf_ids::exp_raid) && alike(rni_ids::valid, rnf_ids::valid));
    [
        (NodeKind::RnF, Packed::of::<rnf_ids::Register>()),
        (NodeKind::RnD, Packed::of::<rnd_ids::Register>()),
        (NodeKind::RnI, Packed::of::<rni_ids::Register>()),
    ]
};

#[derive(Clone, Copy)]
pub(super) struct Numbering {
    chip: u16,
    chips: u16,
    /// The agent IDs of one chip.
    pub stride: u16,
    /// The RN-Fs of one chip. Harvested ones count, because the other chips cannot know of them.
    pub rnfs: u16,
}

impl Numbering {
    pub fn new(links: &Links, mesh: &Mesh) -> Self {
        let built = |kind| mesh.built(kind).len() as u16;
        let rnfs = built(NodeKind::RnF);
        Self {
            chip: links.chip.into(),
            chips: links.chips.into(),
            stride: rnfs.max(built(NodeKind::RnD)).max(built(NodeKind::RnI)),
            rnfs,
        }
    }

    pub fn check(&self, session: &mut Session) -> Checked {
        let in_all = |each: u16| u32::from(self.chips) * u32::from(each);
        session.mesh_at_most(
            Setting::AgentIds,
            in_all(self.stride),
            rnf_ids::exp_raid.mask as u32 + 1,
        )?;
        if self.chips > 1 {
            session.mesh_at_most(Setting::RemoteRnfs, in_all(self.rnfs), LOGICAL_IDS.into())?;
        }
        for &(kind, ref table) in REQUESTERS {
            let built = session.mesh.built(kind).len() as u32;
            let last = built.min(table.len(session.revision()).into()).saturating_sub(1);
            for node in session.mesh.all(kind) {
                session.at_most(
                    node,
                    Setting::RequesterLogicalId,
                    node.logical_id().into(),
                    last,
                )?;
            }
        }
        Ok(())
    }

    /// The agent IDs of all chips.
    pub fn agents(&self) -> u16 {
        self.chips.wrapping_mul(self.stride)
    }

    /// The agent ID of requester `logical_id` on this chip.
    pub fn local_agent(&self, logical_id: u16) -> u16 {
        self.chip.wrapping_mul(self.stride).wrapping_add(logical_id)
    }

    /// The agent IDs of another chip; none for a device.
    pub fn agents_of(&self, chip: u8) -> core::ops::Range<u16> {
        let first = u16::from(chip).wrapping_mul(self.stride);
        first..first.wrapping_add(if u16::from(chip) < self.chips { self.stride } else { 0 })
    }

    /// The logical ID on this chip of the remote RN-F with this agent ID, if there is one.
    pub fn logical_id_of(&self, agent: u16) -> Option<u16> {
        let (chip, number) = (agent.checked_div(self.stride)?, agent.checked_rem(self.stride)?);
        let remote = chip != self.chip && chip < self.chips && number < self.rnfs;
        remote.then(|| {
            (chip + u16::from(chip < self.chip)).wrapping_mul(self.rnfs).wrapping_add(number)
        })
    }

    /// The chip and number of the remote RN-F with this logical ID, if there is one.
    pub fn rnf_behind(&self, logical_id: u16) -> Option<(u8, u16)> {
        let (block, number) =
            (logical_id.checked_div(self.rnfs)?, logical_id.checked_rem(self.rnfs)?);
        (1..self.chips)
            .contains(&block)
            .then(|| ((block - u16::from(block <= self.chip)) as u8, number))
    }
}
