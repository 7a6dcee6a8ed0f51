//! ARM11: the switches, flushes and counters, by the real instructions in Supervisor mode.

#![no_std]
#![no_main]

use cmn700::cpu::Error;
use cmn700::cpu::arm11::{self, Arm11, Event, Part, Predictors};
use defmt::{assert_eq, unwrap};

fn sctlr() -> u32 {
    let value;
    // SAFETY: a read in a privileged mode.
    unsafe { core::arch::asm!("mrc p15, 0, {}, c1, c0, 0", out(reg) value) };
    value
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut cpu = unwrap!(Arm11::new());
    defmt::info!("part {}", cpu.part());

    // The reset value, with the bits that the runtime sets for the caches.
    assert_eq!((sctlr(), cpu.predictors()), (0x0085_107d, Predictors::OFF));
    unwrap!(cpu.set_predictors(Predictors::ALL));
    assert_eq!((sctlr(), cpu.predictors()), (0x0085_187d, Predictors::ALL));
    assert_eq!(cpu.without_prediction(|_| sctlr()), 0x0085_107d);
    assert_eq!(sctlr(), 0x0085_187d);
    unwrap!(cpu.set_predictors(Predictors::OFF));
    assert_eq!((cpu.without_prediction(|_| sctlr()), sctlr()), (0x0085_107d, 0x0085_107d));

    let unfolded = cpu.set_predictors(Predictors { folding: false, ..Predictors::ALL });
    assert_eq!(unfolded.is_ok(), cpu.part() == Part::Arm1176);

    // QEMU gives these no effect, but any that the core lacks would trap.
    cpu.flush_btac();
    unwrap!(cpu.flush_btac_range(0x8000..0x8010));
    unwrap!(cpu.imb());
    unwrap!(cpu.start_counters([Event::Instruction, Event::PcChange]));
    assert_eq!(cpu.measure(|_| 42).0, 42);
    let mut plain = cpu.without_errata_workarounds();
    unwrap!(plain.imb().and(plain.imb_range(0x8000..0x8040)));

    let mut in_user_mode = None;
    rt::arm11::in_user_mode(|| {
        arm11::dsb();
        arm11::dmb();
        arm11::flush_prefetch_buffer();
        in_user_mode = Arm11::new().err();
    });
    assert_eq!(in_user_mode, Some(Error::UserMode));
    rt::exit(0)
}
