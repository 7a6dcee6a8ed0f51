//! A tuning call that is cut off at any write leaves a safe state, and finishes when repeated.

use crate::support::*;
use cmn700::Revision::{R1, R3};
use cmn700::audit::Problem;
use cmn700::cbusy::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};
use cmn700::dvm::{Area, Domain, Domains, Dvm, Filter, Scope, Targets};
use cmn700::mesh::NodeKind::{Dn, HnF};
use cmn700::model::dvm::{Operation, Requester, Translation};
use cmn700::model::{Model, Split};
use cmn700::mpam::{Monitor, Mpam, Partition, Space, Watch};
use cmn700::pmu::{Pmu, event};
use cmn700::power::{Cache, Power};
use cmn700::ras::Reporting;
use cmn700::{Bus, Cmn, Config, Error, NodeId};

const TRANSLATION: Translation = Translation { vmid: 5, asid: 1, page: 0x1234 };

type Call<'a> = &'a dyn Fn(&mut Cmn<&mut dyn Bus>) -> Result<(), Error>;

/// Makes `call` on `start`, with each way of splitting a write. Every state that a cut can leave
/// must break no rule and pass `is_safe`, and repeating the call must lead to the uncut result.
#[track_caller]
fn cut_everywhere(start: &Model, call: Call, is_safe: impl Fn(&mut Model) -> bool) -> Model {
    let mut whole = start.clone();
    call(&mut discover(&mut whole)).unwrap();
    let result = whole.image();
    assert!(result != start.image(), "the call changes nothing");
    for halves in HALVES {
        let mut states = Vec::new();
        let watcher = |model: &mut Model| states.push(model.clone());
        let mut bus = Split { bus: Watched { model: start.clone(), watcher }, halves };
        call(&mut discover(&mut bus)).unwrap();
        for (write, mut model) in states.into_iter().enumerate() {
            let finished = model.image() == result;
            assert!(is_safe(&mut model.clone()), "{halves:?}: unsafe after write {write}");
            match call(&mut discover(&mut model)) {
                Err(Error::NoSuchFilter { .. }) if finished => {}
                outcome => assert_eq!(outcome, Ok(()), "{halves:?}: after write {write}"),
            }
            assert!(model.image() == result, "{halves:?}: unfinished after write {write}");
            assert_clean(&model);
        }
    }
    whole
}

fn with(model: Model, config: &impl Config) -> Model {
    applied(model, config).model().clone()
}

fn registers(model: &Model, kind: cmn700::mesh::NodeKind, offset: u32) -> Vec<u64> {
    let image = model.image();
    model.mesh().all(kind).map(|node| image.get(at(node, offset))).collect()
}

/// Whether an invalidation of `vmid` would reach RN-F `logical_id`, at each DN that could serve it.
fn targets(model: &Model, vmid: u64, logical_id: u32) -> bool {
    let image = model.image();
    model.mesh().all(Dn).all(|dn| {
        let slots =
            (0..16).map(|slot| [0xc00, 0xc08].map(|at_0| image.get(at(dn, at_0 + 0x38 * slot))));
        let matching = slots.filter(|[it, _]| it & 1 == 1 && (it >> 1 ^ vmid) & it >> 32 == 0);
        matching.map(|[_, rnfs]| rnfs >> logical_id & 1 == 1).reduce(|a, b| a | b).unwrap_or(true)
    })
}

const fn rnf(vmid: u16, logical_ids: &[u16]) -> Filter {
    Filter::new(vmid, Targets::NONE.rnf(logical_ids))
}

#[test]
fn one_filter() {
    for (revision, vmid) in [(R1, 5), (R3, 0)] {
        let safe = |model: &mut Model| targets(model, vmid.into(), 0);
        let model =
            cut_everywhere(&small_model(revision), &|it| it.add_filter(&rnf(vmid, &[0])), safe);
        let model = cut_everywhere(&model, &|it| it.widen_filter(&rnf(vmid, &[1])), safe);
        assert_eq!(registers(&model, Dn, 0xc08), [0b11; 2]);
        let model = cut_everywhere(&model, &|it| it.narrow_filter(&rnf(vmid, &[1])), safe);
        let model = cut_everywhere(&model, &|it| it.remove_filter(&rnf(vmid, &[])), safe);
        assert!(model.image() == small_model(revision).image());
    }
}

