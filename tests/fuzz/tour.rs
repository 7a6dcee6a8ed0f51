//! Calls each entry point of the driver that reaches the bus, whatever the last one returned.
//!
//! A test in `tests/target/rom.rs` names any public call that is missing here.

use std::fmt;

use cmn700::capture::Contents;
use cmn700::cxl::{Cxl, CxlRange};
use cmn700::dvm::{Domains, Filter, Targets};
use cmn700::link::Links;
use cmn700::mpam::{Monitor, Space, Watch};
use cmn700::pmu::{Pmu, event};
use cmn700::power::{Cache, Flush, Power};
use cmn700::ras::Reporting;
use cmn700::regs::{Readable, dn::por_dn_aux_ctl};
use cmn700::sam::Io;
use cmn700::{AddressRange, Bus, Cmn};

use crate::board::{DRAM, GIB};
use crate::firmware::{FILTER, Firmware, PARTITION};

const INTERLEAVED: Cxl =
    Cxl::new(&[CxlRange { interleave: 4096, ..CxlRange::new(DRAM + GIB, GIB, &[0, 1]) }]);

struct Discard;

impl fmt::Write for Discard {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}

/// After each call, `returned` gets its text and whether it succeeded.
pub fn tour(
    cmn: &mut Cmn<impl Bus>,
    firmware: &Firmware,
    returned: &mut dyn FnMut(&'static str, bool),
) {
    macro_rules! call {
        ($($call:expr);+ $(;)?) => {{$(
            // SAFETY: no traffic runs on the model.
            #[allow(unused_unsafe)]
            let outcome = unsafe { $call };
            returned(stringify!($call), outcome.is_ok());
        )+}};
    }
    let Firmware { links, home, rnf, dn, .. } = firmware;
    let (sections, external) = (&firmware.sections(), firmware.external.unwrap_or(rnf.id()));
    let (space, dram) = (Space::NonSecure, AddressRange::new(DRAM, GIB));
    let (monitor, other) = (Monitor { space, number: 0 }, Filter { vmid: 6, ..FILTER });

    cmn.audit(&mut |_| {});
    returned("audit", true);
    cmn.mesh().nodes().iter().for_each(|&node| _ = cmn.capacities(node));
    returned("capacities", true);
    let is_secure = cmn.sees_secure_registers();
    returned("sees_secure_registers", is_secure);
    call! {
        cmn.dump(&mut Discard, Contents::WithPartitions);
        cmn.register(*dn, por_dn_aux_ctl).map(|register| register.get());
        cmn.apply(&Domains::Nearest);
        cmn.apply(sections);
        cmn.verify(sections);
        cmn.apply(&firmware.map);
        cmn.apply(&firmware.growth);
        cmn.verify(&(firmware.growth, *links));

        cmn.add_io(Io::new(16 * GIB, GIB, cmn.mesh().root().id()));
        cmn.resize_io(16 * GIB, 2 * GIB);
        cmn.remap_io(Io::new(GIB, GIB, cmn.mesh().root().id()));
        cmn.io_ranges(|_| {});
        cmn.remove_io(16 * GIB);
        cmn.external_powered_up(external);
        cmn.apply(&Domains::Single);
        cmn.external_powering_down(external);

        cmn.dvm();
        cmn.domain(dn.id());
        cmn.filter(0);
        cmn.add_filter(&other);
        cmn.widen_filter(&Filter { targets: Targets::all(cmn.mesh()), ..other });
        cmn.narrow_filter(&other);
        cmn.remove_filter(&other);
        cmn.cbusy(*home);

        cmn.mpam();
        cmn.mpam_features(space);
        cmn.set_partition(&PARTITION);
        cmn.partition(space, 1);
        cmn.set_monitor(monitor, Some(Watch { partid: 1, pmg: None }));
        cmn.monitor(monitor);
        cmn.occupancy(monitor);
        cmn.take_mpam_error(space);
        cmn.set_error_reporting(space, Reporting::Interrupt);
        cmn.take_error(space);
        cmn.take_error(Space::Secure);

        cmn.set_power(Power { cache: Cache::Half, dynamic_retention: false });
        cmn.power();
        cmn.flush(dram, Flush::Clean);
        cmn.discard(dram);
        cmn.enter_coherency(rnf.id());
        cmn.leave_coherency(rnf.id());
    }

    let claimed = Pmu::claim(cmn);
    call!(claimed.as_ref());
    if let Ok(mut pmu) = claimed {
        let every = pmu.add(cmn, event::dn_dvmop_tlbi);
        let one = pmu.add_at(cmn, event::hnf_cache_miss, &[home.id()]);
        call!(every.as_ref().and(one.as_ref()); pmu.cycles(cmn); pmu.handle_overflow(cmn));
        for counter in [every, one].into_iter().flatten() {
            call!(pmu.read(cmn, &counter); pmu.remove(cmn, counter));
        }
        call!(pmu.release(cmn));
    }

    let running = cmn.running(links);
    call! {
        cmn.suspend(links);
        running.and_then(|running| cmn.resume(links, &running));
        cmn.poll_link_down(links, 0);
        cmn.link_down(links, 0);
        cmn.poll_link_up(links, 0);
        cmn.remap(&(firmware.striped, Links::NONE, Cxl::new(&[])));
        cmn.remap(&(firmware.hierarchical, INTERLEAVED));
    }
    // The first audit saw none of the tables that the tour has written.
    cmn.audit(&mut |_| {});
    returned("audit", true);
}
