//! How errors print.

use cmn700::dvm::DomainFault;
use cmn700::mesh::{DiscoveryError, NodeKind, Part};
use cmn700::pmu::event;
use cmn700::{
    AddressRange, Disruption, Error, NodeId, RangeProblem, RegisterId, Revision, Setting, Step,
};
use std::fmt::{self, Write};

const NODE: NodeId = NodeId(0x24);

#[test]
fn every_kind_of_value_prints_in_its_place() {
    let (node, setting) = (NODE, Setting::ThrottleStep);
    let range = AddressRange::new(0, u64::MAX);
    for (error, expected) in [
        (
            Error::BadRange {
                node,
                setting: Setting::Io,
                range,
                problem: RangeProblem::OffGranule(16),
            },
            "io: 0x0..0xffffffffffffffff must start and end on multiples of 0x10000, at node 0x24",
        ),
        (
            Error::OutOfRange { node, setting, value: u32::MAX, min: 0, max: 1000 },
            "cbusy.throttle.step: 4294967295 is outside 0 to 1000, at node 0x24",
        ),
        (
            Error::NotAllowed { setting, value: 3, allowed: &[2, 4, 8] },
            "cbusy.throttle.step: 3 is not one of [2, 4, 8]",
        ),
        (
            Error::NotRising { setting: Setting::Limits, values: [255, 0, 10] },
            "cbusy.limits: [255, 0, 10] must not fall from one level to the next",
        ),
        (
            Error::Unsupported { setting: Setting::ThrottleOff, revision: Revision::R0 },
            "cbusy.throttle.mode = \"off\" is absent from r0, or its bits there are not established",
        ),
        (
            Error::TimedOut { node, step: Step::LinkDown },
            "timed out at node 0x24, waiting for the link to go down",
        ),
        (
            DiscoveryError::WrongPart(Part(0x436)).into(),
            "this is a CMN-650 (part 0x436), not a CMN-700",
        ),
        (
            DomainFault::Unserved { kind: NodeKind::RnD, logical_id: 70 }.into(),
            "the RN-D with logical ID 70 is in no DN's domain",
        ),
    ] {
        assert_eq!(error.to_string(), expected);
        assert_eq!(error.with_names().to_string(), expected);
    }
}

#[test]
fn a_refusal_to_remap_names_what_is_in_use() {
    let (base, gateway) = (0x8000_0000, 3);
    for (cause, expected) in [
        (
            Disruption::Dram { base },
            "dram would shrink the range at 0x80000000, which is in use, or change its homes or hash",
        ),
        (
            Disruption::Covered { setting: Setting::Gic, base },
            "gic: the range at 0x80000000 would take addresses from DRAM that is in use",
        ),
        (
            Disruption::Home { setting: Setting::Cxl, home: NODE },
            "cxl would change memory that is in use, behind home 0x24",
        ),
        (Disruption::Link { gateway }, "gateway 3 has a link in use, which would have to go down"),
        (
            Disruption::CxlGateway { gateway },
            "gateway 3 has CXL memory in use, which the links would cut off",
        ),
    ] {
        let advice = "that takes the unsafe `remap` or `remap_io`";
        assert_eq!(Error::WouldRemap(cause).to_string(), format!("{expected}; {advice}"));
    }
}

#[test]
fn registers_and_events_print_by_number_unless_names_are_asked_for() {
    let register =
        RegisterId { node: NODE, kind: NodeKind::HnF, revision: Revision::R3, offset: 0xa18 };
    let mismatch = Error::Mismatch { register, expected: 0x18_1008, found: 0 };
    assert_eq!(mismatch.to_string(), "HN-F 0x24 register 0xa18 holds 0x0, not 0x181008");
    assert_eq!(
        mismatch.with_names().to_string(),
        "HN-F 0x24 cmn_hns_cbusy_limit_ctl holds 0x0, not 0x181008"
    );
    let idle = Error::NotCounting(event::hnf_mc_reqs);
    assert_eq!(idle.to_string(), "these counters are not counting 0xd");
    assert_eq!(idle.with_names().to_string(), "these counters are not counting hnf_mc_reqs");
}

#[test]
fn a_failed_write_ends_the_message() {
    struct Full(u32);
    impl Write for Full {
        fn write_str(&mut self, _: &str) -> fmt::Result {
            self.0 += 1;
            Err(fmt::Error)
        }
    }
    let mut full = Full(0);
    assert_eq!((write!(full, "{}", Error::NoHomes), full.0), (Err(fmt::Error), 1));
}
