//! The QEMU plugin, which the build script compiles and the command embeds.
//!
//! It has four parts, each of which does nothing unless the command's setup asks for it:
//! `confinement` keeps the guest from the host's files, `bus` puts the model and a machine file's
//! devices on the guest's bus, `stale` finds code that runs unsynchronised, and `blocks` reports
//! the code that runs.

extern crate alloc;

mod arm11;
mod blocks;
mod bus;
mod confinement;
mod host;
mod journal;
mod qemu;
mod stale;
#[path = "../wire/mod.rs"]
mod wire;

use std::ffi::{CStr, c_char, c_int};

use qemu::{Block, Info, PluginId};
use wire::setup::Setup;

/// QEMU's entry point. The one argument is `setup=PATH`.
///
/// # Safety
///
/// `argv` must point to `argc` C strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn qemu_plugin_install(
    id: PluginId,
    info: &Info,
    argc: c_int,
    argv: *const *const c_char,
) -> c_int {
    // SAFETY: there is a first argument.
    let argument = (argc == 1).then(|| unsafe { CStr::from_ptr(*argv) });
    let path = argument.and_then(|argument| argument.to_str().ok()?.strip_prefix("setup="));
    let Some(bytes) = path.and_then(|path| std::fs::read(path).ok()) else { return -1 };
    let setup = Setup(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect());

    qemu::register(id, info, qemu::Callbacks { on_translation, on_exit });
    blocks::install(&setup);
    bus::install(&setup);
    stale::install(&setup);
    confinement::install(&setup);
    0
}

fn on_translation(block: &Block) {
    blocks::instrument(block);
    bus::instrument(block);
    stale::instrument(block);
}

fn on_exit() {
    blocks::flush();
    bus::finish();
}
