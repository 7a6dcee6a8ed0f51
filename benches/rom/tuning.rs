//! Discovery, and the DVM, CBusy and MPAM sections.

#![no_std]
#![no_main]

use cmn700::{cbusy::CBusy, dvm::Dvm, mpam::Mpam};
use cmn700_rom::{unknown, with_mesh};

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    with_mesh(|cmn| cmn.apply(unknown::<(Dvm, CBusy, Mpam)>()))
}
