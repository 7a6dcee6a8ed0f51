//! The address map's settings.

use core::mem::MaybeUninit;

use cmn700::sam::{AddressMap, Dram, Hash, Io, Memory, Properties, Stripe, Subregion, Target};
use cmn700::{AddressRange, NodeId};

use crate::calls::power::cmn700_power;
use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{cmn700_homes, cmn700_list, cmn700_optional, either, flag, unless_zero};

/// A range of addresses.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cmn700_range {
    pub base: u64,
    pub size: u64,
}

/// The hash by which an address chooses its home.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_hash {
    CMN700_HASH_POWER_OF_TWO = 2,
    CMN700_HASH_NON_POWER_OF_TWO,
}

/// A range of DRAM, whose cache lines are spread over homes by a hash of the address.
#[repr(C)]
pub struct cmn700_dram {
    pub base: u64,
    pub size: u64,
    /// A second range that is hashed over the same homes. Leave it out for none.
    pub secondary: cmn700_range,
    /// The homes that share the range. By default all do.
    pub homes: cmn700_homes,
    /// Whether one table entry stands for all the homes that share a crosspoint's port through a
    /// component aggregation layer (CAL). By default it does if the homes fill such ports.
    pub cal: cmn700_optional<bool>,
    /// By default it is the one that the number of homes needs.
    pub hash: cmn700_optional<cmn700_hash>,
    /// Set this instead of `hash` for the hierarchical hash. It is the number of clusters of homes:
    /// 2, 4, 8, 16 or 32.
    pub clusters: cmn700_optional<u8>,
}

impl cmn700_dram {
    fn get(&self) -> Result<Dram<'_>, Misuse> {
        let flat = choose!(self.hash, Name::DramHash, cmn700_hash {
            CMN700_HASH_POWER_OF_TWO => Hash::PowerOfTwo,
            CMN700_HASH_NON_POWER_OF_TWO => Hash::NonPowerOfTwo,
        });
        let hierarchical =
            self.clusters.get(Name::DramClusters)?.map(|clusters| Hash::Hierarchical { clusters });
        Ok(Dram {
            range: AddressRange::new(self.base, self.size),
            secondary: unless_zero(AddressRange::new(self.secondary.base, self.secondary.size)),
            homes: self.homes.get()?,
            cal: self.cal.get(Name::DramCal)?,
            hash: either(flat, hierarchical, Name::HashAndClusters)?,
        })
    }
}

/// A range of peripherals.
#[repr(C)]
pub struct cmn700_io {
    pub base: u64,
    pub size: u64,
    /// The node ID of the I/O home that serves the range: an HN-I, HN-P, HN-D, HN-T or HN-V.
    pub target: u16,
}

impl cmn700_io {
    pub fn get(&self) -> Io {
        Io::new(self.base, self.size, NodeId(self.target))
    }

    pub fn from(Io { range, target }: Io) -> Self {
        Self { base: range.base, size: range.size, target: target.0 }
    }
}

/// What the homes need to know about a memory node. Combine the flags with `|`.
#[repr(u16)]
pub enum cmn700_property {
    /// Its data is 128 bits wide, not 256.
    CMN700_MEMORY_NARROW = 0x001,
    /// Cache maintenance is passed on to it.
    CMN700_MEMORY_FORWARD_MAINTENANCE = 0x002,
    /// Persistent cache maintenance is withheld from it.
    CMN700_MEMORY_WITHHOLD_PERSISTENCE = 0x004,
    /// PersistSep is sent to it as Persist.
    CMN700_MEMORY_PLAIN_PERSISTENCE = 0x008,
    /// It speaks issue C of CHI.
    CMN700_MEMORY_CHI_C = 0x010,
    /// It never interleaves the data of two reads.
    CMN700_MEMORY_ORDERED_DATA = 0x020,
    /// It speaks issue E of CHI.
    CMN700_MEMORY_CHI_E = 0x040,
    /// Its CBusy is judged in group 1, not group 0.
    CMN700_MEMORY_SECOND_GROUP = 0x080,
    /// It takes no metadata.
    CMN700_MEMORY_NO_METADATA = 0x100,
}

/// A memory node: an SN-F, SBSX or MTSX.
#[repr(C)]
pub struct cmn700_target {
    /// The node ID.
    pub id: u16,
    /// Flags of cmn700_property, which replace all those that the homes hold for this memory.
    pub properties: cmn700_optional<u16>,
}

impl cmn700_target {
    fn get(&self) -> Result<Target, Misuse> {
        let properties = self.properties.get(Name::Properties)?.map(properties).transpose()?;
        Ok(Target { id: NodeId(self.id), properties })
    }
}

