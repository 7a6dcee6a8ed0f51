//! VMID filters. While they change, an invalidation must never reach too few.

use crate::support::*;
use cmn700::dvm::{Dvm, Filter, Scope, Targets};
use cmn700::mesh::NodeKind::{self, Dn};
use cmn700::model::{Halves, Model, Recorder, Split};
use cmn700::{Bus, Cmn, Error, NodeId, Revision::*, Setting};
use std::collections::BTreeMap;

const fn table(filters: &[Filter]) -> Dvm<'_> {
    Dvm { filters: Some(filters), ..Dvm::KEEP }
}

const fn rnf(vmid: u16, logical_ids: &[u16]) -> Filter {
    Filter::new(vmid, Targets::NONE.rnf(logical_ids))
}

#[test]
fn slots_fill_in_order_in_every_dn() {
    let wide = Targets::NONE.rnf(&[63, 64, 130, 255]).rnd(&[19]).gateways(&[31]);
    let filters = [rnf(5, &[0, 1]), Filter { vmid: 0x1230, mask: 0xfff0, targets: wide }];
    for revision in [R0, R1, R2, R3] {
        each_split(&model_in("max12x12", revision), |cmn| {
            cmn.apply(&table(&filters)).unwrap();
            let image = cmn.model().image();
            for dn in cmn.mesh().all(Dn) {
                let slot =
                    |start: u32| [0, 1, 2, 3, 4, 5, 6].map(|n| image.get(at(dn, start + 8 * n)));
                assert_eq!(slot(0xc00), [0xffff_0000_000b, 3, 0, 0, 0, 0, 0]);
                assert_eq!(
                    slot(0xc38),
                    [0xfff0_0000_2461, 1 << 63, 1, 4, 1 << 63, 1 << 19, 1 << 31]
                );
                assert_eq!(slot(0xc70), [0xffff_0000_0000, 0, 0, 0, 0, 0, 0]);
            }
            let read = [0, 1, 2].map(|slot| cmn.filter(slot).unwrap());
            assert_eq!(read, [Some(filters[0]), Some(filters[1]), None]);
        });
    }
}

#[test]
fn r3_has_a_second_vector_of_rnds() {
    use cmn700::{mesh::PortType, model::design::Port};
    let design = small(R3).with(0, 1, [Port::one(PortType::RN_D).numbered([100])]);
    each_split(&design.model().unwrap(), |cmn| {
        apply_checked(cmn, &table(&[rnf(1, &[0]), Filter::new(2, Targets::NONE.rnd(&[100]))]));
        assert_eq!((cmn.uniform(Dn, 0xfb8), cmn.uniform(Dn, 0xc60)), (1 << 36, 0));
    });
}

#[test]
fn a_table_replaces_the_old_one_whole() {
    let fresh = small_model(R1);
    each_split(&fresh, |cmn| {
        let full: Vec<_> = (0..16).map(|vmid| rnf(vmid, &[vmid % 2])).collect();
        apply_checked(cmn, &table(&full));
        assert_eq!((cmn.uniform(Dn, 0xf48), cmn.uniform(Dn, 0xf50)), (0xffff_0000_001f, 2));
        assert_eq!(cmn.filter(15), Ok(Some(full[15])));
        assert!(matches!(cmn.filter(16), Err(Error::OutOfRange { value: 16, max: 15, .. })));
        cmn.take_writes();
        cmn.apply(&table(&full)).unwrap();
        assert_eq!(cmn.take_writes(), [], "a table that is in force is left alone");
        assert!(matches!(cmn.add_filter(&rnf(99, &[0])), Err(Error::OutOfRange { value: 17, .. })));
        assert!(matches!(cmn.verify(&table(&full[..15])), Err(Error::Mismatch { .. })));
        apply_checked(cmn, &table(&[]));
        assert!(cmn.model().image() == fresh.image());
    });
}

#[test]
fn a_bad_table_writes_nothing() {
    let missing = |kind, logical_id| Error::NoSuchTarget { kind, logical_id };
    let too_many: Vec<_> = (0..17).map(|vmid| rnf(vmid, &[0])).collect();
    let (node, setting) = (NodeId(0), Setting::Filters);
    for (filters, expected) in [
        (&[rnf(1, &[0]), rnf(7, &[])][..], Error::NoTargets { vmid: 7 }),
        (&[rnf(1, &[0, 2])], missing(NodeKind::RnF, 2)),
        (&[rnf(1, &[256])], missing(NodeKind::RnF, 256)),
        (&[Filter::new(1, Targets::NONE.rnd(&[1]))], missing(NodeKind::RnD, 1)),
        (&[Filter::new(1, Targets::NONE.gateways(&[64]))], missing(NodeKind::CcgRa, 64)),
        (&[rnf(1, &[0]), rnf(1, &[1])], Error::Repeated { setting, value: 1 }),
        (&too_many, Error::OutOfRange { node, setting, value: 17, min: 0, max: 16 }),
    ] {
        let config = Dvm { early_completion: Some(true), ..table(filters) };
        assert_eq!(refusal(&small_model(R1), &config), expected);
    }
}

