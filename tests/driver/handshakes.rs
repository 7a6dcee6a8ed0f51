//! The order of writes, and each wait. Where the bus is plain memory, the test gives the answers.

use crate::board::*;
use crate::support::*;
use cmn700::Revision::*;
use cmn700::link::{LinkState, Links};
use cmn700::mesh::NodeKind::{self, CcgHa, CcgLa, CcgRa, HnF, RnSam, Xp};
use cmn700::mesh::{Geometry, PortType};
use cmn700::model::design::Port;
use cmn700::model::{Handshake, Image, Model, Recorder};
use cmn700::power::{Cache, Flush, Power};
use cmn700::sam::{AddressMap, Io};
use cmn700::{AddressRange, Cmn, Error, NodeId, RangeProblem, Setting, Step, Timeout};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

type Plain = Cmn<'static, Recorder<Image>>;

/// The driver over what `model` holds, with nothing that answers.
fn plain(model: &Model) -> Plain {
    let mut cmn = discover(Recorder::new(model.image()));
    cmn.set_timeout(Timeout::polls(3));
    cmn
}

fn set(cmn: &mut Plain, kind: NodeKind, id: u16, offset: u32, value: u64) {
    let node = cmn.mesh().find(kind, NodeId(id)).unwrap();
    cmn.bus().bus.set(at(node, offset), value);
}

/// The writes since the last call, as the kind of node and the low four bits of the value.
fn steps(cmn: &mut Plain) -> Vec<(NodeKind, u64)> {
    let nodes = cmn.mesh().nodes();
    let kind = |offset| nodes.iter().find(|it| it.offset() == Some(offset)).unwrap().kind();
    cmn.bus().writes.drain(..).map(|it| (kind(it.offset & !0xffff), it.value & 0xf)).collect()
}

