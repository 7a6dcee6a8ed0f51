//! What the library brings into an image, and what it asks of it.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use object::read::elf::ElfFile32;
use object::{Endianness, Object, ObjectSection, ObjectSymbol, SectionKind};
use regex_lite::Regex;

use super::ALL;
use super::toolchain::{ARM1136, CORTEX_M7, Processor};
use crate::support::Run;

fn objects_of(processor: &Processor) -> [Vec<u8>; 2] {
    ["cmn700.o", "cmn700_rom.o"].map(|name| {
        let mut ar = Command::new("ar");
        ar.arg("p").arg(processor.library().join("libcmn700.a")).arg(name).output().unwrap().stdout
    })
}

fn names<'a>(symbols: impl Iterator<Item = impl ObjectSymbol<'a>>) -> BTreeSet<String> {
    symbols.map(|it| addr2line::demangle_auto(it.name().unwrap().into(), None).into()).collect()
}

#[test]
fn it_defines_what_the_header_declares_and_nothing_else() {
    let declared =
        Regex::new(r"(?m)^\w[\w ]* (cmn700_\w+)\(|^extern [\w ]* (cmn700_\w+);").unwrap();
    for processor in ALL {
        let mut preprocessor = processor.compiler();
        let header =
            preprocessor.args(["-E", "-ffreestanding"]).arg(processor.library().join("cmn700.h"));
        let header = Run::of(header).output;
        let declared = declared.captures_iter(&header).map(|it| it.extract::<1>().1[0].to_owned());
        let defined = objects_of(processor).into_iter().flat_map(|bytes| {
            let object = object::File::parse(&*bytes).unwrap();
            names(object.symbols().filter(|it| it.is_global() && !it.is_undefined()))
        });
        assert_eq!(defined.collect::<BTreeSet<_>>(), declared.collect(), "on {}", processor.name);
    }
}

#[test]
fn it_has_no_variables_allocator_or_panic_and_asks_only_for_what_gcc_does() {
    let supplied = Regex::new(r"^(mem(cpy|move|set|cmp)|__aeabi_(lls[lr]|uidiv(mod)?))$").unwrap();
    let banned = Regex::new(r"panic|unwind|alloc").unwrap();
    for (processor, bytes) in ALL.iter().flat_map(|it| objects_of(it).map(|bytes| (it, bytes))) {
        let object = object::File::parse(&*bytes).unwrap();
        let mut flaws = names(object.symbols().filter(|it| it.is_undefined()));
        flaws.retain(|name| !supplied.is_match(name));
        flaws.extend(names(object.symbols()).into_iter().filter(|name| banned.is_match(name)));
        let is_writable = |kind| matches!(kind, SectionKind::Data | SectionKind::UninitializedData);
        let variables = object.sections().filter(|it| is_writable(it.kind()));
        flaws.extend(variables.map(|it| it.name().unwrap().to_owned()));
        assert_eq!(flaws, BTreeSet::new(), "on {}", processor.name);
    }
}

#[test]
fn one_library_links_with_each_float_abi() {
    let folder = tempfile::tempdir().unwrap();
    for processor in [&CORTEX_M7, &ARM1136] {
        for abi in ["-mfloat-abi=soft", "-mfloat-abi=softfp", "-mfloat-abi=hard"] {
            processor
                .link(&[abi, "support.c", "memory.c", "striped.c"], &folder.path().join("image"));
        }
    }
}

#[test]
fn an_image_holds_only_the_parts_that_it_calls() {
    let parts = [
        "::sam::hashed",
        "::link::drive",
        "::dvm::filter",
        "::tuning::cbusy",
        "::tuning::mpam",
        "::tuning::registers",
        "::cxl::tables",
        "::plan::executor",
        "::audit",
        "core::fmt",
    ];
    let folder = tempfile::tempdir().unwrap();
    let image = folder.path().join("image");
    for (calls, expected) in [
        ("run_plan", &["::plan::executor"][..]),
        ("run_plan_with verify_plan", &["::plan::executor"]),
        ("discover", &[]),
        ("discover apply verify", &["::sam::hashed"]),
        ("discover apply cxl_kind", &["::sam::hashed", "::cxl::tables"]),
        ("discover apply_linked", &["::sam::hashed", "::link::drive"]),
        ("discover apply_tuning dvm_kind", &["::dvm::filter"]),
        ("discover apply_tuning cbusy_kind", &["::tuning::cbusy"]),
        ("discover apply_tuning mpam_kind", &["::tuning::mpam"]),
        ("discover apply_tuning registers_kind", &["::tuning::registers"]),
        ("discover error_node error_value", &[]),
        ("error_message", &["core::fmt"]),
    ] {
        CORTEX_M7.link_calls(calls, &image);
        let bytes = fs::read(&image).unwrap();
        let symbols = names(ElfFile32::<Endianness>::parse(&*bytes).unwrap().symbols());
        let linked = parts.iter().filter(|part| symbols.iter().any(|name| name.contains(*part)));
        assert_eq!(linked.copied().collect::<Vec<_>>(), expected, "for {calls}");
    }
}

#[test]
fn nor_the_constants_that_llvm_pools_with_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let image = folder.path().join("image");
    let has_a_finding = |calls| {
        CORTEX_M7.link_calls(calls, &image);
        String::from_utf8_lossy(&fs::read(&image).unwrap()).contains("is not mapped as in node")
    };
    assert_eq!(["finding_message", "error_message"].map(has_a_finding), [true, false]);
}
