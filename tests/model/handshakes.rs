//! Status registers that follow their requests, and steps that come out of order.

use crate::support::*;
use cmn700::mesh::NodeKind::{self, CcgHa, CcgLa, CcgRa, HnF, RnD, Xp};
use cmn700::mesh::PortType;
use cmn700::model::Severity::{Violation, Warning};
use cmn700::model::design::Port;
use cmn700::model::dvm::Requester;
use cmn700::model::{End, Handshake, JoinError, LinkStatus, Model, Rule, System};
use cmn700::{Bus, NodeId, Revision::R3};

const GATEWAY: NodeId = NodeId(0x28);
const UP: [u64; 4] = [0x1_0001, 0x1_0003, 0x1_0007, 0x1_000f];

fn read(model: &mut Model, kind: NodeKind, id: u16, offset: u32) -> u64 {
    model.read64(at(node(model, kind, id), offset))
}

/// Writes these values to link 0's control in both agents, the home agent first.
fn control(model: &mut Model, values: &[u64]) {
    for &value in values {
        write_all(model, CcgHa, 0x28, &[(0x1c00, value)]);
        write_all(model, CcgRa, 0x28, &[(0x1c00, value)]);
    }
}

#[test]
fn each_answer_comes_after_the_delay_unless_it_is_jammed() {
    let cases = [
        (HnF, 0x20, 0x1c00, 0x138, 0x138, 0x20, Handshake::Power),
        (HnF, 0x20, 0xf60, 1, 0b11, 0x20, Handshake::Flush),
        (Xp, 0x0, 0x1c10, 0b10, 0b10, 0x5, Handshake::Coherency),
        (RnD, 0x8, 0x1c00, 0b101, 0b101, 0x8, Handshake::Coherency),
        (CcgLa, 0x28, 0xe20, 0b11, 0b11, 0x28, Handshake::DirectLink),
        (CcgHa, 0x28, 0x1c20, 0b11, 0b01, 0x28, Handshake::LinkUp),
    ];
    for (kind, id, offset, request, answer, device, handshake) in cases {
        let polls = |model: &mut Model| [(); 4].map(|()| read(model, kind, id, offset + 8));
        let mut model = small_model(R3);
        model.set_delay(3);
        let mut jammed = model.clone();
        write_all(&mut model, kind, id, &[(offset, request)]);
        assert_eq!(polls(&mut model), [0, 0, answer, answer], "{handshake:?}");

        jammed.jam(NodeId(device), handshake);
        write_all(&mut jammed, kind, id, &[(offset, request)]);
        jammed.settle();
        assert_eq!(polls(&mut jammed), [0; 4], "{handshake:?}");
        jammed.repair();
        assert_eq!(polls(&mut jammed)[3], answer, "{handshake:?}");
    }
}

#[test]
fn a_flush_completes_only_in_a_steady_home_that_is_on() {
    let mut model = small_model(R3);
    write_all(&mut model, HnF, 0x20, &[(0x1c00, 0x38), (0xf60, 1)]);
    assert_eq!(read(&mut model, HnF, 0x20, 0xf68), 0b001);
    model.jam(NodeId(0x20), Handshake::Power);
    write_all(&mut model, HnF, 0x20, &[(0x1c00, 0x18), (0xf60, 1)]);
    assert_eq!(read(&mut model, HnF, 0x20, 0xf68), 0b101);
}

#[test]
fn a_link_goes_up_and_down_and_a_dump_keeps_it() {
    let mut model = small_model(R3);
    for (value, status) in UP.into_iter().zip([0b010, 0b001, 0b001, 0b101]) {
        control(&mut model, &[value]);
        assert_eq!(read(&mut model, CcgRa, 0x28, 0x1c08), status);
    }
    assert_clean(&model);
    let mut model = Model::new(&model.image()).unwrap();
    let LinkStatus { up, smp, snoops, dvm, .. } = model.link(GATEWAY, 0);
    assert_eq!([up, smp, snoops, dvm], [true; 4]);
    assert!(!model.link(GATEWAY, 1).up);
    control(&mut model, &[0x1_0007, 0x1_0005, 0x1_0001, 0]);
    assert_eq!(read(&mut model, CcgHa, 0x28, 0x1c08), 0b010);
    assert_eq!(model.link(GATEWAY, 0), LinkStatus::default());
    assert_clean(&model);
}

