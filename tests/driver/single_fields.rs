//! The section that sets single fields. Offsets and values are from Arm's definitions.

use crate::support::*;
use cmn700::Revision::{self, R0, R1, R2, R3};
use cmn700::mesh::NodeKind::{self, *};
use cmn700::model::{Model, View};
use cmn700::registers::{Assignment, Registers};
use cmn700::regs::{self, Control, Owner};
use cmn700::{Error, NodeId, Setting, control};

const NO_ALLOCATION: Control = control!(hnf_aux::por_hnf_aux_ctl.no_wu_alloc);
const LATE: Control = control!(hnf::por_hnf_cfg_ctl.ncdevcmo_mc_comp);
const UNSTREAMED: Control = control!(rni::por_rni_aux_ctl.dis_ncwr_stream);

fn set(control: Control, value: u64) -> Assignment<'static> {
    Assignment::new(control, value)
}

fn after(revision: Revision, assignments: &[Assignment]) -> Driver {
    applied(small_model(revision), &Registers(assignments))
}

#[track_caller]
fn refused(model: &Model, assignments: &[Assignment]) -> String {
    refusal(model, &Registers(assignments)).with_names().to_string()
}

#[test]
fn the_other_bits_keep_their_reset_values() {
    for (revision, expected) in [
        (R0, 0x211c_4c10_0000_0006),
        (R1, 0x201c_4c10_0000_0006),
        (R2, 0x201c_4c10_0000_0006),
        (R3, 0x201c_4c10_0000_0006),
    ] {
        assert_eq!(after(revision, &[set(NO_ALLOCATION, 1)]).raw(HnF, 0xa08), [expected; 2]);
    }
}

#[test]
fn what_moves_is_found_in_each_revision() {
    let assignments = [
        set(control!(hnf_qos::por_hnf_pocq_qos_class_ctl.pocq_class3_qos_max), 5),
        set(control!(rni::por_rni_s_port_control[2].wr_token), 3).in_kind(RnI),
    ];
    for (revision, classes, tokens) in
        [(R0, 0x1040, 3 << 18), (R1, 0x1040, 3 << 18), (R3, 0x1048, 3 << 19)]
    {
        let mut cmn = after(revision, &assignments);
        assert_eq!(cmn.raw(HnF, classes), [0x50b8_ecff; 2]);
        assert_eq!((cmn.raw(RnI, 0xa20), cmn.raw(RnD, 0xa20)), (vec![tokens], vec![0]));
    }
    assert_eq!(
        refused(&small_model(R2), &assignments),
        "register: por_hnf_pocq_qos_class_ctl.pocq_class3_qos_max is absent from r2, or its bits there are not established"
    );
}

#[test]
fn a_later_assignment_makes_an_exception_in_one_write() {
    let qos = control!(xp::por_mxp_p_qos_control[1].qos_override);
    let section = Registers(&[
        set(qos, 9),
        set(control!(xp::por_mxp_p_qos_control[1].qos_override_en), 1),
        set(qos, 6).in_nodes(&[NodeId(0x8)]),
    ]);
    let mut cmn = driver(small_model(R3));
    apply_checked(&mut cmn, &section);
    assert_eq!(cmn.take_writes().len(), 4);
    assert_eq!(cmn.raw(Xp, 0xaa0), [0x9_0004, 0x9_0004, 0x6_0004, 0x9_0004]);
    assert!(matches!(cmn.verify(&Registers(&[set(qos, 9)])), Err(Error::Mismatch { .. })));
}

#[test]
fn a_ports_register_is_set_only_where_the_port_is() {
    let mut cmn = after(R3, &[set(control!(xp::por_mxp_p_qos_lat_tgt[2].lat_tgt), 100)]);
    assert_eq!(cmn.raw(Xp, 0xac8), [0, 0, 0, 100]);
}

#[test]
fn a_harvested_node_is_passed_over() {
    let mut cmn = harvested(&small_model(R1), &[0x21]);
    let section = Registers(&[set(NO_ALLOCATION, 1).in_nodes(&[NodeId(0x20), NodeId(0x21)])]);
    assert_eq!(cmn.apply(&section).and(cmn.verify(&section)), Ok(()));
    assert_clean(cmn.bus());
}

