//! `cmn700 branches` on programs whose counts are worked out on paper.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::arm11::{ARM11, EXAMPLES, example_output};
use crate::support::{AARCH64, CORTEX_M7, ENTRY, FAILED, ROOT, Run, cmn700, start_at};

// Offsets in a 32-bit ELF file's header, and in a program header.
const PROGRAM_HEADERS: usize = 28;
const SECTION_HEADERS: usize = 32;
const PROGRAM_HEADER_COUNT: usize = 44;
const SECTION_HEADER_COUNT: usize = 48;
const SEGMENT_ADDRESSES: [usize; 2] = [8, 12];

fn change_word(elf: &mut [u8], offset: usize, change: impl FnOnce(u32) -> u32) {
    let word = elf[offset..].first_chunk_mut().unwrap();
    *word = change(u32::from_le_bytes(*word)).to_le_bytes();
}

/// The paper image, made to start at `program`.
fn paper(program: &str) -> Vec<u8> {
    start_at(fs::read(ARM11.image("arm11_paper")).unwrap(), program)
}

/// `elf` loaded at `base`, with no sections: so no symbols, lines or build attributes.
fn moved_and_stripped(mut elf: Vec<u8>, base: u32) -> Vec<u8> {
    let shift = |address: u32| address.wrapping_add(base).wrapping_sub(0x8000);
    let first = u32::from_le_bytes(*elf[PROGRAM_HEADERS..].first_chunk().unwrap()) as usize;
    for header in (first..).step_by(32).take(elf[PROGRAM_HEADER_COUNT].into()) {
        SEGMENT_ADDRESSES.iter().for_each(|field| change_word(&mut elf, header + field, shift));
    }
    change_word(&mut elf, ENTRY, shift);
    change_word(&mut elf, SECTION_HEADERS, |_| 0);
    change_word(&mut elf, SECTION_HEADER_COUNT, |_| 0);
    elf
}

fn saved(elf: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, elf).unwrap();
    file
}

fn branches(image: impl AsRef<Path>, options: &[&str]) -> Run {
    Run::of(cmn700().arg("branches").args(options).arg(image.as_ref()))
}

/// The exit status of a command, its JSON report, and its standard error.
pub fn json_run(command: &mut Command) -> (i32, Value, String) {
    let output = command.output().unwrap();
    let report = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    (output.status.code().unwrap(), report, String::from_utf8(output.stderr).unwrap())
}

pub fn profile(image: impl AsRef<Path>, options: &[&str]) -> Value {
    json_run(cmn700().args(["branches", "--json"]).args(options).arg(image.as_ref())).1
}

fn on_paper(program: &str) -> Value {
    profile(saved(&paper(program)), &[])
}

fn totals(report: &Value) -> [u64; 3] {
    ["instructions", "branches", "mispredicted"].map(|key| report[key].as_u64().unwrap())
}

/// The `key` of each entry in the report's `list`.
fn column(report: &Value, list: &str, key: &str) -> Value {
    report[list].as_array().unwrap().iter().map(|entry| entry.pointer(key).cloned()).collect()
}

#[test]
fn a_counted_loop() {
    let report = on_paper("counted_loop");
    assert_eq!(totals(&report), [1 + 2 * 1000 + 3, 1000, 1]);
    // The static rule takes the first turn, 998 are folded, and the exit is wrong. The loop lies in
    // two doublewords, so even a folded jump waits 2 cycles for them.
    assert_eq!(column(&report, "predictors", "/branches"), json!([999, 1, 0, 0]));
    assert_eq!(column(&report, "predictors", "/lost_cycles"), json!([7, 4 - 2, 0, 0]));
    // Off in turn: dynamic, static, return stack, folding, all.
    let on = 4 + 998 * 2 + 7;
    let off = json!([999 * 4 + 7, on - 4 + 7, on, on, 999 * 7 + 1]);
    assert_eq!(column(&report, "switched_off", "/cycles"), off);
    assert_eq!(report["prediction_enabled"], false);
    assert_eq!(report["cycles_lost_to_prediction_off"], 999 * 7 + 1 - on);
    assert_eq!(column(&report, "worst_branches", "/symbol"), json!(["counted_loop"]));
    assert_eq!(column(&report, "worst_branches", "/offset"), json!([8]));
    assert_eq!(on_paper("early_flags")["lost_cycles"], 4 - 1 + 5);
}