#[test]
fn a_target_that_no_mesh_has_survives_a_union_to_be_refused() {
    let (real, stray) = (Targets::NONE.rnf(&[0]), Targets::NONE.rnf(&[0, 256]));
    let missing = Error::NoSuchTarget { kind: NodeKind::RnF, logical_id: 256 };
    for targets in [real.union(&stray), stray.union(&real)] {
        assert_eq!(refusal(&small_model(R1), &table(&[Filter::new(1, targets)])), missing);
    }
    assert_eq!(stray.intersection(&real), real);
}

#[test]
fn a_harvested_rnf_is_left_out_of_a_filter() {
    // RN-F 0x4 has logical ID 0.
    let bus = Recorder::new(Split { bus: small_model(R3), halves: Halves::Together });
    let cmn = &mut Cmn::discover_harvested(bus, storage(), &[NodeId(0x4)]).unwrap();
    apply_checked(cmn, &table(&[rnf(1, &[0, 1])]));
    cmn.add_filter(&rnf(2, &[0, 1])).unwrap();
    assert_eq!([0xc08, 0xc40].map(|offset| cmn.uniform(Dn, offset)), [0b10; 2]);
    cmn.take_writes();
    assert_eq!(cmn.apply(&table(&[rnf(1, &[0, 1]), rnf(2, &[0, 1])])), Ok(()));
    assert_eq!([cmn.widen_filter(&rnf(1, &[0])), cmn.narrow_filter(&rnf(1, &[0]))], [Ok(()); 2]);
    let nobody = Err(Error::NoTargets { vmid: 3 });
    assert_eq!([cmn.apply(&table(&[rnf(3, &[0])])), cmn.add_filter(&rnf(3, &[0]))], [nobody; 2]);
    assert_eq!(cmn.take_writes(), []);
}

#[test]
fn filters_that_are_switched_off_are_refused() {
    let mut model = small_model(R3);
    model.write64(at(node(&model, Dn, 0xc), 0xa08), 1);
    assert_eq!(refusal(&model, &table(&[rnf(1, &[0])])), Error::FiltersOff { node: NodeId(0xc) });
}

#[test]
fn a_bad_change_to_one_filter_writes_nothing() {
    let mut cmn = driver(small_model(R3));
    cmn.add_filter(&rnf(5, &[0, 1])).unwrap();
    cmn.take_writes();
    let absent = Err(Error::NoSuchFilter { node: NodeId(0), vmid: 6, mask: 0xffff });
    assert_eq!(cmn.widen_filter(&rnf(6, &[0])), absent);
    assert_eq!(cmn.remove_filter(&rnf(6, &[])), absent);
    assert_eq!(cmn.narrow_filter(&rnf(5, &[0, 1])), Err(Error::NoTargets { vmid: 5 }));
    assert_eq!(cmn.widen_filter(&rnf(5, &[])), Err(Error::NoTargets { vmid: 5 }));
    assert!(matches!(cmn.widen_filter(&rnf(5, &[2])), Err(Error::NoSuchTarget { .. })));
    assert!(matches!(cmn.add_filter(&rnf(5, &[0])), Err(Error::Repeated { .. })));
    assert_eq!(cmn.take_writes(), []);
}

/// Whom an invalidation reaches: four words of RN-Fs, one of RN-Ds and one of gateways.
type Reach = [u64; 6];
const VMIDS: usize = 8;
/// Everyone in max12x12.
const EVERYONE: Reach = [u64::MAX, u64::MAX, u64::MAX, u64::MAX, (1 << 20) - 1, (1 << 32) - 1];

/// Records whom each VMID reaches after every single write to a DN, going by the raw registers.
struct History {
    dns: BTreeMap<u32, Vec<u64>>,
    states: Vec<[Reach; VMIDS]>,
}

impl History {
    fn new(model: &mut Model) -> Self {
        let bases: Vec<_> = model.mesh().all(Dn).map(|dn| at(dn, 0)).collect();
        let mut page = |base| {
            (0..0xf80)
                .step_by(8)
                .map(|n| match n {
                    0xa00 | 0xc00.. => model.read64(base + n),
                    _ => 0,
                })
                .collect()
        };
        let dns = bases.into_iter().map(|base| (base, page(base))).collect();
        Self { dns, states: Vec::new() }
    }

