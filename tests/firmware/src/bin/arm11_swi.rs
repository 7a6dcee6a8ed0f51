//! ARM11: the IMB calls from every kind of caller, and a JIT under timer interrupts.

#![no_std]
#![no_main]

use core::arch::asm;
use core::ptr::with_exposed_provenance_mut;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cmn700::cpu::arm11::{Arm11, Dispatch, Swi, imb, imb_range};
use cmn700::cpu::{Error, sync_code};
use defmt::{assert_eq, unwrap};
use rt::arm11::{Frame, in_user_mode};

const SERVED: u32 = 1;
const PASSED_ON: u32 = 2;
const REFUSED: u32 = 3;
const THUMB: u32 = 1 << 5;
const IRQS_MASKED: u32 = 1 << 7;

/// The last call: what became of it, its number, r0 and r1.
static LAST: [AtomicU32; 4] = [const { AtomicU32::new(0) }; 4];
static TICKS: AtomicU32 = AtomicU32::new(0);

#[unsafe(no_mangle)]
extern "C" fn on_swi(frame: &mut Frame) {
    // SAFETY: the frame holds LR and SPSR as the exception left them.
    let swi = unsafe { Swi::decode(frame.r[0], frame.r[1], frame.pc, frame.spsr) };
    let fate = match unwrap!(Arm11::new()).handle_swi(swi, |range| range.end <= 0x1000_0000) {
        Ok(Dispatch::Done) => SERVED,
        Ok(Dispatch::Other(_)) => PASSED_ON,
        Err(_) => REFUSED,
    };
    // As the calling convention allows, so that a caller which relies on them fails.
    if fate == SERVED {
        frame.r[..4].fill(0xdead);
        frame.r[12] = 0xdead;
    }
    for (slot, value) in LAST.iter().zip([fate, swi.number, swi.r0, swi.r1]) {
        slot.store(value, Relaxed);
    }
}

fn last_call() -> [u32; 4] {
    LAST.each_ref().map(|slot| slot.swap(0, Relaxed))
}

fn cpsr() -> u32 {
    let value;
    // SAFETY: every mode may read CPSR.
    unsafe { asm!("mrs {}, cpsr", out(reg) value) };
    value
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    calls();
    in_user_mode(calls);
    a_supervisor_keeps_its_spsr();

    unwrap!(sync_code(0x8000..0x8004));
    let (start, end) = (0x8004, 0x8000);
    assert_eq!(sync_code(start..end), Err(Error::ReversedRange { start, end }));
    assert_eq!(last_call(), [0; 4], "privileged code needs no SWI");
    in_user_mode(|| unwrap!(sync_code(0x8000..0x8004)));
    assert_eq!(last_call(), [SERVED, 0xf0_0001, 0x8000, 0x8004]);

    start_timer();
    jit_under_interrupts();
    in_user_mode(jit_under_interrupts);
    rt::exit(0)
}

fn calls() {
    imb();
    assert_eq!(last_call()[..2], [SERVED, 0xf0_0000]);
    unwrap!(imb_range(0x8001..0x8043));
    assert_eq!(last_call(), [SERVED, 0xf0_0001, 0x8001, 0x8043]);
    unwrap!(imb_range(0x8000..0x2000_0000));
    assert_eq!(last_call()[0], REFUSED);

    unwrap!(imb_range(0x8000..0x8000));
    let (start, end) = (0xffff_ffe0, 0x20);
    assert_eq!(imb_range(start..end), Err(Error::ReversedRange { start, end }));
    assert_eq!(last_call(), [0; 4]);

    // SAFETY: the handler changes nothing for a call that it does not serve.
    unsafe { asm!("svc #0xf00001", in("r0") start, in("r1") end, out("lr") _) };
    assert_eq!(last_call()[0], REFUSED);
    // SAFETY: as above.
    unsafe { asm!("svc #0xf00002", in("r0") 7, in("r1") 8, out("lr") _) };
    assert_eq!(last_call(), [PASSED_ON, 0xf0_0002, 7, 8]);

    assert_eq!((from_thumb as *const ()).addr() & 1, 1);
    from_thumb();
}

#[instruction_set(arm::t32)]
#[inline(never)]
fn from_thumb() {
    imb();
    assert_eq!(last_call()[..2], [SERVED, 0xf0_0000]);
    unwrap!(imb_range(0x8002..0x8006));
    assert_eq!(last_call(), [SERVED, 0xf0_0001, 0x8002, 0x8006]);
    // Read as one ARM word, these two would be IMBRange.
    // SAFETY: the handler changes nothing for a call that it does not serve.
    unsafe { asm!(".balign 4", "movs r1, r0", "svc #0xf0", in("r0") 9, out("r1") _, out("lr") _) };
    assert_eq!(last_call(), [PASSED_ON, 0xf0, 9, 9]);
}

fn a_supervisor_keeps_its_spsr() {
    let (before, after): (u32, u32);
    before = 0x6000_0010 | THUMB;
    // SAFETY: `main` never returns from an exception, so SPSR is free.
    unsafe { asm!("msr spsr_fsxc, {}", in(reg) before) };
    imb();
    // SAFETY: Supervisor mode has an SPSR.
    unsafe { asm!("mrs {}, spsr", out(reg) after) };
    assert_eq!((after, last_call()[0]), (before, SERVED));
}

/// Rewrites and runs a function, by each way to synchronise it, until 100 interrupts have come.
fn jit_under_interrupts() {
    let until = TICKS.load(Relaxed) + 100;
    let mut code;
    for addend in (0..=255).cycle() {
        // add r0, r0, #addend; bx lr
        code = [0xe280_0000 | addend, 0xe12f_ff1e];
        let written = code.as_ptr_range();
        let range = written.start.expose_provenance()..written.end.addr();
        match addend % 3 {
            0 => imb(),
            1 => unwrap!(imb_range(range)),
            _ => unwrap!(sync_code(range)),
        }
        // SAFETY: the words are a whole function of this type, and are synchronised.
        let add: extern "C" fn(u32) -> u32 = unsafe { core::mem::transmute(written.start) };
        assert_eq!((add(1000), cpsr() & IRQS_MASKED), (1000 + addend, 0));
        if addend == 255 && TICKS.load(Relaxed) >= until {
            break;
        }
    }
}

// The Versatile board's first SP804 timer, which is line 4 of its PL190 interrupt controller.
const TIMER_LOAD: usize = 0x101e_2000;
const TIMER_CONTROL: usize = 0x101e_2008;
const TIMER_CLEAR: usize = 0x101e_200c;
const IRQ_ENABLE: usize = 0x1014_0010;

fn poke(register: usize, value: u32) {
    // SAFETY: one of the device registers above.
    unsafe { with_exposed_provenance_mut::<u32>(register).write_volatile(value) };
}

fn start_timer() {
    poke(TIMER_LOAD, 200);
    // Enabled, periodic, interrupting, 32 bits.
    poke(TIMER_CONTROL, 0xe2);
    poke(IRQ_ENABLE, 1 << 4);
    // SAFETY: `on_irq` serves the one source.
    unsafe { asm!("cpsie i") };
}

#[unsafe(no_mangle)]
extern "C" fn on_irq(_: &mut Frame) {
    poke(TIMER_CLEAR, 1);
    TICKS.store(TICKS.load(Relaxed) + 1, Relaxed);
}
