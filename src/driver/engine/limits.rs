//! Refusing a number that the hardware cannot take.

use crate::driver::error::{Error, Setting};
use crate::hw::mesh::Node;

/// Fails unless `value` lies from `min` to `max`.
pub fn check_range(
    node: Node,
    setting: Setting,
    value: u32,
    min: u16,
    max: u32,
) -> Result<(), Error> {
    match (min.into()..=max).contains(&value) {
        true => Ok(()),
        false => Err(Error::OutOfRange { node: node.id(), setting, value, min, max }),
    }
}

/// Fails if `value` is above `max`.
pub fn at_most(node: Node, setting: Setting, value: u32, max: u32) -> Result<(), Error> {
    check_range(node, setting, value, 0, max)
}

/// Fails unless `value` is one of `allowed`.
pub fn one_of(setting: Setting, value: u16, allowed: &'static [u16]) -> Result<(), Error> {
    if allowed.contains(&value) {
        Ok(())
    } else {
        Err(Error::NotAllowed { setting, value, allowed })
    }
}

/// Fails unless `built` is true, which says that `node` has the hardware that `setting` needs.
pub fn require_built(node: Node, setting: Setting, built: bool) -> Result<(), Error> {
    if built { Ok(()) } else { Err(Error::NotBuilt { node: node.id(), setting }) }
}
