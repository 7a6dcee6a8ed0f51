//! Refusing ranges that a table cannot hold exactly. Nothing is ever rounded.

use crate::driver::engine::Chip;
use crate::driver::error::{Error, Setting};
use crate::hw::decode::Format;
use crate::hw::mesh::Node;
use crate::hw::rules::Ranges;

/// Fails with the first of `ranges` that does not fit a table of `node` in this `format`.
pub fn check_fit(
    chip: &Chip,
    node: Node,
    format: Format,
    ranges: &dyn Ranges,
    setting: Setting,
) -> Result<(), Error> {
    // An empty table needs no read of the address width.
    let bits = if ranges.slots() == 0 { 0 } else { chip.address_bits() };
    for index in 0..ranges.slots() {
        if let Some(range) = ranges.get(index)
            && let Err(problem) = format.fit(range, bits)
        {
            return Err(Error::BadRange { node: node.id(), setting, range, problem });
        }
    }
    Ok(())
}
