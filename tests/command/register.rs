//! `[[register]]`, through `apply`, `plan` and `show`.

use crate::support::Folder;
use crate::transcript::expect;

const BOARD: &str = "[[register]]
name = 'cmn_hns_aux_ctl'
fields = { no_wu_alloc = 1, hnf_honor_ewa = 0 }
[[register]]
name = 'por_mxp_p1_qos_control'
fields = { p1_qos_override = 14 }
nodes = [0x8]";

#[test]
fn a_plan_sets_what_the_driver_does_and_show_lists_it() {
    let folder = Folder::new().with("c.toml", BOARD);
    folder.run("apply --mesh rdn2-cfg1 c.toml --output driver.dump").exits(0);
    folder.run("plan --mesh rdn2-cfg1 c.toml --output c.plan").exits(0);
    folder.run("apply --mesh rdn2-cfg1 c.plan --output plan.dump").exits(0);
    assert_eq!(folder.read("plan.dump"), folder.read("driver.dump"));
    expect("register", [folder.run("show plan.dump").exits(0)]);
}

#[test]
fn mistakes_are_named() {
    for (from, to, message) in [
        (
            "cmn_hns_aux_ctl",
            "por_hnf_auxctl",
            r#"no register called "por_hnf_auxctl" is defined; the nearest is por_hnf_aux_ctl"#,
        ),
        (
            "no_wu_alloc",
            "no_wu_aloc",
            r#"cmn_hns_aux_ctl has no field called "no_wu_aloc"; the nearest is no_wu_alloc"#,
        ),
        (
            "cmn_hns_aux_ctl",
            "rnsam_region_cmp_addr_mask_reg",
            "rnsam_region_cmp_addr_mask_reg belongs to the address map",
        ),
        (
            "cmn_hns_aux_ctl",
            "por_ccg_ra_ccprtcl_link0_ctl",
            "por_ccg_ra_ccprtcl_link0_ctl belongs to the gateways' links",
        ),
        (
            "cmn_hns_aux_ctl",
            "por_hnf_ppu_pwpr",
            "por_hnf_ppu_pwpr belongs to the control of power and coherency",
        ),
        ("no_wu_alloc", "honor_ewa", "cmn_hns_aux_ctl.honor_ewa is named twice"),
        ("= 14", "= 16", "por_mxp_p1_qos_control.qos_override takes at most 15"),
        ("= 14", "= -1", "por_mxp_p1_qos_control.p1_qos_override: -1 is negative"),
        ("p1_qos_override = 14", "", "por_mxp_p1_qos_control has no `fields`"),
        ("0x8]", "0x9]", "no node 0x9 has por_mxp_p1_qos_control.qos_override"),
    ] {
        let folder = Folder::new().with("c.toml", BOARD.replace(from, to));
        let outcome = folder.run("apply --mesh rdn2-cfg1 c.toml").exits(1);
        assert_eq!(outcome.stderr, format!("error: c.toml: register: {message}\n"));
    }
}
