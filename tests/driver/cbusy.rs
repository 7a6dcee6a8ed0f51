//! CBusy, in each revision.

use crate::support::*;
use cmn700::cbusy::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};
use cmn700::mesh::NodeKind::{self, CcgRa, HnF, Sbsx};
use cmn700::mesh::PortType;
use cmn700::model::{Model, design::Port};
use cmn700::{Error, Homes, NodeId, Revision, Revision::*, Setting};

const KEEP: CBusy = CBusy::KEEP;
const ALL: &[Revision] = &[R0, R1, R2, R3];
const AFTER_R0: &[Revision] = &[R1, R2, R3];
const ADVANCED: (u32, u64) = (0xa00, 1 << 16);
const UNTHROTTLED: (u32, u64) = (0x1008, 0x20);

/// The small mesh, with no SBSX and no gateway.
pub fn without_bridges(revision: Revision) -> Model {
    small(revision).with(1, 1, [Port::one(PortType::RN_I)]).model().unwrap()
}

const fn limits(limits: [u8; 3]) -> CBusy<'static> {
    CBusy { limits: Some(Limits(limits)), ..KEEP }
}

const fn throttle(throttle: Throttle) -> CBusy<'static> {
    CBusy { throttle: Some(throttle), ..KEEP }
}

const fn fixed(limits: [u8; 3]) -> CBusy<'static> {
    throttle(Throttle::Static { limits: Some(limits) })
}

const fn step(step: u8) -> CBusy<'static> {
    throttle(Throttle::Dynamic { step: Some(step) })
}

const fn third_bit(meaning: MultiSource) -> CBusy<'static> {
    CBusy { multi_source: Some(meaning), ..KEEP }
}

/// Checks, in each of `revisions`, that `config` flips just these bits of every home from their
/// reset values and reads back; and in the others, that it is refused.
#[track_caller]
fn flips(config: CBusy, revisions: &[Revision], expected: &[(u32, u64)]) {
    for &revision in ALL {
        let model = small_model(revision);
        if !revisions.contains(&revision) {
            let error = refusal(&model, &config);
            assert!(
                matches!(
                    error,
                    Error::Unsupported { .. }
                        | Error::NotAllowed { .. }
                        | Error::WouldThrottle { .. }
                ),
                "{error}"
            );
            continue;
        }
        let mut image = model.image();
        for (home, (offset, bits)) in
            model.mesh().homes().flat_map(|h| expected.iter().map(move |e| (h, *e)))
        {
            image.set(at(home, offset), image.get(at(home, offset)) ^ bits);
        }
        each_split(&model, |cmn| {
            apply_checked(cmn, &config);
            let found = cmn.model().image();
            let wrong: Vec<_> =
                found.values().filter(|&(at, value)| image.get(at) != value).collect();
            assert!(found == image, "{revision}: {wrong:x?}");
            let home = node(cmn.model(), HnF, 0x21);
            assert_reads_back(config, cmn.cbusy(home).unwrap());
        });
    }
}

#[track_caller]
pub fn assert_reads_back(set: CBusy, read: CBusy) {
    let throttle = set.throttle.filter(|throttle| *throttle != Throttle::Static { limits: None });
    let expected = CBusy {
        limits: set.limits.or(read.limits),
        write_limits: set.write_limits.or(read.write_limits),
        source: set.source.or(read.source),
        per_partition: set.per_partition.or(read.per_partition),
        multi_source: set.multi_source.or(read.multi_source),
        throttle: throttle.or(read.throttle),
        window: set.window.or(read.window),
        thresholds: set.thresholds.or(read.thresholds),
        ..KEEP
    };
    assert_eq!(read, expected);
}

const SEPARATE_WRITES: CBusy =
    CBusy { write_limits: Some(WriteLimits::Separate(Limits([4, 8, 12]))), ..KEEP };

const fn source(source: Source) -> CBusy<'static> {
    CBusy { source: Some(source), ..KEEP }
}

#[test]
fn limits_and_write_limits() {
    flips(limits([4, 20, 32]), ALL, &[(0xa18, 0x18_1008 ^ 0x20_1404)]);
    let [counts, separate] = [(0x1000, 0x18_1008 ^ 0x0c_0804), (0xa18, 1 << 48)];
    flips(SEPARATE_WRITES, AFTER_R0, &[counts, separate, UNTHROTTLED, ADVANCED]);
    flips(
        CBusy { throttle: step(4).throttle, ..SEPARATE_WRITES },
        ALL,
        &[counts, separate, ADVANCED],
    );
    flips(CBusy { write_limits: Some(WriteLimits::Shared), ..KEEP }, ALL, &[]);
}

