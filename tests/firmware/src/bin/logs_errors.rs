//! Logs the driver's errors through defmt alone.

#![no_std]
#![no_main]

use cmn700::mesh::{DiscoveryError, NodeKind};
use cmn700::{AddressRange, Error, NodeId, RangeProblem, RegisterId, Revision, Setting, Step};

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let (node, range) = (NodeId(0x24), AddressRange::new(0x2000_0000, 0x1234));
    let register = RegisterId { node, kind: NodeKind::HnF, revision: Revision::R3, offset: 0xa18 };
    for error in [
        Error::BadRange {
            node,
            setting: Setting::Io,
            range,
            problem: RangeProblem::OffGranule(16),
        },
        Error::Mismatch { register, expected: 0x18_1008, found: 0 },
        Error::LinkTimedOut { gateway: 2, node, step: Step::LinkRequest },
        DiscoveryError::StorageTooSmall { needed: 300, given: 256 }.into(),
    ] {
        defmt::info!("{}", core::hint::black_box(error));
    }
    rt::exit(0)
}
