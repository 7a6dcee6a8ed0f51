//! Finds what is wrong with a configured mesh, whoever configured it.
//!
//! ```
//! # use cmn700::{Bus, Cmn};
//! use cmn700::audit::Severity;
//!
//! # fn example(cmn: &mut Cmn<impl Bus>) {
//! let worst = cmn.audit(&mut |finding| println!("{finding}"));
//! assert!(worst < Some(Severity::Error));
//! # }
//! ```

mod dvm;
mod errors;
mod gateways;
mod homes;
mod ids;
mod maps;
mod problem;
mod table;
mod targets;
mod tuning;

pub use problem::{Problem, Severity};

use crate::driver::error::RegisterId;
use crate::driver::old::{Cmn, Session};
use crate::hw::bus::Bus;
use crate::hw::decode::RnSam;
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::dn::por_dn_aux_ctl;
use crate::hw::regs::hnf::por_hnf_cbusy_limit_ctl;
use crate::hw::regs::node::node_info;
use crate::hw::regs::rnsam::{rnsam_hash_addr_mask_reg, rnsam_status};
use crate::hw::regs::root::por_cfgm_secure_access;
use crate::hw::regs::{Reg, Register, Revision, Value};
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

impl<B: Bus> Cmn<'_, B> {
    /// Passes each finding to `report`, and returns the gravest severity among them.
    ///
    /// It changes nothing. Its only writes are to a home's MPAM selectors, which it puts back.
    pub fn audit(&mut self, report: &mut dyn FnMut(Finding)) -> Option<Severity> {
        let (secure, mesh) = (self.sees_secure_registers(), self.mesh());
        let session = &mut self.session();
        let audit = Audit {
            mesh,
            session: RefCell::new(session),
            report: RefCell::new(report),
            worst: Cell::new(None),
        };
        if secure {
            audit.configuration();
        } else {
            audit.flag(mesh.root(), por_cfgm_secure_access, Problem::Hidden);
        }
        audit.monitors(secure);
        audit.logged_errors(secure);
        audit.worst.get()
    }

    /// Whether Secure registers show their values: to this caller, or in the dump behind the bus.
    /// A denied read is zero, and these registers are never all zero. It writes nothing.
    #[inline(never)]
    pub fn sees_secure_registers(&mut self) -> bool {
        let session = &mut self.session();
        let (mesh, has_maps) = (session.mesh, rnsam_status.exists_in(session.revision()));
        let probes = [
            (mesh.homes().next(), por_hnf_cbusy_limit_ctl.offset()),
            (mesh.all(NodeKind::RnSam).find(|_| has_maps), rnsam_hash_addr_mask_reg.offset()),
            (mesh.all(NodeKind::Dn).next(), por_dn_aux_ctl.offset()),
        ];
        probes
            .into_iter()
            .any(|(node, offset)| node.is_some_and(|node| session.read_vector(node, offset) != 0))
    }
}

/// The mesh under audit. The decoders read through shared references, hence the cells.
struct Audit<'a, 'r> {
    mesh: Mesh<'a>,
    session: RefCell<&'r mut Session<'a>>,
    report: RefCell<&'r mut dyn FnMut(Finding)>,
    worst: Cell<Option<Severity>>,
}

impl<'a> Audit<'a, '_> {
    /// Each part is kept out of line, so that their stack frames do not add up.
    fn configuration(&self) {
        if self.mesh.revision() == Revision::R0 {
            self.flag(self.mesh.root(), node_info, Problem::UnknownLayout);
        } else if let Some(typical) = self.requester_maps() {
            self.beyond_the_map(typical);
            self.ids();
        }
        self.mesh
            .all(NodeKind::External)
            .for_each(|node| self.flag(node, node_info, Problem::External));
        self.dvm();
        self.tuning();
    }

    /// The homes and the gateways that the map in `sam` leads to.
    #[inline(never)]
    fn beyond_the_map(&self, sam: Node) {
        let read = self.reader(sam);
        let map = &RnSam::new(&read);
        self.hashed_homes(map);
        self.mesh.all(NodeKind::CcgRa).for_each(|agent| self.gateway(agent, map));
    }

    /// No caller holds the session while it asks for it again.
    fn with_session<T: Default>(&self, action: impl FnOnce(&mut Session<'a>) -> T) -> T {
        self.session.try_borrow_mut().map(|mut session| action(&mut session)).unwrap_or_default()
    }

    fn read<R: Register>(&self, node: Node, register: Reg<R>) -> Value<R> {
        Value::new(self.with_session(|session| session.read(node, register).get()))
    }

    /// What a decoder needs to read `node`.
    fn reader(&self, node: Node) -> impl Fn(u16) -> u64 {
        move |offset| self.with_session(|session| session.read_vector(node, offset))
    }

    fn flag<R: Register>(&self, node: Node, register: Reg<R>, problem: Problem) {
        self.flag_at(node, register.offset(), problem);
    }

    fn flag_at(&self, node: Node, offset: u16, problem: Problem) {
        self.worst.set(self.worst.get().max(Some(problem.severity())));
        if let Ok(mut report) = self.report.try_borrow_mut() {
            report(Finding {
                register: RegisterId::new(node, offset, self.mesh.revision()),
                problem,
            });
        }
    }
}

/// Of `nodes`, one whose `key` is that of the majority, if there is a majority. The odd ones out
/// are then blamed, whichever comes first.
fn typical(nodes: &mut dyn Iterator<Item = Node>, key: &dyn Fn(Node) -> u64) -> Option<Node> {
    let (mut leader, mut lead) = (None, 0_u32);
    for node in nodes {
        match (key(node), &leader) {
            (key, Some((held, _))) if key == *held => lead += 1,
            (key, _) if lead == 0 => (leader, lead) = (Some((key, node)), 1),
            _ => lead -= 1,
        }
    }
    leader.map(|(_, node)| node)
}

/// Mixes `words` into one that differs wherever they do, all but certainly.
fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(1, |digest: u64, word| {
        (digest ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}
