//! The field that an error is about.

use crate::hw::explained::{Explain, Printer, say};
use crate::hw::regs::{self, Blocks, Control, Revision};
use core::fmt;

/// A field of a register. Printing it gives Arm's names, and so links the tables of names. Within
/// an [`Error`](crate::Error) it prints by offset and bit instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldId {
    /// The kinds of register block that have the field.
    blocks: Blocks,
    /// A revision that has the field.
    revision: Revision,
    /// The field's lowest bit.
    pub low: u8,
    /// The register's offset within its node.
    pub offset: u16,
}

impl FieldId {
    /// Locates `control` in `revision`. If that revision lacks it, another is used, so that the
    /// error can still name the field.
    pub(crate) fn new(control: &Control, revision: Revision) -> Self {
        let has_it = |&it: &Revision| control.place(it).is_some();
        let revision = Some(revision).filter(has_it).or(Revision::ALL.into_iter().find(has_it));
        let revision = revision.unwrap_or(Revision::R3);
        let (offset, low) = control.place(revision).map_or((0, 0), |it| (it.offset, it.low));
        Self { blocks: control.blocks(), revision, low, offset }
    }
}

impl fmt::Display for FieldId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let register = regs::instances(self.revision)
            .find(|it| self.blocks.contains(it.block) && it.offset() == self.offset);
        match register.zip(register.and_then(|it| it.fields().find(|it| it.low == self.low))) {
            Some((register, field)) => write!(f, "{register}.{}", field.stem()),
            None => Printer::print(f, self),
        }
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for FieldId {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "the field at bit {} of register {=u16:#x}", self.low, self.offset);
    }
}

impl Explain for FieldId {
    fn explain(&self, out: &mut Printer) {
        say!(out, "the field at bit {} of register {:#x}", self.low, self.offset);
    }
}
