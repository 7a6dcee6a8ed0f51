//! Finding the mesh, which makes a handle.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cmn700::mesh::{DiscoveryError, Mesh};
use cmn700::{Cmn, Mmio, Node, NodeId, Unread};

use crate::calls::handle::{Driver, cmn700_handle};
use crate::error::{Failure, Misuse, Name, cmn700_error, cmn700_result, report};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, node_ids, required};
use crate::window::cmn700_window;

/// A node that discovery must not read. `cmn700 show DUMP --offsets` lists the offsets.
#[repr(C)]
pub struct cmn700_unread {
    id: u16,
    /// It is outside the mesh's power domain, and has one offset. Otherwise it is fused off.
    external: bool,
    /// Those of its registers, from the root: a home's own and its MPAM pages', or that of an RN-F's
    /// RN-SAM. Leave the rest at 0.
    offsets: [u32; 3],
}

impl cmn700_unread {
    fn get(&self) -> Result<Unread, Misuse> {
        let id = NodeId(self.id);
        match (self.external, self.offsets) {
            (true, [offset, 0, 0]) => Ok(Unread::external(id, offset)),
            (true, _) => Err(Misuse::Conflict(Name::ExternalAndOffsets)),
            (false, [0, 0, 0]) => Ok(Unread::harvested(id, [])),
            (false, [a, 0, 0]) => Ok(Unread::harvested(id, [a])),
            (false, [a, b, 0]) => Ok(Unread::harvested(id, [a, b])),
            (false, all) => Ok(Unread::harvested(id, all)),
        }
    }
}

/// Lays the storage out as the driver, the nodes that `find` finds, and what is left for calls.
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

/// Finds the mesh, and sets `*cmn` to a handle for it, or to null. It writes no register.
///
/// # Safety
///
/// `storage` is an array of uint64_t, of `size` bytes. It belongs to the handle from now on, and
/// cannot be moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_discover(
    window: Option<&cmn700_window>,
    storage: *mut c_void,
    size: usize,
    cmn: Option<&mut MaybeUninit<cmn700_handle>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller vouches for the storage.
    let scratch = unsafe { Scratch::new(storage, size) };
    let find = |bus, nodes, ()| Cmn::discover(bus, nodes);
    report(error, discover(window, scratch, cmn, |_| Ok(()), find))
}

/// The same, on a part with nodes that must not be read. No call ever accesses, hashes to or waits
/// for one that is fused off.
///
/// # Safety
///
/// As for cmn700_discover.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_discover_with(
    window: Option<&cmn700_window>,
    unread: *const cmn700_unread,
    count: usize,
    storage: *mut c_void,
    size: usize,
    cmn: Option<&mut MaybeUninit<cmn700_handle>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller vouches for the storage and the list.
    let (scratch, unread) =
        unsafe { (Scratch::new(storage, size), cmn700_list::new(unread, count)) };
    let prepare = |scratch: &mut Scratch<'static>| {
        scratch.convert(unread.all(Name::Unread)?, |entry, _| entry.get())
    };
    report(error, discover(window, scratch, cmn, prepare, Cmn::discover_with))
}

/// The same, from just the IDs of the homes and RN-Fs that are fused off. Where that is not enough,
/// it fails with CMN700_E_NEEDS_OFFSETS.
///
/// # Safety
///
/// As for cmn700_discover.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_discover_harvested(
    window: Option<&cmn700_window>,
    ids: *const u16,
    count: usize,
    storage: *mut c_void,
    size: usize,
    cmn: Option<&mut MaybeUninit<cmn700_handle>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller vouches for the storage and the list.
    let (scratch, ids) = unsafe { (Scratch::new(storage, size), cmn700_list::new(ids, count)) };
    let prepare = |_: &mut _| ids.all(Name::Ids).map(node_ids);
    report(error, discover(window, scratch, cmn, prepare, Cmn::discover_harvested))
}
