//! The key `dvm.domains`, on a mesh with DVM nodes at (0, 0) and (2, 2).

use crate::support::{Folder, Outcome};

fn apply(config: &str) -> Outcome {
    Folder::new().with("c.toml", config).run("apply --mesh hns-r3 c.toml")
}

const LISTED: &str = "[[dvm.domains]]
dn = 0
area = [{ from = [0, 0], to = [1, 6] }, { from = [2, 0], to = [2, 0] }]
[[dvm.domains]]
dn = 0x94
area = [{ from = [2, 6], to = [2, 1] }]";

#[test]
fn each_form_reaches_the_registers() {
    apply("dvm.domains = 'single'").exits(0).prints("DN 0x0 por_dn_aux_ctl <- 0x1");
    apply("dvm.domains = 'nearest'")
        .exits(0)
        .prints("RN-SAM 0x50 rnsam_status <- 0x1000000000009401");
    // The RN-Fs are numbered row by row, and three are at X = 2 above row 0.
    apply(LISTED).exits(0).prints("DN 0x94 por_dn_domain_rnf0 <- 0x38\n").prints("5 writes");
}

#[test]
fn unsound_domains_are_refused_with_the_reason() {
    for (from, to, reason) in [
        ("[2, 1] }]", "[2, 0] }]", "DNs 0x0 and 0x94 share crosspoint (2, 0)"),
        ("[2, 6]", "[2, 3]", "the RN-F with logical ID 5 is in no DN's domain"),
        ("[2, 6]", "[2, 7]", "the domain of DN 0x94 reaches outside the mesh"),
        ("[2, 6]", "[2, 262]", "dvm.domains.area: 262 is too big"),
        ("0x94", "0x64", "no working DN with ID 0x64"),
    ] {
        apply(&LISTED.replace(from, to)).exits(1).complains(reason);
    }
    apply("dvm.domains = 'all'").exits(2).complains("unknown variant `all`");
}
