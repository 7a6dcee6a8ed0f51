//! Planning, checking and applying domains, and what the model makes of wrong ones.

use cmn700::Revision::{R0, R1, R2, R3};
use cmn700::dvm::{Area, Domain, DomainFault, Domains, Dvm, Filter, Targets};
use cmn700::mesh::{Geometry, NodeKind, PortType};
use cmn700::model::design::{Design, Port};
use cmn700::model::dvm::Requester;
use cmn700::model::{Split, View};
use cmn700::{Error, NodeId};

use crate::fixture::*;
use crate::support::{self, Behind, Driver, Watched, assert_clean, discover, driver, each_split};

const QUARTERS: Domains = Domains::List(&[
    domain(0x00, (0, 0), (1, 1)),
    domain(0x60, (2, 0), (3, 1)),
    domain(0x10, (0, 2), (1, 2)),
    domain(0x70, (2, 2), (3, 2)),
]);

/// The DN of each RN-SAM, by the SAM's node ID.
fn dn_ids(cmn: &mut Driver) -> Vec<u64> {
    cmn.raw(NodeKind::RnSam, 0x1100).iter().map(|status| status >> 8 & 0x7ff).collect()
}

fn assert_everyone_reaches_everyone(cmn: &mut Driver) {
    let everyone = requesters(cmn.model());
    for &sender in &everyone {
        assert_eq!(missed(cmn.model().dvm(), sender, &TLBI, &everyone), []);
    }
    assert_clean(cmn.model());
}

#[test]
fn domains_reach_the_registers_and_read_back() {
    for revision in [R0, R1, R2, R3] {
        each_split(&model(revision), |cmn| {
            let before = cmn.raw(NodeKind::RnSam, 0x1100);
            assert!(matches!(cmn.verify(&HALVES), Err(Error::Mismatch { .. })));
            cmn.apply(&HALVES).unwrap();
            // The DNs are 0x00, 0x60, 0x10 and 0x70.
            assert_eq!(cmn.raw(NodeKind::Dn, 0xf80), [0b01_0011, 0b10_1100, 0, 0]);
            assert_eq!(cmn.raw(NodeKind::Dn, 0xfa0), [0b01, 0b10, 0, 0]);
            assert_eq!(cmn.raw(NodeKind::Dn, 0xfa8), [0b01, 0b10, 0, 0]);
            assert_eq!(dn_ids(cmn), [0, 0, 0, 0, 0, 0x60, 0x60, 0x60, 0x60, 0x60]);
            let after = cmn.raw(NodeKind::RnSam, 0x1100);
            assert!(before.iter().zip(after).all(|(old, new)| (old ^ new) & !0x7ff00 == 0));

            let right = Targets::NONE.rnf(&[2, 3, 5]).rnd(&[1]).gateways(&[1]);
            assert_eq!(cmn.domain(NodeId(0x60)), Ok(right));
            assert_eq!(cmn.verify(&HALVES), Ok(()));
            assert!(cmn.verify(&QUARTERS).is_err());
            cmn.take_writes();
            cmn.apply(&HALVES).unwrap();
            assert_eq!(cmn.take_writes(), []);
            assert_everyone_reaches_everyone(cmn);
        });
    }
}

#[test]
fn a_nearer_dn_answers_sooner_and_a_single_one_forwards_to_nobody() {
    let mut cmn = tuned(R3, EARLY);
    let mut cycle = 0;
    for (domains, latency, snoops) in
        [(HALVES, 16, 10), (Domains::Single, 28, 7), (QUARTERS, 8, 10), (Domains::Single, 28, 7)]
    {
        cmn.apply(&domains).unwrap();
        cmn.verify(&domains).unwrap();
        cycle += 10_000;
        let sent = cmn.model().dvm().send(Requester::rnf(5), &TLBI, cycle).unwrap();
        assert_eq!((sent.at - cycle, sent.snoops), (latency, snoops), "{domains:?}");
        assert_everyone_reaches_everyone(&mut cmn);
    }
    assert_eq!(
        cmn.raw(NodeKind::Dn, 0xa08).iter().map(|aux| aux & 0x10).collect::<Vec<_>>(),
        [0x10, 0, 0, 0]
    );
}

