//! Why a file cannot be read.

use crate::model::design::DesignError;
use alloc::string::{String, ToString};
use core::fmt;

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
    #[error("no line has the form `R <address> <value>`, so this is no register dump")]
    NoRegisters,
    #[error("the dump was cut short: it starts as cmn700 writes one, but has no END line")]
    CutShort,
    #[error("address {0:#x} is not a multiple of 4")]
    Misaligned(u64),
    #[error("address {0:#x} is not a multiple of 8, so its value must fit in 32 bits")]
    TooWide(u64),
    #[error(
        "address {address:#x} is not within 1 GiB above {base:#x}, the lowest register; a dump holds one mesh"
    )]
    OutsideWindow { address: u64, base: u64 },
    #[error("address {address:#x} already has another value, on line {first}")]
    Conflict { address: u64, first: usize },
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
pub fn parse_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, FileError> {
    toml::from_str(text).map_err(|error| match (error.span(), error.message().to_string()) {
        (Some(span), message) => FileError::at(text, span.start, message),
        (None, message) => message.into(),
    })
}
