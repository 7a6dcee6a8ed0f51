//! Register dumps.

use crate::support::*;
use crate::transcript::expect;
use cmn700::model::files::{Dump, read_dump};
use cmn700::model::{Image, Model};

const TEXT: &str = "R 0x50000000 0x2\nR 0x50000008 0xb40000003c\nR 0x50020a00 0xab\n";

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let expected = Image::from_values(0x5000_0000, [(0, 2), (8, 0xb4_0000_003c), (0x2_0a00, 0xab)]);
    for text in [
        TEXT.to_owned(),
        TEXT.to_uppercase(),
        TEXT.trim_end().to_owned(),
        TEXT.replace(' ', " \t"),
        TEXT.replace("0x", ""),
        TEXT.replace('\n', "\r"),
        TEXT.replace('\n', " # a note\n\n  "),
        TEXT.lines().rev().collect::<Vec<_>>().join("\n"),
        format!("\u{feff}{}", TEXT.replace('\n', "\r\n")),
        format!("R and D board 3\nNODE 0x40000000 CFG\n{TEXT}{TEXT}"),
    ] {
        assert_eq!(read_dump(&text).as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn a_32_bit_register_can_fill_an_upper_half() {
    let image = read_dump("R 0x1000 0x2\nR 0x100c 0x11\nR 0x1008 0x43b\n").unwrap();
    assert_eq!(image.get(8), 0x11_0000_043b);
}

#[test]
fn a_fault_has_its_line_and_cause() {
    let lines = [
        "R 0x50000010",
        "R 0x50000010 0x",
        "R 0x50000010 0x10000000000000000",
        "R 0x5000001g 0x1",
        "R 0x50000010 0x1 0x2",
        "R 0x50000011 0x1",
        "R 0x50000014 0x100000000",
        "R 0x90000000 0x1",
        "R 0x50000008 0x1",
        "BANK 0x50000010 0x10000 0x1",
    ];
    let faults = lines
        .map(|line| format!("{line}\n  {}", read_dump(&format!("{TEXT}{line}\n")).unwrap_err()));
    expect(
        "dump-faults",
        faults.into_iter().chain([read_dump("hello\n").unwrap_err().to_string()]),
    );
}

#[test]
fn there_is_a_limit_to_the_values() {
    let error = read_dump(&"R 0 0\n".repeat(2_097_153)).unwrap_err();
    assert_eq!(error.to_string(), "line 2097153: it has more than the limit of 2097152 values");
}

#[test]
fn nothing_is_lost_on_the_way_through_a_model() {
    let mut image = design("rdn2-cfg1").image().unwrap();
    // A register that the crate does not define, a reserved bit, and an address in no node.
    for (offset, value) in [(0x7000, 1), (0x980, 1 << 40), (0x3000_0000, 3)] {
        image.set(offset, value);
    }
    let text = Dump(&Model::new(&image).unwrap().image()).to_string();
    assert!(read_dump(&text).unwrap() == image);
}

#[test]
fn it_is_written_as_arms_tools_read_it() {
    assert_eq!(
        Dump(&read_dump(&format!("{TEXT}R 0x50000010 ERROR\nHARVESTED 0x20")).unwrap()).to_string(),
        "\
CMNDUMP 0.1
# cmn700 dump, complete if it has an END line
HARVESTED 0x20
R 0x50000000 0x0000000000000002
R 0x50000008 0x000000b40000003c
R 0x50020a00 0x00000000000000ab
R 0x50000010 ERROR
END 0x4
"
    );
}
