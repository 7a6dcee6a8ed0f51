//! Values as careless C gives them: mostly sound, and sometimes any bits at all.
//!
//! A pointer is always null or valid, and a count never overruns its array by a plausible amount. No
//! library could notice either mistake.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::{MaybeUninit, transmute_copy};
use std::ptr;

use fastrand::Rng;

use crate::values::optional::IS_SET;
use crate::values::{cmn700_list, cmn700_optional};

pub struct Nonsense {
    rng: RefCell<Rng>,
    /// How many values in a thousand are replaced.
    per_mille: u32,
    /// Everything that has been given out by a pointer.
    kept: RefCell<Vec<Box<dyn Any>>>,
}

impl Nonsense {
    pub fn new(rng: Rng, per_mille: u32) -> Self {
        Self { rng: rng.into(), per_mille, kept: RefCell::default() }
    }

    pub fn is_sound(&self) -> bool {
        self.per_mille == 0
    }

    /// Whether the next value is to be nonsense.
    pub fn strikes(&self) -> bool {
        self.below(1000) < self.per_mille as usize
    }

    /// A fair choice between forms that are all sound.
    pub fn below(&self, limit: usize) -> usize {
        self.rng.borrow_mut().usize(..limit)
    }

    fn bits(&self, sound: u64) -> u64 {
        if !self.strikes() {
            return sound;
        }
        let rng = &mut *self.rng.borrow_mut();
        match rng.u8(..8) {
            0 => 0,
            1 => u64::MAX << rng.u8(..64),
            2 => rng.u64(..),
            3 => u64::MAX >> rng.u8(..64),
            4 | 5 => rng.u64(..100) >> rng.u8(..6),
            6 => 1 << rng.u8(..64),
            _ => sound ^ 1 << (rng.u8(..64) >> rng.u8(..4)),
        }
    }

    /// An integer of any width.
    pub fn int<T: TryFrom<u64, Error: std::fmt::Debug>>(&self, sound: u64) -> T {
        T::try_from(self.bits(sound) & u64::MAX >> (64 - 8 * size_of::<T>())).unwrap()
    }

    /// An optional field that sound firmware sets.
    pub fn set<T>(&self, sound: u64) -> cmn700_optional<T> {
        cmn700_optional::from_word(self.bits(IS_SET | self.bits(sound)))
    }

    /// An optional field that sound firmware leaves out.
    pub fn unset<T>(&self) -> cmn700_optional<T> {
        if self.strikes() { self.set(self.below(5) as u64) } else { cmn700_optional::from_word(0) }
    }

    /// A `bool`, from its number.
    pub fn flag(&self, sound: u32) -> MaybeUninit<bool> {
        // SAFETY: a `bool` is smaller than the number, and `MaybeUninit` can hold any bits.
        unsafe { transmute_copy(&self.bits(sound.into()).to_le_bytes()) }
    }

    /// The address of `value`, which lasts as long as `self`.
    pub fn keep<T: 'static>(&self, value: T) -> &T {
        let mut kept = self.kept.borrow_mut();
        let value: *const T = kept.push_mut(Box::new(value)).downcast_ref().unwrap();
        // SAFETY: the box is not dropped or changed before `self` is.
        unsafe { &*value }
    }

    /// A pointer to `value`, or null.
    pub fn pointer<T: 'static>(&self, value: T) -> Option<&T> {
        (!self.strikes()).then(|| self.keep(value))
    }

    /// A place for a result, or null.
    pub fn output<'a, T>(&self, place: &'a mut MaybeUninit<T>) -> Option<&'a mut MaybeUninit<T>> {
        (!self.strikes()).then_some(place)
    }

    /// A list of `count` items, each made from its index. Nonsense is another length, or null.
    pub fn list<T: 'static>(&self, count: usize, item: impl Fn(u64) -> T) -> cmn700_list<T> {
        let count = if self.strikes() { self.below(300) >> self.below(9) } else { count };
        let items = self.keep(Vec::from_iter((0..count as u64).map(item))).as_ptr();
        match self.strikes().then(|| self.below(3)) {
            None => cmn700_list { items, inverted_count: !count },
            Some(0) => cmn700_list { items: ptr::null(), inverted_count: !count },
            Some(1) => cmn700_list { items: ptr::null(), inverted_count: 0 },
            Some(_) => cmn700_list { items, inverted_count: count },
        }
    }

    /// A list that sound firmware leaves out.
    pub fn no_list<T: 'static>(&self, item: impl Fn(u64) -> T) -> cmn700_list<T> {
        match self.strikes() {
            true => self.list(1, item),
            false => cmn700_list { items: ptr::null(), inverted_count: 0 },
        }
    }

    /// Storage or a buffer of `size` bytes. Nonsense is less of it, a misaligned address, or null.
    pub fn memory(&self, size: usize) -> Memory {
        let size = if self.strikes() { self.below(size + 1) } else { size };
        let start = Memory::MARGIN + if self.strikes() { self.below(8) } else { 0 };
        let words =
            vec![u64::from_ne_bytes([Memory::FILL; 8]); (start + size + Memory::MARGIN) / 8];
        Memory { words, start, size, is_null: self.strikes() }
    }
}

/// Memory that the library may write. When it is dropped, it checks that the margins are untouched.
pub struct Memory {
    words: Vec<u64>,
    start: usize,
    pub size: usize,
    is_null: bool,
}

impl Memory {
    const MARGIN: usize = 256;
    const FILL: u8 = 0xa5;

    pub fn address(&mut self) -> *mut c_void {
        let address = self.words.as_mut_ptr().wrapping_byte_add(self.start).cast();
        if self.is_null { ptr::null_mut() } else { address }
    }

    /// Whether it can stand for an array of structs, which C would never misalign.
    pub fn is_aligned(&self) -> bool {
        self.start == Self::MARGIN
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let bytes = Vec::from_iter(self.words.iter().flat_map(|word| word.to_ne_bytes()));
        let mut margins = bytes[..self.start].iter().chain(&bytes[self.start + self.size..]);
        assert!(margins.all(|&byte| byte == Self::FILL), "a write outside {} bytes", self.size);
    }
}
