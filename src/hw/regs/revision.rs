//! Major revisions of the CMN-700, each of which has its own register layout.

use crate::hw::explained::{Explain, Printer, displayed, say};

/// A major revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Revision {
    /// Its layout is from Arm's definitions. Its fields are taken to mean what r1's do.
    R0,
    /// Every register is checked against Arm's definitions.
    R1,
    /// Arm publishes no layout, so only what r1 and r3 agree on is used.
    R2,
    /// Every register is checked against Arm's definitions.
    R3,
}

impl Revision {
    /// Oldest first.
    pub const ALL: [Self; 4] = [Self::R0, Self::R1, Self::R2, Self::R3];

    /// The revision that the root node reports as `number`.
    #[doc(hidden)]
    pub const fn from_number(number: u8) -> Option<Self> {
        match number {
            0 => Some(Self::R0),
            1 => Some(Self::R1),
            2 => Some(Self::R2),
            3 => Some(Self::R3),
            _ => None,
        }
    }
}

displayed!(Revision);

impl Explain for Revision {
    fn explain(&self, out: &mut Printer) {
        say!(out, "r{}", *self as u8);
    }
}

/// The revisions in which a register or field is known to exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Revisions(u8);

pub(super) const ALL: Revisions = Revisions(0b1111);
pub(super) const R0_R1: Revisions = Revisions(0b0011);
pub(super) const R0_TO_R2: Revisions = Revisions(0b0111);
pub(super) const R0: Revisions = Revisions(0b0001);
pub(super) const R3: Revisions = Revisions(0b1000);
pub(super) const R2_R3: Revisions = Revisions(0b1100);
pub(super) const R1_TO_R3: Revisions = Revisions(0b1110);

impl Revisions {
    /// Whether `revision` is one of them.
    #[inline]
    pub const fn contains(self, revision: Revision) -> bool {
        self.0 >> revision as u8 & 1 != 0
    }

    pub(super) const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
