//! The stack of tuning and of the diagnostics.

#![no_std]
#![no_main]

#[path = "../stack.rs"]
#[expect(dead_code, reason = "the other images measure the bring-up")]
mod stack;

use core::hint::black_box;

use cmn700::capture::Contents;
use cmn700::cbusy::{CBusy, Limits};
use cmn700::dvm::{Dvm, Filter, Targets};
use cmn700::mesh::NodeKind;
use cmn700::mpam::{Mpam, Partition};
use cmn700::pmu::{Pmu, event};
use stack::{Driver, LINKS, SPREAD, measure, models};

const TUNING: (Dvm, CBusy, Mpam) = (
    Dvm { filters: Some(&[Filter::new(5, Targets::NONE.rnf(&[0]))]), ..Dvm::KEEP },
    CBusy { limits: Some(Limits([4, 8, 12])), ..CBusy::KEEP },
    Mpam { partitions: &[Partition { max_percent: Some(50), ..Partition::new(1) }], ..Mpam::KEEP },
);

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    defmt::info!(
        "stack of tuning: {}",
        after_bring_up(|cmn| cmn.apply(black_box(&TUNING)).is_ok())
    );
    defmt::info!("stack of the counters: {}", after_bring_up(count));
    defmt::info!("stack of an audit: {}", after_bring_up(audit));
    defmt::info!("stack of a dump: {}", after_bring_up(dump));
    rt::exit(0)
}

fn after_bring_up(work: impl Fn(&mut Driver) -> bool) -> usize {
    let depths = models().map(|mut model| {
        measure(&mut model, &|cmn| cmn.apply(&(SPREAD, LINKS)).is_ok());
        measure(&mut model, &work)
    });
    depths.max().unwrap_or(0)
}

fn count(cmn: &mut Driver) -> bool {
    let Ok(pmu) = &mut Pmu::claim(cmn) else { return false };
    pmu.add(cmn, event::hnf_cache_miss).and_then(|misses| pmu.remove(cmn, misses)).is_ok()
}

/// With one map that differs, which takes the deepest path.
fn audit(cmn: &mut Driver) -> bool {
    let Some(sam) = cmn.mesh().all(NodeKind::RnSam).next() else { return false };
    cmn.bus().write64(sam.offset().unwrap_or(0) + 0xc00, 0);
    cmn.audit(&mut |finding| _ = black_box(&finding)).is_some()
}

fn dump(cmn: &mut Driver) -> bool {
    struct Discard;
    impl core::fmt::Write for Discard {
        fn write_str(&mut self, text: &str) -> core::fmt::Result {
            black_box(text);
            Ok(())
        }
    }
    cmn.dump(&mut Discard, Contents::WithPartitions).is_ok()
}
