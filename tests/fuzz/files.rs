//! The command over damaged files: it does its work or gives its reason.

use std::fs;

use cmn700::Revision::{R1, R3};
use cmn700::model::files::{self, Dump};
use fastrand::Rng;
use regex_lite::Regex;

use crate::board::board_model;
use crate::campaign::campaign;
use crate::command::{Folder, Outcome};
use crate::plans::forged;

const MESH: &str = include_str!("../stored/0.1/mesh.toml");
const CONFIG: &str = include_str!("../stored/0.1/config.toml");
const WORKLOAD: &str = include_str!("../stored/0.1/workload.toml");
const LINUX_MAP: &str = include_str!("../command/linux-map.txt");

/// The keys that `CONFIG` lacks.
const LATER_KEYS: &str = r#"
harvested = [0x21, { id = 0x5, offsets = [0x1a_0000] }]
chip = 1
chips = 2
chip_stride = 0x400_0000_0000
stripe = { targets = [0x28, 0x2a] }
dram = [{ base = 0x80_0000_0000, size = 0x1_0000_0000, min_size = 0x8000_0000, size_step = 0x8000_0000 }]
io = [{ base = 0x1_4000_0000, size = 0x4000_0000, target = 0x0 }]

[[gateway]]
logical_id = 0
haid = 4
remote_chip = 0
remote_haid = 0
ranges = [{ base = 0x0, size = 0x10_0000_0000 }, { base = 0x80_0000_0000, size = 0x80_0000_0000 }]

[[cxl]]
base = 0x80_4000_0000
size = 0x4000_0000
gateways = [1]
interleave = 4096
properties = ["narrow"]

[[register]]
name = "por_hnf_aux_ctl"
nodes = [0x20]
fields = { no_wu_alloc = 1 }
"#;

const MACHINES: [&str; 3] = [
    include_str!("../../src/bin/cmn700/qemu/machine/rdn2-scp.toml"),
    r#"
cpu = "aarch64"
ram = [{ base = 0x0, size = 0x10_0000 }, { base = 0x8000_0000, size = 0x400_0000 }]
load = 0x8000_0000
window = 0x1_4000_0000
uart = 0x2a40_0000
counters = [0x2a80_0000]
storage = [{ base = 0x2000_0000, size = 0x1000_0000 }]
constants = [{ address = 0x2004_1008, value = 8 }]
"#,
    r#"
like = "arm1176"
load = 0x8000
storage = [{ base = 0xb000_0000, size = 0x1000 }]
constants = [{ address = 0xb000_0008, value = 8 }]
"#,
];

const SYSTEM: &str = r#"
mesh = "mesh.toml"
machine = "rdn2-scp"
image = "flat.bin"
chip_stride = 0x400_0000_0000

[[chip]]
instance = 0
arguments = ["first"]

[[chip]]
machine = "rdn2-scp"
constants = [{ address = 0x5004_1008, value = 9 }]

[[link]]
ends = [{ chip = 0, gateway = 0 }, { chip = 1, gateway = 1 }]

[[link]]
ends = [{ chip = 0, gateway = 1 }, { chip = 1, gateway = 0 }]
"#;

/// A stack pointer and a reset vector for the machine `rdn2-scp`, and a loop.
const FLAT: [u32; 3] = [0x2000_1000, 0x80_0009, 0xe7fe_e7fe];

/// The commands that take any mesh, with `@` for its file.
const ON_A_MESH: &[&str] = &[
    "show @ --svg mesh.svg",
    "show @ --json",
    "show @ --route 0x8000000040",
    "show @ --route 0x40000000000",
    "check @",
    "diff @ mesh.toml",
    "apply --mesh @ config.toml --output out.dump",
    "simulate --mesh @ --workload mixed --transactions 300",
    "simulate --mesh @ --workload shootdown --transactions 100",
];

/// Numbers at the edges of the usual integer types.
fn edge(rng: &mut Rng) -> u64 {
    let bits = rng.choice([0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 16, 26, 32, 48, 52, 63, 64]).unwrap();
    ((1_u128 << bits) - u128::from(rng.bool())) as u64
}

