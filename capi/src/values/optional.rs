//! C's form of an `Option`.
//!
//! A field that C leaves out and one that it sets to `0` or `false` have the same bits, and no type
//! stops an initialiser from writing either. So the header declares no field by the setting's name.
//! Only `CMN700_SET` reaches the word that stands for it, and that macro marks the word as set.

use core::marker::PhantomData;

use crate::error::{Misuse, Name};

/// The bit that `CMN700_SET` adds to a value.
pub const IS_SET: u64 = 1 << 63;
/// The bit that `CMN700_LEVELS` adds to its three numbers.
pub const IS_LEVELS: u64 = 1 << 62;
/// How many bits `CMN700_LEVELS` gives to each number.
pub const LEVEL_BITS: u32 = 20;
/// The value of `CMN700_SHARED_LIMITS`.
const SHARED_LIMITS: u64 = 1 << 61;

/// The header shows this as `CMN700_OPTIONAL(T, name)`.
#[repr(C)]
pub struct cmn700_optional<T> {
    word: u64,
    value: PhantomData<T>,
}

/// A number for each of CBusy's levels 1, 2 and 3. Write CMN700_LEVELS(a, b, c).
#[repr(transparent)]
pub struct cmn700_levels(pub u64);

impl<T> cmn700_optional<T> {
    #[cfg(any(test, feature = "arm11"))]
    pub fn from_word(word: u64) -> Self {
        Self { word, value: PhantomData }
    }

    /// The value of an enum or a number, unless it is above `most`.
    pub fn up_to(&self, most: u32, name: Name) -> Result<Option<u32>, Misuse> {
        up_to(&self.word, most, name)
    }
}

// These are not generic, so that an image has one copy of each. The hints for inlining, here and
// below, save some 200 bytes.

fn value(word: u64, name: Name) -> Result<Option<u64>, Misuse> {
    match word {
        0 => Ok(None),
        IS_SET.. => Ok(Some(word - IS_SET)),
        _ => Err(Misuse::NotByMacro(name, Name::SetMacro)),
    }
}

fn up_to(word: &u64, most: u32, name: Name) -> Result<Option<u32>, Misuse> {
    let Some(value) = value(*word, name)? else { return Ok(None) };
    match value <= most.into() {
        true => Ok(Some(value as u32)),
        false => Err(Misuse::BadValue(name, value.try_into().unwrap_or(u32::MAX))),
    }
}

#[inline(never)]
fn switch(word: &u64, name: Name) -> Result<Option<bool>, Misuse> {
    Ok(value(*word, name)?.map(|value| value != 0))
}

fn levels(word: &u64, most: u16, name: Name) -> Result<Option<[u16; 3]>, Misuse> {
    let Some(mut value) = value(*word, name)? else { return Ok(None) };
    let mut levels = [0; 3];
    if value >> (3 * LEVEL_BITS) != IS_LEVELS >> (3 * LEVEL_BITS) {
        return Err(Misuse::NotByMacro(name, Name::LevelsMacro));
    }
    for level in &mut levels {
        let number = value as u32 % (1 << LEVEL_BITS);
        if number > most.into() {
            return Err(Misuse::BadValue(name, number));
        }
        (*level, value) = (number as u16, value >> LEVEL_BITS);
    }
    Ok(Some(levels))
}

impl cmn700_optional<u64> {
    pub fn get(&self, name: Name) -> Result<Option<u64>, Misuse> {
        value(self.word, name)
    }
}

impl cmn700_optional<bool> {
    /// As in C, any value but zero is true.
    pub fn get(&self, name: Name) -> Result<Option<bool>, Misuse> {
        switch(&self.word, name)
    }
}

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl cmn700_optional<$type> {
            #[inline(always)]
            pub fn get(&self, name: Name) -> Result<Option<$type>, Misuse> {
                Ok(self.up_to(<$type>::MAX.into(), name)?.map(|value| value as $type))
            }
        }
    )+};
}

numbers!(u8, u16, u32);

impl cmn700_optional<cmn700_levels> {
    pub fn get(&self, name: Name) -> Result<Option<[u16; 3]>, Misuse> {
        levels(&self.word, u16::MAX, name)
    }

    pub fn bytes(&self, name: Name) -> Result<Option<[u8; 3]>, Misuse> {
        Ok(levels(&self.word, u8::MAX.into(), name)?.map(|[a, b, c]| [a as u8, b as u8, c as u8]))
    }

    pub fn is_shared(&self) -> bool {
        self.word == IS_SET | SHARED_LIMITS
    }
}

/// Matches an optional enum, which C may have set to any number. If the number is none of the
/// enum's, it returns an error from the enclosing function.
///
/// No such enum has a 1, and only a value that means "off" is 0. So `false` and `true` either do what
/// they say, or are refused.
macro_rules! choose {
    ($field:expr, $name:expr, $type:ident { $($variant:ident => $value:expr,)+ }) => {{
        const { $(assert!($type::$variant as u32 != 1);)+ }
        let field: &$crate::values::cmn700_optional<$type> = &$field;
        match field.up_to(u32::MAX, $name)? {
            None => None,
            $(Some(number) if number == $type::$variant as u32 => Some($value),)+
            Some(number) => return Err($crate::error::Misuse::BadValue($name, number).into()),
        }
    }};
}
