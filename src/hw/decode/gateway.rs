//! A gateway's address map and ID tables.

use super::format::Format;
use super::reader::Reader;
use super::tables::{REMOTE, Slot};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_agentid_to_linkid_reg as home_links,
    por_ccg_ha_agentid_to_linkid_val as home_linked, por_ccg_ha_id as home_id,
    por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids,
};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_reg as links, por_ccg_ra_agentid_to_linkid_val as linked,
    por_ccg_ra_rnd_ldid_to_exp_raid_reg as rnd, por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf,
    por_ccg_ra_rni_ldid_to_exp_raid_reg as rni, por_ccg_ra_sam_addr_region_reg as region,
    por_ccg_ra_unit_info as info,
};
use crate::hw::regs::{Field, RegArray, Register, Revision};

/// How many entries an agent-to-link table has. It is assumed to be indexed by the low six bits of
/// an agent ID.
pub(crate) const LINKED_AGENTS: u16 = 64;

/// A range that a gateway sends to a home agent on another chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RemoteRegion {
    /// Its addresses.
    pub range: AddressRange,
    /// The home agent's ID.
    pub haid: u16,
}

/// Reads the map and the tables of a gateway's request agent.
#[derive(Clone, Copy)]
pub struct GatewaySam<'a> {
    registers: Reader<'a>,
    revision: Revision,
}

impl<'a> GatewaySam<'a> {
    /// Decodes the request agent whose register at an offset `read` returns.
    pub fn new(revision: Revision, read: &'a dyn Fn(u16) -> u64) -> Self {
        Self { registers: Reader(read), revision }
    }

    /// The valid regions, by slot.
    pub fn regions(self) -> impl Iterator<Item = RemoteRegion> + 'a {
        (0..self.slots()).filter_map(move |slot| {
            let entry = self.slot(slot).entry()?;
            Some(RemoteRegion {
                range: entry.range,
                haid: region::ha_tgtid.read(entry.word) as u16,
            })
        })
    }

    /// How many regions it was built with.
    pub(crate) fn slots(&self) -> u16 {
        (self.registers.get(info).read(info::num_mem_regions) as u16).min(region.len(self.revision))
    }

    pub(crate) fn slot(&self, index: u16) -> Slot<'a> {
        Slot { table: &REMOTE, format: Format::FROM_64_KIB, index, read: self.registers.0 }
    }

    /// Returns the link behind which the remote agent with this ID lies, if the table has an entry
    /// for it. The table is assumed to be indexed by the ID's low six bits.
    pub fn link(self, agent: u16) -> Option<u8> {
        let agent = agent % LINKED_AGENTS;
        let valid = self.registers.get(linked).get() >> agent & 1 != 0;
        valid.then(|| self.registers.entry(links, agent).read(links::linkid) as u8)
    }

    /// The ID by which other chips know a local RN-F, RN-D or RN-I.
    pub fn agent_id(self, requester: Node) -> Option<u16> {
        let number = requester.logical_id();
        match requester.kind() {
            NodeKind::RnF => self.look_up(rnf, number, rnf::valid, rnf::exp_raid),
            NodeKind::RnD => self.look_up(rnd, number, rnd::valid, rnd::exp_raid),
            NodeKind::RnI => self.look_up(rni, number, rni::valid, rni::exp_raid),
            _ => None,
        }
    }

    /// Returns the `id` field of entry `number` of an ID table, if that entry exists and is valid.
    fn look_up<R: Register>(
        self,
        table: RegArray<R>,
        number: u16,
        valid: Field<R>,
        id: Field<R>,
    ) -> Option<u16> {
        let entry =
            (number / 4 < table.len(self.revision)).then(|| self.registers.entry(table, number))?;
        entry.is_set(valid).then(|| entry.read(id) as u16)
    }
}

/// Reads the tables of a gateway's home agent.
#[derive(Clone, Copy)]
pub struct HomeAgent<'a>(Reader<'a>);

impl<'a> HomeAgent<'a> {
    /// Decodes the home agent whose register at an offset `read` returns.
    pub fn new(read: &'a dyn Fn(u16) -> u64) -> Self {
        Self(Reader(read))
    }

    /// Returns the home agent ID, by which the other chips know this gateway.
    pub fn id(self) -> u16 {
        self.0.get(home_id).read(home_id::ccix_haid) as u16
    }

    /// The link behind which a remote agent lies, as in [`GatewaySam::link`].
    pub fn link(self, agent: u16) -> Option<u8> {
        let agent = agent % LINKED_AGENTS;
        let valid = self.0.get(home_linked).get() >> agent & 1 != 0;
        valid.then(|| self.0.entry(home_links, agent).read(home_links::linkid) as u8)
    }

    /// The logical ID on this chip of the remote RN-F with this agent ID, if there is one.
    pub fn logical_id(self, agent: u16) -> Option<u16> {
        let entry = self.0.entry(logical_ids, agent % (4 * logical_ids.len(Revision::R3)));
        let is_rnf = entry.is_set(logical_ids::valid) && entry.is_set(logical_ids::ldid_rnf);
        is_rnf.then(|| entry.read(logical_ids::ldid) as u16)
    }

    /// The agent ID and the logical ID of each remote RN-F.
    pub fn remote_rnfs(self) -> impl Iterator<Item = (u16, u16)> + 'a {
        // Most of the table is empty, and one read shows that for four entries.
        (0..logical_ids.len(Revision::R3))
            .filter(move |&register| self.0.get(logical_ids.at(register)).get() != 0)
            .flat_map(|register| 4 * register..4 * register + 4)
            .filter_map(move |agent| Some((agent, self.logical_id(agent)?)))
    }
}
