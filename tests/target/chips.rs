//! Joined chips, slow and broken hardware, and the audit that ends a run.

use std::fs;

use cmn700::Bus;
use cmn700::mesh::NodeKind;
use cmn700::model::{Rule, files};

use crate::support::{AARCH64, Build, CORTEX_M7, FAILED, Run, cmn700, run};

const SOUND: u32 = 0;
const WRONG_FAR_ID: u32 = 1;
const NO_WAIT: u32 = 2;
const NO_SUCH_MEMORY: u32 = 3;
const ONLY_TUNING: u32 = 4;
const NO_MEETING: u32 = 5;

/// A chip for each of `mistakes`. Gateway `n` of each is wired to chip `n`.
fn system(mistakes: &[u32]) -> String {
    let mut text = String::from("mesh = \"rdn2-cfg2\"\nchip_stride = 0x400_0000_0000\n");
    for (chip, mistake) in (0..).zip(mistakes) {
        let straps = mistake << 16 | (mistakes.len() as u32 - 2) << 8 | chip;
        text += &format!("[[chip]]\nconstants = [{{ address = 0xc00_0000, value = {straps} }}]\n");
        for other in 0..chip {
            let end = |chip, gateway| format!("{{ chip = {chip}, gateway = {gateway} }}");
            text += &format!("[[link]]\nends = [{}, {}]\n", end(chip, other), end(other, chip));
        }
    }
    text
}

fn run_system(build: Build, mistakes: &[u32], options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("system.toml");
    fs::write(&path, system(mistakes)).unwrap();
    run(build.image("joined"), &[&["--system", path.to_str().unwrap()], options].concat())
        .sorted(is_guests)
}

/// One chip, whose far ends agree to everything.
fn run_alone(mistake: u32, options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.toml");
    let straps = format!("constants = [{{ address = 0xc00_0000, value = {} }}]", mistake << 16);
    fs::write(&path, format!("like = \"cortex-m7\"\n{straps}")).unwrap();
    let fixed = ["--mesh", "rdn2-cfg2", "--machine", path.to_str().unwrap()];
    run(CORTEX_M7.image("joined"), &[&fixed, options].concat())
}

fn is_guests(line: &str) -> bool {
    line.starts_with("chip ")
}

/// The lines that place an access that the image `joined` makes.
const PLACE: &str =
    "<frames>\n    called from joined::bring_up (tests/firmware/src/bin/joined.rs:<number>)";

fn all_done(chips: usize) -> String {
    (0..chips).map(|chip| format!("chip {chip}: INFO done\n")).collect()
}

#[test]
fn two_and_four_chips_come_up_with_nothing_to_report() {
    for (build, chips) in [(CORTEX_M7, 2), (CORTEX_M7, 4), (AARCH64, 2)] {
        run_system(build, &vec![SOUND; chips], &[]).exits(0).prints(&all_done(chips));
    }
    let slow = run_system(CORTEX_M7, &[SOUND; 4], &["--delay", "100"]);
    slow.exits(0).prints(&all_done(4));
}

#[test]
fn what_the_ends_disagree_on_fails_the_run_and_a_check_of_its_dumps() {
    let folder = tempfile::tempdir().unwrap();
    let dump = folder.path().join("after.dump");
    let mistakes = [SOUND, SOUND, WRONG_FAR_ID, SOUND];
    let ended = run_system(CORTEX_M7, &mistakes, &["--output", dump.to_str().unwrap()]);
    let found = "\
error: chip 2 gateway 0x8, joined to chip 0 gateway 0x18: it sends 0x0..0x40000000000 to home agent 66, but the far end's is 2
  effect: requests there reach no home agent
  fix: give each end the other's home agent ID
  likewise: chip 2 gateway 0x10, joined to chip 1 gateway 0x18: it sends 0x40000000000..0x80000000000 to home agent 70, but the far end's is 6
  likewise: chip 2 gateway 0x20, joined to chip 3 gateway 0x18: it sends 0xc0000000000..0x100000000000 to home agent 78, but the far end's is 14

1 error, 0 warnings
";
    ended.exits(1).prints(&format!("{}{AUDIT}{found}", all_done(4)));
    let dumps = (0..4).map(|chip| folder.path().join(format!("after.{chip}.dump")));
    assert_eq!(Run::of(cmn700().arg("check").args(dumps)).exits(1).output, found);
}

