//! What an ARM11's instructions and page tables mean for new code.

use cmn700::model::arm11::{Instruction, Kind};
use cmn700::model::stale_code::Operation::{self, Clean, Dsb, FlushBtac, Invalidate, Refetch};

use super::{Checker, Controls, checker};
use crate::arm11::{Access, Cp15, passes};
use crate::qemu::Block;

const LINE_BYTES: u64 = 32;
const BTAC_GRANULE_BYTES: u64 = 8;
/// The guest's page tables give indices into other registers, in place of memory types.
const SCTLR_TRE: u64 = 1 << 28;

pub fn instrument(block: &Block) {
    let wanted =
        |access| matches!(access, Access::Write(1 | 2 | 7 | 8 | 13, ..) | Access::Range(_));
    Cp15::watch(block, wanted, on_cp15);
    if let Some((last, 4)) = block.sized_instructions().last() {
        let kind = Instruction::Arm(last.bits()).branch(0).map(|branch| branch.kind);
        if let Some(Kind::ExceptionReturn { .. }) = kind {
            last.before(on_exception_return, last.bits() as usize >> 28);
        }
    }
}

/// Four bytes alone do not show whether they are ARM or Thumb, so either reading counts.
pub fn is_direct_branch(bits: u32, size: usize) -> bool {
    let is_direct = |it: Instruction| it.branch(0).is_some_and(|branch| branch.target().is_some());
    match size {
        2 => is_direct(Instruction::Thumb(bits as u16)),
        _ => {
            is_direct(Instruction::Arm(bits))
                || is_direct(Instruction::ThumbPair(bits as u16, (bits >> 16) as u16))
        }
    }
}

extern "C" fn on_exception_return(core: u32, condition: usize) {
    if passes(condition as u32) {
        checker().change_context(core);
    }
}

extern "C" fn on_cp15(core: u32, word: usize) {
    let Some(cp15) = Cp15::running(word) else { return };
    let checker = &mut *checker();
    let value = || cp15.operand().unwrap_or_default().into();
    let line = || cp15.operand().map(|address| [address; 2]);
    let range = || cp15.start().zip(cp15.operand()).map(Into::into);
    // Data that is invalidated without cleaning counts as cleaned: a device may be about to write
    // the code. An operation on one set and way counts for the whole cache.
    match cp15.access {
        Access::Write(1, 0, 0) => checker.control(core, 0, |it| it.sctlr = value()),
        Access::Write(2, 0, 2) => checker.control(core, 0, |it| it.tcr = value()),
        Access::Write(2, 0, n @ 0..2) => {
            checker.control(core, 0, |it| it.ttbr[n as usize] = value())
        }
        Access::Write(8, ..) | Access::Write(13, 0, 0 | 1) => checker.remap(),
        Access::Write(7, 6 | 10 | 14, 0 | 2) => checker.everywhere(core, Clean),
        Access::Write(7, 6 | 10 | 14, 1) => within(checker, Clean, line(), LINE_BYTES),
        Access::Range(6 | 12 | 14) => within(checker, Clean, range(), LINE_BYTES),
        Access::Write(7, 10, 4) => checker.everywhere(core, Dsb),
        Access::Write(7, 5, 0 | 2) => checker.everywhere(core, Invalidate),
        Access::Write(7, 5, 1) => within(checker, Invalidate, line(), LINE_BYTES),
        Access::Range(5) => within(checker, Invalidate, range(), LINE_BYTES),
        Access::Write(7, 7, 0) => {
            checker.everywhere(core, Clean);
            checker.everywhere(core, Invalidate);
        }
        Access::Write(7, 5, 6) => checker.everywhere(core, FlushBtac),
        Access::Write(7, 5, 7) => within(checker, FlushBtac, line(), BTAC_GRANULE_BYTES),
        Access::Write(7, 5, 4) => checker.everywhere(core, Refetch),
        _ => {}
    }
}

fn within(checker: &mut Checker, operation: Operation, ends: Option<[u32; 2]>, line: u64) {
    let Some(ends) = ends else {
        checker.note(
            "note: this QEMU hides the address of some cache operations, so they were taken to \
             cover all new code. QEMU 10 and later show it",
        );
        return checker.everywhere(0, operation);
    };
    checker.within(0, operation, ends.map(u64::from), line);
}

/// Whether the page tables make `address` write-back in the inner cache.
pub fn is_write_back(
    controls: &Controls,
    address: u32,
    read: impl Fn(u64) -> Option<u64>,
) -> Option<bool> {
    let entry = |at: u32| Some((read((at & !7).into())? >> (at % 8 * 8)) as u32);
    let boundary = controls.tcr as u32 & 7;
    let table = match address.leading_zeros() >= boundary {
        true => controls.ttbr[0] as u32 & !(0x3fff >> boundary),
        false => controls.ttbr[1] as u32 & !0x3fff,
    };
    let first = entry(table | address >> 20 << 2)?;
    let (descriptor, tex) = match first & 3 {
        0b10 => (first, first >> 12),
        0b01 => {
            let second = entry(first & !0x3ff | (address >> 12 & 0xff) << 2)?;
            // Without SCTLR.XP, a small page has permissions where the others have TEX.
            let has_tex = controls.sctlr >> 23 & 1 != 0 || second & 3 == 0b11;
            let small_tex = if has_tex { second >> 6 } else { 0 };
            (second, if second & 3 == 0b01 { second >> 12 } else { small_tex })
        }
        _ => return None,
    };
    let (cacheable, bufferable) = (descriptor & 8 != 0, descriptor & 4 != 0);
    // With the top bit of TEX, B alone means write-back.
    let gives_policy = tex & 4 != 0 && controls.sctlr & SCTLR_TRE == 0;
    Some(bufferable && (cacheable || gives_policy))
}
