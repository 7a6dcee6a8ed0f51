//! The driver's error records, and the model's.

use crate::support::*;
use cmn700::mesh::NodeKind;
use cmn700::model::View;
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
        (NodeKind::CcgLa, 0x3020, 0x2c2, Some(Cause::Other(2)), ATOMIC.address),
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
    assert!(
        refusal.with_names().to_string().starts_with("XP 0x0 por_mxp_errfr is Secure"),
        "{refusal}"
    );
    assert!(matches!(
        cmn.set_error_reporting(Space::Secure, Reporting::Log),
        Err(Error::AccessDenied(_))
    ));
    assert_eq!(cmn.take_writes(), []);
}
