//! What an event is: its source, its number, and the filter that it passes through.

use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::Revision;
use crate::hw::regs::pmu::{self, por_dn_pmu_event_sel as dn, por_hnf_pmu_event_sel as home};

/// The part of a node that produces an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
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
    /// A memory bridge with tagging.
    Mtsx,
    /// The request agent of the older CCIX gateway.
    CxRa,
    /// The home agent of the older CCIX gateway.
    CxHa,
}

impl Unit {
    /// Every unit.
    pub const ALL: [Self; 13] = [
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
        Self::Mtsx,
        Self::CxRa,
        Self::CxHa,
    ];

    /// Whether a node of this kind has this unit.
    #[doc(hidden)]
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
                | (Self::Mtsx, NodeKind::Mtsx)
                | (Self::CxRa, NodeKind::CxRa)
                | (Self::CxHa, NodeKind::CxHa)
        )
    }

    /// Returns the working nodes that have this unit.
    pub fn nodes(self, mesh: Mesh<'_>) -> impl Iterator<Item = Node> + Clone {
        mesh.nodes().iter().copied().filter(move |it| self.is_in(it.kind()) && !it.is_harvested())
    }

    /// Returns the offset of the unit's selector, the register that chooses its four events.
    pub(crate) const fn selector(self) -> u16 {
        match self {
            Self::HnP => pmu::por_hnp_pmu_event_sel.offset(),
            Self::CcgLa => pmu::por_ccla_pmu_event_sel.offset(),
            _ => pmu::pmu_event_sel.offset(),
        }
    }

    /// Returns the field of the selector that chooses the event of `slot`.
    pub(crate) const fn slot(self, slot: u16) -> SelectorField {
        let width = if matches!(self, Self::Xp) { 16 } else { 8 };
        SelectorField { mask: (1 << width) - 1, shift: (slot as u32 % 4) * width }
    }

    /// The highest event number that `revision` is known to have.
    const fn last_event(self, revision: Revision) -> u16 {
        let has = revision.features();
        match self {
            Self::Xp => 0x1ff,
            Self::Dn => has.last_dn_event as u16,
            Self::Home => has.last_home_event as u16,
            Self::CcgRa | Self::CcgHa | Self::CcgLa => has.last_gateway_event as u16,
            _ => 0x3f,
        }
    }
}

/// A field of an event selector, whichever kind of node has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SelectorField {
    mask: u64,
    shift: u32,
}

impl SelectorField {
    pub const fn mask(self) -> u64 {
        self.mask << self.shift
    }

    pub const fn val(self, value: u16) -> u64 {
        (value as u64 & self.mask) << self.shift
    }
}

/// A field of a selector that narrows what some events count. A node has each field only once, so
/// all its events that use a field must agree on the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Filter {
    /// Which requests the occupancy of a DN's tracker counts.
    Tracker,
    /// Which requests the occupancy of a home's queue counts.
    Queue,
    /// Which QoS class a home's class events count.
    Class,
    /// Which requests a home's throttle events count.
    Throttle,
    /// Whose memory a request is for, on r3.
    Owner,
    /// Where a request is sent on to, on r3.
    Destination,
}

impl Filter {
    /// Returns the filter's field. Before r3, those of `Owner` and `Destination` are reserved bits,
    /// and only events that write zero to them exist there.
    pub const fn bits(self) -> SelectorField {
        macro_rules! bits {
            ($field:expr) => {
                SelectorField { mask: $field.mask, shift: $field.shift as u32 }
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

/// Something that can be counted. [`event`](crate::pmu::event) has them by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Event {
    pub(crate) unit: Unit,
    pub(crate) number: u16,
    pub(crate) filter: Option<(Filter, u8)>,
}

impl Event {
    /// Returns the event that has this number in Arm's manual. It leaves the node's filters as they
    /// are.
    pub const fn numbered(unit: Unit, number: u16) -> Self {
        Self { unit, number, filter: None }
    }

    /// Counts the flits that a crosspoint sends, as `mxp_e_req_txflit_valid` does.
    pub const fn flits(exit: Exit, channel: Channel) -> Self {
        Self::numbered(Unit::Xp, (channel as u16) << 5 | (exit as u16) << 2 | 1)
    }

    /// Counts the cycles for which a flit waits for a credit, as `mxp_e_req_txflit_stall` does.
    pub const fn flit_stalls(exit: Exit, channel: Channel) -> Self {
        Self::numbered(Unit::Xp, Self::flits(exit, channel).number + 1)
    }

    /// What produces it.
    pub const fn unit(self) -> Unit {
        self.unit
    }

    /// Its number within that unit.
    pub const fn number(self) -> u16 {
        self.number
    }

    /// The value that it gives its filter, which `perf` calls `occupid`.
    #[doc(hidden)]
    pub const fn filter_value(self) -> Option<u8> {
        if let Some((_, value)) = self.filter { Some(value) } else { None }
    }

    /// Whether `revision` is known to have it.
    pub const fn exists_in(self, revision: Revision) -> bool {
        let by_owner = matches!(
            self.filter,
            Some((Filter::Owner | Filter::Destination, 1..) | (Filter::Queue, 5..))
        );
        self.number != 0
            && self.number <= self.unit.last_event(revision)
            && (!by_owner || revision.features().events_by_owner)
    }
}
