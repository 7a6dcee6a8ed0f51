use cmn700::pmu::{Pmu, event};
use cmn700::ras::{Cause, Reporting, Space};

use super::*;
use AtomicOp::*;

const ADD_ONE: Op = Op::Atomic(Atomic::Load(Add, 1));

#[test]
fn every_operation_at_every_size_changes_only_its_own_bytes() {
    // The old value is negative at every size, and the operand positive.
    const AROUND: u128 = 0x5555_5555_5555_5555_80f0_f0f0_80f0_80f0;
    const OPERAND: u64 = 0x7f0f_0f0f_7f0f_7f1f;
    let cases: [(AtomicOp, [u64; 4]); 8] = [
        (Add, [0x0f, 0x000f, 0x0000_000f, 0x0000_0000_0000_000f]),
        (Clear, [0xe0, 0x80e0, 0x80f0_80e0, 0x80f0_f0f0_80f0_80e0]),
        (Eor, [0xef, 0xffef, 0xffff_ffef, 0xffff_ffff_ffff_ffef]),
        (Set, [0xff, 0xffff, 0xffff_ffff, 0xffff_ffff_ffff_ffff]),
        (SignedMax, [0x1f, 0x7f1f, 0x7f0f_7f1f, 0x7f0f_0f0f_7f0f_7f1f]),
        (SignedMin, [0xf0, 0x80f0, 0x80f0_80f0, 0x80f0_f0f0_80f0_80f0]),
        (UnsignedMax, [0xf0, 0x80f0, 0x80f0_80f0, 0x80f0_f0f0_80f0_80f0]),
        (UnsignedMin, [0x1f, 0x7f1f, 0x7f0f_7f1f, 0x7f0f_0f0f_7f0f_7f1f]),
    ];
    let cmn = &mut chip();
    for (caching, address) in [(Caching::None, DRAM + 48), (Caching::System, DRAM + 80)] {
        let whole = Request { bytes: 16, ..core(cmn, 0, address, caching) };
        for (op, results) in cases {
            for (bytes, result) in [1, 2, 4, 8].into_iter().zip(results) {
                let mask = (1 << (8 * bytes)) - 1;
                for (atomic, returned, stored) in [
                    (Atomic::Load(op, OPERAND), AROUND & mask, result.into()),
                    (Atomic::Store(op, OPERAND), 0, result.into()),
                    (Atomic::Swap(OPERAND), AROUND & mask, u128::from(OPERAND) & mask),
                ] {
                    send(cmn, &whole, Op::Write(AROUND));
                    let old = send(cmn, &Request { bytes, ..whole }, Op::Atomic(atomic)).value;
                    let now = send(cmn, &whole, Op::Read).value;
                    assert_eq!(
                        (old, now),
                        (returned, AROUND & !mask | stored),
                        "{atomic:x?} {bytes}"
                    );
                }
            }
        }
    }
    assert_clean(cmn.model());
}

#[test]
fn a_compare_swaps_only_when_every_byte_matches() {
    let cmn = &mut chip();
    for bytes in [1, 2, 4, 8, 16] {
        let request =
            Request { bytes, ..core(cmn, 0, DRAM + 3 * u64::from(bytes), Caching::System) };
        let top = 0x80 << (8 * (bytes - 1));
        send(cmn, &request, Op::Write(top | 1));
        let mut compare =
            |expected| send(cmn, &request, Op::Atomic(Atomic::Compare { expected, new: 7 })).value;
        assert_eq!([compare(1), compare(top | 1), compare(0)], [top | 1, top | 1, 7]);
    }
}

#[test]
fn a_cacheable_atomic_snoops_the_sharers_or_the_owner() {
    let cmn = &mut chip();
    let cores = [0, 1, 2, 3].map(|number| core(cmn, number, DRAM, Caching::Private));
    for sharer in &cores[..3] {
        send(cmn, sharer, Op::Read);
    }
    assert_eq!(send(cmn, &cores[3], ADD_ONE).snoops, 3);
    assert_eq!(send(cmn, &cores[3], ADD_ONE).snoops, 0, "the copies are gone");

    send(cmn, &cores[0], Op::Write(40));
    let response = send(cmn, &cores[3], ADD_ONE);
    assert_eq!((response.value, response.snoops, response.memory_reads), (40, 1, 0));
    assert_eq!(send(cmn, &cores[0], Op::Read).value, 41);
}

