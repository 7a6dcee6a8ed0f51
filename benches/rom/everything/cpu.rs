//! The functions of `cmn700::cpu`.

use cmn700::cpu::arm11::{Arm11, regs::MIDR};
use core::ops::Range;

#[cfg(target_arch = "arm")]
use cmn700::cpu::arm11::Native as Core;
#[cfg(target_arch = "aarch64")]
use elsewhere::Core;

type Work = fn(&mut Arm11<Core>);

pub fn all() {
    cover!(mod cpu { sync_code(_) });
    cover!(cpu::arm11::Swi { decode(_, _, _, _) });
    cover!(cpu::arm11::Arm11<Core> {
        over(_) without_errata_workarounds(_) part(_) read::<MIDR::Register>(_)
        predictors(_) set_predictors(_, _) without_prediction(_, Work)
        flush_btac(_) flush_btac_range(_, _) imb(_) imb_range(_, _)
        handle_swi(_, _, fn(Range<usize>) -> bool)
        measure(_, Work) start_counters(_, _) stop_counters(_)
    });
    #[cfg(target_arch = "arm")]
    {
        cover!(cpu::arm11::Arm11<Core> { new() });
        cover!(mod cpu::arm11 { imb() imb_range(_) dsb() dmb() flush_prefetch_buffer() });
    }
}

/// Off the ARM11, the same code runs over a coprocessor that the caller supplies.
#[cfg(target_arch = "aarch64")]
mod elsewhere {
    use cmn700::cpu::arm11::{Cp15, Register};
    use core::hint::black_box;

    pub struct Core;

    impl Cp15 for Core {
        fn read<R: Register>(&mut self) -> u32 {
            black_box(0)
        }

        fn write<R: Register>(&mut self, value: u32) {
            black_box(value);
        }

        fn invalidate_icache_repeatedly(&mut self) {}
    }
}
