//! What the error records and the MPAM pages have logged. Nothing is cleared.

use super::{Audit, Problem};
use crate::driver::diagnostics::ras::{Gravity, Record, Space, keepers, record};
use crate::driver::tuning::mpam::ErrorCode;
use crate::hw::regs::mpam::mpam_esr;
use crate::hw::regs::ras::errstatus;

impl Audit<'_, '_> {
    pub(super) fn logged_errors(&self, secure: bool) {
        for space in Space::reachable(secure) {
            for node in keepers(self.mesh) {
                let Some((Record { fault, .. }, _)) =
                    Record::read(self.mesh, node, space, &self.reader(node))
                else {
                    continue;
                };
                let problem = match fault.gravity {
                    Gravity::Corrected => Problem::Corrected { fault },
                    Gravity::Deferred => Problem::Poisoned { fault },
                    Gravity::Uncorrected => Problem::Logged { fault },
                };
                self.flag(node, errstatus.at(record(space)), problem);
            }
            for page in space.pages(self.mesh) {
                let status = self.read(page, mpam_esr);
                if let Some(code) = ErrorCode::from_number(status.read(mpam_esr::errcode) as u8) {
                    let id = status.read(mpam_esr::partid_mon) as u16;
                    self.flag(page, mpam_esr, Problem::MpamLogged { code, id });
                }
            }
        }
    }
}
