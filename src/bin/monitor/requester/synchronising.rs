//! Decodes the A64 atomics and exclusives.

use cmn700::model::traffic::AtomicOp;

/// One register, or a pair with the lower address first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers(pub u8, pub Option<u8>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Combines memory with this register, and puts the old value in `data`.
    Combine(AtomicOp, u8),
    Swap(u8),
    /// Stores `data` if memory equals these registers, which then get the old value.
    Compare(Registers),
    LoadExclusive,
    /// This register gets the status.
    StoreExclusive(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub action: Action,
    pub data: Registers,
    /// The size of each register's data.
    pub bytes: u8,
    /// 31 is the stack pointer.
    pub base: u8,
}

impl Instruction {
    /// Acquire and release make no difference, since the model takes one request at a time.
    pub fn decode(word: u32) -> Option<Self> {
        use AtomicOp::*;
        let bits = |low: u8, width: u8| (word >> low & ((1 << width) - 1)) as u8;
        let (size, rs, rt) = (bits(30, 2), bits(16, 5), bits(0, 5));
        let (mut data, mut bytes) = (Registers(rt, None), 1 << size);
        let exclusive =
            if bits(22, 1) == 1 { Action::LoadExclusive } else { Action::StoreExclusive(rs) };
        let action = match (bits(24, 6), bits(23, 1), bits(21, 1)) {
            (0b11_1000, _, 1) if bits(10, 2) == 0 => match bits(12, 4) {
                8 => Action::Swap(rs),
                code => {
                    let all =
                        [Add, Clear, Eor, Set, SignedMax, SignedMin, UnsignedMax, UnsignedMin];
                    Action::Combine(*all.get(usize::from(code))?, rs)
                }
            },
            (0b00_1000, 0, 0) => exclusive,
            (0b00_1000, 0, 1) if size >= 2 => {
                data = Registers(rt, Some(bits(10, 5)));
                exclusive
            }
            (0b00_1000, 0, 1) if (rs | rt) % 2 == 0 => {
                (data, bytes) = (Registers(rt, Some(rt + 1)), 4 << size);
                Action::Compare(Registers(rs, Some(rs + 1)))
            }
            (0b00_1000, 1, 1) => Action::Compare(Registers(rs, None)),
            _ => return None,
        };
        Some(Self { action, data, bytes, base: bits(5, 5) })
    }

    /// The size of the whole access.
    pub fn total_bytes(&self) -> u8 {
        self.bytes << u8::from(self.data.1.is_some())
    }
}
