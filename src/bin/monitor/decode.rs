//! Decodes the A64 loads and stores of one or two registers. Pure, so that host tests can run it.

/// What is done with each register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Store,
    /// Loads and zero-extends.
    Load,
    /// Loads and sign-extends to 32 bits, clearing the upper half.
    LoadSigned32,
    LoadSigned64,
}

/// How the address follows from the base register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    Offset(i64),
    /// The sum is the address, and is written back.
    PreIndex(i64),
    /// The base is the address, and the sum is written back.
    PostIndex(i64),
    /// The offset is in a register.
    Indexed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadStore {
    pub operation: Operation,
    /// The size of each register's data: 1 to 16.
    pub bytes: u8,
    /// The data is in SIMD registers.
    pub vector: bool,
    pub first: u8,
    /// The second register of a pair.
    pub second: Option<u8>,
    /// 31 is the stack pointer.
    pub base: u8,
    pub addressing: Addressing,
}

/// `None` for any other instruction (exclusives, atomics, structure loads, prefetches), and for
/// the register overlaps whose outcome the architecture leaves open.
pub fn decode(word: u32) -> Option<LoadStore> {
    let word = Word(word);
    let decoded = match (word.bits(27, 3), word.bits(25, 1)) {
        (0b101, 0) => pair(word),
        (0b111, 0) => single(word),
        _ => None,
    }?;
    let LoadStore { operation, vector, first, second, base, addressing, .. } = decoded;
    let writes_back = matches!(addressing, Addressing::PreIndex(_) | Addressing::PostIndex(_));
    let base_is_data = !vector && base != 31 && (base == first || Some(base) == second);
    let loads_twice = operation != Operation::Store && Some(first) == second;
    (!(writes_back && base_is_data || loads_twice)).then_some(decoded)
}

fn pair(word: Word) -> Option<LoadStore> {
    let (load, form) = (word.bits(22, 1) == 1, word.bits(23, 2));
    let plain = if load { Operation::Load } else { Operation::Store };
    let (operation, scale) = match (word.vector(), word.bits(30, 2)) {
        (true, size @ 0..=2) => (plain, 2 + size),
        (false, 0) => (plain, 2),
        (false, 1) if load && form != 0 => (Operation::LoadSigned64, 2),
        (false, 2) => (plain, 3),
        _ => return None,
    };
    let offset = word.signed(15, 7) << scale;
    let addressing = match form {
        1 => Addressing::PostIndex(offset),
        3 => Addressing::PreIndex(offset),
        _ => Addressing::Offset(offset),
    };
    let second = Some(word.bits(10, 5) as u8);
    Some(LoadStore { second, ..word.load_store(operation, scale, addressing) })
}

fn single(word: Word) -> Option<LoadStore> {
    let size = word.bits(30, 2);
    let (operation, scale) = match (word.vector(), word.bits(22, 2), size) {
        (_, 0, _) => (Operation::Store, size),
        (_, 1, _) => (Operation::Load, size),
        (true, 2, 0) => (Operation::Store, 4),
        (true, 3, 0) => (Operation::Load, 4),
        (false, 2, 0..=2) => (Operation::LoadSigned64, size),
        (false, 3, 0..=1) => (Operation::LoadSigned32, size),
        _ => return None,
    };
    let unscaled = word.signed(12, 9);
    let addressing = match (word.bits(24, 1), word.bits(21, 1), word.bits(10, 2)) {
        (1, ..) => Addressing::Offset(i64::from(word.bits(10, 12)) << scale),
        (_, 0, 0) => Addressing::Offset(unscaled),
        (_, 0, 1) => Addressing::PostIndex(unscaled),
        (_, 0, 2) if !word.vector() => Addressing::Offset(unscaled),
        (_, 0, 3) => Addressing::PreIndex(unscaled),
        (_, 1, 2) if word.bits(14, 1) == 1 => Addressing::Indexed,
        _ => return None,
    };
    Some(word.load_store(operation, scale, addressing))
}

#[derive(Clone, Copy)]
struct Word(u32);

impl Word {
    fn bits(self, low: u32, width: u32) -> u32 {
        self.0 >> low & ((1 << width) - 1)
    }

    fn signed(self, low: u32, width: u32) -> i64 {
        i64::from((self.0 << (32 - low - width)).cast_signed() >> (32 - width))
    }

    fn vector(self) -> bool {
        self.bits(26, 1) == 1
    }

    fn load_store(self, operation: Operation, scale: u32, addressing: Addressing) -> LoadStore {
        LoadStore {
            operation,
            bytes: 1 << scale,
            vector: self.vector(),
            first: self.bits(0, 5) as u8,
            second: None,
            base: self.bits(5, 5) as u8,
            addressing,
        }
    }
}
