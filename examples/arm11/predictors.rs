//! ARM11 firmware: serves the IMB calls for a User-mode JIT, and times a workload with each
//! predictor on and off.
//!
//! `cargo xtask run arm1136` boots it under QEMU, and `cargo xtask kernel-img` builds it for a
//! Raspberry Pi Zero.

#![no_std]
#![no_main]

use core::hint::black_box;

use cmn700::cpu::arm11::{Arm11, Dispatch, Measurement, Native, Part, Predictors, Swi};
use cmn700::cpu::{Error, sync_code};
use rt::arm11::{Frame, in_user_mode};
use rt::println;

/// All that User mode may ask to have synchronised.
const RAM: core::ops::Range<usize> = 0x8000..0x400_0000;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    rt::finish(run())
}

fn run() -> Result<(), Error> {
    let mut cpu = Arm11::new()?;
    cpu.set_predictors(Predictors::ALL)?;
    println!("{:?}: {:?}", cpu.part(), cpu.predictors());

    let mut outcome = Ok(());
    in_user_mode(|| outcome = jit());
    outcome?;

    let inside = cpu.without_prediction(|cpu| cpu.predictors().enabled);
    println!("Prediction inside without_prediction: {inside}; after: {}", cpu.predictors().enabled);

    compare_predictors(&mut cpu)
}

/// The firmware's SWI vector.
#[unsafe(no_mangle)]
extern "C" fn on_swi(frame: &mut Frame) {
    // SAFETY: the frame holds LR and SPSR as the exception left them.
    let swi = unsafe { Swi::decode(frame.r[0], frame.r[1], frame.pc, frame.spsr) };
    let in_ram = |range: core::ops::Range<usize>| RAM.start <= range.start && range.end <= RAM.end;
    match Arm11::new().and_then(|mut cpu| cpu.handle_swi(swi, in_ram)) {
        Ok(Dispatch::Done) => {}
        Ok(Dispatch::Other(swi)) => panic!("no such call: {:#x}", swi.number),
        Err(refusal) => panic!("{refusal}"),
    }
}

/// Writes a function, runs it, and then writes another over it.
fn jit() -> Result<(), Error> {
    const ADD_TO_R0: u32 = 0xe280_0000;
    const BX_LR: u32 = 0xe12f_ff1e;

    let mut code;
    for addend in [2, 60] {
        code = [ADD_TO_R0 | addend, BX_LR];
        let written = code.as_ptr_range();
        sync_code(written.start.expose_provenance()..written.end.addr())?;
        // SAFETY: the words are a whole function of this type, and are synchronised.
        let add: extern "C" fn(u32) -> u32 = unsafe { core::mem::transmute(written.start) };
        println!("Code written in User mode: 40 + {addend} = {}", add(40));
    }
    Ok(())
}

fn compare_predictors(cpu: &mut Arm11<Native>) -> Result<(), Error> {
    let all = Predictors::ALL;
    let settings = [
        ("all on", all),
        ("dynamic off", Predictors { dynamic: false, ..all }),
        ("static off", Predictors { static_rule: false, ..all }),
        ("return stack off", Predictors { return_stack: false, ..all }),
        ("folding off", Predictors { folding: false, ..all }),
        ("all off", Predictors::OFF),
    ];
    // A first run fills the caches, so that only prediction differs between the rows.
    let (_, warm_up) = cpu.measure(|_| workload());

    println!("{:16} {:>10} {:>10} {:>12}", "Predictors", "cycles", "branches", "mispredicted");
    for (name, predictors) in settings {
        if !predictors.folding && cpu.part() == Part::Arm1136 {
            continue;
        }
        cpu.set_predictors(predictors)?;
        match cpu.measure(|_| workload()).1 {
            Measurement {
                cycles: Some(cycles),
                branches: Some(all),
                mispredicted: Some(wrong),
            } => {
                println!("{name:16} {cycles:10} {all:10} {wrong:12}");
            }
            _ => println!("{name:16} a counter overflowed"),
        }
    }
    if warm_up.cycles == Some(0) {
        println!("The counters stand still, as they do under QEMU: try `cmn700 branches`.");
    }
    cpu.set_predictors(all)
}

/// Loops, calls and branches that depend on data: the sum of many greatest common divisors.
fn workload() -> u32 {
    (1..=black_box(500)).map(|number| greatest_common_divisor(number, 360)).sum()
}

#[inline(never)]
fn greatest_common_divisor(mut a: u32, mut b: u32) -> u32 {
    while a != b {
        if a > b { a = difference(a, b) } else { b = difference(b, a) }
    }
    a
}

#[inline(never)]
fn difference(larger: u32, smaller: u32) -> u32 {
    black_box(larger - smaller)
}
