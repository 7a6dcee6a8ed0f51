//! Which ARMv6 instructions are branches, and of what kind.

const PC: u32 = 15;
const LR: u32 = 14;
const SP: u32 = 13;

/// One instruction's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// An ARM-state word.
    Arm(u32),
    /// A Thumb halfword. Half of a `BL` or `BLX` is not a branch.
    Thumb(u16),
    /// Both halves of a Thumb `BL` or `BLX`, in address order.
    ThumbPair(u16, u16),
}

/// Where a return finds its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// `BX lr`.
    BxLr,
    /// `MOV pc, lr`.
    MovPcLr,
    /// `LDM` or `LDR` to the PC, based on SP.
    Stack,
    /// Thumb `POP {pc}`.
    ThumbPop,
}

/// The kinds of branch that the predictors and the cycle table tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `B` to this address.
    Jump(u32),
    /// `BL` or `BLX` to this address.
    Call(u32),
    /// `BLX` to a register.
    IndirectCall,
    /// A form that the return stack recognises.
    Return(Source),
    /// Any other `BX`, or arithmetic into the PC.
    Computed,
    /// Any other load into the PC.
    Loaded,
    /// A write to the PC that also restores CPSR.
    ExceptionReturn {
        /// `LDM` or `RFE`, rather than arithmetic.
        loaded: bool,
    },
}

/// An instruction that can write the PC, other than by raising an exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// Where it is.
    pub address: u32,
    /// The address after it.
    pub fall_through: u32,
    /// What it is.
    pub kind: Kind,
    /// Whether it depends on the flags.
    pub conditional: bool,
    /// The cycles between the instruction that sets the flags and this one. Decoding gives 0.
    pub flag_distance: u8,
    /// Whether another branch lies between a backward jump and its target. Decoding gives false.
    pub encloses_branch: bool,
}

/// What one run of a branch did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The address that ran next, without the Thumb bit.
    pub next: u32,
    /// Whether that is a branch too, which rules out folding.
    pub lands_on_branch: bool,
}

impl Branch {
    /// The target, if the instruction holds it. Only such branches enter the BTAC.
    #[inline]
    pub fn target(&self) -> Option<u32> {
        match self.kind {
            Kind::Jump(target) | Kind::Call(target) => Some(target),
            _ => None,
        }
    }

    /// Whether it sets LR.
    #[inline]
    pub fn is_call(&self) -> bool {
        matches!(self.kind, Kind::Call(_) | Kind::IndirectCall)
    }

    /// Whether it was taken, given that `next` ran next. A conditional branch to the instruction
    /// after it counts as not taken.
    #[inline]
    pub fn was_taken(&self, next: u32) -> bool {
        !self.conditional || next != self.fall_through
    }
}

impl Instruction {
    /// Its length in bytes.
    pub fn size(self) -> u32 {
        if matches!(self, Self::Thumb(_)) { 2 } else { 4 }
    }

    /// Decodes it as a branch at `address`.
    pub fn branch(self, address: u32) -> Option<Branch> {
        let (kind, conditional) = match self {
            Self::Arm(word) => (arm_kind(word, address.wrapping_add(8))?, word >> 28 < 0xe),
            Self::Thumb(half) => {
                (thumb_kind(half.into(), address.wrapping_add(4))?, half >> 12 == 0xd)
            }
            Self::ThumbPair(prefix, suffix) => {
                (thumb_call(prefix.into(), suffix.into(), address.wrapping_add(4))?, false)
            }
        };
        let fall_through = address.wrapping_add(self.size());
        Some(Branch {
            address,
            fall_through,
            kind,
            conditional,
            flag_distance: 0,
            encloses_branch: false,
        })
    }

    /// Whether it puts an address near itself into LR, as a call without `BL` or `BLX` begins.
    pub fn links(self) -> bool {
        match self {
            // `MOV lr, pc` and `ADD lr, pc, #n`.
            Self::Arm(word) => {
                word & 0x0fff_ffff == 0x01a0_e00f || word & 0x0fff_f000 == 0x028f_e000
            }
            Self::Thumb(half) => half == 0x46fe,
            Self::ThumbPair(..) => false,
        }
    }

