//! The note by which a call that is cut off tells the next call what it was changing.
//!
//! Tables change only while every RN-SAM is stalled. The first RN-SAM is the first to be stalled
//! and the last to be released. In between it holds the note, in bits 31:16 of its compare mask,
//! and those bits are all ones again before the release.
//!
//! The mask suits this for three reasons. Every build has it, those bits change in one write even
//! on a 32-bit processor, and a stalled RN-SAM is assumed to compare no address.

use crate::driver::error::Setting;
use crate::hw::regs::Field;
use crate::hw::regs::rnsam::rnsam_region_cmp_addr_mask_reg as compare_mask;

/// The bits of the compare mask that hold the note.
pub const NOTE: Field<compare_mask::Register> = Field::new(NO_NOTE, compare_mask::addr_mask.shift);

/// What those bits hold while there is no note.
pub const NO_NOTE: u64 = 0xffff;

/// A set of the *parts* of a bring-up. A part is a table, or a group of tables, that a call either
/// replaces whole or leaves alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts(u8);

impl Parts {
    pub const NONE: Self = Self(0);
    pub const DRAM: Self = Self(1 << 0);
    pub const IO: Self = Self(1 << 1);
    pub const GIC: Self = Self(1 << 2);
    pub const MEMORY: Self = Self(1 << 3);
    pub const SUBREGIONS: Self = Self(1 << 4);
    /// The ranges behind the gateways, in the RN-SAMs.
    pub const REMOTE_RANGES: Self = Self(1 << 5);
    /// All that links need: the remote ranges, the gateways' own tables, and the homes' entries for
    /// remote RN-Fs.
    pub const GATEWAYS: Self = Self(1 << 5 | 1 << 6);
    /// The homes' regions of CXL memory, and the tables of the gateways that serve it.
    pub const CXL: Self = Self(1 << 7);

    /// The setting that names each part, by its bit.
    const SETTINGS: [Setting; 8] = [
        Setting::Dram,
        Setting::Io,
        Setting::Gic,
        Setting::Memory,
        Setting::Subregion,
        Setting::Gateway,
        Setting::Gateway,
        Setting::Cxl,
    ];

    /// The union of the two sets.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The union of the two sets if `wanted` is true, and otherwise this set.
    pub const fn with_if(self, wanted: bool, other: Self) -> Self {
        if wanted { self.with(other) } else { self }
    }

    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The setting for the first of these parts that `named` lacks.
    pub fn first_not_in(self, named: Self) -> Option<Setting> {
        let missing = self.0 & !named.0;
        Self::SETTINGS.get(missing.trailing_zeros() as usize).copied()
    }
}

/// What a call is changing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// The call is replacing these `parts`. `unused` says that the maps have never been in use, so
    /// the next call has no memory to protect.
    Tables { parts: Parts, unused: bool },
    /// The call is changing the I/O range in one slot. If the range is not just being `resized`, it
    /// is being added or removed, and the next call takes the slot to be empty.
    Slot { slot: u8, resized: bool },
}

/// An encoded note has its kind in these two bits. They are never equal, so no note looks like a
/// mask of all ones or all zeros. The low byte holds the parts or the slot.
const KIND: u64 = 0xc000;
const TABLES: u64 = 0x4000;
const SLOT: u64 = 0x8000;
/// The bit that holds `unused` or `resized`.
const FLAG: u64 = 0x100;

impl Note {
    /// The parts that it leaves half written, if its call is cut off.
    pub const fn parts(self) -> Parts {
        match self {
            Self::Tables { parts, .. } => parts,
            Self::Slot { .. } => Parts::IO,
        }
    }

    pub const fn encode(self) -> u64 {
        let (kind, detail, flag) = match self {
            Self::Tables { parts, unused } => (TABLES, parts.0, unused),
            Self::Slot { slot, resized } => (SLOT, slot, resized),
        };
        kind | detail as u64 | if flag { FLAG } else { 0 }
    }

    /// The note that these bits of the compare mask hold, if they hold one.
    pub const fn decode(bits: u64) -> Option<Self> {
        let (detail, flag) = (bits as u8, bits & FLAG != 0);
        match bits & KIND {
            TABLES => Some(Self::Tables { parts: Parts(detail), unused: flag }),
            SLOT => Some(Self::Slot { slot: detail, resized: flag }),
            _ => None,
        }
    }
}
