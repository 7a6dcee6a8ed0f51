//! Sets of gateways.

/// A set of gateways, with a bit for each logical ID. The DVM nodes list gateways in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct GatewaySet(pub u64);

impl GatewaySet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);
    /// The highest logical ID that a set can hold. The checks refuse a gateway with a higher one.
    pub const LAST_ID: u16 = 63;

    pub fn only(logical_id: u16) -> Self {
        Self(1_u64.unbounded_shl(logical_id.into()))
    }

    pub fn contains(self, logical_id: u16) -> bool {
        self.intersects(Self::only(logical_id))
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// The lowest logical ID in the set.
    pub fn first(self) -> Option<u16> {
        (!self.is_empty()).then_some(self.0.trailing_zeros() as u16)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.without(other).is_empty()
    }

    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
