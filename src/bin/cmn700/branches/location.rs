//! An address, and whatever the image says about it.

use std::fmt;

use serde::Serialize;

use crate::elf::Symbols;

#[derive(Serialize)]
pub struct Location {
    address: u32,
    symbol: Option<String>,
    /// From the start of the symbol.
    offset: Option<u64>,
    file: Option<String>,
    line: Option<u32>,
}

impl Location {
    pub fn of(address: u32, symbols: &Symbols) -> Self {
        let (symbol, offset) = symbols.symbol(address.into()).unzip();
        let (file, line) = symbols.source_line(address.into()).unzip();
        Self { address, symbol, offset, file, line }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let printable = |text: &str| text.replace(char::is_control, "?");
        write!(f, "{:#010x}", self.address)?;
        if let (Some(symbol), Some(offset)) = (&self.symbol, self.offset) {
            write!(f, " {}+{offset:#x}", printable(symbol))?;
        }
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            write!(f, " ({}:{line})", printable(file.rsplit('/').next().unwrap_or(file)))?;
        }
        Ok(())
    }
}
