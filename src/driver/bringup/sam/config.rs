//! The address map's settings.

use crate::driver::bringup::power::Power;
use crate::driver::engine::Homes;
use crate::hw::mesh::NodeId;
use crate::hw::range::AddressRange;
use crate::hw::rules::Computed;
use crate::hw::rules::Ranges;

/// The address map section of a configuration.
///
/// A table that is named replaces the old one whole, and `None` keeps it.
///
/// ```
/// use cmn700::NodeId;
/// use cmn700::sam::{AddressMap, Dram, Io, Memory, Target};
///
/// const MAP: AddressMap = AddressMap {
///     dram: Some(&[Dram::new(0x8000_0000, 0x8000_0000)]),
///     io: Some(&[Io::new(0x1000_0000, 0x1000_0000, NodeId(0x104))]),
///     memory: Some(Memory::Spread(&[Target::new(0x40), Target::new(0x80)])),
///     ..AddressMap::KEEP
/// };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct AddressMap<'a> {
    /// This is added to the base of every range here, so that identical chips can share one map.
    pub offset: u64,
    /// The ranges of DRAM. Each is hashed over its own group of homes.
    pub dram: Option<&'a [Dram<'a>]>,
    /// The ranges that go to one I/O home each. They take priority over DRAM, so they may lie
    /// inside it.
    pub io: Option<&'a [Io]>,
    /// The interrupt controller's range: 64 KiB to 512 KiB, aligned to its size. `Some(None)`
    /// removes it.
    pub gic: Option<Option<Io>>,
    /// Where the homes send what misses their caches.
    pub memory: Option<Memory<'a>>,
    /// The ranges that every home sends to another memory node than its usual one.
    pub subregions: Option<&'a [Subregion]>,
    /// The homes' power policy. If this is `None` and `dram` has a range, it is [`Power::FULL`].
    pub power: Option<Power>,
}

impl AddressMap<'_> {
    /// A map that names nothing. End a struct literal with `..AddressMap::KEEP` to keep the rest.
    pub const KEEP: Self = Self {
        offset: 0,
        dram: None,
        io: None,
        gic: None,
        memory: None,
        subregions: None,
        power: None,
    };

    /// Moves one of the map's ranges up by its offset, to where the range lies on this chip.
    pub(super) fn placed(&self, range: Option<&AddressRange>) -> Option<AddressRange> {
        range.map(|range| range.moved_up(self.offset))
    }

    /// The DRAM ranges, with the offset added. Entry `2 * n` is the range of group `n`, and entry
    /// `2 * n + 1` is its secondary range.
    pub(crate) fn hashed_ranges(&self) -> impl Ranges {
        let groups = self.dram.unwrap_or_default();
        Computed(2 * groups.len(), move |index| {
            let dram: &Dram = groups.get(index / 2)?;
            self.placed(if index % 2 == 1 { dram.secondary.as_ref() } else { Some(&dram.range) })
        })
    }

    /// The ranges of `list`, which is the map's `io` or `gic`, with the offset added.
    pub(super) fn io_ranges(&self, list: &[Io]) -> impl Ranges {
        Computed(list.len(), move |index| self.placed(list.get(index).map(|io: &Io| &io.range)))
    }

    /// The interrupt controller's range as a list: empty if there is none, or if it is not named.
    pub(super) fn gic_list(&self) -> &[Io] {
        self.gic.as_ref().map_or(&[], Option::as_slice)
    }
}

/// A range that is hashed over coherent homes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Dram<'a> {
    /// The addresses.
    pub range: AddressRange,
    /// A second range that is hashed over the same homes.
    pub secondary: Option<AddressRange>,
    /// The homes. They enter the member table in the order of a list, or else by logical ID.
    pub homes: Homes<'a>,
    /// Whether one entry of the member table stands for all the homes on a CAL port. If this is
    /// `None`, it does whenever the homes fill whole CAL2 ports or whole CAL4 ports.
    pub cal: Option<bool>,
    /// The hash. If this is `None`, the number of table entries decides: the power-of-two hash
    /// where that number allows it, and the non-power-of-two hash otherwise.
    pub hash: Option<Hash>,
}

impl Dram<'_> {
    /// `size` bytes from `base`, over all homes.
    pub const fn new(base: u64, size: u64) -> Self {
        Self {
            range: AddressRange::new(base, size),
            secondary: None,
            homes: Homes::All,
            cal: None,
            hash: None,
        }
    }
}

