//! A core that answers the driver's CP15 accesses. It decodes raw encodings and bits, so that it
//! shares no mistake with the driver's definitions.

use super::code_path::{CodePath, EVERYWHERE, line_of};
use crate::cpu::arm11::{Cp15, Encoding, Register};

const SCTLR_Z: u32 = 1 << 11;
const ACTLR_DB: u32 = 1 << 1;
const ACTLR_RA: u32 = 1 << 4;
const PMNC_OVERFLOWS: u32 = 0x700;
const PMNC_DIVIDER: u32 = 1 << 3;
const PMNC_RESETS: u32 = 0b110;
const CYCLE_EVENT: u8 = 0xff;

/// CP15, the caches, the BTAC and the prefetch buffer, each as unforgiving as ARMv6 allows.
///
/// ```
/// use cmn700::{cpu::arm11::Arm11, model::arm11::Core};
///
/// let mut core = Core::new(Core::ARM1176_R0P7);
/// core.load(0x8000, 0xe3a0_0001); // mov r0, #1
/// core.execute(0x8000);
/// core.store(0x8000, 0xe3a0_0002); // mov r0, #2
/// assert_eq!(core.execute(0x8000), 0xe3a0_0001);
///
/// Arm11::over(&mut core)?.imb_range(0x8000..0x8004)?;
/// assert_eq!(core.execute(0x8000), 0xe3a0_0002);
/// # Ok::<(), cmn700::cpu::Error>(())
/// ```
///
/// # Panics
///
/// On a CP15 access that is Undefined or unpredictable, or that it does not model.
#[derive(Clone, Debug)]
pub struct Core {
    /// The Control Register, as last written.
    pub sctlr: u32,
    /// The Auxiliary Control Register, as last written.
    pub actlr: u32,
    /// The Performance Monitor Control Register.
    pub pmnc: u32,
    /// Whether the instruction cache errata strike every time, so that only the sequence for
    /// 411920 invalidates anything. On by default, except in an MPCore.
    pub errata: bool,
    /// Whether invalidating the whole instruction cache flushes the BTAC too. The ARM1176 does
    /// that, but ARMv6 does not promise it. Off by default.
    pub invalidation_flushes_btac: bool,
    midr: u32,
    /// SCTLR and ACTLR at the last prefetch flush.
    in_effect: (u32, u32),
    /// Event counter 0, event counter 1 and cycles: the order of their overflow flags.
    counters: [u32; 3],
    /// The cycles towards the next count, while they are divided by 64.
    undivided: u64,
    code: CodePath,
}

impl Core {
    /// The MIDR of an ARM1136 r1p3.
    pub const ARM1136_R1P3: u32 = 0x4117_b363;
    /// The MIDR of an ARM1176 r0p7, as in a Raspberry Pi Zero.
    pub const ARM1176_R0P7: u32 = 0x410f_b767;
    /// The MIDR of an ARM11 MPCore, as QEMU gives it.
    pub const MPCORE: u32 = 0x410f_b022;

    /// A core with its registers at reset and write-back caches on.
    pub fn new(midr: u32) -> Self {
        let (sctlr, actlr) = (0x0005_0078, 0x7);
        Self {
            sctlr,
            actlr,
            pmnc: 0,
            errata: !is_mpcore(midr),
            invalidation_flushes_btac: false,
            midr,
            in_effect: (sctlr, actlr),
            counters: [0; 3],
            undivided: 0,
            code: CodePath::default(),
        }
    }

    /// Puts a word straight into memory, as a boot ROM or a DMA engine does.
    pub fn load(&mut self, address: u32, word: u32) {
        self.code.load(address & !3, word);
    }

    /// Stores a word from the core, which leaves it dirty in the data cache.
    pub fn store(&mut self, address: u32, word: u32) {
        self.code.store(address & !3, word);
    }

    /// Jumps to `address` in ARM state, and gives the instruction that runs there.
    pub fn execute(&mut self, address: u32) -> u32 {
        self.code.fetch(address & !3, self.btac_on())
    }

    /// The SCTLR and ACTLR that the pipeline obeys: a write waits for a prefetch flush.
    #[doc(hidden)]
    pub fn controls_in_effect(&self) -> (u32, u32) {
        self.in_effect
    }

