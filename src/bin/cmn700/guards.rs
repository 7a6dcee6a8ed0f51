//! The choice between firmware's `apply` and its `remap`.

use anyhow::{Result, bail};
use cmn700::host::board::{BoardFile, Refusal};
use cmn700::model::{Model, Recorder};
use cmn700::{Cmn, Config, Error};

use crate::mesh;

/// Subcommands take it with `#[command(flatten)]`.
#[derive(clap::Args, Clone, Copy)]
pub struct Guards {
    /// Use firmware's unsafe `remap`, which may move memory and links that are in use, and hide
    /// the mesh's own window
    #[arg(long)]
    pub remap: bool,
}

impl Guards {
    /// Discovers `model` and applies `board`, as firmware would. An error is a refusal.
    pub fn bring_up(
        self,
        board: &BoardFile,
        model: Model,
    ) -> Result<Cmn<'static, Recorder<Model>>> {
        let (sections, part) = (board.sections()?, board.part(model)?);
        let unread = part.unread();
        let mut cmn = mesh::driver(Recorder::new(part), &unread)?;
        board.external()?.iter().try_for_each(|&id| cmn.external_powered_up(id))?;
        self.apply(&mut cmn, &sections)?;
        Ok(cmn)
    }

    /// Applies `sections` by the call that the user chose. Any error but a guard's is a [`Refusal`].
    pub fn apply(self, cmn: &mut Cmn<Recorder<Model>>, sections: &impl Config) -> Result<()> {
        // SAFETY: the mesh is a model, and no software runs on it.
        let remap = |cmn: &mut Cmn<_>| unsafe { cmn.remap(sections) };
        let refusal = match if self.remap { remap(cmn) } else { cmn.apply(sections) } {
            Err(error @ (Error::WouldRemap(_) | Error::WouldHideWindow { .. })) => Refusal(error),
            outcome => return Ok(outcome.map_err(Refusal)?),
        };
        // The caller drops a mesh that was refused, so it can show whether the flag would help.
        match remap(cmn) {
            Ok(()) => bail!("{refusal}. `--remap` applies it all the same"),
            Err(other) => bail!("{refusal}. Besides, {}", Refusal(other)),
        }
    }
}
