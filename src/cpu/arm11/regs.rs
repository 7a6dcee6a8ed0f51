//! The CP15 registers and operations that this module uses.

use super::{Encoding, Register};
use tock_registers::RegisterLongName;

pub use fields::{ACTLR, MIDR, PMNC, SCTLR};

#[allow(missing_docs, reason = "tock-registers generates undocumented items")]
mod fields {
    tock_registers::register_bitfields![u32,
        /// Main ID Register.
        pub MIDR [
            /// The `p` of `r1p3`.
            REVISION OFFSET(0) NUMBITS(4) [],
            /// The kind of core.
            PART OFFSET(4) NUMBITS(12) [MpCore = 0xb02, Arm1136 = 0xb36, Arm1176 = 0xb76],
            /// The `r` of `r1p3`.
            VARIANT OFFSET(20) NUMBITS(4) [],
            /// Who designed the core.
            IMPLEMENTER OFFSET(24) NUMBITS(8) [Arm = 0x41],
        ],
        /// Control Register.
        pub SCTLR [
            /// Gates every predictor. Clear at reset.
            Z OFFSET(11) NUMBITS(1) [],
        ],
        /// Auxiliary Control Register.
        pub ACTLR [
            /// The return stack is on.
            RS OFFSET(0) NUMBITS(1) [],
            /// Dynamic prediction is on.
            DB OFFSET(1) NUMBITS(1) [],
            /// Static prediction is on.
            SB OFFSET(2) NUMBITS(1) [],
            /// Branch folding is on, in the MPCore. Elsewhere this bit means something else.
            F OFFSET(3) NUMBITS(1) [],
            /// Cleaning the whole data cache is forbidden. In the MPCore it means something else.
            RA OFFSET(4) NUMBITS(1) [],
            /// Branch folding is off, in the ARM1176.
            BFD OFFSET(29) NUMBITS(1) [],
        ],
        /// Performance Monitor Control Register.
        pub PMNC [
            /// All three counters run.
            E OFFSET(0) NUMBITS(1) [],
            /// Writing 1 zeroes both event counters. Reads are unpredictable.
            P OFFSET(1) NUMBITS(1) [],
            /// Writing 1 zeroes the cycle counter. Reads are unpredictable.
            C OFFSET(2) NUMBITS(1) [],
            /// The cycle counter counts every 64th cycle.
            D OFFSET(3) NUMBITS(1) [],
            /// Event counter 0 overflowed. Writing 1 clears it.
            CR0 OFFSET(8) NUMBITS(1) [],
            /// Event counter 1 overflowed. Writing 1 clears it.
            CR1 OFFSET(9) NUMBITS(1) [],
            /// The cycle counter overflowed. Writing 1 clears it.
            CCR OFFSET(10) NUMBITS(1) [],
            /// What event counter 1 counts.
            EVT_COUNT1 OFFSET(12) NUMBITS(8) [],
            /// What event counter 0 counts.
            EVT_COUNT0 OFFSET(20) NUMBITS(8) [],
        ],
    ];
}

macro_rules! encodings {
    ($($register:ty = $crn:literal, $crm:literal, $op2:literal;)*) => {$(
        impl Register for $register {
            const ENCODING: Encoding = Encoding { crn: $crn, crm: $crm, op2: $op2 };
        }
    )*};
}

macro_rules! without_fields {
    ($($(#[$doc:meta])* $visibility:vis $name:ident = $crn:literal, $crm:literal, $op2:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        $visibility enum $name {}
        impl RegisterLongName for $name {}
        encodings! { $name = $crn, $crm, $op2; }
    )*};
}

encodings! {
    MIDR::Register = 0, 0, 0;
    SCTLR::Register = 1, 0, 0;
    ACTLR::Register = 1, 0, 1;
    PMNC::Register = 15, 12, 0;
}

without_fields! {
    /// Cycle Counter Register.
    pub CCNT = 15, 12, 1;
    /// Event counter 0.
    pub PMN0 = 15, 12, 2;
    /// Event counter 1.
    pub PMN1 = 15, 12, 3;

    // The operations are private, because reading one is Undefined. Those that take no address are
    // written with zero.
    pub(super) InvalidateICache = 7, 5, 0;
    pub(super) InvalidateILine = 7, 5, 1;
    pub(super) FlushPrefetchBuffer = 7, 5, 4;
    pub(super) FlushBtac = 7, 5, 6;
    pub(super) FlushBtacEntry = 7, 5, 7;
    pub(super) CleanDCache = 7, 10, 0;
    pub(super) CleanDLine = 7, 10, 1;
    pub(super) DataSyncBarrier = 7, 10, 4;
}

#[cfg(armv6)]
without_fields! {
    pub(super) DataMemoryBarrier = 7, 10, 5;
}
