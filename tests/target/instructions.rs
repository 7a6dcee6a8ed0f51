//! The guest's own TLBI, atomic and exclusive instructions, as traffic in the model.

use cmn700::NodeId;
use cmn700::mesh::NodeKind;

use crate::mesh::run_and_dump;
use crate::support::{AARCH64, FAILED, run};

#[test]
fn tlbis_are_counted_and_a_wrong_filter_is_caught() {
    for mesh in ["--mesh=rdn2", "--mesh=rdn2-r3"] {
        let (shootdown, model) = run_and_dump(AARCH64.image("shootdown"), &["--cores=4", mesh]);
        shootdown.exits(1).prints("\
TLBIs, Syncs and filtered: [1000, 1000, 750]
violation: DN 0x104 por_dn_vmf0_ctrl: RN-F 2 of chip 0 keeps a stale translation of VMID 5: the VMID filter leaves it out
    at <address> in main (tests/firmware/src/bin/shootdown.rs:<number>)
    called from rt::aarch64::first_core (examples/rt/src/aarch64.rs:<number>)
1 violation, 0 warnings
");
        // The crosspoint's `por_dtm_pmevcnt` also has the TLBI that came after the guest's reading.
        let crosspoint = model.mesh().find(NodeKind::Xp, NodeId(0x100)).unwrap();
        assert_eq!(model.reader(crosspoint)(0x2220), 751 << 32 | 1001 << 16 | 1001);
    }
}

#[test]
fn four_cores_add_to_one_counter_by_every_route_and_lose_nothing() {
    run(AARCH64.image("contention"), &["--cores=4", "--timeout=120"]).exits(0).prints(
        "\
cached atomic: 4000
uncached atomic: 4000
compare and swap: 4000
cached exclusive: 4000
uncached exclusive: 4000
I/O exclusive: 4000
cached mixture: 4000
uncached mixture: 4000
",
    );
}

#[test]
fn atomics_and_exclusives_agree_with_qemu_and_one_to_an_hni_aborts() {
    let (forms, model) = run_and_dump(AARCH64.image("atomic_forms"), &[]);
    // The ESR is that of a data abort at EL1 (class 0x25) on a write (0x40) that is external (0x10).
    forms.exits(1).prints(&format!(
        "\
57 forms agree
ERROR panicked at 'unexpected exception at <address>: ESR 0x96000050, FAR 0x1080000010'
violation: HN-I 0x0 node_info: an atomic reached an I/O home, which answers with an error
<frames>
    called from rt::aarch64::first_core (examples/rt/src/aarch64.rs:<number>)
1 violation, 0 warnings
{FAILED}"
    ));
    // The Non-secure error record has AV, V, UE and MV in its status, and then the address.
    let read = model.reader(model.mesh().find(NodeKind::HnI, NodeId(0)).unwrap());
    assert_eq!([read(0x3110), read(0x3118) & ((1 << 52) - 1)], [0xe400_0000, 0x10_8000_0010]);
}