/// An agent's new status, the writes that it leads to, and the step that is then awaited.
type Turn = ((NodeKind, u64), &'static [(NodeKind, u64)], Option<Step>);

/// Polls once for each turn. Only one that ends the handshake with no write changes the maps.
#[track_caller]
fn converse(
    cmn: &mut Plain,
    poll: impl Fn(&mut Plain) -> Result<LinkState, Error>,
    script: &[Turn],
) {
    for (turn, &((kind, status), writes, step)) in script.iter().enumerate() {
        set(cmn, kind, 0x40, if kind == CcgLa { 0xe28 } else { 0x1c08 }, status);
        assert_eq!(poll(cmn), Ok(step.map_or(LinkState::Done, LinkState::Waiting)), "turn {turn}");
        let mut found = steps(cmn);
        let mapped = found.iter().any(|write| write.0 == RnSam);
        found.retain(|write| write.0 != RnSam);
        assert_eq!(
            (&found[..], mapped),
            (writes, writes.is_empty() && step.is_none()),
            "turn {turn}"
        );
    }
}

#[test]
fn a_link_comes_up_only_as_both_agents_answer() {
    let (map, links) = config(0, 2);
    let mut model = driver(board_model(R3));
    model.apply(&(map, Links { polled: true, ..links })).unwrap();
    assert_eq!(target(model.model(), STRIDE), None);
    let cmn = &mut plain(model.model());
    set(cmn, CcgRa, 0x40, 0x1c08, 0b000);
    set(cmn, CcgHa, 0x40, 0x1c08, 0b011);
    let script: [Turn; 11] = [
        ((CcgLa, 0b00), &[(CcgLa, 0b10)], Some(Step::FarEndDirect)),
        ((CcgLa, 0b01), &[(CcgLa, 0b11)], Some(Step::DirectLink)),
        ((CcgLa, 0b10), &[], Some(Step::DirectLink)),
        ((CcgLa, 0b11), &[(CcgRa, 0b1), (CcgHa, 0b1)], Some(Step::LinkEnable)),
        ((CcgRa, 0b010), &[], Some(Step::LinkEnable)),
        ((CcgHa, 0b010), &[(CcgRa, 0b11), (CcgHa, 0b11)], Some(Step::LinkRequest)),
        ((CcgRa, 0b001), &[], Some(Step::LinkRequest)),
        ((CcgHa, 0b011), &[], Some(Step::LinkRequest)),
        ((CcgHa, 0b001), &[], Some(Step::FarEndAnswered)),
        ((CcgHa, 0b001), &[(CcgRa, 7), (CcgHa, 7), (CcgHa, 0xf)], Some(Step::EnterSnoopDomain)),
        ((CcgHa, 0b101), &[(CcgRa, 0xf)], Some(Step::EnterDvmDomain)),
    ];
    converse(cmn, |cmn| cmn.poll_link_up(&links, 0), &script);
    let waiting = Error::NotReached { node: GATEWAYS[0], step: Step::EnterDvmDomain };
    assert_eq!(cmn.verify(&links), Err(waiting));
    converse(cmn, |cmn| cmn.poll_link_up(&links, 0), &[((CcgRa, 0b101), &[], None)]);
    cmn.verify(&(map, links)).unwrap();
}

#[test]
fn a_link_goes_down_only_once_it_has_drained() {
    let (map, links) = config(0, 2);
    let cmn = &mut plain(applied(board_model(R3), &(map, links)).model());
    // SAFETY: no traffic runs on plain memory.
    let poll = |cmn: &mut Plain| unsafe { cmn.poll_link_down(&links, 0) };
    assert_eq!(poll(cmn), Ok(LinkState::Waiting(Step::LeaveDvmDomain)));
    let first = steps(cmn);
    assert_eq!(first.iter().position(|it| it.0 != RnSam), Some(first.len() - 1));
    let script: [Turn; 8] = [
        ((CcgRa, 0b01001), &[(CcgHa, 7)], Some(Step::LeaveSnoopDomain)),
        ((CcgHa, 0b001), &[], Some(Step::LinkDrain)),
        ((CcgRa, 0b10001), &[], Some(Step::LinkDrain)),
        ((CcgRa, 0b001), &[(CcgRa, 0b101), (CcgHa, 0b101)], Some(Step::LinkDown)),
        ((CcgRa, 0b010), &[], Some(Step::LinkDown)),
        ((CcgHa, 0b000), &[], Some(Step::LinkDown)),
        ((CcgHa, 0b010), &[], Some(Step::FarEndDown)),
        ((CcgHa, 0b010), &[(CcgRa, 1), (CcgHa, 1), (CcgRa, 0), (CcgHa, 0)], None),
    ];
    converse(cmn, poll, &script);
}

#[test]
fn a_meeting_on_the_way_down_does_not_count_for_the_way_up() {
    let links = config(0, 2).1;
    let mut cmn = applied(board_model(R3), &config(0, 2));
    let is_meeting = |state: &LinkState| match state {
        LinkState::Waiting(step) => step.is_meeting(),
        LinkState::Done => true,
    };
    // SAFETY: no traffic runs on the model.
    let down = (0..50).map(|_| unsafe { cmn.poll_link_down(&links, 0) }.unwrap()).find(is_meeting);
    assert_eq!(down, Some(LinkState::Waiting(Step::FarEndDown)));
    let up = (0..50).map(|_| cmn.poll_link_up(&links, 0).unwrap()).find(is_meeting);
    assert_eq!(up, Some(LinkState::Waiting(Step::FarEndAnswered)));
}

#[test]
fn a_link_is_driven_only_by_the_table_that_it_holds() {
    let ((map, links), other) = (config(0, 3), config(0, 2).1);
    let not_applied = |gateway| Some(Error::GatewayNotApplied { gateway });
    let mut cmn = applied(board_model(R3), &map);
    assert_eq!(cmn.poll_link_up(&links, 1).err(), not_applied(1));
    assert_eq!(cmn.poll_link_up(&links, 2).err(), not_applied(2));
    assert_eq!(cmn.take_writes(), []);
    cmn.apply(&links).unwrap();
    cmn.take_writes();
    assert_eq!(cmn.poll_link_up(&other, 0).err(), not_applied(1));
    assert_eq!(cmn.running(&other).err(), not_applied(1));
    // SAFETY: no traffic runs on the model.
    unsafe {
        assert_eq!(cmn.link_down(&other, 0).err(), not_applied(1));
        assert_eq!(cmn.poll_link_down(&other, 0).err(), not_applied(1));
        assert_eq!(cmn.suspend(&other).err(), not_applied(1));
    }
    assert_eq!(cmn.take_writes(), []);
}

#[test]
fn a_link_that_will_not_go_down_keeps_its_tables() {
    let mut cmn = applied(board_model(R3), &config(0, 2));
    cmn.set_timeout(Timeout::polls(3));
    cmn.model().jam(GATEWAYS[0], Handshake::LinkDown);
    let stuck = Error::LinkTimedOut { gateway: 0, node: GATEWAYS[0], step: Step::LinkDown };
    // SAFETY: no traffic runs on the model.
    assert_eq!(unsafe { cmn.link_down(&config(0, 2).1, 0) }, Err(stuck));
    // SAFETY: as above.
    assert_eq!(unsafe { cmn.remap(&Links::NONE) }, Err(stuck));
    assert_eq!(cmn.raw(CcgRa, 0xc00)[0], 0x8040_0400_0000_001a);
    assert_eq!((cmn.uniform(RnSam, 0x1100) & 3, target(cmn.model(), STRIDE)), (2, None));
}

#[test]
fn each_power_policy_is_written_and_read_back() {
    let mut cmn = driver(board_model(R1));
    assert_eq!(cmn.power(), Ok(None));
    // With no DRAM, nothing turns the homes on.
    apply_checked(&mut cmn, &with_dram(&[]));
    assert_eq!(cmn.power(), Ok(None));
    apply_checked(&mut cmn, &MAP);
    assert_eq!((cmn.uniform(HnF, 0x1c00), cmn.power()), (0x138, Ok(Some(Power::FULL))));
    for (cache, dynamic_retention, policy) in
        [(Cache::Off, false, 0x018), (Cache::Half, true, 0x128), (Cache::Full, false, 0x038)]
    {
        let power = Some(Power { cache, dynamic_retention });
        apply_checked(&mut cmn, &AddressMap { power, ..MAP });
        assert_eq!((cmn.uniform(HnF, 0x1c00), cmn.power()), (policy, Ok(power)));
    }
    write_all(cmn.model(), HnF, 0x24, &[(0x1c00, 0x28)]);
    let (first, other) = (NodeId(0x20), NodeId(0x24));
    assert_eq!(cmn.power(), Err(Error::NodesDisagree { setting: Setting::Power, first, other }));
}

#[test]
fn retention_counts_as_on_only_where_it_was_asked_for() {
    for (dynamic_retention, status, arrived) in [
        (true, 0x138, true),
        (true, 0x137, true),
        (true, 0x132, false),
        (true, 0x128, false),
        (true, 0x038, false),
        (false, 0x038, true),
        (false, 0x037, false),
        (false, 0x138, false),
    ] {
        let mut cmn = plain(&built_with(&board_model(R3), HnF, 0x1c08, 0..=8, status));
        let result = cmn.set_power(Power { cache: Cache::Full, dynamic_retention });
        let late = Error::TimedOut { node: NodeId(0x20), step: Step::Power };
        assert_eq!(result.err(), (!arrived).then_some(late), "{status:#x}");
        assert_eq!(cmn.bus().writes.len(), 4, "every home is asked before the first wait");
    }
}

#[test]
fn a_wait_looks_as_often_as_it_is_allowed_to() {
    let reads = |timeout| {
        let mut cmn = plain(&board_model(R3));
        cmn.set_timeout(timeout);
        cmn.set_power(Power::FULL).unwrap_err();
        cmn.bus().reads
    };
    let once = reads(Timeout::polls(1));
    assert_eq!([0, 2, 7].map(|polls| reads(Timeout::polls(polls)) - once), [0, 1, 6]);
    // The clock reaches the deadline after the third look and passes it after the fourth.
    static NOW: AtomicU64 = AtomicU64::new(100);
    let clock = || NOW.fetch_add(1, Relaxed);
    assert_eq!(reads(Timeout::clock(clock, 3)) - once, 4);
}

#[test]
fn each_kind_of_flush_has_its_mode() {
    let mut cmn = applied(board_model(R3), &MAP);
    let line = AddressRange::new((1 << 52) - 64, 64);
    cmn.flush(line, Flush::CleanAndInvalidate).unwrap();
    cmn.flush(line, Flush::Clean).unwrap();
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.discard(line) }.unwrap();
    let starts = cmn.take_writes().into_iter().filter(|write| write.offset as u16 == 0xf60);
    let modes: Vec<_> = starts.map(|write| write.value).collect();
    assert_eq!(modes, [[0b001; 4], [0b101; 4], [0b011; 4]].concat());
    assert_eq!(cmn.uniform(HnF, 0xf58), 0xf_ffff_ffff_ffff);
}

