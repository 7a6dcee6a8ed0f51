//! The command over damaged files: it does its work or gives its reason.

use std::fs;

use cmn700::Revision::{R1, R3};
use cmn700::model::files::{self, Dump};
use fastrand::Rng;
use regex_lite::Regex;

use crate::board::board_model;
use crate::campaign::campaign;
use crate::command::Folder;

const MESH: &str = include_str!("../stored/0.1/mesh.toml");
const CONFIG: &str = include_str!("../stored/0.1/config.toml");
const WORKLOAD: &str = include_str!("../stored/0.1/workload.toml");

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
    Folder::new().with("mesh.toml", MESH).with("config.toml", CONFIG)
}

/// Runs one of `commands` on a damaged copy of one of `sound`, which all of them accept undamaged.
fn fuzz(name: &str, sound: &[String], words: &str, commands: &[&str]) {
    let (folder, words) = (folder(), Regex::new(words).unwrap());
    let run = |bytes: &[u8], command: &str| {
        fs::write(folder.0.path().join(name), bytes).unwrap();
        folder.run(&command.replace('@', name))
    };
    sound.iter().for_each(|text| _ = run(text.as_bytes(), commands[0]).exits(0));
    campaign(60, |rng| {
        let bytes = damage(rng.choice(sound).unwrap(), &words, rng);
        let command = rng.choice(commands).unwrap();
        let outcome = run(&bytes, command);
        match outcome.status {
            Some(0 | 1) => true,
            Some(2) if outcome.stderr.contains("error: ") => false,
            status => panic!("`{command}` ends with {status:?}: {}", outcome.stderr),
        }
    });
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
