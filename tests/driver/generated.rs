//! Properties that hold on every generated mesh.

use crate::cbusy::assert_reads_back;
use crate::support::*;
use cmn700::cbusy::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};
use cmn700::dvm::{Dvm, Filter, Targets};
use cmn700::mesh::{NodeKind, PortType};
use cmn700::model::Design;
use cmn700::mpam::{Mpam, Partition, Space};
use cmn700::{Revision, Revision::R3};
use fastrand::Rng;

#[test]
fn discovery_finds_each_device_where_the_design_has_it() {
    for seed in 0..40 {
        let design = Design::from_seed(seed);
        let cmn = split_driver(design.model().unwrap(), HALVES[seed as usize % 3]);
        let mesh = cmn.mesh();
        assert_eq!((mesh.geometry(), mesh.revision()), (design.geometry, design.revision));
        for (kind, port_type) in [
            (NodeKind::RnF, PortType::RN_F),
            (NodeKind::SnF, PortType::SN_F),
            (NodeKind::HnF, PortType::HN_F),
            (NodeKind::HnS, PortType::HN_S),
            (NodeKind::RnD, PortType::RN_D),
            (NodeKind::CcgRa, PortType::CCG),
        ] {
            let mut expected = Vec::new();
            for (&(x, y), xp) in &design.crosspoints {
                for (port, number) in xp.ports.iter().zip(0..).filter(|(p, _)| p.kind == port_type)
                {
                    expected.extend((0..port.devices).map(|device| (x, y, number, device)));
                }
            }
            let places = mesh.all(kind).map(|node| mesh.locate(node.id()).unwrap());
            let mut found: Vec<_> = places.map(|at| (at.x, at.y, at.port, at.device)).collect();
            found.sort_unstable();
            assert_eq!(found, expected, "seed {seed}: {kind}");
        }
    }
}

#[test]
fn an_empty_configuration_writes_nothing() {
    for revision in [Revision::R0, Revision::R1, Revision::R2, R3] {
        let mut cmn = driver(small_model(revision));
        cmn.apply(&(Dvm::KEEP, CBusy::KEEP, Mpam::KEEP)).unwrap();
        assert_eq!(cmn.take_writes(), []);
    }
}

fn maybe<T>(
    rng: &mut Rng,
    choices: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
) -> Option<T> {
    rng.choice(choices).filter(|_| rng.bool())
}

fn random_cbusy(rng: &mut Rng, r3: bool) -> CBusy<'static> {
    let [reads, writes] = [(); 2].map(|()| Limits([rng.u8(..11), rng.u8(11..22), rng.u8(22..=32)]));
    let limits = r3.then(|| [rng.u8(21..=30), rng.u8(11..21), rng.u8(1..11)]);
    let (step, watermark) = (rng.choice([2, 4, 8]), MultiSource::Watermark(rng.u8(..=32)));
    let thresholds = [(); 3].map(|()| rng.u16(..=128));
    CBusy {
        limits: maybe(rng, [reads]),
        write_limits: maybe(rng, [WriteLimits::Shared, WriteLimits::Separate(writes)]),
        source: maybe(rng, [Source::Home, Source::Memory, Source::Highest]),
        per_partition: maybe(rng, [false, true]),
        multi_source: maybe(rng, [MultiSource::AllRequesters, MultiSource::ExcludeRni, watermark]),
        throttle: maybe(
            rng,
            [Throttle::Off, Throttle::Static { limits }, Throttle::Dynamic { step }],
        ),
        window: maybe(rng, [128, 256]),
        thresholds: maybe(rng, [thresholds]),
        ..CBusy::KEEP
    }
}

#[test]
fn whatever_is_applied_reads_back_and_a_reset_undoes_it() {
    for seed in 0..24 {
        let (design, rng) = (Design::from_seed(seed), &mut Rng::with_seed(seed));
        let mut cmn = split_driver(design.model().unwrap(), HALVES[seed as usize % 3]);
        let (mesh, fresh, r3) = (cmn.mesh(), cmn.model().image(), design.revision == R3);
        for _ in 0..4 {
            let rnf = rng.u16(..mesh.all(NodeKind::RnF).count() as u16);
            let filters = [Filter::new(rng.u16(..), Targets::NONE.rnf(&[rnf]))];
            let dvm = Dvm {
                early_completion: Some(rng.bool()),
                broadcast_outer: r3.then(|| rng.bool()),
                filters: Some(&filters),
                ..Dvm::KEEP
            };
            let partitions = [Partition {
                space: if rng.bool() { Space::Secure } else { Space::NonSecure },
                id: rng.u16(..16),
                portions: Some(rng.u16(1..)),
                max_percent: Some(rng.u8(..=100)),
            }];
            let mpam = design.mpam.then_some(Mpam { partitions: &partitions, ..Mpam::KEEP });
            let cbusy = random_cbusy(rng, r3);
            cmn.apply(&(dvm, cbusy, mpam)).unwrap();
            cmn.verify(&(dvm, cbusy, mpam)).unwrap();

            let read = cmn.dvm().unwrap();
            assert_eq!(read.early_completion, dvm.early_completion, "seed {seed}");
            assert_eq!(read.broadcast_outer, dvm.broadcast_outer, "seed {seed}");
            assert_eq!(cmn.filter(0), Ok(Some(filters[0])), "seed {seed}");
            mesh.homes().for_each(|home| assert_reads_back(cbusy, cmn.cbusy(home).unwrap()));
            let [partition] = partitions;
            let read = cmn.partition(partition.space, partition.id).ok();
            assert_eq!(read, design.mpam.then_some(partition), "seed {seed}");
        }
        assert_clean(cmn.model());
        cmn.model().reset();
        assert!(cmn.model().image() == fresh, "seed {seed}");
    }
}
