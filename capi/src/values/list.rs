//! C's forms of a slice.

use crate::error::{Misuse, Name};

/// No list is this long, but a negative count that was cast is.
const TOO_MANY: usize = 0x100_0000;

/// The header shows this as `CMN700_DEFINE_LIST(name, T)`.
#[repr(C)]
pub struct cmn700_list<T> {
    /// `CMN700_ITEMS` inverts the count, so that an empty list differs from one that was left out.
    pub inverted_count: usize,
    pub items: *const T,
}

impl<T> cmn700_list<T> {
    /// The items, or `None` if C left the list out. `name` is for the error.
    pub fn named(&self, name: Name) -> Result<Option<&[T]>, Misuse> {
        match !self.inverted_count {
            usize::MAX if self.items.is_null() => Ok(None),
            TOO_MANY.. => Err(Misuse::NotByMacro(name, Name::ListMacros)),
            // SAFETY: C vouches for the items.
            count => unsafe { items(self.items, count, name) }.map(Some),
        }
    }

    /// The items. A list that C left out has none.
    pub fn all(&self, name: Name) -> Result<&[T], Misuse> {
        self.named(name).map(Option::unwrap_or_default)
    }
}

/// The array that C gives as a pointer and a count.
///
/// # Safety
///
/// `first` must be null, or point to `count` items during `'a`.
pub unsafe fn items<'a, T>(first: *const T, count: usize, name: Name) -> Result<&'a [T], Misuse> {
    match (first.is_null(), count) {
        (true, 0) => Ok(&[]),
        (true, _) => Err(Misuse::Null(name)),
        (false, TOO_MANY..) => Err(Misuse::BadCount(name, count as u32)),
        // SAFETY: the caller vouches for it.
        (false, _) => Ok(unsafe { core::slice::from_raw_parts(first, count) }),
    }
}
