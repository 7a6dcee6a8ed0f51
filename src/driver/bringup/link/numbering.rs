//! The numbering of requesters across chips.
//!
//! A requester has a *logical ID* among those of its kind on its chip, and an *agent ID* in the
//! whole system. The low six bits of an agent ID are assumed to choose its link, so the
//! requesters of two chips never have the same six bits.

use super::config::Links;
use crate::driver::engine::at_most;
use crate::driver::error::{Error, Setting};
use crate::hw::decode::{LINKED_AGENTS, Lanes};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::regs::alike;
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_rnd_ldid_to_exp_raid_reg as rnd_ids, por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf_ids,
    por_ccg_ra_rni_ldid_to_exp_raid_reg as rni_ids,
};

/// For each kind of requester, the table that gives the local ones their agent IDs. All three
/// tables have the same layout, and are written with the fields of the first.
pub static REQUESTERS: [(NodeKind, Lanes); 3] = {
    assert!(alike(rnd_ids::exp_raid, rnf_ids::exp_raid) && alike(rnd_ids::valid, rnf_ids::valid));
    assert!(alike(rni_ids::exp_raid, rnf_ids::exp_raid) && alike(rni_ids::valid, rnf_ids::valid));
    [
        (NodeKind::RnF, Lanes::of::<rnf_ids::Register>()),
        (NodeKind::RnD, Lanes::of::<rnd_ids::Register>()),
        (NodeKind::RnI, Lanes::of::<rni_ids::Register>()),
    ]
};

/// The agent IDs and logical IDs of a system's requesters, as this chip sees them.
#[derive(Clone, Copy)]
pub struct Numbering {
    chip: u32,
    chips: u32,
    /// The largest count of RN-Fs, RN-Ds or RN-Is on one chip.
    stride: u32,
    /// How many RN-Fs a chip has. Harvested ones count, because the other chips cannot know of
    /// them.
    pub rnfs: u16,
}

impl Numbering {
    pub fn new(links: &Links, mesh: Mesh) -> Self {
        let stride = REQUESTERS.iter().fold(0, |most, (kind, _)| mesh.built(*kind).len().max(most));
        Self {
            chip: links.chip.into(),
            chips: links.chips.into(),
            stride: stride as u32,
            rnfs: mesh.built(NodeKind::RnF).len() as u16,
        }
    }

    /// Refuses a system with more chips or requesters than the gateways' tables can number.
    pub fn check(&self, mesh: Mesh) -> Result<(), Error> {
        let (root, last_chip) = (mesh.root(), self.chips.saturating_sub(1));
        let agents = self.agent_id(last_chip, self.stride.saturating_sub(1)) + 1;
        at_most(root, Setting::AgentIds, agents, rnf_ids::exp_raid.mask as u32 + 1)?;
        at_most(root, Setting::Chips, self.chips, LINKED_AGENTS.into())?;
        for (kind, table) in &REQUESTERS {
            let room = (mesh.built(*kind).len() as u32).min(table.len(mesh.revision()).into());
            for node in mesh.all(*kind) {
                let setting = Setting::RequesterLogicalId;
                at_most(node, setting, node.logical_id().into(), room.saturating_sub(1))?;
            }
        }
        Ok(())
    }

    /// How far apart the agent IDs of one chip lie.
    ///
    /// If the IDs of all chips fit in six bits, each chip's are adjacent, as in Arm's firmware.
    /// Otherwise the chip's number takes the lowest bits, so that chips still differ in the low
    /// six.
    fn agent_id_spacing(&self) -> u32 {
        match self.chips * self.stride <= LINKED_AGENTS.into() {
            true => 1,
            false => self.chips.next_power_of_two(),
        }
    }

    /// The agent ID of the requesters with this logical ID on `chip`.
    fn agent_id(&self, chip: u32, logical_id: u32) -> u32 {
        match self.agent_id_spacing() {
            1 => chip * self.stride + logical_id,
            spacing => logical_id * spacing + chip,
        }
    }

    /// The agent ID of the requesters with this logical ID on this chip.
    pub fn local_agent_id(&self, logical_id: u16) -> u16 {
        self.agent_id(self.chip, logical_id.into()) as u16
    }

    /// The agent IDs of the requesters on `chip`. A number from `chips` up stands for a device,
    /// which has none.
    pub fn agent_ids_of(&self, chip: u8) -> impl Iterator<Item = u16> {
        let count = if u32::from(chip) < self.chips { self.stride } else { 0 };
        (0..count).map(move |logical_id| self.agent_id(chip.into(), logical_id) as u16)
    }

    /// The logical ID on this chip of RN-F `number` of another chip, if there is such an RN-F.
    /// Remote RN-Fs follow the local ones, in the order of their chips.
    pub fn logical_id(&self, chip: u32, number: u32) -> Option<u16> {
        let is_remote = chip != self.chip && chip < self.chips && number < self.rnfs.into();
        let block = chip + u32::from(chip < self.chip);
        is_remote.then_some((block * u32::from(self.rnfs) + number) as u16)
    }

    /// The logical ID on this chip of the remote RN-F with this agent ID, if there is such an RN-F.
    pub fn logical_id_of_agent(&self, agent: u16) -> Option<u16> {
        let agent = u32::from(agent);
        match self.agent_id_spacing() {
            1 => self.logical_id(agent.checked_div(self.stride)?, agent.checked_rem(self.stride)?),
            spacing => self.logical_id(agent.checked_rem(spacing)?, agent.checked_div(spacing)?),
        }
    }

    /// The chip of the remote RN-F with this logical ID, if there is one.
    pub fn chip_of(&self, logical_id: u16) -> Option<u8> {
        let block = u32::from(logical_id.checked_div(self.rnfs)?);
        (1..self.chips).contains(&block).then(|| (block - u32::from(block <= self.chip)) as u8)
    }
}
