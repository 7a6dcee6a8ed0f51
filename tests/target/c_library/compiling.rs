//! What the header lets a compiler accept, and what it makes the compiler refuse.

use std::fs;

use super::toolchain::CORTEX_M7;

const C: [&str; 2] = ["-xc", "-std=c99"];
/// The first standard that has initialisers with field names.
const CPP: [&str; 2] = ["-xc++", "-std=c++20"];
const STRICT: [&str; 4] = ["-Wall", "-Wpedantic", "-Wconversion", "-Werror"];

/// Compiles `code` after the header. It returns the compiler's messages if that fails.
fn compile(language: [&str; 2], flags: &[&str], code: &str) -> Result<(), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let given = "cmn700_io io[3], *pointer; cmn700_dvm dvm; cmn700_cbusy cbusy; cmn700_map map;";
    fs::write(&file, format!("#include <cmn700.h>\n{given}\n{code}\n")).unwrap();
    let mut gcc = CORTEX_M7.compiler();
    gcc.args(language).args(flags).args(["-fsyntax-only", "-ffreestanding", "-I"]);
    let output = gcc.arg(CORTEX_M7.library()).arg(file.path()).output().unwrap();
    output.status.success().then_some(()).ok_or(String::from_utf8(output.stderr).unwrap())
}

/// With no flag for warnings, `wrong` must not compile in place of the `@`. `right` must, even with many.
#[track_caller]
fn only_accepts(code: &str, right: &str, wrong: &[&str]) {
    for language in [C, CPP] {
        assert_eq!(compile(language, &STRICT, &code.replace('@', right)), Ok(()), "{language:?}");
        for code in wrong.iter().map(|wrong| code.replace('@', wrong)) {
            assert!(compile(language, &[], &code).is_err(), "{language:?} accepts {code}");
        }
    }
}

#[test]
fn an_optional_field_takes_no_plain_value() {
    for (settings, path, field, zero) in [
        ("dvm", "", "early_completion", "false"),
        ("partition", "", "max_percent", "0"),
        ("map", ".power", "cache", "0"),
        ("cbusy", "", "limits", "{ 0, 0, 0 }"),
    ] {
        let value = zero.replace("{ 0, 0, 0 }", "CMN700_LEVELS(0, 0, 0)");
        let (right, wrong) = (format!("CMN700_SET({field}, {value})"), format!("{field} = {zero}"));
        // C++ has no designator with two names.
        let fields = if path.is_empty() { ".@".into() } else { format!("{path} = {{ .@ }}") };
        only_accepts(&format!("cmn700_{settings} it = {{ {fields} }};"), &right, &[&wrong]);
        only_accepts(
            &format!("void f(cmn700_{settings} *it) {{ (*it){path}.@; }}"),
            &right,
            &[&wrong],
        );
    }
}

#[test]
fn a_list_takes_a_macro_and_no_pointer_for_an_array() {
    let wrong = ["{ NULL, 0 }", "{ 0, 0 }", "{ io, 3 }", "CMN700_LIST(pointer)"];
    only_accepts("cmn700_map it = { .io = @ };", "CMN700_ITEMS(NULL, 0)", &wrong);
    only_accepts("void f(void) { map.io@; }", ".items = io", &[".count = 0"]);
    only_accepts("char is_three[CMN700_COUNT(@) == 3 ? 1 : -1];", "io", &[]);
    only_accepts("size_t f(cmn700_io a[3]) { return CMN700_COUNT(@); }", "io", &["a"]);
}

#[test]
fn a_section_takes_settings_of_its_own_kind() {
    only_accepts("cmn700_tuning it = CMN700_DVM(@);", "&dvm", &["&cbusy", "dvm"]);
}

#[test]
fn the_manuals_optional_fields_compile() {
    let (_, section) =
        include_str!("../../../docs/c.md").split_once("### Filling in the structs").unwrap();
    let code = section.split("```").nth(1).unwrap().strip_prefix('c').unwrap();
    assert_eq!(compile(C, &STRICT, code), Ok(()));
}

/// C++ has list macros of its own, and no test runs a program in it.
#[test]
fn an_older_c_plus_plus_makes_the_lists_that_c_does() {
    let code = "constexpr cmn700_list_io list = CMN700_LIST(io);
        static_assert(list.inverted_count == 0xfffffffc && list.items == io && sizeof list == 8, \"\");
        void f(int count) { map.io = CMN700_ITEMS(io, count); dvm.CMN700_SET(open_filters, count); }";
    assert_eq!(compile(["-xc++", "-std=c++11"], &STRICT, code), Ok(()));
}
