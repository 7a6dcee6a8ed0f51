//! Status registers that follow their requests, and steps that come out of order.

use crate::support::*;
use cmn700::decode::LinkFault;
use cmn700::mesh::NodeKind::{self, CcgHa, CcgLa, CcgRa, HnF, RnD, RnSam, Xp};
use cmn700::mesh::PortType;
use cmn700::model::Severity::{Violation, Warning};
use cmn700::model::design::Port;
use cmn700::model::dvm::Requester;
use cmn700::model::{End, Handshake, JoinError, LinkStatus, Model, Rule, Severity, System};
use cmn700::{Bus, NodeId, Revision::R3};

const GATEWAY: NodeId = NodeId(0x28);
const UP: [u64; 4] = [0x1_0001, 0x1_0003, 0x1_0007, 0x1_000f];

fn read(model: &mut Model, kind: NodeKind, id: u16, offset: u32) -> u64 {
    model.read64(at(node(model, kind, id), offset))
}

/// Writes these values to link 0's control in both agents, the home agent first.
fn control(model: &mut Model, values: &[u64]) {
    for &value in values {
        step(model, (CcgHa, 0x28, 0x1c00, value));
        step(model, (CcgRa, 0x28, 0x1c00, value));
    }
}

/// A write, which in a gateway follows a look at the answers so far.
fn step(model: &mut Model, (kind, id, offset, value): (NodeKind, u16, u32, u64)) {
    if matches!(kind, CcgRa | CcgHa) {
        read_link_status(model, id);
    }
    write_all(model, kind, id, &[(offset, value)]);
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

/// Writes to registers, each with the kind and ID of its node.
type Writes<'a> = &'a [(NodeKind, u16, u32, u64)];

/// The rules that `writes` break, on the small mesh with this `delay` to each answer.
fn rules(delay: u32, writes: Writes) -> Vec<Rule> {
    let mut model = small_model(R3);
    model.set_delay(delay);
    writes.iter().for_each(|&write| step(&mut model, write));
    broken_rules(&mut model)
}

#[track_caller]
fn assert_one(rules: &[Rule], severity: Severity, words: &str) {
    let [rule] = rules else { panic!("not one finding for {words:?}: {rules:?}") };
    assert_eq!((rule.severity(), &*rule.to_string()), (severity, words));
}

#[test]
fn steps_out_of_order_are_reported_and_their_near_misses_are_not() {
    const HA: (NodeKind, u16, u32) = (CcgHa, 0x28, 0x1c00);
    let cases: [(_, &[u64], &[u64], _, _); 13] = [
        (
            HA,
            &[1, 3, 7],
            &[1, 7],
            Violation,
            "out of order: a link is declared up only after its request is acknowledged",
        ),
        (HA, &[3], &[2], Violation, "out of order: a link must be enabled before it is requested"),
        (
            HA,
            &[3, 7, 5, 1],
            &[3, 7, 1],
            Violation,
            "out of order: link_up is cleared only after the link reports that it is down",
        ),
        (
            HA,
            &[3, 7, 5, 1, 3],
            &[3, 7, 5, 7],
            Warning,
            "a link is requested only once it is fully down (assumed)",
        ),
        (HA, &[3, 1, 0], &[3, 0], Warning, "a link is disabled only once it is down (assumed)"),
        (
            HA,
            &[3, 7, 0xf],
            &[3, 0xb],
            Warning,
            "a link joins a domain only once it is up (assumed)",
        ),
        (
            HA,
            &[3, 7, 0xf, 7, 5],
            &[3, 7, 0xf, 0xd],
            Warning,
            "a link must leave its domains before it goes down (assumed)",
        ),
        (
            HA,
            &[1, 0x1_0003],
            &[3, 0x1_0003],
            Warning,
            "SMP mode changes only while the link is down (assumed)",
        ),
        (
            (CcgLa, 0x28, 0xe20),
            &[2, 3],
            &[3],
            Warning,
            "a direct link must be enabled before it is started (assumed)",
        ),
        (
            (HnF, 0x20, 0x1c00),
            &[0x38, 0x08, 0],
            &[0x38, 0],
            Warning,
            "a home must reach mode 0, which flushes it, before it is turned off (assumed)",
        ),
        (
            (HnF, 0x20, 0x1c00),
            &[0x37],
            &[0x36],
            Violation,
            "illegal value: no such power state or mode",
        ),
        (
            (HnF, 0x20, 0x1c00),
            &[0x38],
            &[0x48],
            Violation,
            "illegal value: no such power state or mode",
        ),
        ((HnF, 0x20, 0xf60), &[5], &[7], Violation, "illegal value: flush mode 3 is reserved"),
    ];
    for ((kind, id, offset), right, wrong, severity, words) in cases {
        let rules = |values: &[u64]| {
            rules(0, &Vec::from_iter(values.iter().map(|&it| (kind, id, offset, it))))
        };
        assert_eq!(rules(right), [], "{words}");
        assert_one(&rules(wrong), severity, words);
    }
}

#[test]
fn steps_that_need_another_node_first_are_reported_without_it() {
    let agent =
        |kind, values: &[u64]| Vec::from_iter(values.iter().map(|&it| (kind, 0x28, 0x1c00, it)));
    let flow = |bits: u64| (RnSam, 0x4, 0x1100, 1 << 60 | bits);
    let join = |bit| (Xp, 0x0, 0x1c10, bit);
    let power = |policy| (HnF, 0x20, 0x1c00, policy);
    let link = [agent(CcgHa, &[3, 7, 0xf]), agent(CcgRa, &[3, 7])].concat();
    let remote = [
        (CcgRa, 0x28, 0xc00, 0x8000_0400_0000_0000),
        (CcgRa, 0x28, 0xd00, 1),
        (RnSam, 0x4, 0xc00, 0x400_0000_0089),
        (RnSam, 0x4, 0xcc0, 0x400_0000_0000),
        (RnSam, 0x4, 0xd80, 0x28),
        flow(2),
    ];
    let dram = [
        (RnSam, 0x4, 0xe00, 0x81),
        (RnSam, 0x4, 0xea0, 1),
        (RnSam, 0x4, 0xf00, 0x20),
        power(0x38),
        flow(2),
    ];
    // What comes before, the step that is needed, and the step that needs it.
    let cases: [(Writes, Writes, Writes, _); 5] = [
        (
            &agent(CcgRa, &[3, 7]),
            &agent(CcgHa, &[3, 7, 0xf]),
            &agent(CcgRa, &[0xf]),
            "a link must join the snoop domain before the DVM domain (assumed)",
        ),
        (
            &[&link[..], &remote].concat(),
            &[flow(0), (RnSam, 0x4, 0xc00, 0x80), flow(2)],
            &agent(CcgRa, &[5]),
            "remote ranges must be removed before their link goes down (assumed)",
        ),
        (
            &[],
            &[flow(2)],
            &[join(1)],
            "an RN-F enters coherency only once its map is in use and its homes are on (assumed)",
        ),
        (
            &[&dram[..], &[power(0x08), power(0)]].concat(),
            &[power(0x38)],
            &[join(1)],
            "an RN-F enters coherency only once its map is in use and its homes are on (assumed)",
        ),
        (
            &[&dram[..], &[join(1)]].concat(),
            &[join(0)],
            &[power(0x08)],
            "RN-Fs must leave coherency before a home loses its snoop filter (assumed)",
        ),
    ];
    for (before, needed, step, words) in cases {
        assert_eq!(rules(0, &[before, needed, step].concat()), [], "{words}");
        assert_one(&rules(0, &[before, step].concat()), Warning, words);
    }
    assert_one(
        &rules(0, &[flow(2), join(0b100)]),
        Warning,
        "only an RN-F can enter coherency (assumed)",
    );
    // The range changes once the flush has ended, or while it is under way.
    let flush = [(HnF, 0x20, 0xf60, 1), (HnF, 0x20, 0xf58, 0x1000)];
    assert_eq!(rules(0, &flush), []);
    assert_one(
        &rules(9, &flush),
        Warning,
        "a flush's range must stay until it has ended (assumed)",
    );
}

#[test]
fn a_link_is_up_only_with_every_request_in_both_agents() {
    let mut good = small_model(R3);
    control(&mut good, &UP);
    assert_eq!((good.link_fault(GATEWAY, 0), good.link(GATEWAY, 0).up), (None, true));
    let cases: [(&[NodeKind], _, _, _); 10] = [
        (&[CcgRa, CcgHa], 0x1c00, 0x1_000e, LinkFault::Disabled),
        (&[CcgRa, CcgHa], 0x1c00, 0x1_000d, LinkFault::NotRequested),
        (&[CcgRa, CcgHa], 0x1c00, 0x1_000b, LinkFault::NotDeclaredUp),
        (&[CcgRa, CcgHa], 0x1c00, 0xf, LinkFault::SmpMismatch),
        (&[CcgHa], 0x1c00, 0x1_0007, LinkFault::OutsideSnoopDomain),
        (&[CcgRa], 0x1c00, 0x1_0007, LinkFault::OutsideDvmDomain),
        (&[CcgRa, CcgHa], 0x1c08, 0b001, LinkFault::Unacknowledged),
        (&[CcgRa, CcgHa], 0x1c08, 0b100, LinkFault::Unacknowledged),
        (&[CcgLa], 0xe20, 0b10, LinkFault::DirectLinkStopped),
        (&[CcgLa], 0xe20, 0b11, LinkFault::Unacknowledged),
    ];
    for (kinds, offset, value, fault) in cases {
        for &kind in kinds {
            let model = built_with(&good, kind, offset, 0..=63, value);
            assert_eq!(
                (model.link_fault(GATEWAY, 0), model.link(GATEWAY, 0).up),
                (Some(fault), false)
            );
        }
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
    control(&mut system.chip(1), &UP[2..3]);
    assert!(!system.link(near, 0).up);
    (0..2).for_each(|chip| control(&mut system.chip(chip), &UP[3..]));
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

/// The rules that chip 0 of two joined chips breaks by `step`, after `before` and chip 1's
/// writes in `far`.
fn rules_of_joined(before: &dyn Fn(&System), far: Writes, step: Writes) -> Vec<Rule> {
    let mut system = System::new([small_model(R3), small_model(R3)]).unwrap();
    let [near, other] = [0, 1].map(|chip| End { chip, gateway: GATEWAY });
    system.join(near, other).unwrap();
    before(&system);
    write_to(&system, 1, far);
    system.chip(0).take_report();
    write_to(&system, 0, step);
    broken_rules(&mut system.chip(0))
}

fn write_to(system: &System, chip: usize, writes: Writes) {
    for &write in writes {
        step(&mut system.chip(chip), write);
        system.settle();
    }
}

/// Each of `values` to link 0's control in both agents of both chips.
fn in_step(system: &System, values: &[u64]) {
    for (&value, chip) in values.iter().flat_map(|value| [(value, 0), (value, 1)]) {
        write_to(system, chip, &[(CcgHa, 0x28, 0x1c00, value), (CcgRa, 0x28, 0x1c00, value)]);
    }
}

#[test]
fn a_direct_link_starts_only_once_the_far_end_is_enabled() {
    let start = &[(CcgLa, 0x28, 0xe20, 2), (CcgLa, 0x28, 0xe20, 3)];
    assert_eq!(rules_of_joined(&|_| {}, &start[..1], start), []);
    assert_one(
        &rules_of_joined(&|_| {}, &[], start),
        Warning,
        "ahead of the far end: send_vd_init is set only once both ends have set ull_to_ull_en",
    );
    // What the far end of a dead link does is not known.
    assert_eq!(rules_of_joined(&|system| system.chip(1).cut_link(GATEWAY), &[], start), []);
    assert_eq!(rules(0, start), []);
}

#[test]
fn link_up_is_set_only_once_the_far_end_has_acknowledged() {
    for kind in [CcgRa, CcgHa] {
        let step = &[(kind, 0x28, 0x1c00, 7)];
        assert_eq!(rules_of_joined(&|system| in_step(system, &[1, 3]), &[], step), []);
        let unanswered = &|system: &System| {
            system.chip(1).jam(GATEWAY, Handshake::LinkUp);
            in_step(system, &[1, 3]);
        };
        assert_one(
            &rules_of_joined(unanswered, &[], step),
            Warning,
            "ahead of the far end: link_up is set only once both ends show link_ack and not link_down",
        );
    }
}

#[test]
fn link_up_is_cleared_only_once_the_far_end_is_down() {
    let up = &|system: &System| in_step(system, &[1, 3, 7]);
    for (kind, opposite) in [(CcgRa, CcgHa), (CcgHa, CcgRa)] {
        let step = &[(kind, 0x28, 0x1c00, 5), (kind, 0x28, 0x1c00, 1)];
        assert_eq!(rules_of_joined(up, &[(opposite, 0x28, 0x1c00, 5)], step), []);
        assert_one(
            &rules_of_joined(up, &[], step),
            Warning,
            "ahead of the far end: link_up is cleared only once both ends show link_down and not link_ack",
        );
    }
}