#[test]
fn a_flush_takes_whole_lines() {
    let mut cmn = applied(board_model(R3), &MAP);
    for (base, size, problem) in [
        (DRAM, 0, RangeProblem::Empty),
        (DRAM + 32, 64, RangeProblem::OffGranule(6)),
        (DRAM, 96, RangeProblem::OffGranule(6)),
        (DRAM + 32, 32, RangeProblem::OffGranule(6)),
        (1 << 52, 1, RangeProblem::TooHigh(52)),
        (64, u64::MAX - 63, RangeProblem::TooHigh(52)),
    ] {
        let range = AddressRange::new(base, size);
        let expected = Error::BadRange { node: HN_D, setting: Setting::Flush, range, problem };
        assert_eq!(cmn.flush(range, Flush::Clean), Err(expected));
    }
    assert_eq!(cmn.take_writes(), []);
}

#[test]
fn the_first_home_that_gives_up_a_flush_is_named() {
    for status in [0b0011, 0b0100, 0b1001] {
        let mut cmn = plain(&built_with(&board_model(R3), HnF, 0xf68, 0..=3, 1));
        [0x21, 0x25].into_iter().for_each(|home| set(&mut cmn, HnF, home, 0xf68, status));
        let aborted = Error::FlushAborted { home: NodeId(0x21), status: status as u8 };
        assert_eq!(cmn.flush(AddressRange::new(DRAM, 64), Flush::Clean), Err(aborted));
    }
}

