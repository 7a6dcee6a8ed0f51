//! C's forms of Rust's values, and the checks that convert them.

mod list;
#[macro_use]
pub mod optional;

use core::mem::MaybeUninit;

use cmn700::{Homes, NodeId};

use crate::error::{Misuse, Name};
pub use list::{cmn700_list, items};
pub use optional::{cmn700_levels, cmn700_optional};

/// Fails if the pointer called `name` is null.
pub fn required<T>(pointer: Option<T>, name: Name) -> Result<T, Misuse> {
    pointer.ok_or(Misuse::Null(name))
}

/// Reads a `bool` field as C's `if` would. A `memset` can have left any byte in it, which a Rust
/// `bool` must never hold.
pub fn flag(field: MaybeUninit<bool>) -> bool {
    // SAFETY: C has set the field, and any bits are a number.
    unsafe { core::mem::transmute::<MaybeUninit<bool>, u8>(field) != 0 }
}

pub fn node_ids(ids: &[u16]) -> &[NodeId] {
    // SAFETY: `NodeId` is a transparent `u16`.
    unsafe { core::slice::from_raw_parts(ids.as_ptr().cast(), ids.len()) }
}

/// Whichever of two fields for one setting is named. It fails if both are.
pub fn either<T>(a: Option<T>, b: Option<T>, names: Name) -> Result<Option<T>, Misuse> {
    match (a, b) {
        (Some(_), Some(_)) => Err(Misuse::Conflict(names)),
        (a, b) => Ok(a.or(b)),
    }
}

/// A value for which zero means that there is none.
pub fn unless_zero<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

/// The crosspoints between two opposite corners, edges included. A corner is { x, y }.
#[repr(C)]
pub struct cmn700_rectangle {
    pub from: [u8; 2],
    pub to: [u8; 2],
}

/// A choice of homes (HN-Fs or HN-Ss). Set at most one of the fields. If both are left out, it is
/// every home.
#[repr(C)]
pub struct cmn700_homes {
    /// The homes with these node IDs.
    pub ids: cmn700_list<u16>,
    /// The homes on the crosspoints of this rectangle.
    pub rectangle: *const cmn700_rectangle,
}

impl cmn700_homes {
    pub fn get(&self) -> Result<Homes<'_>, Misuse> {
        // SAFETY: C vouches that the pointer is null or valid.
        let rectangle = unsafe { self.rectangle.as_ref() };
        let rectangle =
            rectangle.map(|it| Homes::Rectangle { from: it.from.into(), to: it.to.into() });
        let list = self.ids.named(Name::HomesIds)?.map(node_ids).map(Homes::List);
        Ok(either(list, rectangle, Name::IdsAndRectangle)?.unwrap_or_default())
    }
}
