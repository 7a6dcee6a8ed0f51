//! The monitors that watch Non-cacheable and Device exclusives at an HN-F or an HN-I.

use super::{LINE, Request, Source};
use alloc::vec::Vec;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Watch {
    processor: (Source, u8),
    address: u64,
    bytes: u8,
}

impl Watch {
    fn new(source: Source, request: &Request) -> Self {
        Self { processor: (source, request.lpid), address: request.address, bytes: request.bytes }
    }
}

/// A monitor is taken by an exclusive load, and is free again once its watch has ended.
#[derive(Clone)]
pub(super) struct Monitors {
    capacity: u16,
    armed: Vec<Watch>,
}

impl Monitors {
    pub const fn new(capacity: u16) -> Self {
        Self { capacity, armed: Vec::new() }
    }

    /// Starts a processor's watch in place of its last one, unless every monitor is taken.
    pub fn arm(&mut self, source: Source, request: &Request) -> bool {
        self.disarm(source, request);
        let free = self.armed.len() < self.capacity.into();
        if free {
            self.armed.push(Watch::new(source, request));
        }
        free
    }

    /// Ends a processor's watch, and says whether it stood, on just these bytes.
    pub fn disarm(&mut self, source: Source, request: &Request) -> bool {
        let watch = Watch::new(source, request);
        let place = self.armed.iter().position(|armed| armed.processor == watch.processor);
        place.is_some_and(|place| self.armed.swap_remove(place) == watch)
    }

    /// A write ends the other processors' watches on its whole line.
    pub fn written(&mut self, source: Source, request: &Request) {
        self.armed.retain(|armed| {
            armed.address / LINE != request.line() || armed.processor == (source, request.lpid)
        });
    }
}
