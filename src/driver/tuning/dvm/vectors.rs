//! The bit vectors in which a DN lists requesters: a filter's targets, or its domain's members.

use crate::driver::engine::{Action, Address, Change, Chip, Sink};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::dvm::{Dn, Targets, WordOffsets, domain_words};
use crate::hw::mesh::Node;

/// Returns the decoder for the registers of `dn`.
pub fn decode_dn(chip: &Chip, dn: Node) -> Dn<impl Fn(u16) -> u64> {
    Dn::new(chip.reader(dn), chip.revision())
}

/// Refuses a member that the mesh was not built with, or that its registers cannot name.
pub fn check_targets(chip: &Chip, targets: &Targets) -> Result<(), Error> {
    match targets.absent_from(chip.mesh) {
        Some((kind, logical_id)) => Err(Error::NoSuchTarget { kind, logical_id }),
        None => chip.require(targets.fits(domain_words(chip.revision())), Setting::FilterRnd),
    }
}

/// One list of requesters in one DN, with the sink that takes the steps which change it.
pub struct TargetList<'a> {
    pub sink: &'a dyn Sink,
    pub dn: Node,
    pub offsets: WordOffsets,
    /// The kind of step that changes it.
    pub step: fn(Change) -> Action,
}

impl TargetList<'_> {
    pub fn add(&self, targets: &Targets) {
        self.change(targets, |word| (word, word));
    }

    pub fn remove(&self, targets: &Targets) {
        self.change(targets, |word| (word, 0));
    }

    /// Makes the list exactly `targets`. It adds before it removes. So the list is never empty on
    /// the way, and never lacks a requester that is in both the old and the new list.
    pub fn replace(&self, targets: &Targets) {
        self.add(targets);
        self.change(targets, |word| (!word, 0));
    }

    /// Gives a step for each word of the list. `mask_and_value` turns the word of `targets` into
    /// the bits to change and their values.
    fn change(&self, targets: &Targets, mask_and_value: fn(u64) -> (u64, u64)) {
        for (&offset, &word) in self.offsets.iter().zip(targets.words()) {
            let Some(offset) = offset else { continue };
            let (register, (mask, value)) =
                (Address::new(self.dn, offset, 64), mask_and_value(word));
            self.sink.take(&(self.step)(Change { register, mask, value }));
        }
    }
}
