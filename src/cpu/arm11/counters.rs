//! The performance monitor in c15: a cycle counter and two event counters.

use super::regs::{CCNT, FlushPrefetchBuffer, PMN0, PMN1, PMNC};
use super::{Arm11, Cp15, Error, Part, run_in_place};
use tock_registers::fields::FieldValue;

/// What an event counter can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Event {
    /// A branch instruction ran, taken or not.
    Branch,
    /// A branch was mispredicted.
    Mispredicted,
    /// An instruction ran.
    Instruction,
    /// Software changed the PC.
    PcChange,
    /// A call was pushed on the return stack. ARM1176 only.
    CallPushed,
    /// A return was popped off the return stack. ARM1176 only.
    ReturnPopped,
    /// The return stack was right. ARM1176 only.
    ReturnPredicted,
    /// The return stack was wrong. ARM1176 only.
    ReturnMispredicted,
    /// A branch ran that nothing predicted. MPCore only.
    NotPredicted,
}

/// The number of the event for a branch, which is the same on every core.
const BRANCH: u32 = 0x05;

/// Returns the number of the event for a mispredicted branch.
const fn mispredicted_event(part: Part) -> u32 {
    if matches!(part, Part::MpCore) { 0x07 } else { 0x06 }
}

impl Event {
    fn number(self, part: Part) -> Result<u32, Error> {
        Ok(match (self, part) {
            (Self::Branch, _) => BRANCH,
            (Self::Mispredicted, _) => mispredicted_event(part),
            (Self::NotPredicted, Part::MpCore) => 0x06,
            (Self::Instruction, Part::MpCore) => 0x08,
            (Self::Instruction, _) => 0x07,
            (Self::PcChange, Part::MpCore) => 0x0f,
            (Self::PcChange, _) => 0x0d,
            (Self::CallPushed, Part::Arm1176) => 0x23,
            (Self::ReturnPopped, Part::Arm1176) => 0x24,
            (Self::ReturnPredicted, Part::Arm1176) => 0x25,
            (Self::ReturnMispredicted, Part::Arm1176) => 0x26,
            _ => return Err(Error::NoSuchEvent(part, self)),
        })
    }
}

/// The three counters. Each is `None` if it overflowed its 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Counts {
    /// Core clock cycles.
    pub cycles: Option<u32>,
    /// The events, in the order in which they were chosen.
    pub events: [Option<u32>; 2],
}

/// What [`Arm11::measure`] counted. Each is `None` if it overflowed its 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Measurement {
    /// Core clock cycles.
    pub cycles: Option<u32>,
    /// Branches run.
    pub branches: Option<u32>,
    /// Branches mispredicted.
    pub mispredicted: Option<u32>,
}

impl<C: Cp15> Arm11<C> {
    /// Counts the cycles, branches and mispredictions of `work`. The counts include a few
    /// instructions of this function.
    ///
    /// There is only one set of counters, so this ends any count that was under way.
    pub fn measure<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Measurement) {
        self.start([BRANCH, mispredicted_event(self.part)]);
        let result = run_in_place(|| work(self));
        let Counts { cycles, events: [branches, mispredicted] } = self.stop_counters();
        (result, Measurement { cycles, branches, mispredicted })
    }

    /// Zeroes the counters and starts them. The interrupt and export bits keep their values.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEvent`].
    pub fn start_counters(&mut self, events: [Event; 2]) -> Result<(), Error> {
        let [first, second] = events;
        self.start([first.number(self.part)?, second.number(self.part)?]);
        Ok(())
    }

    /// Stops the counters and reads them.
    pub fn stop_counters(&mut self) -> Counts {
        self.modify_pmnc(PMNC::E::CLEAR);
        let pmnc = self.read::<PMNC::Register>();
        let unless = |overflow, count| (!pmnc.is_set(overflow)).then_some(count);
        Counts {
            cycles: unless(PMNC::CCR, self.cp15.read::<CCNT>()),
            events: [
                unless(PMNC::CR0, self.cp15.read::<PMN0>()),
                unless(PMNC::CR1, self.cp15.read::<PMN1>()),
            ],
        }
    }

    fn start(&mut self, [first, second]: [u32; 2]) {
        let events = PMNC::EVT_COUNT0.val(first) + PMNC::EVT_COUNT1.val(second);
        self.modify_pmnc(events + clearing_bits(1) + PMNC::D::CLEAR + PMNC::E::SET);
    }

    /// Changes fields of PMNC, without clearing a counter or a flag that `change` does not name.
    fn modify_pmnc(&mut self, change: FieldValue<u32, PMNC::Register>) {
        let mut pmnc = self.read::<PMNC::Register>();
        pmnc.modify(clearing_bits(0));
        pmnc.modify(change);
        self.cp15.write::<PMNC::Register>(pmnc.get());
        self.cp15.write::<FlushPrefetchBuffer>(0);
    }
}

/// Gives `bit` to each field that clears something when it is written as 1. Such a field must not
/// be written back as it was read.
fn clearing_bits(bit: u32) -> FieldValue<u32, PMNC::Register> {
    PMNC::P.val(bit)
        + PMNC::C.val(bit)
        + PMNC::CR0.val(bit)
        + PMNC::CR1.val(bit)
        + PMNC::CCR.val(bit)
}
