//! The choice between firmware's `apply` and its `remap`, and their refusals in a file's terms.

use anyhow::{Result, bail};
use cmn700::model::{Model, Recorder};
use cmn700::{Cmn, Config, Error};

/// The driver's error, which prints with Arm's names for registers.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.with_names())]
pub struct Refusal(pub Error);

/// Subcommands take it with `#[command(flatten)]`.
#[derive(clap::Args, Clone, Copy)]
pub struct Guards {
    /// Use firmware's unsafe `remap`, which may move memory and links that are in use, and hide
    /// the mesh's own window
    #[arg(long)]
    remap: bool,
}

impl Guards {
    /// Applies `sections` by the call that the user chose. Any error but a guard's is a [`Refusal`].
    pub fn apply(self, cmn: &mut Cmn<Recorder<Model>>, sections: &impl Config) -> Result<()> {
        // SAFETY: the mesh is a model, and no software runs on it.
        let remap = |cmn: &mut Cmn<_>| unsafe { cmn.remap(sections) };
        let refusal = match if self.remap { remap(cmn) } else { cmn.apply(sections) } {
            Err(Error::WouldRemap(setting)) => {
                format!("{setting} would change memory or a link that is in use")
            }
            Err(Error::WouldHideWindow { setting, window, root, .. }) => format!(
                "{setting} would take the mesh's own window, {window}, from node {root}. An `io` \
                 range over the window must lead there, and no other range win over it. Among \
                 several chips, the window moves by `chip * chip_stride` if it lies below `chip_stride`"
            ),
            outcome => return Ok(outcome.map_err(Refusal)?),
        };
        // The caller drops a mesh that was refused, so it can show whether the flag would help.
        match remap(cmn) {
            Ok(()) => bail!("{refusal}. `--remap` applies it all the same"),
            Err(other) => bail!("{refusal}. Besides, {}", Refusal(other)),
        }
    }
}
