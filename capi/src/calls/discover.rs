//! Finding the mesh, which makes a handle.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::mesh::{DiscoveryError, Mesh};
use cmn700::{Cmn, Node, NodeId, Unread};

use crate::calls::handle::{Driver, cmn700_driver, cmn700_handle};
use crate::error::{Failure, Misuse, Name, cmn700_error, cmn700_result, report};
use crate::scratch::Scratch;
use crate::values::{flag, items, node_ids, required};
use crate::window::{Mmio, cmn700_window};

/// A node that discovery must not read, because it is fused off or may have no power. No register
/// says where such a node lies, so the board gives its offsets. `cmn700 show DUMP --offsets` lists
/// them from a dump of a complete part.
#[repr(C)]
pub struct cmn700_unread {
    /// The node ID.
    pub id: u16,
    /// True for a node outside the mesh's power domain, which has one offset. False for a home or
    /// RN-F that is fused off.
    pub external: MaybeUninit<bool>,
    /// The offsets of the node's registers from the root. A home has its own and those of its two
    /// MPAM pages, and an RN-F has that of its RN-SAM. Leave the rest at 0.
    pub offsets: [u32; 3],
}

impl cmn700_unread {
    fn get(&self) -> Result<Unread, Misuse> {
        let id = NodeId(self.id);
        match (flag(self.external), self.offsets) {
            (true, [offset, 0, 0]) => Ok(Unread::external(id, offset)),
            (true, _) => Err(Misuse::Conflict(Name::ExternalAndOffsets)),
            (false, [0, 0, 0]) => Ok(Unread::harvested(id, [])),
            (false, [a, 0, 0]) => Ok(Unread::harvested(id, [a])),
            (false, [a, b, 0]) => Ok(Unread::harvested(id, [a, b])),
            (false, all) => Ok(Unread::harvested(id, all)),
        }
    }
}

/// Discovers the mesh with `find`. The storage then holds the driver, the nodes, and what is left for
/// later calls, in that order.
///
/// `prepare` makes the last argument of `find`, and may take storage for it.
fn discover<T>(
    window: Option<&cmn700_window>,
    scratch: Result<Scratch<'static>, Misuse>,
    handle: Option<&mut MaybeUninit<cmn700_handle>>,
    prepare: impl FnOnce(&mut Scratch<'static>) -> Result<T, Misuse>,
    find: impl FnOnce(Mmio, &'static mut [Node], T) -> Result<Driver, DiscoveryError>,
) -> Result<(), Failure> {
    let handle = required(handle, Name::Cmn)?.write(cmn700_handle::none());
    let (bus, mut scratch) = (required(window, Name::Window)?.bus()?, scratch?);
    let place = scratch.place()?;
    cmn700_driver::invalidate(place);
    let prepared = prepare(&mut scratch)?;
    let (nodes, rest) = scratch.offer(Node::EMPTY, Mesh::MAX_NODES);
    let cmn = find(bus, nodes, prepared).map_err(|error| match error {
        DiscoveryError::StorageTooSmall { needed, .. } => rest.too_small(needed.into()).into(),
        error => Failure::Driver(error.into()),
    })?;
    // SAFETY: the mesh is a view of the first nodes, and the driver keeps nothing else of them.
    let scratch = unsafe { rest.after(cmn.mesh().nodes().len()) };
    *handle = cmn700_handle::new(place, cmn, scratch);
    Ok(())
}

/// Finds the mesh's nodes, and sets `*cmn` to the handle that the other calls take. On failure it
/// sets `*cmn` to null. It writes no register.
///
/// # Safety
///
/// `storage` must be an array of uint64_t, of `size` bytes; CMN700_STORAGE_WORDS gives
/// its length. It belongs to the handle from now on, and must not be moved or reused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_discover(
    window: Option<&cmn700_window>,
    storage: *mut c_void,
    size: usize,
    cmn: Option<&mut MaybeUninit<cmn700_handle>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller vouches for the storage.
    let scratch = unsafe { Scratch::new(storage, size) };
    let find = |bus, nodes, ()| Cmn::discover(bus, nodes);
    report(error, discover(window, scratch, cmn, |_| Ok(()), find))
}

/// Does what cmn700_discover does, on a part that has `count` nodes which must not be read. No
/// later call accesses, hashes to or waits for a node that is fused off.
///
/// # Safety
///
/// `storage` must be an array of uint64_t, of `size` bytes; CMN700_STORAGE_WORDS gives
/// its length. It belongs to the handle from now on, and must not be moved or reused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_discover_with(
    window: Option<&cmn700_window>,
    unread: *const cmn700_unread,
    count: usize,
    storage: *mut c_void,
    size: usize,
    cmn: Option<&mut MaybeUninit<cmn700_handle>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller vouches for the storage and the list.
    let (scratch, unread) =
        unsafe { (Scratch::new(storage, size), items(unread, count, Name::Unread)) };
    let prepare = |scratch: &mut Scratch<'static>| scratch.convert(unread?, |entry, _| entry.get());
    report(error, discover(window, scratch, cmn, prepare, Cmn::discover_with))
}

/// Does what cmn700_discover_with does, from only the node IDs of the `count` homes and RN-Fs that
/// are fused off. If it cannot tell from an ID which registers to avoid, it fails with
/// CMN700_E_NEEDS_OFFSETS before it reads any of them.
///
/// # Safety
///
/// `storage` must be an array of uint64_t, of `size` bytes; CMN700_STORAGE_WORDS gives
/// its length. It belongs to the handle from now on, and must not be moved or reused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_discover_harvested(
    window: Option<&cmn700_window>,
    ids: *const u16,
    count: usize,
    storage: *mut c_void,
    size: usize,
    cmn: Option<&mut MaybeUninit<cmn700_handle>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller vouches for the storage and the list.
    let (scratch, ids) = unsafe { (Scratch::new(storage, size), items(ids, count, Name::Ids)) };
    let prepare = |_: &mut _| ids.map(node_ids);
    report(error, discover(window, scratch, cmn, prepare, Cmn::discover_harvested))
}
