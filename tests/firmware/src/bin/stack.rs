//! The stack of each of the driver's calls, with that of the frame that holds the driver.

#![no_std]
#![no_main]

#[path = "../stack.rs"]
mod stack;

use core::hint::black_box;

use cmn700::capture::Contents;
use cmn700::cbusy::{CBusy, Limits};
use cmn700::dvm::{Domains, Dvm, Filter, Targets};
use cmn700::link::{Gateway, LinkState, Links};
use cmn700::mesh::{NodeKind, PortType};
use cmn700::model::design::Port;
use cmn700::model::{Model, files};
use cmn700::mpam::{Mpam, Partition, Space};
use cmn700::pmu::{Pmu, event};
use cmn700::power::{Flush, Power};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Stripe, Subregion, Target};
use cmn700::{AddressRange, Config, Error, NodeId, Revision};
use stack::{Driver, Work, measure};

const CHIP_SPAN: u64 = 0x4000_0000_0000;
const MEMORY: &[Target] = &[Target::new(0x6c), Target::new(0xac)];
const SPREAD: AddressMap = AddressMap {
    dram: Some(&[Dram::new(0, CHIP_SPAN)]),
    io: Some(&[Io::new(0x1_4000_0000, 1 << 30, NodeId(0x100))]),
    gic: Some(Some(Io::new(0x3000_0000, 1 << 16, NodeId(0x100)))),
    memory: Some(Memory::Spread(MEMORY)),
    subregions: Some(&[Subregion::new(0, 1 << 27, NodeId(0xc4))]),
    ..AddressMap::KEEP
};
const STRIPED: AddressMap =
    AddressMap { memory: Some(Memory::Striped(&[Stripe::new(MEMORY)])), ..SPREAD };
const GATEWAY: Gateway = Gateway::new(0, 1, AddressRange::new(CHIP_SPAN, CHIP_SPAN));
const LINKS: Links = Links {
    chip: 0,
    chips: 2,
    gateways: &[Gateway { haid: 0, remote_haid: 1, direct_link: true, ..GATEWAY }],
    polled: false,
};
const TUNING: (Dvm, CBusy, Mpam) = (
    Dvm { filters: Some(&[Filter::new(5, Targets::NONE.rnf(&[0]))]), ..Dvm::KEEP },
    CBusy { limits: Some(Limits([4, 8, 12])), ..CBusy::KEEP },
    Mpam { partitions: &[Partition { max_percent: Some(50), ..Partition::new(1) }], ..Mpam::KEEP },
);
const LATE_IO: Io = Io::new(2 * CHIP_SPAN, 1 << 30, NodeId(0x100));

/// Each runs from reset, and again as after a warm restart.
const BRING_UPS: [(&str, [Work; 2]); 3] = [
    ("discovery", [&|_| Ok(()); 2]),
    ("a map", [&|cmn| bring_up(cmn, &SPREAD), &|cmn| bring_up(cmn, &STRIPED)]),
    (
        "a map and links",
        [&|cmn| bring_up(cmn, &(SPREAD, LINKS)), &|cmn| bring_up(cmn, &(STRIPED, LINKS))],
    ),
];

