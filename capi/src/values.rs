//! C's forms of a slice, an `Option` and an enum, and the checks that turn them into Rust's.

use core::mem::MaybeUninit;

use cmn700::{Homes, NodeId};

use crate::error::{Misuse, Name};

/// Fails if the pointer called `name` is null.
pub fn required<T>(pointer: Option<T>, name: Name) -> Result<T, Misuse> {
    pointer.ok_or(Misuse::Null(name))
}

/// Matches a field of an enum type, which C may have set to any number. If the number is none of
/// the enum's, it returns an error from the enclosing function. Such a field is declared as
/// `MaybeUninit`, which cbindgen shows as the enum itself.
macro_rules! choose {
    ($field:expr, $name:expr, $type:ident { $($variant:ident => $value:expr,)+ }) => {{
        let field: core::mem::MaybeUninit<$type> = $field;
        // SAFETY: C has set the field, and any bits are a number.
        match unsafe { core::mem::transmute::<core::mem::MaybeUninit<$type>, u32>(field) } {
            $(number if number == $type::$variant as u32 => $value,)+
            number => return Err($crate::error::Misuse::BadValue($name, number).into()),
        }
    }};
}

/// Reads a `bool` field as C's `if` would. A `memset` can have left any byte in it, which a Rust
/// `bool` must never hold.
pub fn flag(field: MaybeUninit<bool>) -> bool {
    // SAFETY: C has set the field, and any bits are a number.
    unsafe { core::mem::transmute::<MaybeUninit<bool>, u8>(field) != 0 }
}

/// An array and its length. Write CMN700_LIST(array), or { items, count }.
///
/// Where the list stands for a table of the mesh, null `items` keep that table as it is. Any other
/// list replaces the whole table, so { array, 0 } empties it.
#[repr(C)]
pub struct cmn700_list<T> {
    pub items: *const T,
    pub count: usize,
}

impl<T> cmn700_list<T> {
    /// For a list that a function takes as two arguments.
    ///
    /// # Safety
    ///
    /// `items` must be null, or point to `count` items for as long as the list lives.
    pub unsafe fn new(items: *const T, count: usize) -> Self {
        Self { items, count }
    }

    /// The items, or `None` if C left the list at zero. `name` is for the error.
    pub fn named(&self, name: Name) -> Result<Option<&[T]>, Misuse> {
        match (self.items.is_null(), self.count) {
            (true, 0) => Ok(None),
            (true, _) => Err(Misuse::Null(name)),
            // No list is this long, but a negative count that was cast is.
            (false, count @ 0x100_0000..) => Err(Misuse::BadCount(name, count as u32)),
            // SAFETY: C vouches for the items, or the caller of `new` has.
            (false, count) => Ok(Some(unsafe { core::slice::from_raw_parts(self.items, count) })),
        }
    }

    /// The items. A list that C left at zero has none.
    pub fn all(&self, name: Name) -> Result<&[T], Misuse> {
        self.named(name).map(Option::unwrap_or_default)
    }
}

pub fn node_ids(ids: &[u16]) -> &[NodeId] {
    // SAFETY: `NodeId` is a transparent `u16`.
    unsafe { core::slice::from_raw_parts(ids.as_ptr().cast(), ids.len()) }
}

/// A setting that is turned on, turned off, or kept as it is. Do not write `true` or `false` here:
/// `true` is refused, and `false` is CMN700_KEEP.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_switch {
    CMN700_KEEP = 0,
    CMN700_OFF = 2,
    CMN700_ON = 3,
}

/// The setting, or `None` to keep it.
pub fn switch(field: MaybeUninit<cmn700_switch>, name: Name) -> Result<Option<bool>, Misuse> {
    Ok(choose!(field, name, cmn700_switch {
        CMN700_KEEP => None,
        CMN700_OFF => Some(false),
        CMN700_ON => Some(true),
    }))
}

/// An optional number for which 0 is a real value. Write CMN700_NAMED(n). If the struct is left at
/// zero, the setting is kept or takes its default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cmn700_number {
    pub value: u16,
    pub named: MaybeUninit<bool>,
}

impl cmn700_number {
    pub fn get<T: TryFrom<u16>>(self, name: Name) -> Result<Option<T>, Misuse> {
        (flag(self.named) || self.value != 0).then(|| narrow(self.value, name)).transpose()
    }
}

/// An optional number for each of CBusy's levels 1, 2 and 3. Write CMN700_NAMED({ a, b, c }). If
/// the struct is left at zero, the setting is kept.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cmn700_levels {
    pub values: [u16; 3],
    pub named: MaybeUninit<bool>,
}

impl cmn700_levels {
    pub fn get<T: TryFrom<u16>>(self, name: Name) -> Result<Option<[T; 3]>, Misuse> {
        let [a, b, c] = self.values;
        if !flag(self.named) && a | b | c == 0 {
            return Ok(None);
        }
        Ok(Some([narrow(a, name)?, narrow(b, name)?, narrow(c, name)?]))
    }
}

fn narrow<T: TryFrom<u16>>(value: u16, name: Name) -> Result<T, Misuse> {
    value.try_into().map_err(|_| Misuse::BadValue(name, value.into()))
}

/// Whichever of two fields for one setting is named. It fails if both are.
pub fn either<T>(a: Option<T>, b: Option<T>, names: Name) -> Result<Option<T>, Misuse> {
    match (a, b) {
        (Some(_), Some(_)) => Err(Misuse::Conflict(names)),
        (a, b) => Ok(a.or(b)),
    }
}

/// A number for which 0 means that it is not named.
pub fn unless_zero<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

/// The crosspoints between two opposite corners, edges included. A corner is { x, y }.
#[repr(C)]
pub struct cmn700_rectangle {
    pub from: [u8; 2],
    pub to: [u8; 2],
}

/// A choice of homes (HN-Fs or HN-Ss). Set at most one of the fields. If both are left at zero, it
/// is every home.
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
