//! The capacities that each node was built with.

use crate::hw::features::Report;
use crate::hw::mesh::NodeKind;
use crate::hw::regs::Revision;
use crate::hw::regs::hnf::por_hnf_unit_info as home;
use crate::hw::regs::rni::por_rni_unit_info as io_requester;

const KIB: u32 = 1024;

/// The sizes that a node was built with. `None` means that this kind of node has no such thing, or
/// that this revision does not report it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Capacities {
    /// Entries in a home's request queue, a gateway's request tracker or an I/O requester's write
    /// tracker.
    pub queue_depth: Option<u16>,
    /// Bytes in a home's slice of the system cache.
    pub cache_bytes: Option<u32>,
    /// Ways in a home's slice of the system cache.
    pub cache_ways: Option<u8>,
    /// Bytes of requesters' caches that a home's snoop filter can track.
    pub snoop_filter_bytes: Option<u32>,
    /// Exclusive monitors in a home or an I/O home.
    pub exclusive_monitors: Option<u16>,
    /// Buffers for the results of atomics in an I/O requester.
    pub atomic_buffers: Option<u16>,
}

impl Capacities {
    /// Reads the capacities of a node of this kind. `read` returns its register at an offset.
    pub(crate) fn decode(kind: NodeKind, revision: Revision, read: &dyn Fn(u16) -> u64) -> Self {
        let reports = revision.reports();
        let get = |report: Report| report.read(read);
        let found = Self { queue_depth: queue_depth(kind, revision, read), ..Self::default() };
        match kind {
            NodeKind::HnF | NodeKind::HnS => {
                let info = read(home.offset());
                let kib = reports
                    .cache_size
                    .and_then(|size| reports.cache_kib.get(usize::from(get(size))));
                let (size, ways) = (home::sf_size.read(info), home::sf_num_ways.read(info) as u32);
                Self {
                    cache_bytes: kib.map(|&kib| u32::from(kib) * KIB),
                    cache_ways: Some(home::slc_num_ways.read(info) as u8),
                    snoop_filter_bytes: (size <= 4).then(|| ((32 * KIB) << size) * ways),
                    exclusive_monitors: Some(get(reports.home_monitors)),
                    ..found
                }
            }
            NodeKind::HnI | NodeKind::HnP => {
                Self { exclusive_monitors: reports.io_home_monitors.map(get), ..found }
            }
            NodeKind::RnI | NodeKind::RnD => {
                Self { atomic_buffers: Some(get(reports.atomic_buffers)), ..found }
            }
            _ => found,
        }
    }
}

/// Returns how many entries a node's queue has, if this kind of node reports that.
pub fn queue_depth(kind: NodeKind, revision: Revision, read: &dyn Fn(u16) -> u64) -> Option<u16> {
    match kind {
        NodeKind::HnF | NodeKind::HnS => Some(revision.reports().queue_depth.read(read)),
        NodeKind::CcgRa => Some(revision.reports().tracker_depth.read(read)),
        NodeKind::RnI | NodeKind::RnD => {
            Some(io_requester::num_wr_reqs.read(read(io_requester.offset())) as u16)
        }
        _ => None,
    }
}
