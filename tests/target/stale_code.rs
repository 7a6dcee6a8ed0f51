//! Code that a guest writes must be synchronised before it runs.

use std::fs;

use crate::arm11::ARM11;
use crate::c_image::{ARM1176, Core, EL3, MONITOR};
use crate::support::{AARCH64, Run, qemu_release, run};

/// `patch.c`, built with these definitions.
fn patch(core: Core, definitions: &str) -> Run {
    let flags: Vec<_> = definitions.split(' ').map(|it| format!("-D{it}")).collect();
    let flags: Vec<_> = flags.iter().map(String::as_str).chain(["-O1"]).collect();
    core.compile("patch.c", &flags).run(&format!("--machine={} firmware.elf", core.machine))
}

/// The steps that the run's violations name, without their instructions.
fn missing(run: &Run) -> Vec<&str> {
    let steps =
        run.output.lines().filter_map(|line| line.strip_prefix("  the first missing step: "));
    let steps: Vec<_> = steps.map(|step| step.rsplit_once(" (").unwrap().0).collect();
    run.exits(i32::from(!steps.is_empty()));
    steps
}

const CLEAN: &str = "clean the data cache";
const DRAIN: &str = "a DSB, before the instruction cache is invalidated";
const INVALIDATE: &str = "invalidate the instruction cache";
const BTAC: &str = "flush the BTAC";
const COMPLETE: &str = "a DSB, after the invalidation";
const REFETCH: &str = "flush the prefetch buffer";

#[test]
fn a_violation_names_the_store_the_fetch_and_the_step() {
    let line = |comment| {
        let mut lines = include_str!("../firmware/c/patch.c").lines();
        lines.position(|line| line.ends_with(&format!("/* {comment} */"))).unwrap() + 1
    };
    let (store, call) = (line("the store"), line("the call"));
    for (core, instruction) in
        [(ARM1176, "CP15 c7, c10, 0 or 1"), (EL3, "dc cvau"), (MONITOR, "dc cvau")]
    {
        patch(core, "HOW=nothing").exits(1).prints(&format!(
            "violation: stale code: the guest runs an instruction that it wrote, and silicon may run the old one
  the store
    at PC in main (c/patch.c:{store})
  the fetch
    at PC
    called from main (c/patch.c:{call})
  the first missing step: clean the data cache ({instruction})
1 violation, 0 warnings
"
        ));
    }
}

#[test]
fn each_step_is_needed_on_both_architectures() {
    for core in [ARM1176, EL3, MONITOR] {
        for (without, step) in
            [(1, CLEAN), (2, DRAIN), (3, INVALIDATE), (5, COMPLETE), (6, REFETCH)]
        {
            let run = patch(core, &format!("HOW=all_steps WITHOUT={without}"));
            assert_eq!(missing(&run), [step], "{}", core.cpu);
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
        assert_eq!(missing(&patch(core, definitions)), [step], "{} {definitions}", core.cpu);
    }
}

#[test]
fn an_operand_that_qemu_hides_is_taken_to_be_right_and_noted_once() {
    let note = "note: this QEMU hides the address of some cache operations, so they were taken to \
                cover all new code. QEMU 10 and later show it\n";
    patch(ARM1176, "HOW=loaded").exits(0).prints(if qemu_release() < 9 { note } else { "" });
}

#[test]
fn the_core_has_the_caches_that_the_check_expects() {
    for core in [EL3, MONITOR] {
        patch(core, "HOW=cache_type").exits(0).prints(&"CTR_EL0 8444c004\n".repeat(3));
    }
}

#[test]
fn aarch64_is_checked_by_default_and_not_on_request() {
    let image = MONITOR.compile("patch.c", &["-DHOW=nothing"]);
    for options in ["", "--host-files "] {
        assert_eq!(missing(&image.run(&format!("{options}firmware.elf"))), [CLEAN]);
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
        assert_eq!(missing(&run(image.path(), &[])), Vec::from_iter(step));
    }
    for machine in ["--machine=arm1176", "--machine=arm11-mpcore"] {
        run(ARM11.image("arm11_patch"), &[machine]).exits(0).prints("");
    }
    run(AARCH64.image("sync_code"), &["--machine=el3"]).exits(0).prints("");
}
