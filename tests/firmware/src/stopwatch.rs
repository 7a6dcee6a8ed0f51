//! Logs how long each feature takes on AArch64.

use aarch64_cpu::registers::{CNTFRQ_EL0, CNTVCT_EL0, Readable};
use cmn700::{Bus, Node};

use crate::features::{Traffic, tour};

pub fn time<B: Bus>(bus: B, send: fn(&mut B, Traffic)) -> ! {
    let nodes = &mut [Node::EMPTY; 2048];
    let mut start = CNTVCT_EL0.get();
    rt::finish(tour(bus, nodes, send, |feature, _| {
        let microseconds = (CNTVCT_EL0.get() - start) * 1_000_000 / CNTFRQ_EL0.get();
        if let Some(feature) = feature {
            defmt::println!("{=str}: {}", feature, microseconds);
        }
        start = CNTVCT_EL0.get();
    }))
}
