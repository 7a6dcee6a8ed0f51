//! How a home judges its memory from the CBusy of its responses, and holds requests back.

use super::FlightId;
use crate::hw::decode::cbusy::{self, HomeCBusy};
use crate::hw::mesh::Node;
use crate::model::Model;
use alloc::collections::VecDeque;

#[derive(Clone, Copy)]
enum Mode {
    Off,
    /// The limits for levels 0 to 3.
    Static([u16; 4]),
    Dynamic {
        step: u16,
        floor: u16,
    },
}

/// The state for one kind of request: reads, or all others.
pub(super) struct Throttle {
    mode: Mode,
    /// The entries in the home's queue, which are the highest limit.
    depth: u16,
    /// How many responses are judged together.
    window: u16,
    /// Memory is at level 1, 2 or 3 if more than this many of a window's responses were.
    thresholds: [u16; 3],
    /// The responses of this window: all, and by level.
    responses: u16,
    seen: [u16; 4],
    /// Memory's level, as of the last whole window.
    pub level: u8,
    /// How many requests may be outstanding at memory.
    pub limit: u16,
    outstanding: u16,
    held: VecDeque<FlightId>,
}

impl Throttle {
    /// The throttle that `home`'s registers describe. An I/O home or a gateway never uses its own.
    pub fn new(chip: &Model, home: Node, depth: u16, floor: u16) -> Self {
        let settings = HomeCBusy::decode(chip.revision(), &chip.reader(home));
        let mode = match settings.throttle {
            cbusy::Throttle::Off => Mode::Off,
            cbusy::Throttle::Static { limits } => {
                let quarters = [depth * 3 / 4, depth / 2, depth / 4];
                let [one, two, three] = limits.map_or(quarters, |limits| limits.map(u16::from));
                Mode::Static([depth, one, two, three].map(|limit| limit.max(1)))
            }
            cbusy::Throttle::Dynamic { step } => {
                Mode::Dynamic { step: step.unwrap_or(0).into(), floor: floor.min(depth) }
            }
        };
        Self {
            mode,
            depth,
            window: settings.window,
            thresholds: settings.thresholds,
            responses: 0,
            seen: [0; 4],
            level: 0,
            limit: depth,
            outstanding: 0,
            held: VecDeque::new(),
        }
    }

    /// Lets `flight` go to memory, or holds it for [`release`](Self::release).
    pub fn admit(&mut self, flight: FlightId) -> bool {
        let room = self.outstanding < self.limit;
        match room {
            true => self.outstanding += 1,
            false => self.held.push_back(flight),
        }
        room
    }

    pub fn at_floor(&self) -> bool {
        matches!(self.mode, Mode::Dynamic { floor, .. } if self.limit == floor)
    }

    /// A held request that may go now.
    pub fn release(&mut self) -> Option<FlightId> {
        let room = self.outstanding < self.limit;
        self.held.pop_front_if(|_| room).inspect(|_| self.outstanding += 1)
    }

    /// Takes in a response from memory.
    pub fn answered(&mut self, level: u8) {
        self.outstanding -= 1;
        self.seen[usize::from(level)] += 1;
        self.responses += 1;
        if self.responses < self.window {
            return;
        }
        self.responses = 0;
        let seen = core::mem::take(&mut self.seen);
        let level = (1..=3).rfind(|&level| seen[level] > self.thresholds[level - 1]).unwrap_or(0);
        self.level = level as u8;
        self.limit = match (self.mode, level) {
            (Mode::Static(limits), _) => limits[level],
            (Mode::Dynamic { step, floor }, 3) => self.limit.saturating_sub(step).max(floor),
            (Mode::Dynamic { step, .. }, 0 | 1) => (self.limit + step).min(self.depth),
            _ => self.limit,
        };
    }
}
