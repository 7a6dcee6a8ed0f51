//! Non-hashed ranges win over hashed ones, so they may make holes in DRAM but not take all of it.

use super::fit::overlap;
use super::non_hashed::MOST_RANGES;
use super::rnsam::{Sam, first_sam};
use super::{AddressMap, hashed, non_hashed};
use crate::driver::error::Error;
use crate::driver::old::{Checked, Plan, Session};

/// Refuses a hashed range that lies wholly under one I/O or remote range. Each sort comes from
/// `map` or `plan` if it is named there, and otherwise from the registers.
pub(crate) fn check(map: &AddressMap, session: &mut Session, plan: &Plan) -> Checked {
    let first = first_sam(session)?;
    let first = &Sam::open(session, first);
    for index in 0..hashed::ranges_after(map, first) {
        let Some(dram) = &hashed::range_after(map, session, first, index) else { continue };
        // The I/O and the remote ranges take turns.
        for n in 0..2 * MOST_RANGES {
            if let Some(hole) = &non_hashed::range_after(session, plan, first, n % 2 == 1, n / 2)
                && dram.size != 0
                && overlap(hole, dram) == dram.size
            {
                return session.refuse(Error::DramHidden { dram: dram.base, under: hole.base });
            }
        }
    }
    Ok(())
}
