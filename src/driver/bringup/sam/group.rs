//! From a hashed range's homes to its table entries, CAL mode and hash.

use super::{Dram, Hash};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Homes, Session, Shape, one_of};
use crate::hw::mesh::{Mesh, Node, NodeId};

impl Shape {
    #[inline(never)]
    pub(super) fn of(session: &mut Session, dram: &Dram, group: u8) -> Checked<Self> {
        session.check_homes(&dram.homes)?;
        // How many members are device 0, 1, 2 and 3 of their ports.
        let (mut devices, mut headless, mut cursor) = ([0u16; 4], false, 0);
        while let Some(home) = next_member(&session.mesh, &dram.homes, &mut cursor) {
            let id = home.id();
            if let Homes::List(ids) = dram.homes
                && ids.iter().take(cursor - 1).any(|&earlier| earlier == id)
            {
                return session.refuse(Error::RepeatedNode { setting: Setting::DramHomes, id });
            }
            let device = device_number(&session.mesh, id);
            let head = NodeId(id.0 - device);
            headless |=
                session.mesh.home(head).is_none() || !dram.homes.contains(session.mesh, head);
            devices[usize::from(device % 4)] += 1;
        }
        let [first, second, third, fourth] = devices;
        let homes = first + second + third + fourth;
        let natural = match (third, fourth) {
            _ if headless || first != second => 1,
            (0, 0) => 2,
            _ if third == first && fourth == first => 4,
            _ => 1,
        };
        let (cal, entries) = match dram.cal {
            Some(true) if natural == 1 => {
                return session.refuse(Error::IncompleteCal { group, homes });
            }
            None | Some(true) if natural > 1 => (natural, first),
            _ => (1, homes),
        };
        let suits = match dram.hash {
            Some(Hash::PowerOfTwo) => entries.is_power_of_two(),
            Some(Hash::Hierarchical { clusters }) => {
                session.adopt(one_of(
                    Setting::HierarchicalHash,
                    clusters.into(),
                    &[2, 4, 8, 16, 32],
                ))?;
                entries.is_multiple_of(clusters.into()) && entries <= 32 * u16::from(clusters)
            }
            _ => true,
        };
        match u8::try_from(entries) {
            Ok(entries) if suits => Ok(Self { entries, cal }),
            _ => session.refuse(Error::UnsuitableHash { group, entries }),
        }
    }

    pub(super) fn hash(self, dram: &Dram) -> Hash {
        dram.hash.unwrap_or(if self.entries.is_power_of_two() {
            Hash::PowerOfTwo
        } else {
            Hash::NonPowerOfTwo
        })
    }
}

/// A place in the member table, which has each group's entries, end to end.
#[derive(Default)]
pub(super) struct Listed {
    group: usize,
    cursor: usize,
}

impl Listed {
    pub fn next<'n>(&mut self, session: &Session<'n>, dram: &[Dram]) -> Option<&'n Node> {
        loop {
            let (dram, shape) = (dram.get(self.group)?, session.memo.shapes.get(self.group));
            match next_member(&session.mesh, &dram.homes, &mut self.cursor) {
                None => *self = Self { group: self.group + 1, cursor: 0 },
                Some(home) if shape.cal == 1 || device_number(&session.mesh, home.id()) == 0 => {
                    return Some(home);
                }
                Some(_) => {}
            }
        }
    }
}

/// The next working home of a choice, in the order of its list if it has one.
fn next_member<'n>(mesh: &Mesh<'n>, homes: &Homes, cursor: &mut usize) -> Option<&'n Node> {
    loop {
        let index = core::mem::replace(cursor, *cursor + 1);
        let member = match homes {
            Homes::List(ids) => mesh.stored_home(*ids.get(index)?),
            _ => Some(mesh.built_homes().get(index)?)
                .filter(|home| !home.is_harvested() && homes.contains(*mesh, home.id())),
        };
        if member.is_some() {
            return member;
        }
    }
}

fn device_number(mesh: &Mesh, home: NodeId) -> u16 {
    mesh.locate(home).map_or(0, |location| location.device.into())
}
