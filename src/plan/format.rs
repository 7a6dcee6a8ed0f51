//! The bytes of a plan. Numbers are little-endian, and a *position* counts bytes from the start.
//!
//! | Position | Holds |
//! |---|---|
//! | 0 | [`MAGIC`] and [`VERSION`] |
//! | 4 | A checksum of everything after it, in 32 bits |
//! | 8 | A list with the position of each variant's index |
//!
//! A *list* is a count and then that many entries, all of 16 bits. An *index* has a 16-bit entry
//! for each [`Fact`], and then the position of each [`Part`]. Variants share what they have in common.

use super::error::Cause;
use crate::driver::engine::Timeout;

pub const MAGIC: [u8; 3] = *b"CMN";
pub const VERSION: u8 = 1;
pub const VARIANTS_AT: u16 = 8;

/// What a variant's index says of it.
#[derive(Clone, Copy)]
pub enum Fact {
    /// How many nodes the mesh has.
    Nodes,
    /// The digest of its topology, in two halves.
    DigestLow,
    DigestHigh,
    /// The position of the exceptions of `nodes.rs`, in 16 bits each, which end with a 0.
    Exceptions,
    /// How many gateways have a `Handshake` and a `Range`.
    Gateways,
    /// The position of the four numbers of [`Sizes`], or 0 if the DRAM size is no parameter.
    DramSizes,
    /// The position of a list that says what this chip is, and after it that of a list that says
    /// what its nodes are. Only a listing needs them.
    Legend,
}

/// A run of steps with one purpose. A *test* is only ever compared with the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// A test of the revision, the build parameters and the settings that the plan rests on.
    Premises = Fact::Legend as isize + 1,
    /// A test that Secure registers read as zero, as they do to a Non-secure caller.
    Denied,
    /// A test that the tables are as reset left them.
    Blank,
    /// A test that no requester has used the maps yet.
    Unused,
    /// A test that a call was cut off, and that it was changing only tables which this plan has.
    Interrupted,
    /// A test that no call is holding the requesters stalled.
    Running,
    /// A test that the plan's `Io` would take no remote range away.
    NoRemoteRanges,
    /// A test that no link is using the gateways' tables.
    LinksDown,
    /// Sets the homes' power, and awaits it.
    Power,
    /// Leaves a note that maps which were never used are being written.
    Begin,
    /// Stalls the requesters, and leaves a note that maps in use are being written.
    Stall,
    /// The tables that decide where DRAM goes.
    Map,
    /// The I/O ranges that lie outside DRAM, and the empty slots.
    Io,
    /// The gateways' tables, and what the homes know of other chips.
    Gateways,
    /// Undoes `Begin`, and releases the requesters if they have a map.
    End,
    /// Undoes `Stall`.
    Release,
    /// DVM, CBusy and MPAM.
    Tuning,
    /// Brings a link up. The index has this and the next for each gateway in turn.
    Handshake,
    /// Turns on the range behind that link.
    Range,
}

impl Part {
    /// Its place in the index. `gateway` is 0, except for the two parts that each gateway has.
    pub const fn entry(self, gateway: usize) -> usize {
        self as usize + 2 * gateway
    }
}

/// A compiled bring-up, and how it is to run.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'a> {
    bytes: &'a [u8],
    variant: u16,
    pub(super) dram_size: DramSize,
    /// What that size adds to each value that depends on it.
    pub(super) dram_addend: u64,
    pub(super) timeout: Timeout,
}

/// What the caller has said of the DRAM size.
#[derive(Clone, Copy, Debug)]
pub enum DramSize {
    Unsaid,
    Checked,
    /// The compiler did not check the size that was given.
    Unchecked,
}

