//! From a hashed range's homes to its table entries, CAL mode and hash.

use super::{Dram, Hash};
use crate::driver::one_of;
use crate::error::{Error, Setting};
use crate::mesh::{Mesh, Node};
use crate::{Homes, NodeId};

/// How a group is laid out. Working it out takes a while, so each call does that once.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// Entries in the member table.
    pub entries: u8,
    /// The homes that one entry stands for: 1, 2 or 4. A group that is not in use has 0.
    pub cal: u8,
}

impl Shape {
    pub fn of(dram: &Dram, group: u8, mesh: Mesh) -> Result<Self, Error> {
        dram.homes.check(mesh)?;
        // How many members are device 0, 1, 2 and 3 of their ports.
        let (mut devices, mut headless) = ([0u16; 4], false);
        for (index, home) in members(dram.homes, mesh).enumerate() {
            if members(dram.homes, mesh).take(index).any(|earlier| earlier == home) {
                return Err(Error::RepeatedNode { setting: Setting::DramHomes, id: home.id() });
            }
            let device = device_number(mesh, home);
            let head = NodeId(home.id().0 - device);
            headless |= mesh.home(head).is_none() || !dram.homes.contains(mesh, head);
            devices[usize::from(device % 4)] += 1;
        }
        let ([first, second, third, fourth], homes) = (devices, devices.into_iter().sum());
        let natural = match (third, fourth) {
            _ if headless || first != second => 1,
            (0, 0) => 2,
            _ if third == first && fourth == first => 4,
            _ => 1,
        };
        let (cal, entries) = match dram.cal {
            Some(true) if natural == 1 => return Err(Error::IncompleteCal { group, homes }),
            None | Some(true) if natural > 1 => (natural, first),
            _ => (1, homes),
        };
        let suits = match dram.hash {
            Some(Hash::PowerOfTwo) => entries.is_power_of_two(),
            Some(Hash::Hierarchical { clusters }) => {
                one_of(Setting::HierarchicalHash, clusters.into(), &[2, 4, 8, 16, 32])?;
                entries.is_multiple_of(clusters.into()) && entries <= 32 * u16::from(clusters)
            }
            _ => true,
        };
        match u8::try_from(entries) {
            Ok(entries) if suits => Ok(Self { entries, cal }),
            _ => Err(Error::UnsuitableHash { group, entries }),
        }
    }

    pub fn hash(self, dram: &Dram) -> Hash {
        dram.hash.unwrap_or(if self.entries.is_power_of_two() {
            Hash::PowerOfTwo
        } else {
            Hash::NonPowerOfTwo
        })
    }

    /// The homes that the member table lists.
    pub fn listed(self, homes: Homes, mesh: Mesh) -> impl Iterator<Item = Node> {
        members(homes, mesh).filter(move |&home| self.cal == 1 || device_number(mesh, home) == 0)
    }
}

/// The working homes of a choice, in the order of its list if it has one.
pub(super) fn members(homes: Homes, mesh: Mesh) -> impl Iterator<Item = Node> {
    let (mut listed, mut all) =
        (if let Homes::List(ids) = homes { Some(ids.iter()) } else { None }, homes.of(mesh));
    core::iter::from_fn(move || match &mut listed {
        Some(ids) => ids.find_map(|&id| mesh.home(id)),
        None => all.next(),
    })
}

fn device_number(mesh: Mesh, home: Node) -> u16 {
    mesh.locate(home.id()).map_or(0, |location| location.device.into())
}
