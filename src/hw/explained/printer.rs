//! Printing packed messages, and the values that fill their holes.

use super::packed::{END, FIRST_FRAGMENT, FRAGMENTS};
use core::fmt::{self, Write};
use core::mem::swap;

/// A value that can fill a hole in a message.
pub trait Explain {
    /// Fills exactly one hole.
    fn explain(&self, out: &mut Printer);
}

/// Prints a message through `core::fmt`, with each value's own `Display`. That gives registers and
/// events by name, and so links the tables of names.
pub trait SpellOut {
    fn spell_out(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// Prints a message piece by piece. It stops at each hole, and goes on once a value has filled it.
pub struct Printer<'a> {
    out: &'a mut dyn Write,
    outcome: fmt::Result,
    /// The unprinted rest of each message and fragment that has been begun, innermost first.
    /// Messages nest at most four deep, and each may be in the middle of a fragment.
    unfinished: [&'static [u8]; 8],
    /// The hole that waits for its value is `{:#x}`.
    hex: bool,
}

impl Printer<'_> {
    pub fn print(out: &mut dyn Write, value: &impl Explain) -> fmt::Result {
        let mut printer = Printer { out, outcome: Ok(()), unfinished: [&[]; _], hex: false };
        value.explain(&mut printer);
        printer.outcome
    }

    /// Fills the hole with message `index` of `messages`. Its own holes are the next to be filled.
    pub fn message(&mut self, messages: &'static [u8], index: u8) {
        self.begin(messages, index);
        self.advance();
    }

    /// Finds entry `index` of `text`, and makes it the innermost unfinished one.
    fn begin(&mut self, mut text: &'static [u8], mut index: u8) {
        while index > 0 {
            index -= u8::from(text.split_off_first().is_none_or(|&byte| byte == END));
        }
        self.unfinished.iter_mut().for_each(|outer| swap(outer, &mut text));
    }

    /// Prints up to the next hole, or to the end of the outermost message.
    fn advance(&mut self) {
        let mut in_hole = false;
        while let Some(&code) = self.unfinished[0].split_off_first() {
            match code {
                END => {
                    let mut text = &[][..];
                    self.unfinished.iter_mut().rev().for_each(|inner| swap(inner, &mut text));
                }
                FIRST_FRAGMENT.. => self.begin(FRAGMENTS, code - FIRST_FRAGMENT),
                b'{' => (in_hole, self.hex) = (true, false),
                b'}' => return,
                _ if in_hole => self.hex = code == b'x',
                _ => self.put(code),
            }
        }
    }

    /// Prints one character, unless an earlier one has failed.
    fn put(&mut self, ascii: u8) {
        self.outcome = self.outcome.and_then(|()| self.out.write_char(ascii.into()));
    }

    /// Prints a number in the base that the hole asks for.
    fn digits(&mut self, mut value: u64) {
        let base = if self.hex { 16 } else { 10 };
        // The number is shifted into an array of digits bit by bit. That needs no 64-bit division,
        // whose routine is large on a 32-bit processor.
        let mut digits = [0_u8; 20];
        for _ in 0..u64::BITS {
            let mut carry;
            (value, carry) = value.overflowing_add(value);
            for digit in digits.iter_mut().rev() {
                *digit = 2 * *digit + u8::from(carry);
                carry = *digit >= base;
                *digit -= if carry { base } else { 0 };
            }
        }
        if self.hex {
            self.put(b'0');
            self.put(b'x');
        }
        let mut digits = &digits[..];
        while let [0, rest @ ..] = digits
            && !rest.is_empty()
        {
            digits = rest;
        }
        digits.iter().for_each(|&it| self.put(it + if it < 10 { b'0' } else { b'a' - 10 }));
    }
}

impl Explain for u64 {
    fn explain(&self, out: &mut Printer) {
        out.digits(*self);
        out.advance();
    }
}

macro_rules! narrower {
    ($($type:ty),+) => {$(
        impl Explain for $type {
            fn explain(&self, out: &mut Printer) {
                u64::from(*self).explain(out);
            }
        }
    )+};
}
narrower!(u8, u16, u32);

impl Explain for &str {
    fn explain(&self, out: &mut Printer) {
        self.bytes().for_each(|byte| out.put(byte));
        out.advance();
    }
}

impl Explain for &[u16] {
    fn explain(&self, out: &mut Printer) {
        out.message(b"[{}]|", 0);
        for (index, &item) in self.iter().enumerate() {
            if index > 0 {
                out.put(b',');
                out.put(b' ');
            }
            out.digits(item.into());
        }
        out.advance();
    }
}

impl Explain for [u8; 3] {
    fn explain(&self, out: &mut Printer) {
        self.map(u16::from).as_slice().explain(out);
    }
}
