//! Concurrent requests against a plain sequential memory.

use std::collections::HashMap;

use cmn700::mpam::{Mpam, Partition};
use fastrand::Rng;

use super::*;

/// One processor's exclusive load: its address, and whether another has written there since.
type Watches = HashMap<(NodeId, u8), (u64, bool)>;

/// Requests of all kinds from 18 processors, over lines that keep moving between the requesters'
/// caches, the system cache and memory.
#[test]
fn interleaved_requests_see_one_sequential_memory() {
    for seed in 0..4 {
        let mut design = small([Revision::R1, Revision::R3][seed % 2]);
        (design.parameters.snoop_filter_way_kib, design.parameters.snoop_filter_ways) = (32, 1);
        let cmn = &mut bring_up(&design, NodeKind::SnF);
        let partitions = [
            Partition { portions: Some(1), ..Partition::new(0) },
            Partition { max_percent: Some(0), ..Partition::new(1) },
        ];
        cmn.apply(&Mpam { partitions: &partitions, ..Mpam::KEEP }).unwrap();
        let requesters = [ids(cmn, NodeKind::RnF), ids(cmn, NodeKind::RnI)].concat();

        let mut rng = Rng::with_seed(seed as u64);
        let lines: Vec<u64> = (0..600).map(|_| rng.u64(..1 << 20)).collect();
        let (mut memory, mut watches) = (HashMap::<u64, u64>::new(), Watches::new());
        let (mut passed, mut written_back) = (0, 0);
        for _ in 0..20_000 {
            let who @ (requester, lpid) = (*rng.choice(&requesters).unwrap(), rng.u8(..2));
            let busy = if rng.bool() { 6 } else { lines.len() };
            let address = DRAM + lines[rng.usize(..busy)] * LINE + 8 * rng.u64(..2);
            let (value, open) = (rng.u64(..4), watches.remove(&who));
            let address = open.map_or(address, |(address, _)| address);
            // Each line keeps one memory type, as coherency demands.
            let cacheable = !(address / LINE).is_multiple_of(4);
            let caching = [Caching::None, Caching::System, Caching::Private]
                [if cacheable { rng.usize(1..3) } else { 0 }];
            let old = memory.get(&address).copied().unwrap_or(0);
            let (op, returned, mut stored) = match rng.u8(..8) {
                _ if open.is_some() => (Op::StoreExclusive(value.into()), 0, Some(value)),
                0 => (Op::Write(value.into()), 0, Some(value)),
                1 => (Op::Atomic(Atomic::Load(AtomicOp::Add, value)), old, Some(old + value)),
                2 => (Op::Atomic(Atomic::Swap(value)), old, Some(value)),
                3 => {
                    let compare = Atomic::Compare { expected: value.into(), new: 9 };
                    (Op::Atomic(compare), old, (old == value).then_some(9))
                }
                4 => (Op::Evict, 0, None),
                5 if !cacheable || requester != requesters[8] => (Op::LoadExclusive, old, None),
                _ => (Op::Read, old, None),
            };
            let label = Label::partition(rng.u16(..2));
            let response = send(
                cmn,
                &Request { lpid, caching, label, ..Request::new(requester, address) },
                op,
            );
            assert_eq!(response.value, returned.into(), "seed {seed}: {op:?} at {address:#x}");
            if let Some((_, overwritten)) = open {
                assert!(!(response.exclusive_ok && overwritten), "seed {seed}: an update was lost");
                stored = stored.filter(|_| response.exclusive_ok);
                passed += u32::from(response.exclusive_ok);
            }
            if let Some(stored) = stored {
                memory.insert(address, stored);
                watches.values_mut().for_each(|watch| watch.1 |= watch.0 == address);
            }
            watches.extend((op == Op::LoadExclusive).then_some((who, (address, false))));
            written_back += u32::from(cacheable && response.memory_writes > 0);
        }
        assert!(
            passed > 1000 && written_back > 1000,
            "{passed} passed, {written_back} written back"
        );
        assert_clean(cmn.model());
    }
}

#[test]
fn atomics_in_flight_together_lose_no_addition() {
    for caching in [Caching::None, Caching::System] {
        let cmn = &mut chip();
        let requesters = [NodeKind::RnF, NodeKind::RnI, NodeKind::RnD].map(|kind| ids(cmn, kind));
        let adders = Group {
            caching,
            ..Group::new(requesters.concat(), Pattern::Atomic, DRAM..DRAM + 4 * LINE)
        };
        let results = run(cmn, 5000, &[adders], Timing::default());
        assert!(results.homes.retries > 0, "the homes were contended");
        let counters = [0, 1, 2, 3].map(|line| core(cmn, 0, DRAM + line * LINE, caching));
        assert_eq!(
            counters.iter().map(|counter| send(cmn, counter, Op::Read).value).sum::<u128>(),
            5000
        );
    }
}

#[test]
fn a_contended_lock_admits_one_holder_at_a_time() {
    for caching in [Caching::None, Caching::Private] {
        let cmn = &mut chip();
        let lock = Group {
            caching,
            ..Group::new(ids(cmn, NodeKind::RnF), Pattern::Lock, DRAM..DRAM + LINE)
        };
        let results = run(cmn, 10_000, &[lock.clone(), lock], Timing::default());
        // Each holder makes three plain requests, and adds 1 with two of them.
        let holders = (results.transactions - cmn.model().statistics().exclusives) / 3;
        assert!(holders > 50 && results.exclusive_failures > 50, "{results:?}");
        let both = Request { bytes: 16, ..core(cmn, 0, DRAM, caching) };
        assert_eq!(send(cmn, &both, Op::Read).value, u128::from(holders) << 64);
    }
}