impl<'a> Plan<'a> {
    /// The first variant of the plan in `bytes`. They are checked when it runs.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            variant: 0,
            dram_size: DramSize::Unsaid,
            dram_addend: 0,
            timeout: Timeout::DEFAULT,
        }
    }

    /// Chooses a variant, counted from 0. Any DRAM size has to be given after this.
    #[must_use]
    pub const fn variant(self, variant: u16) -> Self {
        Self { variant, dram_size: DramSize::Unsaid, ..self }
    }

    /// Bounds each wait. Without this, [`Timeout::DEFAULT`] does.
    #[must_use]
    pub const fn with_timeout(self, timeout: Timeout) -> Self {
        Self { timeout, ..self }
    }

    /// Gives the DRAM size, to a variant that has it as a parameter. The plan will refuse one
    /// that the compiler did not check.
    #[must_use]
    pub fn with_dram_size(self, size: u64) -> Self {
        let (dram_size, dram_addend) = match self.dram_sizes() {
            Some(sizes) if sizes.contains(size) => (DramSize::Checked, sizes.addend(size)),
            _ => (DramSize::Unchecked, 0),
        };
        Self { dram_size, dram_addend, ..self }
    }

    /// How many entries the storage needs.
    pub fn nodes(&self) -> usize {
        self.fact(Fact::Nodes).into()
    }

    /// Refuses bytes that are not a whole plan in this format, or that lack the variant.
    pub(super) fn check(&self) -> Result<(), Cause> {
        let Some((&[a, b, c, version, stated @ ..], rest)) = self.bytes.split_first_chunk::<8>()
        else {
            return Err(Cause::Damaged);
        };
        if [a, b, c] == MAGIC && version != VERSION {
            Err(Cause::OtherVersion)
        } else if [a, b, c] != MAGIC || u32::from_le_bytes(stated) != checksum(rest) {
            Err(Cause::Damaged)
        } else if self.variant >= self.variants() {
            Err(Cause::NoSuchVariant)
        } else {
            Ok(())
        }
    }

    pub(super) fn variants(&self) -> u16 {
        self.entry(VARIANTS_AT, 0)
    }

    pub(super) fn fact(&self, fact: Fact) -> u16 {
        self.in_index(fact as usize)
    }

    pub(super) fn digest(&self) -> u32 {
        u32::from(self.fact(Fact::DigestHigh)) << 16 | u32::from(self.fact(Fact::DigestLow))
    }

    pub(super) fn is_exception(&self, key: u16) -> bool {
        let list = self.fact(Fact::Exceptions);
        (0..usize::MAX).map(|n| self.entry(list, n)).take_while(|&it| it != 0).any(|it| it == key)
    }

    pub(super) fn dram_sizes(&self) -> Option<Sizes> {
        let at = Some(self.fact(Fact::DramSizes)).filter(|&at| at != 0)?;
        let number = |n: usize| {
            (0..4).rfold(0, |it, half| it << 16 | u64::from(self.entry(at, 4 * n + half)))
        };
        Some(Sizes { least: number(0), most: number(1), step: number(2), unit: number(3) })
    }

    pub(super) fn in_index(&self, n: usize) -> u16 {
        self.entry(self.entry(VARIANTS_AT, 1 + usize::from(self.variant)), n)
    }

    /// The `n`th 16-bit number from `position` on.
    pub(super) fn entry(&self, position: u16, n: usize) -> u16 {
        let at = usize::from(position) + 2 * n;
        u16::from_le_bytes([self.byte(at), self.byte(at + 1)])
    }

    /// Past the end of the plan every byte is zero, which ends any part.
    pub(super) fn byte(&self, position: usize) -> u8 {
        self.bytes.get(position).copied().unwrap_or(0)
    }
}

/// The DRAM sizes that a variant was checked for.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub least: u64,
    pub most: u64,
    /// A power of two by which they go up, or 0 if each is twice the one before.
    pub step: u64,
    /// What each doubling adds to a register, or 0 if the register goes up by the size itself.
    pub unit: u64,
}

impl Sizes {
    pub fn contains(&self, size: u64) -> bool {
        (self.least..=self.most).contains(&size)
            && match self.step {
                0 => size.is_power_of_two(),
                step => (size - self.least) & (step - 1) == 0,
            }
    }

    /// What `size` adds to the value that a register has for the least.
    pub fn addend(&self, size: u64) -> u64 {
        let doublings = self.least.leading_zeros().wrapping_sub(size.leading_zeros());
        match self.unit {
            0 => size.wrapping_sub(self.least),
            unit => unit.wrapping_mul(doublings.into()),
        }
    }
}

/// The checksum of the bytes that follow it.
pub fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(1, |hash, &byte| mix(hash, byte.into()))
}

/// Adds a word to a hash. Each operation can be undone, so one changed word always shows.
pub fn mix(hash: u32, word: u32) -> u32 {
    (hash ^ word).wrapping_mul(0x9e37_79b1).rotate_left(13)
}