#[test]
fn a_loop_that_loses_a_cycle_to_its_alignment_is_found() {
    let found = |program, key| column(&on_paper(program), "misaligned_loops", key);
    assert_eq!(
        ["/offset", "/lost_cycles"].map(|key| found("counted_loop", key)),
        [json!([4]), json!([998])]
    );
    assert_eq!(found("aligned_loop", "/offset"), json!([]));
    // Its three instructions are misaligned too, but one of them is a call.
    assert_eq!(found("returns_to_itself", "/offset"), json!([]));
}

#[test]
fn the_whole_report_of_a_program_that_leaves_prediction_off() {
    let report = branches(saved(&paper("aligned_loop")), &["--top=0"]);
    report.exits(0).prints(
        "\
Modelled ARM11 branch prediction. These figures are not measured on silicon.
2005 instructions, 1000 branches, until the guest exited

The image never turns prediction on (SCTLR.Z), which costs it 5985 cycles.
The figures below are those that it would have with prediction on.

Predicted by      branches  mispredicted  accuracy  branch cycles  lost cycles
  dynamic              999             1     99.9%           1005            7
  static                 1             0    100.0%              4            3
  return stack           0             0         -              0            0
  none                   0             0         -              0            0
  total               1000             1     99.9%           1009           10

Switched off      branches  mispredicted  accuracy  branch cycles  lost cycles
  dynamic             1000             1     99.9%           4003         3004
  static              1000             2     99.8%           1012           13
  return stack        1000             1     99.9%           1009           10
  folding             1000             1     99.9%           1009           10
  all                 1000           999      0.1%           6994         5995

Worst branches: none

Branches that evict each other from the BTAC: none

Loops with more branches than the BTAC's 128: none

Loops worth unrolling: none

Loops that would be faster if aligned to 8 bytes: none

Calls without BL or BLX, which the return stack misses: none

Call chains that overflow the return stack: none
",
    );
}

#[test]
fn the_images_own_switches_and_flushes_are_followed() {
    let report = on_paper("switches_its_predictors");
    assert_eq!(report["prediction_enabled"], true);
    assert_eq!(report["branches_with_prediction_off"], 100);
    assert_eq!(
        column(&report, "predictors", "/branches"),
        json!([99 + 99, 1 + 100 + 1 + 100, 0, 100])
    );
    assert_eq!(report["cycles"], (99 * 7 + 1) + 2 * (4 + 7) + 2 * (99 * 4 + 7));
}

#[test]
fn a_return_that_lands_on_itself_is_counted() {
    let report = on_paper("returns_to_itself");
    assert_eq!(report["branches"], 100 * 8);
    let returns = &report["predictors"][2];
    assert_eq!([&returns["branches"], &returns["mispredicted"]], [300, 0]);
}

#[test]
fn a_call_without_bl_is_blamed_for_the_returns_that_it_spoils() {
    let report = on_paper("disguised_call");
    // Its own return is wrong, 7 - 4 cycles, and its caller's finds the stack empty, 9 - 4.
    let keys = ["/symbol", "/spoiled_returns", "/lost_cycles"];
    let found = keys.map(|key| column(&report, "disguised_calls", key));
    assert_eq!(found, [json!(["the_call"]), json!([200]), json!([100 * (3 + 5)])]);
    let worst = &report["worst_branches"][0];
    assert_eq!((&worst["symbol"], &worst["offset"]), (&json!("the_call"), &json!(0)));
    assert_eq!(worst["lost_cycles"], 100 * (1 + 3 + 5));
}

#[test]
fn a_clash_that_rests_on_the_assumed_index_is_marked() {
    let marks = |program| column(&on_paper(program), "btac_clashes", "/rests_on_assumed_index");
    assert_eq!(["thumb_neighbours", "one_slot"].map(marks), [json!([true]), json!([false])]);
}

#[test]
fn a_program_that_parks_is_reported_with_one_turn_of_its_last_loop() {
    for (program, instructions) in [("never_ends", 1), ("halts", 5 + 2), ("sleeps_for_ever", 1)] {
        let report = on_paper(program);
        assert_eq!(
            (&report["ended_by"], &report["parked_at"]["symbol"]),
            (&json!("parked"), &json!(program))
        );
        assert_eq!(report["instructions"], instructions, "{program}");
    }
}

