//! The errors that the MPAM pages log.

use super::{Features, Space};
use crate::error::Error;
use crate::mesh::NodeId;
use crate::regs::mpam::{mpam_ecr, mpam_esr};
use crate::regs::root::{
    por_mpam_ns_err_int_status as ns_interrupts, por_mpam_s_err_int_status as s_interrupts,
};
use crate::{Bus, Cmn};

/// What an MPAM page found out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ErrorCode {
    /// The PARTID that was selected for configuration.
    SelectedPartid,
    /// The PARTID of a request.
    RequestPartid,
    /// The PARTID or group in a monitor's filter.
    MonitorFilter,
    /// The monitoring group of a request.
    RequestGroup,
    /// The monitor that was selected.
    SelectedMonitor,
    /// A code that the CMN-700's features give no cause for.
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

impl<B: Bus> Cmn<'_, B> {
    /// Returns and clears the error of the first home that has one, with its interrupt. Call it
    /// until it returns `None`.
    pub fn take_mpam_error(&mut self, space: Space) -> Result<Option<ErrorStatus>, Error> {
        let session = &mut self.session();
        Features::survey(session, space)?;
        for page in space.pages(session.mesh) {
            let status = session.read(page, mpam_esr);
            let Some(code) = ErrorCode::from_number(status.read(mpam_esr::errcode) as u8) else {
                continue;
            };
            session.command(page, mpam_esr, mpam_esr::errcode.val(0));
            let (root, word, bit) =
                (session.mesh.root(), page.logical_id() / 64, 1 << (page.logical_id() % 64));
            if session.read(page, mpam_ecr).is_set(mpam_ecr::inten)
                && word < s_interrupts.len(session.revision())
            {
                match space {
                    Space::Secure => session.command(
                        root,
                        s_interrupts.at(word),
                        s_interrupts::err_int_status.val(bit),
                    ),
                    Space::NonSecure => session.command(
                        root,
                        ns_interrupts.at(word),
                        ns_interrupts::err_int_status.val(bit),
                    ),
                }
            }
            return Ok(Some(ErrorStatus {
                home: page.id(),
                code,
                partid_or_monitor: status.read(mpam_esr::partid_mon) as u16,
                pmg: status.read(mpam_esr::pmg) as u8,
                overwritten: status.is_set(mpam_esr::ovrwr),
            }));
        }
        Ok(None)
    }
}
