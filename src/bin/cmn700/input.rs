//! Reading the user's text files and numbers.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use cmn700::NodeId;
use cmn700::model::files::FileError;
use encoding_rs::{Encoding, UTF_8};

/// The most MiB in a register dump.
pub const DUMP_LIMIT: u64 = 64;
/// The most MiB in a JSON topology.
pub const JSON_LIMIT: u64 = 16;
/// The most MiB in a TOML file.
pub const TOML_LIMIT: u64 = 1;

/// The text of a file of at most `limit` MiB: UTF-8, or UTF-16 with a byte-order mark.
fn read(path: &Path, limit: u64) -> Result<String> {
    let read = || {
        let (file, most) = (File::open(path)?, limit << 20);
        let length = file.metadata()?.len();
        let mut bytes = Vec::with_capacity(length.min(most) as usize);
        // A pipe has no length to ask for, so the read is bounded as well.
        let fits = length <= most && file.take(most + 1).read_to_end(&mut bytes)? as u64 <= most;
        ensure!(fits, "it is larger than the limit of {limit} MiB");
        // Plain UTF-8 needs no second copy, and every parser passes over its byte-order mark.
        Ok(String::from_utf8(bytes).unwrap_or_else(|other| decode(other.into_bytes())))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// UTF-16, or text with bytes that are no UTF-8, such as the noise of a serial line.
fn decode(mut bytes: Vec<u8>) -> String {
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    // A replacement character for each stray byte could triple a large file.
    if encoding == UTF_8 && bytes.len() > 1 << 20 {
        bytes[mark..].iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
        return String::from_utf8(bytes).expect("all but the mark is ASCII");
    }
    encoding.decode(&bytes).0.into_owned()
}

/// Reads a file and parses it. An error names the file, the line and the cause.
pub fn parse<T>(
    path: &Path,
    limit: u64,
    parser: impl FnOnce(&str) -> Result<T, FileError>,
) -> Result<T> {
    parser(&read(path, limit)?).map_err(|error| anyhow!("{}: {error}", path.display()))
}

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
