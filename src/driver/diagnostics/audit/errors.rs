//! What the error records and the MPAM pages have logged. Nothing is cleared.

use super::{Audit, Problem};
use crate::driver::diagnostics::ras::{Gravity, Record, Space, nodes_with_records, record_index};
use crate::driver::tuning::mpam::ErrorStatus;
use crate::hw::regs::mpam::mpam_esr;
use crate::hw::regs::ras::errstatus;

impl Audit<'_, '_> {
    pub(super) fn flag_logged_errors(&self) {
        for space in Space::reachable(self.secure) {
            for node in nodes_with_records(self.mesh) {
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
                self.flag(node, errstatus.at(record_index(space)), problem);
            }
            for page in space.pages(self.mesh) {
                if let Some(ErrorStatus { code, partid_or_monitor: id, .. }) =
                    ErrorStatus::read(self.chip, page)
                {
                    self.flag(page, mpam_esr, Problem::MpamLogged { code, id });
                }
            }
        }
    }
}
