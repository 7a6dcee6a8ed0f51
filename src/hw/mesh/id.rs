//! Node IDs, and the geometry that gives them meaning.

use crate::hw::explained::{Explain, Printer, displayed, say};
use core::fmt;

/// A node's address on the mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct NodeId(pub u16);

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

impl Explain for NodeId {
    fn explain(&self, out: &mut Printer) {
        say!(out, "{:#x}", self.0);
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NodeId({self})")
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for NodeId {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=u16:#x}", self.0);
    }
}

/// The size of a mesh, in crosspoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Geometry {
    width: u8,
    height: u8,
}

impl Geometry {
    /// The longest side that a CMN-700 can have.
    pub(crate) const MAX_SIDE: u8 = 12;

    /// A mesh of this size, if there can be one.
    pub const fn new(width: u8, height: u8) -> Option<Self> {
        match (width, height) {
            (1..=Self::MAX_SIDE, 1..=Self::MAX_SIDE) => Some(Self { width, height }),
            _ => None,
        }
    }

    /// How many columns of crosspoints there are.
    pub const fn width(self) -> u8 {
        self.width
    }

    /// How many rows of crosspoints there are.
    pub const fn height(self) -> u8 {
        self.height
    }

    /// How many bits of a node ID each coordinate takes.
    #[doc(hidden)]
    pub const fn coordinate_bits(self) -> u8 {
        match if self.width > self.height { self.width } else { self.height } {
            ..=4 => 2,
            5..=8 => 3,
            _ => 4,
        }
    }

    /// The ID of the crosspoint at (`x`, `y`).
    pub const fn xp_id(self, x: u8, y: u8) -> NodeId {
        NodeId(((x as u16) << self.coordinate_bits() | y as u16) << 3)
    }

    /// The coordinates of the crosspoint that `id` is on.
    pub const fn coordinates(self, id: NodeId) -> (u8, u8) {
        if self.width == 1 && self.height == 1 {
            // The only crosspoint may have five or six ports, and then these bits number the port.
            return (0, 0);
        }
        let (xy, bits) = (id.0 >> 3, self.coordinate_bits());
        ((xy >> bits) as u8, (xy & ((1 << bits) - 1)) as u8)
    }
}

displayed!(Geometry);

impl Explain for Geometry {
    fn explain(&self, out: &mut Printer) {
        say!(out, "{}x{}", self.width, self.height);
    }
}

/// How many low bits of a node ID number the device, on a crosspoint built with `ports` ports.
/// The port's number lies above them.
#[doc(hidden)]
pub const fn device_bits(ports: u8) -> u8 {
    if matches!(ports, 3 | 4) { 1 } else { 2 }
}

/// Where a device sits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Location {
    /// The crosspoint's column.
    pub x: u8,
    /// The crosspoint's row.
    pub y: u8,
    /// The port on that crosspoint.
    pub port: u8,
    /// The device on that port.
    pub device: u8,
}
