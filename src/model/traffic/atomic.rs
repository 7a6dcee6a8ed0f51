//! The arithmetic of CHI's atomic operations.

/// How an atomic load or store combines memory with its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    /// The sum, wrapping.
    Add,
    /// Clears the operand's bits.
    Clear,
    /// Flips them.
    Eor,
    /// Sets them.
    Set,
    /// The greater, as signed numbers.
    SignedMax,
    /// The lesser, as signed numbers.
    SignedMin,
    /// The greater.
    UnsignedMax,
    /// The lesser.
    UnsignedMin,
}

/// An atomic operation. A compare is 1 to 16 bytes wide, and the others 1 to 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    /// Combines, and returns nothing.
    Store(AtomicOp, u64),
    /// Combines, and returns the old value.
    Load(AtomicOp, u64),
    /// Replaces, and returns the old value.
    Swap(u64),
    /// Replaces an expected value, and returns whatever was there.
    Compare {
        /// What memory must hold.
        expected: u128,
        /// What then replaces it.
        new: u128,
    },
}

impl Atomic {
    pub(super) const fn max_bytes(&self) -> u8 {
        if matches!(self, Self::Compare { .. }) { 16 } else { 8 }
    }

    /// The value to store, whose bits past `bytes` mean nothing, and the value to return.
    pub(super) fn execute(&self, old: u128, bytes: u8) -> (u128, u128) {
        match *self {
            Self::Store(op, operand) => (op.combine(old as u64, operand, bytes).into(), 0),
            Self::Load(op, operand) => (op.combine(old as u64, operand, bytes).into(), old),
            Self::Swap(new) => (new.into(), old),
            Self::Compare { expected, new } => {
                let equal = (old ^ expected) << (128 - 8 * bytes) == 0;
                (if equal { new } else { old }, old)
            }
        }
    }
}

impl AtomicOp {
    fn combine(self, old: u64, operand: u64, bytes: u8) -> u64 {
        // With both at the top of the word, carries and signs are right for any size.
        let unused = 64 - 8 * bytes;
        let (a, b) = (old << unused, operand << unused);
        let combined = match self {
            Self::Add => a.wrapping_add(b),
            Self::Clear => a & !b,
            Self::Eor => a ^ b,
            Self::Set => a | b,
            Self::SignedMax => (a as i64).max(b as i64) as u64,
            Self::SignedMin => (a as i64).min(b as i64) as u64,
            Self::UnsignedMax => a.max(b),
            Self::UnsignedMin => a.min(b),
        };
        combined >> unused
    }
}
