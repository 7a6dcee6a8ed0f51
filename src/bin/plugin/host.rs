//! What the plugin needs of the process that it is in.

use std::ffi::{c_int, c_void};
use std::fmt::Display;
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};
use std::ptr;

use crate::wire::setup::FAILURE;

const PROT_READ_WRITE: c_int = 3;
const MAP_SHARED: c_int = 1;

unsafe extern "C" {
    fn mmap(
        at: *mut c_void,
        size: usize,
        prot: c_int,
        flags: c_int,
        fd: c_int,
        from: i64,
    ) -> *mut u8;
    safe fn pthread_self() -> Thread;
    safe fn _exit(status: c_int) -> !;
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Thread(usize);

impl Thread {
    pub fn current() -> Self {
        pthread_self()
    }
}

/// A file that the setup names.
pub fn inherited(descriptor: u64) -> File {
    // SAFETY: the command opened it for one part of the plugin, which takes it once.
    unsafe { File::from_raw_fd(descriptor as c_int) }
}

/// Maps the whole of a file that the setup names, for good.
pub fn shared_memory(descriptor: u64) -> *mut [u8] {
    let file = inherited(descriptor);
    let size = file.metadata().map_or(0, |it| it.len() as usize);
    // SAFETY: the kernel chooses an address that is free.
    let start =
        unsafe { mmap(ptr::null_mut(), size, PROT_READ_WRITE, MAP_SHARED, file.as_raw_fd(), 0) };
    if start.addr() == usize::MAX {
        fail(format_args!("cannot map shared memory: {}", std::io::Error::last_os_error()));
    }
    ptr::slice_from_raw_parts_mut(start, size)
}

/// Ends QEMU at once. The command knows why.
pub fn exit() -> ! {
    _exit(1)
}

/// Ends QEMU because the plugin cannot work in it.
pub fn fail(cause: impl Display) -> ! {
    eprintln!("{FAILURE}{cause}");
    exit()
}
