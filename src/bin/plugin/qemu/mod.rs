//! Every call into QEMU.

mod counter;
mod internal;
mod public;

use std::ffi::{CStr, c_char, c_void};

pub use counter::Counter;
pub use internal::{Core, Device, Layer, Memory, when_machine_is_built};
pub use public::{
    AccessInfo, Block, Callbacks, Info, Instruction, OnStart, PluginId, register,
    shows_every_register,
};

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// A function that not every QEMU has. Linking to it would keep the plugin from loading.
///
/// # Safety
///
/// If QEMU has the function, `F` must be the type of a pointer to it.
unsafe fn function<F>(name: &CStr) -> Option<F> {
    // SAFETY: a null handle is RTLD_DEFAULT, and an optional function pointer is null for `None`.
    unsafe { std::mem::transmute_copy(&dlsym(std::ptr::null_mut(), name.as_ptr())) }
}