const AUDIT: &str = "\nThe audit of the registers, as the guest left them:\n\n";

#[test]
fn a_link_that_is_cut_at_one_end_is_dead_at_both() {
    let cut = run_system(CORTEX_M7, &[SOUND; 2], &["--cut", "1/0x8"]);
    let down = "por_ccg_ra_ccprtcl_link0_ctl: link 0, which no requester uses yet, is down: link_up is clear in one agent or both";
    let expected = format!(
        "\
chip 0: ERROR timed out at gateway 1 (node 0x10), waiting for the answer to the link request
chip 1: ERROR timed out at gateway 0 (node 0x8), waiting for the answer to the link request
{AUDIT}warning: chip 0: CCG-RA 0x10 {down}
  effect: the other chip is out of reach
  fix: bring the link up at both ends, or take the gateway out of the configuration
  likewise: chip 1: CCG-RA 0x8 {down}

0 errors, 1 warning
error: chip 0: the guest exited with status 1
error: chip 1: the guest exited with status 1
"
    );
    cut.exits(1).prints(&expected);
}

#[test]
fn faults_reach_a_guest_of_the_plugin_and_of_the_monitor() {
    let on_monitor = |options: &[&str]| {
        run(AARCH64.image("joined"), &[&["--mesh", "rdn2-cfg2"], options].concat())
    };
    for start in [&on_monitor as &dyn Fn(&[&str]) -> Run, &|options| run_alone(SOUND, options)] {
        assert_eq!(start(&["--delay", "100"]).exits(0).output, "INFO done\n");
        // No link of this chip uses that gateway.
        assert_eq!(start(&["--cut", "0x8"]).exits(0).output, "INFO done\n");
        let link_is_down = |why| {
            format!(
                "\
{AUDIT}warning: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_ctl: link 0, which no requester uses yet, is down: {why}
  effect: the other chip is out of reach
  fix: bring the link up at both ends, or take the gateway out of the configuration

0 errors, 1 warning
"
            )
        };
        for (options, error, audit) in [
            (["--delay", "1000000"], "node 0x48, waiting for its power status", String::new()),
            (["--jam", "0x49:power"], "node 0x49, waiting for its power status", String::new()),
            (
                ["--jam", "0x10:SnoopDomain"],
                "gateway 1 (node 0x10), waiting for entry to the snoop domain",
                link_is_down("its request agent is outside the DVM domain"),
            ),
            (
                ["--cut", "0x10"],
                "gateway 1 (node 0x10), waiting for the answer to the link request",
                link_is_down("link_up is clear in one agent or both"),
            ),
        ] {
            start(&options)
                .exits(1)
                .prints(&format!("ERROR timed out at {error}\n{audit}{FAILED}"));
        }
    }
}

#[test]
fn a_fault_that_cannot_be_is_refused_before_the_run() {
    let refusal = |options: &[&str]| run_alone(SOUND, options).exits(2).output.clone();
    assert_eq!(
        refusal(&["--cut", "0x48"]),
        "error: --cut: node 0x48 is not a gateway; the mesh has 0x8, 0x10, 0x18, 0x20, 0x28\n"
    );
    assert_eq!(
        refusal(&["--jam", "1/0x8:link-up"]),
        "error: --jam: there is no chip 1; the last is 0\n"
    );
    assert_eq!(
        refusal(&["--jam", "0x8:up"]),
        "error: invalid value '0x8:up' for '--jam <ID:HANDSHAKE>': after the ID and a colon, name one of \
         power, flush, coherency, direct-link, link-up, link-down, snoop-domain, dvm-domain\n\n\
         For more information, try '--help'.\n"
    );
    let unclear = run_system(CORTEX_M7, &[SOUND; 2], &["--cut", "0x8"]);
    assert_eq!(
        unclear.exits(2).output,
        "error: --cut: there are 2 chips, so say whose node 0x8 is, as in 0/0x8\n"
    );
}

