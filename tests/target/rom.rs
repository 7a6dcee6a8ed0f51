//! The link check: firmware that uses the whole driver cannot panic, format or allocate.

use std::fs;
use std::path::Path;
use std::process::Command;

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};
use regex_lite::Regex;

use crate::support::{AARCH64, Build, CORTEX_M7, ROOT, Run};

const ROM: Build = Build { package: "cmn700-rom", feature: "cpu", profile: "rom", ..AARCH64 };
const CORTEX_M7_ROM: Build = Build { target: CORTEX_M7.target, feature: "link-check", ..ROM };

#[test]
fn aarch64_firmware_cannot_panic_format_or_allocate() {
    check(ROM);
}

#[test]
fn cortex_m7_firmware_cannot_panic_format_or_allocate() {
    check(CORTEX_M7_ROM);
}

#[test]
fn that_does_not_take_link_time_optimisation() {
    check(Build { target: CORTEX_M7.target, feature: "link-check", profile: "release", ..ROM });
}

#[test]
fn arm11_firmware_cannot_panic_format_or_allocate() {
    check(Build { target: "armv6-none-eabi", ..ROM });
}

#[test]
fn the_bus_has_the_processors_barrier() {
    // `dsb sy` and `dmb sy`, which nothing else in these images has.
    for (build, barrier) in [(ROM, 0xd503_3f9f_u32), (CORTEX_M7_ROM, 0x8f5f_f3bf)] {
        let bytes = fs::read(build.image("everything")).unwrap();
        let text = object::File::parse(&*bytes).unwrap().section_by_name(".text").unwrap().data();
        let found = text.unwrap().windows(4).any(|word| word == barrier.to_le_bytes());
        assert!(found, "{}", build.target);
    }
}

#[test]
fn the_corrupt_mesh_campaign_makes_every_call_of_the_driver() {
    let campaign = [include_str!("../fuzz/tour.rs"), include_str!("../fuzz/corrupt_mesh.rs")];
    let mut missed = public_functions(CORTEX_M7_ROM.target);
    missed.retain(|path| path.starts_with("Cmn::") || path.starts_with("pmu::Pmu::"));
    assert!(missed.len() > 50, "the documentation lists only {missed:?}");
    missed.retain(|path| {
        let (_, name) = path.rsplit_once("::").unwrap();
        let call = Regex::new(&format!(r"\b(cmn\.|pmu\.|Cmn::|Pmu::){name}\(")).unwrap();
        !campaign.iter().any(|source| call.is_match(source))
    });
    assert!(missed.is_empty(), "add these to tests/fuzz/tour.rs: {missed:#?}");
}

fn check(build: Build) {
    let everything = Image::read(&build.image("everything"));
    let mut missed = public_functions(build.target);
    assert!(missed.len() > 150, "the documentation lists only {missed:?}");
    missed.retain(|name| !everything.constants.contains(&format!("<covers {name}>")));
    assert!(missed.is_empty(), "add these to benches/rom/everything: {missed:#?}");
    assert!(everything.flaws().is_empty(), "{:#?}", everything.flaws());

    let flaws = Image::read(&build.image("flawed")).flaws().join("\n");
    for flaw in ["a panic path", "benches/rom/flawed.rs", "core::fmt::", "alloc::"] {
        assert!(flaws.contains(flaw), "the check misses {flaw}. It finds:\n{flaws}");
    }
}

struct Image {
    constants: String,
    symbols: Vec<String>,
}

impl Image {
    fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let constant = [SectionKind::ReadOnlyData, SectionKind::ReadOnlyString];
        let constants = file.sections().filter(|section| constant.contains(&section.kind()));
        let symbols = file.symbols().map(|symbol| symbol.name().unwrap());
        Self {
            constants: constants.map(|it| String::from_utf8_lossy(it.data().unwrap())).collect(),
            symbols: symbols.map(|it| addr2line::demangle_auto(it.into(), None).into()).collect(),
        }
    }

    fn flaws(&self) -> Vec<String> {
        let banned = Regex::new(
            r"core::panicking::|core::fmt::(Formatter|write|.*::fmt)|\balloc::|__rust_alloc",
        )
        .unwrap();
        let mut flaws: Vec<_> =
            self.symbols.iter().filter(|symbol| banned.is_match(symbol)).cloned().collect();
        // The handler's own words, which no inlining can hide.
        if self.constants.contains("<can panic>") {
            let files = Regex::new(r"[\w/.-]+\.rs").unwrap();
            let files: Vec<_> = files.find_iter(&self.constants).map(|it| it.as_str()).collect();
            flaws.push(format!("a panic path, in {}", files.join(" or ")));
        }
        flaws
    }
}

/// Each free function, inherent method and section, by its path in the documentation.
fn public_functions(target: &str) -> Vec<String> {
    let mut doc = Command::new(env!("CARGO"));
    doc.current_dir(ROOT).args([
        "doc",
        "--quiet",
        "--no-deps",
        "--profile=rom",
        "--target",
        target,
    ]);
    Run::of(&mut doc).exits(0);
    let pages = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(target).join("doc/cmn700");
    let [link, inherent, method] = [
        r#"<li><a href="([\w/]*?(\w+)\.\w+\.html)">([\w:]+)</a>"#,
        r#"(?s)id="implementations-list".*?<h2 id="(trait|synthetic)-implementations""#,
        r#"id="method\.(\w+)"#,
    ]
    .map(|pattern| Regex::new(pattern).unwrap());

    let mut names = Vec::new();
    for item in link.captures_iter(&fs::read_to_string(pages.join("all.html")).unwrap()) {
        let (_, [page, kind, path]) = item.extract();
        let page = fs::read_to_string(pages.join(page)).unwrap();
        if kind == "fn" {
            names.push(path.to_owned());
        } else if kind != "trait" && page.contains(r#"id="impl-Config-for-"#) {
            names.push(format!("{path} as Config"));
        }
        let methods = page.find(r#"id="implementations-list""#).map(|start| &page[start..]);
        let methods = methods.map_or("", |rest| inherent.find(rest).unwrap().as_str());
        names.extend(method.captures_iter(methods).map(|name| format!("{path}::{}", &name[1])));
    }
    names
}
