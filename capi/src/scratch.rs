//! The caller's storage, in which a call builds the driver's forms of its lists.

use core::ffi::c_void;
use core::marker::PhantomData;
use core::mem::{self, MaybeUninit};
use core::slice;

use crate::error::{Misuse, Name};
use crate::values::cmn700_list;

type Word = MaybeUninit<u64>;

/// How many words `CMN700_STORAGE_WORDS` allows for each struct of a list.
const WORDS_PER_STRUCT: usize = 10;

/// The whole words of the caller's storage.
///
/// # Safety
///
/// `storage` must be null, or hold `size` bytes that nothing else uses during `'s`.
pub unsafe fn words_at<'s>(storage: *mut c_void, size: usize) -> Result<&'s mut [Word], Misuse> {
    let start = storage.cast::<Word>();
    if start.is_null() {
        return Err(Misuse::Null(Name::Storage));
    }
    if !start.is_aligned() {
        return Err(Misuse::Misaligned(Name::Storage));
    }
    // SAFETY: the caller vouches for it.
    Ok(unsafe { slice::from_raw_parts_mut(start, size / size_of::<Word>()) })
}

/// Hands storage out from the front. A call gives it all back by dropping its `Scratch`.
pub struct Scratch<'s> {
    free: &'s mut [Word],
    /// How many words the caller gave in all, for the error that asks for more.
    given: usize,
}

impl<'s> Scratch<'s> {
    /// All of the caller's storage.
    ///
    /// # Safety
    ///
    /// `storage` must be null, or hold `size` bytes that nothing else uses during `'s`.
    pub unsafe fn new(storage: *mut c_void, size: usize) -> Result<Self, Misuse> {
        // SAFETY: the caller's duty is the same.
        let free = unsafe { words_at(storage, size) }?;
        Ok(Self { given: free.len(), free })
    }

    /// Lends the free storage to one call. It is free again once the result is dropped.
    pub fn lend(&mut self) -> Scratch<'_> {
        Scratch { free: self.free, given: self.given }
    }

    /// Lends the storage as an array of up to `most` items, each set to `blank`. Discovery learns
    /// only by filling the array how much of it is needed, and [`Offer::after`] takes the rest
    /// back.
    pub fn offer<T: Copy>(self, blank: T, most: usize) -> (&'s mut [T], Offer<'s, T>) {
        const { assert!(align_of::<T>() <= align_of::<Word>()) };
        let count = most.min(size_of_val(self.free) / size_of::<T>());
        let offer = Offer { free: self.free, given: self.given, items: PhantomData };
        // SAFETY: so many fit, and the offer does not touch them before `Offer::after`.
        let places: &mut [MaybeUninit<T>] =
            unsafe { slice::from_raw_parts_mut(offer.free.cast(), count) };
        places.fill(MaybeUninit::new(blank));
        // SAFETY: each has just been written.
        (unsafe { places.assume_init_mut() }, offer)
    }

    /// Takes room for `count` items.
    fn take<T>(&mut self, count: usize) -> Result<&'s mut [MaybeUninit<T>], Misuse> {
        const { assert!(align_of::<T>() <= align_of::<Word>()) };
        let too_small = too_small(self.given, self.free.len(), words::<T>(count));
        let (taken, rest) =
            mem::take(&mut self.free).split_at_mut_checked(words::<T>(count)).ok_or(too_small)?;
        self.free = rest;
        // SAFETY: those words are enough, are aligned for `T`, and are handed out just once.
        Ok(unsafe { slice::from_raw_parts_mut(taken.as_mut_ptr().cast(), count) })
    }

    /// Builds a list of what `convert` makes of each of `items`. `convert` may take storage for
    /// lists of its own.
    pub fn convert<'c, C, T: Copy>(
        &mut self,
        items: &'c [C],
        mut convert: impl FnMut(&'c C, &mut Self) -> Result<T, Misuse>,
    ) -> Result<&'s [T], Misuse> {
        const { assert!(words::<T>(1) <= WORDS_PER_STRUCT) };
        let places = self.take(items.len())?;
        for (place, item) in places.iter_mut().zip(items) {
            place.write(convert(item, self)?);
        }
        // SAFETY: the loop has written each.
        Ok(unsafe { places.assume_init_ref() })
    }

    /// Converts a list that stands for a table. It is `None` if C left the list out.
    pub fn table<C, T: Copy>(
        &mut self,
        list: &'s cmn700_list<C>,
        name: Name,
        convert: impl FnMut(&'s C, &mut Self) -> Result<T, Misuse>,
    ) -> Result<Option<&'s [T]>, Misuse> {
        list.named(name)?.map(|items| self.convert(items, convert)).transpose()
    }

    /// Stores a value for as long as the lists.
    pub fn keep<T: Copy>(&mut self, value: T) -> Result<&'s T, Misuse> {
        const { assert!(words::<T>(1) <= WORDS_PER_STRUCT) };
        self.place().map(|place| &*place.write(value))
    }

    /// Takes room for one value.
    pub fn place<T>(&mut self) -> Result<&'s mut MaybeUninit<T>, Misuse> {
        // SAFETY: the slice has one item.
        self.take(1).map(|one| unsafe { &mut *one.as_mut_ptr() })
    }
}

/// Storage that [`Scratch::offer`] has lent whole.
pub struct Offer<'s, T> {
    free: *mut [Word],
    given: usize,
    items: PhantomData<&'s mut [T]>,
}

impl<'s, T> Offer<'s, T> {
    /// The error for needing `count` items, which is more than were offered.
    pub fn too_small(&self, count: usize) -> Misuse {
        too_small(self.given, self.free.len(), words::<T>(count))
    }

    /// Takes back all but the first `kept`.
    ///
    /// # Safety
    ///
    /// At least `kept` items must have been offered, and the others must be out of use.
    pub unsafe fn after(self, kept: usize) -> Scratch<'s> {
        let (start, kept) = (self.free.cast::<Word>(), words::<T>(kept));
        // SAFETY: the caller vouches for it.
        let free = unsafe { slice::from_raw_parts_mut(start.add(kept), self.free.len() - kept) };
        Scratch { free, given: self.given }
    }
}

/// The error for wanting more than is `free` of the `given` storage. All three count words.
fn too_small(given: usize, free: usize, wanted: usize) -> Misuse {
    let bytes = |words| (words * size_of::<Word>()) as u32;
    Misuse::StorageTooSmall { needed: bytes(given - free + wanted), given: bytes(given) }
}

/// How many words `count` items take.
pub const fn words<T>(count: usize) -> usize {
    (count * size_of::<T>()).div_ceil(size_of::<Word>())
}
