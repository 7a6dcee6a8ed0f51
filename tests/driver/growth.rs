//! DRAM that grows by a safe call, once it has been trained.

use crate::board::*;
use crate::support::*;
use cmn700::model::{Destination, Model};
use cmn700::sam::{AddressMap, Dram, Subregion};
use cmn700::{AddressRange, Disruption, Error, NodeId, Revision::*, Setting};

fn routes(model: &mut Model) -> Vec<Destination> {
    (0..256).map(|n| model.route(RNF, DRAM + n * (16 * MIB + 64)).unwrap().destination).collect()
}

#[test]
fn a_range_grows_at_either_end_and_gains_a_second() {
    let second = Some(AddressRange::new(2 * DRAM, GIB));
    for revision in [R1, R3] {
        let mut cmn = applied(board_model(revision), &MAP);
        let before = routes(cmn.model());
        for (dram, new) in [
            (Dram::new(DRAM, 16 * GIB), DRAM + 15 * GIB),
            (Dram { secondary: second, ..Dram::new(DRAM, 16 * GIB) }, 2 * DRAM),
            (Dram { secondary: second, ..Dram::new(DRAM / 2, DRAM) }, DRAM / 2),
        ] {
            assert_eq!(target(cmn.model(), new), None);
            apply_checked(&mut cmn, &with_dram(&[dram]));
            assert!(target(cmn.model(), new).is_some());
            assert_eq!(routes(cmn.model()), before);
        }
        assert_clean(cmn.model());
    }
}

#[test]
fn the_new_part_can_have_a_memory_node_of_its_own() {
    let mut cmn = applied(board_model(R3), &MAP);
    let (before, grown) = (routes(cmn.model()), [Dram::new(DRAM, 8 * GIB)]);
    let with = |base| AddressMap {
        subregions: Some(vec![Subregion::new(base, GIB, SBSX)].leak()),
        ..with_dram(&grown)
    };
    assert_eq!(
        refusal(cmn.model(), &with(DRAM + 3 * GIB)),
        Error::WouldRemap(Disruption::Home { setting: Setting::Subregion, home: NodeId(0x20) })
    );
    apply_checked(&mut cmn, &with(DRAM + 4 * GIB));
    assert_eq!((memory(cmn.model(), DRAM + 4 * GIB), routes(cmn.model())), (SBSX, before));
    // From here on it is in use.
    assert_eq!(
        refusal(cmn.model(), &with(DRAM + 5 * GIB)),
        Error::WouldRemap(Disruption::Home { setting: Setting::Subregion, home: NodeId(0x20) })
    );
}

#[test]
fn a_range_that_loses_an_address_or_a_home_is_refused() {
    let mut cmn = applied(board_model(R3), &MAP);
    let fewer_homes = Dram { homes: listed(&[0x20, 0x21]), ..Dram::new(DRAM, 8 * GIB) };
    for dram in [Dram::new(DRAM, 2 * GIB), Dram::new(DRAM + GIB, 16 * GIB), fewer_homes] {
        assert_eq!(
            refusal(cmn.model(), &with_dram(&[dram])),
            Error::WouldRemap(Disruption::Dram { base: DRAM })
        );
    }
}
