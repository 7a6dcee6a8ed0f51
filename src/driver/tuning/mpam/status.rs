//! The errors that the MPAM pages log.

use super::{Features, Space};
use crate::driver::engine::{Chip, Cmn, Sink};
use crate::driver::error::Error;
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::mpam::mpam_esr;
use crate::hw::regs::root::{por_mpam_ns_err_int_status, por_mpam_s_err_int_status};
use crate::hw::regs::{FieldValue, RegArray, Writable};
use core::fmt;

/// What an MPAM page found out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ErrorCode {
    /// The PARTID that was selected for configuration.
    #[error("the selected PARTID was out of range")]
    SelectedPartid,
    /// The PARTID of a request.
    #[error("a request's PARTID was out of range")]
    RequestPartid,
    /// The PARTID or group in a monitor's filter.
    #[error("a monitor's PARTID or group was out of range")]
    MonitorFilter,
    /// The monitoring group of a request.
    #[error("a request's monitoring group was out of range")]
    RequestGroup,
    /// The monitor that was selected.
    #[error("the selected monitor was out of range")]
    SelectedMonitor,
    /// A code that the CMN-700's features give no cause for.
    #[error("the error had code {0}")]
    Other(u8),
}

impl ErrorCode {
    const KNOWN: [Self; 5] = [
        Self::SelectedPartid,
        Self::RequestPartid,
        Self::MonitorFilter,
        Self::RequestGroup,
        Self::SelectedMonitor,
    ];

    /// The code's value in `mpam_esr`.
    pub const fn number(self) -> u8 {
        match self {
            Self::SelectedPartid => 1,
            Self::RequestPartid => 2,
            Self::MonitorFilter => 3,
            Self::RequestGroup => 4,
            Self::SelectedMonitor => 5,
            Self::Other(number) => number,
        }
    }

    /// The code that `mpam_esr` holds as `number`, unless that is 0.
    #[doc(hidden)]
    pub fn from_number(number: u8) -> Option<Self> {
        (number != 0).then(|| {
            Self::KNOWN
                .into_iter()
                .find(|code| code.number() == number)
                .unwrap_or(Self::Other(number))
        })
    }
}

/// The latest error that one home logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ErrorStatus {
    /// The home.
    pub home: NodeId,
    /// What was wrong.
    pub code: ErrorCode,
    /// The PARTID, or for [`ErrorCode::SelectedMonitor`] the monitor.
    pub partid_or_monitor: u16,
    /// The monitoring group.
    pub pmg: u8,
    /// An earlier error was lost.
    pub overwritten: bool,
}

impl ErrorStatus {
    /// Returns the error that an MPAM page holds, if it holds one.
    pub(crate) fn read(chip: &Chip, page: Node) -> Option<Self> {
        let status = chip.read(page, mpam_esr);
        Some(Self {
            home: page.id(),
            code: ErrorCode::from_number(status.read(mpam_esr::errcode) as u8)?,
            partid_or_monitor: status.read(mpam_esr::partid_mon) as u16,
            pmg: status.read(mpam_esr::pmg) as u8,
            overwritten: status.is_set(mpam_esr::ovrwr),
        })
    }
}

impl fmt::Display for ErrorStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { home, code, partid_or_monitor, pmg, overwritten } = self;
        let more = if *overwritten { " (and more)" } else { "" };
        write!(f, "home {home}: {code}: number {partid_or_monitor}, group {pmg}{more}")
    }
}

/// Clears the root's MPAM interrupt status. Arm does not say which bit belongs to which home, so
/// this clears every bit that is set.
fn clear_interrupts<R: Writable>(chip: &Chip, sink: &dyn Sink, status: RegArray<R>) {
    let root = chip.mesh.root();
    for word in (0..status.len(chip.revision())).map(|word| status.at(word)) {
        let raised = chip.read(root, word).get();
        if raised != 0 {
            sink.command(root, word, FieldValue::new(u64::MAX, 0, raised));
        }
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// Returns and clears the error of the first home that has one. It clears the interrupt for
    /// all homes, so call it until it returns `None`.
    pub fn take_mpam_error(&mut self, space: Space) -> Result<Option<ErrorStatus>, Error> {
        let chip = &self.chip();
        Features::read_agreed(chip, space)?;
        // The interrupt is cleared before the search, so that an error which arrives during the
        // search raises it again.
        chip.write(|sink| {
            match space {
                Space::Secure => clear_interrupts(chip, sink, por_mpam_s_err_int_status),
                Space::NonSecure => clear_interrupts(chip, sink, por_mpam_ns_err_int_status),
            }
            sink.barrier();
        })?;
        for page in space.pages(chip.mesh) {
            if let Some(status) = ErrorStatus::read(chip, page) {
                chip.write(|sink| sink.command(page, mpam_esr, FieldValue::none()))?;
                return Ok(Some(status));
            }
        }
        Ok(None)
    }
}
