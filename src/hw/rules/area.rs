//! Sets of crosspoints.

use crate::hw::decode::dvm::Targets;
use crate::hw::mesh::{Mesh, NodeId};

/// The side of the grid that an area can hold. It is longer than any mesh's, so that a coordinate
/// past the mesh's edge is kept and can be refused.
const SIDE: u8 = 16;

/// A set of crosspoints, by (x, y).
///
/// ```
/// # use cmn700::dvm::Area;
/// const AN_L: Area = Area::NONE.rectangle((0, 0), (1, 5)).rectangle((2, 0), (5, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Area {
    /// A row for each y, with a bit for each x.
    rows: [u16; SIDE as usize],
}

impl Area {
    /// No crosspoint.
    pub const NONE: Self = Self { rows: [0; SIDE as usize] };

    /// Adds the rectangle between these opposite corners, its edges included.
    #[must_use]
    pub const fn rectangle(mut self, from: (u8, u8), to: (u8, u8)) -> Self {
        /// A mask of the bits from `a` to `b`, in either order. A number past the grid counts as
        /// its last.
        const fn span(a: u8, b: u8) -> u16 {
            let (low, high) = if a < b { (a, b) } else { (b, a) };
            u16::MAX << (SIDE - 1 - (SIDE - 1).saturating_sub(low))
                & u16::MAX >> (SIDE - 1).saturating_sub(high)
        }
        let mut y = 0;
        while y < SIDE as usize {
            if span(from.1, to.1) >> y & 1 != 0 {
                self.rows[y] |= span(from.0, to.0);
            }
            y += 1;
        }
        self
    }

    /// Its crosspoints, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (u8, u8)> {
        let (mut rows, mut y, mut rest) = (self.rows.iter(), u8::MAX, 0_u16);
        core::iter::from_fn(move || {
            while rest == 0 {
                (y, rest) = (y.wrapping_add(1), *rows.next()?);
            }
            let x = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            Some((x, y))
        })
    }

    /// Whether the crosspoint at (x, y) is in it.
    pub fn contains(&self, (x, y): (u8, u8)) -> bool {
        x < SIDE && self.rows.get(usize::from(y)).is_some_and(|row| row >> x & 1 != 0)
    }

    /// The working RN-Fs, RN-Ds and gateways on its crosspoints.
    pub fn members(&self, mesh: Mesh) -> Targets {
        Targets::chosen(mesh, &|node| self.holds(mesh, node.id()))
    }

    /// Every crosspoint of `mesh`.
    pub(crate) fn whole(mesh: Mesh) -> Self {
        let geometry = mesh.geometry();
        Self::NONE.rectangle((0, 0), (geometry.width() - 1, geometry.height() - 1))
    }

    /// The crosspoint that `id` is on.
    pub(crate) fn under(mesh: Mesh, id: NodeId) -> Self {
        let mut area = Self::NONE;
        area.insert(mesh, id);
        area
    }

    /// Adds the crosspoint that `id` is on.
    pub(crate) fn insert(&mut self, mesh: Mesh, id: NodeId) {
        let (x, y) = mesh.geometry().coordinates(id);
        if let Some(row) = self.rows.get_mut(usize::from(y)) {
            *row |= 1_u16.unbounded_shl(x.into());
        }
    }

    /// Whether the area has the crosspoint that `id` is on.
    pub(crate) fn holds(&self, mesh: Mesh, id: NodeId) -> bool {
        self.contains(mesh.geometry().coordinates(id))
    }

    pub(crate) fn len(&self) -> u32 {
        self.rows.iter().map(|row| row.count_ones()).sum()
    }

    /// Takes the crosspoints of `other` out.
    pub(crate) fn remove(&mut self, other: &Self) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row &= !other);
    }

    /// The first of its crosspoints that is in `other` if `inside` is true, or that is not in
    /// `other` if `inside` is false.
    pub(crate) fn first(&self, inside: bool, other: &Self) -> Option<(u8, u8)> {
        self.iter().find(|&at| other.contains(at) == inside)
    }

    /// Moves every crosspoint of `room` that is a neighbour of this area into it. Returns whether
    /// there was any.
    pub(crate) fn grow_into(&mut self, room: &mut Self) -> bool {
        let border = self.border(room);
        self.rows.iter_mut().zip(&border.rows).for_each(|(row, more)| *row |= more);
        room.remove(&border);
        border != Self::NONE
    }

    /// Moves one crosspoint of `room` into this area, and returns it: the neighbour of the area
    /// that is nearest to `centre`.
    pub(crate) fn take_nearest(&mut self, room: &mut Self, centre: (u8, u8)) -> Option<(u8, u8)> {
        let distance = |&(x, y): &(u8, u8)| {
            let (across, up) = (x.abs_diff(centre.0), y.abs_diff(centre.1));
            u16::from(across) + u16::from(up)
        };
        let (x, y) = self.border(room).iter().min_by_key(distance)?;
        *self.rows.get_mut(usize::from(y))? |= 1 << (x % SIDE);
        room.remove(self);
        Some((x, y))
    }

    /// The crosspoints of `room` that are one hop away from a crosspoint of this area.
    fn border(&self, room: &Self) -> Self {
        let (row, mut border) = (|y: usize| self.rows.get(y).copied().unwrap_or_default(), *room);
        for (y, free) in border.rows.iter_mut().enumerate() {
            *free &= row(y) << 1 | row(y) >> 1 | row(y + 1) | row(y.wrapping_sub(1));
        }
        border
    }
}