#[test]
fn no_requester_is_lost_between_the_writes_of_a_reassignment() {
    for halves in support::HALVES {
        let everyone = requesters(&model(R3));
        let between = |model: &mut cmn700::model::Model| {
            for &sender in &everyone {
                assert_eq!(missed(model.dvm(), sender, &TLBI, &everyone), []);
            }
        };
        let mut cmn =
            discover(Split { bus: Watched { model: model(R3), watcher: between }, halves });
        for domains in [HALVES, QUARTERS, Domains::Single, Domains::Nearest, HALVES] {
            cmn.apply(&domains).unwrap();
        }
    }
}

#[test]
fn unsound_domains_are_refused_before_any_write() {
    let (first, second) = (NodeId(0), NodeId(0x60));
    let islands = Domain { area: LEFT.area.rectangle((3, 2), (3, 2)), ..LEFT };
    let cases: [(&[Domain], Error); 8] = [
        (&[LEFT], DomainFault::Unserved { kind: NodeKind::RnF, logical_id: 2 }.into()),
        (
            &[LEFT, domain(0x60, (1, 1), (3, 2))],
            DomainFault::Overlap { first, second, x: 1, y: 1 }.into(),
        ),
        (
            &[islands, domain(0x60, (2, 0), (3, 1))],
            DomainFault::Scattered { dn: first, x: 3, y: 2 }.into(),
        ),
        (
            &[LEFT, Domain { dn: NodeId(0x10), ..RIGHT }],
            DomainFault::Scattered { dn: NodeId(0x10), x: 2, y: 0 }.into(),
        ),
        (&[domain(0, (0, 0), (4, 2))], DomainFault::Outside { dn: first }.into()),
        (&[domain(0, (0, 0), (3, 200))], DomainFault::Outside { dn: first }.into()),
        (
            &[LEFT, Domain { dn: first, ..RIGHT }],
            Error::RepeatedNode { setting: cmn700::Setting::Domains, id: first },
        ),
        (&[domain(4, (0, 0), (3, 2))], Error::NoSuchNode { kind: NodeKind::Dn, id: NodeId(4) }),
    ];
    let mut cmn = driver(model(R3));
    for (list, error) in cases {
        assert_eq!(cmn.apply(&(LATE, Domains::List(list))), Err(error));
    }
    for list in [&[][..], &[LEFT; 5]] {
        assert!(matches!(
            cmn.apply(&Domains::List(list)),
            Err(Error::OutOfRange { min: 1, max: 4, .. })
        ));
    }
    assert_eq!(cmn.take_writes(), []);
    cmn.model().set_view(View::NonSecure);
    assert!(matches!(cmn.apply(&HALVES), Err(Error::AccessDenied(_))));
    assert!(matches!(cmn.domain(first), Err(Error::AccessDenied(_))));
}

#[test]
fn a_ring_is_in_one_piece() {
    let rows = Area::NONE.rectangle((0, 0), (2, 0)).rectangle((0, 2), (2, 2));
    let area = rows.rectangle((0, 0), (0, 2)).rectangle((2, 2), (2, 0));
    assert_eq!(
        [(2, 1), (1, 1), (16, 0), (0, 16)].map(|at| area.contains(at)),
        [true, false, false, false]
    );
    // From the middle of a side, the two ways round meet in the middle of the opposite one.
    for (x, y) in [(1, 0), (0, 1)] {
        let design = Design::new(Geometry::new(3, 3).unwrap(), R3)
            .with(x, y, [PortType::HN_D, PortType::RN_F].map(Port::one))
            .with(2, 2, [PortType::HN_F, PortType::SN_F].map(Port::one));
        let mut cmn = driver(design.model().unwrap());
        let dn = cmn.mesh().root().id();
        assert_eq!(cmn.apply(&Domains::List(&[Domain { dn, area }])), Ok(()));
    }
}

