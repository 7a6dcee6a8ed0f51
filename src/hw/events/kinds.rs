//! What an event is: its source, its number, and the filter that it passes through.

use super::named::NAMED;
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::Revision;
use crate::hw::regs::pmu::{self, por_dn_pmu_event_sel as dn, por_hnf_pmu_event_sel as home};
use core::fmt;

/// The part of a node that produces an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Unit {
    /// A crosspoint.
    Xp,
    /// A DVM node.
    Dn,
    /// An HN-F or HN-S.
    Home,
    /// An HN-I or HN-P.
    HnI,
    /// An HN-P's peer-to-peer slice.
    HnP,
    /// A bridge to an AXI memory controller.
    Sbsx,
    /// An RN-I or RN-D.
    RnI,
    /// A gateway's request agent.
    CcgRa,
    /// A gateway's home agent.
    CcgHa,
    /// A gateway's link agent.
    CcgLa,
}

impl Unit {
    /// Every unit.
    pub const ALL: [Self; 10] = [
        Self::Xp,
        Self::Dn,
        Self::Home,
        Self::HnI,
        Self::HnP,
        Self::Sbsx,
        Self::RnI,
        Self::CcgRa,
        Self::CcgHa,
        Self::CcgLa,
    ];

    /// Whether a node of this kind has it.
    #[inline]
    pub const fn is_in(self, kind: NodeKind) -> bool {
        matches!(
            (self, kind),
            (Self::Xp, NodeKind::Xp)
                | (Self::Dn, NodeKind::Dn)
                | (Self::Home, NodeKind::HnF | NodeKind::HnS)
                | (Self::HnI, NodeKind::HnI | NodeKind::HnP)
                | (Self::HnP, NodeKind::HnP)
                | (Self::Sbsx, NodeKind::Sbsx)
                | (Self::RnI, NodeKind::RnI | NodeKind::RnD)
                | (Self::CcgRa, NodeKind::CcgRa)
                | (Self::CcgHa, NodeKind::CcgHa)
                | (Self::CcgLa, NodeKind::CcgLa)
        )
    }

    /// The working nodes that have it.
    pub fn nodes(self, mesh: Mesh<'_>) -> impl Iterator<Item = Node> + Clone {
        mesh.nodes().iter().copied().filter(move |it| self.is_in(it.kind()) && !it.is_harvested())
    }

    /// The offset of its event selector.
    #[inline]
    pub(crate) const fn selector(self) -> u16 {
        match self {
            Self::HnP => pmu::por_hnp_pmu_event_sel.offset(),
            Self::CcgLa => pmu::por_ccla_pmu_event_sel.offset(),
            _ => pmu::pmu_event_sel.offset(),
        }
    }

    /// Where in the selector the event of `slot` lies.
    #[inline]
    pub(crate) const fn slot(self, slot: u16) -> Bits {
        let width = if matches!(self, Self::Xp) { 16 } else { 8 };
        Bits { mask: (1 << width) - 1, shift: (slot as u32 % 4) * width }
    }

    /// The highest event number that `revision` is known to have.
    const fn last_event(self, revision: Revision) -> u16 {
        match (self, revision) {
            (Self::Xp, _) => 0x1ff,
            (Self::Dn, Revision::R3) => 0x14,
            (Self::Dn, _) => 0x13,
            (Self::Home, Revision::R0) => 0x29,
            (Self::Home, Revision::R3) => 0x39,
            (Self::Home, _) => 0x2c,
            (Self::CcgRa | Self::CcgHa | Self::CcgLa, Revision::R3) => 0xff,
            (Self::CcgRa | Self::CcgHa | Self::CcgLa, _) => 0x7f,
            _ => 0x3f,
        }
    }
}

/// A field of an event selector, whichever kind of node has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bits {
    mask: u64,
    shift: u32,
}

impl Bits {
    pub const fn mask(self) -> u64 {
        self.mask << self.shift
    }

    pub const fn val(self, value: u16) -> u64 {
        (value as u64 & self.mask) << self.shift
    }

    pub const fn read(self, selector: u64) -> u16 {
        (selector >> self.shift & self.mask) as u16
    }
}

/// A field that narrows some events. All the events of one node share its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Filter {
    Tracker,
    Queue,
    Class,
    Throttle,
    /// Whose memory a request is for, on r3.
    Owner,
    /// Where a request is sent on to, on r3.
    Destination,
}

