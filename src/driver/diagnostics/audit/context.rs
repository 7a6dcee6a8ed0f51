//! What every part of the audit works with: the mesh, and the way to report a finding.

use super::problem::{Problem, Severity};
use super::vote::Vote;
use crate::driver::engine::Chip;
use crate::driver::error::RegisterId;
use crate::hw::decode::RnSam;
use crate::hw::mesh::{Mesh, Node};
use crate::hw::regs::{Reg, Register, Value};
use core::cell::{Cell, RefCell};
use core::fmt;

/// One problem, at the register that shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Finding {
    /// The node and the register.
    pub register: RegisterId,
    /// What is wrong.
    pub problem: Problem,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { register, problem } = self;
        writeln!(f, "{}: {register}: {problem}", problem.severity())?;
        write!(f, "  effect: {}\n  fix: {}", problem.effect(), problem.fix())
    }
}

/// What the check of the homes has learnt of the gateways. Each set has a bit for each logical ID.
#[derive(Clone, Copy, Default)]
pub(super) struct CxlGateways {
    /// The gateways to which some home sends its misses.
    pub used: u64,
    /// Those of them that have been flagged for a gap in their own map.
    pub flagged: u64,
}

/// The state of one audit. The decoders read through shared references, so whatever changes is in a
/// cell.
pub(super) struct Audit<'a, 'r> {
    pub chip: &'r Chip<'a>,
    pub mesh: Mesh<'a>,
    /// The caller can read the Secure registers.
    pub secure: bool,
    /// The vote among the RN-SAMs that are in use, once their maps have been checked. The winner
    /// has the *typical map*, which later checks take for that of every requester.
    pub maps: Cell<Vote>,
    pub cxl: Cell<CxlGateways>,
    report: RefCell<&'r mut dyn FnMut(Finding)>,
    worst: Cell<Option<Severity>>,
    findings: Cell<u32>,
}

impl<'a, 'r> Audit<'a, 'r> {
    pub fn new(chip: &'r Chip<'a>, secure: bool, report: &'r mut dyn FnMut(Finding)) -> Self {
        Self {
            chip,
            mesh: chip.mesh,
            secure,
            maps: Cell::new(Vote::NONE),
            cxl: Cell::default(),
            report: RefCell::new(report),
            worst: Cell::new(None),
            findings: Cell::new(0),
        }
    }

    /// The gravest severity so far.
    pub fn worst(&self) -> Option<Severity> {
        self.worst.get()
    }

    /// How many findings there have been.
    pub fn finding_count(&self) -> u32 {
        self.findings.get()
    }

    /// Passes the typical map and its RN-SAM to `look`, unless no RN-SAM is in use.
    pub fn with_typical_map(&self, look: impl FnOnce(Node, &RnSam)) {
        if let Some(node) = self.maps.get().winner() {
            look(node, &RnSam::new(&self.reader(node)).without_empty_slots());
        }
    }

    pub fn read<R: Register>(&self, node: Node, register: Reg<R>) -> Value<R> {
        self.chip.read(node, register)
    }

    /// Returns the function through which a decoder reads `node`. A decoder asks for one entry at a
    /// time, and a register holds several entries, so the function remembers the last register.
    pub fn reader(&self, node: Node) -> impl Fn(u16) -> u64 {
        // Nothing is remembered at first, since no register has the offset 1.
        let (chip, kept_offset, kept) = (self.chip, Cell::new(1), Cell::new(0));
        move |offset| {
            if kept_offset.replace(offset) != offset {
                kept.set(chip.reader(node)(offset));
            }
            kept.get()
        }
    }

    /// Reports `problem` at a register of `node`.
    pub fn flag<R: Register>(&self, node: Node, register: Reg<R>, problem: Problem) {
        self.flag_at(node, register.offset(), problem);
    }

    /// Reports `problem` at the register of `node` that has this offset.
    pub fn flag_at(&self, node: Node, offset: u16, problem: Problem) {
        self.findings.update(|count| count.wrapping_add(1));
        self.worst.set(self.worst.get().max(Some(problem.severity())));
        if let Ok(mut report) = self.report.try_borrow_mut() {
            report(Finding {
                register: RegisterId::new(node, offset, self.mesh.revision()),
                problem,
            });
        }
    }
}
