//! What makes a node's CBusy settings sound.

use crate::hw::decode::capacity::queue_depth;
use crate::hw::decode::cbusy::Limits;
use crate::hw::mesh::NodeKind;
use crate::hw::regs::Revision;

/// What is wrong with the limits for levels 1, 2 and 3.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LevelFault {
    /// A limit is below the one before it.
    NotRising([u8; 3]),
    /// A limit is not below the one before it.
    NotFalling([u8; 3]),
    /// A limit does not suit the depth of the queue.
    OutOfRange { value: u8, min: u16, max: u16 },
}

/// The depth of the queue that a node's limits apply to.
#[derive(Clone, Copy)]
pub struct QueueDepth(pub u16);

impl QueueDepth {
    /// Reads the depth from a node. If the node reports none, any limit is allowed.
    pub fn of(kind: NodeKind, revision: Revision, read: &dyn Fn(u16) -> u64) -> Self {
        Self(queue_depth(kind, revision, read).filter(|&depth| depth != 0).unwrap_or(u16::MAX))
    }

    /// Checks the numbers of queue entries at which a node reports each level. They must not fall
    /// from one level to the next, nor exceed the depth.
    pub fn check_limits(
        self,
        Limits(values @ [low, medium, high]): Limits,
    ) -> Result<(), LevelFault> {
        if low > medium || medium > high {
            return Err(LevelFault::NotRising(values));
        }
        within(high, 0, self.0)
    }

    /// Checks how many requests static throttling allows at each level. The numbers must fall from
    /// one level to the next, and start at no more than the depth less 2.
    pub fn check_static_limits(
        self,
        values @ [first, second, third]: [u8; 3],
    ) -> Result<(), LevelFault> {
        if first <= second || second <= third {
            return Err(LevelFault::NotFalling(values));
        }
        // A limit of zero would stop all requests, and with them the responses that could lift it.
        [first, third].into_iter().try_for_each(|value| within(value, 1, self.0.saturating_sub(2)))
    }
}

fn within(value: u8, min: u16, max: u16) -> Result<(), LevelFault> {
    (min..=max).contains(&value.into()).then_some(()).ok_or(LevelFault::OutOfRange {
        value,
        min,
        max,
    })
}
