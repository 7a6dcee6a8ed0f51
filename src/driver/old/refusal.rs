//! Checks that leave their error in the session.
//!
//! An [`Error`] is 24 bytes, which every `?` would copy. The bring-up has so many checks that it
//! passes up only the fact of a refusal, and [`Session::attempt`] fetches the reason at the top.

use super::{Homes, Session};
use crate::driver::error::{Error, Setting};
use crate::hw::mesh::{Node, NodeId};

/// Shows that the session has failed.
pub(crate) struct Refused(());

pub(crate) type Checked<T = ()> = Result<T, Refused>;

/// What a section's check returns after a refusal, whose error the session has already.
pub(crate) const LEFT_IN_SESSION: Result<(), Error> = Ok(());

impl Session<'_> {
    #[inline(always)]
    pub(crate) fn refuse<T>(&mut self, error: Error) -> Checked<T> {
        self.fail(error);
        Err(Refused(()))
    }

    /// Takes over the result of a check that returns its error.
    #[inline(always)]
    pub(crate) fn adopt<T>(&mut self, result: Result<T, Error>) -> Checked<T> {
        match result {
            Ok(value) => Ok(value),
            Err(error) => self.refuse(error),
        }
    }

    /// As [`Self::require_bring_up`].
    pub(crate) fn begin_bring_up(&mut self, setting: Setting) -> Checked {
        let allowed = self.require_bring_up(setting);
        self.adopt(allowed)
    }

    /// As [`Homes::check`].
    pub(crate) fn check_homes(&mut self, homes: &Homes) -> Checked {
        self.adopt(homes.check(self.mesh))
    }

    /// Refuses a `value` above `max`.
    #[inline(always)]
    pub(crate) fn at_most(
        &mut self,
        node: Node,
        setting: Setting,
        value: u32,
        max: u32,
    ) -> Checked {
        self.bound(node.id(), setting, value, max)
    }

    /// The same, for a limit of the whole mesh.
    pub(crate) fn mesh_at_most(&mut self, setting: Setting, value: u32, max: u32) -> Checked {
        self.at_most(self.mesh.root(), setting, value, max)
    }

    fn bound(&mut self, node: NodeId, setting: Setting, value: u32, max: u32) -> Checked {
        if value > max {
            return self.refuse(Error::OutOfRange { node, setting, value, min: 0, max });
        }
        Ok(())
    }
}
