//! A link agent that is also an RN-I: node type 0x106.

use crate::support::*;
use cmn700::capture::Contents;
use cmn700::mesh::NodeKind::{CcgLa, RnI};
use cmn700::mesh::PortType;
use cmn700::model::Model;
use cmn700::model::design::{Port, PortNode};
use cmn700::model::files::read_last_dump;
use cmn700::pmu::{Pmu, event};
use cmn700::{NodeId, Revision::R1};

/// Gateway 0x28, whose link agent is 0x29.
fn combined() -> Model {
    let mut gateway = Port::one(PortType::CCG);
    let parts = [(0x103, 0), (0x104, 0), (0xf, 0), (0x106, 1), (0xf, 1)];
    gateway.nodes = Some(
        parts.map(|(node_type, device)| PortNode { node_type, device, logical_id: None }).into(),
    );
    small(R1).with(1, 1, [gateway, Port::EMPTY]).model().unwrap()
}

#[test]
fn it_is_both_and_each_counts_its_own_events() {
    let cmn = &mut driver(combined());
    let [link, requester] = [CcgLa, RnI].map(|kind| node(cmn.model(), kind, 0x29));
    assert_eq!(link.offset(), requester.offset());
    assert!(cmn.model().route(NodeId(0x29), 0).is_ok());

    let mut pmu = Pmu::claim(cmn).unwrap();
    let counters = [event::ccla_tx_cxs, event::rnid_wrt_alloc].map(|it| pmu.add(cmn, it).unwrap());
    assert_eq!([0x2008, 0x2000].map(|offset| cmn.uniform(RnI, offset)), [0x22, 0x1000]);
    cmn.model().count(link, event::ccla_tx_cxs, 3);
    cmn.model().count(requester, event::rnid_wrt_alloc, 5);
    assert_eq!(counters.map(|it| pmu.read(cmn, &it).unwrap()), [3, 5]);
    assert_eq!(cmn.model().report().to_string(), "");
    let name = cmn.model().describe(at(requester, 0x2000)).to_string();
    assert_eq!(name, "RN-I 0x29 por_rni_pmu_event_sel");
    cmn.model().reset();
    assert_eq!(cmn.uniform(RnI, 0x2000), 0);
}

#[test]
fn a_dump_has_its_registers_once() {
    let (model, mut text) = (combined(), String::new());
    discover(model.clone()).dump(&mut text, Contents::Registers).unwrap();
    assert!(read_last_dump(&text).unwrap().0 == model.image());
    let identity = format!("R {:#x} ", model.base() + u64::from(at(node(&model, RnI, 0x29), 0)));
    assert_eq!(text.matches(&identity).count(), 1);
}
