//! The guest's own TLBI, atomic and exclusive instructions, as traffic in the model.

use crate::support::{AARCH64, Run, cmn700, run};

/// What `image`, which breaks a rule, leaves different from reset in its dump.
fn changes(image: &str, cores: &str) -> Run {
    let dump = tempfile::NamedTempFile::new().unwrap();
    run(AARCH64.image(image), &[cores, "--output", dump.path().to_str().unwrap()]).exits(1);
    Run::of(cmn700().args(["diff", "rdn2"]).arg(dump.path()))
}

#[test]
fn the_dump_holds_the_counts_and_errors_that_instructions_cause() {
    // 1001 TLBIs and 751 that were filtered: the last came after the guest had read the counters.
    changes("shootdown", "--cores=4").says("pmevcnt[0]: 0x0 -> 0x3e9").says("[2]: 0x0 -> 0x2ef");
    changes("atomic_forms", "--cores=1").says(".UE: 0x0 -> 0x1").says(".ADDR: 0x0 -> 0x1080000010");
}

#[test]
fn tlbis_are_counted_and_a_wrong_filter_is_caught() {
    for mesh in ["--mesh=rdn2", "--mesh=rdn2-r3"] {
        let shootdown = run(AARCH64.image("shootdown"), &["--cores=4", mesh]);
        shootdown
            .exits(1)
            .says("TLBIs, Syncs and filtered: [1000, 1000, 750]")
            .says("1 violation, 0 warnings");
        shootdown.says("RN-F 2 of chip 0 keeps a stale translation of VMID 5").says("shootdown.rs");
    }
}

#[test]
fn four_cores_add_to_one_counter_by_every_route_and_lose_nothing() {
    let contention = run(AARCH64.image("contention"), &["--cores=4", "--timeout=120"]);
    contention.exits(0).never_says("warning").never_says("note");
    assert_eq!(contention.output.matches(": 4000\n").count(), 8, "{}", contention.output);
}

#[test]
fn atomics_and_exclusives_agree_with_qemu_and_one_to_an_hni_aborts() {
    let forms = run(AARCH64.image("atomic_forms"), &[]);
    // A data abort at EL1 (class 0x25) on a write (0x40) that is external (0x10).
    forms.exits(1).says("57 forms agree").says("ESR 0x96000050, FAR 0x1080000010");
    forms.says("an atomic reached an I/O home").says("1 violation, 0 warnings");
}
