//! The state of a gateway's links, for the map and for the picture.

use std::fmt;

use cmn700::Node;
use cmn700::decode::{GatewaySam, HomeSam, LinkFault};
use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::model::files::Stated;
use cmn700::regs::ccg_ha::por_ccg_ha_cxprtcl_link_ctl as home_control;
use cmn700::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl as control;

/// A gateway's link that is enabled, or that should be.
pub struct Link {
    number: u16,
    /// Whether it is in SMP mode, if it is enabled.
    smp: Option<bool>,
    /// What keeps it from being up.
    pub fault: Option<LinkFault>,
}

impl Link {
    /// Its state, and why it is down although it is enabled.
    pub fn with_cause(&self) -> String {
        match self.smp.and(self.fault) {
            Some(fault) => format!("{self}: {fault}"),
            None => self.to_string(),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = self.smp.map_or("disabled", |smp| if smp { "SMP" } else { "not SMP" });
        let state = if self.fault.is_none() { "up" } else { "down" };
        write!(f, "link {}: {mode}, {state}", self.number)
    }
}

/// Whether some home sends CXL memory to this request `agent`.
pub fn serves_cxl(model: &Model, agent: Node) -> bool {
    model.mesh().homes().any(|home| {
        let read = model.reader(home);
        let mut regions = HomeSam::new(model.revision(), &read).cxl_regions();
        regions.any(|region| region.gateways().contains(&agent.id()))
    })
}

/// The links of a request `agent` whose state is known. That of a link to CXL memory is not, since
/// no public source says which steps of the handshake it needs.
pub fn links(model: &Model, stated: &Stated, agent: Node) -> Vec<Link> {
    let part = |kind| model.mesh().find_logical(kind, agent.logical_id());
    let home = part(NodeKind::CcgHa);
    let mut parts = [Some(agent), home, part(NodeKind::CcgLa)].into_iter().flatten();
    if !stated.secure_registers
        || parts.any(|it| stated.is_partly_read(it))
        || serves_cxl(model, agent)
    {
        return Vec::new();
    }
    let link = |number: u16| {
        let asked = model.peek(agent, control.at(number));
        let enabled = asked.is_set(control::link_en)
            || home.is_some_and(|it| {
                model.peek(it, home_control.at(number)).is_set(home_control::link_en)
            });
        let smp = enabled.then(|| asked.is_set(control::smp_mode_en));
        Link { number, smp, fault: model.link_fault(agent.id(), number as u8) }
    };
    let mut links: Vec<_> =
        (0..control.len(model.revision())).map(link).filter(|it| it.smp.is_some()).collect();
    // A gateway with ranges is meant to have a link, even if bring-up never got as far.
    if links.is_empty()
        && GatewaySam::new(model.revision(), &model.reader(agent)).regions().next().is_some()
    {
        links.push(link(0));
    }
    links
}
