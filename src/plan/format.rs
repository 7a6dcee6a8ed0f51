//! The bytes of a plan. Numbers are little-endian, and a *position* counts bytes from the start.
//!
//! | Position | Holds |
//! |---|---|
//! | 0 | [`MAGIC`] and [`VERSION`] |
//! | 4 | A 32-bit checksum of everything after it |
//! | 8 | A list with the position of each variant's index |
//!
//! A *list* is a count and then that many entries, all of 16 bits. A variant's *index* is an array of
//! 16-bit entries: first the [`Fact`]s, and then the position of each [`Part`]. Where variants have
//! something in common, their indexes give the same position for it.

use super::error::Cause;
use crate::driver::engine::Timeout;

pub const MAGIC: [u8; 3] = *b"CMN";
pub const VERSION: u8 = 1;
pub const VARIANTS_AT: u16 = 8;

/// The entries at the start of a variant's index, by their place in it.
#[derive(Clone, Copy)]
pub enum Fact {
    /// How many nodes discovery must find.
    NodeCount = 0,
    /// The digest of those nodes and of the crosspoints' ports. It takes two entries.
    TopologyDigest = 1,
    /// The digest of the child pointers, in two entries. It is 0 if the nodes may lie anywhere.
    OffsetsDigest = 3,
    /// The position of the keys of the exceptions (see `nodes.rs`), in 16 bits each. A 0 ends them.
    Exceptions = 5,
    /// How many gateways have a [`Part::Handshake`] and a [`Part::RemoteRange`].
    GatewayCount,
    /// The position of the four numbers of [`Sizes`], or 0 if the DRAM size is fixed.
    DramSizes,
    /// The position of the legend, from which the host names the nodes. The executor never reads it.
    Legend,
}

/// A list of steps with one purpose. A *test* is a part that is only ever compared with the mesh.
///
/// The *note* is the record that the driver and the executor keep in the first RN-SAM while they
/// change tables. It tells the next call what a call that was cut off has left half written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Tests the revision, the build parameters and the settings that the plan rests on.
    Premises = Fact::Legend as isize + 1,
    /// Tests that a Secure register reads as zero, as it does to a Non-secure caller.
    NonSecure,
    /// Tests that the tables are as reset left them.
    Fresh,
    /// Tests that no requester has been released with a map yet.
    Unused,
    /// Tests that a call was cut off, and that this plan replaces every table that the note names.
    CanFinish,
    /// Tests that no call has left a note, or left the requesters stalled.
    NotCutOff,
    /// Tests that writing `IoRanges` would take no remote range away.
    NoRemoteRanges,
    /// Tests that no link and no CXL memory is using the gateways' tables.
    LinksDown,
    /// Sets the homes' power policy, and awaits it.
    Power,
    /// Leaves the note in a mesh whose requesters have never been released with a map.
    BeginFirstMap,
    /// Stalls the requesters of a mesh that is in use, and leaves the note.
    Stall,
    /// Writes the tables that decide where DRAM goes.
    DramMap,
    /// Writes the I/O ranges that lie outside DRAM, and empties the spare slots.
    IoRanges,
    /// Writes the gateways' tables, and what the homes know of other chips.
    GatewayTables,
    /// Clears the note of `BeginFirstMap`, and releases the requesters if they have a map.
    EndFirstMap,
    /// Clears the note of `Stall`, and releases the requesters.
    Release,
    /// Writes the settings for DVM, CBusy, MPAM and single fields.
    Tuning,
    /// Brings one link up. The index has a `Handshake` and a `RemoteRange` for each gateway in turn.
    Handshake,
    /// Turns on the ranges behind one link.
    RemoteRange,
}

impl Part {
    /// Its place in the index, which is also its number in errors and listings. `gateway` is 0,
    /// except for the two parts that each gateway has.
    pub const fn number(self, gateway: usize) -> usize {
        self as usize + 2 * gateway
    }
}

/// A compiled bring-up, with the choices of how it is to run.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'a> {
    bytes: &'a [u8],
    variant: u16,
    pub(super) dram_size: DramSize,
    /// What the DRAM size adds to the value of each step that follows it.
    pub(super) dram_addend: u64,
    pub(super) timeout: Timeout,
}

/// Whether the caller has given a DRAM size, and whether the compiler checked the variant with it.
#[derive(Clone, Copy, Debug)]
pub enum DramSize {
    NotGiven,
    Checked,
    Unchecked,
}

