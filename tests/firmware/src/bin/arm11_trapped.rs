//! ARM11: the privileged driver runs in User mode, so that its real instructions trap and can be
//! checked one by one. That also gives it an ACTLR which, unlike QEMU's, takes writes.

#![no_std]
#![no_main]

use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use cmn700::cpu::arm11::{Arm11, Part, Predictors};
use defmt::{assert_eq, unwrap};
use rt::arm11::{Frame, in_user_mode};

// Each instruction with r0 as its register.
const READ_SCTLR: u32 = 0xee11_0f10;
const WRITE_SCTLR: u32 = 0xee01_0f10;
const READ_ACTLR: u32 = 0xee11_0f30;
const WRITE_ACTLR: u32 = 0xee01_0f30;
const INVALIDATE_ICACHE: (u32, u32) = (0xee07_0f15, 0);
const INVALIDATE_I_LINE: u32 = 0xee07_0f35;
const FLUSH_BTAC: (u32, u32) = (0xee07_0fd5, 0);
const FLUSH_BTAC_ENTRY: u32 = 0xee07_0ff5;
const CLEAN_DCACHE: (u32, u32) = (0xee07_0f1a, 0);
const CLEAN_D_LINE: u32 = 0xee07_0f3a;
const READ_PMNC: u32 = 0xee1f_0f1c;
const WRITE_PMNC: u32 = 0xee0f_0f1c;
const READ_CYCLES: u32 = 0xee1f_0f3c;
const READ_COUNTER_0: u32 = 0xee1f_0f5c;
const READ_COUNTER_1: u32 = 0xee1f_0f7c;

/// Bit 31, which an erratum's workaround sets, must survive.
static ACTLR: AtomicU32 = AtomicU32::new(0x8000_0007);
static WRITES: [[AtomicU32; 2]; 8] = [const { [const { AtomicU32::new(0) }; 2] }; 8];
static WRITTEN: AtomicUsize = AtomicUsize::new(0);

#[unsafe(no_mangle)]
extern "C" fn on_undefined(frame: &mut Frame) {
    // SAFETY: the word before the return address is the instruction that trapped.
    let word = unsafe { frame.pc.cast::<u32>().sub(1).read() };
    // An instruction traps only if its condition passed.
    let instruction = word & 0x0fff_0fff | 0xe000_0000;
    let register = frame.r.get_mut(word as usize >> 12 & 0xf).unwrap_or(&mut frame.user_lr);
    match instruction {
        READ_SCTLR => *register = 0x0005_0078,
        READ_ACTLR => *register = ACTLR.load(Relaxed),
        READ_PMNC => *register = 0,
        READ_CYCLES => *register = 1000,
        READ_COUNTER_0 => *register = 70,
        READ_COUNTER_1 => *register = 3,
        _ => {
            let [which, value] = &WRITES[WRITTEN.fetch_add(1, Relaxed)];
            which.store(instruction, Relaxed);
            value.store(*register, Relaxed);
            if instruction == WRITE_ACTLR {
                ACTLR.store(*register, Relaxed);
            }
        }
    }
}

/// The barriers and the prefetch flush never show, as User mode may run them.
fn expect_writes(work: impl FnMut(), expected: &[(u32, u32)]) {
    WRITTEN.store(0, Relaxed);
    in_user_mode(work);
    let writes = WRITES.each_ref().map(|[which, value]| (which.load(Relaxed), value.load(Relaxed)));
    assert_eq!(&writes[..WRITTEN.load(Relaxed)], expected);
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut cpu = unwrap!(Arm11::new());
    let all = Predictors::ALL;
    let unfolded = (Predictors { folding: false, ..all }, 0xa000_0007);
    for (wanted, actlr) in [
        (Predictors { return_stack: false, ..all }, 0x8000_0006),
        (Predictors { dynamic: false, ..all }, 0x8000_0005),
        (Predictors { static_rule: false, ..all }, 0x8000_0003),
        if cpu.part() == Part::Arm1176 { unfolded } else { (all, 0x8000_0007) },
    ] {
        let set = || {
            unwrap!(cpu.set_predictors(wanted));
            assert_eq!(Predictors { enabled: true, ..cpu.predictors() }, wanted);
        };
        expect_writes(set, &[FLUSH_BTAC, (WRITE_ACTLR, actlr), (WRITE_SCTLR, 0x0005_0878)]);
    }

    let measure = || {
        let counted = cpu.measure(|_| ()).1;
        assert_eq!(
            [counted.cycles, counted.branches, counted.mispredicted],
            [1000, 70, 3].map(Some)
        );
    };
    expect_writes(measure, &[(WRITE_PMNC, 0x0050_6707), (WRITE_PMNC, 0)]);

    let entries = [(FLUSH_BTAC_ENTRY, 0x8000), (FLUSH_BTAC_ENTRY, 0x8008)];
    expect_writes(|| unwrap!(cpu.flush_btac_range(0x8004..0x800c)), &entries);

    let again = INVALIDATE_ICACHE;
    expect_writes(|| unwrap!(cpu.imb()), &[CLEAN_DCACHE, again, again, again, again, FLUSH_BTAC]);
    let (low, top) = ((CLEAN_D_LINE, 0xffff_ffc0), (CLEAN_D_LINE, 0xffff_ffe0));
    let to_the_top = || unwrap!(cpu.imb_range(0xffff_ffdf..0xffff_ffff));
    expect_writes(to_the_top, &[low, top, again, again, again, again, FLUSH_BTAC]);

    let mut plain = cpu.without_errata_workarounds();
    let by_line = [(CLEAN_D_LINE, 0x8000), (INVALIDATE_I_LINE, 0x8000), FLUSH_BTAC];
    expect_writes(|| unwrap!(plain.imb_range(0x8004..0x8008)), &by_line);
    rt::exit(0)
}