#[test]
fn memory_sees_a_non_cacheable_atomic_as_a_read_and_a_write() {
    let cmn = &mut bring_up(&small(Revision::R1), NodeKind::Sbsx);
    let mut pmu = Pmu::claim(cmn).unwrap();
    let events = [event::sbsx_rd_req, event::sbsx_wr_req, event::hnf_mc_reqs, event::hnf_snp_sent];
    let counters = events.map(|event| pmu.add(cmn, event).unwrap());
    let request = core(cmn, 0, DRAM, Caching::None);
    let values = [(); 3].map(|()| send(cmn, &request, ADD_ONE).value);
    assert_eq!(values, [0, 1, 2]);
    assert_eq!(counters.map(|counter| pmu.read(cmn, &counter).unwrap()), [3, 3, 6, 0]);
}

#[test]
fn an_io_home_answers_with_an_error_and_logs_it() {
    let cmn = &mut chip();
    cmn.set_error_reporting(Space::NonSecure, Reporting::Log).unwrap();
    let request = Request { pc: Some(0x1234), ..core(cmn, 2, DEVICE + 8, Caching::None) };
    assert_eq!(
        cmn.model().transact(&request, ADD_ONE),
        Err(TrafficError::Refused(Hazard::AtomicToIo))
    );
    assert_eq!(send(cmn, &request, Op::Read).value, 0);
    assert_eq!(cmn.model().report().findings()[0].pc, Some(0x1234));
    assert_eq!(broken_rules(cmn.model()), [Rule::Traffic(Hazard::AtomicToIo)]);
    let fault = cmn.take_error(Space::NonSecure).unwrap().unwrap().fault;
    let expected = (Some(Cause::Atomic), Some(DEVICE + 8), Some(request.requester));
    assert_eq!((fault.cause, fault.address, fault.requester), expected);
}

#[test]
fn sparse_strobes_suit_a_write_but_not_an_atomic() {
    let cmn = &mut chip();
    let request =
        Request { bytes: 4, strobes: 0b1011, ..Request::new(ids(cmn, NodeKind::RnI)[0], DRAM) };
    send(cmn, &request, Op::Write(0x4433_2211));
    assert_eq!(
        cmn.model().transact(&request, ADD_ONE),
        Err(TrafficError::Refused(Hazard::SparseAtomic))
    );
    assert_eq!(send(cmn, &Request { strobes: 0b1111, ..request }, ADD_ONE).value, 0x4400_2211);
    assert_eq!(broken_rules(cmn.model()), [Rule::Traffic(Hazard::SparseAtomic)]);
}

#[test]
fn a_request_that_no_requester_can_send_is_refused() {
    let cmn = &mut chip();
    let good = core(cmn, 0, DRAM, Caching::System);
    for (request, op) in [
        (Request { bytes: 16, ..good }, ADD_ONE),
        (Request { bytes: 32, ..good }, Op::Atomic(Atomic::Compare { expected: 0, new: 0 })),
        (Request { bytes: 0, ..good }, Op::Read),
        (Request { bytes: 3, ..good }, Op::Read),
        (Request { bytes: 128, ..good }, Op::Read),
        (Request { address: DRAM + 4, ..good }, Op::Read),
        (Request { lpid: 32, ..good }, Op::LoadExclusive),
    ] {
        let outcome = cmn.model().transact(&request, op);
        assert!(matches!(outcome, Err(TrafficError::Malformed(_))), "{request:?}: {outcome:?}");
    }
    assert_eq!(cmn.model().statistics(), Statistics::default());
}

#[test]
fn an_io_requester_stalls_for_atomic_buffers_and_for_its_write_tracker() {
    let from_rni = |buffers, pattern, outstanding| {
        let mut design = small(Revision::R1);
        design.parameters.atomic_buffers = buffers;
        let cmn = &mut bring_up(&design, NodeKind::SnF);
        let group = Group::new(ids(cmn, NodeKind::RnI), pattern, DRAM..DRAM + (1 << 16));
        run(cmn, 2000, &[Group { outstanding, write_percent: 100, ..group }], heedless())
    };
    let (two, eight) = (from_rni(2, Pattern::Atomic, 8), from_rni(8, Pattern::Atomic, 8));
    assert!(two.atomic_buffer_stalls > 1000, "{two:?}");
    assert_eq!(eight.atomic_buffer_stalls, 0);
    assert!((3.5..4.1).contains(&(eight.throughput / two.throughput)));

    // The tracker has 32 entries, and atomics share it with writes.
    for pattern in [Pattern::Atomic, Pattern::Stream] {
        assert_eq!(from_rni(64, pattern, 32).write_tracker_stalls, 0);
    }
    assert!(from_rni(64, Pattern::Atomic, 33).write_tracker_stalls > 0);
}
