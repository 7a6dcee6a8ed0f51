//! The two things that the driver does with steps: write them, or compare them with the mesh.

use super::action::{Action, Change, Sink};
use super::address::Address;
use super::chip::Chip;
use crate::driver::error::Error;
use crate::hw::mesh::NodeId;
use core::cell::Cell;

impl Chip<'_> {
    /// Carries out the steps that `emit` gives, up to the first that fails.
    pub fn write(&self, emit: impl FnOnce(&dyn Sink)) -> Result<(), Error> {
        self.commit(Self::write_step, emit)
    }

    /// Compares the mesh with the steps that `emit` gives, and fails with the first difference. It
    /// waits for nothing.
    pub fn compare(&self, emit: impl FnOnce(&dyn Sink)) -> Result<(), Error> {
        self.commit(Self::compare_step, emit)
    }

    /// The node at which [`Self::compare`] finds the first difference, if there is one.
    pub fn first_to_differ(&self, emit: impl FnOnce(&dyn Sink)) -> Option<NodeId> {
        match self.compare(emit) {
            Err(Error::Mismatch { register, .. }) => Some(register.node),
            Err(Error::NotReached { node, .. }) => Some(node),
            _ => None,
        }
    }

    /// Runs `emit` with a sink that passes each step to `handle`.
    fn commit(&self, handle: Handler<Self>, emit: impl FnOnce(&dyn Sink)) -> Result<(), Error> {
        let sink = UntilFailure { chip: self, handle, outcome: Cell::new(Ok(())) };
        emit(&sink);
        sink.outcome.into_inner()
    }

    fn write_step(&self, action: &Action) -> Result<(), Error> {
        match *action {
            Action::Set(change) | Action::Incidental(change) => {
                if let Some((_, expected)) = self.difference(&change) {
                    return self.store_checked(&Change { value: expected, ..change });
                }
            }
            Action::Put(change) => return self.store_checked(&change),
            Action::Command(change) => self.store(change.register, change.value),
            Action::Barrier => self.barrier(),
            Action::Wait { register, mask, values, step } => {
                if !self.state.timeout.poll(|| self.shows(register, mask, values)) {
                    return Err(Error::TimedOut { node: self.register_id(register).node, step });
                }
            }
        }
        Ok(())
    }

    fn compare_step(&self, action: &Action) -> Result<(), Error> {
        match *action {
            Action::Set(change) | Action::Put(change) => {
                if let Some((found, expected)) = self.difference(&change) {
                    let register = self.register_id(change.register);
                    return Err(Error::Mismatch { register, expected, found });
                }
            }
            Action::Command(change) => self.store(change.register, change.value),
            Action::Incidental(_) | Action::Barrier => {}
            Action::Wait { register, mask, values, step } => {
                if !self.shows(register, mask, values) {
                    return Err(Error::NotReached { node: self.register_id(register).node, step });
                }
            }
        }
        Ok(())
    }

    /// What the register holds and what it would hold after `change`, if the two differ.
    fn difference(&self, &Change { register, mask, value }: &Change) -> Option<(u64, u64)> {
        if mask == 0 {
            return None;
        }
        let found = self.load(register);
        let expected = found & !mask | value & mask;
        (found != expected).then_some((found, expected))
    }

    /// Writes a whole register. The first such write of a call is read back, because the mesh
    /// ignores a write that it does not permit, and gives no other sign.
    fn store_checked(&self, change: &Change) -> Result<(), Error> {
        self.store(change.register, change.value);
        if !self.writes_proven.replace(true) && self.difference(change).is_some() {
            return Err(Error::WriteIgnored(self.register_id(change.register)));
        }
        Ok(())
    }

    /// Whether the bits of a status register that are in `mask` have either of two values.
    fn shows(&self, register: Address, mask: u32, [one, other]: [u32; 2]) -> bool {
        let shown = self.load(register) as u32 & mask;
        shown == one || shown == other
    }
}

/// A function that writes or compares one step.
type Handler<C> = fn(&C, &Action) -> Result<(), Error>;

/// Passes each step to `handle`, until one fails.
struct UntilFailure<'c, 'a> {
    chip: &'c Chip<'a>,
    handle: Handler<Chip<'a>>,
    outcome: Cell<Result<(), Error>>,
}

impl Sink for UntilFailure<'_, '_> {
    fn take(&self, action: &Action) {
        if self.outcome.get().is_ok() {
            self.outcome.set((self.handle)(self.chip, action));
        }
    }

    fn finds(&self, awaited: &Change) -> bool {
        self.chip.difference(awaited).is_none()
    }
}
