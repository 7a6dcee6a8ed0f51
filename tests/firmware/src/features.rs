//! Each feature of the driver and the model in turn, for the benchmarks to time over any bus.

use core::fmt;

use cmn700::capture::Contents;
use cmn700::cbusy::{CBusy, Limits};
use cmn700::dvm::{Domains, Dvm, Filter, Targets};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind;
use cmn700::mpam::{Mpam, Partition, Space};
use cmn700::pmu::{Pmu, event};
use cmn700::sam::{AddressMap, Dram, Memory, Target};
use cmn700::{AddressRange, Bus, Cmn, Error, Node};

pub const DRAM: u64 = 64 << 30;

const REMOTE: AddressRange = AddressRange::new(1 << 46, 1 << 46);
const GATEWAY: Gateway = Gateway { haid: 0, remote_haid: 1, ..Gateway::new(0, 1, REMOTE) };
pub const LINKS: Links = Links { chips: 2, gateways: &[GATEWAY], ..Links::NONE };
const DVM: Dvm = Dvm { filters: Some(&[Filter::new(5, Targets::NONE.rnf(&[0]))]), ..Dvm::KEEP };
const CBUSY: CBusy = CBusy { limits: Some(Limits([4, 8, 12])), ..CBusy::KEEP };
const MPAM: Mpam =
    Mpam { partitions: &[Partition { portions: Some(0xff), ..Partition::new(1) }], ..Mpam::KEEP };

/// What the first core sends. The first two add 1 to the word at [`DRAM`], as Device memory.
#[derive(Clone, Copy)]
pub enum Traffic {
    Atomic,
    ExclusivePair,
    Shootdown,
}

/// After each feature, `lap` gets its name, or `None` if the driver refused it on this mesh.
pub fn tour<B: Bus>(
    bus: B,
    nodes: &mut [Node],
    send: fn(&mut B, Traffic),
    mut lap: impl FnMut(Option<&'static str>, &mut B),
) -> Result<(), Error> {
    let cmn = &mut Cmn::discover(bus, nodes)?;
    let mut step = |name, work: &dyn Fn(&mut Cmn<B>) -> Result<(), Error>| {
        let done = work(cmn).ok();
        lap(done.map(|()| name), cmn.bus());
    };
    step("Discovery", &|_| Ok(()));
    step("Address map", &|cmn| {
        let memory = [Target::new(cmn.mesh().built(NodeKind::SnF)[0].id().0)];
        let (dram, memory) = ([Dram::new(DRAM, DRAM)], Some(Memory::Spread(&memory)));
        cmn.apply(&AddressMap { dram: Some(&dram), memory, ..AddressMap::KEEP })
    });
    step("DVM domains", &|cmn| cmn.apply(&Domains::Nearest));
    step("DVM filter and CBusy", &|cmn| cmn.apply(&(DVM, CBUSY)));
    step("The same, verified", &|cmn| cmn.verify(&(DVM, CBUSY)));
    step("MPAM partition", &|cmn| cmn.apply(&MPAM));
    for (name, traffic) in [
        ("1000 atomics", Traffic::Atomic),
        ("1000 exclusive pairs", Traffic::ExclusivePair),
        ("1000 TLBIs, each with a Sync", Traffic::Shootdown),
    ] {
        step(name, &|cmn| {
            (0..1000).for_each(|_| send(cmn.bus(), traffic));
            Ok(())
        });
    }
    step("A counter over all homes", &|cmn| {
        let mut pmu = Pmu::claim(cmn)?;
        let counter = pmu.add(cmn, event::hnf_cache_miss)?;
        pmu.read(cmn, &counter)?;
        pmu.release(cmn)
    });
    step("Error records", &|cmn| cmn.take_error(Space::NonSecure).map(drop));
    step("Suspend and resume", &|cmn| {
        let running = cmn.running(&Links::NONE)?;
        // SAFETY: the program does not run from the model's memory.
        unsafe { cmn.suspend(&Links::NONE).and_then(|()| cmn.resume(&Links::NONE, &running)) }
    });
    step("One link", &|cmn| cmn.apply(&LINKS));
    step("Audit", &|cmn| {
        cmn.audit(&mut |_| {});
        Ok(())
    });
    step("Dump", &|cmn| {
        cmn.dump(&mut Discard, Contents::WithPartitions).unwrap();
        Ok(())
    });
    Ok(())
}

struct Discard;

impl fmt::Write for Discard {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        core::hint::black_box(text);
        Ok(())
    }
}
