//! The text of a dump. Arm's tools read the `R` lines and pass over the others.

use crate::hw::mesh::NodeId;
use core::fmt;

/// The first line of a dump, from Arm's tools and from ours. Both then print each value with 16 digits.
pub(crate) const HEADER: &str = "CMNDUMP 0.1";
/// The second line of a dump. A dump that has this line and no [`END`] line was cut short.
pub(crate) const PROMISE: &str = "# cmn700 dump, complete if it has an END line";
/// Starts the last line, which counts the lines that hold a value.
pub(crate) const END: &str = "END";
/// Starts a line that gives an MPAM register's value for a partition other than the selected one.
pub(crate) const BANK: &str = "BANK";
/// Starts a line for a node that is fused off.
pub(crate) const HARVESTED: &str = "HARVESTED";

/// Takes the text. It is no `dyn fmt::Write`, whose vtable would link all of `core`'s formatting.
type Sink<'a> = &'a mut dyn FnMut(&str) -> fmt::Result;

/// Writes a dump.
pub(crate) struct Lines<'a> {
    out: Sink<'a>,
    base: u64,
    /// How many lines with a value have been written.
    pub values: u32,
}

impl<'a> Lines<'a> {
    /// Writes the two lines that open the dump of a mesh whose window is at `base`.
    pub fn start(out: Sink<'a>, base: u64) -> Result<Self, fmt::Error> {
        [HEADER, "\n", PROMISE, "\n"].into_iter().try_for_each(&mut *out)?;
        Ok(Self { out, base, values: 0 })
    }

    pub fn harvested(&mut self, id: NodeId) -> fmt::Result {
        self.line(HARVESTED, &[(id.0.into(), 1)])
    }

    /// Writes one register, unless it is zero. Readers take a missing register for zero.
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

    /// Writes `tag`, and then each number in hexadecimal with at least the given count of digits.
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
