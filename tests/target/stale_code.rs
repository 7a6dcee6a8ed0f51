//! Code that a guest writes must be synchronised before it runs.

use std::fs;

use crate::arm11::{ARM11, hidden_operand_note};
use crate::c_image::{ARM1176, Core, EL3, MONITOR, line_in};
use crate::support::{AARCH64, Run, run};

/// `patch.c`, built with these definitions.
fn patch(core: Core, definitions: &str) -> Run {
    let flags: Vec<_> = definitions.split(' ').map(|it| format!("-D{it}")).collect();
    let flags: Vec<_> = flags.iter().map(String::as_str).chain(["-O1"]).collect();
    core.compile("patch.c", &flags).run(&format!("--machine={} firmware.elf", core.machine))
}

/// Checks that `run` reports one stale instruction, for want of `step`.
#[track_caller]
fn misses(run: &Run, core: Core, (step, instructions): Step) {
    let instruction = instructions[usize::from(core.cpu == "aarch64")];
    run.exits(1).prints(&format!(
        "violation: stale code: the guest runs an instruction that it wrote, and silicon may run the old one
  the store
    at <address> in main ({})
  the fetch
    at <address>
    called from main ({})
  the first missing step: {step} ({instruction})
1 violation, 0 warnings
",
        line_in("patch.c", "the store"),
        line_in("patch.c", "the call")
    ));
}

/// Its name, and its instruction on an ARM11 and on AArch64.
type Step = (&'static str, [&'static str; 2]);

const DSB: [&str; 2] = ["CP15 c7, c10, 4", "dsb ish"];
const CLEAN: Step = ("clean the data cache", ["CP15 c7, c10, 0 or 1", "dc cvau"]);
const DRAIN: Step = ("a DSB, before the instruction cache is invalidated", DSB);
const INVALIDATE: Step = ("invalidate the instruction cache", ["CP15 c7, c5, 0 or 1", "ic ivau"]);
const BTAC: Step = ("flush the BTAC", ["CP15 c7, c5, 6 or 7", ""]);
const COMPLETE: Step = ("a DSB, after the invalidation", DSB);
const REFETCH: Step = ("flush the prefetch buffer", ["CP15 c7, c5, 4", "isb"]);

#[test]
fn each_step_is_needed_on_both_architectures() {
    for core in [ARM1176, EL3, MONITOR] {
        for (without, step) in
            [(1, CLEAN), (2, DRAIN), (3, INVALIDATE), (5, COMPLETE), (6, REFETCH)]
        {
            let run = patch(core, &format!("HOW=all_steps WITHOUT={without}"));
            misses(&run, core, step);
        }
    }
}

#[test]
fn what_needs_no_more_passes_in_silence() {
    for core in [ARM1176, EL3, MONITOR] {
        for definitions in [
            "HOW=all_steps",
            "HOW=all_steps ALIASED",
            "HOW=all_steps SAME",
            "HOW=all_steps WITHOUT=1 ATTRIBUTES=UNCACHED",
            "HOW=exception_return",
            "HOW=nothing CACHES=0",
        ] {
            patch(core, definitions).exits(0).prints("");
        }
    }
    patch(ARM1176, "HOW=computed").exits(0).prints("");
    patch(ARM1176, "HOW=by_range").exits(0).prints("");
    patch(EL3, "HOW=builtin").exits(0).prints("");
    patch(MONITOR, "HOW=builtin").exits(0).prints("");
    patch(MONITOR, "HOW=authenticated_return").exits(0).prints("");
}

