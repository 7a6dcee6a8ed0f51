//! The guest's own TLBI, atomic and exclusive instructions, as traffic in the model.

use crate::support::{AARCH64, run};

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
