//! The model behind the mesh's address window, shared by all cores.

use std::ops::Range;
use std::time::Instant;

use cmn700::mesh::Node;
use cmn700::model::{Access, Model, View};

use super::links::Links;
use super::{Journal, Unplaced};
use crate::wire::event::{Event, Transfer};
use crate::wire::mesh;
use crate::wire::setup::{Item, Setup};

/// The mesh's clock is 2 GHz.
const CYCLES_PER_NANOSECOND: u64 = 2;

pub struct Window {
    pub addresses: Range<u64>,
    model: Model,
    links: Option<Links>,
    /// Each access is sent at once, for `--trace`.
    trace: bool,
    /// While the mesh counts: when its clock was last brought up to date.
    clock: Option<Instant>,
}

impl Window {
    pub fn new(setup: &Setup) -> Option<Self> {
        let &[start, end, ref mesh @ ..] = setup.get(Item::Window)? else { return None };
        let (mut model, links) = (mesh::unpack(mesh), Links::new(setup));
        if links.is_some() {
            model.expect_far_ends();
        }
        let trace = setup.has(Item::Trace);
        Some(Self { addresses: start..end, model, links, trace, clock: None })
    }

    /// Writes `stored` to `address`, or reads from it. `hold` gets the access and its findings,
    /// which have to wait until the instruction is known.
    pub fn access(
        &mut self,
        journal: &mut Journal,
        address: u64,
        bytes: u8,
        view: View,
        stored: Option<u64>,
        mut hold: impl FnMut(Unplaced),
    ) -> u64 {
        let (model, offset) = (&mut self.model, (address - self.addresses.start) as u32);
        if let Some(links) = &mut self.links {
            if stored.is_none() && model.awaits_far_end(offset) {
                links.take_turns();
            }
            links.receive(model, journal);
        }
        let now = model.is_counting().then(Instant::now);
        if let Some((then, now)) = self.clock.zip(now) {
            let cycles = (now - then).as_nanos() as u64 * CYCLES_PER_NANOSECOND;
            model.advance_clock(cycles);
            journal.record(&Event::Clock(cycles));
        }

        let access = Access { offset, bytes, view, pc: None };
        let value = stored.inspect(|&value| model.write(access, value));
        let value = value.unwrap_or_else(|| model.read(access));
        journal.record_access(Transfer { write: stored.is_some(), view, offset, bytes, value });

        self.clock = model.is_counting().then(|| now.unwrap_or_else(Instant::now));
        if let Some(links) = &self.links {
            links.publish(model);
        }
        if self.trace {
            journal.flush();
        }
        hold(Unplaced::Access { offset });
        if !model.report().findings().is_empty() {
            model.take_report().findings().iter().for_each(|&it| hold(Unplaced::Finding(it)));
        }
        value
    }

    /// A read that the model does not notice.
    pub fn peek(&self, address: u64, bytes: u8) -> u64 {
        let offset = (address - self.addresses.start) as u32;
        let read = |node| self.model.reader(node)((offset % Node::SPAN) as u16 & !7);
        let value = self.model.describe(offset).node.map_or(0, read) >> (offset % 8 * 8);
        value & u64::MAX >> (64 - 8 * bytes)
    }
}