#[test]
fn the_source_of_the_level() {
    flips(source(Source::Home), ALL, &[]);
    flips(source(Source::Memory), AFTER_R0, &[(0x1008, 1), UNTHROTTLED, ADVANCED]);
    flips(source(Source::Highest), AFTER_R0, &[(0x1008, 0x10), UNTHROTTLED, ADVANCED]);
    flips(CBusy { source: Some(Source::Memory), ..step(4) }, ALL, &[(0x1008, 1), ADVANCED]);
}

#[test]
fn throttling_that_is_in_force_stays_when_it_is_not_named() {
    for &revision in ALL {
        let mut cmn = applied(small_model(revision), &step(8));
        apply_checked(&mut cmn, &CBusy { source: Some(Source::Memory), ..SEPARATE_WRITES });
        assert_eq!(cmn.uniform(HnF, 0x1008) as u16, 0x1);
        let home = node(cmn.model(), HnF, 0x20);
        assert_eq!(cmn.cbusy(home).unwrap().throttle, step(8).throttle);
    }
}

#[test]
fn the_enable_wakes_no_setting_that_a_cut_call_left_behind() {
    let model = built_with(&small_model(R1), HnF, 0x1008, 0..=4, 0x11);
    let mut cmn = applied(built_with(&model, HnF, 0xa18, 48..=48, 1), &step(4));
    let found = [0x1008, 0xa18].map(|offset| cmn.uniform(HnF, offset));
    assert_eq!(found, [0x4_0000, 0x18_1008]);
}

#[test]
fn r0_asks_for_a_throttle_mode_because_it_has_no_off() {
    assert_eq!(
        refusal(&small_model(R0), &source(Source::Memory)).to_string(),
        "cbusy.source or write_limits would start throttling in home 0x20, which r0 cannot turn off; name cbusy.throttle.mode too"
    );
    // Another section may name it.
    apply_checked(&mut driver(small_model(R0)), &[source(Source::Memory), step(2)]);
}

#[test]
fn the_last_section_that_names_a_setting_holds_and_verifies() {
    let bridge = |limits| Some(Limits(limits));
    let config = [
        CBusy { throttle: step(2).throttle, sbsx_limits: bridge([1, 2, 3]), ..limits([1, 2, 3]) },
        CBusy {
            homes: Homes::List(&[NodeId(0x21)]),
            throttle: Some(Throttle::Dynamic { step: None }),
            sbsx_limits: bridge([7, 8, 9]),
            ..limits([4, 5, 6])
        },
    ];
    each_split(&small_model(R1), |cmn| {
        apply_checked(cmn, &config);
        assert_eq!(cmn.verify(&config), Ok(()));
        assert_eq!(cmn.raw(HnF, 0xa18), [0x03_0201, 0x06_0504]);
        assert_eq!([cmn.uniform(HnF, 0x1008), cmn.uniform(Sbsx, 0xa18)], [0x2_0000, 0x09_0807]);
    });
}

#[test]
fn sections_for_one_home_are_checked_together() {
    let config =
        [CBusy { window: Some(128), ..KEEP }, CBusy { thresholds: Some([200, 2, 1]), ..KEEP }];
    assert_eq!(
        refusal(&small_model(R1), &config).to_string(),
        "cbusy.throttle.thresholds: 200 is outside 0 to 128, at node 0x20"
    );
}

#[test]
fn per_partition_and_the_third_bit() {
    flips(CBusy { per_partition: Some(true), ..KEEP }, AFTER_R0, &[(0xa28, 1)]);
    flips(third_bit(MultiSource::AllRequesters), ALL, &[]);
    flips(third_bit(MultiSource::ExcludeRni), ALL, &[(0xa18, 1 << 63)]);
    flips(third_bit(MultiSource::Watermark(20)), AFTER_R0, &[(0xa28, 0x1800 ^ 0x1408)]);
}

#[test]
fn throttling() {
    flips(throttle(Throttle::Off), AFTER_R0, &[UNTHROTTLED]);
    flips(step(4), ALL, &[ADVANCED]);
    flips(step(8), ALL, &[(0x1008, 0x4_0000 ^ 0x8_0000), ADVANCED]);
    flips(step(1), &[R3], &[(0x1008, 0x4_0000 ^ 0x1_0000), ADVANCED]);
    flips(throttle(Throttle::Static { limits: None }), ALL, &[(0x1008, 0x80), ADVANCED]);
    let counts = (24 ^ 30) << 51 | (16 ^ 7) << 41 | (8 ^ 3) << 31;
    flips(fixed([30, 7, 3]), &[R3], &[(0x1008, counts | 0x80), ADVANCED]);
    let judged = CBusy { window: Some(128), thresholds: Some([100, 50, 3]), ..KEEP };
    flips(judged, ALL, &[(0x1010, 0x100_0010_0020_0040 ^ 0x80_0003_0032_0064)]);
}

