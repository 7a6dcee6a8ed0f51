//! What AArch64's instructions and page tables mean for new code.

use cmn700::model::stale_code::Operation::{Clean, Dsb, Invalidate, Refetch};

use super::{Controls, Processor, checker, on_context_change};
use crate::qemu::{Block, Core};

/// The number by which gdb knows this register.
const PSTATE: i32 = 33;
const ZERO_REGISTER: usize = 31;
/// `ERET`, `ERETAA` and `ERETAB`.
const EXCEPTION_RETURNS: [u32; 3] = [0xd69f_03e0, 0xd69f_0bff, 0xd69f_0fff];

const VECTOR_BYTES: u64 = 0x80;
const VECTORS_BYTES: u64 = 16 * VECTOR_BYTES;

/// The cache line of every AArch64 machine. Their CTR_EL0 also shows neither IDC nor DIC, so new
/// code needs every step.
const LINE_BYTES: u64 = 64;

/// The op0, op1, CRn, CRm and op2 of a barrier, a `SYS` or an `MSR`.
fn system(bits: u32) -> Option<[u32; 5]> {
    let fields = [bits >> 19 & 3, bits >> 16 & 7, bits >> 12 & 0xf, bits >> 8 & 0xf, bits >> 5 & 7];
    (bits & 0xffe0_0000 == 0xd500_0000).then_some(fields)
}

pub fn instrument(block: &Block) {
    for instruction in block.instructions() {
        let bits = instruction.bits();
        if EXCEPTION_RETURNS.contains(&bits) {
            instruction.before(on_context_change, 0);
        } else if let Some(
            [0, 3, 3, _, 1 | 4 | 6] | [1, _, 7..=9, ..] | [3, 0 | 4 | 6, 1 | 2 | 10 | 12, 0 | 2, _],
        ) = system(bits)
        {
            instruction.before(on_system, bits as usize);
        }
    }
}

pub fn is_vector(processor: &Processor, address: u64) -> bool {
    let mut bases = processor.controls.iter().filter_map(|controls| controls.vbar);
    address.is_multiple_of(VECTOR_BYTES)
        && bases.any(|base| address.wrapping_sub(base) < VECTORS_BYTES)
}

pub fn exception_level(core: u32) -> u64 {
    Core::numbered(core).register(PSTATE, true) >> 2 & 3
}

/// The index of the controls that apply to `core` now. EL0 uses those of EL1.
pub fn regime(core: u32) -> usize {
    exception_level(core).saturating_sub(1) as usize
}

extern "C" fn on_system(core: u32, bits: usize) {
    let checker = &mut *checker();
    let Some(fields) = system(bits as u32) else { return };
    let value = || match bits % 32 {
        ZERO_REGISTER => 0,
        number => Core::numbered(core).register(number as i32, true),
    };
    match fields {
        // The second form of DSB and of TLBI is the one with nXS.
        [0, .., 4 | 1] => checker.everywhere(core, Dsb),
        [0, .., 6] => checker.everywhere(core, Refetch),
        [1, _, 8 | 9, ..] => checker.remap(),
        [1, 0, 7, 1 | 5, 0] => checker.everywhere(core, Invalidate),
        [1, 3, 7, 5, 1] => checker.within(core, Invalidate, [value(); 2], LINE_BYTES),
        // As on the ARM11, invalidating data counts as cleaning it, and a set and way for all.
        [1, 0, 7, 6 | 10 | 14, 2] => checker.everywhere(core, Clean),
        [1, 0, 7, 6, 1] | [1, 3, 7, 10..=14, 1] => {
            checker.within(core, Clean, [value(); 2], LINE_BYTES);
        }
        [3, op1, crn, crm, op2] => {
            // An op1 of 0, 4 or 6 names the register of EL1, EL2 or EL3.
            let regime = (op1 as usize / 2).saturating_sub(1);
            checker.control(core, regime, |controls| match (crn, crm, op2) {
                (1, 0, 0) => controls.sctlr = value(),
                (2, 0, 0 | 1) => controls.ttbr[op2 as usize] = value(),
                (2, 0, 2) => controls.tcr = value(),
                (10, 2, 0) => controls.mair = value(),
                (12, 0, 0) => controls.vbar = Some(value()),
                _ => {}
            });
        }
        _ => {}
    }
}

/// Whether the first stage of translation makes `address` write-back in the inner caches.
pub fn is_write_back(
    controls: &Controls,
    address: u64,
    read: impl Fn(u64) -> Option<u64>,
) -> Option<bool> {
    const ADDRESS: u64 = (1 << 48) - 1;
    let upper = (address >> 55 & 1) as usize;
    let tcr = controls.tcr >> (16 * upper);
    // The two halves of TCR number the granules differently.
    let page_bits = [[12, 16, 14, 12], [12, 14, 12, 16]][upper][(tcr >> 14 & 3) as usize];
    let (index_bits, mut bits) = (page_bits - 3, (64 - (tcr & 0x3f)).clamp(25, 48));
    let mut table = controls.ttbr[upper] & ADDRESS & !7;
    loop {
        let below = page_bits + (bits - page_bits - 1) / index_bits * index_bits;
        let entry = read(table + 8 * ((address & ((1 << bits) - 1)) >> below))?;
        match entry & 3 {
            0b11 if below > page_bits => {
                (table, bits) = ((entry & ADDRESS) >> page_bits << page_bits, below);
            }
            0b01 | 0b11 => {
                let attribute = controls.mair >> (8 * (entry >> 2 & 7));
                let (is_normal, inner) = (attribute & 0xf0 != 0, attribute & 0xf);
                return Some(is_normal && inner & 4 != 0 && inner != 4);
            }
            _ => return None,
        }
    }
}
