//! The mechanism that the engine replaces.
#![allow(dead_code, unused_imports, unused_macros)]

mod memo;
mod refusal;
mod section;
mod session;
mod slot;
mod tables;

pub(crate) use super::engine::{Bits, Cmn, Homes, check_range, named, one_of};
pub(crate) use memo::{Common, Memo, SamState, Shape, Shapes};
pub(crate) use refusal::{Checked, LEFT_IN_SESSION, Refused};
pub use section::Config;
pub(crate) use section::{Plan, Ranges, Section, Stage, config_from_section, config_from_tuning};
pub(crate) use session::Session;
pub(crate) use tables::{Packed, Tables};

use crate::driver::error::Error;
use crate::hw::bus::Bus;

impl<B: Bus> Cmn<'_, B> {
    /// Checks every section of `config`, and only then programs the mesh. Whatever `config` does
    /// not name keeps its value.
    pub fn apply(&mut self, config: &(impl Config + ?Sized)) -> Result<(), Error> {
        self.run(config, false)
    }

    /// As [`Cmn::apply`], but it may also move DRAM that is in use, take a live link down, and
    /// send the mesh's own window elsewhere.
    ///
    /// # Safety
    ///
    /// Nothing may use an address whose home or memory changes, and no cache may hold one. If the
    /// window moves, this processor must reach it by some other way than the mesh.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn remap(&mut self, config: &(impl Config + ?Sized)) -> Result<(), Error> {
        self.run(config, true)
    }

    /// Reads back everything that `config` names, and fails with the first difference.
    pub fn verify(&mut self, config: &(impl Config + ?Sized)) -> Result<(), Error> {
        let mut session = self.session();
        session.verifying = true;
        section::run(config, &mut session, true).map(drop)
    }

    fn run(&mut self, config: &(impl Config + ?Sized), may_remap: bool) -> Result<(), Error> {
        self.state.chip_scope = section::run(config, &mut self.session(), may_remap)?;
        Ok(())
    }

    pub(crate) fn session(&mut self) -> Session<'_> {
        Session::new(self.chip())
    }
}