#[test]
fn a_table_of_filters_never_lifts_local_on_filter_miss() {
    let pairs = Filter { mask: 0xfffe, ..rnf(4, &[1]) };
    let (old, new) = ([rnf(5, &[0]), pairs, rnf(9, &[0])], [pairs, rnf(5, &[0])]);
    let (local_on_filter_miss, scope) = (Some(true), Some(Scope::Chip));
    let before = Dvm { local_on_filter_miss, scope, filters: Some(&old), ..Dvm::KEEP };
    let safe = |model: &mut Model| {
        registers(model, Dn, 0xa00) == [0x1c10; 2] && targets(model, 5, 0) && targets(model, 5, 1)
    };
    let after = Dvm { filters: Some(&new), ..Dvm::KEEP };
    let model = cut_everywhere(&with(small_model(R3), &before), &|it| it.apply(&after), safe);
    assert_eq!(registers(&model, Dn, 0xc00), [0xfffe_0000_0009; 2]);
    cut_everywhere(&model, &|it| it.apply(&Dvm { filters: Some(&[]), ..Dvm::KEEP }), safe);
}

#[test]
fn domains() {
    let row = |dn, y| Domain { dn: NodeId(dn), area: Area::NONE.rectangle((0, y), (1, y)) };
    let rows = [row(0x0, 0), row(0xc, 1)];
    let reaches_everyone = |model: &mut Model| {
        let all = [Requester::rnf(0), Requester::rnf(1), Requester::rnd(0)];
        let mut network = model.dvm();
        all.into_iter().all(|sender| {
            let others = all.into_iter().filter(|&holder| holder != sender);
            others.for_each(|holder| network.fill(holder, TRANSLATION).unwrap());
            network.send(sender, &Operation::tlbi(5), 0).unwrap().stale == 0
        })
    };
    let mut model = small_model(R3);
    for domains in [Domains::List(&rows), Domains::Single, Domains::List(&rows)] {
        model = cut_everywhere(&model, &|it| it.apply(&domains), reaches_everyone);
    }
}

#[test]
fn cbusy() {
    let first = CBusy {
        limits: Some(Limits([2, 4, 6])),
        write_limits: Some(WriteLimits::Separate(Limits([10, 20, 30]))),
        source: Some(Source::Highest),
        multi_source: Some(MultiSource::Watermark(9)),
        throttle: Some(Throttle::Static { limits: Some([30, 29, 28]) }),
        window: Some(256),
        thresholds: Some([250, 200, 150]),
        gateway_limits: Some(Limits([1, 2, 3])),
        ..CBusy::KEEP
    };
    let second = CBusy {
        limits: Some(Limits([20, 24, 28])),
        throttle: Some(Throttle::Static { limits: Some([3, 2, 1]) }),
        window: Some(128),
        thresholds: Some([100, 50, 25]),
        ..CBusy::KEEP
    };
    let safe = |model: &mut Model| {
        let fits = |it: u64| [0, 16, 32].iter().all(|low| it >> low & 0x3ff <= it >> 48);
        let mut flagged = false;
        discover(&mut *model)
            .audit(&mut |finding| flagged |= finding.problem != Problem::NotBroughtUp);
        !flagged && registers(model, HnF, 0x1010).into_iter().all(fits)
    };
    let mut model = small_model(R3);
    for config in [first, second, first] {
        model = cut_everywhere(&model, &|it| it.apply(&config), safe);
    }
}

#[test]
fn a_source_alone_never_starts_throttling() {
    let config = CBusy { source: Some(Source::Memory), ..CBusy::KEEP };
    let is_unthrottled = |model: &mut Model| {
        let mut homes = registers(model, HnF, 0xa00).into_iter().zip(registers(model, HnF, 0x1008));
        homes.all(|(controls, response)| controls >> 16 & 1 == 0 || response & 0x20 != 0)
    };
    cut_everywhere(&small_model(R3), &|it| it.apply(&config), is_unthrottled);
}

