//! The two shapes that the address maps' tables have. The decoders and the driver's writer share
//! them.

use super::format::Format;
use crate::hw::range::{ADDRESS_BITS, AddressRange};
use crate::hw::regs::{Field, Place, Register, Revision, ccg_ra, hnf_sam, rnsam};

/// A table that packs several entries into each register. Each position in a register is a *lane*.
pub struct Lanes {
    place: Place,
    /// How many entries a register holds.
    lanes: u8,
    /// How many bits apart they lie.
    step: u8,
    /// How many registers the table has before r3, and in r3.
    registers: [u16; 2],
    /// The reset value of each register before r3, and in r3.
    reset: [u64; 2],
}

impl Lanes {
    pub const fn of<R: Register>() -> Self {
        let (def, (lanes, step)) = (R::DEF, R::DEF.lanes());
        assert!(lanes > 1);
        let registers = [def.count(Revision::R1), def.count(Revision::R3)];
        let reset = [def.reset_value(Revision::R1), def.reset_value(Revision::R3)];
        Self { place: def.place, lanes, step, registers, reset }
    }

    /// How many entries it has.
    pub fn len(&self, revision: Revision) -> u16 {
        self.registers[usize::from(revision == Revision::R3)] * u16::from(self.lanes)
    }

    pub fn reset_value(&self, revision: Revision) -> u64 {
        self.reset[usize::from(revision == Revision::R3)]
    }

    /// The bits of the first lane.
    pub fn mask(&self) -> u32 {
        u32::MAX.wrapping_shr(32 - u32::from(self.step))
    }

    /// The offset of the register that holds entry `index`, and the entry's lowest bit.
    pub fn locate(&self, index: u16) -> (u16, u16) {
        let lanes = u16::from(self.lanes).max(1);
        (self.place.offset(index / lanes), index % lanes * u16::from(self.step) % 64)
    }
}

/// A table of ranges. The first register of an entry is its *word*, which has a valid bit, a base
/// and a size. In range format, a second register has the end. Address bits are not shifted in
/// either.
pub struct RangeTable {
    words: Place,
    ends: Place,
    valid_bit: u8,
    size_bit: u8,
    size_mask: u8,
    lowest_address_bit: u8,
    /// The reset value of a word in r3, which fits one byte. Before r3 it is zero.
    reset_in_r3: u8,
}

/// One valid entry of a [`RangeTable`].
#[derive(Clone, Copy)]
pub struct RangeEntry {
    /// Its first register, for the fields that only some tables have.
    pub word: u64,
    /// The addresses that it matches.
    pub range: AddressRange,
}

