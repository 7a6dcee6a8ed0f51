//! Keeps `include/cmn700.h` and the error codes in step with the Rust sources.

use std::collections::BTreeSet;
use std::fs;

use cmn700::Revision;
use cmn700::regs::{self, Control};
use cmn700_capi::{CODES, Code};
use regex_lite::Regex;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

fn codes() -> impl Iterator<Item = &'static Code> {
    CODES.iter().copied().flatten()
}

/// Makes words of the expression that gives an error's node or value.
fn in_words(expression: &str) -> String {
    match expression {
        "value" => "the number at fault".into(),
        _ => expression.split('(').next().unwrap().replace('_', " ").replace('.', "'s "),
    }
}

/// cbindgen expands no macros, so it cannot see these.
fn enum_of_codes() -> String {
    let line = |code: &Code| {
        let details = [("node", code.node), ("value", code.value)];
        let details = details.into_iter().filter(|(_, field)| !field.is_empty());
        let details: Vec<_> =
            details.map(|(what, field)| format!("{what}: {}", in_words(field))).collect();
        let comment = format!(" /* {} */", details.join(", "));
        let comment = if details.is_empty() { "" } else { &comment };
        format!("    CMN700_E_{} = {},{comment}\n", code.name, code.number)
    };
    format!(
        "\n/**\n * The values of a cmn700_result. No number ever changes its meaning.\n *\n\
         \x20* The comment beside a code says what cmn700_error_node and cmn700_error_value return for it.\n\
         \x20* If a plan fails in a step, they return the node and the step that `cmn700 show` lists as\n\
         \x20* part.step, with the part in bits 31:16 and the step in bits 15:0.\n */\n\
         enum {{\n    CMN700_OK = 0,\n{}}};",
        codes().map(line).collect::<String>()
    )
}

/// A macro for each field that a configuration can set, under each name that its register has.
fn fields() -> String {
    let mut lines = BTreeSet::new();
    for register in Revision::ALL.into_iter().flat_map(regs::instances) {
        let name = register.to_string().replace("cmn_hns_", "por_hnf_");
        for field in register.fields().filter(|it| register.is_free(it)) {
            let control = Control::named(register.def.ident, register.index, field.name).unwrap();
            let control = control.within(register.block);
            assert_eq!(Control::from_words(control.to_words()), Some(control));
            let words = control.to_words().map(|word| format!("{word:#x}")).join(", ");
            lines.insert(format!("#define CMN700_F_{name}_{} {words}\n", field.stem()));
        }
    }
    format!("/* For CMN700_FIELD. */\n{}\n", String::from_iter(lines))
}

fn tidied(mut header: String) -> String {
    for (pattern, replacement) in [
        // cbindgen names a generic type after its argument.
        ("_list_cmn700_", "_list_"),
        (
            r"(?s)/\*\*\n \* The header shows[^/]*/\ntypedef struct cmn700_list_.*?const (?:struct )?(\w+) \*items;\n\} (\w+);",
            "CMN700_DEFINE_LIST($2, $1);",
        ),
        (
            r"(?s)/\*\*\n \* The header shows[^/]*/\ntypedef struct cmn700_optional_.*?\} \w+;\n\n",
            "",
        ),
        (r"struct cmn700_optional_u(\d+) (\w+);", "CMN700_OPTIONAL(uint${1}_t, $2);"),
        (r"struct cmn700_optional_(\w+) (\w+);", "CMN700_OPTIONAL($1, $2);"),
        // It joins the conditions of nested modules, of which the inner one says all.
        (r"#if \(\(defined\(__aarch64__\).*&& (.*)\)", "#if $1"),
        (r"# Safety\n \*\n \* ", "Take care: "),
        // An enum with a tag would invite variables of that type, which Arm's GCC makes one byte.
        (
            r"(?s)enum (\w+)\n#if.*? : (\w+)\n.*? (\{.*?\};)\n.*?#endif // __cplusplus",
            "typedef $2 $1;\nenum $3",
        ),
    ] {
        header = Regex::new(pattern).unwrap().replace_all(&header, replacement).into();
    }
    header
}

#[test]
fn the_header_is_current() {
    let mut config = cbindgen::Config::from_file(format!("{HERE}/cbindgen.toml")).unwrap();
    config.after_includes.as_mut().unwrap().push_str(&enum_of_codes());
    let builder = cbindgen::Builder::new().with_config(config);
    let mut header = Vec::new();
    builder.with_src(format!("{HERE}/src/lib.rs")).generate().unwrap().write(&mut header);
    let header = tidied(String::from_utf8(header).unwrap());
    let (body, guard) = header.split_at(header.rfind("#endif").unwrap());
    let header = [body, &fields(), guard].concat();

    let path = format!("{HERE}/include/cmn700.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == header;
    assert!(is_current, "run `UPDATE_HEADER=1 cargo test --package cmn700-capi`");
}

#[test]
fn no_two_errors_share_a_number_or_a_name() {
    let (mut numbers, mut names) = (BTreeSet::from([0]), BTreeSet::new());
    for code in codes() {
        assert!(numbers.insert(code.number) && names.insert(code.name), "{}", code.name);
    }
}

/// The errors are `non_exhaustive`, so the compiler would not miss one.
#[test]
fn every_error_of_the_crate_has_a_code() {
    let variant = Regex::new(r"(?m)^ {4,8}([A-Z]\w+)( \{|\(|,| =|$)").unwrap();
    let mut missing = Vec::new();
    for (file, name, prefix) in [
        ("driver/error/mod.rs", "Error", "Error::"),
        ("hw/mesh/error.rs", "DiscoveryError", "Found::"),
        ("hw/rules/domains.rs", "DomainFault", "Fault::"),
        ("plan/error.rs", "Cause", "Cause::"),
        ("cpu/error.rs", "Error", "Cpu::"),
    ] {
        let source = fs::read_to_string(format!("{HERE}/../src/{file}")).unwrap();
        let (_, rest) = source.split_once(&format!("pub enum {name} {{")).unwrap();
        let (body, _) = rest.split_once("\n}").unwrap();
        assert!(variant.is_match(body), "no variants in {file}");
        for found in variant.captures_iter(body) {
            let path = Regex::new(&format!(r"\b{prefix}{}\b", &found[1])).unwrap();
            if !codes().any(|code| path.is_match(code.pattern)) {
                missing.push(format!("{name}::{}", &found[1]));
            }
        }
    }
    // Discovery counts nodes, so the library says this in bytes itself.
    assert_eq!(
        missing,
        ["DiscoveryError::StorageTooSmall"],
        "add the others to src/error/codes.rs"
    );
}
