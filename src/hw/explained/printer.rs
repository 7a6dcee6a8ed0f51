//! Printing packed messages, and the values that fill their holes.

use super::packed::{END, FIRST_FRAGMENT, FRAGMENTS};
use core::fmt::{self, Write};
use core::mem::swap;

/// A value that can fill a hole in a message.
pub trait Explain {
    /// Fills exactly one hole.
    fn explain(&self, out: &mut Printer);
}

/// Prints a message through `core`, with each value's own `Display`, whatever that links.
pub trait SpellOut {
    fn spell_out(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// Prints a message as far as its next hole, each time that one is filled.
pub struct Printer<'a> {
    out: &'a mut dyn Write,
    outcome: fmt::Result,
    /// What is left of each message and fragment that has been begun, innermost first. Messages
    /// nest at most four deep, and each may be in a fragment.
    begun: [&'static [u8]; 8],
    /// The hole that is to be filled is `{:#x}`.
    hex: bool,
}

impl Printer<'_> {
    pub fn print(out: &mut dyn Write, value: &impl Explain) -> fmt::Result {
        let mut printer = Printer { out, outcome: Ok(()), begun: [&[]; _], hex: false };
        value.explain(&mut printer);
        printer.outcome
    }

    /// Fills the hole with message `index` of `messages`. Its own holes are the next to be filled.
    pub fn message(&mut self, messages: &'static [u8], index: u8) {
        self.begin(messages, index);
        self.advance();
    }

    fn begin(&mut self, mut text: &'static [u8], mut index: u8) {
        while index > 0 {
            index -= u8::from(text.split_off_first().is_none_or(|&byte| byte == END));
        }
        self.begun.iter_mut().for_each(|outer| swap(outer, &mut text));
    }

    /// Prints up to the next hole, or to the end of the outermost message.
    fn advance(&mut self) {
        let mut in_hole = false;
        while let Some(&code) = self.begun[0].split_off_first() {
            match code {
                END => {
                    let mut text = &[][..];
                    self.begun.iter_mut().rev().for_each(|inner| swap(inner, &mut text));
                }
                FIRST_FRAGMENT.. => self.begin(FRAGMENTS, code - FIRST_FRAGMENT),
                b'{' => (in_hole, self.hex) = (true, false),
                b'}' => return,
                _ if in_hole => self.hex = code == b'x',
                _ => self.put(code),
            }
        }
    }

    /// After a failure it prints nothing more.
    fn put(&mut self, ascii: u8) {
        self.outcome = self.outcome.and_then(|()| self.out.write_char(ascii.into()));
    }

    fn digits(&mut self, mut value: u64) {
        let base = if self.hex { 16 } else { 10 };
        // Doubling the digits once for each bit needs no 64-bit division, which takes 1 KB.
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