macro_rules! range_tables {
    ($($(#[$doc:meta])* $name:ident = $block:ident::{$words:ident, $ends:ident};)+) => {$(
        $(#[$doc])*
        pub static $name: RangeTable = RangeTable::new(
            [$block::$words::valid, $block::$words::size, $block::$words::base_addr],
            <$block::$ends::Register as Register>::DEF.place,
        );
    )+};
}

range_tables! {
    /// An RN-SAM's ranges that go to one node.
    NON_HASHED = rnsam::{non_hash_mem_region_reg, non_hash_mem_region_cfg2_reg};
    /// The first range of each hashed group.
    PRIMARY = rnsam::{sys_cache_grp_region, hashed_tgt_grp_cfg2_region};
    /// The second range of each hashed group.
    SECONDARY = rnsam::{sys_cache_grp_secondary_reg, hashed_target_grp_secondary_cfg2_reg};
    /// The interrupt controller's range, which has only size format.
    GIC = rnsam::{gic_mem_region_reg, gic_mem_region_reg};
    /// A home's sub-regions 0 and 1.
    EARLY_SUBREGIONS = hnf_sam::{por_hnf_sam_memregion, por_hnf_sam_memregion_end_addr};
    /// A home's sub-regions from 2 on.
    LATE_SUBREGIONS = hnf_sam::{por_hnf_sam_nonhash_cfg1_memregion, por_hnf_sam_nonhash_cfg2_memregion};
    /// A home's ranges that stripe over memory nodes of their own, or lead to CXL memory.
    STRIPED = hnf_sam::{por_hnf_sam_htg_cfg1_memregion, por_hnf_sam_htg_cfg2_memregion};
    /// The range that a home's default memory nodes serve.
    DEFAULT_BOUND = hnf_sam::{por_hnf_sam_cfg1_def_hashed_region, por_hnf_sam_cfg2_def_hashed_region};
    /// The ranges behind a gateway, which have only size format.
    REMOTE = ccg_ra::{por_ccg_ra_sam_addr_region_reg, por_ccg_ra_sam_addr_region_reg};
}

impl RangeTable {
    const fn new<R: Register>([valid, size, base]: [Field<R>; 3], ends: Place) -> Self {
        assert!(base.shift as u32 + base.mask.count_ones() == ADDRESS_BITS as u32);
        Self {
            words: R::DEF.place,
            ends,
            valid_bit: valid.shift as u8,
            size_bit: size.shift as u8,
            size_mask: size.mask as u8,
            lowest_address_bit: base.shift as u8,
            reset_in_r3: R::DEF.reset_value(Revision::R3) as u8,
        }
    }

    /// Returns the offset of the word of entry `index`.
    pub fn word(&self, index: u16) -> u16 {
        self.words.offset(index)
    }

    /// Returns the offset of the end register of entry `index`.
    pub fn end(&self, index: u16) -> u16 {
        self.ends.offset(index)
    }

    pub fn reset_value(&self, revision: Revision) -> u64 {
        if revision == Revision::R3 { self.reset_in_r3.into() } else { 0 }
    }

    /// The bits of a word or an end that hold an address.
    pub fn address_mask(&self) -> u64 {
        (1 << ADDRESS_BITS) - (1 << (self.lowest_address_bit % 32))
    }

    /// The bits of a word that state its range.
    pub fn word_mask(&self) -> u64 {
        self.word_with(self.address_mask(), self.size_mask)
    }

    fn word_with(&self, base: u64, size: u8) -> u64 {
        base | 1 << (self.valid_bit % 64) | u64::from(size) << (self.size_bit % 64)
    }

    /// The word and the end for a range that [fits](Format::fit).
    pub fn encode(&self, format: Format, range: AddressRange) -> (u64, u64) {
        let (size, last) = format.size_and_end(range);
        (self.word_with(range.base, size), last)
    }

    /// Reads entry `index`, if it is valid. `read` returns the node's register at an offset.
    pub fn read(
        &self,
        read: &dyn Fn(u16) -> u64,
        format: Format,
        index: u16,
    ) -> Option<RangeEntry> {
        let word = read(self.word(index));
        if word >> (self.valid_bit % 64) & 1 == 0 {
            return None;
        }
        let size = (word >> (self.size_bit % 64)) as u8 & self.size_mask;
        let last = if format.has_ends() { read(self.end(index)) } else { 0 };
        let addresses = self.address_mask();
        Some(RangeEntry { word, range: format.decode(word & addresses, size, last & addresses) })
    }
}

/// One entry's place in a [`RangeTable`] of one node, whether or not the entry is valid.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub table: &'static RangeTable,
    pub format: Format,
    pub index: u16,
    pub read: &'a dyn Fn(u16) -> u64,
}

impl Slot<'_> {
    /// The offset of its word.
    pub fn offset(&self) -> u16 {
        self.table.word(self.index)
    }

    /// Reads the entry, if it is valid.
    pub fn entry(&self) -> Option<RangeEntry> {
        self.table.read(self.read, self.format, self.index)
    }

    /// The addresses that it matches, if it is valid.
    pub fn range(&self) -> Option<AddressRange> {
        self.entry().map(|entry| entry.range)
    }

    /// Its end register, or zero in a table that has none.
    pub fn end(&self) -> u64 {
        let offset = self.table.end(self.index);
        if offset == self.offset() { 0 } else { (self.read)(offset) }
    }
}
