//! Early completion: its latency, its order against Sync, and the errors that it hides.

use cmn700::Revision::{R1, R3};
use cmn700::dvm::Dvm;
use cmn700::mesh::NodeKind;
use cmn700::model::dvm::{Requester, Timing};

use crate::fixture::*;
use crate::support::Behind;

const FARTHEST: Requester = Requester::rnf(5);

#[test]
fn early_completion_spares_the_wait_for_the_snoops() {
    for revision in [R1, R3] {
        // One crosspoint each way, and the DN.
        assert_eq!(send(&mut tuned(revision, EARLY), &TLBI).at, 2 + 4 + 2);
        // The eighth snoop goes to RN-F 5, through six crosspoints each way.
        assert_eq!(send(&mut tuned(revision, LATE), &TLBI).at, 2 + 4 + 8 + 12 + 20 + 12 + 2);
    }
    let default = |revision| send(&mut tuned(revision, Dvm::KEEP), &TLBI).at;
    assert_eq!([default(R1), default(R3)], [60, 8]);
}

#[test]
fn after_an_early_completion_only_the_sync_says_that_the_entry_is_gone() {
    for (dvm, held_at_completion) in [(EARLY, true), (LATE, false)] {
        let mut cmn = tuned(R3, dvm);
        let mut network = cmn.model().dvm();
        network.fill(FARTHEST, ENTRY).unwrap();
        let completed = network.send(SENDER, &TLBI, 0).unwrap().at;
        assert_eq!(network.holds(FARTHEST, ENTRY, completed), Ok(held_at_completion));
        let synced = network.sync(SENDER, completed).unwrap().at;
        assert_eq!(network.holds(FARTHEST, ENTRY, synced), Ok(false));
    }
}

#[test]
fn a_sync_waits_for_its_own_senders_operations_alone() {
    let synced = |earlier: Requester| {
        let mut cmn = tuned(R3, EARLY);
        cmn.model().dvm().send(earlier, &TLBI, 0).unwrap();
        cmn.model().dvm().sync(SENDER, 8).unwrap().at
    };
    // Its snoops take 52 cycles, from when the operation's have been answered at cycle 58.
    assert_eq!(synced(SENDER), 58 + 52 + 2);
    assert_eq!(synced(Requester::rnf(1)), 8 + 60);
}

#[test]
fn early_completion_hides_a_failed_snoop() {
    for revision in [R1, R3] {
        for (dvm, seen) in [(LATE, true), (EARLY, false)] {
            let mut cmn = tuned(revision, dvm);
            cmn.apply(&HALVES).unwrap();
            let mut network = cmn.model().dvm();
            network.fill(FARTHEST, ENTRY).unwrap();
            network.fail_snoops(FARTHEST, true).unwrap();
            let sent = network.send(SENDER, &TLBI, 0).unwrap();
            assert_eq!((sent.error, sent.hidden_error, sent.stale), (seen, !seen, 1));
            assert!(!network.sync(SENDER, sent.at).unwrap().error);
            assert_eq!(
                findings(cmn.model()),
                [
                    "violation: DN 0x0 node_info: RN-F 5 of chip 0 keeps a stale translation of VMID 5: it answered the snoop with an error",
                ]
            );
        }
    }
}

#[test]
fn a_burst_is_held_by_the_tracker_and_the_snoop_limit() {
    let completions = |limit_code: u64, tracker_entries| {
        let mut cmn = tuned(R3, EARLY);
        for dn in [0x00, 0x10, 0x60, 0x70] {
            change(cmn.model(), NodeKind::Dn, dn, 0xa00, |cfg| cfg | limit_code << 8);
        }
        let mut network =
            cmn.model().dvm().with_timing(Timing { tracker_entries, ..Timing::DEFAULT });
        let last = (0..16).map(|_| network.send(SENDER, &TLBI, 0).unwrap().at).last().unwrap();
        (last, network.sync(SENDER, 0).unwrap().at)
    };
    // Sixteen operations are four, two or one round of 52 cycles, and the Sync is one more.
    assert_eq!([0, 1, 2].map(|code| completions(code, 32)), [5, 3, 2].map(|n| (8, 8 + n * 52)));
    // The last waits for the eighth, of the second round, to leave the tracker.
    assert_eq!(completions(0, 8).0, 6 + 2 * 52 + 4 + 2);
}