#[test]
fn an_alternating_branch_under_either_assumption() {
    let image = saved(&paper("alternating"));
    assert_eq!(totals(&profile(&image, &[])), [1 + 4 * 1000 + 500 + 3, 2000, 1000 + 1]);
    // From strongly taken, each of the 500 not taken is wrong, as are the first run and the exit.
    assert_eq!(profile(&image, &["--assume=strong-new-entry"])["mispredicted"], 500 + 2);
}

#[test]
fn branches_in_one_slot() {
    let image = saved(&paper("one_slot"));
    let report = profile(&image, &[]);
    assert_eq!(totals(&report), [1 + 8 * 1000 + 3, 4000, 2000 + 1 + 1]);
    assert_eq!(column(&report, "btac_clashes", "/evictions"), json!([1999]));
    assert_eq!(column(&report, "btac_clashes", "/between/0/symbol"), json!(["first"]));
    assert_eq!(column(&report, "btac_clashes", "/between/1/symbol"), json!(["third"]));
    assert_eq!(profile(&image, &["--assume=index-8-2"])["mispredicted"], 3000 + 1);
}

#[test]
fn five_nested_calls() {
    let report = on_paper("nested_calls");
    assert_eq!(totals(&report), [2 + 100 * (3 + 4 * 3 + 1) + 3, 100 * 11, 100 * 2 + 1]);
    let chains = |key| column(&report, "return_stack_overflows", key);
    assert_eq!(chains("/lost_returns"), json!([100, 100]));
    assert_eq!(chains("/calls/0/symbol"), json!(["nested_calls", "depth1"]));
    assert_eq!(chains("/calls/3/symbol"), json!(["depth3", "depth4"]));
}

#[test]
fn a_loop_is_oversized_from_129_branches() {
    let distinct = |program| column(&on_paper(program), "oversized_loops", "/distinct_branches");
    assert_eq!(distinct("fills_the_btac"), json!([]));
    assert_eq!(distinct("outgrows_the_btac"), json!([129]));
    assert_eq!(distinct("small_loop_in_a_large_one"), json!([2 + 130 + 1]));
}

#[test]
fn a_short_loop_is_found_though_it_is_left_by_a_taken_branch() {
    let report = on_paper("small_loop_in_a_large_one");
    let found =
        ["/offset", "/turns_each", "/entered"].map(|key| column(&report, "short_loops", key));
    assert_eq!(found, [12, 2, 10].map(|value| json!([value])));
}

#[test]
fn thumb_is_told_from_arm() {
    assert_eq!(totals(&on_paper("thumb_calls")), [1 + 100 * 10 + 3, 100 * 9, 1]);
    assert_eq!(totals(&on_paper("thumb_loop_at_page_end")), [1 + 100 * 3 + 3, 100, 1]);
    // The forward `bne` is wrong on its first run and on its last.
    assert_eq!(totals(&on_paper("thumb_lookalike")), [1 + 200 + 99 + 3, 100 + 99, 2]);
}

#[test]
fn devices_and_exceptions_add_no_phantom_branches() {
    assert_eq!(totals(&on_paper("device_access")), [3 + 2 * 50 + 3, 50, 1]);
    // Each of the 300 interrupts adds the vector's jump and the handler's return, both unpredicted.
    let expected = [9 + 100 * 7 + 300 * 3 + 3, 300 + 600, 1 + 600];
    assert_eq!(totals(&on_paper("interrupted")), expected);
    assert_eq!(totals(&on_paper("aborted")), [7 + 100 * 5 + 3, 100 + 100, 1 + 100]);
}

#[test]
fn a_stripped_image_runs_at_any_address() {
    for base in [0, 0x1_0000, 0x2000_0000, 0x8000_0000, 0xc000_8000] {
        let report = profile(saved(&moved_and_stripped(paper("nested_calls"), base)), &[]);
        assert_eq!(totals(&report), [1605, 1100, 201], "{base:#x}");
        assert_eq!(report["worst_branches"][0]["symbol"], Value::Null);
    }
}

