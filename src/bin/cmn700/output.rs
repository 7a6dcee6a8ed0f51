//! Where results go: standard output, and the user's files, whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cmn700::host::input::is_plan;
use cmn700::model::{Image, files::Dump};
use tempfile::NamedTempFile;

use crate::mesh::Format;

/// Unlike `print!`, this does not panic when the disk is full.
pub fn print(text: impl Display) -> Result<()> {
    io::stdout().write_all(text.to_string().as_bytes()).context("cannot write to standard output")
}

/// Prints `text` and ends its line.
pub fn line(text: impl Display) -> Result<()> {
    print(format_args!("{text}\n"))
}

/// Replaces the characters that XML has no way to write. The libraries escape the markup.
pub fn xml_text(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// Replaces the file at `path`. A failure leaves the old one as it was.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let replace = || -> Result<()> {
        let Some((mut draft, target)) = draft(path)? else {
            return Ok(File::create(path)?.write_all(contents.as_ref())?);
        };
        draft.as_file_mut().write_all(contents.as_ref())?;
        draft.as_file().sync_all()?;
        draft.persist(target).map_err(|error| error.error)?;
        Ok(())
    };
    replace().with_context(|| cannot_write(path))
}

/// Refuses before a long run a file that [`write`] would refuse after it.
pub fn check(path: &Path) -> Result<()> {
    draft(path).map(drop).with_context(|| cannot_write(path))
}

/// Refuses a `path` that a dump must not be written to. Its name must not be that of another kind
/// of mesh file, or of a plan.
pub fn check_dump<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let name = path.display();
    ensure!(
        Format::of(path) == Format::Dump
            && !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("plan")),
        "{name} would not be read as a dump; end it in .dump"
    );
    check_kind(path, inputs, "a register dump", |start| start.starts_with("CMNDUMP"))
}

/// Refuses a `path` that a picture must not be written to.
pub fn check_picture<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    check_kind(path, inputs, "an SVG picture", |start| {
        start.starts_with('<') && start.contains("<svg")
    })
}

/// Refuses a `path` that the bytes of a plan must not be written to. A plan of any version may go.
pub fn check_plan<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    check_kind(path, inputs, "a plan", |start| is_plan(start.as_bytes()))
}

/// An output may replace only an empty file or one of its own `kind`, which `is_kind` tells from
/// its start. It never replaces one of the `inputs`, under any name.
fn check_kind<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    kind: &str,
    is_kind: impl Fn(&str) -> bool,
) -> Result<()> {
    let identity = |path: &Path| {
        fs::metadata(path).ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()))
    };
    let spare = || {
        let Some(old) = identity(path) else { return Ok(()) };
        let is_input = inputs.into_iter().any(|input| identity(input) == Some(old));
        ensure!(!is_input, "it is an input of this command");
        let mut start = Vec::new();
        File::open(path)?.take(1024).read_to_end(&mut start)?;
        let may_go = start.is_empty() || is_kind(&String::from_utf8_lossy(&start));
        ensure!(may_go, "it exists, and is not {kind} as this command writes one");
        Ok(())
    };
    spare().with_context(|| cannot_write(path))?;
    check(path)
}

/// Replaces the file at `path` with the registers of `image`.
pub fn write_dump(path: &Path, image: &Image) -> Result<()> {
    write(path, Dump(image).to_string())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// An empty temporary file, and the name that it is to take. There is none for a pipe or a device,
/// which must be written in place.
fn draft(path: &Path) -> Result<Option<(NamedTempFile, PathBuf)>> {
    let old = fs::metadata(path).ok();
    let target = match &old {
        None => path::absolute(path)?,
        Some(old) if old.is_file() => fs::canonicalize(path)?,
        Some(old) if old.is_dir() => bail!("it is a folder"),
        Some(_) => return Ok(None),
    };
    let folder = target.parent().context("it is in no folder")?;
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
    // The draft's own name would only puzzle.
    let draft = draft.map_err(|error| io::Error::from(error.kind()))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(Some((draft, target)))
}