    /// Lets the event with this number happen `times` times. Event 0xFF is a cycle.
    pub fn count(&mut self, event: u8, times: u64) {
        if self.pmnc & 1 == 0 {
            return;
        }
        let mut ticks = times;
        if event == CYCLE_EVENT && self.pmnc & PMNC_DIVIDER != 0 {
            let cycles = self.undivided.saturating_add(times);
            (ticks, self.undivided) = (cycles / 64, cycles % 64);
        }
        let [first, second] = [20, 12].map(|shift| ((self.pmnc >> shift) as u8, times));
        for (index, (source, times)) in
            [first, second, (CYCLE_EVENT, ticks)].into_iter().enumerate()
        {
            if source == event {
                let sum = u64::from(self.counters[index]).saturating_add(times);
                self.counters[index] = sum as u32;
                self.pmnc |= u32::from(sum > u32::MAX.into()) << (8 + index);
            }
        }
    }

    fn btac_on(&self) -> bool {
        let (sctlr, actlr) = self.in_effect;
        sctlr & SCTLR_Z != 0 && actlr & ACTLR_DB != 0
    }

    /// Runs `MCR p15, 0, Rd, CRn, CRm, op2` with `value` in Rd.
    pub fn mcr(&mut self, Encoding { crn, crm, op2 }: Encoding, value: u32) {
        match (crn, crm, op2, value) {
            (1, 0, 0, _) => self.sctlr = value,
            (1, 0, 1, _) => self.actlr = value,
            (7, 5, 0, 0) | (7, 5, 1, _) if self.errata => {}
            (7, 5, 0, 0) => self.invalidate_icache(),
            (7, 5, 1, _) => self.code.invalidate_instructions(line_of(value)),
            (7, 5, 4, 0) => {
                self.in_effect = (self.sctlr, self.actlr);
                self.code.flush_prefetch_buffer(self.btac_on());
            }
            (7, 5, 6, 0) => self.code.flush_btac(EVERYWHERE),
            (7, 5, 7, _) => self.code.flush_btac(value & !7..=value | 7),
            (7, 10, 0, 0) if self.actlr & ACTLR_RA == 0 || is_mpcore(self.midr) => {
                self.code.clean_data(EVERYWHERE);
            }
            (7, 10, 1, _) => self.code.clean_data(line_of(value)),
            (7, 10, 4, 0) => self.code.dsb(),
            // A DMB completes nothing, and c11, where ARMv7 cleans a line, is silently ignored.
            (7, 10, 5, 0) | (7, 11, _, _) => {}
            (15, 12, 0, _) => self.write_pmnc(value),
            _ => panic!("MCR c{crn}, c{crm}, {op2} of {value:#x} is Undefined or not modelled"),
        }
    }

    fn invalidate_icache(&mut self) {
        self.code.invalidate_instructions(EVERYWHERE);
        if self.invalidation_flushes_btac {
            self.code.flush_btac(EVERYWHERE);
        }
    }

    fn write_pmnc(&mut self, value: u32) {
        if value & 0b010 != 0 {
            self.counters[..2].fill(0);
        }
        if value & 0b100 != 0 {
            (self.counters[2], self.undivided) = (0, 0);
        }
        let overflows = self.pmnc & PMNC_OVERFLOWS & !value;
        self.pmnc = value & !(PMNC_OVERFLOWS | PMNC_RESETS) | overflows;
    }
}

fn is_mpcore(midr: u32) -> bool {
    midr >> 4 & 0xfff == 0xb02
}

impl Cp15 for Core {
    fn read<R: Register>(&mut self) -> u32 {
        let Encoding { crn, crm, op2 } = R::ENCODING;
        match (crn, crm, op2) {
            (0, 0, 0) => self.midr,
            (1, 0, 0) => self.sctlr,
            (1, 0, 1) => self.actlr,
            // The reset bits read unpredictably. Here they read 1, which does the most harm if
            // firmware writes them back.
            (15, 12, 0) => self.pmnc | PMNC_RESETS,
            (15, 12, 1) => self.counters[2],
            (15, 12, 2) => self.counters[0],
            (15, 12, 3) => self.counters[1],
            _ => panic!("MRC c{crn}, c{crm}, {op2} is Undefined or not modelled"),
        }
    }

    fn write<R: Register>(&mut self, value: u32) {
        self.mcr(R::ENCODING, value);
    }

    fn invalidate_icache_repeatedly(&mut self) {
        self.invalidate_icache();
    }
}

#[test]
fn divided_cycles_add_up_from_small_steps() {
    let mut core = Core::new(Core::ARM1176_R0P7);
    core.pmnc = 0b1001;
    (0..13).for_each(|_| core.count(0xff, 10));
    assert_eq!(core.counters, [0, 0, 2]);
}
