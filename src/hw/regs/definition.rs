//! What is known about a register, as data for the model, the decoder and the checker.
//!
//! The driver uses these values only in constant expressions, so no name reaches its image.

use super::FieldDef;
use super::block::{Block, Blocks};
use super::owner::Owner;
use super::revision::{ALL, Revision, Revisions};

/// What a write does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Access {
    /// A write does nothing.
    ReadOnly,
    /// Stores the value.
    ReadWrite,
    /// Clears the bits that are written as 1.
    WriteOneToClear,
    /// Gives a command, and stores nothing.
    WriteOnly,
}

/// Who can reach a register after reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Security {
    Open,
    Secure,
    /// Part of an error record: a Secure register, and then its Non-secure copy.
    Record,
}

impl Security {
    /// Whether a register that is defined for `block` is there in `revision`. An error record may
    /// not be, because a gateway's record moves between its agents.
    pub fn is_present(self, block: Block, revision: Revision) -> bool {
        self != Self::Record || block.has_records(revision)
    }

    /// Whether a Non-secure access to register `index` in `block` is denied after reset.
    pub fn denies(self, block: Block, index: u16) -> bool {
        match self {
            Self::Open => false,
            Self::Secure => block != Block::MpamNonSecure,
            Self::Record => index == 0,
        }
    }
}

/// Where a register, or each register of an array, lies in its node.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Place {
    offset: u16,
    /// An array is made of rows of this many registers, which lie 8 bytes apart.
    pub(super) row: u16,
    /// The bytes from the start of one row to the next.
    stride: u16,
    /// Some arrays have a second bank elsewhere. The registers from this index on lie in it.
    split: u16,
    /// The offset that register 0 would have in the second bank, or 0 if there is no such bank.
    second_bank: u16,
}

impl Place {
    /// The offset of register `index` from its node's base.
    #[inline]
    pub const fn offset(self, index: u16) -> u16 {
        let banked = self.second_bank != 0 && index >= self.split;
        let start = if banked { self.second_bank } else { self.offset };
        let (row, column) = match index.checked_div(self.row) {
            Some(row) => (row, index - row * self.row),
            None => (index, 0),
        };
        start.wrapping_add(row.wrapping_mul(self.stride)).wrapping_add(column * 8)
    }
}

