//! The performance monitor.

use crate::recorder::{arm1136, arm1176, record};
use cmn700::cpu::Error;
use cmn700::cpu::arm11::{Arm11, Counts, Cp15, Event, Measurement, Part, Register};
use cmn700::model::arm11::Core;
use std::cell::RefCell;

/// Lets events happen while the driver holds the core.
struct Shared<'a>(&'a RefCell<Core>);

impl Cp15 for Shared<'_> {
    fn read<R: Register>(&mut self) -> u32 {
        self.0.borrow_mut().read::<R>()
    }

    fn write<R: Register>(&mut self, value: u32) {
        self.0.borrow_mut().write::<R>(value);
    }

    fn invalidate_icache_repeatedly(&mut self) {
        self.0.borrow_mut().invalidate_icache_repeatedly();
    }
}

fn measure(core: &RefCell<Core>, [cycles, branches, mispredicted]: [u64; 3]) -> [Option<u32>; 3] {
    let ((), counted) = Arm11::over(Shared(core)).unwrap().measure(|_| {
        for (event, times) in [(0xff, cycles), (0x05, branches), (0x06, mispredicted), (0x07, 9)] {
            core.borrow_mut().count(event, times);
        }
    });
    let Measurement { cycles, branches, mispredicted } = counted;
    [cycles, branches, mispredicted]
}

#[test]
fn each_measurement_starts_from_zero_and_an_overflow_is_not_a_number() {
    let core = RefCell::new(arm1136());
    assert_eq!(measure(&core, [1000, 70, 3]), [Some(1000), Some(70), Some(3)]);
    assert_eq!(measure(&core, [1 << 32, 8, 1]), [None, Some(8), Some(1)]);
    assert_eq!(measure(&core, [5, 1 << 32, 1]), [Some(5), None, Some(1)]);
    assert_eq!(measure(&core, [5, 2, 1 << 32]), [Some(5), Some(2), None]);
}

#[test]
fn the_divider_is_cleared_and_the_interrupt_and_export_bits_survive() {
    let core = RefCell::new(arm1136());
    core.borrow_mut().pmnc = 0x0fff_f878;
    assert_eq!(measure(&core, [640, 0, 0])[0], Some(640));
    assert_eq!(core.borrow().pmnc, 0x0050_6870);
}

#[test]
fn events_have_the_manuals_numbers() {
    for (events, numbers) in [
        ([Event::Instruction, Event::PcChange], [0x07, 0x0d]),
        ([Event::CallPushed, Event::ReturnPopped], [0x23, 0x24]),
        ([Event::ReturnPredicted, Event::ReturnMispredicted], [0x25, 0x26]),
    ] {
        let mut core = arm1176();
        Arm11::over(&mut core).unwrap().start_counters(events).unwrap();
        core.count(numbers[0], 11);
        core.count(numbers[1], 22);
        let counts = Arm11::over(&mut core).unwrap().stop_counters();
        assert_eq!(counts, Counts { cycles: Some(0), events: [Some(11), Some(22)] });
    }
}

#[test]
fn the_arm1136_has_no_return_stack_events() {
    let start = |events| record(&mut arm1136(), |mut cpu| cpu.start_counters(events));
    assert_eq!(start([Event::Instruction, Event::PcChange]).0, Ok(()));
    assert_eq!(
        start([Event::Branch, Event::CallPushed]),
        (Err(Error::NoSuchEvent(Part::Arm1136, Event::CallPushed)), vec![])
    );
}
