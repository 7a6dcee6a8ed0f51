//! A node that is named on the command line.

use anyhow::{Context, Result, ensure};
use cmn700::NodeId;

use crate::input::{node_id, number};

/// A node of one of several chips, as in `1/0x8`. With one chip its ID is enough.
#[derive(Clone, Copy, PartialEq)]
pub struct ChipNode {
    chip: Option<usize>,
    pub id: NodeId,
}

impl ChipNode {
    pub fn parse(text: &str) -> Result<Self> {
        let (chip, id) = text.split_once('/').map_or((None, text), |(chip, id)| (Some(chip), id));
        Ok(Self { chip: chip.map(number).transpose()?, id: node_id(id)? })
    }

    /// Which of this many `chips` it is on. An error names the `option` that gave it.
    pub fn chip(self, option: &str, chips: usize) -> Result<usize> {
        let Self { chip, id } = self;
        let chip = chip.or((chips == 1).then_some(0)).with_context(|| {
            format!("{option}: there are {chips} chips, so say whose node {id} is, as in 0/{id}")
        })?;
        ensure!(chip < chips, "{option}: there is no chip {chip}; the last is {}", chips - 1);
        Ok(chip)
    }
}
