//! How a home judges its memory from the CBusy of its responses, and holds requests back.

use super::FlightId;
use crate::driver::tuning::cbusy::{STATIC_LIMITS, THRESHOLDS};
use crate::hw::mesh::Node;
use crate::hw::regs::Revision;
use crate::hw::regs::hnf::{
    por_hnf_cbusy_resp_ctl as resp_ctl, por_hnf_cbusy_sn_ctl as sn_ctl, por_hnf_cfg_ctl as cfg_ctl,
};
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
    depth: u16,
    window: u16,
    thresholds: [u16; 3],
    /// The responses of this window: all, and by level.
    responses: u16,
    seen: [u16; 4],
    /// Memory's level, as of the last whole window.
    pub level: u8,
    pub limit: u16,
    outstanding: u16,
    held: VecDeque<FlightId>,
}

impl Throttle {
    /// Only a coherent home ever sends a request through it.
    pub fn new(chip: &Model, home: Node, depth: u16, floor: u16) -> Self {
        let (control, judgement) = (chip.peek(home, resp_ctl), chip.peek(home, sn_ctl));
        let mode = if !chip.peek(home, cfg_ctl).is_set(cfg_ctl::adv_cbusy_mode_en)
            || control.is_set(resp_ctl::cbusy_sn_req_throttle_dis)
        {
            Mode::Off
        } else if control.is_set(resp_ctl::cbusy_sn_static_ot_mode_en) {
            let [one, two, three] = match chip.revision() {
                Revision::R3 => STATIC_LIMITS.map(|field| control.read(field) as u16),
                _ => [depth * 3 / 4, depth / 2, depth / 4],
            };
            Mode::Static([depth, one, two, three].map(|limit| limit.max(1)))
        } else {
            let step = control.read(resp_ctl::cbusy_sn_dynamic_ot_count) as u16;
            Mode::Dynamic { step, floor: floor.min(depth) }
        };
        Self {
            mode,
            depth,
            window: judgement.read(sn_ctl::cbusy_txn_cnt) as u16,
            thresholds: THRESHOLDS.map(|field| judgement.read(field) as u16),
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