impl Filter {
    /// Before r3 the last two are reserved bits, and no event gives them a value but zero.
    pub const fn bits(self) -> Bits {
        macro_rules! bits {
            ($field:expr) => {
                Bits { mask: $field.mask, shift: $field.shift as u32 }
            };
        }
        match self {
            Self::Tracker => bits!(dn::pmu_occup1_id),
            Self::Queue => bits!(home::pmu_occup1_id),
            Self::Class => bits!(home::pmu_class_occup_id),
            Self::Throttle => bits!(home::pmu_cbusy_snthrottle_sel),
            Self::Owner => bits!(home::pmu_hbt_lbt_sel),
            Self::Destination => bits!(home::pmu_sn_home_sel),
        }
    }
}

/// A channel of the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Channel {
    /// Requests.
    Req,
    /// Responses.
    Rsp,
    /// Snoops.
    Snp,
    /// Data.
    Dat,
}

/// A way out of a crosspoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs, reason = "four neighbours and four device ports")]
pub enum Exit {
    East,
    West,
    North,
    South,
    Port0,
    Port1,
    Port2,
    Port3,
}

const CHANNELS: [&str; 4] = ["req", "rsp", "snp", "dat"];
const EXITS: [&str; 8] = ["e", "w", "n", "s", "p0", "p1", "p2", "p3"];
const FLITS: [&str; 2] = ["txflit_valid", "txflit_stall"];

/// Something that can be counted. [`event`](crate::pmu::event) has them by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Event {
    pub(crate) unit: Unit,
    pub(crate) number: u16,
    pub(crate) filter: Option<(Filter, u8)>,
}

impl Event {
    /// The event with this number in Arm's manual. Whatever filter it has is left as it is.
    pub const fn numbered(unit: Unit, number: u16) -> Self {
        Self { unit, number, filter: None }
    }

    /// The flits that a crosspoint sends: `mxp_e_req_txflit_valid` and its like.
    pub const fn flits(exit: Exit, channel: Channel) -> Self {
        Self::numbered(Unit::Xp, (channel as u16) << 5 | (exit as u16) << 2 | 1)
    }

    /// The cycles for which one waits for a credit: `mxp_e_req_txflit_stall` and its like.
    pub const fn flit_stalls(exit: Exit, channel: Channel) -> Self {
        Self::numbered(Unit::Xp, Self::flits(exit, channel).number + 1)
    }

    /// The event that Linux's `perf` calls `name`. A home's may start with `hnf_` or `hns_`.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some(rest) = name.strip_prefix("mxp_") {
            // As bytes, because a search for a character has a panic path.
            let mut parts = rest.as_bytes().splitn(3, |&byte| byte == b'_');
            let mut index = |names: &[&str]| {
                parts
                    .next()
                    .and_then(|part| (0..).zip(names).find(|(_, it)| it.as_bytes() == part))
                    .map(|it| it.0)
            };
            let (exit, channel, kind): (u16, _, _) =
                (index(&EXITS)?, index(&CHANNELS)?, index(&FLITS)?);
            return Some(Self::numbered(Unit::Xp, channel << 5 | exit << 2 | (kind + 1)));
        }
        let is_named = |known: &str| match (name.strip_prefix("hns_"), known.strip_prefix("hnf_")) {
            (Some(rest), Some(known)) => rest == known || rest.strip_suffix("_all") == Some(known),
            _ => name == known,
        };
        NAMED.iter().find(|(known, _)| is_named(known)).map(|&(_, event)| event)
    }

    /// Every event of [`event`](crate::pmu::event).
    pub fn named() -> impl Iterator<Item = Self> {
        NAMED.iter().map(|&(_, event)| event)
    }

    /// What produces it.
    pub const fn unit(self) -> Unit {
        self.unit
    }

    /// Its number within that unit.
    pub const fn number(self) -> u16 {
        self.number
    }

    /// Whether `revision` is known to have it.
    pub const fn exists_in(self, revision: Revision) -> bool {
        self.number != 0 && self.number <= self.unit.last_event(revision)
    }
}

/// Its name, or failing that its unit and number.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = usize::from(self.number);
        let flit = (
            EXITS.get(number >> 2 & 7),
            CHANNELS.get(number >> 5),
            FLITS.get((number & 3).wrapping_sub(1)),
        );
        match (NAMED.iter().find(|(_, event)| event == self), self.unit, flit) {
            (Some((name, _)), ..) => f.write_str(name),
            (_, Unit::Xp, (Some(exit), Some(channel), Some(kind))) => {
                write!(f, "mxp_{exit}_{channel}_{kind}")
            }
            _ => write!(f, "{number:#x} of {:?}", self.unit),
        }
    }
}