/// How an address picks a home.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Hash {
    /// The address picks one of a power of two of table entries.
    PowerOfTwo,
    /// The address picks one of any number of table entries.
    NonPowerOfTwo,
    /// The address picks a cluster, and then an entry in it. The entries fill the clusters in
    /// order.
    Hierarchical {
        /// 2, 4, 8, 16 or 32. Each cluster must get the same number of entries, and at most 32.
        clusters: u8,
    },
}

/// A range that goes to one I/O home.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Io {
    /// The addresses.
    pub range: AddressRange,
    /// An HN-I, HN-P, HN-D, HN-T or HN-V.
    pub target: NodeId,
}

impl Io {
    /// `size` bytes from `base`, to `target`.
    pub const fn new(base: u64, size: u64, target: NodeId) -> Self {
        Self { range: AddressRange::new(base, size), target }
    }
}

/// Where the homes send what misses their caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Memory<'a> {
    /// One memory node for each home, by logical ID. A shorter list is spread evenly: 8 entries
    /// over 32 homes give the first to homes 0 to 3. Harvested homes keep their places in it,
    /// and the list is refused if that leaves its nodes with unequal shares.
    Spread(&'a [Target]),
    /// Each home stripes over several memory nodes. Every home must be in exactly one stripe.
    Striped(&'a [Stripe<'a>]),
}

/// A memory node: an SN-F, SBSX or MTSX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Target {
    /// Its node ID.
    pub id: NodeId,
    /// What the homes are told about it. `None` keeps what they hold.
    pub properties: Option<Properties>,
}

impl Target {
    /// The node with this ID, with its properties left alone.
    pub const fn new(id: u16) -> Self {
        Self { id: NodeId(id), properties: None }
    }
}

/// What a home needs to know about a memory node. Each field describes that node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Properties {
    /// Its data is 128 bits wide, not 256.
    pub narrow: bool,
    /// Cache maintenance is passed on to it.
    pub forward_maintenance: bool,
    /// Persistent cache maintenance is withheld from it.
    pub withhold_persistence: bool,
    /// It is sent CleanSharedPersist in place of CleanSharedPersistSep. This excludes
    /// `withhold_persistence`.
    pub plain_persistence: bool,
    /// It speaks CHI-C.
    pub chi_c: bool,
    /// It never interleaves the data of two reads.
    pub ordered_data: bool,
    /// It speaks CHI-E.
    pub chi_e: bool,
    /// The home counts its CBusy responses in group 1, not in group 0.
    pub second_group: bool,
    /// It takes no metadata.
    pub no_metadata: bool,
}

impl Properties {
    /// All false, as after reset.
    pub const NONE: Self = Self {
        narrow: false,
        forward_maintenance: false,
        withhold_persistence: false,
        plain_persistence: false,
        chi_c: false,
        ordered_data: false,
        chi_e: false,
        second_group: false,
        no_metadata: false,
    };
}

/// Some homes, and the memory nodes over which each of them stripes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Stripe<'a> {
    /// The homes.
    pub homes: Homes<'a>,
    /// 1, 2, 3, 4, 5, 6 or 8 different memory nodes.
    pub targets: &'a [Target],
    /// The address bits that tell the blocks of DRAM apart: rising, from 28 to 47, and each of them
    /// changing within the DRAM. Three-way striping needs two, five- and six-way three, and the
    /// others none.
    pub top_bits: &'a [u8],
    /// Inverts the last of the top bits, for a DRAM layout in which they would not otherwise tell
    /// the blocks apart.
    pub invert: bool,
    /// Three-, five- and six-way stripes also hash nine low address bits. This moves those bits up,
    /// by 0 to 5.
    pub shift: u8,
}

impl<'a> Stripe<'a> {
    /// Every home, over `targets`.
    pub const fn new(targets: &'a [Target]) -> Self {
        Self { homes: Homes::All, targets, top_bits: &[], invert: false, shift: 0 }
    }
}

/// A range that every home sends to one memory node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Subregion {
    /// The addresses.
    pub range: AddressRange,
    /// The memory node.
    pub target: Target,
}

impl Subregion {
    /// `size` bytes from `base`, to `target`.
    pub const fn new(base: u64, size: u64, target: NodeId) -> Self {
        Self { range: AddressRange::new(base, size), target: Target::new(target.0) }
    }
}
