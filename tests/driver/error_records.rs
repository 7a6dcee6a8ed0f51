//! The driver's error records, and the model's.

use crate::support::*;
use cmn700::Revision::{self, R0, R1};
use cmn700::mesh::{NodeKind, PortType};
use cmn700::model::design::Port;
use cmn700::model::{Model, View};
use cmn700::ras::{Cause, Fault, Gravity, Reporting, Space};
use cmn700::{Bus, Error, NodeId};

const ATOMIC: Fault = Fault {
    space: Space::NonSecure,
    gravity: Gravity::Uncorrected,
    cause: Some(Cause::Atomic),
    address: Some(0x1c09_0000),
    requester: Some(NodeId(0x2c)),
};

#[test]
fn nothing_is_logged_until_reporting_is_on() {
    each_split(&model("rdn2-cfg1"), |cmn| {
        let home = node(cmn.model(), NodeKind::HnI, 0);
        assert!(!cmn.model().log_error(home, ATOMIC));
        cmn.set_error_reporting(Space::Secure, Reporting::InterruptAlways).unwrap();
        assert_eq!(
            [NodeKind::HnF, NodeKind::Xp].map(|kind| cmn.uniform(kind, 0x3008)),
            [0x10d, 0xd]
        );
        assert!(!cmn.model().log_error(home, ATOMIC));
        assert_eq!(cmn.take_error(Space::NonSecure), Ok(None));
    });
}

#[test]
fn a_record_is_decoded_and_cleared() {
    each_split(&model("rdn2-cfg1"), |cmn| {
        cmn.model().set_view(View::NonSecure);
        cmn.set_error_reporting(Space::NonSecure, Reporting::Interrupt).unwrap();
        let home = node(cmn.model(), NodeKind::HnI, 0);
        assert!(cmn.model().log_error(home, ATOMIC));
        assert!(cmn.model().error_interrupt(Space::NonSecure));
        let image = cmn.model().image();
        let record = [0x3110, 0x3118, 0x3120].map(|offset| image.get(at(home, offset)));
        assert_eq!(record, [0xe400_0000, 0x8000_0000_1c09_0000, 0x2c3]);

        let record = cmn.take_error(Space::NonSecure).unwrap().unwrap();
        assert_eq!(record.fault, ATOMIC);
        assert_eq!(
            record.to_string(),
            "HN-I 0x0: uncorrected error at 0x1c090000 from 0x2c: an atomic reached an I/O home"
        );
        assert_eq!(cmn.take_error(Space::NonSecure), Ok(None));
        assert!(!cmn.model().error_interrupt(Space::NonSecure));
    });
}

#[test]
fn each_kind_of_node_has_its_own_layout() {
    let layouts = [
        (NodeKind::Xp, 0x3028, 0x582, Some(Cause::Other(2)), None),
        (NodeKind::HnF, 0x3020, 0x2c2, Some(Cause::DataDoubleBit), ATOMIC.address),
        (NodeKind::HnP, 0x3020, 0x2c2, Some(Cause::Ownership), ATOMIC.address),
        (NodeKind::Sbsx, 0x3020, 0x2c0, None, ATOMIC.address),
    ];
    let cmn = &mut driver(model("rdn2-cfg2"));
    cmn.set_error_reporting(Space::Secure, Reporting::Log).unwrap();
    for (kind, offset, misc, cause, address) in layouts {
        let node = cmn.mesh().all(kind).last().unwrap();
        let fault = Fault { space: Space::Secure, cause: Some(Cause::Other(2)), ..ATOMIC };
        cmn.model().log_error(node, fault);
        assert_eq!(cmn.raw(kind, offset).last(), Some(&misc), "{kind}");
        let record = cmn.take_error(Space::Secure).unwrap().unwrap();
        assert_eq!((record.node, record.fault), (node, Fault { cause, address, ..fault }));
    }
    assert!(!cmn.model().error_interrupt(Space::Secure));
    assert_clean(cmn.model());
}

#[test]
fn the_first_of_the_gravest_errors_is_kept() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    cmn.set_error_reporting(Space::NonSecure, Reporting::Log).unwrap();
    let home = node(cmn.model(), NodeKind::HnF, 0x28);
    let gravities = [Gravity::Corrected, Gravity::Deferred, Gravity::Corrected, Gravity::Deferred];
    for (gravity, address) in gravities.into_iter().zip(1..) {
        cmn.model().log_error(home, Fault { gravity, address: Some(address), ..ATOMIC });
    }
    let record = cmn.take_error(Space::NonSecure).unwrap().unwrap();
    assert_eq!(
        (record.fault.gravity, record.fault.address, record.overflowed),
        (Gravity::Deferred, Some(2), true)
    );
    assert_eq!(cmn.uniform(NodeKind::HnF, 0x3110), 0);
}

#[test]
fn status_bits_clear_only_together() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    cmn.set_error_reporting(Space::NonSecure, Reporting::Log).unwrap();
    let home = node(cmn.model(), NodeKind::HnF, 0x28);
    for gravity in [Gravity::Corrected, Gravity::Uncorrected, Gravity::Uncorrected] {
        cmn.model().log_error(home, Fault { gravity, ..ATOMIC });
    }
    let status = at(home, 0x3110);
    // All but OF; then OF, V, AV and MV; then UE, V, AV and MV; then CE and V.
    let steps = [
        (0xe500_0000, 0xed00_0000),
        (0xcc00_0000, 0xe500_0000),
        (0xe400_0000, 0x4100_0000),
        (0x4100_0000, 0),
    ];
    for (written, left) in steps {
        cmn.model().write64(status, written);
        assert_eq!(cmn.model().read64(status), left, "after {written:#x}");
    }
}

