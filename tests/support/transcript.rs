//! Compares all that a test saw with a file in the folder `expected` of its test binary.
//!
//! `UPDATE_EXPECT=1` writes the files. Read the difference as a user would before you commit it.

use std::fmt::Display;

/// Checks that `expected/NAME.txt` holds exactly these `parts`, each on lines of its own.
#[track_caller]
pub fn expect(name: &str, parts: impl IntoIterator<Item: Display>) {
    let (root, binary) = (env!("CARGO_MANIFEST_DIR"), env!("CARGO_CRATE_NAME"));
    let text = String::from_iter(parts.into_iter().map(|part| format!("{part}\n")));
    expect_test::expect_file![format!("{root}/tests/{binary}/expected/{name}.txt")]
        .assert_eq(&text);
}
