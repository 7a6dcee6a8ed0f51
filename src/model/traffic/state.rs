//! What a chip keeps for its traffic. It takes no room until a request arrives.

use super::home::Home;
use super::memory::Memory;
use crate::hw::mesh::NodeId;
use crate::model::Model;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// Exact counts since the model was built, of the requests that this chip's nodes have served.
/// Some have no event in the PMU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Requests that were carried out, failed exclusive stores included.
    pub transactions: u64,
    /// Requests that were answered with an error.
    pub errors: u64,
    /// Atomics among the transactions.
    pub atomics: u64,
    /// Atomics that waited for one of their RN-I's or RN-D's buffers, in a simulation.
    pub atomic_buffer_stalls: u64,
    /// Exclusive loads and stores among the transactions.
    pub exclusives: u64,
    /// Exclusive stores that failed.
    pub exclusive_failures: u64,
    /// Exclusive loads that found every monitor taken.
    pub monitor_overflows: u64,
    /// Snoops that homes sent.
    pub snoops: u64,
}

#[derive(Clone, Default)]
pub(in crate::model) struct State {
    /// By node ID.
    homes: Vec<Option<Box<Home>>>,
    pub(super) memory: Memory,
    pub(super) statistics: Statistics,
    /// The cycles that earlier simulations took.
    pub(super) elapsed: u64,
}

impl State {
    /// Empties the caches and the monitors, writing nothing back. Memory keeps its contents.
    pub fn reset(&mut self) {
        self.homes.clear();
    }

    pub(super) fn home(&self, id: NodeId) -> Option<&Home> {
        self.homes.get(usize::from(id.0))?.as_deref()
    }

    pub(super) fn home_and_memory(&mut self, id: NodeId) -> Option<(&mut Home, &mut Memory)> {
        Some((self.homes.get_mut(usize::from(id.0))?.as_mut()?, &mut self.memory))
    }

    /// Where a home's state is kept.
    #[inline]
    pub(super) fn place(&mut self, id: NodeId) -> &mut Option<Box<Home>> {
        super::slot(&mut self.homes, id)
    }
}

impl Model {
    /// What its traffic has done so far.
    pub fn statistics(&self) -> Statistics {
        self.traffic.statistics
    }
}