#[test]
fn a_secure_record_is_not_taken_for_empty() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    cmn.model().set_view(View::NonSecure);
    let refusal = cmn.take_error(Space::Secure).unwrap_err();
    assert_eq!(
        refusal.with_names().to_string(),
        "XP 0x0 por_mxp_errfr is Secure and this caller cannot reach it, so writes would be ignored"
    );
    assert!(matches!(
        cmn.set_error_reporting(Space::Secure, Reporting::Log),
        Err(Error::AccessDenied(_))
    ));
    assert_eq!(cmn.take_writes(), []);
}

/// The small mesh, with MTSX 0x8 and the older gateway 0xc.
fn with_every_keeper(revision: Revision) -> Model {
    small(revision).with(0, 1, [PortType::MTSX, PortType::CXRH].map(Port::one)).model().unwrap()
}

#[test]
fn tagging_bridges_and_gateways_keep_records_too() {
    let fault = Fault { cause: Some(Cause::Other(2)), ..ATOMIC };
    for (revision, kind, control, misc, text) in [
        (
            R1,
            NodeKind::Mtsx,
            0x10d,
            0x2,
            "MTSX 0x8: uncorrected error at 0x1c090000: error source 0x2",
        ),
        (
            R1,
            NodeKind::CxHa,
            0xd,
            0x2c2,
            "CXHA 0xc: uncorrected error at 0x1c090000: error source 0x2, with agent 44",
        ),
        (
            R1,
            NodeKind::CcgLa,
            0xd,
            0x2c2,
            "CCLA 0x28: uncorrected error at 0x1c090000: error source 0x2, with agent 44",
        ),
        (
            R0,
            NodeKind::CcgHa,
            0xd,
            0x2c2,
            "CCG-HA 0x28: uncorrected error at 0x1c090000: error source 0x2, with agent 44",
        ),
        (
            R0,
            NodeKind::Mtsx,
            0x10d,
            0x2,
            "MTSX 0x8: uncorrected error at 0x1c090000: error source 0x2",
        ),
    ] {
        let cmn = &mut driver(with_every_keeper(revision));
        cmn.set_error_reporting(Space::NonSecure, Reporting::InterruptAlways).unwrap();
        let node = cmn.mesh().all(kind).next().unwrap();
        assert!(cmn.model().log_error(node, fault));
        assert_eq!([0x3108, 0x3120].map(|offset| cmn.uniform(kind, offset)), [control, misc]);
        assert_eq!(cmn.take_error(Space::NonSecure).unwrap().unwrap().to_string(), text);
        assert_eq!(cmn.model().report().to_string(), "");
        // A gateway has its record in just one of its agents.
        let without = if revision == R0 { NodeKind::CcgLa } else { NodeKind::CcgHa };
        assert_eq!(cmn.uniform(without, 0x3108), 0);
    }
}

#[test]
fn r0_names_the_cause_and_the_requester_and_has_summaries() {
    let cmn = &mut driver(small_model(R0));
    cmn.set_error_reporting(Space::NonSecure, Reporting::Log).unwrap();
    let io_home = node(cmn.model(), NodeKind::HnI, 0);
    let gateway = node(cmn.model(), NodeKind::CcgHa, 0x28);
    assert!(cmn.model().log_error(io_home, ATOMIC) && cmn.model().log_error(gateway, ATOMIC));
    assert_eq!([0x30c0, 0x3240].map(|offset| cmn.bus().read64(offset)), [1, 1]);
    assert_eq!(cmn.take_error(Space::NonSecure).unwrap().unwrap().fault, ATOMIC);
}

#[test]
fn the_root_sums_the_records_up_by_kind_and_logical_id() {
    let cmn = &mut driver(model("rdn2"));
    let summaries = |cmn: &mut Driver| {
        let all = (0x3000..0x3300).step_by(8).map(|offset| (offset, cmn.bus().read64(offset)));
        all.filter(|&(_, bits)| bits != 0).collect::<Vec<_>>()
    };
    for (kind, logical_id, space, gravity) in [
        (NodeKind::Xp, 33, Space::Secure, Gravity::Uncorrected),
        (NodeKind::HnF, 5, Space::NonSecure, Gravity::Corrected),
        (NodeKind::HnF, 31, Space::NonSecure, Gravity::Uncorrected),
    ] {
        cmn.set_error_reporting(space, Reporting::Log).unwrap();
        let node = cmn.mesh().find_logical(kind, logical_id).unwrap();
        cmn.model().log_error(node, Fault { space, gravity, ..ATOMIC });
    }
    assert_eq!(summaries(cmn), [(0x3008, 1 << 2), (0x3140, 1 << 62 | 1 << 11)]);
    while cmn.take_error(Space::NonSecure).unwrap().is_some() {}
    assert_eq!(summaries(cmn), [(0x3008, 1 << 2)]);
}
