//! The DNs' events, read through the PMU driver.

use cmn700::Revision::R3;
use cmn700::dvm::{Dvm, Filter, Targets};
use cmn700::model::dvm::{Kind, Network, Operation, Timing};
use cmn700::pmu::{Event, Pmu, event::*};
use cmn700::{Bus, Cmn};

use crate::fixture::*;
use crate::support::Behind;

/// How often `event` happens in all the DNs of `cmn` during `traffic`.
pub fn count<'n, B: Bus>(
    cmn: &mut Cmn<'n, B>,
    event: Event,
    traffic: impl FnOnce(&mut Cmn<'n, B>),
) -> u64 {
    let mut pmu = Pmu::claim(cmn).unwrap();
    let counter = pmu.add(cmn, event).unwrap();
    traffic(cmn);
    pmu.read(cmn, &counter).unwrap()
}

fn assert_counts(dvm: Dvm, traffic: impl Fn(Network), expected: &[(Event, u64)]) {
    for &(event, times) in expected {
        let counted = count(&mut tuned(R3, dvm), event, |cmn| traffic(cmn.model().dvm()));
        assert_eq!(counted, times, "{event:?}");
    }
}

#[test]
fn each_request_counts_once_under_its_own_kind() {
    let filters = Some(&[Filter::new(5, Targets::NONE.rnf(&[1]))][..]);
    let traffic = |mut network: Network| {
        let mut cycle = 0;
        for (kind, times) in [(Kind::Tlbi, 2), (Kind::Bpi, 3), (Kind::Pici, 4), (Kind::Vici, 5)] {
            for _ in 0..times {
                cycle = network.send(SENDER, &Operation { kind, ..TLBI }, cycle).unwrap().at;
            }
        }
        network.sync(SENDER, cycle).unwrap();
    };
    let expected = [
        (dn_dvmop_tlbi, 2),
        (dn_dvmop_bpi, 3),
        (dn_dvmop_pici, 4),
        (dn_dvmop_vici, 5),
        (dn_dvmsync, 1),
        (dn_trk_alloc, 15),
        (dn_trk_pdn_alloc, 3 * 15),
        (dn_trk_cxha_alloc, 0),
        // Only the first DN has members to spare.
        (dn_vmid_filtered, 2 + 5),
        (dn_rndop_filtered, 3 + 4 + 5),
        (dn_txsnp_flitv, (2 + 5) * 4 + (3 + 4) * 8 + 10),
        (dn_txsnp_sync_stall_op, 0),
        (dn_retry, 0),
    ];
    assert_counts(Dvm { filters, rnd_icache_filter: Some(true), ..LATE }, traffic, &expected);
}

#[test]
fn a_burst_shows_as_stalls_retries_and_occupancy() {
    let traffic = |network: Network| {
        let mut network = network.with_timing(Timing { tracker_entries: 5, ..Timing::DEFAULT });
        (0..6).for_each(|_| _ = network.send(SENDER, &TLBI, 0));
        network.sync(SENDER, 70).unwrap();
    };
    // Four operations hold an entry from cycle 2 to 58. The fifth waits for their snoops and
    // leaves at 110. The sixth gets its entry at 58 and leaves at 114. The Sync follows it.
    let expected = [
        (dn_txsnp_stall_limit, 1),
        (dn_retry, 1),
        (dn_trkfull, 56),
        (dn_txsnp_sync_stall_op, 1),
        (dn_trk_occupancy_dvmop, 4 * 56 + 108 + 56),
        (dn_trk_occupancy_dvmsync, 114 + 52 - 72),
        (dn_trk_occupancy_all, 388 + 94),
    ];
    assert_counts(EARLY, traffic, &expected);
}
