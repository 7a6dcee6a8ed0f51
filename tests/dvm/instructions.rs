//! The monitor's reading of TLBI instructions.

#[path = "../../src/bin/monitor/requester/invalidation.rs"]
mod invalidation;

use cmn700::model::dvm::Pages::{All, One, Range};
use cmn700::model::dvm::Shareability::{Inner, Outer};
use cmn700::model::dvm::{Owner, Pages, Shareability};
use invalidation::Tlbi;

/// The syndrome with which a system instruction traps.
fn syndrome(word: u64) -> u64 {
    // op0, op1, CRn, CRm, op2 and Rt: the place in the instruction, the width, and the new place.
    let fields = [(19, 2, 20), (16, 3, 14), (12, 4, 10), (8, 4, 1), (5, 3, 17), (0, 5, 5)];
    fields.map(|(from, width, to)| (word >> from & ((1 << width) - 1)) << to).iter().sum()
}

fn broadcast(word: u64, operand: u64) -> Option<(Shareability, Option<u16>, Pages)> {
    let operation = Tlbi::from_syndrome(syndrome(word)).unwrap().0.operation(operand, 9)?;
    assert_eq!(operation.owner, Owner::Vm(9));
    Some((operation.shareability, operation.asid, operation.pages))
}

#[test]
fn each_form_names_its_domain_address_space_and_page() {
    // ASID 7, a level hint, and a page.
    let (operand, page) = (0x0007_7abc_0001_2345, One(0xabc_0001_2345));
    for (word, expected) in [
        (0xd508_831f, Some((Inner, None, All))),     // vmalle1is
        (0xd508_8323, Some((Inner, Some(7), page))), // vae1is
        (0xd508_8343, Some((Inner, Some(7), All))),  // aside1is
        (0xd508_8363, Some((Inner, None, page))),    // vaae1is
        (0xd508_81a3, Some((Outer, Some(7), page))), // vale1os
        (0xd508_81e3, Some((Outer, None, page))),    // vaale1os
        (0xd508_9323, Some((Inner, Some(7), page))), // vae1isnxs
        (0xd508_871f, None),                         // vmalle1
        (0xd508_8623, None),                         // rvae1
    ] {
        assert_eq!(broadcast(word, operand), expected, "{word:#x}");
    }
    assert_eq!(Tlbi::from_syndrome(syndrome(0xd508_8323)), Some((Tlbi { crm: 3, op2: 1 }, 3)));
    // ic ialluis
    assert_eq!(Tlbi::from_syndrome(syndrome(0xd508_711f)), None);
}

#[test]
fn a_range_is_in_granules() {
    // rvae1is: two granules of 4 KiB.
    let two = Range { first: 0x100, last: 0x101 };
    assert_eq!(broadcast(0xd508_8223, 1 << 46 | 0x100), Some((Inner, Some(0), two)));
    // rvaae1os: 3 times 64 granules of 64 KiB.
    let many = Range { first: 0x1000, last: 0x1bff };
    assert_eq!(
        broadcast(0xd508_8563, 3 << 46 | 1 << 44 | 2 << 39 | 0x100),
        Some((Outer, None, many))
    );
}
