//! The chips that DVM traffic runs over: one alone, or those of a system.

use crate::hw::mesh::{Node, NodeKind};
use crate::model::{End, Model, System};
use core::cell::RefMut;
use core::ops::{DerefMut, Index, IndexMut};

pub(super) struct Chips<'a, M> {
    models: [Option<M>; System::MAX_CHIPS],
    system: Option<&'a System>,
}

impl<'a> Chips<'a, &'a mut Model> {
    pub fn alone(model: &'a mut Model) -> Self {
        Self { models: [Some(model), None, None, None], system: None }
    }
}

impl<'a> Chips<'a, RefMut<'a, Model>> {
    pub fn of(system: &'a System) -> Self {
        let models =
            core::array::from_fn(|chip| (chip < system.chips()).then(|| system.chip(chip)));
        Self { models, system: Some(system) }
    }
}

impl<M: DerefMut<Target = Model>> Chips<'_, M> {
    pub fn len(&self) -> usize {
        self.system.map_or(1, System::chips)
    }

    /// The chip and the home agent that a request agent is joined to.
    pub fn far_end(&self, chip: usize, agent: Node) -> Option<(usize, Node)> {
        let End { chip, gateway } = self.system?.peer(End { chip, gateway: agent.id() })?;
        Some((chip, self[chip].gateway_part(gateway, NodeKind::CcgHa)?))
    }
}

impl<M: DerefMut<Target = Model>> Index<usize> for Chips<'_, M> {
    type Output = Model;

    fn index(&self, chip: usize) -> &Model {
        self.models[chip].as_deref().expect("a chip of the system")
    }
}

impl<M: DerefMut<Target = Model>> IndexMut<usize> for Chips<'_, M> {
    fn index_mut(&mut self, chip: usize) -> &mut Model {
        self.models[chip].as_deref_mut().expect("a chip of the system")
    }
}
