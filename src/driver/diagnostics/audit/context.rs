//! What every part of the audit works with: the mesh, and the way to report a finding.

use super::problem::{Problem, Severity};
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

/// The mesh under audit. The decoders read through shared references, hence the cells.
pub(super) struct Audit<'a, 'r> {
    pub chip: &'r Chip<'a>,
    pub mesh: Mesh<'a>,
    /// The Secure registers show their values.
    pub secure: bool,
    /// The RN-SAM whose map stands for all those in use, once they have been compared.
    pub typical_sam: Cell<Option<Node>>,
    report: RefCell<&'r mut dyn FnMut(Finding)>,
    worst: Cell<Option<Severity>>,
}

impl<'a, 'r> Audit<'a, 'r> {
    pub fn new(chip: &'r Chip<'a>, secure: bool, report: &'r mut dyn FnMut(Finding)) -> Self {
        Self {
            chip,
            mesh: chip.mesh,
            secure,
            typical_sam: Cell::new(None),
            report: RefCell::new(report),
            worst: Cell::new(None),
        }
    }

    /// The gravest severity so far.
    pub fn worst(&self) -> Option<Severity> {
        self.worst.get()
    }

    /// Whether the layout of the homes' maps is established, as it is wherever they can be programmed.
    pub fn knows_homes(&self) -> bool {
        self.chip.features().bring_up
    }

    /// Shows the typical map to `look`, if any map is in use.
    pub fn with_typical_map(&self, look: impl FnOnce(Node, &RnSam)) {
        if let Some(node) = self.typical_sam.get() {
            look(node, &RnSam::new(&self.reader(node)));
        }
    }

    pub fn read<R: Register>(&self, node: Node, register: Reg<R>) -> Value<R> {
        self.chip.read(node, register)
    }

    /// What a decoder needs to read `node`.
    pub fn reader(&self, node: Node) -> impl Fn(u16) -> u64 {
        self.chip.reader(node)
    }

    pub fn flag<R: Register>(&self, node: Node, register: Reg<R>, problem: Problem) {
        self.flag_at(node, register.offset(), problem);
    }

    pub fn flag_at(&self, node: Node, offset: u16, problem: Problem) {
        self.worst.set(self.worst.get().max(Some(problem.severity())));
        if let Ok(mut report) = self.report.try_borrow_mut() {
            report(Finding {
                register: RegisterId::new(node, offset, self.mesh.revision()),
                problem,
            });
        }
    }
}
