//! Nodes that a crosspoint lists, but of which a dump has no registers.
//!
//! Arm's tools leave out the nodes that they skip, and their format cannot say why.

use super::{Cause, FileError};
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::regs::node::EXTERNAL;
use crate::model::Image;
use crate::model::tree::Child;
use alloc::vec::Vec;

/// What the nodes without registers were taken for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct SetAside {
    /// Homes, which are now among the image's harvested nodes.
    pub harvested: Vec<NodeId>,
    /// The RN-SAMs of RN-Fs, whose pointers now mark them as external, and so without power.
    pub unpowered: Vec<NodeId>,
}

/// Makes the dump of a harvested or partly powered part discoverable. Only homes and RN-Fs can be
/// off, so any other node without registers is an error. Other faults are left to discovery.
#[doc(hidden)]
pub fn set_aside_silent_nodes(image: &mut Image) -> Result<SetAside, FileError> {
    let mut set_aside = SetAside::default();
    if !matches!(image.identity(0), Some((NodeKind::Root, _))) {
        return Ok(set_aside);
    }
    if let Some(xp) = image.children(0).find(|xp| !xp.external && image.get(xp.offset) == 0) {
        return Err(Cause::SilentCrosspoint(address(image, xp.offset)).into());
    }
    let refusal = |child: &Child| {
        let [address, pointer] = [child.offset, child.slot].map(|offset| address(image, offset));
        FileError::from(Cause::SilentNode { address, pointer })
    };
    let mut now_external = Vec::new();
    for xp in image.crosspoints(|device| device.is_harvested(image) || !device.answers()) {
        if let Some(child) = xp.silent.iter().find(|it| !it.external && image.get(it.offset) == 0) {
            return Err(refusal(child));
        }
        let (mut sams, known) = (Vec::new(), now_external.len());
        for device in xp.devices.iter().filter(|it| !it.is_harvested(image)) {
            let internal = device.silent.iter().filter(|child| !child.external);
            // A node that has other registers has merely lost a line. And a home is not harvested
            // if some of its nodes still answer.
            let is_lost = |it: &&Child| image.has_node_at(it.offset) || device.short_by > 0;
            if let Some(child) = internal.clone().find(is_lost) {
                return Err(refusal(child));
            }
            let id = device.ids.first().filter(|_| !device.silent.is_empty());
            if device.is_home() {
                set_aside.harvested.extend(id);
            } else {
                sams.extend(id);
                now_external.extend(internal.map(|child| child.slot));
            }
        }
        // A pointer does not say whose RN-SAM it leads to, so all of the crosspoint's silent ones are named.
        if now_external.len() > known {
            set_aside.unpowered.append(&mut sams);
        }
    }
    for &slot in &now_external {
        image.set(slot, image.get(slot) | u64::from(EXTERNAL));
    }
    set_aside.harvested.sort_unstable();
    set_aside.unpowered.sort_unstable();
    image.harvested.extend(&set_aside.harvested);
    image.gaps.silent_homes.clone_from(&set_aside.harvested);
    image.gaps.marked_pointers = now_external;
    Ok(set_aside)
}

fn address(image: &Image, offset: u32) -> u64 {
    image.base().wrapping_add(offset.into())
}
