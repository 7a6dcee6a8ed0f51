//! Where results go: standard output, and the user's files, whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};

/// Unlike `print!`, this does not panic when the disk is full.
pub fn print(text: impl Display) -> Result<()> {
    io::stdout().write_all(text.to_string().as_bytes()).context("cannot write to standard output")
}

/// Prints `text` and ends its line.
pub fn line(text: impl Display) -> Result<()> {
    print(format_args!("{text}\n"))
}

/// Replaces the file at `path`. A failure leaves the old one as it was.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device must not be renamed over.
        return Ok(File::create(path)?.write_all(bytes)?);
    }
    let target = if old.is_some() { fs::canonicalize(path)? } else { path::absolute(path)? };
    let permissions = old.map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let folder = target.parent().context("it is in no folder")?;
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let draft = tempfile::Builder::new().permissions(permissions).tempfile_in(folder);
    // The draft's own name would only puzzle.
    let mut draft = draft.map_err(|error| io::Error::from(error.kind()))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map_err(|error| error.error)?;
    Ok(())
}
