//! The rules that tie single register fields to each other. Each takes a function `read`, which
//! returns the register at an offset.

use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::hnf::por_hnf_cfg_ctl;
use crate::hw::regs::hni::por_hni_sam_addrregion_cfg as region;

/// Finds a pair that Arm forbids: a home that completes Non-cacheable writes only once memory has,
/// and an I/O requester that still streams such writes.
pub fn streamed_late_writes(mesh: Mesh, read: &dyn Fn(Node, u16) -> u64) -> Option<(Node, Node)> {
    let is_late = |&home: &Node| {
        por_hnf_cfg_ctl::ncdevcmo_mc_comp.is_set(read(home, por_hnf_cfg_ctl.offset()))
    };
    let home = mesh.homes().find(is_late)?;
    let switch = mesh.revision().reports().unstreamed_writes;
    let mut requesters = mesh.all(NodeKind::RnI).chain(mesh.all(NodeKind::RnD));
    Some((home, requesters.find(|&it| switch.read(&|offset| read(it, offset)) == 0)?))
}

/// Finds the valid regions of an I/O home that do not start at a multiple of their size. Each comes
/// as its number and the offset of its register.
pub fn misaligned_regions(
    mesh: Mesh,
    read: impl Fn(u16) -> u64,
) -> impl Iterator<Item = (u8, u16)> {
    let regions = (0..region.len(mesh.revision())).map(|n| (n as u8 + 1, region.at(n).offset()));
    regions.filter(move |&(_, offset)| {
        let word = read(offset);
        let alignment = region::base_addr.read(word).trailing_zeros();
        region::valid.is_set(word) && u64::from(alignment) < region::addr_region_size.read(word)
    })
}