/// Mostly changes that keep the syntax, so that they reach the code behind the parser.
fn damage(sound: &str, words: &Regex, rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<_> = sound.lines().map(String::from).collect();
    for _ in 0..rng.usize(1..=2 + lines.len() / 200) {
        let (line, other) = (rng.usize(..lines.len()), rng.choice(&lines).unwrap().clone());
        let found = |text| words.find_iter(text).collect::<Vec<_>>();
        let Some(word) = rng.choice(found(&lines[line])) else { continue };
        let hexadecimal = word.as_str().strip_prefix("0x").map(|digits| digits.replace('_', ""));
        let number = hexadecimal.and_then(|digits| u64::from_str_radix(&digits, 16).ok());
        let (place, kind) = (word.range(), rng.u8(..12));
        let new = match (kind, number) {
            (0, _) => rng.choice(found(&other)).map_or("-1", |word| word.as_str()).into(),
            (1..8, Some(number)) => format!("{:#x}", number ^ 1 << rng.u8(..64)),
            (8 | 9, Some(_)) => format!("{:#x}", edge(rng)),
            (1..10, None) => edge(rng).to_string(),
            _ => {
                lines[line] = if kind == 10 { String::new() } else { other };
                continue;
            }
        };
        lines[line].replace_range(place, &new);
    }
    let mut bytes = lines.join("\n").into_bytes();
    let place = rng.usize(..bytes.len());
    match rng.u8(..20) {
        0 => bytes.truncate(place),
        1 => bytes[place] = rng.u8(..),
        2 => _ = bytes.splice(place..place, "é\u{feff}\0".bytes()),
        _ => {}
    }
    bytes
}

fn folder() -> Folder {
    let flat = FLAT.map(u32::to_le_bytes).concat();
    Folder::new().with("mesh.toml", MESH).with("config.toml", CONFIG).with("flat.bin", flat)
}

/// Runs the command where it finds no QEMU, so `run` stops just before it would start the guest.
fn run(folder: &Folder, name: &str, bytes: &[u8], command: &str) -> Outcome {
    fs::write(folder.0.path().join(name), bytes).unwrap();
    folder.run_after("PATH=/nowhere", &command.replace('@', name))
}

/// Whether the command could use its input. If not, it must have given its reason.
#[track_caller]
fn is_accepted(outcome: &Outcome, command: &str) -> bool {
    match outcome.status {
        Some(0 | 1) => true,
        Some(2) if outcome.stderr.contains("error: ") => outcome.stderr.contains("qemu-system-"),
        status => panic!("`{command}` ends with {status:?}: {}", outcome.stderr),
    }
}

/// Runs one of `commands` on a damaged copy of one of `sound`, which the first accepts undamaged.
fn fuzz_bytes(
    name: &str,
    sound: &[impl AsRef<[u8]>],
    commands: &[&str],
    damage: impl Fn(&[u8], &mut Rng) -> Vec<u8>,
) {
    let folder = &folder();
    for bytes in sound {
        let outcome = run(folder, name, bytes.as_ref(), commands[0]);
        let is_fine = is_accepted(&outcome, commands[0]) && outcome.status != Some(1);
        assert!(is_fine, "`{}` refuses a sound file: {}", commands[0], outcome.stderr);
    }
    campaign(60, |rng| {
        let bytes = damage(rng.choice(sound).unwrap().as_ref(), rng);
        let command = rng.choice(commands).unwrap();
        is_accepted(&run(folder, name, &bytes, command), command)
    });
}

/// Fuzzes a text file, mostly by changing what `words` matches.
fn fuzz(name: &str, sound: &[String], words: &str, commands: &[&str]) {
    let words = &Regex::new(words).unwrap();
    fuzz_bytes(name, sound, commands, |it, rng| damage(str::from_utf8(it).unwrap(), words, rng));
}

/// `text` as each of some loggers would print it, among other lines.
fn logged(text: &str) -> [String; 3] {
    [("[   12.345678] ", ""), ("NOTICE:  cmn: ", "\r"), ("\x1b[32mINFO\x1b[0m \x1b[1m", "\x1b[0m")]
        .map(|(before, after)| {
            let lines = ["booting é"].into_iter().chain(text.lines()).chain(["i2c R 0x50 0x2"]);
            lines.map(|line| format!("{before}{line}{after}\n")).collect()
        })
}

/// What a serial line does to a log: it loses, changes and adds a few bytes, anywhere.
fn noise(sound: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..rng.u8(1..4) {
        let place = rng.usize(..bytes.len());
        let added = ["", "\x1b", "\x1b[", "\r", "\n", "é", "\u{2502}", "|", " 0x", "#", "Y P D+-"];
        let (added, lost) = (rng.choice(added).unwrap(), rng.usize(..20) >> rng.u8(..5));
        bytes.splice(place..bytes.len().min(place + lost), added.bytes());
    }
    bytes
}

/// A number, or a string.
const VALUES: &str = r#"\b\d\w*|true|false|"[A-Za-z][^"]*""#;

