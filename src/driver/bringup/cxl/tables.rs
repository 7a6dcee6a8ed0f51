//! The steps that write CXL memory into the gateways and the homes.

use super::config::{Cxl, CxlRange};
use crate::driver::bringup::link::GatewaySet;
use crate::driver::bringup::link::blocks::emit_blocks;
use crate::driver::bringup::link::handshake::Agents;
use crate::driver::bringup::sam::{Properties, home_build, slots_to_emit};
use crate::driver::engine::{Chip, Lane, Sink, Tables};
use crate::hw::decode::tables::STRIPED;
use crate::hw::decode::{CxlRegion, HomeBuild, HomeSam};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::regs::FieldValue;
use crate::hw::regs::ccg_la::{
    por_ccla_aux_ctl as aux, por_ccla_cfg_ctl as link_modes,
    por_ccla_dvsec_flex_bus_port_control as protocols,
};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_cfg_ctl as modes,
};
use crate::hw::regs::hnf_sam::{
    por_hnf_sam_ccg_sa_attr as attributes, por_hnf_sam_ccg_sa_nodeid_reg as targets,
    por_hnf_sam_htg_cfg1_memregion as word, por_hnf_sam_htg_cfg3_memregion as spread,
};
use crate::hw::rules::Ranges;

impl Cxl<'_> {
    /// Sets the `named` gateways up for CXL memory, and frees any other that serves some now.
    pub(super) fn emit_gateways(&self, chip: &Chip, sink: &dyn Sink, named: GatewaySet) {
        Agents::select(chip.mesh, GatewaySet::ALL, &mut |agents| {
            let serves = named.contains(agents.logical_id());
            if serves || agents.serves_cxl(chip) {
                self.emit_gateway(chip, sink, agents, serves);
            }
            true
        });
    }

    /// Sets one gateway up for CXL memory, or frees it if `serves` is false.
    ///
    /// Later calls know a CXL gateway by `cxsa_mode_en`. That bit is set first and cleared last, so
    /// that a call which is cut off leaves no CXL table in a gateway that lacks the mark.
    fn emit_gateway(&self, chip: &Chip, sink: &dyn Sink, agents: &Agents, serves: bool) {
        let (node, revision, on) = (agents.request, chip.revision(), u64::from(serves));
        if serves {
            sink.set(node, modes, modes::cxsa_mode_en.val(1));
            agents.set_both(sink, control::smp_mode_en, false);
        }
        let tables = Tables { sink, node, revision, fresh: false };
        emit_blocks(&tables, &self.ranges_behind(agents.logical_id()), 0);
        if let Some(link) = agents.link {
            sink.set(link, link_modes, link_modes::la_cxl_mode_en.val(on));
            // A platform that has moved the CXL registers to its own APB port sets this bit itself.
            let handed_over = || chip.read(link, aux).is_set(aux::enable_cxl_regs_apb_access);
            if protocols.exists_in(revision) && !handed_over() {
                sink.set(link, protocols, protocols::Mem_Enable.val(on));
            }
        }
        if !serves {
            sink.set(node, modes, modes::cxsa_mode_en.val(0));
        }
    }

    /// Emits the CXL regions of every home. Given the addresses `in_use`, it leaves out the regions
    /// after the last that overlaps them, so that a comparison ignores new memory.
    pub(super) fn emit_homes(
        &self,
        chip: &Chip,
        sink: &dyn Sink,
        fresh: bool,
        in_use: Option<&dyn Ranges>,
    ) {
        for node in chip.mesh.homes() {
            let (build, read) = (home_build(chip, node), chip.reader(node));
            let held = HomeSam::built_as(build, &read).region_ranges();
            let slots = slots_to_emit(&held, self, in_use);
            if slots != 0 {
                let fresh = fresh && chip.read(node, word.at(0)).get() == 0;
                let tables = Tables { sink, node, revision: chip.revision(), fresh };
                self.emit_regions(chip.mesh, &tables, build, slots);
            }
        }
    }

    /// Emits the first `slots` regions of one home. A region gets its gateways before its
    /// addresses, so that it is never valid without them.
    fn emit_regions(&self, mesh: Mesh, tables: &Tables, build: HomeBuild, slots: u16) {
        let emitted = Cxl::new(self.ranges.get(..slots.into()).unwrap_or(self.ranges));
        let entry = |index: u16| emitted.entries().nth(index.into());
        tables.lanes(targets, u16::MAX, &|index| {
            let agent = entry(index).and_then(|(_, id)| mesh.find_logical(NodeKind::CcgRa, id));
            agent.map_or(Lane::Unused, |it| targets::cxg_sa_nodeid.val(it.id().0.into()).into())
        });
        // The properties that are not named must keep their values, so this table is always read.
        Tables { fresh: false, ..*tables }.lanes(attributes, u16::MAX, &|index| {
            let properties = entry(index).and_then(|(range, _)| range.properties);
            let mask = (1 << Properties::BITS) - 1;
            properties.map_or(Lane::Kept, |it| Lane::Used { mask, value: it.packed() })
        });
        for slot in 0..slots {
            let fields = spread_fields(self.ranges.get(usize::from(slot)));
            tables.set(spread.at(slot), fields);
            let none = FieldValue::<word::Register>::none();
            tables.range(&STRIPED, build.format(), slot, self.get(slot.into()), none);
        }
    }
}

/// The fields that say how a region shares its addresses among gateways. Without a range they are
/// zero.
fn spread_fields(range: Option<&CxlRange>) -> FieldValue<spread::Register> {
    let (mode, ways, lines) = range.map_or((0, 1, 1), |it| {
        (CxlRegion::MODE, it.gateways.len(), it.interleave / CxlRegion::FINEST)
    });
    spread::sn_mode.val(mode)
        + spread::sa_ports_cnt.val(ways.trailing_zeros().into())
        + spread::sa_device_interleave_cntl.val(lines.trailing_zeros().into())
}
