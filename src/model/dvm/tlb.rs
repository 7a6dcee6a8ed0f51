//! A requester's TLB.

use super::{Operation, Translation};
use alloc::collections::VecDeque;

/// The translations that a TLB holds. One more evicts the oldest.
#[doc(hidden)]
pub const TLB_ENTRIES: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Tlb {
    valid: VecDeque<Translation>,
    /// The translations that a snoop is about to invalidate, each with the cycle at which it does.
    leaving: VecDeque<(Translation, u64)>,
}

impl Tlb {
    pub fn fill(&mut self, translation: Translation) {
        if !self.valid.contains(&translation) {
            push_bounded(&mut self.valid, translation);
        }
    }

    pub fn holds(&self, translation: &Translation, at: u64) -> bool {
        self.valid.contains(translation)
            || self.leaving.iter().any(|(leaving, gone)| leaving == translation && at < *gone)
    }

    #[inline]
    pub fn invalidate(&mut self, operation: &Operation, at: u64) {
        if self.covered_by(operation).is_some() {
            self.valid.retain(|translation| {
                let covered = operation.covers(translation);
                if covered {
                    push_bounded(&mut self.leaving, (*translation, at));
                }
                !covered
            });
        }
    }

    /// A translation that `operation` would invalidate.
    #[inline]
    pub fn covered_by(&self, operation: &Operation) -> Option<Translation> {
        self.valid.iter().find(|translation| operation.covers(translation)).copied()
    }
}

fn push_bounded<T>(entries: &mut VecDeque<T>, entry: T) {
    if entries.len() == TLB_ENTRIES {
        entries.pop_front();
    }
    entries.push_back(entry);
}