#[test]
fn a_request_for_coherency_changes_only_once_the_last_is_answered() {
    let mut cmn = plain(&built_with(&board_model(R3), Xp, 0x1c10, 1..=1, 1));
    let late = |step| Err(Error::TimedOut { node: RNF, step });
    // SAFETY: no traffic runs on plain memory.
    assert_eq!(unsafe { cmn.leave_coherency(RNF) }, late(Step::EnterCoherency));
    assert_eq!(steps(&mut cmn), []);
    set(&mut cmn, Xp, 0, 0x1c18, 0b10);
    // SAFETY: as above.
    assert_eq!(unsafe { cmn.leave_coherency(RNF) }, late(Step::LeaveCoherency));
    assert_eq!(steps(&mut cmn), [(Xp, 0)]);
}

#[test]
fn suspending_twice_does_not_wake_the_homes_and_a_reset_is_noticed() {
    let (map, links) = config(0, 2);
    let mut cmn = applied(board_model(R3), &(map, links));
    let running = cmn.running(&links).unwrap();
    // SAFETY: no traffic runs on the model.
    unsafe {
        cmn.suspend(&links).unwrap();
        cmn.take_writes();
        cmn.suspend(&links).unwrap();
        cmn.model().reset();
        assert_eq!(cmn.resume(&links, &running), Err(Error::ResetWhileSuspended));
        // A mesh that had no map has lost none.
        let idle = cmn.running(&links).unwrap();
        cmn.resume(&links, &idle).unwrap();
    }
    assert_eq!(cmn.take_writes(), []);
}