/// Converts flags of `cmn700_property`, and refuses any other bit.
pub fn properties(flags: u16) -> Result<Properties, Misuse> {
    use cmn700_property::*;
    let mut rest = flags;
    let mut take = |property| {
        let bit = property as u16;
        rest &= !bit;
        flags & bit != 0
    };
    let properties = Properties {
        narrow: take(CMN700_MEMORY_NARROW),
        forward_maintenance: take(CMN700_MEMORY_FORWARD_MAINTENANCE),
        withhold_persistence: take(CMN700_MEMORY_WITHHOLD_PERSISTENCE),
        plain_persistence: take(CMN700_MEMORY_PLAIN_PERSISTENCE),
        chi_c: take(CMN700_MEMORY_CHI_C),
        ordered_data: take(CMN700_MEMORY_ORDERED_DATA),
        chi_e: take(CMN700_MEMORY_CHI_E),
        second_group: take(CMN700_MEMORY_SECOND_GROUP),
        no_metadata: take(CMN700_MEMORY_NO_METADATA),
    };
    if rest == 0 { Ok(properties) } else { Err(Misuse::BadValue(Name::Properties, flags.into())) }
}

/// A stripe: some homes, and the memory nodes over which each of those homes spreads its misses.
#[repr(C)]
pub struct cmn700_stripe {
    /// The homes that use this stripe. By default all do.
    pub homes: cmn700_homes,
    /// The memory nodes. There can be 1, 2, 3, 4, 5, 6 or 8.
    pub targets: cmn700_list<cmn700_target>,
    /// The numbers of the high address bits that tell the blocks of DRAM apart. Give two for 3
    /// targets, three for 5 or 6, and otherwise none.
    pub top_bits: [u8; 3],
    /// Whether the last of `top_bits` is inverted.
    pub invert: MaybeUninit<bool>,
    /// How far up the low address bits of the hash are moved, from 0 to 5.
    pub shift: u8,
}

impl cmn700_stripe {
    fn get<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<Stripe<'s>, Misuse> {
        let mut top_bits = &self.top_bits[..];
        while let [rest @ .., 0] = top_bits {
            top_bits = rest;
        }
        Ok(Stripe {
            homes: self.homes.get()?,
            targets: targets(&self.targets, Name::StripeTargets, scratch)?.unwrap_or_default(),
            top_bits,
            invert: flag(self.invert),
            shift: self.shift,
        })
    }
}

fn targets<'s>(
    list: &'s cmn700_list<cmn700_target>,
    name: Name,
    scratch: &mut Scratch<'s>,
) -> Result<Option<&'s [Target]>, Misuse> {
    scratch.table(list, name, |target, _| target.get())
}

/// A part of DRAM that every home sends to one memory node instead of its usual one, such as
/// on-chip RAM.
#[repr(C)]
pub struct cmn700_subregion {
    pub base: u64,
    pub size: u64,
    pub target: cmn700_target,
}

/// The address map. A list that is left out keeps that table of the mesh as it is. Any other list
/// replaces the whole table, so an empty one empties it.
#[repr(C)]
pub struct cmn700_map {
    /// This is added to the base of every range here, so that identical chips can share the lists.
    pub offset: u64,
    pub dram: cmn700_list<cmn700_dram>,
    /// An I/O range wins over a DRAM range, and so may lie inside one.
    pub io: cmn700_list<cmn700_io>,
    /// The interrupt controller's range, of 64 to 512 KiB. The list has one item, or none to remove
    /// it.
    pub gic: cmn700_list<cmn700_io>,
    /// The memory node of each home, in the order of the homes' logical IDs. A shorter list whose
    /// length divides the number of homes is spread evenly over them.
    pub memory_targets: cmn700_list<cmn700_target>,
    /// Give these instead of `memory_targets`. Each home must be in exactly one stripe.
    pub stripes: cmn700_list<cmn700_stripe>,
    pub subregions: cmn700_list<cmn700_subregion>,
    /// The homes' power policy. If the map has a `dram` range, the default is the full cache with
    /// dynamic retention.
    pub power: cmn700_power,
}

impl cmn700_map {
    pub fn get<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AddressMap<'s>, Misuse> {
        let spread =
            targets(&self.memory_targets, Name::MemoryTargets, scratch)?.map(Memory::Spread);
        let striped =
            scratch.table(&self.stripes, Name::Stripes, cmn700_stripe::get)?.map(Memory::Striped);
        let gic = match self.gic.named(Name::Gic)? {
            Some(several @ [_, _, ..]) => {
                return Err(Misuse::BadCount(Name::Gic, several.len() as u32));
            }
            gic => gic.map(|list| list.first().map(cmn700_io::get)),
        };
        let subregion = |it: &cmn700_subregion, _: &mut _| {
            Ok(Subregion { range: AddressRange::new(it.base, it.size), target: it.target.get()? })
        };
        Ok(AddressMap {
            offset: self.offset,
            dram: scratch.table(&self.dram, Name::Dram, |dram, _| dram.get())?,
            io: scratch.table(&self.io, Name::Io, |io, _| Ok(io.get()))?,
            gic,
            memory: either(spread, striped, Name::MemoryTargetsAndStripes)?,
            subregions: scratch.table(&self.subregions, Name::Subregions, subregion)?,
            power: self.power.get()?,
        })
    }
}
