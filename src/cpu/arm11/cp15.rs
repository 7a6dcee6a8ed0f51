//! Access to the system control coprocessor, CP15. It is a trait so that a test can put a model
//! behind it.

use tock_registers::RegisterLongName;

/// The operands of `MRC` or `MCR p15, 0, Rd, CRn, CRm, op2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Encoding {
    /// The primary register.
    pub crn: u8,
    /// The secondary register.
    pub crm: u8,
    /// The second opcode.
    pub op2: u8,
}

/// A CP15 register, or an operation that a write sets off.
pub trait Register: RegisterLongName {
    /// Where it is.
    const ENCODING: Encoding;
}

/// CP15 as privileged code sees it: the real instructions, or a model of them.
pub trait Cp15 {
    /// One `MRC`.
    fn read<R: Register>(&mut self) -> u32;

    /// One `MCR`.
    fn write<R: Register>(&mut self, value: u32);

    /// Invalidates the instruction cache as erratum 411920 demands: four times in a row with
    /// interrupts and aborts masked, then eleven idle instructions.
    fn invalidate_icache_repeatedly(&mut self);
}

impl<C: Cp15> Cp15 for &mut C {
    fn read<R: Register>(&mut self) -> u32 {
        (**self).read::<R>()
    }

    fn write<R: Register>(&mut self, value: u32) {
        (**self).write::<R>(value);
    }

    fn invalidate_icache_repeatedly(&mut self) {
        (**self).invalidate_icache_repeatedly();
    }
}
