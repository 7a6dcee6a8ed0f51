//! What the audit says of a mesh as a whole.

use crate::fixture::*;
use crate::support::*;
use cmn700::Revision::{R0, R1, R2, R3};
use cmn700::audit::{Problem, Severity};
use cmn700::mesh::NodeKind;
use cmn700::model::{Design, Recorder, View};
use cmn700::mpam::Partition;
use cmn700::ras::{Fault, Gravity, Reporting, Space};
use cmn700::{Bus, Cmn};

#[test]
fn a_correct_bring_up_has_no_finding() {
    for revision in [R1, R3] {
        assert_eq!(findings(one_chip(revision)), []);
        assert_eq!(findings(three_chips(revision)), []);
        assert_eq!(findings(aggregated(revision)), []);
    }
}

#[test]
fn a_mesh_after_reset_has_one_error() {
    let seeded = (0..30)
        .map(|seed| Design::from_seed(seed).in_revision([R0, R1, R2, R3][seed as usize % 4]));
    for model in seeded.filter_map(|design| design.model().ok()).chain([model("max12x12")]) {
        let has_maps = model.mesh().all(NodeKind::RnSam).next().is_some();
        let errors = findings(model)
            .into_iter()
            .map(|it| it.problem)
            .filter(|it| it.severity() == Severity::Error);
        assert_eq!(errors.collect::<Vec<_>>(), [Problem::NotBroughtUp][..has_maps.into()]);
    }
}

#[test]
fn what_cannot_be_examined_is_named() {
    let good = one_chip(R1);
    // As r2, whose homes may describe themselves as r1's do, or as r3's.
    spoil(&good).set((NodeKind::Root, 0x44), 0x10, 0x2b).finds(&[
        "warning: CFG 0x44 node_info: the homes have regions of their own, but Arm has not published how an r2 home reports their format",
    ]);
    let xp = node(&good, NodeKind::Xp, 0x8);
    let slot = (0x100..0x200).step_by(8).find(|&slot| {
        good.image().get(at(xp, slot)) as u32 == at(node(&good, NodeKind::RnSam, 0x8), 0)
    });
    spoil(&good).bits((NodeKind::Xp, 0x8), slot.unwrap(), 0, 1 << 31).finds(&[
        "warning: external node 0x8 node_info: it is outside the mesh's power domain, so it was not read",
    ]);
}

#[test]
fn a_non_secure_caller_is_told_what_is_hidden_and_sees_its_own_errors() {
    let mut cmn = discover(three_chips(R3));
    let home = cmn.mesh().homes().next().unwrap();
    for space in [Space::Secure, Space::NonSecure] {
        cmn.set_error_reporting(space, Reporting::Log).unwrap();
        cmn.bus().log_error(
            home,
            Fault {
                space,
                gravity: Gravity::Corrected,
                cause: None,
                address: None,
                requester: None,
            },
        );
    }
    cmn.bus().set_view(View::NonSecure);
    let expected = [
        "warning: CFG 0x100 por_cfgm_secure_access: the Secure registers are hidden",
        "warning: HN-F 0x48 cmn_hns_errstatus_NS: it has logged a corrected error",
    ];
    assert_eq!(headlines(&findings(cmn.into_bus())), expected);
}

#[test]
fn an_audit_changes_nothing_and_breaks_no_rule() {
    let mut cmn = discover(Recorder::new(three_chips(R1)));
    cmn.set_partition(&Partition { portions: Some(3), ..Partition::new(7) }).unwrap();
    let before = cmn.bus().bus.image();
    cmn.bus().writes.clear();
    assert_eq!(cmn.audit(&mut |_| {}), Some(Severity::Warning));
    assert!(cmn.bus().writes.iter().all(|write| write.offset & 0xffff == 0x1100));
    assert_eq!(cmn.bus().bus.image(), before);
    assert_eq!(cmn.bus().bus.report().to_string(), "");
}

#[test]
fn corrupt_registers_never_make_it_panic() {
    let good = three_chips(R3).image();
    let offsets: Vec<_> =
        good.values().map(|(offset, _)| offset).filter(|offset| offset & 0xffff >= 0x900).collect();
    let (storage, mut found) = (storage(), 0);
    for seed in 0..24 {
        let (mut random, mut image) = (fastrand::Rng::with_seed(seed), good.clone());
        for _ in 0..400 {
            let offset = offsets[random.usize(..offsets.len())];
            let value = [random.u64(..), u64::MAX, image.get(offset) ^ 1 << random.u8(..64)]
                [random.usize(..3)];
            // The MPAM IDs would only make the test slow.
            if offset & 0xfff0 != 0x1000 {
                image.write64(offset, value);
            }
        }
        if let Ok(mut cmn) = Cmn::discover(image, storage) {
            cmn.audit(&mut |finding| found += usize::from(!finding.to_string().is_empty()));
        }
    }
    assert!(found > 1000, "{found}");
}