    fn reach(page: &[u64]) -> [Reach; VMIDS] {
        std::array::from_fn(|vmid| {
            let slots = page[0xc00 / 8..].chunks(7);
            let matching =
                slots.filter(|s| s[0] & 1 == 1 && (s[0] >> 1 ^ vmid as u64) & s[0] >> 32 == 0);
            let vectors = matching.map(|slot| Reach::try_from(&slot[1..]).unwrap());
            let mut on_a_miss = EVERYONE;
            on_a_miss[5] *= 1 - (page[0xa00 / 8] >> 12 & 1);
            vectors.reduce(|a, b| std::array::from_fn(|n| a[n] | b[n])).unwrap_or(on_a_miss)
        })
    }

    /// What every DN agrees on.
    fn settled(&self) -> [Reach; VMIDS] {
        let all: Vec<_> = self.dns.values().map(|page| Self::reach(page)).collect();
        assert!(all.iter().all(|reach| *reach == all[0]), "the DNs differ");
        all[0]
    }
}

impl Watcher for History {
    fn written(&mut self, model: &mut Model, offset: u32) {
        let page = self.dns.get_mut(&(offset & !0xffff));
        if let Some(page) = page.filter(|_| offset & 0xffff < 0xf80) {
            page[(offset & 0xffff) as usize / 8] = model.read64(offset & !7);
            self.states.push(Self::reach(page));
        }
    }
}

type Observed = Cmn<'static, Split<Watched<History>>>;

/// Makes a change, and checks that whoever is reached before and after it is reached throughout.
#[track_caller]
fn watch(
    cmn: &mut Observed,
    change: impl FnOnce(&mut Observed) -> Result<(), Error>,
) -> [Reach; VMIDS] {
    let before = cmn.bus().bus.watcher.settled();
    change(cmn).unwrap();
    let after = cmn.bus().bus.watcher.settled();
    for (step, state) in cmn.bus().bus.watcher.states.drain(..).enumerate() {
        for (vmid, word) in (0..VMIDS).flat_map(|vmid| (0..6).map(move |word| (vmid, word))) {
            let missed = before[vmid][word] & after[vmid][word] & !state[vmid][word];
            assert_eq!(missed, 0, "after write {step}, VMID {vmid} misses these of word {word}");
        }
    }
    assert_clean(&cmn.bus().bus.model);
    after
}

fn each_watched(test: impl Fn(&mut Observed)) {
    for revision in [R1, R3] {
        let mut model = model_in("max12x12", revision);
        for halves in HALVES {
            let bus = Watched { watcher: History::new(&mut model), model: model.clone() };
            test(&mut discover(Split { bus, halves }));
        }
    }
}

#[test]
fn moving_a_vcpu_never_loses_a_target() {
    each_watched(|cmn| {
        assert_eq!(
            watch(cmn, |cmn| cmn.add_filter(&rnf(5, &[1, 40])))[5],
            [1 << 40 | 2, 0, 0, 0, 0, 0]
        );
        let wider = watch(cmn, |cmn| cmn.widen_filter(&rnf(5, &[33, 192])));
        assert_eq!((wider[5], wider[4]), ([1 << 40 | 1 << 33 | 2, 0, 0, 1, 0, 0], EVERYONE));
        assert_eq!(
            watch(cmn, |cmn| cmn.narrow_filter(&rnf(5, &[1, 33, 40])))[5],
            [0, 0, 0, 1, 0, 0]
        );
        assert_eq!(watch(cmn, |cmn| cmn.remove_filter(&rnf(5, &[])))[5], EVERYONE);
    });
}

/// Up to six filters whose patterns overlap often and whose targets often recur.
fn random_table(rng: &mut fastrand::Rng) -> Vec<Filter> {
    let mut filters = BTreeMap::new();
    for _ in 0..rng.u8(..7) {
        let mask = rng.choice([0xffff, 0xffff, 0xfffe, 0xfffc, 0xfff9]).unwrap();
        let vmid = rng.u16(..VMIDS as u16) & mask;
        let rnfs = [(); 2].map(|()| rng.choice([0, 33, 64, 255]).unwrap());
        let targets = Targets::NONE.rnf(&rnfs).gateways(&[3][..rng.usize(..2)]);
        filters.insert((vmid, mask), Filter { vmid, mask, targets });
    }
    let mut filters: Vec<_> = filters.into_values().collect();
    rng.shuffle(&mut filters);
    filters
}

#[test]
fn replacing_a_table_never_loses_a_target() {
    each_watched(|cmn| {
        let (mut rng, r3) = (fastrand::Rng::with_seed(7), cmn.mesh().revision() == R3);
        for _ in 0..25 {
            let (filters, local) = (random_table(&mut rng), Some(rng.bool()).filter(|_| r3));
            let scope = Some(Scope::Chip);
            let config = Dvm { local_on_filter_miss: local, scope, ..table(&filters) };
            watch(cmn, |cmn| cmn.apply(&config));
            cmn.verify(&config).unwrap();
        }
    });
}