#[test]
fn the_plan_joins_the_gateways_and_shares_out_the_rest() {
    let plan: Vec<_> = Domain::nearest(model(R3).mesh()).collect();
    let gateways = Domain {
        area: Area::NONE.rectangle((0, 0), (1, 0)).rectangle((0, 1), (3, 1)),
        dn: NodeId(0),
    };
    assert_eq!(plan.iter().map(|domain| domain.dn.0).collect::<Vec<_>>(), [0x00, 0x60, 0x10, 0x70]);
    assert!(gateways.area.iter().all(|at| plan[0].area.contains(at)));
    assert_eq!(plan.iter().map(|domain| domain.area.iter().count()).sum::<usize>(), 12);
}

#[test]
fn the_plan_gives_the_gateways_to_the_nearer_dn() {
    use PortType as P;
    let row = (0..).zip([P::HN_D, P::HN_F, P::SN_F, P::CCG, P::HN_V]);
    let empty = Design::new(Geometry::new(5, 1).unwrap(), R3);
    let design = row.fold(empty, |it, (x, port)| it.with(x, 0, [port, P::RN_F].map(Port::one)));
    let model = design.model().unwrap();
    let keeper = Domain::nearest(model.mesh()).find(|domain| domain.area.contains((3, 0)));
    assert_eq!(keeper.unwrap().dn, NodeId(0x100));
}

#[test]
fn the_plan_is_sound_wherever_the_dns_and_gateways_are() {
    use PortType as P;
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (width, height) = (random.u8(3..=7), random.u8(3..=7));
        let mut kinds = vec![P::HN_D, P::HN_F, P::SN_F, P::RN_F, P::RN_D];
        kinds.extend(vec![P::HN_V; random.usize(0..4)]);
        kinds.extend(vec![P::CCG; random.usize(0..5)]);
        kinds.resize_with(2 * usize::from(width * height), || {
            [P::RN_F, P::HN_F][random.usize(0..2)]
        });
        random.shuffle(&mut kinds);
        let mut design = Design::new(Geometry::new(width, height).unwrap(), R3);
        for (n, pair) in (0..).zip(kinds.chunks(2)) {
            design = design.with(n % width, n / width, [Port::one(pair[0]), Port::one(pair[1])]);
        }
        let mut cmn = driver(design.model().unwrap());
        let plan: Vec<_> = Domain::nearest(cmn.mesh()).collect();
        cmn.apply(&Domains::Nearest).unwrap();
        assert_eq!(cmn.verify(&Domains::List(&plan)), Ok(()), "seed {seed}");
        assert!(
            cmn.raw(NodeKind::Dn, 0xfa8).iter().filter(|&&gateways| gateways != 0).count() <= 1
        );
        let everyone = requesters(cmn.model());
        assert_eq!(missed(cmn.model().dvm(), SENDER, &TLBI, &everyone), []);
        assert_clean(cmn.model());
    }
}

/// A mesh that is drawn with its top row first: `D` is the HN-D, `V` another DN, `G` a gateway, and
/// a digit that many RN-Fs.
fn drawn(rows: &[&str]) -> cmn700::model::Model {
    use PortType as P;
    let mut design = Design::new(Geometry::new(rows[0].len() as u8, rows.len() as u8).unwrap(), R3);
    for (row, y) in rows.iter().rev().zip(0..) {
        for (letter, x) in row.chars().zip(0..) {
            let ports = match letter {
                'D' => [P::HN_D, P::SN_F].map(Port::one),
                'V' => [P::HN_V, P::EMPTY].map(Port::one),
                'G' => [P::CCG, P::EMPTY].map(Port::one),
                '1' => [P::HN_F, P::RN_F].map(Port::one),
                '2' => [Port::one(P::HN_F), Port::cal(P::RN_F, 2)],
                _ => continue,
            };
            design = design.with(x, y, ports);
        }
    }
    design.model().unwrap()
}

/// How many RN-Fs each DN serves, on a mesh that is [`drawn`].
fn shares(rows: &[&str]) -> Vec<usize> {
    let mut cmn = support::applied(drawn(rows), &Domains::Nearest);
    let served = cmn.mesh().all(NodeKind::Dn).map(|dn| cmn.domain(dn.id()).unwrap());
    served.map(|it| it.iter().filter(|&(kind, _)| kind == NodeKind::RnF).count()).collect()
}

