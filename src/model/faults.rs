//! Slow and broken hardware, as a value that can be checked and sent to another process.

use super::{Handshake, Model};
use crate::hw::mesh::{NodeId, NodeKind};
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;

/// What is wrong with one chip. The default is a sound one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// How many accesses each handshake takes, as in [`Model::set_delay`].
    pub delay: u32,
    /// The handshakes that never complete, each with its device, as in [`Model::jam`].
    pub jammed: Vec<(NodeId, Handshake)>,
    /// The gateways whose links are cut, as in [`Model::cut_link`].
    pub cut: Vec<NodeId>,
}

/// A fault names a node that cannot have it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FaultError {
    /// The node.
    pub id: NodeId,
    /// The kind of node that can have the fault.
    pub wanted: &'static str,
    /// The mesh's nodes of that kind.
    pub choices: Vec<NodeId>,
}

impl fmt::Display for FaultError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, wanted, choices } = self;
        let choices: Vec<_> = choices.iter().map(NodeId::to_string).collect();
        let choices = if choices.is_empty() { "none".into() } else { choices.join(", ") };
        write!(f, "node {id} is not {wanted}; the mesh has {choices}")
    }
}

impl core::error::Error for FaultError {}

/// Marks a cut link in a packed word, where a jam has the number of its handshake.
const CUT: u64 = 0xff;

impl Faults {
    /// Packs the faults into plain numbers, so that they can be passed to another process.
    pub fn to_words(&self) -> Vec<u64> {
        let jammed = self.jammed.iter().map(|&(id, handshake)| (id, handshake as u64));
        let faults = jammed.chain(self.cut.iter().map(|&id| (id, CUT)));
        let words = faults.map(|(id, what)| what << 16 | u64::from(id.0));
        [self.delay.into()].into_iter().chain(words).collect()
    }

    /// The reverse of [`to_words`](Self::to_words).
    pub fn from_words(words: &[u64]) -> Self {
        let Some((&delay, words)) = words.split_first() else { return Self::default() };
        let mut faults = Self { delay: delay as u32, ..Self::default() };
        for &word in words {
            let id = NodeId(word as u16);
            match Handshake::NAMED.iter().find(|(_, it)| *it as u64 == word >> 16) {
                Some(&(_, handshake)) => faults.jammed.push((id, handshake)),
                None => faults.cut.push(id),
            }
        }
        faults
    }
}

impl Model {
    /// Injects `faults`, or none of them if one names a node that cannot have it. A gateway goes
    /// by the ID of any of its agents.
    pub fn inject(&mut self, faults: &Faults) -> Result<(), FaultError> {
        let Faults { delay, jammed, cut } = self.check_faults(faults)?;
        self.set_delay(delay);
        jammed.into_iter().for_each(|(device, handshake)| self.jam(device, handshake));
        cut.into_iter().for_each(|gateway| self.cut_link(gateway));
        Ok(())
    }

    /// Checks `faults` as [`inject`](Self::inject) does, but injects nothing. In the result, each
    /// gateway has the ID of its request agent.
    pub fn check_faults(&self, faults: &Faults) -> Result<Faults, FaultError> {
        let jammed = faults.jammed.iter().map(|&(id, it)| Ok((self.device_with(id, it)?, it)));
        let cut = faults.cut.iter().map(|&id| self.device_with(id, Handshake::LinkUp));
        Ok(Faults {
            delay: faults.delay,
            jammed: jammed.collect::<Result<_, _>>()?,
            cut: cut.collect::<Result<_, _>>()?,
        })
    }

    /// The ID under which node `id` answers `handshake`.
    fn device_with(&self, id: NodeId, handshake: Handshake) -> Result<NodeId, FaultError> {
        use NodeKind::{CcgHa, CcgLa, CcgRa, HnF, HnS, RnD, RnF};
        let (kinds, wanted): (&[_], _) = match handshake {
            Handshake::Power | Handshake::Flush => (&[HnF, HnS], "a working HN-F or HN-S"),
            Handshake::Coherency => (&[RnF, RnD], "a working RN-F or RN-D"),
            _ => (&[CcgRa, CcgHa, CcgLa], "a gateway"),
        };
        let nodes = || kinds.iter().flat_map(|&kind| self.mesh().all(kind));
        match nodes().find(|node| node.id() == id) {
            Some(agent) if kinds.contains(&CcgRa) => Ok(self.gateway_of(agent)),
            Some(_) => Ok(id),
            None => {
                let mut choices: Vec<_> = nodes().map(|node| node.id()).collect();
                choices.sort();
                choices.dedup();
                Err(FaultError { id, wanted, choices })
            }
        }
    }
}