#[test]
fn one_missing_wait_in_a_loop_is_one_violation() {
    let hasty = run_alone(NO_WAIT, &[]);
    hasty.exits(1).prints(&format!("\
INFO done
violation: CCG-RA 0x8 por_ccg_ra_ccprtcl_link0_ctl <- 0x7: no wait for the answer: link_up is set before a read of the status has shown link_ack
{PLACE}
  also at: 0x10, 0x18, 0x20, 0x28
1 violation, 0 warnings
"));
}

#[test]
fn every_chip_that_starts_a_direct_link_is_warned_whichever_comes_first() {
    run_system(CORTEX_M7, &[NO_MEETING; 2], &[]).exits(0).prints(&format!("\
{}warning: chips 0, 1: CCLA 0x10 por_ccla_ull_ctl <- 0x3: ahead of the far end: send_vd_init is set only once both ends have set ull_to_ull_en
{PLACE}
  also at: 0x8
0 violations, 1 warning
", all_done(2)));
}

#[test]
fn a_chip_that_clears_link_up_is_warned_even_if_its_far_end_happens_to_be_down() {
    let mut near = files::built_in("rdn2-cfg2").unwrap().model().unwrap();
    let agent = near.mesh().built(NodeKind::CcgRa)[0];
    let far_end_from_reset = near.signals(agent.id());
    near.receive(agent.id(), far_end_from_reset);
    let control = agent.offset().unwrap() + 0x1c00;
    near.write64(control, 0b101);
    near.take_report();
    near.write64(control, 0b001);
    let rules: Vec<_> = near.report().findings().iter().map(|finding| finding.rule).collect();
    let rule = "link_up is cleared only once both ends show link_down and not link_ack";
    assert_eq!(rules, [Rule::AheadOfFarEnd(rule)]);
}

#[test]
fn a_mistake_on_several_chips_is_one_finding() {
    // Without a link, no gateway is answered.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("system.toml");
    let chip = "[[chip]]\nconstants = [{ address = 0xc00_0000, value = 0x2_0000 }]\n";
    fs::write(&path, chip.repeat(3)).unwrap();
    let options = ["--system", path.to_str().unwrap(), "--mesh", "rdn2-cfg2"];
    run(CORTEX_M7.image("joined"), &options).sorted(is_guests).exits(1).prints(&format!("\
{}violation: chips 0, 1, 2: CCG-RA 0x8 por_ccg_ra_ccprtcl_link0_ctl <- 0x7: out of order: a link is declared up only after its request is acknowledged
{PLACE}
  also at: 0x10, 0x18, 0x20, 0x28
1 violation, 0 warnings
", all_done(3)));
}

#[test]
fn a_map_that_breaks_no_rule_as_it_is_written_can_fail_the_audit() {
    let expected = format!("\
INFO done
{AUDIT}error: HN-F 0x48 por_hnf_sam_control: its default target is node 0x7f0, which is not a memory node or a gateway to CXL memory
  effect: requests that match no region hang or come back with an error
  fix: name a working node of that kind as the default
  also at: all 31 others of its kind

1 error, 0 warnings
");
    assert_eq!(run_alone(NO_SUCH_MEMORY, &[]).exits(1).output, expected);
}

#[test]
fn tuning_a_mesh_that_is_not_brought_up_draws_no_audit() {
    assert_eq!(run_alone(ONLY_TUNING, &[]).exits(0).output, "INFO done\n");
}
