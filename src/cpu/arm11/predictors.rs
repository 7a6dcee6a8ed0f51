//! The predictor switches in SCTLR and ACTLR.

use super::regs::{ACTLR, FlushPrefetchBuffer, SCTLR};
use super::{Arm11, Cp15, Error, Part, run_in_place};
use tock_registers::LocalRegisterCopy;

/// Which predictors are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Predictors {
    /// SCTLR.Z. While it is off, the other switches keep their values and have no effect.
    pub enabled: bool,
    /// ACTLR.RS: returns are predicted from the last three calls.
    pub return_stack: bool,
    /// ACTLR.DB: branches are predicted from their history in the BTAC.
    pub dynamic: bool,
    /// ACTLR.SB: branches that the BTAC lacks are predicted from their direction.
    pub static_rule: bool,
    /// A dynamically predicted branch is folded out of the instruction stream, and takes no cycle.
    /// The ARM1176 has the inverse in ACTLR.BFD, and the MPCore has it in ACTLR.F. The ARM1136
    /// always folds.
    pub folding: bool,
}

impl Predictors {
    /// Everything on.
    pub const ALL: Self =
        Self { enabled: true, return_stack: true, dynamic: true, static_rule: true, folding: true };

    /// No prediction, as at reset.
    pub const OFF: Self = Self { enabled: false, ..Self::ALL };

    /// What these values of SCTLR and ACTLR mean in `part`.
    #[doc(hidden)]
    #[inline]
    pub fn decode(part: Part, sctlr: u32, actlr: u32) -> Self {
        let actlr = LocalRegisterCopy::<u32, ACTLR::Register>::new(actlr);
        Self {
            enabled: SCTLR::Z.is_set(sctlr),
            return_stack: actlr.is_set(ACTLR::RS),
            dynamic: actlr.is_set(ACTLR::DB),
            static_rule: actlr.is_set(ACTLR::SB),
            folding: match part {
                Part::Arm1136 => true,
                Part::Arm1176 => !actlr.is_set(ACTLR::BFD),
                Part::MpCore => actlr.is_set(ACTLR::F),
            },
        }
    }
}

impl<C: Cp15> Arm11<C> {
    /// Reads the switches.
    pub fn predictors(&mut self) -> Predictors {
        let actlr = self.cp15.read::<ACTLR::Register>();
        Predictors::decode(self.part, self.cp15.read::<SCTLR::Register>(), actlr)
    }

    /// Sets the switches, keeping every other bit. They apply on return, with the BTAC flushed.
    ///
    /// ACTLR is written only if it changes, because that write is Undefined in the ARM1176's
    /// Non-secure state.
    ///
    /// # Errors
    ///
    /// [`Error::NoFoldingSwitch`].
    pub fn set_predictors(&mut self, wanted: Predictors) -> Result<(), Error> {
        let old = self.read::<ACTLR::Register>();
        let mut new = old;
        new.modify(
            ACTLR::RS.val(wanted.return_stack.into())
                + ACTLR::DB.val(wanted.dynamic.into())
                + ACTLR::SB.val(wanted.static_rule.into()),
        );
        match self.part {
            Part::Arm1176 => new.modify(ACTLR::BFD.val((!wanted.folding).into())),
            Part::MpCore => new.modify(ACTLR::F.val(wanted.folding.into())),
            Part::Arm1136 if wanted.folding => {}
            Part::Arm1136 => return Err(Error::NoFoldingSwitch(self.part)),
        }
        // Code may have changed while the BTAC was out of use.
        self.flush_btac();
        if new.get() != old.get() {
            self.cp15.write::<ACTLR::Register>(new.get());
        }
        self.swap_prediction(wanted.enabled);
        Ok(())
    }

    /// Runs `work` with all prediction off, then puts SCTLR.Z back as it was.
    ///
    /// Branches then take the same time whatever ran before, and the BTAC is flushed on the way
    /// out. Caches still affect timing, and a taken branch still costs more than one not taken.
    pub fn without_prediction<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_enabled = self.swap_prediction(false);
        let result = run_in_place(|| work(self));
        self.flush_btac();
        self.swap_prediction(was_enabled);
        result
    }

    /// Sets SCTLR.Z, which gates all prediction, and returns its old value.
    fn swap_prediction(&mut self, enabled: bool) -> bool {
        let mut sctlr = self.read::<SCTLR::Register>();
        let was_enabled = sctlr.is_set(SCTLR::Z);
        sctlr.modify(SCTLR::Z.val(enabled.into()));
        self.cp15.write::<SCTLR::Register>(sctlr.get());
        // ARMv6 has no ISB instruction: this is what makes a CP15 write apply.
        self.cp15.write::<FlushPrefetchBuffer>(0);
        was_enabled
    }
}