    /// Whether it is arithmetic that sets the condition flags.
    pub fn sets_flags(self) -> bool {
        match self {
            Self::Arm(word) => {
                let extra_load = word & 0x0200_0090 == 0x90 && word & 0x60 != 0;
                let exclusive_load = word & 0x0f00_00f0 == 0x0100_0090;
                let mrc_to_flags = word & 0x0f10_f010 == 0x0e10_f010;
                let with_s = word & 0x0c10_0000 == 0x0010_0000 && !extra_load && !exclusive_load;
                word >> 28 != 0xf && (with_s || mrc_to_flags)
            }
            // The low-register arithmetic, and CMP of high registers.
            Self::Thumb(half) => half < 0x4400 || half >> 8 == 0x45,
            Self::ThumbPair(..) => false,
        }
    }
}

/// Adds the low `bits` of `field`, signed and scaled by `1 << shift`.
fn displace(base: u32, field: u32, bits: u32, shift: u32) -> u32 {
    base.wrapping_add_signed((field << (32 - bits)).cast_signed() >> (32 - bits - shift))
}

fn arm_kind(word: u32, pc: u32) -> Option<Kind> {
    let matches = |mask: u32, value: u32| word & mask == value;
    let bit = |index: u32| word >> index & 1 != 0;
    let target = displace(pc, word, 24, 2);
    let load = if word >> 16 & 0xf == SP { Kind::Return(Source::Stack) } else { Kind::Loaded };

    if word >> 28 == 0xf {
        if matches(0x0e00_0000, 0x0a00_0000) {
            return Some(Kind::Call(target | u32::from(bit(24)) << 1));
        }
        let is_rfe = matches(0x0e50_ffff, 0x0810_0a00);
        return is_rfe.then_some(Kind::ExceptionReturn { loaded: true });
    }
    match word >> 25 & 7 {
        0b101 => Some(if bit(24) { Kind::Call(target) } else { Kind::Jump(target) }),
        0b100 if bit(20) && bit(PC) => {
            Some(if bit(22) { Kind::ExceptionReturn { loaded: true } } else { load })
        }
        // The media instructions share this space with register-offset loads.
        0b011 if bit(4) => None,
        0b010 | 0b011 if matches(0x0050_f000, 0x0010_f000) => Some(load),
        0b000 | 0b001 => arm_arithmetic_kind(word),
        _ => None,
    }
}

fn arm_arithmetic_kind(word: u32) -> Option<Kind> {
    // Comparisons have no destination, and MSR, the hints and the like borrow their opcodes.
    let no_destination = word & 0x0180_0000 == 0x0100_0000;
    let multiply_or_extra_load = word & 0x0200_0090 == 0x90;
    match word & 0x0fff_ffff {
        0x012f_ff1e => Some(Kind::Return(Source::BxLr)),
        0x01a0_f00e => Some(Kind::Return(Source::MovPcLr)),
        // BX and BXJ.
        0x012f_ff10..=0x012f_ff2f => Some(Kind::Computed),
        0x012f_ff30..=0x012f_ff3f => Some(Kind::IndirectCall),
        _ if no_destination || multiply_or_extra_load || word >> 12 & 0xf != PC => None,
        _ if word & 1 << 20 != 0 => Some(Kind::ExceptionReturn { loaded: false }),
        _ => Some(Kind::Computed),
    }
}

fn thumb_kind(half: u32, pc: u32) -> Option<Kind> {
    let from_lr = half >> 3 & 0xf == LR;
    let to_pc = half & 0x87 == 0x87;
    match half >> 8 {
        // 0xde is Undefined and 0xdf is SWI.
        0xd0..=0xdd => Some(Kind::Jump(displace(pc, half, 8, 1))),
        0xe0..=0xe7 => Some(Kind::Jump(displace(pc, half, 11, 1))),
        0xbd => Some(Kind::Return(Source::ThumbPop)),
        0x47 if half & 0x80 != 0 => Some(Kind::IndirectCall),
        0x47 if from_lr => Some(Kind::Return(Source::BxLr)),
        0x47 => Some(Kind::Computed),
        0x46 if to_pc && from_lr => Some(Kind::Return(Source::MovPcLr)),
        0x44 | 0x46 if to_pc => Some(Kind::Computed),
        _ => None,
    }
}

fn thumb_call(prefix: u32, suffix: u32, pc: u32) -> Option<Kind> {
    let target = displace(pc, prefix << 11 | suffix & 0x7ff, 22, 1);
    match (prefix >> 11, suffix >> 11) {
        (0b11110, 0b11111) => Some(Kind::Call(target)),
        (0b11110, 0b11101) => Some(Kind::Call(target & !3)),
        _ => None,
    }
}
