//! Settings that have a value for each of levels 1, 2 and 3.

use crate::driver::engine::{Chip, named};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::cbusy::{HasLimits, Limits};
use crate::hw::mesh::Node;
use crate::hw::regs::{Field, FieldValue, Register};
use crate::hw::rules::{LevelFault, QueueDepth};

pub fn queue_depth(chip: &Chip, node: Node) -> QueueDepth {
    QueueDepth::of(node.kind(), chip.revision(), &chip.reader(node))
}

/// Turns the fault that a rule has found in `setting` of `node` into the driver's error.
pub fn refuse_fault(
    node: Node,
    setting: Setting,
    verdict: Result<(), LevelFault>,
) -> Result<(), Error> {
    verdict.map_err(|fault| match fault {
        LevelFault::NotRising(values) => Error::NotRising { setting, values },
        LevelFault::NotFalling(values) => Error::NotFalling { setting, values },
        LevelFault::OutOfRange { value, min, max } => Error::OutOfRange {
            node: node.id(),
            setting,
            value: value.into(),
            min,
            max: max.into(),
        },
    })
}

/// Gives the fields for levels 1, 2 and 3 their values.
pub fn per_level<R: Register, T: Into<u64>>(
    [f1, f2, f3]: [Field<R>; 3],
    [v1, v2, v3]: [T; 3],
) -> FieldValue<R> {
    f1.val(v1.into()) + f2.val(v2.into()) + f3.val(v3.into())
}

/// The fields for `limits`, if they are named.
pub fn limit_fields<R: HasLimits>(limits: Option<Limits>) -> FieldValue<R> {
    named(limits, |Limits(values)| per_level(R::LIMITS, values))
}
