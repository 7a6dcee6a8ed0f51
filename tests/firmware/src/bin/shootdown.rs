//! Four cores' TLBIs become DVM operations, which a VMID filter narrows, rightly and then wrongly.

#![no_std]
#![no_main]

#[path = "../cores.rs"]
mod cores;
#[path = "../own_map.rs"]
mod own_map;

use core::arch::asm;

use cmn700::dvm::{Filter, Targets};
use cmn700::pmu::{Pmu, event::*};
use cmn700::{Cmn, Mmio, Node};

use own_map::GIB;

const ROUNDS: u64 = 50;

fn set_vmid(vmid: u64) -> i64 {
    let status;
    // SAFETY: the call changes only what the model is told.
    unsafe { asm!("hvc #0", inout("x0") 0xc600_0700_u64 => status, in("x1") vmid) };
    status
}

/// Five that are broadcast and two that are not.
#[inline(never)]
fn invalidate() {
    // SAFETY: invalidating is harmless.
    unsafe {
        asm!(
            ".arch_extension tlb-rmi",
            "tlbi vmalle1is",
            "tlbi vae1is, {0}",
            "tlbi aside1os, {0}",
            "tlbi vaale1os, {0}",
            "tlbi rvae1is, {0}",
            "tlbi vmalle1",
            "tlbi vae1, {0}",
            "dsb sy",
            in(reg) 1_u64 << 46 | 0x12345,
        );
    }
}

/// The model is told of a TLBI besides the TLB, not in its place.
fn check_that_a_tlbi_takes_effect() {
    const ALIAS: u64 = 8 * GIB;
    static MARK: u64 = 0x600d;
    let alias = ALIAS + (&raw const MARK).addr() as u64 % GIB;
    // SAFETY: both GiBs behind the alias are RAM, and invalidating is harmless.
    unsafe {
        own_map::install(ALIAS, 2 * GIB);
        let before = (alias as *const u64).read_volatile();
        own_map::redirect(ALIAS, GIB);
        asm!("dsb sy", "tlbi vaae1is, {}", "dsb sy", "isb", in(reg) alias >> 12);
        defmt::assert_eq!((before, (alias as *const u64).read_volatile()), (0, 0x600d));
    }
}

/// Cores 0 to 2 run virtual machine 5, and core 3 runs 6.
extern "C" fn work() {
    defmt::assert_eq!(set_vmid(if cores::this() == 3 { 6 } else { 5 }), 0);
    cores::meet();
    (0..ROUNDS).for_each(|_| invalidate());
    cores::meet();
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    check_that_a_tlbi_takes_effect();
    let mut nodes = [Node::EMPTY; 512];
    // SAFETY: the window is Device memory, and only this core uses it.
    let bus = unsafe { Mmio::new(0x1_4000_0000, 1 << 30) };
    let mut cmn = defmt::unwrap!(Cmn::discover(bus, &mut nodes));
    defmt::unwrap!(cmn.add_filter(&Filter::new(5, Targets::NONE.rnf(&[0, 1, 2]))));
    defmt::assert_eq!(set_vmid(0x1_0000), -3);

    let mut pmu = defmt::unwrap!(Pmu::claim(&mut cmn));
    let counters = [dn_dvmop_tlbi, dn_dvmsync, dn_vmid_filtered]
        .map(|event| defmt::unwrap!(pmu.add(&mut cmn, event)));

    cores::all_do(work);
    let counts = counters.map(|counter| defmt::unwrap!(pmu.read(&mut cmn, &counter)));
    defmt::println!("TLBIs, Syncs and filtered: {}", counts);

    defmt::unwrap!(cmn.narrow_filter(&Filter::new(5, Targets::NONE.rnf(&[2]))));
    // SAFETY: as above.
    unsafe { asm!("tlbi vmalle1is", "dsb ish") };
    rt::exit(0)
}