/// These run in turn, on a mesh that has been brought up.
const LATER_CALLS: [(&str, Work); 18] = [
    // SAFETY: the program does not run from the model's memory.
    ("`remap`", &|cmn| unsafe { cmn.remap(black_box(&(STRIPED, LINKS))) }),
    ("`add_io`", &|cmn| cmn.add_io(black_box(LATE_IO))),
    ("`resize_io`", &|cmn| cmn.resize_io(black_box(LATE_IO.range.base), 1 << 31)),
    ("`remove_io`", &|cmn| cmn.remove_io(black_box(LATE_IO.range.base))),
    // SAFETY: as above.
    ("`remap_io`", &|cmn| unsafe {
        cmn.remap_io(black_box(Io::new(1 << 40, 1 << 30, NodeId(0x100))))
    }),
    // SAFETY: as above.
    ("`link_down`", &|cmn| unsafe { cmn.link_down(black_box(&LINKS), 0) }),
    ("`poll_link_up`", &|cmn| poll(|| cmn.poll_link_up(black_box(&LINKS), 0))),
    ("`suspend` and `resume`", &sleep),
    // SAFETY: as above.
    ("`poll_link_down`", &|cmn| poll(|| unsafe { cmn.poll_link_down(black_box(&LINKS), 0) })),
    ("`external_powered_up`", &|cmn| {
        cmn.external_powered_up(cmn.mesh().built(NodeKind::External)[0].id())
    }),
    ("`set_power`", &|cmn| cmn.set_power(black_box(Power::FULL))),
    ("`flush`", &|cmn| cmn.flush(black_box(AddressRange::new(1 << 31, 64)), Flush::Clean)),
    ("tuning", &|cmn| bring_up(cmn, &TUNING)),
    ("DVM domains", &|cmn| bring_up(cmn, &Domains::Nearest)),
    ("the counters", &count),
    ("the error records", &|cmn| cmn.take_error(black_box(Space::NonSecure)).map(drop)),
    ("an audit", &audit),
    ("a dump", &dump),
];

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    defmt::info!("a node: {}", size_of::<cmn700::Node>());
    for (name, works) in BRING_UPS {
        let depths = works.into_iter().flat_map(|work| {
            models().flat_map(move |mut model| [(); 2].map(|()| measure(&mut model, work)))
        });
        defmt::info!("stack of {=str}: {}", name, depths.max().unwrap_or(0));
    }
    let mut deepest = [0; LATER_CALLS.len()];
    for mut model in models() {
        measure(&mut model, &|cmn| bring_up(cmn, &(SPREAD, LINKS)));
        for (depth, (_, work)) in deepest.iter_mut().zip(LATER_CALLS) {
            *depth = measure(&mut model, work).max(*depth);
        }
    }
    for (depth, (name, _)) in deepest.into_iter().zip(LATER_CALLS) {
        defmt::info!("stack of {=str}: {}", name, depth);
    }
    rt::exit(0)
}

/// rdn2-cfg2 in r1 and in r3, with one RN-D's map made external and given power.
fn models() -> impl Iterator<Item = Model> {
    [Revision::R1, Revision::R3].into_iter().map(|revision| {
        let mut design = files::built_in("rdn2-cfg2").unwrap().in_revision(revision);
        let rnd = Port::one(PortType::RN_D);
        let mut ports = design.crosspoints.values_mut().flat_map(|it| &mut it.ports);
        *ports.find(|port| **port == rnd).unwrap() = rnd.clone().external();
        let mut model = design.model().unwrap();
        model.set_power(model.mesh().built(NodeKind::External)[0].id(), true);
        model
    })
}

/// Two calls, neither of which may lend its frame to the other.
fn bring_up(cmn: &mut Driver, config: &impl Config) -> Result<(), Error> {
    let calls: [Work; 2] =
        [&|cmn| cmn.apply(black_box(config)), &|cmn| cmn.verify(black_box(config))];
    black_box(calls).iter().try_for_each(|call| call(cmn))
}

fn poll(mut step: impl FnMut() -> Result<LinkState, Error>) -> Result<(), Error> {
    while step()? != LinkState::Done {}
    Ok(())
}

fn sleep(cmn: &mut Driver) -> Result<(), Error> {
    let links = black_box(&LINKS);
    let running = cmn.running(links)?;
    // SAFETY: the program does not run from the model's memory.
    unsafe { cmn.suspend(links).and_then(|()| cmn.resume(links, &running)) }
}

fn count(cmn: &mut Driver) -> Result<(), Error> {
    let mut pmu = Pmu::claim(cmn)?;
    let misses = pmu.add(cmn, event::hnf_cache_miss)?;
    pmu.remove(cmn, misses).map(drop)
}

/// With one map that differs, which takes the deepest path.
fn audit(cmn: &mut Driver) -> Result<(), Error> {
    let sam = cmn.mesh().built(NodeKind::RnSam)[0];
    cmn.bus().write64(sam.offset().unwrap_or(0) + 0xc00, 0);
    assert!(cmn.audit(&mut |finding| _ = black_box(&finding)).is_some());
    Ok(())
}

fn dump(cmn: &mut Driver) -> Result<(), Error> {
    struct Discard;
    impl core::fmt::Write for Discard {
        fn write_str(&mut self, text: &str) -> core::fmt::Result {
            black_box(text);
            Ok(())
        }
    }
    assert!(cmn.dump(&mut Discard, Contents::WithPartitions).is_ok());
    Ok(())
}