#[test]
fn the_cores_are_shared_evenly_where_the_gateways_surround_them() {
    assert_eq!(shares(&[".1111G", ".1111.", ".1111.", ".1111.", "DG...V"]), [8, 8]);
    // The shape of a Graviton4.
    let rows = [&[".2222G.G"][..], &[".222222."; 7], &["DG.G222V"]].concat();
    let mut halves = shares(&rows);
    halves.sort();
    assert_eq!(halves, [48, 50]);
    assert_eq!(shares(&["V1111V", "111111", "G1111G", "D1111V"]).iter().max(), Some(&5));
}

#[test]
fn two_dns_in_opposite_corners_each_take_the_cores_on_their_side_of_the_diagonal() {
    let rows = [&["1111111V"][..], &["11111111"; 5], &["D1111111"]].concat();
    let mut cmn = support::applied(drawn(&rows), &Domains::Nearest);
    let mesh = cmn.mesh();
    let hops_from_the_hnd = |id| mesh.locate(id).map(|at| at.x + at.y);
    let nearer = mesh.all(NodeKind::RnF).filter(|it| hops_from_the_hnd(it.id()) <= Some(6));
    let nearer = Vec::from_iter(nearer.map(|it| it.logical_id()));
    assert_eq!(cmn.domain(NodeId(0)), Ok(Targets::NONE.rnf(&nearer)));
}

#[test]
fn the_largest_mesh_is_divided() {
    let mut cmn = driver(support::model("max12x12"));
    cmn.apply(&Domains::Nearest).unwrap();
    assert!(Domain::nearest(cmn.mesh()).count() > 1);
    let everyone = requesters(cmn.model());
    assert_eq!(missed(cmn.model().dvm(), Requester::rnf(100), &TLBI, &everyone), []);
    assert_clean(cmn.model());
}

#[test]
fn a_harvested_rnf_is_in_no_domain() {
    let mut cmn = support::harvested(&model(R3), &[0x24]);
    cmn.apply(&HALVES).unwrap();
    assert_eq!(cmn.domain(NodeId(0)), Ok(Targets::NONE.rnf(&[0, 4]).rnd(&[0]).gateways(&[0])));
}

#[test]
fn each_dn_filters_its_own_members() {
    let filter = Filter::new(5, Targets::NONE.rnf(&[0, 1, 2, 3, 4]).rnd(&[0, 1]));
    let mut cmn = tuned(R3, Dvm { filters: Some(&[filter]), ..Dvm::KEEP });
    cmn.apply(&HALVES).unwrap();
    assert_eq!(missed_on(&mut cmn, &TLBI), [Requester::rnf(5)]);
    assert_eq!(
        findings(cmn.model()),
        [
            "violation: DN 0x60 por_dn_vmf0_ctrl: RN-F 5 of chip 0 keeps a stale translation of VMID 5: the VMID filter leaves it out",
        ]
    );
}

/// What the model reports of an invalidation after one register of sound domains has changed.
fn broken(kind: NodeKind, id: u16, offset: u32, to: impl Fn(u64) -> u64) -> Vec<String> {
    let mut cmn = driver(model(R3));
    cmn.apply(&HALVES).unwrap();
    assert_eq!(missed_on(&mut cmn, &TLBI), []);
    change(cmn.model(), kind, id, offset, to);
    missed_on(&mut cmn, &TLBI);
    findings(cmn.model())
}

#[test]
fn the_model_reports_unsound_domains() {
    let left_out = broken(NodeKind::Dn, 0x60, 0xf80, |members| members & !8);
    assert_eq!(
        left_out,
        [
            "warning: DN 0x0 por_dn_domain_rnf0: the RN-F with logical ID 3 is in no DN's domain (assumed)",
            "violation: DN 0x0 por_dn_domain_rnf0: RN-F 3 of chip 0 keeps a stale translation of VMID 5: it is in no DN's domain",
        ]
    );
    let twice = broken(NodeKind::Dn, 0, 0xf80, |members| members | 4);
    assert_eq!(
        twice,
        [
            "warning: DN 0x0 por_dn_domain_rnf0: the domains of DNs 0x0 and 0x60 share crosspoint (2, 0) (assumed)",
        ]
    );
    let wrong_dn = broken(NodeKind::RnSam, 4, 0x1100, |status| status | 0x60 << 8);
    assert_eq!(
        wrong_dn,
        [
            "warning: RN-SAM 0x4 rnsam_status: a requester must send to the DN whose domain it is in (assumed)",
        ]
    );
    let no_dn = broken(NodeKind::RnSam, 4, 0x1100, |status| status | 0x20 << 8);
    let illegal = "violation: RN-SAM 0x4 rnsam_status: illegal value: dn_nodeid names no DN, so a DVM operation is lost";
    assert_eq!(no_dn[0], illegal);
    assert_eq!(
        no_dn[1..],
        everyone_stale("RN-SAM 0x4 rnsam_status", "the invalidation reached no DN")
    );
}

