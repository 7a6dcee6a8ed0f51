//! Callers whose writes the hardware would ignore get an error, not a silent success.

use crate::support::*;
use cmn700::cbusy::{CBusy, Limits};
use cmn700::dvm::{Dvm, Filter, Targets};
use cmn700::mesh::NodeKind::{Dn, HnF};
use cmn700::model::View;
use cmn700::mpam::{Mpam, Partition, Space};
use cmn700::{Bus, Error, Homes, NodeId, Revision::*};

const FILTER: Filter = Filter::new(5, Targets::NONE.rnf(&[0]));
const DVM: Dvm = Dvm { early_completion: Some(false), ..Dvm::KEEP };
const CBUSY: CBusy = CBusy { limits: Some(Limits([0, 0, 0])), ..CBusy::KEEP };
const PARTITION: Partition = Partition { portions: Some(3), ..Partition::new(1) };

#[test]
fn discovery_needs_no_secure_access() {
    let mut model = model("rdn2-cfg2");
    model.set_view(View::NonSecure);
    each_split(&model, |cmn| assert_eq!(cmn.mesh().homes().count(), 32));
}

#[test]
fn every_secure_call_is_denied() {
    for (revision, halves) in [R0, R1, R3].into_iter().flat_map(|r| HALVES.map(|h| (r, h))) {
        let mut cmn = split_driver(small_model(revision), halves);
        let (before, home) = (cmn.model().image(), node(cmn.model(), HnF, 0x20));
        cmn.model().set_view(View::NonSecure);
        let errors = [
            cmn.apply(&DVM).err(),
            cmn.apply(&CBUSY).err(),
            cmn.verify(&CBUSY).err(),
            cmn.apply(&CBusy { sbsx_limits: CBUSY.limits, ..CBusy::KEEP }).err(),
            cmn.apply(&Mpam { partitions: &[PARTITION], ..Mpam::KEEP }).err(),
            cmn.set_partition(&Partition { space: Space::Secure, ..PARTITION }).err(),
            cmn.take_mpam_error(Space::Secure).err(),
            cmn.add_filter(&FILTER).err(),
            cmn.filter(0).err(),
            cmn.dvm().err(),
            cmn.cbusy(home).err(),
            cmn.mpam().err(),
        ];
        for (call, error) in errors.into_iter().enumerate() {
            assert!(matches!(error, Some(Error::AccessDenied(_))), "call {call}: {error:?}");
        }
        assert!(cmn.model().image() == before);
    }
}

#[test]
fn secure_firmware_can_open_just_the_filters() {
    for halves in HALVES {
        let mut cmn = split_driver(small_model(R3), halves);
        apply_checked(&mut cmn, &Dvm { open_filters: Some(true), ..Dvm::KEEP });
        assert_eq!(cmn.uniform(Dn, 0x980), 1);
        cmn.model().set_view(View::NonSecure);
        cmn.add_filter(&FILTER).unwrap();
        cmn.widen_filter(&Filter::new(5, Targets::NONE.rnf(&[1]))).unwrap();
        cmn.narrow_filter(&FILTER).unwrap();
        assert_eq!((cmn.uniform(Dn, 0xc00), cmn.uniform(Dn, 0xc08)), (0xffff_0000_000b, 2));
        assert_clean(cmn.model());
        assert!(matches!(cmn.apply(&DVM), Err(Error::AccessDenied(_))));
    }
}

#[test]
fn filters_that_are_open_in_only_one_dn_change_in_none() {
    let mut cmn = driver(small_model(R1));
    let main = node(cmn.model(), Dn, 0);
    cmn.model().write64(at(main, 0x980), 1);
    cmn.model().set_view(View::NonSecure);
    let message = cmn.add_filter(&FILTER).unwrap_err().with_names().to_string();
    assert_eq!(
        message,
        "DN 0xc por_dn_vmf0_ctrl is Secure and this caller cannot reach it, so writes would be ignored"
    );
    assert_eq!(cmn.uniform(Dn, 0xc00), 0xffff_0000_0000);
}

#[test]
fn non_secure_partitions_need_no_secure_access() {
    let mut model = small_model(R1);
    model.set_view(View::NonSecure);
    each_split(&model, |cmn| {
        cmn.set_partition(&PARTITION).unwrap();
        assert_eq!(cmn.partition(Space::NonSecure, 1).unwrap().portions, Some(3));
    });
}

#[test]
fn the_root_can_open_everything() {
    let mut model = small_model(R3);
    model.write64(0x980, 1);
    model.set_view(View::NonSecure);
    each_split(&model, |cmn| {
        apply_checked(cmn, &(DVM, CBUSY));
        assert_eq!((cmn.uniform(Dn, 0xa00), cmn.uniform(HnF, 0xa18)), (0xc50, 0));
    });
}

#[test]
fn a_secure_caller_is_recognised_where_the_registers_read_zero() {
    each_split(&small_model(R3), |cmn| {
        cmn.apply(&CBUSY).unwrap();
        apply_checked(cmn, &DVM);
        assert_eq!((cmn.uniform(Dn, 0xa00), cmn.uniform(Dn, 0xa08)), (0xc50, 0));
    });
}

#[test]
fn sections_that_name_nothing_need_no_secure_access() {
    let mut cmn = driver(small_model(R1));
    cmn.model().set_view(View::NonSecure);
    let chosen = CBusy { homes: Homes::List(&[NodeId(0x20)]), ..CBusy::KEEP };
    assert_eq!(cmn.apply(&(Dvm::KEEP, CBusy::KEEP, chosen, Mpam::KEEP)), Ok(()));
    assert_eq!(cmn.take_writes(), []);
}
