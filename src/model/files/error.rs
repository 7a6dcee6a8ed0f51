//! Why a file cannot be read.

use crate::model::design::DesignError;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

const FORMATS: &str = "A mesh is a .toml description, the .json of Arm's cmn_discover.py, a \
    register dump, or Linux's /sys/kernel/debug/arm-cmn/map";

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// The line at fault, counted from 1, if one is.
    pub line: Option<usize>,
    /// The fault.
    pub cause: Cause,
}

/// The fault in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Cause {
    /// Bad syntax, an unknown key, or a value of the wrong type.
    #[error("{0}")]
    Malformed(String),
    #[error(transparent)]
    Design(#[from] DesignError),
    #[error("no line has the form `R <address> <value>`, so this is no register dump. {FORMATS}")]
    NoRegisters,
    #[error("the dump was cut short: it starts as cmn700 writes one, but has no END line")]
    CutShort,
    #[error("END counts {counted:#x} values, but only {found:#x} are here; take the dump again")]
    LostValues { counted: u64, found: u64 },
    #[error("the value {0} has fewer than a dump's 16 digits, so some were lost")]
    LostDigits(String),
    #[error("this JSON has no `elements`, so it is not Arm's topology. {FORMATS}")]
    OtherJson,
    #[error("address {0:#x} is not a multiple of 4")]
    Misaligned(u64),
    #[error("address {0:#x} is not a multiple of 8, so its value must fit in 32 bits")]
    TooWide(u64),
    #[error(
        "address {address:#x} is not within 1 GiB above {base:#x}, the lowest register; a dump holds one mesh, which Arm's tools choose with --cmn-instance"
    )]
    OutsideWindow { address: u64, base: u64 },
    #[error("address {address:#x} already has another value, on line {first}")]
    Conflict { address: u64, first: usize },
    #[error("it has more than the limit of {} values", super::dump::MAX_VALUES)]
    TooManyValues,
    #[error(
        "the crosspoint at {0:#x} has no identity here, so the dump is incomplete; take it again"
    )]
    SilentCrosspoint(u64),
    #[error(
        "the node at {address:#x} has no identity here, and does not look fused off or powered down. \
         Take the dump again, or to do without the node, delete the line `R {pointer:#x} ..`"
    )]
    SilentNode { address: u64, pointer: u64 },
}

impl FileError {
    /// A fault at byte `offset` of `text`.
    pub fn at(text: &str, offset: usize, cause: impl Into<Cause>) -> Self {
        let breaks = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self { line: Some(breaks + 1), cause: cause.into() }
    }
}

impl From<String> for Cause {
    fn from(message: String) -> Self {
        Self::Malformed(message)
    }
}

impl<C: Into<Cause>> From<C> for FileError {
    fn from(cause: C) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.cause.fmt(f)
    }
}

impl core::error::Error for FileError {}

/// Reads TOML into any type, with the line of a fault.
#[doc(hidden)]
pub fn parse_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, FileError> {
    toml::from_str(text).map_err(|error| {
        let mut message = error.message().to_string();
        let Some(span) = error.span() else { return message.into() };
        // Pasted text has no-break spaces and curly quotes, which look like the right characters.
        let start = text.floor_char_boundary(span.start);
        let (before, after) = text.split_at(start);
        let line = before.rsplit('\n').take(1).chain(after.split(['\n', '#']).take(1));
        if let Some(odd) = line.flat_map(str::chars).find(|&c| !c.is_ascii() && c != '\u{feff}') {
            message += &format!("; the line has U+{:04X}, which is not ASCII", u32::from(odd));
        }
        FileError::at(text, start, message)
    })
}
