//! The shapes of value that the sections share.

use std::fmt::{self, Display};
use std::marker::PhantomData;

use anyhow::{Result, anyhow};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer};

/// An integer as the file has it.
#[derive(Clone, Copy)]
pub struct Number(i64);

impl Number {
    /// Converts it to an unsigned type. If it does not fit, the error names `key`.
    pub fn fit<T: TryFrom<i64>>(self, key: impl Display) -> Result<T> {
        let (value, bits) = (self.0, 8 * size_of::<T>());
        value.try_into().map_err(|_| match value {
            ..0 => anyhow!("{key}: {value} is negative"),
            _ => anyhow!("{key}: {value} is too big for its field, of at most {bits} bits"),
        })
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Number;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an integer below 2^63")
            }

            fn visit_i64<E>(self, value: i64) -> Result<Number, E> {
                Ok(Number(value))
            }
        }
        deserializer.deserialize_i64(Visitor)
    }
}

/// [`Number::fit`] for a key that may be absent.
pub fn optional<T: TryFrom<i64>>(number: Option<Number>, key: impl Display) -> Result<Option<T>> {
    number.map(|number| number.fit(key)).transpose()
}

/// [`Number::fit`] for a list.
pub fn list<T: TryFrom<i64>>(numbers: &[Number], key: impl Display) -> Result<&'static [T]> {
    each(numbers, |number| number.fit(&key))
}

/// Converts every entry of a list.
pub fn each<T, U>(entries: &[T], convert: impl FnMut(&T) -> Result<U>) -> Result<&'static [U]> {
    Ok(entries.iter().map(convert).collect::<Result<Vec<_>>>()?.leak())
}

/// Exactly `N` numbers.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(try_from = "Vec<Number>")]
pub struct Numbers<const N: usize>([Number; N]);

impl<const N: usize> TryFrom<Vec<Number>> for Numbers<N> {
    type Error = String;

    fn try_from(numbers: Vec<Number>) -> Result<Self, String> {
        let count = numbers.len();
        numbers.try_into().map(Self).map_err(|_| format!("expected {N} numbers, not {count}"))
    }
}

impl<const N: usize> Numbers<N> {
    pub fn fit<T: TryFrom<i64> + Copy + 'static>(self, key: impl Display) -> Result<[T; N]> {
        Ok(list(&self.0, key)?.try_into()?)
    }
}

/// A key that takes a word, a list or a table, each with a type of its own. Unlike an untagged
/// enum, it keeps the cause and the line of an error inside the value.
#[derive(Clone, Copy)]
pub enum Shaped<W, L, T> {
    Word(W),
    List(L),
    Table(T),
}

/// The type of a shape that a key does not take.
#[derive(Clone, Copy)]
pub enum Never {}

impl<'de> Deserialize<'de> for Never {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("this key does not take a value of this form"))
    }
}

impl<'de, W, L, T> Deserialize<'de> for Shaped<W, L, T>
where
    W: Deserialize<'de>,
    L: Deserialize<'de>,
    T: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(PhantomData))
    }
}

struct ShapeVisitor<S>(PhantomData<S>);

impl<'de, W, L, T> de::Visitor<'de> for ShapeVisitor<Shaped<W, L, T>>
where
    W: Deserialize<'de>,
    L: Deserialize<'de>,
    T: Deserialize<'de>,
{
    type Value = Shaped<W, L, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, a list or a table")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self::Value, E> {
        W::deserialize(word.into_deserializer()).map(Shaped::Word)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(list)).map(Shaped::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(Shaped::Table)
    }
}

/// `[name]`, or any number of `[[name]]`.
#[derive(Default, serde::Deserialize)]
#[serde(from = "Shaped<Never, Vec<T>, T>")]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> From<Shaped<Never, Vec<T>, T>> for OneOrMany<T> {
    fn from(value: Shaped<Never, Vec<T>, T>) -> Self {
        match value {
            Shaped::List(tables) => Self(tables),
            Shaped::Table(table) => Self(vec![table]),
        }
    }
}
