//! The text of a dump. Arm's tools read the `R` lines and pass over the others.

use crate::hw::mesh::NodeId;
use core::fmt;

/// The second line. A dump that has it and no [`END`] was cut short.
pub(crate) const PROMISE: &str = "# cmn700 dump, complete if it has an END line";
/// Starts the last line, which counts the lines that hold a value.
pub(crate) const END: &str = "END";
/// Starts a line for an MPAM register's value under a selector other than the present one.
pub(crate) const BANK: &str = "BANK";
/// Starts a line for a node that is fused off.
pub(crate) const HARVESTED: &str = "HARVESTED";

/// Not `dyn fmt::Write`, whose table would bring all of `core`'s formatting into an image.
type Sink<'a> = &'a mut dyn FnMut(&str) -> fmt::Result;

/// Writes a dump.
pub(crate) struct Lines<'a> {
    out: Sink<'a>,
    base: u64,
    values: u32,
}

impl<'a> Lines<'a> {
    pub fn start(out: Sink<'a>, base: u64) -> Result<Self, fmt::Error> {
        ["CMNDUMP 0.1\n", PROMISE, "\n"].into_iter().try_for_each(&mut *out)?;
        Ok(Self { out, base, values: 0 })
    }

    pub fn harvested(&mut self, id: NodeId) -> fmt::Result {
        self.line(HARVESTED, &[(id.0.into(), 1)])
    }

    /// A register that is absent is zero, so such a one takes no line.
    pub fn register(&mut self, offset: u32, value: u64) -> fmt::Result {
        if value == 0 {
            return Ok(());
        }
        self.values += 1;
        self.line("R", &[(self.address(offset), 1), (value, 16)])
    }

    pub fn bank(&mut self, offset: u32, selector: u16, value: u64) -> fmt::Result {
        self.values += 1;
        self.line(BANK, &[(self.address(offset), 1), (selector.into(), 1), (value, 16)])
    }

    pub fn end(mut self) -> fmt::Result {
        self.line(END, &[(self.values.into(), 1)])
    }

    fn address(&self, offset: u32) -> u64 {
        self.base.wrapping_add(offset.into())
    }

    /// Each number comes with the fewest digits that it is to have.
    pub fn line(&mut self, tag: &str, numbers: &[(u64, u32)]) -> fmt::Result {
        (self.out)(tag)?;
        for &(number, least) in numbers {
            (self.out)(" 0x")?;
            for place in (0..least.max(16 - number.leading_zeros() / 4)).rev() {
                let digit = (number >> (4 * place % 64)) as usize & 0xf;
                (self.out)("0123456789abcdef".get(digit..digit + 1).unwrap_or_default())?;
            }
        }
        (self.out)("\n")
    }
}