impl<'a> Plan<'a> {
    /// The first variant of the plan in `bytes`. The bytes are checked when the plan runs.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            variant: 0,
            dram_size: DramSize::NotGiven,
            dram_addend: 0,
            timeout: Timeout::DEFAULT,
        }
    }

    /// Chooses a variant, counted from 0. Call it before [`Plan::with_dram_size`]: the plan refuses
    /// a size that was given for another variant.
    #[must_use]
    pub const fn variant(self, variant: u16) -> Self {
        let dram_size = match self.dram_size {
            DramSize::NotGiven => DramSize::NotGiven,
            _ => DramSize::Unchecked,
        };
        Self { variant, dram_size, ..self }
    }

    /// Bounds the wait for the homes' power, and the wait for the links. The default is
    /// [`Timeout::DEFAULT`].
    #[must_use]
    pub const fn with_timeout(self, timeout: Timeout) -> Self {
        Self { timeout, ..self }
    }

    /// Gives the DRAM size in bytes, to a variant that has it as a parameter. The plan refuses to
    /// run with a size that the compiler did not check.
    #[must_use]
    pub fn with_dram_size(self, size: u64) -> Self {
        let (dram_size, dram_addend) = match self.dram_sizes() {
            Some(sizes) if sizes.contains(size) => (DramSize::Checked, sizes.addend(size)),
            _ => (DramSize::Unchecked, 0),
        };
        Self { dram_size, dram_addend, ..self }
    }

    /// How many entries the storage needs for the chosen variant.
    pub fn nodes(&self) -> usize {
        self.fact(Fact::NodeCount).into()
    }

    /// Refuses bytes that are not a whole plan in this format, or that lack the variant.
    pub(super) fn check_bytes(&self) -> Result<(), Cause> {
        let Some((&[a, b, c, version, stated @ ..], rest)) = self.bytes.split_first_chunk::<8>()
        else {
            return Err(Cause::Damaged);
        };
        if [a, b, c] == MAGIC && version != VERSION {
            Err(Cause::OtherVersion)
        } else if [a, b, c] != MAGIC || u32::from_le_bytes(stated) != checksum(rest) {
            Err(Cause::Damaged)
        } else if self.variant >= self.variant_count() {
            Err(Cause::NoSuchVariant)
        } else {
            Ok(())
        }
    }

    pub(super) fn variant_count(&self) -> u16 {
        self.array_item(VARIANTS_AT, 0)
    }

    #[inline(always)]
    pub(super) fn fact(&self, fact: Fact) -> u16 {
        self.index_entry(fact as usize)
    }

    /// One of the two facts that have 32 bits.
    pub(super) fn digest(&self, fact: Fact) -> u32 {
        u32::from(self.index_entry(fact as usize + 1)) << 16 | u32::from(self.fact(fact))
    }

    pub(super) fn is_exception(&self, key: u16) -> bool {
        let start = self.fact(Fact::Exceptions);
        let keys = (0..usize::MAX).map(|n| self.array_item(start, n));
        keys.take_while(|&it| it != 0).any(|it| it == key)
    }

    /// The sizes that the chosen variant takes, if its DRAM size is a parameter.
    pub(super) fn dram_sizes(&self) -> Option<Sizes> {
        let at = Some(self.fact(Fact::DramSizes)).filter(|&at| at != 0)?;
        let number = |n: usize| {
            (0..4).rfold(0, |it, piece| it << 16 | u64::from(self.array_item(at, 4 * n + piece)))
        };
        Some(Sizes { least: number(0), most: number(1), step: number(2), per_doubling: number(3) })
    }

    /// Entry `n` of the chosen variant's index.
    pub(super) fn index_entry(&self, n: usize) -> u16 {
        self.array_item(self.array_item(VARIANTS_AT, 1 + usize::from(self.variant)), n)
    }

    /// Item `n` of the array of 16-bit numbers that starts at `position`.
    pub(super) fn array_item(&self, position: u16, n: usize) -> u16 {
        let at = usize::from(position) + 2 * n;
        u16::from_le_bytes([self.byte(at), self.byte(at + 1)])
    }

    /// Past the end of the plan every byte reads as zero, which ends any part or array of keys.
    pub(super) fn byte(&self, position: usize) -> u8 {
        self.bytes.get(position).copied().unwrap_or(0)
    }
}

/// The DRAM sizes that a variant was checked for.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub least: u64,
    pub most: u64,
    /// A power of two by which the sizes go up, or 0 if each is twice the one before.
    pub step: u64,
    /// For a table in size format, what each doubling of the size adds to a register. It is 0 for a
    /// table in range format, whose end address goes up by as much as the size does.
    pub per_doubling: u64,
}

impl Sizes {
    pub fn contains(&self, size: u64) -> bool {
        (self.least..=self.most).contains(&size)
            && match self.step {
                0 => size.is_power_of_two(),
                step => (size - self.least) & (step - 1) == 0,
            }
    }

    /// What `size` adds to the value that a register has for the least size.
    pub fn addend(&self, size: u64) -> u64 {
        let doublings = self.least.leading_zeros().wrapping_sub(size.leading_zeros());
        match self.per_doubling {
            0 => size.wrapping_sub(self.least),
            each => each.wrapping_mul(doublings.into()),
        }
    }
}

/// The checksum for a plan that has these `bytes` after its first eight.
pub fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(1, |hash, &byte| mix(hash, byte.into()))
}

/// Adds a word to a hash. Each operation can be undone, so one changed word always shows.
pub fn mix(hash: u32, word: u32) -> u32 {
    (hash ^ word).wrapping_mul(0x9e37_79b1).rotate_left(13)
}