#[test]
fn static_limits_are_in_order_after_every_half_of_a_write() {
    each_split(&small_model(R3), |cmn| {
        for limits in [[30, 29, 28], [3, 2, 1], [30, 3, 2], [4, 3, 1], [30, 29, 27]] {
            apply_checked(cmn, &fixed(limits));
        }
        assert_eq!(cmn.uniform(HnF, 0x1008), 30 << 51 | 29 << 41 | 27 << 31 | 0x4_0080);
    });
}

#[test]
fn the_advanced_enable_is_written_last() {
    let mut cmn = driver(small_model(R3));
    let homes = Homes::List(&[NodeId(0x20)]);
    cmn.apply(&CBusy { homes, source: Some(Source::Memory), window: Some(128), ..step(2) })
        .unwrap();
    let offsets: Vec<_> = cmn.take_writes().iter().map(|write| write.offset).collect();
    assert_eq!(offsets, [0x10c_1010, 0x10c_1008, 0x10c_0a00]);
}

#[test]
fn bridges_and_gateways_have_limits_of_their_own() {
    let config = CBusy {
        sbsx_limits: Some(Limits([10, 40, 90])),
        gateway_limits: Some(Limits([1, 2, 32])),
        ..KEEP
    };
    for &revision in ALL {
        each_split(&small_model(revision), |cmn| {
            apply_checked(cmn, &config);
            let found = [Sbsx, CcgRa, HnF].map(|kind| cmn.uniform(kind, 0xa18));
            assert_eq!(found, [0x5a_280a, 0x20_0201, 0x18_1008]);
            let (bridge, agent) = (node(cmn.model(), Sbsx, 0x2a), node(cmn.model(), CcgRa, 0x28));
            assert_eq!(cmn.cbusy(bridge).unwrap().sbsx_limits, config.sbsx_limits);
            assert_eq!(cmn.cbusy(agent).unwrap().gateway_limits, config.gateway_limits);
        });
    }
}

#[test]
fn settings_go_to_the_chosen_homes() {
    let corner = Homes::Rectangle { from: (2, 1), to: (0, 0) };
    let config = [
        CBusy { homes: corner, ..limits([1, 2, 3]) },
        CBusy { homes: Homes::List(&[NodeId(0x109)]), ..limits([4, 5, 6]) },
    ];
    each_split(&model("rdn2"), |cmn| {
        apply_checked(cmn, &config);
        let mut expected = [0x18_1008; 32];
        expected[..4].fill(0x03_0201);
        expected[7] = 0x06_0504;
        assert_eq!(cmn.raw(HnF, 0xa18), expected);
    });
}

#[test]
fn a_bad_value_writes_nothing() {
    use Setting::*;
    let outside = |id, setting, value, min, max| Error::OutOfRange {
        node: NodeId(id),
        setting,
        value,
        min,
        max,
    };
    let apart = |limits| CBusy {
        write_limits: Some(self::WriteLimits::Separate(self::Limits(limits))),
        ..KEEP
    };
    let only = |homes| CBusy { homes, ..limits([1, 2, 3]) };
    let bridge = CBusy { sbsx_limits: Some(self::Limits([3, 2, 4])), ..KEEP };
    let gateway = CBusy { gateway_limits: Some(self::Limits([1, 33, 2])), ..KEEP };
    let thresholds = CBusy { window: Some(128), thresholds: Some([129, 1, 1]), ..KEEP };
    for (config, expected) in [
        (limits([8, 16, 33]), outside(0x20, Limits, 33, 0, 32)),
        (limits([9, 8, 24]), Error::NotRising { setting: Limits, values: [9, 8, 24] }),
        (apart([8, 16, 33]), outside(0x20, WriteLimits, 33, 0, 32)),
        (third_bit(self::MultiSource::Watermark(33)), outside(0x20, MultiSource, 33, 0, 32)),
        (fixed([31, 16, 8]), outside(0x20, ThrottleLimits, 31, 1, 30)),
        (fixed([24, 16, 0]), outside(0x20, ThrottleLimits, 0, 1, 30)),
        (fixed([24, 8, 8]), Error::NotFalling { setting: ThrottleLimits, values: [24, 8, 8] }),
        (step(3), Error::NotAllowed { setting: ThrottleStep, value: 3, allowed: &[1, 2, 4, 8] }),
        (
            CBusy { window: Some(512), ..KEEP },
            Error::NotAllowed { setting: ThrottleWindow, value: 512, allowed: &[128, 256] },
        ),
        (thresholds, outside(0x20, ThrottleThresholds, 129, 0, 128)),
        (bridge, Error::NotRising { setting: SbsxLimits, values: [3, 2, 4] }),
        (gateway, Error::NotRising { setting: GatewayLimits, values: [1, 33, 2] }),
        (
            only(Homes::List(&[NodeId(0x24)])),
            Error::NoSuchNode { kind: NodeKind::HnF, id: NodeId(0x24) },
        ),
        (only(Homes::Rectangle { from: (0, 0), to: (0, 1) }), Error::NoHomes),
    ] {
        // A good section before the bad one must not be written either.
        assert_eq!(refusal(&small_model(R3), &[limits([2, 3, 4]), config]), expected);
    }
}

