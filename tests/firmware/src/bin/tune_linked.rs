//! Tunes a linked-in model of each revision, with 64-bit accesses whole and split either way.

#![no_std]
#![no_main]

#[path = "../tuning.rs"]
mod tuning;

use cmn700::Error;
use cmn700::model::{Halves, Split, files};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    #[cfg(target_arch = "aarch64")]
    {
        use aarch64_cpu::registers::{CurrentEL, Readable, SCTLR_EL3};
        defmt::assert!(CurrentEL.matches_all(CurrentEL::EL::EL3));
        defmt::assert!(SCTLR_EL3.matches_all(SCTLR_EL3::M::Disabled));
        defmt::info!("at EL3 with the MMU off");
    }
    rt::finish(["rdn2", "rdn2-r3"].into_iter().try_for_each(check))
}

fn check(mesh: &str) -> Result<(), Error> {
    let design = files::built_in(mesh).unwrap();
    for halves in [Halves::Together, Halves::LowFirst, Halves::HighFirst] {
        let mut model = design.model().unwrap();
        tuning::check(Split { bus: &mut model, halves })?;
        defmt::assert!(model.report().is_clean(), "{}", defmt::Display2Format(model.report()));
    }
    Ok(())
}
