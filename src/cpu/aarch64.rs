//! Code synchronisation on AArch64.

use super::{Error, span::Span};
use core::ops::Range;
use tock_registers::{LocalRegisterCopy, register_bitfields};

register_bitfields![u64,
    CTR_EL0 [
        /// Log2 of the words in the smallest instruction cache line.
        IminLine OFFSET(0) NUMBITS(4) [],
        /// Log2 of the words in the smallest data cache line.
        DminLine OFFSET(16) NUMBITS(4) [],
        /// Instruction fetches see data that has not been cleaned.
        IDC OFFSET(28) NUMBITS(1) [],
        /// The instruction cache needs no invalidation.
        DIC OFFSET(29) NUMBITS(1) [],
    ]
];

/// One instruction of the sequence. The sequence is worked out apart from running it, so that it
/// can be tested on any host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    CleanDataLine(usize),
    InvalidateInstructionLine(usize),
    Dsb,
    Isb,
}

/// Makes the instructions just written to `range`, which must be mapped, safe to run on this core.
///
/// The cache maintenance reaches the whole Inner Shareable domain, but each other core must still
/// run an `isb` before it runs the new code. At EL0 this needs SCTLR_EL1.UCI and UCT set.
///
/// It works around Cortex-A53 errata 819472, 824069, 826319 and 827319, and Neoverse N1 erratum
/// 1542419, on every core. EL0 cannot tell which core it is on, and a system may mix several.
///
/// # Errors
///
/// [`Error::ReversedRange`]. An empty range does nothing.
#[cfg(target_arch = "aarch64")]
#[expect(unsafe_code, reason = "the instructions themselves")]
pub fn sync_code(range: Range<usize>) -> Result<(), Error> {
    use aarch64_cpu::asm::barrier::{ISH, SY, dsb, isb};
    use core::arch::asm;

    let cache_type;
    // SAFETY: reads an identification register.
    unsafe {
        asm!("mrs {}, ctr_el0", out(reg) cache_type, options(nomem, nostack, preserves_flags))
    };
    sync_steps(LocalRegisterCopy::new(cache_type), range, |step| match step {
        // Early Cortex-A53s can deadlock or corrupt data on `dc cvau`, but not on `dc civac`.
        // SAFETY: cleaning and dropping a line changes nothing that the program can read. An
        // address that is not mapped takes a fault.
        Step::CleanDataLine(line) => unsafe {
            asm!("dc civac, {}", in(reg) line, options(nostack, preserves_flags));
        },
        // SAFETY: an instruction cache holds only copies.
        Step::InvalidateInstructionLine(line) => unsafe {
            asm!("ic ivau, {}", in(reg) line, options(nostack, preserves_flags));
        },
        Step::Dsb => dsb(ISH),
        Step::Isb => isb(SY),
    })
}

/// Passes each step that `range` needs to `run`, on a core with this value of CTR_EL0.
#[inline]
fn sync_steps(
    cache_type: LocalRegisterCopy<u64, CTR_EL0::Register>,
    range: Range<usize>,
    mut run: impl FnMut(Step),
) -> Result<(), Error> {
    let Some(span) = Span::new(range)? else { return Ok(()) };
    let lines = |size| span.lines(4_usize.wrapping_shl(cache_type.read(size) as u32));
    if !cache_type.is_set(CTR_EL0::IDC) {
        lines(CTR_EL0::DminLine).for_each(|line| run(Step::CleanDataLine(line)));
    }
    // This barrier is needed even with IDC, to complete the stores themselves.
    run(Step::Dsb);
    // With DIC, the architecture needs no invalidation. But EL3 firmware works around the N1's
    // erratum by trapping an invalidation, so one line is invalidated all the same.
    let needed = if cache_type.is_set(CTR_EL0::DIC) { 1 } else { usize::MAX };
    let instruction_lines = lines(CTR_EL0::IminLine).take(needed);
    instruction_lines.for_each(|line| run(Step::InvalidateInstructionLine(line)));
    run(Step::Dsb);
    run(Step::Isb);
    Ok(())
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::{Step::*, *};
    use std::vec::Vec;

    /// 64-byte data lines and 32-byte instruction lines.
    const UNEQUAL_LINES: u64 = 0x8444_c003;
    const IDC: u64 = 0x1000_0000;
    const DIC: u64 = 0x2000_0000;

    fn steps(cache_type: u64, start: usize, end: usize) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        sync_steps(LocalRegisterCopy::new(cache_type), start..end, |step| steps.push(step))?;
        Ok(steps)
    }

    #[test]
    fn each_cache_is_walked_by_its_own_line_size() {
        assert_eq!(
            steps(UNEQUAL_LINES, 0x103c, 0x1061).unwrap(),
            [
                CleanDataLine(0x1000),
                CleanDataLine(0x1040),
                Dsb,
                InvalidateInstructionLine(0x1020),
                InvalidateInstructionLine(0x1040),
                InvalidateInstructionLine(0x1060),
                Dsb,
                Isb
            ]
        );
    }

    #[test]
    fn idc_drops_the_cleaning_and_dic_all_but_one_invalidation() {
        let with = |bits| steps(UNEQUAL_LINES | bits, 0x1000, 0x1040).unwrap();
        let [first, second] = [0x1000, 0x1020].map(InvalidateInstructionLine);
        assert_eq!(with(IDC), [Dsb, first, second, Dsb, Isb]);
        assert_eq!(with(DIC), [CleanDataLine(0x1000), Dsb, first, Dsb, Isb]);
        assert_eq!(with(IDC | DIC), [Dsb, first, Dsb, Isb]);
    }

    #[test]
    fn empty_ranges_do_nothing_and_reversed_ones_are_refused() {
        assert_eq!(steps(UNEQUAL_LINES, 0x1004, 0x1004).unwrap(), []);
        assert_eq!(steps(UNEQUAL_LINES, 8, 4), Err(Error::ReversedRange { start: 8, end: 4 }));
    }
}
