//! Faults as values, and chips that meet only through their gateways' signals.

use crate::support::*;
use cmn700::mesh::NodeKind::{CcgHa, CcgRa, HnF};
use cmn700::model::{Faults, Handshake, Model, Rule, Signals};
use cmn700::{Bus, NodeId, Revision::R3};

const GATEWAY: NodeId = NodeId(0x28);

fn jam(id: u16, handshake: Handshake) -> Faults {
    Faults { jammed: vec![(NodeId(id), handshake)], ..Faults::default() }
}

#[test]
fn faults_survive_being_sent_as_words() {
    let jammed = Handshake::NAMED.map(|(_, handshake)| (NodeId(0x7ff), handshake)).into();
    let faults = Faults { delay: u32::MAX, jammed, cut: vec![NodeId(0), GATEWAY] };
    assert_eq!(Faults::from_words(&faults.to_words()), faults);
    assert_eq!(Faults::from_words(&[]), Faults::default());
}

#[test]
fn injected_faults_act() {
    let model = &mut small_model(R3);
    model.inject(&Faults { delay: 2, cut: vec![GATEWAY], ..jam(0x21, Handshake::Power) }).unwrap();
    let mut polls = |kind, id, request| {
        write_all(model, kind, id, &[(0x1c00, request)]);
        [(); 3].map(|()| model.read64(at(node(model, kind, id), 0x1c08)))
    };
    assert_eq!(polls(HnF, 0x20, 0x138), [0, 0x138, 0x138]);
    assert_eq!(polls(HnF, 0x21, 0x138), [0; 3]);
    assert_eq!(polls(CcgRa, 0x28, 3), [0; 3]);
}

#[test]
fn a_fault_that_its_node_cannot_have_is_refused() {
    let cut = Faults { cut: vec![NodeId(0x20)], ..Faults::default() };
    let cases = [
        (
            jam(0x28, Handshake::Flush),
            "node 0x28 is not a working HN-F or HN-S; the mesh has 0x20, 0x21",
        ),
        (
            jam(0x2c, Handshake::Coherency),
            "node 0x2c is not a working RN-F or RN-D; the mesh has 0x4, 0x5, 0x8",
        ),
        (jam(0x4, Handshake::DvmDomain), "node 0x4 is not a gateway; the mesh has 0x28"),
        (cut.clone(), "node 0x20 is not a gateway; the mesh has 0x28"),
    ];
    for (faults, message) in cases {
        assert_eq!(small_model(R3).inject(&faults).unwrap_err().to_string(), message);
    }
    let none = model("rdn2-cfg1").inject(&cut).unwrap_err();
    assert_eq!(none.to_string(), "node 0x20 is not a gateway; the mesh has none");
}

/// Two chips with no clock in common, each of which has requested link 0 in both agents.
fn requested_apart(far_faults: &Faults) -> [Model; 2] {
    let mut chips = [small_model(R3), small_model(R3)];
    chips[1].inject(far_faults).unwrap();
    for chip in &mut chips {
        chip.expect_far_ends();
        [CcgRa, CcgHa].into_iter().for_each(|kind| write_all(chip, kind, 0x28, &[(0x1c00, 3)]));
        assert!(chip.take_news() && !chip.take_news());
    }
    chips
}

#[test]
fn a_chip_in_another_process_need_not_run_for_this_one_to_go_on() {
    let ahead =
        Rule::AheadOfFarEnd("link_up is set only once both ends show link_ack and not link_down");
    let slow = Faults { delay: 50, ..Faults::default() };
    for (faults, rules) in [(slow, vec![]), (jam(0x28, Handshake::LinkUp), vec![ahead])] {
        let [near, far] = &mut requested_apart(&faults);
        let agent = at(node(near, CcgRa, 0x28), 0);
        assert_eq!(near.read64(agent + 0x1c08), 0);
        assert_eq!([0x1c00, 0x1c08].map(|it| near.awaits_far_end(agent + it)), [false, true]);

        near.receive(GATEWAY, Signals::from_bits(far.signals(GATEWAY).to_bits()));
        assert_eq!(near.read64(agent + 0x1c08), 1);
        assert!(!near.awaits_far_end(agent + 0x1c08));
        near.write64(agent + 0x1c00, 7);
        assert_eq!(broken_rules(near), rules);
    }
}

#[test]
fn a_dead_link_signals_zero() {
    let cut = Faults { cut: vec![GATEWAY], ..Faults::default() };
    let [sound, dead] = requested_apart(&cut).map(|chip| chip.signals(GATEWAY));
    assert_eq!(Signals::from_bits(sound.to_bits()), sound);
    assert_eq!((dead, dead.to_bits()), (Signals::default(), 0));
}
