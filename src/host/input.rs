//! Reading the user's text files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::model::files::FileError;
use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::{Encoding, UTF_8};

/// The most MiB in a register dump.
pub const DUMP_LIMIT: u64 = 64;
/// The most MiB in a JSON topology.
pub const JSON_LIMIT: u64 = 16;
/// The most MiB in a TOML file.
pub const TOML_LIMIT: u64 = 1;
/// The most MiB in a plan's file.
pub const PLAN_LIMIT: u64 = 1;

/// The bytes of a file of at most `limit` MiB.
pub fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let (file, most) = (File::open(path)?, limit << 20);
        let length = file.metadata()?.len();
        let mut bytes = Vec::with_capacity(length.min(most) as usize);
        // A pipe has no length to ask for, so the read is bounded as well.
        let fits = length <= most && file.take(most + 1).read_to_end(&mut bytes)? as u64 <= most;
        ensure!(fits, "it is larger than the limit of {limit} MiB");
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Whether a file that starts with these bytes is a plan, of any version.
pub fn is_plan(start: &[u8]) -> bool {
    matches!(start, [b'C', b'M', b'N', version, ..] if version.is_ascii_control() && !version.is_ascii_whitespace())
}

/// The text of a file of at most `limit` MiB, in UTF-8 or in UTF-16 with a byte-order mark.
fn read(path: &Path, limit: u64) -> Result<String> {
    let bytes = bytes(path, limit)?;
    ensure!(
        !is_plan(&bytes),
        "{}: it is a compiled plan, which only `apply` and `show` take, in a file that ends in .plan",
        path.display()
    );
    // Plain UTF-8 needs no second copy, and every parser passes over its byte-order mark.
    Ok(String::from_utf8(bytes).unwrap_or_else(|other| decode(other.into_bytes())))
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
