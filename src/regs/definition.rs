//! What is known about a register, as data for the model, the decoder and the checker.
//!
//! The driver uses these values only in constant expressions, so no name reaches its image.

use super::block::{Block, Blocks};
use super::revision::{ALL, Revision, Revisions};
use core::fmt;

/// What a write does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing.
    ReadOnly,
    /// Stores the value.
    ReadWrite,
    /// Clears the bits that are written as 1.
    WriteOneToClear,
    /// Gives a command, and stores nothing.
    WriteOnly,
}

/// A field, or a row of like fields ("lanes") packed into one register.
#[derive(Clone, Copy, Debug)]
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
    /// The last that has it.
    pub last_index: u16,
    /// Whether the reset value depends on how the mesh was built, so that no constant restores it.
    pub built: bool,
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

/// Where a register, or each register of an array, lies in its node.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    offset: u16,
    /// Registers come in rows of `row`, 8 bytes apart; rows are `stride` apart.
    row: u16,
    stride: u16,
    /// From index `split` on, the array continues as if it had started at `second_bank`, if that is not 0.
    split: u16,
    second_bank: u16,
}

impl Place {
    /// The offset of register `index` from its node's base.
    #[inline(always)]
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
pub struct RegisterDef {
    /// The layout that it belongs to.
    pub block: Block,
    /// Its offset or offsets.
    pub place: Place,
    /// The width in bits.
    pub bits: u8,
    /// What a write does.
    pub access: Access,
    /// Where it is known to exist.
    pub revisions: Revisions,
    /// The name of its module in [`crate::regs`].
    pub ident: &'static str,
    fields: &'static [FieldDef],
    secure: bool,
    status: bool,
    opened_by: Option<u8>,
    /// Before r3, and in r3.
    count: [u16; 2],
    reset: [u64; 2],
    /// Arm's names, each with the index from which it holds. `#` stands for an index.
    names: [Option<(u16, &'static str)>; 4],
    name_in_r3: Option<&'static str>,
    first_number: u16,
    twin: Option<(Block, &'static str)>,
    sharers: &'static [Block],
    record: bool,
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
            secure: false,
            status: false,
            opened_by: None,
            count: [1; 2],
            reset: [0; 2],
            names: [None; 4],
            name_in_r3: None,
            first_number: 0,
            twin: None,
            sharers: &[],
            record: false,
        }
    }

    pub(super) const fn only(self, revisions: Revisions) -> Self {
        Self { revisions: self.revisions.and(revisions), ..self }
    }

    pub(super) const fn secure(self) -> Self {
        Self { secure: true, ..self }
    }

    /// Read-only, but changed by the hardware and so restored by a reset.
    pub(super) const fn status(self) -> Self {
        Self { status: true, ..self }
    }

    /// Secure, unless this bit of the node's override register is set.
    pub(super) const fn group(self, bit: u8) -> Self {
        Self { opened_by: Some(bit), ..self.secure() }
    }

    pub(super) const fn reset(self, value: u64) -> Self {
        Self { reset: [value; 2], ..self }
    }

    pub(super) const fn reset_in_r3(self, value: u64) -> Self {
        Self { reset: [self.reset[0], value], ..self }
    }

    pub(super) const fn array(self, count: u16) -> Self {
        Self { count: [count; 2], ..self }
    }

    pub(super) const fn array_in_r3(self, count: u16) -> Self {
        Self { count: [self.count[0], count], ..self }
    }

    /// Registers from `split` on lie at `second_bank + 8 * index`.
    pub(super) const fn banked(self, split: u16, second_bank: u16) -> Self {
        Self { place: Place { split, second_bank, ..self.place }, ..self }
    }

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

    pub(super) const fn named_from(self, index: u16, name: &'static str) -> Self {
        Self { names: [Some((index, name)), self.names[0], self.names[1], self.names[2]], ..self }
    }

    pub(super) const fn named_in_r3(self, name: &'static str) -> Self {
        Self { name_in_r3: Some(name), ..self }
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
        Self { record: true, ..self.array(2).stride(0x100).group(7) }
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
        match revision {
            _ if !self.revisions.contains(revision) => 0,
            Revision::R3 => self.count[1],
            _ => self.count[0],
        }
    }

    /// The value after reset. Build parameters have the placeholders of Arm's definitions.
    #[inline]
    pub const fn reset_value(&self, revision: Revision) -> u64 {
        if matches!(revision, Revision::R3) { self.reset[1] } else { self.reset[0] }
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

    /// The distance between lanes, by a field's lowest bit. Most registers have only one.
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

/// One register of one block in one revision.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// The definition.
    pub def: &'static RegisterDef,
    /// The block that it is seen in.
    pub block: Block,
    /// The revision that it is seen in.
    pub revision: Revision,
    /// Its index in the array, or 0.
    pub index: u16,
}

impl Instance {
    /// The offset from the node's base.
    pub fn offset(&self) -> u16 {
        self.def.place.offset(self.index)
    }

    /// Whether Non-secure accesses are denied after reset.
    pub fn is_secure(&self) -> bool {
        self.def.secure && self.block != Block::MpamNonSecure && !self.is_non_secure_record()
    }

    /// The bit of the node's override register that opens it to Non-secure accesses.
    pub fn opened_by(&self) -> Option<u8> {
        self.def.opened_by.filter(|_| self.is_secure())
    }

    /// The fields that it has.
    pub fn fields(&self) -> impl Iterator<Item = &'static FieldDef> + use<> {
        let Self { revision, index, .. } = *self;
        (self.def.fields.iter()).filter(move |field| {
            field.revisions.contains(revision)
                && (field.first_index..=field.last_index).contains(&index)
        })
    }

    /// The bits that belong to a field. The others are reserved.
    pub fn defined_bits(&self) -> u64 {
        self.fields().fold(0, |bits, field| bits | field.mask())
    }

    const fn is_non_secure_record(&self) -> bool {
        self.def.record && self.index == 1
    }

    fn name_pattern(&self) -> Option<&'static str> {
        let twin = self.def.twin.filter(|(block, _)| *block == self.block).map(|(_, name)| name);
        let in_r3 = self.def.name_in_r3.filter(|_| self.revision == Revision::R3);
        let mut names = self.def.names.iter().flatten();
        twin.or(in_r3).or(names.find(|(from, _)| self.index >= *from).map(|(_, name)| *name))
    }
}

/// Arm's name for the register, such as `por_dn_vmf3_rnf1`.
impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = self.name_pattern().unwrap_or(self.def.ident);
        if let (Revision::R3, Some(rest)) = (self.revision, name.strip_prefix("por_hnf_")) {
            f.write_str("cmn_hns_")?;
            name = rest;
        }
        match (self.revision, self.block) {
            _ if self.def.sharers.is_empty() => {}
            (Revision::R3, Block::Home) => f.write_str("cmn_hns_")?,
            _ => f.write_str(self.block.prefix())?,
        }
        let row = self.def.place.row;
        let mut numbers = [self.index / row, self.index % row].into_iter();
        for (n, piece) in name.split('#').enumerate() {
            if n > 0 {
                write!(f, "{}", numbers.next().unwrap_or_default())?;
            }
            f.write_str(piece)?;
        }
        if self.is_non_secure_record() {
            f.write_str("_NS")?;
        } else if self.name_pattern().is_none() && self.def.count[1] > 1 && !self.def.record {
            write!(f, "{}", self.index + self.def.first_number)?;
        }
        Ok(())
    }
}
