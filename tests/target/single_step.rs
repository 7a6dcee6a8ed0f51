//! `cmn700 branches` against QEMU's own trace of each instruction, on generated programs.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use cmn700::model::arm11::{Assumptions, Instruction, Outcome, Predictor};
use fastrand::Rng;
use object::{Object, ObjectSection, ObjectSymbol};

use crate::branches::profile;
use crate::support::{Run, qemu_release};

const FUNCTIONS: usize = 6;
/// The IRQ vector and its handler lie below this address, and the rest of the program above.
const HANDLER_END: u32 = 0x40;

/// r4 limits the calls, r5 holds random bits, and a store of r7 near r6 raises an interrupt. Each
/// branch has a label, so that the trace is read without the product's decoder.
const START: &str = "
    .syntax unified
    .org 0x18
branch_arm_vector: ldr pc, [pc, #-4]
    .word 1f
1:  str r7, [r6, #0x1c]
branch_arm_handler: subs pc, lr, #4
    .org 0x40
    .global _start
_start:
    mov sp, #0x100000
    ldr r6, =0x10140000
    mov r7, #1
    str r7, [r6, #0x10]
    cpsie i
";

struct Program {
    random: Rng,
    text: String,
    is_thumb: [bool; FUNCTIONS],
    in_thumb: bool,
}

impl Program {
    fn generate(seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let is_thumb = [(); FUNCTIONS].map(|()| random.bool());
        let mut this = Self { random, text: START.into(), is_thumb, in_thumb: false };
        for _ in 0..FUNCTIONS {
            this.code("mov r4, #60");
            this.call();
        }
        this.code("mov r0, #0x18; ldr r1, =0x20026; svc #0x123456; .ltorg");
        (0..FUNCTIONS).for_each(|number| this.function(number));
        this.text
    }

    fn code(&mut self, text: &str) {
        writeln!(self.text, "{text}").unwrap();
    }

    /// QEMU takes an interrupt that is raised here after the branch, or when stepping, before it.
    fn branch(&mut self, text: &str) {
        if self.random.u8(..4) == 0 {
            self.code("str r7, [r6, #0x18]");
        }
        self.label(text);
    }

    fn label(&mut self, text: &str) {
        let state = if self.in_thumb { "thumb" } else { "arm" };
        self.code(&format!("branch_{state}_{}: {text}", self.text.len()));
    }

    fn function(&mut self, number: usize) {
        self.in_thumb = self.is_thumb[number];
        let (state, gap) = (if self.in_thumb { "thumb" } else { "arm" }, 4 * self.random.u8(..60));
        self.code(&format!(".balign 4; .skip {gap}; .{state}; .type f{number}, %function"));
        self.code(&format!("f{number}: push {{lr}}"));
        for _ in 0..self.random.u8(..5) {
            match self.random.u8(..3) {
                0 => {
                    self.code("adds r5, #77; lsls r0, r5, #5; eors r5, r0; lsrs r0, r5, #7");
                    self.branch("bcc 1f");
                    self.code("eors r5, r0; 1:");
                }
                1 => {
                    let turns = self.random.u8(1..6);
                    self.code(&format!("movs r2, #{turns}; 1: subs r2, #1"));
                    self.branch("bne 1b");
                }
                _ => self.call(),
            }
        }
        match self.random.u8(..5) {
            0 => self.tail_call(),
            1 => {
                self.code("pop {r1}; mov lr, r1");
                self.branch("bx lr");
            }
            // Where such a function calls itself, its return lands on itself.
            _ => self.call_to(number),
        }
        self.label("pop {pc}");
        self.code(".ltorg");
    }

    fn call(&mut self) {
        let callee = self.random.usize(..FUNCTIONS);
        self.call_to(callee);
    }

    fn call_to(&mut self, callee: usize) {
        self.code(&format!("ldr r1, =f{callee}; subs r4, #1"));
        let form = self.random.u8(..if self.in_thumb { 2 } else { 4 });
        if form == 3 {
            return self.branch("blxgt r1");
        }
        self.branch("ble 1f");
        match form {
            0 => self.branch(&format!("bl f{callee}")),
            1 => self.branch("blx r1"),
            _ => {
                self.code("mov lr, pc");
                self.label("bx r1");
            }
        }
        self.code("1:");
    }

    fn tail_call(&mut self) {
        let callee = self.random.usize(..FUNCTIONS);
        self.code("subs r4, #1");
        self.branch("ble 1f");
        self.code(&format!("pop {{r1}}; mov lr, r1; ldr r1, =f{callee}"));
        let is_near = self.is_thumb[callee] == self.in_thumb;
        self.branch(&if is_near { format!("b f{callee}") } else { "bx r1".into() });
        self.code("1:");
    }
}

/// The address of each instruction that runs.
fn single_step(image: &Path) -> Vec<u32> {
    let (log, mut qemu) = (image.with_extension("log"), Command::new("timeout"));
    let stepping = if qemu_release() < 9 { "-singlestep" } else { "-accel tcg,one-insn-per-tb=on" };
    let options = format!(
        "30 qemu-system-arm -M versatilepb -cpu arm1176 -nodefaults -nic none -display none \
         -audiodev none,id=n -global pl041.audiodev=n -semihosting {stepping} -d exec,nochain -D"
    );
    Run::of(qemu.args(options.split(' ')).arg(&log).arg("-kernel").arg(image)).exits(0);
    let mut addresses = Vec::new();
    for line in fs::read_to_string(log).unwrap().lines() {
        match line.strip_prefix("Trace").and_then(|rest| rest.split('/').nth(1)) {
            Some(address) => addresses.push(u32::from_str_radix(address, 16).unwrap()),
            // An interrupt came before the instruction that was just announced.
            None if line.starts_with("Stopped execution") => _ = addresses.pop(),
            None => panic!("{line}"),
        }
    }
    addresses
}

fn labelled_branches(image: &Path) -> BTreeMap<u32, Instruction> {
    let bytes = fs::read(image).unwrap();
    let elf = object::File::parse(&*bytes).unwrap();
    let text = elf.section_by_name(".text").unwrap().data().unwrap();
    let half = |at: u64| u16::from_le_bytes(*text[at as usize..].first_chunk().unwrap());
    let branches = elf.symbols().filter_map(|symbol| {
        let (state, at) = (symbol.name().unwrap().strip_prefix("branch_")?, symbol.address());
        let instruction = match half(at) {
            low if state.starts_with("arm") => {
                Instruction::Arm(u32::from(half(at + 2)) << 16 | u32::from(low))
            }
            prefix @ 0xf000..=0xf7ff => Instruction::ThumbPair(prefix, half(at + 2)),
            half => Instruction::Thumb(half),
        };
        Some((at as u32, instruction))
    });
    branches.collect()
}

/// The instructions, the branches, those taken and those mispredicted.
fn expected(image: &Path) -> [u64; 4] {
    let (mut trace, branches) = (single_step(image), labelled_branches(image));
    // QEMU runs a Thumb call in two steps if it crosses from one page to the next.
    trace.retain(|at| !matches!(branches.get(&(at - 2)), Some(Instruction::ThumbPair(..))));
    let (handler, program): (Vec<_>, Vec<_>) = trace.iter().partition(|&&at| at < HANDLER_END);
    // Neither of the handler's branches is predicted, or changes any predictor.
    let in_handler = handler.iter().filter(|&at| branches.contains_key(at)).count() as u64;
    let mut counts = [trace.len() as u64, in_handler, in_handler, in_handler];
    let mut predictor = Predictor::new(Assumptions::default());
    for &[at, next] in program.array_windows() {
        let Some(instruction) = branches.get(&at) else { continue };
        let outcome = Outcome { next, lands_on_branch: false };
        counts[1] += 1;
        counts[2] += u64::from(next != at + instruction.size());
        counts[3] +=
            u64::from(predictor.run(&instruction.branch(at).unwrap(), outcome).mispredicted);
    }
    counts
}

#[test]
fn the_counts_are_those_of_qemus_own_trace() {
    let programs = std::env::var("CMN700_PROGRAMS").map_or(12, |count| count.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let image = folder.path().join("program.elf");
    for seed in 0..programs {
        fs::write(folder.path().join("program.s"), Program::generate(seed)).unwrap();
        let options = "-mcpu=arm1176jz-s -nostdlib -Wl,-Ttext=0 program.s -o program.elf";
        let mut gcc = Command::new("arm-none-eabi-gcc");
        Run::of(gcc.current_dir(&folder).args(options.split(' '))).exits(0);
        let report = profile(&image, &["--machine=arm1176"]);
        let counted = ["instructions", "branches", "taken", "mispredicted"];
        assert_eq!(
            counted.map(|key| report[key].as_u64().unwrap()),
            expected(&image),
            "seed {seed}"
        );
    }
}
