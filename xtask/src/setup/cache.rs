//! The per-user cache, which every checkout shares.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Returns the directory `name`, which `fill` makes on first use.
///
/// `fill` gets an empty directory for its result and another for scratch files. The entry appears
/// whole or not at all, and concurrent callers wait for the first.
pub fn entry(name: &str, fill: impl FnOnce(&Path, &Path) -> Result<()>) -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("no cache directory: set XDG_CACHE_HOME")?.join("cmn700");
    // Cargo splits the flags that name a sysroot at white space.
    ensure!(
        !cache.to_string_lossy().contains(char::is_whitespace),
        "the cache {} has a space in its path: point XDG_CACHE_HOME elsewhere",
        cache.display()
    );
    entry_in(&cache, name, fill)
}

fn entry_in(
    cache: &Path,
    name: &str,
    fill: impl FnOnce(&Path, &Path) -> Result<()>,
) -> Result<PathBuf> {
    let entry = cache.join(name);
    if entry.exists() {
        return Ok(entry);
    }
    fs::create_dir_all(cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => {
            eprintln!("Waiting for another process to finish {}", entry.display());
            lock.lock()?;
        }
        locked => locked?,
    }
    if !entry.exists() {
        let partial = cache.join(format!("{name}.partial"));
        if partial.exists() {
            fs::remove_dir_all(&partial)?;
        }
        let (result, scratch) = (partial.join("result"), partial.join("scratch"));
        fs::create_dir_all(&result)?;
        fs::create_dir_all(&scratch)?;
        fill(&result, &scratch)?;
        fs::rename(result, &entry)?;
        fs::remove_dir_all(partial)?;
    }
    Ok(entry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_fill_leaves_no_entry_and_a_finished_one_is_kept() -> Result<()> {
        let cache = xshell::Shell::new()?.create_temp_dir()?;
        let failed = entry_in(cache.path(), "e", |result, _| {
            fs::write(result.join("half"), "")?;
            anyhow::bail!("cut off")
        });
        assert!(failed.is_err() && !cache.path().join("e").exists());

        let entry =
            entry_in(cache.path(), "e", |result, _| Ok(fs::write(result.join("whole"), "")?))?;
        assert!(entry.join("whole").exists() && !entry.join("half").exists());
        assert_eq!(entry_in(cache.path(), "e", |_, _| anyhow::bail!("filled twice"))?, entry);
        Ok(())
    }
}
