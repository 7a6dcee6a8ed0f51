//! Discovery, the counters and the error records.

#![no_std]
#![no_main]

use cmn700::pmu::Pmu;
use cmn700::{Error, NodeId};
use cmn700_rom::{unknown, with_mesh};
use core::hint::black_box;

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    with_mesh(|cmn| -> Result<_, Error> {
        let mut pmu = Pmu::claim(cmn)?;
        let all = pmu.add(cmn, *unknown())?;
        let some = pmu.add_at(cmn, *unknown(), unknown::<&[NodeId]>())?;
        black_box((pmu.read(cmn, &all)?, pmu.cycles(cmn)?, pmu.handle_overflow(cmn)?));
        black_box(pmu.remove(cmn, some)?);
        pmu.release(cmn)?;
        cmn.set_error_reporting(*unknown(), *unknown())?;
        cmn.take_error(*unknown())
    })
}