#[test]
fn dumps() {
    let dumps = [1, 3].map(|revision| {
        let mesh = MESH.replace("revision = 3", &format!("revision = {revision}"));
        let folder = folder().with("mesh.toml", mesh);
        folder.run("apply --mesh mesh.toml config.toml --output out.dump").exits(0);
        // Without its header, a dump may have values of any length.
        folder.read("out.dump").splitn(3, '\n').last().unwrap().to_owned()
    });
    // The first kind of damage is to values alone, since most damage to an address is refused.
    fuzz("bad.dump", &dumps, r"\w+$", ON_A_MESH);
    fuzz("bad.dump", &[Dump(&board_model(R1).image()).to_string()], r"\w+", ON_A_MESH);
}

#[test]
fn topologies() {
    let sound = [R1, R3].map(|revision| files::write_json(&board_model(revision)));
    fuzz("bad.json", &sound, r"\b\d+\b|true|false", ON_A_MESH);
}

#[test]
fn descriptions() {
    fuzz("bad.toml", &[MESH.into()], VALUES, ON_A_MESH);
}

#[test]
fn configurations() {
    let commands = [
        "apply --mesh mesh.toml @",
        "simulate --mesh mesh.toml @ --workload mixed --transactions 300",
    ];
    let striped =
        CONFIG.replace("memory_targets = [0x28, 0x2a]", "stripe = { targets = [0x28, 0x2a] }");
    fuzz("bad.toml", &[CONFIG.into(), striped], VALUES, &commands);
}

#[test]
fn workloads() {
    let command = "simulate --mesh mesh.toml --workload @ --transactions 300 --plot plot.svg";
    fuzz("bad.toml", &[WORKLOAD.into()], VALUES, &[command]);
}

#[test]
fn later_keys_of_configurations() {
    let commands = ["apply --mesh mesh.toml @", "plan --mesh mesh.toml @ --output out.plan"];
    // Compiling is slow, so it gets one case in eight.
    let commands = [[commands[0]; 7].as_slice(), &commands[1..]].concat();
    fuzz("bad.toml", &[LATER_KEYS.into()], &format!("{VALUES}|no_wu_alloc"), &commands);
}

#[test]
fn logs_with_prefixes() {
    let dump = Dump(&board_model(R1).image()).to_string();
    let two_boots = [&dump[..dump.len() / 2], "\n", &dump].concat();
    let sound = [logged(&dump), logged(&two_boots)].concat();
    fuzz_bytes("bad.log", &sound, &["show @", "check @", "show @ --json"], noise);
}

#[test]
fn linux_maps() {
    let sound = [&[LINUX_MAP.into()], logged(LINUX_MAP).as_slice()].concat();
    let words = &Regex::new(r"\b\d+\b|\b[A-Z][A-Z_-]+\b").unwrap();
    let commands = ["show @", "show @ --json", "show @ --svg mesh.svg", "diff @ @"];
    fuzz_bytes("map", &sound, &commands, |sound, rng| match rng.bool() {
        true => damage(str::from_utf8(sound).unwrap(), words, rng),
        false => noise(sound, rng),
    });
}

#[test]
fn machines() {
    let commands = ["run --mesh mesh.toml --machine @ flat.bin"];
    fuzz("bad.toml", &MACHINES.map(String::from), VALUES, &commands);
}

#[test]
fn systems() {
    fuzz(
        "bad.toml",
        &[SYSTEM.into()],
        VALUES,
        &["run --system @", "check mesh.toml mesh.toml --system @"],
    );
}

#[test]
fn flat_images() {
    let machines = ["rdn2-scp", "cortex-m7", "el1", "el3", "monitor", "arm1136", "kzm", "raspi0"];
    let commands = machines.map(|it| format!("run --mesh mesh.toml --machine {it} @"));
    let commands = commands.each_ref().map(String::as_str);
    fuzz_bytes("bad.bin", &[FLAT.map(u32::to_le_bytes).concat()], &commands, |sound, rng| {
        // The first two words of a Cortex-M's image are addresses, and some images are nearly ELF.
        let mut bytes = sound.to_vec();
        let word = if rng.u8(..8) == 0 { *b"\x7fELF" } else { (edge(rng) as u32).to_le_bytes() };
        bytes[4 * rng.usize(..3)..][..4].copy_from_slice(&word);
        bytes.resize(rng.usize(..1 << 20) >> rng.u8(..22), rng.u8(..));
        bytes
    });
}

#[test]
fn plans() {
    let folder = folder().with("later.toml", LATER_KEYS);
    folder.run("plan --mesh mesh.toml config.toml later.toml --output a.plan").exits(0);
    let commands = [
        "apply --mesh mesh.toml @",
        "apply --mesh mesh.toml @ --variant 1 --dram-size 0x8000_0000 --json --output out.dump",
        "show @",
    ];
    fuzz_bytes("bad.plan", &[fs::read(folder.0.path().join("a.plan")).unwrap()], &commands, forged);
}