#[test]
fn steps_out_of_order_are_reported() {
    let cases: [(_, _, _, &[u64], _, _); 11] = [
        (CcgHa, 0x28, 0x1c00, &[1, 7], Violation, "only after its request is acknowledged"),
        (CcgHa, 0x28, 0x1c00, &[2], Violation, "enabled before it is requested"),
        (CcgHa, 0x28, 0x1c00, &[3, 7, 1], Violation, "cleared only after"),
        (CcgHa, 0x28, 0x1c00, &[3, 7, 5, 7], Warning, "fully down"),
        (CcgHa, 0x28, 0x1c00, &[3, 0xb], Warning, "only once it is up"),
        (CcgHa, 0x28, 0x1c00, &[3, 7, 0xf, 0xd], Warning, "leaves its domains"),
        (CcgHa, 0x28, 0x1c00, &[3, 0x1_0003], Warning, "SMP mode"),
        (CcgRa, 0x28, 0x1c00, &[3, 7, 0xf], Warning, "snoop domain before"),
        (CcgLa, 0x28, 0xe20, &[3], Warning, "enabled before it is started"),
        (HnF, 0x20, 0x1c00, &[0x38, 0], Warning, "must reach mode 0"),
        (Xp, 0x0, 0x1c10, &[1], Warning, "only once its map is in use"),
    ];
    for (kind, id, offset, values, severity, words) in cases {
        let mut model = small_model(R3);
        values.iter().for_each(|&value| write_all(&mut model, kind, id, &[(offset, value)]));
        let [rule] = broken_rules(&mut model)[..] else { panic!("not one finding: {words}") };
        assert!(rule.severity() == severity && rule.to_string().contains(words), "{rule}");
    }
}

#[test]
fn a_port_that_is_not_there_does_not_speak_for_another_crosspoints_core() {
    // Port 2 of crosspoint 0 would have ID 8, which is port 0 of the next one.
    let mut model = small(R3).with(0, 1, [Port::one(PortType::RN_F)]).model().unwrap();
    write_all(&mut model, Xp, 0x0, &[(0x1c20, 1)]);
    assert_eq!(read(&mut model, Xp, 0x0, 0x1c28), 0);
    assert_eq!(broken_rules(&mut model), [Rule::Assumed("only an RN-F can enter coherency")]);
}

#[test]
fn a_core_takes_snoops_only_while_it_is_both_coherent_and_powered() {
    let snoops = |model: &mut Model| model.dvm().sync(Requester::rnf(0), 0).unwrap().snoops;
    let join = |model: &mut Model, bit| write_all(model, Xp, 0x0, &[(0x1c10, bit)]);
    let (model, core) = (&mut small_model(R3), NodeId(0x5));
    let all = snoops(model);
    model.set_power(core, false);
    join(model, 0b10);
    assert_eq!(snoops(model), all - 1);
    model.reset();
    assert_eq!(snoops(model), all - 1);
    [0b10, 0].into_iter().for_each(|bit| join(model, bit));
    model.set_power(core, true);
    assert_eq!(snoops(model), all - 1);
    join(model, 0b10);
    assert_eq!(snoops(model), all);
}

#[test]
fn a_joined_link_waits_for_its_far_end() {
    let mut system = System::new([small_model(R3), small_model(R3)]).unwrap();
    let [near, far] = [0, 1].map(|chip| End { chip, gateway: GATEWAY });
    system.join(near, far).unwrap();
    let status = || read(&mut system.chip(0), CcgRa, 0x28, 0x1c08);
    control(&mut system.chip(0), &UP[..2]);
    system.settle();
    assert_eq!(status(), 0);
    control(&mut system.chip(1), &UP[..2]);
    system.settle();
    assert_eq!(status(), 1);
    control(&mut system.chip(0), &UP[2..3]);
    assert!(!system.link(near, 0).up);
    control(&mut system.chip(1), &UP[2..3]);
    assert!(system.link(near, 0).up && system.link(far, 0).up);
    system.chip(1).cut_link(GATEWAY);
    assert!(!system.link(near, 0).up && !system.link(far, 0).up);
    system.chip(1).repair();
    assert!(system.link(near, 0).up);
    system.chip(1).reset();
    assert!(!system.link(near, 0).up);
}

#[test]
fn an_impossible_system_is_refused() {
    assert_eq!(System::new(vec![small_model(R3); 5]).err(), Some(JoinError::Chips(5)));
    let mut system = System::new(vec![small_model(R3); 3]).unwrap();
    let [a, b, c, absent] = [0, 1, 2, 3].map(|chip| End { chip, gateway: GATEWAY });
    let home = End { chip: 1, gateway: NodeId(0x20) };
    assert_eq!(system.join(a, absent), Err(JoinError::NoGateway(absent)));
    assert_eq!(system.join(a, home), Err(JoinError::NoGateway(home)));
    assert_eq!(system.join(a, a), Err(JoinError::SameChip(0)));
    system.join(a, b).unwrap();
    assert_eq!(system.join(c, b), Err(JoinError::Taken(b)));
}