#[test]
fn a_failed_guest_is_still_profiled_and_keeps_out_of_the_results() {
    let image = saved(&paper("says_hello_and_fails"));
    branches(&image, &[]).exits(1).prints(&format!(
        "\
Modelled ARM11 branch prediction. These figures are not measured on silicon.
7 instructions, 1 branch, until the guest exited

The image never turns prediction on (SCTLR.Z), which costs it 1 cycle.
The figures below are those that it would have with prediction on.

Predicted by      branches  mispredicted  accuracy  branch cycles  lost cycles
  dynamic                0             0         -              0            0
  static                 1             0    100.0%              4            4
  return stack           0             0         -              0            0
  none                   0             0         -              0            0
  total                  1             0    100.0%              4            4

Switched off      branches  mispredicted  accuracy  branch cycles  lost cycles
  dynamic                1             0    100.0%              4            4
  static                 1             1      0.0%              5            5
  return stack           1             0    100.0%              4            4
  folding                1             0    100.0%              4            4
  all                    1             1      0.0%              5            5

Worst branches
       runs       taken  mispredicted  lost cycles
          1           1             0            4  <address> says_hello_and_fails+0xc

Branches that evict each other from the BTAC: none

Loops with more branches than the BTAC's 128: none

Loops worth unrolling: none

Loops that would be faster if aligned to 8 bytes: none

Calls without BL or BLX, which the return stack misses: none

Call chains that overflow the return stack: none
Hello.
{FAILED}"
    ));
    let (status, report, printed) =
        json_run(cmn700().args(["branches", "--json"]).arg(image.path()));
    assert_eq!((status, &report["branches"], printed), (1, &json!(1), format!("Hello.\n{FAILED}")));
}

#[test]
fn a_crash_and_another_core_are_named() {
    let elf = paper("crashes");
    // The image starts at the instruction that is undefined.
    let after = u32::from_le_bytes(*elf[ENTRY..].first_chunk().unwrap()) + 4;
    let image = saved(&elf);
    let (status, report, printed) =
        json_run(cmn700().args(["branches", "--json"]).arg(image.path()));
    assert_eq!((status, &report["ended_by"]), (1, &json!("crash")));
    assert_eq!(
        printed,
        format!(
            "error: the guest has no handler for an undefined instruction\n    \
             just before {after:#x} in crashes\n"
        )
    );
    for build in [AARCH64, CORTEX_M7] {
        branches(build.image("panics"), &[])
            .exits(2)
            .prints("error: <path>: not an ARM11 image, or --machine names another core\n");
    }
}

#[test]
fn compiled_code_gets_its_source_lines() {
    let image = EXAMPLES.image("arm11-predictors");
    let (status, report, printed) = json_run(cmn700().args(["branches", "--json"]).arg(image));
    assert_eq!((status, printed), (0, example_output("Arm1136")));
    let worst = &report["worst_branches"][0];
    assert_eq!(worst["symbol"], "arm11_predictors::greatest_common_divisor");
    assert_eq!(worst["file"], format!("{ROOT}/examples/arm11/predictors.rs"));
    let source = include_str!("../../examples/arm11/predictors.rs");
    let line = source.lines().nth(worst["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert_eq!(line.trim(), "if a > b { a = difference(a, b) } else { b = difference(b, a) }");
}

#[test]
fn the_examples_clash_and_short_loop_are_found_and_fixed() {
    let [untuned, moved, unrolled] = ["pixels-untuned", "pixels-moved", "pixels-unrolled"]
        .map(|name| profile(EXAMPLES.image(name), &[]));
    let has = |report, list, key, symbol: &str| {
        column(report, list, key).as_array().unwrap().contains(&symbol.into())
    };
    let clashes = |report| has(report, "btac_clashes", "/between/1/symbol", "cap");
    assert_eq!([&untuned, &moved, &unrolled].map(clashes), [true, false, false]);
    let loops = |report| has(report, "short_loops", "/symbol", "next_channel");
    assert_eq!([&untuned, &moved, &unrolled].map(loops), [true, true, false]);
    // For each of the 10,000 pixels: the clash costs the `bne` 4 and the `bls`, which lands on a
    // branch and could never fold, 7 - 1; the loop's exit costs 7.
    let lost = |report: &Value| (report["lost_cycles"].as_u64().unwrap() + 5_000) / 10_000;
    assert_eq!([&untuned, &moved, &unrolled].map(lost), [17, 7, 0]);
}