#[test]
fn a_barrier_that_only_looks_right_fails() {
    for (core, definitions, step) in [
        (ARM1176, "HOW=as_on_armv7", CLEAN),
        (ARM1176, "HOW=computed_wrongly", CLEAN),
        (ARM1176, "HOW=condition_fails", CLEAN),
        (ARM1176, "HOW=one_line_short", CLEAN),
        (ARM1176, "HOW=nothing ALIASED", CLEAN),
        (ARM1176, "HOW=nothing CACHES=0x1804", CLEAN),
        (ARM1176, "HOW=nothing CACHES=0x1000", INVALIDATE),
        (EL3, "HOW=one_line_short", CLEAN),
        (EL3, "HOW=nothing ALIASED", CLEAN),
        (EL3, "HOW=nothing CACHES=0x1000", INVALIDATE),
        (MONITOR, "HOW=nothing ALIASED", CLEAN),
        (MONITOR, "HOW=trap_for_isb", REFETCH),
    ] {
        misses(&patch(core, definitions), core, step);
    }
}

#[test]
fn an_operand_that_qemu_hides_is_taken_to_be_right_and_noted_once() {
    patch(ARM1176, "HOW=loaded").exits(0).prints(hidden_operand_note());
}

#[test]
fn the_core_has_the_caches_that_the_check_expects() {
    for core in [EL3, MONITOR] {
        patch(core, "HOW=cache_type").exits(0).prints(&"CTR_EL0 8444c004\n".repeat(3));
    }
}

#[test]
fn aarch64_is_checked_by_default_and_not_on_request() {
    let image = MONITOR.compile("patch.c", &["-DHOW=nothing", "-O1"]);
    for options in ["", "--host-files "] {
        misses(&image.run(&format!("{options}firmware.elf")), MONITOR, CLEAN);
    }
    image.run("--no-stale-check firmware.elf").exits(0).prints("");
}

#[test]
fn our_own_barrier_passes_and_fails_without_any_one_of_its_steps() {
    const NOP: u32 = 0xe1a0_0000;
    // MCRs to c7, without their condition and register.
    let operation = |word: &[u8; 4]| {
        Some(u32::from_le_bytes(*word) & 0x0fff_0fff)
            .filter(|it| it >> 8 == 0x0e_070f)
            .map(|it| it as u8)
    };
    let (clean_all, clean_line, dsb, invalidate, btac, refetch) =
        (0x1a, 0x3a, 0x9a, 0x15, 0xd5, 0x95);
    let whole = fs::read(ARM11.image("arm11_patch")).unwrap();
    let image = tempfile::NamedTempFile::new().unwrap();
    for (deleted, step) in [
        (None, None),
        (Some(clean_all), Some(CLEAN)),
        (Some(clean_line), Some(CLEAN)),
        (Some(dsb), Some(DRAIN)),
        (Some(invalidate), Some(INVALIDATE)),
        (Some(btac), Some(BTAC)),
        (Some(dsb), Some(COMPLETE)),
        (Some(refetch), Some(REFETCH)),
    ] {
        let mut words = whole.as_chunks().0.to_vec();
        for index in 0..words.len() {
            let is_deleted = deleted.is_some() && operation(&words[index]) == deleted;
            let is_last_dsb = || words[index + 1..].iter().find_map(operation) == Some(refetch);
            if is_deleted && (deleted != Some(dsb) || is_last_dsb() == (step == Some(COMPLETE))) {
                words[index] = NOP.to_le_bytes();
            }
        }
        fs::write(&image, words.as_flattened()).unwrap();
        let ran = run(image.path(), &[]);
        let Some((step, [instruction, _])) = step else {
            ran.exits(0).prints("");
            continue;
        };
        ran.exits(1).prints(&format!(
            "violation: stale code: the guest runs an instruction that it wrote, and silicon may run the old one
  the store
<frames>
  the fetch
    at <address>
    called from main (tests/firmware/src/bin/arm11_patch.rs:<number>)
  the first missing step: {step} ({instruction})
1 violation, 0 warnings
"
        ));
    }
    for machine in ["--machine=arm1176", "--machine=arm11-mpcore"] {
        run(ARM11.image("arm11_patch"), &[machine]).exits(0).prints("");
    }
    run(AARCH64.image("sync_code"), &["--machine=el3"]).exits(0).prints("");
}
