//! Nodes that a crosspoint lists, but of which a dump has no registers.
//!
//! Arm's tools leave out the nodes that they skip, and their format cannot say why.

use super::{Cause, FileError};
use crate::hw::bus::Window;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind, PortType};
use crate::hw::regs::node::{EXTERNAL, child_info, node_info};
use crate::model::Image;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

/// What the nodes without registers were taken for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetAside {
    /// Homes, which are now among the image's harvested nodes.
    pub harvested: Vec<NodeId>,
    /// The RN-SAMs of RN-Fs, whose pointers now mark them as external, and so without power.
    pub unpowered: Vec<NodeId>,
}

/// Makes the dump of a harvested or partly powered part discoverable. Only homes and RN-Fs can be
/// off, so any other node without registers is an error. Other faults are left to discovery.
pub fn set_aside_silent_nodes(image: &mut Image) -> Result<SetAside, FileError> {
    let slots = silent_children(image)?;
    if slots.is_empty() {
        return Ok(SetAside::default());
    }
    // Discovery places an external node on its port without reading it.
    let toggle = |image: &mut Image, slot| image.set(slot, image.get(slot) ^ u64::from(EXTERNAL));
    slots.values().for_each(|&slot| toggle(image, slot));
    let (mut storage, named) = (vec![Node::EMPTY; Mesh::MAX_NODES], image.harvested.clone());
    let mesh = Mesh::discover(image, &mut storage, &named);
    slots.values().for_each(|&slot| toggle(image, slot));
    let Ok(mesh) = mesh else { return Ok(SetAside::default()) };

    let pages: BTreeSet<_> = image.values().map(|(offset, _)| offset / Node::SPAN).collect();
    let (mut harvested, mut unpowered) = (BTreeSet::new(), BTreeSet::new());
    for node in mesh.all(NodeKind::External) {
        let Some((&page, &slot)) = node.offset().and_then(|at| slots.get_key_value(&at)) else {
            continue;
        };
        // One that has other registers has only lost a line.
        let blank = !pages.contains(&(page / Node::SPAN));
        match node.port_type() {
            PortType::HN_F | PortType::HN_S
                if blank && mesh.homes().all(|home| home.id() != node.id()) =>
            {
                harvested.insert(node.id());
            }
            port if blank && port.rnf_chi_issue().is_some() => {
                toggle(image, slot);
                unpowered.insert(node.id());
            }
            _ => {
                let [address, pointer] = [page, slot].map(|offset| address(image, offset));
                return Err(Cause::SilentNode { address, pointer }.into());
            }
        }
    }
    image.harvested.extend(&harvested);
    Ok(SetAside {
        harvested: harvested.into_iter().collect(),
        unpowered: unpowered.into_iter().collect(),
    })
}

/// By the offset of each internal node that has no identity, the offset of the pointer to it.
fn silent_children(image: &Image) -> Result<BTreeMap<u32, u32>, Cause> {
    let kind = |page| NodeKind::from_type(node_info::node_type.read(image.get(page)) as u16);
    let mut silent = BTreeMap::new();
    for (xp, _) in children(image, 0).filter(|_| kind(0) == NodeKind::Root) {
        match kind(xp) {
            NodeKind::Xp => {
                silent.extend(children(image, xp).filter(|&(page, _)| image.get(page) == 0))
            }
            _ if image.get(xp) == 0 => return Err(Cause::SilentCrosspoint(address(image, xp))),
            _ => {}
        }
    }
    Ok(silent)
}

/// The offset of each internal child that has a sound pointer, and that of the pointer.
fn children(image: &Image, parent: u32) -> impl Iterator<Item = (u32, u32)> {
    let info = image.get(parent + u32::from(child_info.offset()));
    let first = parent + child_info::child_ptr_offset.read(info) as u32;
    // Discovery refuses a longer list.
    let count = child_info::child_count.read(info).min(256) as usize;
    let pointers = (first..).step_by(8).take(count).map(|slot| (image.get(slot) as u32, slot));
    pointers.filter(|&(page, _)| {
        (1..Window::MAX_SIZE).contains(&page) && page.is_multiple_of(Node::SPAN)
    })
}

fn address(image: &Image, offset: u32) -> u64 {
    image.base().wrapping_add(offset.into())
}