#[test]
fn the_model_reports_a_member_that_other_domains_cut_off() {
    let mut cmn = driver(model(R3));
    cmn.apply(&HALVES).unwrap();
    change(cmn.model(), NodeKind::Dn, 0x00, 0xf80, |_| 0b01_0101);
    change(cmn.model(), NodeKind::Dn, 0x60, 0xf80, |_| 0b10_1010);
    change(cmn.model(), NodeKind::Dn, 0x60, 0xfa0, |_| 0);
    change(cmn.model(), NodeKind::Dn, 0x00, 0xfa0, |_| 0b11);
    change(cmn.model(), NodeKind::Dn, 0x60, 0xfa8, |_| 0);
    change(cmn.model(), NodeKind::Dn, 0x00, 0xfa8, |_| 0b11);
    assert_eq!(missed_on(&mut cmn, &TLBI), []);
    let found = findings(cmn.model());
    assert_eq!(
        found,
        [
            "warning: DN 0x0 por_dn_domain_rnf0: crosspoint (1, 0) is in the domain of DN 0x60, but not joined to that DN (assumed)",
        ]
    );
}

#[test]
fn a_reassignment_before_the_sync_is_a_warning() {
    let mut cmn = tuned(R3, EARLY);
    send(&mut cmn, &TLBI);
    cmn.apply(&HALVES).unwrap();
    let writes = [
        "DN 0x60 por_dn_domain_rnf0 <- 0x2c",
        "DN 0x60 por_dn_domain_rnd0 <- 0x2",
        "DN 0x60 por_dn_domain_cxra <- 0x2",
        "RN-SAM 0x44 rnsam_status <- 0x1000000000006001",
        "RN-SAM 0x64 rnsam_status <- 0x1000000000006001",
        "RN-SAM 0x68 rnsam_status <- 0x1000000000006001",
        "RN-SAM 0x6c rnsam_status <- 0x1000000000006001",
        "RN-SAM 0x74 rnsam_status <- 0x1000000000006001",
        "DN 0x0 por_dn_domain_rnf0 <- 0x13",
        "DN 0x0 por_dn_domain_rnd0 <- 0x1",
        "DN 0x0 por_dn_domain_cxra <- 0x1",
    ];
    let rule = "domains must not change between a DVM operation and its Sync (assumed)";
    assert_eq!(findings(cmn.model()), writes.map(|write| format!("warning: {write}: {rule}")));
    cmn.model().dvm().sync(SENDER, 0).unwrap();
    cmn.apply(&QUARTERS).unwrap();
    assert_clean(cmn.model());
}

#[test]
fn an_external_sam_is_pointed_at_its_dn_whenever_it_has_power() {
    let ports = [Port::one(PortType::SN_F), Port::one(PortType::RN_F).external()];
    let mut cmn = driver(design(R3).with(2, 0, ports).model().unwrap());
    let (sam, dn) =
        (NodeId(0x44), |cmn: &mut Driver| cmn.raw(NodeKind::External, 0x1100)[0] >> 8 & 0x7ff);
    cmn.apply(&HALVES).unwrap();
    assert_eq!(dn(&mut cmn), 0);
    cmn.model().set_power(sam, true);
    cmn.external_powered_up(sam).unwrap();
    assert_eq!(dn(&mut cmn), 0x60);
    cmn.apply(&Domains::Single).unwrap();
    assert_eq!(dn(&mut cmn), 0);
    assert_everyone_reaches_everyone(&mut cmn);
}
