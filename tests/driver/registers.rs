//! The typed register blocks, and the table of their definitions.

use crate::support::*;
use cmn700::capture::Trail;
use cmn700::mesh::NodeKind::{Dn, HnF};
use cmn700::regs::dn::{por_dn_aux_ctl, por_dn_cfg_ctl, por_dn_domain_rnd1, por_dn_vmf_ctrl};
use cmn700::regs::hnf::por_hnf_ppu_pwpr;
use cmn700::regs::{self, Block, Instance, ReadWriteable, Readable, Writeable};
use cmn700::{Error, Revision, Revision::*};

fn defined(block: Block, revision: Revision, offset: u16) -> Option<Instance> {
    regs::instances_in(block, revision).find(|it| it.offset() == offset)
}

#[test]
fn a_typed_register_reaches_its_bits_and_no_others() {
    each_split(&small_model(R1), |cmn| {
        let (dn, home) = (node(cmn.model(), Dn, 0), node(cmn.model(), HnF, 0x20));
        cmn.register(dn, por_dn_aux_ctl).unwrap().modify(por_dn_aux_ctl::disable_clk_gating.val(1));
        assert_eq!(cmn.raw(Dn, 0xa08), [0xa, 0x8]);
        assert_eq!(cmn.register(dn, por_dn_vmf_ctrl.at(15)).unwrap().get(), 0xffff_0000_0000);
        for error in [
            cmn.register(home, por_dn_aux_ctl).err(),
            cmn.register(dn, por_dn_vmf_ctrl.at(16)).err(),
            cmn.register(dn, por_dn_domain_rnd1).err(),
        ] {
            assert!(matches!(error, Some(Error::NoSuchRegister(_))), "{error:?}");
        }
    });
}

#[test]
fn a_32_bit_register_gets_32_bit_accesses() {
    let (trail, model) = (Trail::<2>::new(), small_model(R1));
    let home = node(&model, HnF, 0x20);
    let mut cmn = discover(trail.watch(model));
    let policy = cmn.register(home, por_hnf_ppu_pwpr).unwrap();
    policy.set(0x38);
    assert_eq!(policy.get(), 0x38);
    let accesses: Vec<_> = trail.accesses().map(|it| it.to_string()).collect();
    assert_eq!(accesses, ["write32 +0x10c1c00 0x38", "read32 +0x10c1c00 0x38"]);
}

#[test]
fn a_reset_value_is_the_revisions() {
    assert_eq!([R1, R3].map(|revision| por_dn_cfg_ctl.reset_value(revision)), [0x10, 0xc10]);
}

#[test]
fn registers_have_arms_names_in_the_revisions_that_have_them() {
    for (block, revision, offset, name) in [
        (Block::Dn, R1, 0xc60, Some("por_dn_vmf1_rnd")),
        (Block::Dn, R3, 0xc60, Some("por_dn_vmf1_rnd0")),
        (Block::Dn, R1, 0xfb8, None),
        (Block::Dn, R3, 0xfb8, Some("por_dn_vmf1_rnd1")),
        (Block::Home, R0, 0xa28, None),
        (Block::Home, R3, 0xa28, Some("cmn_hns_cbusy_mode_ctl")),
        (Block::Sbsx, R1, 0x3110, Some("por_sbsx_errstatus_NS")),
        (Block::CcgLa, R1, 0x3010, Some("por_ccla_errstatus")),
        (Block::RnI, R1, 0x2000, Some("por_rni_pmu_event_sel")),
        (Block::RnD, R1, 0x2000, Some("por_rnd_pmu_event_sel")),
        (Block::CcgRa, R1, 0x2000, Some("por_ccg_ra_pmu_event_sel")),
        (Block::CcgHa, R1, 0x2000, Some("por_ccg_ha_pmu_event_sel")),
    ] {
        assert_eq!(defined(block, revision, offset).map(|it| it.to_string()).as_deref(), name);
    }
}

#[test]
fn a_status_is_told_from_what_the_build_fixes() {
    let is_status = |offset| defined(Block::Home, R1, offset).unwrap().def.is_status();
    assert_eq!([0x1c08, 0x900].map(is_status), [true, false]);
}
