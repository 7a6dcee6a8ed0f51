//! The settings of the chip-to-chip links.

use crate::hw::range::AddressRange;

/// The links section of a configuration. It replaces all earlier links.
///
/// The chips must be built alike, and if there is an SMP link, each needs a link to every other.
///
/// The driver numbers the requesters itself. The local RN-F, RN-D and RN-I with logical ID `n` each
/// get agent ID `chip * stride + n`. The stride is the largest of the three counts, harvested nodes
/// included. If that would take more than 64 IDs, they get `(n << b) + chip` instead, where `b`
/// bits hold a chip's number. Remote RN-Fs get the logical IDs after the local ones, in the order
/// of their chips.
///
/// ```
/// use cmn700::AddressRange;
/// use cmn700::link::{Gateway, Links};
///
/// const TO_CHIP_1: Gateway = Gateway {
///     haid: 1,
///     remote_haid: 2,
///     ..Gateway::new(0, 1, AddressRange::new(0x400_0000_0000, 0x400_0000_0000))
/// };
/// const LINKS: Links = Links { chip: 0, chips: 2, gateways: &[TO_CHIP_1], ..Links::NONE };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Links<'a> {
    /// This chip's number.
    pub chip: u8,
    /// How many chips there are.
    pub chips: u8,
    /// The gateways that are in use. List a gateway once for each of its ranges, with all its other
    /// fields alike.
    pub gateways: &'a [Gateway],
    /// If this is true, `apply` only writes the tables, and
    /// [`Cmn::poll_link_up`](crate::Cmn::poll_link_up) brings each link up.
    pub polled: bool,
}

impl Links<'_> {
    /// One chip with no gateway in use.
    pub const NONE: Self = Self { chip: 0, chips: 1, gateways: &[], polled: false };
}

/// A gateway (CCG), and what lies behind its link 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Gateway {
    /// Its logical ID.
    pub logical_id: u16,
    /// The system-wide ID of its home agent.
    pub haid: u16,
    /// The chip at the far end. Outside SMP mode it may be a number from `chips` up, for a device.
    pub remote_chip: u8,
    /// The ID of the home agent at the far end.
    pub remote_haid: u16,
    /// The addresses behind it, with no chip offset added. They are held as aligned powers of two,
    /// each of which takes a slot in the gateway and in every RN-SAM.
    pub range: AddressRange,
    /// The far end is a chip of the same coherent system, which also takes DVM operations.
    pub smp: bool,
    /// The two link agents are joined with no controller between them.
    pub direct_link: bool,
    /// The gateways to `remote_chip` that have this set share the traffic. They must have the same
    /// ranges, and their number must be a power of two, or on r3 also three.
    pub aggregated: bool,
}

impl Gateway {
    /// An SMP link to `range` on `remote_chip`. Set `haid` and `remote_haid` too, which start at 0.
    pub const fn new(logical_id: u16, remote_chip: u8, range: AddressRange) -> Self {
        Self {
            logical_id,
            haid: 0,
            remote_chip,
            remote_haid: 0,
            range,
            smp: true,
            direct_link: false,
            aggregated: false,
        }
    }
}
