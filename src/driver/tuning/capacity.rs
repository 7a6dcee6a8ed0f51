//! The capacities that each node was built with.

use crate::driver::engine::Cmn;
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::por_ccg_ra_unit_info;
use crate::hw::regs::hnf::{por_hnf_unit_info, por_hnf_unit_info_1};
use crate::hw::regs::hni::por_hni_unit_info;
use crate::hw::regs::rni::por_rni_unit_info;
use crate::hw::regs::{Revision, Value};

/// What a node reports of itself. `None` means that this kind of node has no such thing, or that
/// this revision does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Capacities {
    /// Entries in a home's request queue, a gateway's request tracker or an I/O requester's write tracker.
    pub queue_depth: Option<u16>,
    /// Bytes in a home's slice of the system cache.
    pub cache_bytes: Option<u32>,
    /// Ways in that slice.
    pub cache_ways: Option<u8>,
    /// Bytes of requesters' caches that a home's snoop filter can track.
    pub snoop_filter_bytes: Option<u32>,
    /// Exclusive monitors in a home, coherent or I/O.
    pub exclusive_monitors: Option<u16>,
    /// Buffers for the results of atomics in an I/O requester.
    pub atomic_buffers: Option<u16>,
}

impl Capacities {
    /// Decodes them from whatever `read` returns for a register's offset.
    pub(crate) fn decode(
        kind: NodeKind,
        revision: Revision,
        read: &mut dyn FnMut(u16) -> u64,
    ) -> Self {
        let mut found = Self::default();
        match kind {
            NodeKind::HnF | NodeKind::HnS => {
                use por_hnf_unit_info::{num_poc_entries, sf_num_ways, sf_size, slc_num_ways};
                let info = Value::new(read(por_hnf_unit_info.offset()));
                found.queue_depth = Some(info.read(num_poc_entries) as u16);
                found.cache_bytes = cache_bytes(info, revision);
                found.cache_ways = Some(info.read(slc_num_ways) as u8);
                let (size, ways) = (info.read(sf_size), info.read(sf_num_ways) as u32);
                found.snoop_filter_bytes = (size <= 4).then(|| ((32 * KIB) << size) * ways);
                found.exclusive_monitors = por_hnf_unit_info_1.exists_in(revision).then(|| {
                    por_hnf_unit_info_1::num_excl.read(read(por_hnf_unit_info_1.offset())) as u16
                });
            }
            NodeKind::HnI | NodeKind::HnP => {
                let field = match revision {
                    Revision::R1 => Some(por_hni_unit_info::num_excl_r1),
                    Revision::R3 => Some(por_hni_unit_info::num_excl),
                    _ => None,
                };
                found.exclusive_monitors =
                    field.map(|field| field.read(read(por_hni_unit_info.offset())) as u16);
            }
            NodeKind::RnI | NodeKind::RnD => {
                use por_rni_unit_info::{num_atomic_bufs, num_atomic_bufs_r0, num_wr_reqs};
                let info = read(por_rni_unit_info.offset());
                let buffers =
                    if revision == Revision::R0 { num_atomic_bufs_r0 } else { num_atomic_bufs };
                found.queue_depth = Some(num_wr_reqs.read(info) as u16);
                found.atomic_buffers = Some(buffers.read(info) as u16);
            }
            NodeKind::CcgRa => {
                found.queue_depth =
                    Some(tracker_depth(Value::new(read(por_ccg_ra_unit_info.offset())), revision));
            }
            _ => {}
        }
        found
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// What `node` was built with. A harvested node has nothing.
    pub fn capacities(&mut self, node: Node) -> Capacities {
        let chip = self.chip();
        let kind = if node.is_harvested() { NodeKind::Other } else { node.kind() };
        Capacities::decode(kind, chip.revision(), &mut chip.reader(node))
    }
}

const KIB: u32 = 1024;

fn cache_bytes(info: Value<por_hnf_unit_info::Register>, revision: Revision) -> Option<u32> {
    let field = match revision {
        Revision::R0 => return None,
        Revision::R1 => por_hnf_unit_info::slc_size_r1,
        Revision::R2 | Revision::R3 => por_hnf_unit_info::slc_size,
    };
    cache_sizes(revision).get(info.read(field) as usize).map(|&size| u32::from(size) * KIB)
}

/// The KiB that each `slc_size` code stands for.
pub(crate) const fn cache_sizes(revision: Revision) -> &'static [u16] {
    match revision {
        Revision::R1 => &[0, 128, 256, 512, 1024, 2048, 3072, 4096],
        Revision::R3 => &[0, 128, 256, 512, 1024, 1536, 2048, 3072, 4096, 384],
        // The codes on which r1 and r3 agree.
        Revision::R0 | Revision::R2 => &[0, 128, 256, 512, 1024],
    }
}

pub(crate) fn tracker_depth(
    info: Value<por_ccg_ra_unit_info::Register>,
    revision: Revision,
) -> u16 {
    use por_ccg_ra_unit_info::{request_tracker_depth, request_tracker_depth_r0};
    info.read(if revision == Revision::R0 {
        request_tracker_depth_r0
    } else {
        request_tracker_depth
    }) as u16
}
