//! The memory through which the plugins of joined chips see each other.

use std::fs::File;
use std::os::unix::fs::FileExt;

use anyhow::Result;

use crate::qemu::{self, Qemu};
use crate::system::SystemSpec;
use crate::wire::setup::{FINISHED, Item};
use cmn700::model::End;

pub struct Links {
    memory: File,
    chips: usize,
    /// The two ends of link `n` are at `2 * n` and `2 * n + 1`.
    ends: Vec<End>,
}

impl Links {
    /// Each end starts with its model's present state, so that a chip can see its far ends before
    /// their QEMUs have started.
    pub fn new(spec: &SystemSpec) -> Result<Self> {
        let (chips, ends) = (spec.chips.len(), spec.links.concat());
        let signals =
            ends.iter().map(|end| spec.chips[end.chip].model.signals(end.gateway).to_bits());
        let bytes = qemu::little_endian(&Vec::from_iter(vec![0; chips].into_iter().chain(signals)));
        let memory = qemu::memory_file(bytes.len() as u64)?;
        memory.write_all_at(&bytes, 0)?;
        Ok(Self { memory, chips, ends })
    }

    /// Tells the plugin of `chip` which words belong to its gateways, and to their far ends.
    pub fn attach(&self, qemu: &mut Qemu, chip: usize) -> Result<()> {
        let word = |index: usize| (self.chips + index) as u64;
        let own = self.ends.iter().enumerate().filter(|(_, end)| end.chip == chip);
        let mut words = vec![qemu.share(self.memory.try_clone()?), chip as u64, self.chips as u64];
        words.extend(own.flat_map(|(n, end)| [end.gateway.0.into(), word(n), word(n ^ 1)]));
        qemu.plugin.add(Item::Links, &words);
        Ok(())
    }

    /// Tells the others not to wait for `chip`, whose QEMU has ended. Its ends stay as they are.
    pub fn finish(&self, chip: usize) -> Result<()> {
        Ok(self.memory.write_all_at(&FINISHED.to_le_bytes(), 8 * chip as u64)?)
    }
}
