//! Firmware must read each answer of a link before it takes the next step.

use crate::support::*;
use cmn700::mesh::NodeKind::{self, CcgHa, CcgLa, CcgRa};
use cmn700::model::{Access, Model, View};
use cmn700::{Bus, Revision::R3};

#[derive(Clone, Copy)]
enum Step {
    Write(NodeKind, u32, u64),
    /// A read of a status, and the finding if it is left out.
    Wait(NodeKind, u32, &'static str),
}
use Step::{Wait, Write};

/// The whole life of a direct link 1, with every wait that it needs.
const LIFE: [Step; 22] = [
    Write(CcgLa, 0xe20, 2),
    Write(CcgLa, 0xe20, 3),
    Wait(
        CcgLa,
        0xe28,
        "warning: CCG-RA 0x28 por_ccg_ra_ccprtcl_link1_ctl <- 0x3: a link is requested only once its direct link has been read to run (assumed)",
    ),
    Write(CcgRa, 0x1c10, 3),
    Write(CcgHa, 0x1c10, 3),
    Wait(
        CcgRa,
        0x1c18,
        "violation: CCG-RA 0x28 por_ccg_ra_ccprtcl_link1_ctl <- 0x7: no wait for the answer: link_up is set before a read of the status has shown link_ack",
    ),
    Wait(
        CcgHa,
        0x1c18,
        "violation: CCG-HA 0x28 por_ccg_ha_cxprtcl_link1_ctl <- 0x7: no wait for the answer: link_up is set before a read of the status has shown link_ack",
    ),
    Write(CcgRa, 0x1c10, 7),
    Write(CcgHa, 0x1c10, 7),
    Write(CcgHa, 0x1c10, 0xf),
    Wait(
        CcgHa,
        0x1c18,
        "warning: CCG-RA 0x28 por_ccg_ra_ccprtcl_link1_ctl <- 0xf: a link joins the DVM domain only once snoopdomain_ack has been read (assumed)",
    ),
    Write(CcgRa, 0x1c10, 0xf),
    Write(CcgRa, 0x1c10, 7),
    Wait(
        CcgRa,
        0x1c18,
        "warning: CCG-RA 0x28 por_ccg_ra_ccprtcl_link1_ctl <- 0x5: a link goes down only once it has been read to have left its domain (assumed)",
    ),
    Write(CcgRa, 0x1c10, 5),
    Wait(
        CcgRa,
        0x1c18,
        "violation: CCG-RA 0x28 por_ccg_ra_ccprtcl_link1_ctl <- 0x1: no wait for the answer: link_up is cleared before a read of the status has shown link_down",
    ),
    Write(CcgRa, 0x1c10, 1),
    // A request that is given up needs no look at its answer, but the link must be seen to be down.
    Write(CcgRa, 0x1c10, 3),
    Write(CcgRa, 0x1c10, 1),
    Wait(
        CcgRa,
        0x1c18,
        "warning: CCG-RA 0x28 por_ccg_ra_ccprtcl_link1_ctl <- 0x0: a link is disabled or requested only once it has been read to be down (assumed)",
    ),
    Write(CcgRa, 0x1c10, 0),
    Write(CcgRa, 0x1c10, 3),
];

fn report(steps: impl Iterator<Item = Step>) -> String {
    let model = &mut small_model(R3);
    for step in steps {
        match step {
            Write(kind, offset, value) => write_all(model, kind, 0x28, &[(offset, value)]),
            Wait(kind, offset, _) => _ = model.read64(at(node(model, kind, 0x28), offset)),
        }
    }
    model.report().to_string()
}

#[test]
fn each_wait_that_is_left_out_is_one_finding() {
    assert_eq!(report(LIFE.into_iter()), "");
    for (left_out, step) in LIFE.into_iter().enumerate() {
        let Wait(.., finding) = step else { continue };
        let rest = LIFE.into_iter().enumerate().filter(|&(n, _)| n != left_out);
        assert_eq!(report(rest.map(|(_, step)| step)), format!("{finding}\n"));
    }
}

/// Whether link 0 of the request agent may be declared up, if `between` follows its request.
fn may_go_on(delay: u32, between: impl Fn(&mut Model, u32)) -> bool {
    let model = &mut small_model(R3);
    let agent = at(node(model, CcgRa, 0x28), 0);
    model.set_delay(delay);
    model.write64(agent + 0x1c00, 3);
    between(model, agent);
    model.settle();
    model.write64(agent + 0x1c00, 7);
    model.report().is_clean()
}

#[test]
fn only_a_read_that_shows_the_answer_is_a_wait() {
    assert!(may_go_on(0, |model, agent| _ = model.read32(agent + 0x1c08)));
    assert!(!may_go_on(0, |model, agent| _ = model.read32(agent + 0x1c0c)));
    assert!(!may_go_on(0, |model, agent| _ = model.read64(agent + 0x1c00)));
    assert!(!may_go_on(0, |model, agent| _ = model.read64(agent + 0x1c18)));
    let polls = |count| {
        move |model: &mut Model, agent| (0..count).for_each(|_| _ = model.read64(agent + 0x1c08))
    };
    assert!(!may_go_on(3, polls(2)));
    assert!(may_go_on(3, polls(3)));
    assert!(!may_go_on(0, |model, agent| {
        model.read(Access { offset: agent + 0x1c08, bytes: 8, view: View::NonSecure, pc: None });
        model.take_report();
    }));
}