#[test]
fn limits_are_checked_against_the_depth_that_the_home_reports() {
    let mut design = small(R1);
    design.parameters.queue_depth = 64;
    let model = design.model().unwrap();
    each_split(&model, |cmn| apply_checked(cmn, &limits([16, 32, 64])));
    let message = refusal(&model, &limits([16, 32, 65])).to_string();
    assert_eq!(message, "cbusy.limits: 65 is outside 0 to 64, at node 0x20");
}

#[test]
fn a_gateways_limits_are_checked_against_its_tracker() {
    let mut image = small(R3).image().unwrap();
    image.set(0x17f_0900, 32 << 18);
    let config = CBusy { gateway_limits: Some(Limits([1, 2, 33])), ..KEEP };
    let message = refusal(&Model::new(&image).unwrap(), &config).to_string();
    assert_eq!(message, "cbusy.gateway_limits: 33 is outside 0 to 32, at node 0x28");
}

#[test]
fn static_limits_that_are_in_force_are_not_switched_off_to_be_written_again() {
    let mut cmn = driver(small_model(R3));
    cmn.apply(&fixed([20, 10, 5])).unwrap();
    cmn.take_writes();
    cmn.apply(&fixed([20, 10, 5])).unwrap();
    assert_eq!(cmn.take_writes(), []);
}

#[test]
fn limits_that_would_reach_no_node_are_refused() {
    let model = without_bridges(R3);
    let any = Some(Limits([1, 2, 3]));
    for (config, message) in [
        (
            CBusy { sbsx_limits: any, ..KEEP },
            "cbusy.sbsx_limits would do nothing, because the mesh has no SBSX",
        ),
        (
            CBusy { gateway_limits: any, limits: any, ..KEEP },
            "cbusy.gateway_limits would do nothing, because the mesh has no CCG-RA",
        ),
    ] {
        assert_eq!(refusal(&model, &config).to_string(), message);
    }
    let stray = CBusy { homes: Homes::List(&[NodeId(0x2a)]), sbsx_limits: any, ..KEEP };
    let error = refusal(&small_model(R3), &stray);
    assert_eq!(error, Error::NoSuchNode { kind: HnF, id: NodeId(0x2a) });
}

#[test]
fn a_bridges_limits_need_no_working_home() {
    let harvested = [NodeId(0x20), NodeId(0x21)];
    let mut cmn = cmn700::Cmn::discover_harvested(small_model(R1), storage(), &harvested).unwrap();
    let any = Some(Limits([1, 2, 3]));
    assert_eq!(cmn.apply(&CBusy { sbsx_limits: any, gateway_limits: any, ..KEEP }), Ok(()));
    assert_eq!(cmn.apply(&limits([1, 2, 3])), Err(Error::NoHomes));
    let home = cmn.mesh().built_homes()[0];
    assert_eq!(cmn.cbusy(home), Err(Error::NoSuchNode { kind: HnF, id: NodeId(0x20) }));
}

#[test]
fn the_window_and_the_thresholds_are_each_checked_against_the_other_in_force() {
    let thresholds = |first| CBusy { thresholds: Some([first, 2, 1]), ..KEEP };
    let mut cmn = driver(small_model(R1));
    assert!(matches!(cmn.apply(&thresholds(257)), Err(Error::OutOfRange { max: 256, .. })));
    cmn.apply(&thresholds(200)).unwrap();
    let error = cmn.apply(&CBusy { window: Some(128), ..KEEP }).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cbusy.throttle.thresholds: 200 is outside 0 to 128, at node 0x20"
    );
}
