//! Reading the user's numbers. The library reads their files.

use anyhow::{Context, Result, ensure};
use cmn700::NodeId;
pub use cmn700::host::input::*;

/// A number in decimal or, after `0x`, in hex. Underscores may group the digits.
pub fn number<T: TryFrom<u64>>(text: &str) -> Result<T> {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let number = match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    let number = number.context("expected a number of at most 64 bits, such as 0x80 or 128")?;
    T::try_from(number).ok().context("the number is too large")
}

/// A node ID. The diagram draws them in hex with no prefix, so bare digits could mean either.
pub fn node_id(text: &str) -> Result<NodeId> {
    let is_clear = text.len() == 1 || text.to_ascii_lowercase().starts_with("0x");
    ensure!(is_clear, "write a node ID in hex after 0x, such as 0x2c");
    number(text).map(NodeId)
}
