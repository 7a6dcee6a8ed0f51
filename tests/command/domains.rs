//! The key `dvm.domains`, on a mesh with DVM nodes at (0, 0) and (2, 2).

use crate::support::{Folder, Outcome};
use crate::transcript::expect;

fn apply(config: &str) -> Outcome {
    Folder::new().with("c.toml", config).run("apply --mesh hns-r3 c.toml").given(config)
}

const LISTED: &str = "[[dvm.domains]]
dn = 0
area = [{ from = [0, 0], to = [1, 6] }, { from = [2, 0], to = [2, 0] }]
[[dvm.domains]]
dn = 0x94
area = [{ from = [2, 6], to = [2, 1] }]";

#[test]
fn each_form_reaches_the_registers() {
    // The RN-Fs are numbered row by row, and three are at X = 2 above row 0, so DN 0x94 gets 0x38.
    let forms = ["dvm.domains = 'single'", "dvm.domains = 'nearest'", LISTED];
    expect("domains", forms.map(|form| apply(form).exits(0)));
}

#[test]
fn unsound_domains_are_refused_with_the_reason() {
    let edits = [
        ("[2, 1] }]", "[2, 0] }]"),
        ("[2, 6]", "[2, 3]"),
        ("[2, 6]", "[2, 7]"),
        ("[2, 6]", "[2, 262]"),
        ("0x94", "0x64"),
    ];
    let refusals = edits.map(|(from, to)| apply(&LISTED.replace(from, to)).exits(1));
    expect("domains-refused", refusals.into_iter().chain([apply("dvm.domains = 'all'").exits(2)]));
}
