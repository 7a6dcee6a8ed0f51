//! Sets of crosspoints.

use crate::hw::decode::dvm::Targets;
use crate::hw::mesh::{Mesh, NodeId};

/// Longer than any mesh's side, so that a coordinate past the edge is kept and can be refused.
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
    rows: [u16; SIDE as usize],
}

impl Area {
    /// No crosspoint.
    pub const NONE: Self = Self { rows: [0; SIDE as usize] };

    /// With the rectangle between these opposite corners too, its edges included.
    #[must_use]
    pub const fn rectangle(mut self, from: (u8, u8), to: (u8, u8)) -> Self {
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
        (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))).filter(|&at| self.contains(at))
    }

    /// Whether the crosspoint at (x, y) is in it.
    pub fn contains(&self, (x, y): (u8, u8)) -> bool {
        x < SIDE && self.rows.get(usize::from(y)).is_some_and(|row| row >> x & 1 != 0)
    }

    /// The working RN-Fs, RN-Ds and gateways on it.
    pub fn members(&self, mesh: Mesh) -> Targets {
        Targets::chosen(mesh, &|node| self.holds(mesh, node.id()))
    }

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

    /// Adds that crosspoint.
    pub(crate) fn insert(&mut self, mesh: Mesh, id: NodeId) {
        let (x, y) = mesh.geometry().coordinates(id);
        if let Some(row) = self.rows.get_mut(usize::from(y)) {
            *row |= 1_u16.unbounded_shl(x.into());
        }
    }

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

    /// Its first crosspoint that is in `other`, or with `inside` false the first that is not.
    pub(crate) fn first(&self, inside: bool, other: &Self) -> Option<(u8, u8)> {
        self.iter().find(|&at| other.contains(at) == inside)
    }

    /// Takes from `room` each crosspoint that is one mesh link away, and says whether there was any.
    pub(crate) fn grow_into(&mut self, room: &mut Self) -> bool {
        let (before, mut grown) = (self.rows, false);
        let row = |y: usize| before.get(y).copied().unwrap_or_default();
        for (y, (own, free)) in self.rows.iter_mut().zip(&mut room.rows).enumerate() {
            let taken = *free & (row(y) << 1 | row(y) >> 1 | row(y + 1) | row(y.wrapping_sub(1)));
            (*own, *free, grown) = (*own | taken, *free & !taken, grown || taken != 0);
        }
        grown
    }
}