#[test]
fn refusals_name_the_field() {
    let region = |base| {
        [
            set(control!(hni::por_hni_sam_addrregion_cfg[1].valid), 1),
            set(control!(hni::por_hni_sam_addrregion_cfg[1].addr_region_size), 4),
            set(control!(hni::por_hni_sam_addrregion_cfg[1].base_addr), base),
        ]
    };
    assert_eq!(after(R3, &region(0x30)).raw(HnI, 0xc10), [0xe000_0000_0030_0400; 2]);
    let absent = "is absent from r3, or its bits there are not established";
    let cases: [(&[Assignment], &str); 11] = [
        (&[set(NO_ALLOCATION, 2)], "cmn_hns_aux_ctl.no_wu_alloc takes at most 1"),
        (
            &[set(control!(dn::por_dn_cfg_ctl.txsnp_pend_cnt), 3)],
            "por_dn_cfg_ctl.txsnp_pend_cnt takes at most 2",
        ),
        // r3 has another field in the same bit.
        (
            &[set(control!(rni::por_rni_aux_ctl.rxdat_bp_en), 1)],
            &format!("por_rni_aux_ctl.rxdat_bp_en {absent}"),
        ),
        (
            &[set(control!(rnsam::rnsam_status.nstall_req), 0)],
            "rnsam_status.nstall_req belongs to the address map",
        ),
        (
            &[set(control!(dn::por_dn_aux_ctl.disable_ddn), 1)],
            "por_dn_aux_ctl.disable_ddn belongs to `dvm`",
        ),
        (
            &[set(control!(hnf::por_hnf_unit_info.sf_size), 1)],
            "cmn_hns_unit_info.sf_size is read-only",
        ),
        (
            &[set(NO_ALLOCATION, 1).in_nodes(&[NodeId(0x8)])],
            "no node 0x8 has cmn_hns_aux_ctl.no_wu_alloc",
        ),
        (
            &[set(NO_ALLOCATION, 1).in_nodes(&[])],
            "no working node of those chosen has cmn_hns_aux_ctl.no_wu_alloc",
        ),
        (
            &[set(control!(mtu::por_mtu_aux_ctl.no_fill_mode), 1)],
            "no working node of those chosen has por_mtu_aux_ctl.no_fill_mode",
        ),
        (&region(0x38), "base_addr of region 2 in I/O home 0x0 is no multiple of its size"),
        (
            &[set(LATE, 1), set(UNSTREAMED, 1).in_kind(RnI)],
            "ncdevcmo_mc_comp in home 0x20 needs dis_ncwr_stream in every RN-I and RN-D, such as 0x8",
        ),
    ];
    let model = &small_model(R3);
    for (assignments, message) in cases {
        assert_eq!(refused(model, assignments), format!("register: {message}"));
    }
    let section = Registers(&[set(NO_ALLOCATION, 1)]);
    assert_eq!(refusal(model, &[section; 2]), Error::SectionTwice(Setting::Registers));
    let mut cmn = discover(model.clone());
    cmn.bus().set_view(View::NonSecure);
    assert!(matches!(cmn.apply(&section), Err(Error::AccessDenied(_))));
}

#[test]
fn no_home_completes_late_while_a_requester_streams() {
    let mut cmn = driver(small_model(R1));
    let homes = [0x20, 0x21].map(|id| at(node(cmn.model(), HnF, id), 0xa00));
    for (value, expected) in [(1, [false, false, true, true]), (0, [true, true, false, false])] {
        cmn.apply(&Registers(&[set(LATE, value), set(UNSTREAMED, value)])).unwrap();
        let writes = cmn.take_writes();
        assert_eq!(Vec::from_iter(writes.iter().map(|it| homes.contains(&it.offset))), expected);
    }
    let mut late = after(R1, &[set(LATE, 1), set(UNSTREAMED, 1)]);
    assert!(matches!(
        refusal(late.model(), &Registers(&[set(UNSTREAMED, 0)])),
        Error::StreamsWrites { .. }
    ));
}

/// A register that is added to a file of free ones becomes free too, which must be meant.
#[test]
fn only_these_registers_have_free_fields() {
    let free = [
        "_cfg_ctl",
        "_aux_ctl",
        "_qos_",
        "_pocq_",
        "_class_",
        "_port_control",
        "_hni_sam_",
        "_groups_override",
        "_cfgm_secure_access",
        "_lbt_cbusy",
    ];
    for register in Revision::ALL.into_iter().flat_map(regs::instances) {
        let name = register.def.ident;
        let expected = free.iter().any(|part| name.contains(part)) && !name.contains("flex_bus");
        assert_eq!(register.fields().any(|it| register.is_free(it)), expected, "{name}");
        // The section makes 64-bit accesses, and knows no lanes.
        assert!(!expected || register.def.bits == 64 && register.fields().all(|it| it.lanes == 1));
    }
}

#[test]
fn every_free_field_reaches_its_bits() {
    let kinds: [NodeKind; 11] = [Root, Xp, Dn, HnF, HnI, Sbsx, RnI, RnD, CcgRa, CcgHa, CcgLa];
    for (revision, kind) in Revision::ALL.into_iter().flat_map(|it| kinds.map(|kind| (it, kind))) {
        let mut cmn = driver(small_model(revision));
        for register in regs::instances_in(kind.block(), revision).filter(|it| it.index < 2) {
            for field in register.fields() {
                let control =
                    Control::named(register.def.ident, register.index, field.name).unwrap();
                if control.owner() != Owner::Nobody || control == LATE {
                    continue;
                }
                for value in [1, 0] {
                    let before = cmn.raw(kind, register.offset().into())[0];
                    cmn.apply(&Registers(&[set(control, value)])).unwrap();
                    let expected = before & !field.mask() | value << field.low;
                    assert_eq!(
                        cmn.raw(kind, register.offset().into())[0],
                        expected,
                        "{register}.{}",
                        field.name
                    );
                }
            }
        }
        assert_clean(cmn.model());
    }
}
