//! The error records: turning them on, and reading and clearing what they log.
//!
//! Crosspoints, homes, memory bridges and gateways each have a Secure and a Non-secure record.
//! After reset none logs anything.
//!
//! ```
//! # use cmn700::{Bus, Cmn, Error};
//! use cmn700::ras::{Reporting, Space};
//!
//! # fn example(cmn: &mut Cmn<impl Bus>) -> Result<(), Error> {
//! cmn.set_error_reporting(Space::NonSecure, Reporting::Log)?;
//! while let Some(record) = cmn.take_error(Space::NonSecure)? {
//!     println!("{record}");
//! }
//! # Ok(()) }
//! ```

mod fault;

pub use crate::driver::tuning::mpam::Space;
pub use fault::{Cause, Fault, Gravity};
pub(crate) use fault::{Misc, record_index};

use crate::driver::engine::{Chip, Cmn};
use crate::driver::error::{Error, RegisterId};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::hw::regs::FieldValue;
use crate::hw::regs::ras::{erraddr, errctlr, errfr, errstatus};
use core::fmt;

/// What the records do with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Reporting {
    /// An error is not logged. This is the state after reset.
    Off,
    /// An error is logged.
    Log,
    /// An error is logged, and raises an interrupt unless it was corrected.
    Interrupt,
    /// An error is logged, and raises an interrupt even if it was corrected.
    InterruptAlways,
}

/// What one record holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Record {
    /// The node that logged it.
    pub node: Node,
    /// The error. Of several, the record keeps the first of the gravest kind.
    pub fault: Fault,
    /// In a gateway's record, the agent ID of the requester or of the snoop's target.
    pub agent: Option<u16>,
    /// More errors of the same gravity followed, and were lost.
    pub overflowed: bool,
    /// The miscellaneous register, if it is valid. It has the fields that `fault` leaves out.
    pub misc: Option<u64>,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = if self.overflowed { " (and more)" } else { "" };
        write!(f, "{}: {}", self.node, self.fault)?;
        self.agent.map_or(Ok(()), |agent| write!(f, ", with agent {agent}"))?;
        f.write_str(more)
    }
}

impl Record {
    /// Returns the record of `node` and the value of its status register, if it holds an error.
    /// `read` returns the node's register at an offset.
    pub(crate) fn read(
        mesh: Mesh,
        node: Node,
        space: Space,
        read: &dyn Fn(u16) -> u64,
    ) -> Option<(Self, u64)> {
        let status = read(errstatus.at(record_index(space)).offset());
        let gravity = Gravity::worst(status).filter(|_| errstatus::V.is_set(status))?;
        let address = errstatus::AV.is_set(status) && node.kind() != NodeKind::Xp;
        let address =
            address.then(|| erraddr::ADDR.read(read(erraddr.at(record_index(space)).offset())));
        let layout =
            Misc::of(node.kind(), space, mesh.revision()).filter(|_| errstatus::MV.is_set(status));
        let misc = layout.map(|layout| (read(layout.offset), layout));
        let source = misc.as_ref().and_then(|(misc, it)| Some(it.source?.read(*misc) as u16));
        let agent = source
            .filter(|_| matches!(node.kind(), NodeKind::CcgLa | NodeKind::CcgHa | NodeKind::CxHa));
        let fault = Fault {
            space,
            gravity,
            address,
            cause: (misc.as_ref()).and_then(|(misc, it)| {
                Some(Cause::decode(node.kind(), it.cause?.read(*misc) as u8))
            }),
            requester: source.filter(|_| agent.is_none()).map(NodeId),
        };
        let overflowed = errstatus::OF.is_set(status);
        Some((Self { node, fault, agent, overflowed, misc: misc.map(|(misc, _)| misc) }, status))
    }
}

/// The working nodes that have records.
pub(crate) fn nodes_with_records(mesh: Mesh<'_>) -> impl Iterator<Item = Node> {
    let keeps = move |node: &Node| node.kind().block().has_records(mesh.revision());
    mesh.nodes().iter().copied().filter(keeps).filter(|node| !node.is_harvested())
}

/// Fails unless the caller reaches the record of `space` in every node, since each node can open
/// its Secure record separately. A record's feature register reads zero only if access is denied.
fn require_access(chip: &Chip, space: Space) -> Result<(), Error> {
    let features = errfr.at(record_index(space));
    match nodes_with_records(chip.mesh).find(|&node| chip.read(node, features).get() == 0) {
        Some(node) => {
            Err(Error::AccessDenied(RegisterId::new(node, features.offset(), chip.revision())))
        }
        None => Ok(()),
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// Sets what every record of one security state does with an error.
    pub fn set_error_reporting(&mut self, space: Space, reporting: Reporting) -> Result<(), Error> {
        let chip = &self.chip();
        require_access(chip, space)?;
        let from = |level| u64::from(reporting >= level);
        let fields = errctlr::ED.val(from(Reporting::Log))
            + errctlr::UI.val(from(Reporting::Interrupt))
            + errctlr::FI.val(from(Reporting::Interrupt));
        chip.write(|sink| {
            for node in nodes_with_records(chip.mesh) {
                // Only the nodes with a cache correct errors.
                let corrects = node.kind().is_home() || node.kind() == NodeKind::Mtsx;
                let corrected = if corrects { from(Reporting::InterruptAlways) } else { 0 };
                sink.set(
                    node,
                    errctlr.at(record_index(space)),
                    fields + errctlr::CFI.val(corrected),
                );
            }
        })
    }

    /// Returns and clears the first record of this security state that holds an error. Call it
    /// until it returns `None`.
    pub fn take_error(&mut self, space: Space) -> Result<Option<Record>, Error> {
        let chip = &self.chip();
        let mesh = chip.mesh;
        for node in nodes_with_records(mesh) {
            let found = Record::read(mesh, node, space, &chip.reader(node));
            if let Some((found, status)) = found {
                // Only what was seen is cleared, so an error that arrived since stays for the next call.
                let seen = FieldValue::new(u64::MAX, 0, status);
                chip.write(|sink| sink.command(node, errstatus.at(record_index(space)), seen))?;
                return Ok(Some(found));
            }
        }
        // A record that the caller cannot reach looks empty, which must not pass for no error.
        require_access(chip, space).map(|()| None)
    }
}
