//! The monitor's instruction decoder against GNU objdump.

#[path = "../../src/bin/monitor/decode.rs"]
mod decode;

use std::io::Write;
use std::process::Command;

use decode::{Addressing, LoadStore, Operation, decode};

use crate::support::Run;

#[test]
fn agrees_with_objdump() {
    // Every value of the bits that select an operation, each with several sets of operands.
    const SELECTORS: u32 = 0xffe0_4c00;
    let mut words = Vec::new();
    let (mut selector, mut random) = (0u32, 0x700_u64);
    loop {
        for _ in 0..6 {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            words.push(selector | (random >> 32) as u32 & !SELECTORS);
        }
        selector = selector.wrapping_sub(SELECTORS) & SELECTORS;
        if selector == 0 {
            break;
        }
    }

    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()).unwrap();
    let mut objdump = Command::new("aarch64-linux-gnu-objdump");
    let listing = Run::of(objdump.args(["-Dz", "-bbinary", "-maarch64"]).arg(file.path()));
    let lines = listing.exits(0).output.lines();
    let instructions: Vec<_> = lines.filter_map(|line| line.splitn(3, '\t').nth(2)).collect();
    assert_eq!(instructions.len(), words.len());

    let mut decoded = 0;
    for (word, text) in words.into_iter().zip(instructions) {
        assert_eq!(decode(word), parse(text), "{word:#010x} is {text}");
        decoded += usize::from(decode(word).is_some());
    }
    assert!(decoded > 5000, "only {decoded} loads and stores");
}

/// What a line of assembly means, if the monitor is meant to emulate it.
fn parse(text: &str) -> Option<LoadStore> {
    let (mnemonic, operands) = text.split_once('\t')?;
    let (direction, rest) = mnemonic.split_at_checked(2)?;
    let suffix = ["r", "ur", "tr", "p", "np"].iter().find_map(|form| rest.strip_prefix(form))?;
    let (registers, address) = operands.split_once(", [")?;
    let kind = registers.chars().next()?;
    let operation = match (direction, suffix, kind) {
        ("st", "" | "b" | "h", _) => Operation::Store,
        ("ld", "" | "b" | "h", _) => Operation::Load,
        ("ld", "sb" | "sh" | "sw", 'w') => Operation::LoadSigned32,
        ("ld", "sb" | "sh" | "sw", 'x') => Operation::LoadSigned64,
        _ => return None,
    };
    let bytes = match suffix.chars().last().unwrap_or(kind) {
        'b' => 1,
        'h' => 2,
        'w' | 's' => 4,
        'x' | 'd' => 8,
        'q' => 16,
        _ => return None,
    };
    let vector = match kind {
        'w' | 'x' => false,
        'b' | 'h' | 's' | 'd' | 'q' => true,
        _ => return None,
    };

    // `sp`, `xzr` and `wzr` are 31.
    let number = |name: &str| name[1..].parse().unwrap_or(31);
    let mut registers = registers.split(", ").map(number);
    let (first, second) = (registers.next()?, registers.next());
    let (inside, after) = address.split_once(']')?;
    let (base, offset) = inside.split_once(", ").unwrap_or((inside, "#0"));
    let base = number(base);
    let immediate = |text: &str| text.strip_prefix('#')?.parse().ok();
    let addressing = match after {
        "" => immediate(offset).map_or(Addressing::Indexed, Addressing::Offset),
        "!" => Addressing::PreIndex(immediate(offset)?),
        _ => Addressing::PostIndex(immediate(after.strip_prefix(", ")?)?),
    };

    let overwritten_base =
        !after.is_empty() && !vector && base != 31 && [Some(first), second].contains(&Some(base));
    let unpredictable = overwritten_base || direction == "ld" && second == Some(first);
    (!unpredictable).then_some(LoadStore {
        operation,
        bytes,
        vector,
        first,
        second,
        base,
        addressing,
    })
}