#[test]
fn resume_restores_just_what_was_running_and_gets_past_a_dead_link() {
    let (mut design, (map, links)) = (board(R3), config(0, 3));
    (design.geometry, design.parameters.remote_rnfs) = (Geometry::new(4, 4).unwrap(), Some(128));
    for n in 0..5 {
        design = design.with(n % 4, 2 + n / 4, [(); 2].map(|()| Port::cal(PortType::RN_F, 4)));
    }
    let mut cmn = applied(design.model().unwrap(), &(map, links));
    cmn.set_timeout(Timeout::polls(3));
    let rnfs: Vec<_> = cmn.mesh().all(NodeKind::RnF).collect();
    let coherent = [0, 2, 31, 32, 41];
    // SAFETY: no traffic runs on the model.
    let resumed = unsafe {
        coherent.into_iter().for_each(|n| cmn.enter_coherency(rnfs[n].id()).unwrap());
        cmn.link_down(&links, 0).unwrap();
        let running = cmn.running(&links).unwrap();
        cmn.suspend(&links).unwrap();
        cmn.model().jam(GATEWAYS[1], Handshake::LinkUp);
        cmn.resume(&links, &running)
    };
    let dead = Error::LinkTimedOut { gateway: 1, node: GATEWAYS[1], step: Step::LinkRequest };
    assert_eq!(resumed, Err(dead));
    assert_eq!(cmn.raw(CcgRa, 0x1c00)[0] & 0xf, 0);
    let found: Vec<_> = (0..rnfs.len()).filter(|&n| cmn.model().is_coherent(rnfs[n])).collect();
    assert_eq!(found, coherent);
}

/// Spells the writes to the maps: `s` stalls, `r` releases, `n` is the note, `w` any other, and `|` a barrier.
#[derive(Default)]
struct Spelled {
    letters: String,
}

impl Watcher for Spelled {
    fn writing64(&mut self, offset: u32, value: u64) {
        match (offset as u16, value & 3) {
            (0x1100, 0b01) => self.letters.push('s'),
            (0x1100, 0b10) => self.letters.push('r'),
            (0xe90, _) => self.letters.push('n'),
            _ if !self.letters.ends_with('w') => self.letters.push('w'),
            _ => {}
        }
    }

    fn barrier(&mut self) {
        if !self.letters.is_empty() && !self.letters.ends_with('|') {
            self.letters.push('|');
        }
    }
}

#[test]
fn barriers_part_the_stall_the_change_and_the_release() {
    let mut cmn = discover(Watched { model: board_model(R3), watcher: Spelled::default() });
    let spelled = |cmn: &mut Cmn<Watched<Spelled>>| std::mem::take(&mut cmn.bus().watcher.letters);
    cmn.apply(&MAP).unwrap();
    assert_eq!(spelled(&mut cmn), "n|w|rrrr|n|r|");
    cmn.add_io(Io::new(GIB, MIB, HN_I)).unwrap();
    let change = "s|n|ssss|w|rrrr|n|r|";
    assert_eq!(spelled(&mut cmn), change);
    // The gateway's tables, its handshake, and then its range.
    cmn.apply(&config(0, 2).1).unwrap();
    assert_eq!(spelled(&mut cmn), format!("{change}w{change}"));
}

#[test]
fn a_range_that_other_firmware_entered_early_is_withdrawn_too() {
    let (map, links) = config(0, 2);
    let model = applied(board_model(R3), &(map, links)).model().clone();
    let mut cmn = driver(built_with(&model, CcgRa, 0x1c00, 3..=3, 0));
    // SAFETY: no traffic runs on the model.
    _ = unsafe { cmn.poll_link_down(&links, 0) }.unwrap();
    assert_eq!(target(cmn.model(), STRIDE), None);
}

#[test]
fn up_to_256_rnfs_are_remembered() {
    let mut design = cmn700::model::Design::new(Geometry::new(6, 6).unwrap(), R3);
    design = design.with(0, 0, [PortType::HN_D, PortType::HN_F, PortType::RN_I].map(Port::one));
    for n in 1..=32 {
        design = design.with(n % 6, n / 6, [(); 2].map(|()| Port::cal(PortType::RN_F, 4)));
    }
    let model = design.model().unwrap();
    driver(model.clone()).running(&Links::NONE).unwrap();
    // The RN-I's port says that it has one more.
    let mut cmn = driver(altered(&model, [node(&model, Xp, 0)], 0x18, 0..=4, 0x19));
    let error = cmn.running(&Links::NONE).unwrap_err();
    assert!(matches!(error, Error::OutOfRange { value: 256, max: 255, .. }), "{error}");
}
