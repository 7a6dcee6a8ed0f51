//! A gateway's address map and ID tables.

use super::format::Format;
use super::reader::Reader;
use super::tables::REMOTE;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_reg as links, por_ccg_ra_agentid_to_linkid_val as linked,
    por_ccg_ra_rnd_ldid_to_exp_raid_reg as rnd, por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf,
    por_ccg_ra_rni_ldid_to_exp_raid_reg as rni, por_ccg_ra_sam_addr_region_reg as region,
    por_ccg_ra_unit_info as info,
};
use crate::hw::regs::{Field, RegArray, Register, Revision};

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
    /// The agent whose register at each offset `read` returns.
    pub fn new(revision: Revision, read: &'a dyn Fn(u16) -> u64) -> Self {
        Self { registers: Reader(read), revision }
    }

    /// The valid regions, by slot.
    pub fn regions(self) -> impl Iterator<Item = RemoteRegion> + 'a {
        let slots = self.registers.get(info).read(info::num_mem_regions) as u16;
        (0..slots.min(region.len(self.revision))).filter_map(move |slot| {
            let entry = REMOTE.read(self.registers.0, Format::FROM_64_KIB, slot)?;
            Some(RemoteRegion {
                range: entry.range,
                haid: region::ha_tgtid.read(entry.word) as u16,
            })
        })
    }

    /// The link behind which a remote agent lies. The table is assumed to go by the ID's low six bits.
    pub fn link(self, agent: u16) -> Option<u8> {
        let agent = agent % 64;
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
