//! What is known about a field of a register.

use super::owner::Owner;
use super::revision::{ALL, Revisions};

/// A field, or a row of like fields ("lanes") packed into one register.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct FieldDef {
    /// Arm's name, less any prefix and number that only repeat the register's. Where a field
    /// moves between revisions, the older position ends in `_r0` or `_r1`.
    pub name: &'static str,
    /// The lowest bit of the first lane.
    pub low: u8,
    /// The width in bits.
    pub width: u8,
    /// How many times the field repeats.
    pub lanes: u8,
    /// The distance in bits from one lane to the next.
    pub step: u8,
    /// Where the field is known to exist.
    pub revisions: Revisions,
    /// The first register of an array that has the field.
    pub first_index: u16,
    /// The last register of an array that has the field.
    pub last_index: u16,
    /// Whether the reset value depends on how the mesh was built, so that no constant restores it.
    pub built: bool,
    /// The part of the driver that sets the field, if its register as a whole has no owner.
    pub(super) owner: Owner,
    /// The highest value that has a meaning, or 0 if all have one.
    pub(super) highest: u8,
}

impl FieldDef {
    pub(super) const fn new(name: &'static str, bits: &[u8]) -> Self {
        let (high, low) = (bits[0], bits[bits.len() - 1]);
        let width = high - low + 1;
        Self {
            name,
            low,
            width,
            lanes: 1,
            step: 0,
            revisions: ALL,
            first_index: 0,
            last_index: u16::MAX,
            built: false,
            owner: Owner::Nobody,
            highest: 0,
        }
    }

    pub(super) const fn only(self, revisions: Revisions) -> Self {
        Self { revisions, ..self }
    }

    pub(super) const fn lanes(self, lanes: u8, step: u8) -> Self {
        Self { lanes, step, ..self }
    }

    pub(super) const fn starting_at(self, first_index: u16) -> Self {
        Self { first_index, ..self }
    }

    pub(super) const fn ending_at(self, last_index: u16) -> Self {
        Self { last_index, ..self }
    }

    pub(super) const fn built(self) -> Self {
        Self { built: true, ..self }
    }

    pub(super) const fn set_by(self, owner: Owner) -> Self {
        Self { owner, ..self }
    }

    /// The values above `highest` are reserved.
    pub(super) const fn up_to(self, highest: u8) -> Self {
        Self { highest, ..self }
    }

    /// Returns the field's name without the suffix `_r0` or `_r1`.
    pub const fn stem(&self) -> &'static str {
        stem(self.name)
    }

    /// The field's largest value.
    pub const fn max(&self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    /// The lowest bit of each lane.
    pub fn positions(&self) -> impl Iterator<Item = u8> + use<> {
        let Self { low, lanes, step, .. } = *self;
        (0..lanes).map(move |lane| low + lane * step)
    }

    /// The bits of all lanes.
    pub fn mask(&self) -> u64 {
        self.positions().fold(0, |mask, low| mask | self.max() << low)
    }
}

/// The name of a field or register, less the suffix that marks an older position.
pub(super) const fn stem(name: &str) -> &str {
    match name.as_bytes() {
        [rest @ .., b'_', b'r', b'0' | b'1'] => name.split_at(rest.len()).0,
        _ => name,
    }
}
