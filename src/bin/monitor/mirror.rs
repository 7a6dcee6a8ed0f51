//! Tells the command of the registers that traffic and time move, for its dump.
//!
//! A guest exits without the monitor's knowing, so the command keeps a model of its own and gives
//! it the guest's accesses. These registers are the ones that do not follow from those.

use alloc::vec::Vec;
use core::mem::replace;

use cmn700::Node;
use cmn700::mesh::NodeKind;
use cmn700::model::{Model, Severity};
use cmn700::regs::{self, Register, dtc, mpam, pmu, ras};

use crate::host;
use crate::wire::event::Event;

const MOVING: [&str; 9] = [
    pmu::por_dtm_pmevcnt::Register::DEF.ident,
    dtc::por_dt_pmevcnt::Register::DEF.ident,
    dtc::por_dt_pmccntr::Register::DEF.ident,
    dtc::por_dt_pmovsr::Register::DEF.ident,
    ras::errstatus::Register::DEF.ident,
    ras::erraddr::Register::DEF.ident,
    ras::por_hnf_errmisc::Register::DEF.ident,
    ras::por_hni_errmisc::Register::DEF.ident,
    mpam::msmon_csu::Register::DEF.ident,
];

pub struct Mirror {
    nodes: Vec<Watched>,
    /// How often a rule had been broken when the error records were last looked at.
    broken: u64,
}

struct Watched {
    node: Node,
    base: u32,
    /// Each register's offset, and the value that the command knows.
    registers: Vec<(u16, u64)>,
}

impl Mirror {
    pub fn new(model: &Model) -> Self {
        let moving = regs::instances(model.revision()).filter(|it| MOVING.contains(&it.def.ident));
        let moving: Vec<_> = moving.collect();
        let watched = model.mesh().nodes().iter().filter_map(|&node| {
            let (base, read) = (node.offset()?, model.reader(node));
            let own = moving.iter().filter(|it| it.block == node.kind().block());
            let registers: Vec<_> = own.map(|it| (it.offset(), read(it.offset()))).collect();
            (!registers.is_empty()).then_some(Watched { node, base, registers })
        });
        Self { nodes: watched.collect(), broken: 0 }
    }

    /// An access moves the registers of its own node, and its time those of the DTCs.
    pub fn after_access(&mut self, model: &Model, offset: u32) {
        let base = offset - offset % Node::SPAN;
        self.send(model, |it| it.base == base || it.node.kind() == NodeKind::Dtc);
    }

    /// Traffic moves the counters while they run, and an error record only by breaking a rule.
    pub fn after_traffic(&mut self, model: &Model) {
        let report = model.report();
        let broken = report.count(Severity::Violation) + report.count(Severity::Warning);
        if replace(&mut self.broken, broken) != broken {
            self.send(model, |_| true);
        } else if model.is_counting() {
            self.send(model, |it| matches!(it.node.kind(), NodeKind::Xp | NodeKind::Dtc));
        }
    }

    fn send(&mut self, model: &Model, may_have_moved: impl Fn(&Watched) -> bool) {
        for watched in self.nodes.iter_mut().filter(|it| may_have_moved(it)) {
            let read = model.reader(watched.node);
            for (register, known) in &mut watched.registers {
                let (offset, value) = (watched.base + u32::from(*register), read(*register));
                if replace(known, value) != value {
                    host::with_journal(|journal| journal.record(&Event::Moved { offset, value }));
                }
            }
        }
    }
}
