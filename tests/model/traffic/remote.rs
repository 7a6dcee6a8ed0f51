//! Requests that cross a link.

use cmn700::cbusy::{CBusy, Limits};
use cmn700::link::{Gateway, Links};
use cmn700::model::{End, System};
use cmn700::{AddressRange, Bus};

use super::*;

const CHIP: u64 = 1 << 42;

fn bring_up_chip(
    cmn: &mut cmn700::Cmn<impl Bus>,
    chip: u8,
    smp: bool,
    polled: bool,
) -> Links<'static> {
    let far = 1 - chip;
    let gateway = Gateway::new(0, far, AddressRange::new(CHIP * u64::from(far), CHIP));
    let gateways =
        vec![Gateway { haid: chip.into(), remote_haid: far.into(), smp, ..gateway }].leak();
    let links = Links { chip, chips: 2, gateways, polled };
    let memory = [Target::new(cmn.mesh().all(NodeKind::SnF).next().unwrap().id().0)];
    let map = AddressMap {
        offset: CHIP * u64::from(chip),
        dram: Some(&[Dram::new(DRAM, DRAM)]),
        memory: Some(Memory::Spread(&memory)),
        ..AddressMap::KEEP
    };
    cmn.apply(&(map, links)).unwrap();
    links
}

fn two_chips(smp: bool) -> System {
    let mut system = System::new([0, 1].map(|chip| {
        let mut design = design("rdn2-cfg2");
        design.base += chip * CHIP;
        design.model().unwrap()
    }))
    .unwrap();
    let gateway = system.chip(0).mesh().find_logical(NodeKind::CcgRa, 0).unwrap().id();
    system.join(End { chip: 0, gateway }, End { chip: 1, gateway }).unwrap();
    let mut chips = [0, 1].map(|chip| {
        let mut cmn = discover(system.bus(chip.into()));
        let links = bring_up_chip(&mut cmn, chip, smp, true);
        (cmn, links)
    });
    for _ in 0..100 {
        for (cmn, links) in &mut chips {
            let _ = cmn.poll_link_up(links, 0).unwrap();
        }
    }
    system
}

/// A request for chip 1's DRAM from the first requester of this kind, which both chips have.
fn request(system: &System, kind: NodeKind, caching: Caching) -> Request {
    let requester = system.chip(0).mesh().all(kind).next().unwrap().id();
    Request { caching, ..Request::new(requester, CHIP + DRAM) }
}

#[test]
fn cores_of_two_chips_are_rivals_at_one_home() {
    for caching in [Caching::None, Caching::Private] {
        let system = two_chips(true);
        let request = request(&system, NodeKind::RnF, caching);
        let send = |chip, op| system.transact(chip, &request, op).unwrap();
        for (winner, loser) in [(0, 1), (1, 0)] {
            let old = [winner, loser].map(|chip| send(chip, Op::LoadExclusive).value);
            assert!(send(winner, Op::StoreExclusive(old[0] + 10)).exclusive_ok);
            assert!(!send(loser, Op::StoreExclusive(old[1] + 100)).exclusive_ok);
            send(loser, Op::Atomic(Atomic::Store(AtomicOp::Add, 1)));
        }
        assert_eq!(send(0, Op::Read).value, 22);
        assert_eq!([0, 1].map(|chip| system.chip(chip).statistics().transactions), [0, 11]);
        assert_clean(&system.chip(0));
    }
}

#[test]
fn an_exclusive_crosses_only_from_an_rnf_over_an_smp_link() {
    for (smp, kind) in [(true, NodeKind::RnI), (false, NodeKind::RnF)] {
        let system = two_chips(smp);
        let request = request(&system, kind, Caching::None);
        let send = |op| system.transact(0, &request, op).unwrap();
        send(Op::Write(3));
        let load = send(Op::LoadExclusive);
        assert_eq!((load.value, load.exclusive_ok), (3, false));
        assert!(!send(Op::StoreExclusive(4)).exclusive_ok);
        assert_eq!(send(Op::Read).value, 3);
        assert_eq!(broken_rules(&mut system.chip(0)), [Rule::Traffic(Hazard::RemoteExclusive)]);
    }
}

#[test]
fn a_link_that_downgrades_exclusives_lets_an_unwatched_store_through() {
    // Send stores as ordinary ones; and also answer EXOK.
    for (bits, ok) in [(0x400, false), (0x1c00, true)] {
        let system = two_chips(false);
        let gateway = system.chip(0).mesh().find_logical(NodeKind::CcgRa, 0).unwrap();
        let (mut bus, control) = (system.bus(0), at(gateway, 0x1c00));
        let up = bus.read64(control);
        bus.write64(control, up | bits);
        let request = request(&system, NodeKind::RnF, Caching::None);
        let send = |op| system.transact(0, &request, op).unwrap();
        assert_eq!((send(Op::StoreExclusive(4)).exclusive_ok, send(Op::Read).value), (ok, 4));
    }
}

#[test]
fn a_gateway_reports_by_its_own_limits() {
    for (gateway_limits, level) in [(None, 1), (Some(Limits([1, 2, 3])), 3)] {
        let cmn = &mut driver(model("rdn2-cfg2"));
        bring_up_chip(cmn, 0, true, false);
        cmn.apply(&CBusy { gateway_limits, ..CBusy::KEEP }).unwrap();
        let group = Group { range: CHIP..CHIP + (1 << 20), outstanding: 3, gap: 50, ..stream(cmn) };
        assert_eq!(usual(run(cmn, 1000, &[group], heedless()).cbusy_levels), level);
    }
}