#[test]
fn mpam() {
    let partition =
        Partition { portions: Some(0x00ff), max_percent: Some(50), ..Partition::new(3) };
    let section = Mpam { partitions: &[partition], ..Mpam::KEEP };
    // A home must not obey the limits before it has them.
    let in_order = |model: &mut Model| {
        registers(model, HnF, 0xa00).iter().all(|controls| controls >> 17 & 3 == 0)
            || discover(model).partition(Space::NonSecure, 3) == Ok(partition)
    };
    let model = cut_everywhere(&small_model(R1), &|it| it.apply(&section), in_order);
    let other = Partition { portions: Some(0xff00), ..Partition::new(4) };
    let model = cut_everywhere(&model, &|it| it.set_partition(&other), in_order);
    let monitor = Monitor { space: Space::NonSecure, number: 1 };
    let watch = Some(Watch { partid: 3, pmg: Some(1) });
    cut_everywhere(&model, &|it| it.set_monitor(monitor, watch), in_order);
}

#[test]
fn counters_and_error_records() {
    let quiet =
        |model: &mut Model| model.pmu_interrupts() == 0 && !model.error_interrupt(Space::Secure);
    let count: Call =
        &|cmn| Pmu::claim(cmn)?.add(cmn, event::hnf_qos_pocq_occupancy_read).map(drop);
    let model = cut_everywhere(&small_model(R3), count, quiet);
    cut_everywhere(
        &model,
        &|it| it.set_error_reporting(Space::Secure, Reporting::Interrupt),
        quiet,
    );
}

/// Cuts `first` off at every write, and then makes `second`, which names the same settings with
/// other values. That must end as it does after a `first` that was not cut.
#[track_caller]
fn cut_and_overrule(start: &Model, first: Call, second: Call) {
    let mut whole = start.clone();
    [first, second].iter().for_each(|call| call(&mut discover(&mut whole)).unwrap());
    for halves in HALVES {
        let mut states = Vec::new();
        let watcher = |model: &mut Model| states.push(model.clone());
        let mut bus = Split { bus: Watched { model: start.clone(), watcher }, halves };
        first(&mut discover(&mut bus)).unwrap();
        assert!(states.len() > 1, "there is nothing to cut");
        for (write, mut model) in states.into_iter().enumerate() {
            assert_eq!(second(&mut discover(&mut model)), Ok(()), "{halves:?}: write {write}");
            assert!(model.image() == whole.image(), "{halves:?}: after write {write}");
            assert_clean(&model);
        }
    }
}

#[test]
fn another_call_overrules_one_that_was_cut() {
    let start = &small_model(R3);
    let tuning = |limits, window, filters, portions| {
        let partitions = vec![Partition { portions: Some(portions), ..Partition::new(3) }].leak();
        let (limits, thresholds) = (Some(Limits(limits)), Some([window - 6, 50, 25]));
        (
            CBusy { limits, window: Some(window), thresholds, ..CBusy::KEEP },
            Dvm { filters: Some(filters), ..Dvm::KEEP },
            Mpam { partitions, ..Mpam::KEEP },
        )
    };
    let (two, one) = (&*vec![rnf(5, &[0]), rnf(9, &[1])].leak(), &*vec![rnf(9, &[0])].leak());
    let (first, second) = (tuning([2, 4, 6], 256, two, 0xff), tuning([8, 9, 10], 128, one, 0xf00));
    cut_and_overrule(start, &|it| it.apply(&first), &|it| it.apply(&second));
    cut_and_overrule(start, &|it| it.apply(&second), &|it| it.apply(&first));

    let row = |dn, y| Domain { dn: NodeId(dn), area: Area::NONE.rectangle((0, y), (1, y)) };
    let rows = [row(0x0, 0), row(0xc, 1)];
    let rows = Domains::List(&rows);
    cut_and_overrule(&with(start.clone(), &Domains::Single), &|it| it.apply(&rows), &|it| {
        it.apply(&Domains::Single)
    });

    let half = Power { cache: Cache::Half, dynamic_retention: false };
    cut_and_overrule(start, &|it| it.set_power(half), &|it| it.set_power(Power::FULL));
}
