//! Calls each entry point of the driver that reaches the bus, whatever the last one returned.

use std::fmt;

use cmn700::capture::Contents;
use cmn700::cbusy::{CBusy, Limits, Throttle};
use cmn700::control;
use cmn700::cxl::{Cxl, CxlRange};
use cmn700::dvm::{Domains, Dvm, Filter, Targets};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::{Mesh, NodeKind};
use cmn700::mpam::{Monitor, Mpam, Partition, Space, Watch};
use cmn700::pmu::{Pmu, event};
use cmn700::power::{Cache, Flush, Power};
use cmn700::ras::Reporting;
use cmn700::registers::{Assignment, Registers};
use cmn700::regs::{Readable, dn::por_dn_aux_ctl};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Stripe, Subregion, Target};
use cmn700::{AddressRange, Bus, Cmn, Config, Node};

use crate::board::{DRAM, GIB, STRIDE};

const REGISTERS: Registers = Registers(&[
    Assignment::new(control!(hnf::por_hnf_cfg_ctl.ncdevcmo_mc_comp), 0),
    Assignment::new(control!(hni::por_hni_sam_addrregion_cfg[0].valid), 1),
    Assignment::new(control!(xp::por_mxp_p_qos_control[0].qos_override), 9),
]);
const FILTER: Filter = Filter::new(5, Targets::NONE.rnf(&[0]));
const PARTITION: Partition = Partition { portions: Some(0xff), ..Partition::new(1) };

/// A configuration and some nodes, as firmware that expects the sound mesh would have them.
pub struct Plan {
    map: AddressMap<'static>,
    striped: AddressMap<'static>,
    links: Links<'static>,
    cxl: Cxl<'static>,
    has_mpam: bool,
    home: Node,
    rnf: Node,
    dn: Node,
}

impl Plan {
    pub fn new(mesh: Mesh, has_mpam: bool) -> Self {
        let first = |kind| mesh.all(kind).next().unwrap();
        let (memory, hn_d) = (first(NodeKind::SnF).id(), mesh.root().id());
        let targets = vec![Target::new(memory.0)].leak();
        let map = AddressMap {
            dram: Some(const { &[Dram::new(DRAM, 4 * GIB)] }),
            io: Some(vec![Io::new(GIB, GIB, hn_d)].leak()),
            gic: Some(Some(Io::new(3 * GIB, 1 << 16, hn_d))),
            memory: Some(Memory::Spread(targets)),
            subregions: Some(vec![Subregion::new(DRAM, GIB, memory)].leak()),
            ..AddressMap::KEEP
        };
        let stripes = Memory::Striped(vec![Stripe::new(targets)].leak());
        let gateways = mesh.all(NodeKind::CcgRa).take(2).map(|agent| Gateway {
            haid: agent.logical_id(),
            remote_haid: 8 + agent.logical_id(),
            direct_link: true,
            aggregated: mesh.all(NodeKind::CcgRa).count() > 1,
            ..Gateway::new(agent.logical_id(), 1, AddressRange::new(STRIDE, STRIDE))
        });
        let gateways = Vec::from_iter(gateways).leak();
        const EXPANDER: &[CxlRange] = &[CxlRange::new(DRAM + GIB, GIB, &[0])];
        Self {
            map,
            striped: AddressMap { memory: Some(stripes), io: Some(&[]), ..map },
            links: Links { chips: 1 + u8::from(!gateways.is_empty()), gateways, ..Links::NONE },
            cxl: Cxl::new(if gateways.is_empty() { &[] } else { EXPANDER }),
            has_mpam,
            home: mesh.homes().next().unwrap(),
            rnf: first(NodeKind::RnF),
            dn: first(NodeKind::Dn),
        }
    }

    pub fn sections(&self) -> impl Config {
        let dvm = Dvm { early_completion: Some(true), filters: Some(&[FILTER]), ..Dvm::KEEP };
        let (limits, throttle) = (Limits([4, 8, 12]), Throttle::Dynamic { step: Some(4) });
        let cbusy = CBusy { limits: Some(limits), throttle: Some(throttle), ..CBusy::KEEP };
        let mpam = self.has_mpam.then_some(Mpam { partitions: &[PARTITION], ..Mpam::KEEP });
        (self.map, self.links, dvm, cbusy, mpam, REGISTERS)
    }

    /// Whether `call` needs something that the sound mesh lacks.
    pub fn may_fail(&self, call: &str) -> bool {
        let names = |words: &[&str]| words.iter().any(|word| call.contains(word));
        names(&["external", "Domains"])
            || !self.has_mpam && names(&["mpam", "monitor", "partition"])
            || self.links.gateways.is_empty() && names(&["link_"])
    }
}

struct Discard;

impl fmt::Write for Discard {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}

/// After each call, `returned` gets its text and whether it succeeded.
pub fn tour(cmn: &mut Cmn<impl Bus>, plan: &Plan, returned: &mut dyn FnMut(&'static str, bool)) {
    macro_rules! call {
        ($($call:expr);+ $(;)?) => {{$(
            // SAFETY: no traffic runs on the model.
            #[allow(unused_unsafe)]
            let outcome = unsafe { $call };
            returned(stringify!($call), outcome.is_ok());
        )+}};
    }
    let Plan { links, home, rnf, dn, .. } = plan;
    let (space, dram) = (Space::NonSecure, AddressRange::new(DRAM, GIB));
    let (monitor, other) = (Monitor { space, number: 0 }, Filter { vmid: 6, ..FILTER });

    cmn.audit(&mut |_| {});
    returned("audit", true);
    cmn.mesh().nodes().iter().for_each(|&node| _ = cmn.capacities(node));
    returned("capacities", true);
    call! {
        cmn.dump(&mut Discard, Contents::WithPartitions);
        cmn.register(*dn, por_dn_aux_ctl).map(|register| register.get());
        cmn.apply(&Domains::Nearest);
        cmn.apply(&plan.sections());
        cmn.verify(&plan.sections());
        cmn.apply(&plan.map);

        cmn.add_io(Io::new(16 * GIB, GIB, cmn.mesh().root().id()));
        cmn.resize_io(16 * GIB, 2 * GIB);
        cmn.remap_io(Io::new(GIB, GIB, cmn.mesh().root().id()));
        cmn.io_ranges(|_| {});
        cmn.remove_io(16 * GIB);
        cmn.external_powered_up(rnf.id());
        cmn.external_powering_down(rnf.id());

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
        cmn.remap(&(plan.striped, Links::NONE));
        cmn.remap(&plan.cxl);
    }
}