/// A register, or an array of like registers.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct RegisterDef {
    /// The layout that it belongs to.
    pub block: Block,
    /// Its offset or offsets.
    pub place: Place,
    /// The width in bits.
    pub bits: u8,
    /// What a write does.
    pub access: Access,
    /// The revisions in which it is known to exist.
    pub revisions: Revisions,
    /// The name of its module in [`crate::regs`].
    pub ident: &'static str,
    pub(super) fields: &'static [FieldDef],
    pub(super) security: Security,
    status: bool,
    /// The bit of the node's override register that opens it to Non-secure accesses.
    pub(super) opened_by: Option<u8>,
    /// The revisions in which that bit opens it.
    pub(super) opened_in: Revisions,
    owner: Owner,
    /// How many registers the array has in each revision.
    pub(super) count: [u16; 4],
    reset: [u64; 4],
    /// Arm's names, each with the index from which it holds. `#` stands for an index.
    pub(super) names: [Option<(u16, &'static str)>; 4],
    /// Its name in the one revision that calls it something else.
    pub(super) other_name: Option<(Revision, &'static str)>,
    /// The number that Arm's name gives to the array's first register.
    pub(super) first_number: u16,
    /// A second block that has the register, and its name there.
    pub(super) twin: Option<(Block, &'static str)>,
    /// The blocks that all have the register, each under its own prefix.
    pub(super) sharers: &'static [Block],
}

/// The qualifiers that a definition can carry. They run only at compile time.
impl RegisterDef {
    pub(super) const fn new(
        block: Block,
        ident: &'static str,
        offset: u16,
        access: Access,
        fields: &'static [FieldDef],
    ) -> Self {
        Self {
            block,
            place: Place { offset, row: 1, stride: 8, split: 0, second_bank: 0 },
            bits: 64,
            access,
            revisions: ALL,
            ident,
            fields,
            security: Security::Open,
            status: false,
            opened_by: None,
            opened_in: ALL,
            owner: Owner::Nobody,
            count: [1; 4],
            reset: [0; 4],
            names: [None; 4],
            other_name: None,
            first_number: 0,
            twin: None,
            sharers: &[],
        }
    }

    pub(super) const fn only(self, revisions: Revisions) -> Self {
        Self { revisions: self.revisions.intersection(revisions), ..self }
    }

    pub(super) const fn secure(self) -> Self {
        Self { security: Security::Secure, ..self }
    }

    /// The register is read-only, but the hardware changes it, so a reset restores it.
    pub(super) const fn status(self) -> Self {
        Self { status: true, ..self }
    }

    /// The register is Secure, unless this bit of the node's override register is set.
    pub(super) const fn group(self, bit: u8) -> Self {
        Self { opened_by: Some(bit), ..self.secure() }
    }

    /// The override bit opens the register only in these revisions.
    pub(super) const fn grouped_only(self, opened_in: Revisions) -> Self {
        Self { opened_in, ..self }
    }

    pub(super) const fn set_by(self, owner: Owner) -> Self {
        Self { owner, ..self }
    }

    pub(super) const fn reset(self, value: u64) -> Self {
        Self { reset: [value; 4], ..self }
    }

    pub(super) const fn reset_in_r0(mut self, value: u64) -> Self {
        self.reset[Revision::R0 as usize] = value;
        self
    }

    pub(super) const fn reset_in_r3(mut self, value: u64) -> Self {
        self.reset[Revision::R3 as usize] = value;
        self
    }

    pub(super) const fn array(self, count: u16) -> Self {
        Self { count: [count; 4], ..self }
    }

    pub(super) const fn array_in_r0(mut self, count: u16) -> Self {
        self.count[Revision::R0 as usize] = count;
        self
    }

    pub(super) const fn array_in_r3(mut self, count: u16) -> Self {
        self.count[Revision::R3 as usize] = count;
        self
    }

    /// Registers from `split` on lie at `second_bank + 8 * index`.
    pub(super) const fn banked(self, split: u16, second_bank: u16) -> Self {
        Self { place: Place { split, second_bank, ..self.place }, ..self }
    }

    /// The register has 32 bits.
    pub(super) const fn narrow(self) -> Self {
        Self { bits: 32, ..self }
    }

    pub(super) const fn stride(self, stride: u16) -> Self {
        Self { place: Place { stride, ..self.place }, ..self }
    }

    pub(super) const fn rows_of(self, row: u16) -> Self {
        Self { place: Place { row, ..self.place }, ..self }
    }

    pub(super) const fn named(self, name: &'static str) -> Self {
        self.named_from(0, name)
    }

    /// From register `index` on, Arm's name is `name`, in which `#` stands for a number.
    pub(super) const fn named_from(self, index: u16, name: &'static str) -> Self {
        Self { names: [Some((index, name)), self.names[0], self.names[1], self.names[2]], ..self }
    }

    pub(super) const fn named_in_r0(self, name: &'static str) -> Self {
        Self { other_name: Some((Revision::R0, name)), ..self }
    }

    pub(super) const fn named_in_r3(self, name: &'static str) -> Self {
        Self { other_name: Some((Revision::R3, name)), ..self }
    }

    /// Arm numbers the array's first register `first_number`.
    pub(super) const fn numbered_from(self, first_number: u16) -> Self {
        Self { first_number, ..self }
    }

    /// The same register stands in another block under this name.
    pub(super) const fn twin(self, block: Block, name: &'static str) -> Self {
        Self { twin: Some((block, name)), ..self }
    }

    /// Part of an error record: a Secure register, and its Non-secure copy 0x100 above.
    pub(super) const fn record(self) -> Self {
        Self { security: Security::Record, ..self.array(2).stride(0x100).group(7) }
    }

    /// The register stands in this block instead of the file's.
    pub(super) const fn of(self, block: Block) -> Self {
        Self { block, ..self }
    }

    /// The register stands in these blocks instead of the file's, each time with the block's
    /// prefix before its name.
    pub(super) const fn among(self, sharers: &'static [Block]) -> Self {
        Self { block: sharers[0], sharers, ..self }
    }
}

impl RegisterDef {
    /// How many registers the array has in `revision`: 1 for a single one, 0 if none is known.
    #[inline]
    pub const fn count(&self, revision: Revision) -> u16 {
        if self.revisions.contains(revision) { self.count[revision as usize] } else { 0 }
    }

    /// The value after reset. Build parameters have the placeholders of Arm's definitions.
    #[inline]
    pub const fn reset_value(&self, revision: Revision) -> u64 {
        self.reset[revision as usize]
    }

    /// Returns who sets `field`. The owner of a whole register also owns each of its fields.
    pub(super) const fn owner_of(&self, field: &FieldDef) -> Owner {
        match (self.access, self.owner) {
            (Access::ReadOnly, _) => Owner::Hardware,
            (_, Owner::Nobody) => field.owner,
            (_, owner) => owner,
        }
    }

    /// Whether it is read-only and yet changes as the hardware runs.
    pub const fn is_status(&self) -> bool {
        self.status
    }

    /// How many entries one register packs, and how many bits apart they lie.
    pub const fn lanes(&self) -> (u8, u8) {
        match self.fields.first() {
            Some(field) => (field.lanes, field.step),
            None => (1, 0),
        }
    }

    /// Returns the distance between the lanes of each field, indexed by the field's lowest bit.
    pub(super) const fn steps(&self) -> [u8; 64] {
        let (mut steps, mut fields) = ([self.lanes().1; 64], self.fields);
        while let [field, rest @ ..] = fields {
            if field.lanes > 1 {
                steps[field.low as usize] = field.step;
            }
            fields = rest;
        }
        steps
    }

    /// The blocks that hold it.
    pub const fn blocks(&self) -> Blocks {
        let mut blocks = 1 << self.block as u32;
        if let Some((twin, _)) = self.twin {
            blocks |= 1 << twin as u32;
        }
        let mut sharers = self.sharers;
        while let [block, rest @ ..] = sharers {
            (blocks, sharers) = (blocks | 1 << *block as u32, rest);
        }
        Blocks(blocks)
    }

    pub(super) fn each_block(&self) -> impl Iterator<Item = Block> + use<> {
        let others = self.sharers.iter().skip(1).copied();
        core::iter::once(self.block).chain(self.twin.map(|(twin, _)| twin)).chain(others)
    }
}
