//! A CP15 that notes each write on its way to the modelled core.

use cmn700::cpu::arm11::{Arm11, Cp15, Encoding, Register};
use cmn700::model::arm11::Core;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// CRn, CRm, op2 and the value.
    Mcr(u8, u8, u8, u32),
    Erratum411920,
}

pub const DSB: Step = Step::Mcr(7, 10, 4, 0);
pub const FLUSH_BTAC: Step = Step::Mcr(7, 5, 6, 0);
pub const FLUSH_PREFETCH: Step = Step::Mcr(7, 5, 4, 0);

impl Step {
    pub fn run(self, core: &mut Core) {
        match self {
            Self::Mcr(crn, crm, op2, value) => core.mcr(Encoding { crn, crm, op2 }, value),
            Self::Erratum411920 => core.invalidate_icache_repeatedly(),
        }
    }
}

pub struct Recorder<'a> {
    core: &'a mut Core,
    steps: &'a mut Vec<Step>,
}

impl Recorder<'_> {
    fn take(&mut self, step: Step) {
        self.steps.push(step);
        step.run(self.core);
    }
}

impl Cp15 for Recorder<'_> {
    fn read<R: Register>(&mut self) -> u32 {
        self.core.read::<R>()
    }

    fn write<R: Register>(&mut self, value: u32) {
        let Encoding { crn, crm, op2 } = R::ENCODING;
        self.take(Step::Mcr(crn, crm, op2, value));
    }

    fn invalidate_icache_repeatedly(&mut self) {
        self.take(Step::Erratum411920);
    }
}

/// Runs the driver on `core`, and gives its result and its writes.
pub fn record<T>(core: &mut Core, drive: impl FnOnce(Arm11<Recorder>) -> T) -> (T, Vec<Step>) {
    let mut steps = Vec::new();
    let result = drive(Arm11::over(Recorder { core, steps: &mut steps }).unwrap());
    (result, steps)
}

pub fn arm1136() -> Core {
    Core::new(Core::ARM1136_R1P3)
}

pub fn arm1176() -> Core {
    Core::new(Core::ARM1176_R0P7)
}
