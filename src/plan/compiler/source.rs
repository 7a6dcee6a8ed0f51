//! Writing a plan as a Rust or C source file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::CompileError;

/// The comment that opens a source file, by which a later run knows that it may replace the file.
const ORIGIN: &str = "A plan that cmn700 compiled. Do not edit it: its checksum would fail.";

/// What kind of file a plan is saved as.
pub enum Form {
    /// The plan's bytes alone.
    Bytes,
    /// Two constants, for `include!` or `mod`.
    Rust,
    /// A header, whose names start with this identifier.
    C(String),
}

impl Form {
    /// The form that the end of a file's name asks for.
    pub fn of(path: &Path) -> Result<Self, CompileError> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("plan") => Ok(Self::Bytes),
            Some("rs") => Ok(Self::Rust),
            Some("h") => {
                Ok(Self::C(identifier(&path.file_stem().unwrap_or_default().to_string_lossy())))
            }
            _ => {
                Err(CompileError::File(format!("{} must end in .plan, .rs or .h", path.display())))
            }
        }
    }

    /// The form of a file that is about to be written. A source file that holds no plan is refused,
    /// since many projects have a `board.h` or `board.rs` of their own.
    pub fn to_write(path: &Path) -> Result<Self, CompileError> {
        let (form, mut start) = (Self::of(path)?, Vec::new());
        if !matches!(form, Self::Bytes) && path.is_file() {
            let read = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
            read.map_err(|it| CompileError::File(format!("cannot read {}: {it}", path.display())))?;
        }
        if start.is_empty() || String::from_utf8_lossy(&start).contains(ORIGIN) {
            return Ok(form);
        }
        Err(CompileError::File(format!(
            "{} exists and holds no plan; choose another name, or delete it",
            path.display()
        )))
    }

    /// The file for a plan that has these `bytes`, and needs storage for this many `nodes`.
    pub(super) fn render(&self, bytes: &[u8], nodes: usize) -> Vec<u8> {
        let row = |row: &[u8]| {
            format!("   {}\n", String::from_iter(row.iter().map(|it| format!(" {it:#04x},"))))
        };
        let rows = String::from_iter(bytes.chunks(16).map(row));
        match self {
            Self::Bytes => bytes.to_vec(),
            Self::Rust => format!(
                "// {ORIGIN}\n\n\
                 /// The bytes for `cmn700::plan::Plan::new`.\n\
                 #[rustfmt::skip]\n\
                 pub const PLAN: &[u8] = &[\n{rows}];\n\n\
                 /// How many entries the storage needs.\n\
                 pub const PLAN_NODES: usize = {nodes};\n"
            )
            .into(),
            Self::C(name) => {
                let upper = name.to_ascii_uppercase();
                format!(
                    "/* {ORIGIN} */\n\n\
                     #ifndef {upper}_PLAN_H\n#define {upper}_PLAN_H\n\n#include <stdint.h>\n\n\
                     /* How many entries the storage needs. */\n\
                     #define {upper}_PLAN_NODES {nodes}\n\n\
                     static const uint8_t {name}_plan[] = {{\n{rows}}};\n\n#endif\n"
                )
                .into()
            }
        }
    }
}

/// A C identifier that is as like `name` as one can be.
fn identifier(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    if name.starts_with(|it: char| it.is_ascii_alphabetic()) {
        name
    } else {
        format!("board_{name}")
    }
}
