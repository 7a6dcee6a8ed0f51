//! The few calls of QEMU's plugin interface that are needed, across its versions.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

pub type PluginId = u64;

/// A translation block. Opaque.
#[repr(C)]
pub struct Block([u8; 0]);

/// An instruction of a translation block. Opaque.
#[repr(C)]
pub struct Instruction([u8; 0]);

/// The start of `qemu_info_t`.
#[repr(C)]
pub struct Info {
    target_name: *const c_char,
    oldest_version: c_int,
    pub version: c_int,
}

/// Gets the processor's number and the word given at registration.
pub type OnRun = extern "C" fn(u32, usize);
/// The callback neither reads nor writes the guest's registers.
pub const NO_REGISTERS: c_int = 0;

unsafe extern "C" {
    pub safe fn qemu_plugin_register_vcpu_tb_trans_cb(
        id: PluginId,
        call: extern "C" fn(PluginId, &Block),
    );
    pub safe fn qemu_plugin_register_atexit_cb(
        id: PluginId,
        call: extern "C" fn(PluginId, usize),
        word: usize,
    );
    pub safe fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: &Block,
        call: OnRun,
        flags: c_int,
        word: usize,
    );
    safe fn qemu_plugin_insn_vaddr(instruction: &Instruction) -> u64;
    safe fn qemu_plugin_insn_size(instruction: &Instruction) -> usize;
    safe fn qemu_plugin_tb_n_insns(block: &Block) -> usize;
    safe fn qemu_plugin_tb_get_insn(block: &Block, index: usize) -> Option<&Instruction>;
    /// Before version 3 it takes one argument and returns the bytes. Since then it copies them.
    fn qemu_plugin_insn_data(instruction: &Instruction, to: *mut u8, size: usize) -> *const u8;

    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    pub safe fn _exit(status: c_int) -> !;
}

/// The version that the plugin declares. QEMU 8 and older accept only up to 1, and QEMU 9 and newer
/// only 2 and up, so it is chosen as the library loads, before QEMU reads it.
#[unsafe(export_name = "qemu_plugin_version")]
static DECLARED_VERSION: AtomicI32 = AtomicI32::new(1);

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = declare_version;

extern "C" fn declare_version() {
    if !symbol(c"qemu_plugin_scoreboard_new").is_null() {
        DECLARED_VERSION.store(2, Relaxed);
    }
}

/// A function that only some versions have, or null.
pub fn symbol(name: &CStr) -> *mut c_void {
    // SAFETY: a null handle is RTLD_DEFAULT, and the name is a C string.
    unsafe { dlsym(ptr::null_mut(), name.as_ptr()) }
}

impl Block {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        (0..qemu_plugin_tb_n_insns(self)).filter_map(|index| qemu_plugin_tb_get_insn(self, index))
    }
}

impl Instruction {
    pub fn address(&self) -> u32 {
        qemu_plugin_insn_vaddr(self) as u32
    }

    pub fn size(&self) -> usize {
        qemu_plugin_insn_size(self)
    }

    /// Its two or four bytes, as a little-endian word. `version` is [`Info::version`].
    pub fn bits(&self, version: c_int) -> u32 {
        let mut bytes = [0; 4];
        let size = self.size().min(bytes.len());
        // SAFETY: `bytes` has room for `size`. The older form ignores the extra arguments, as the
        // C calling convention lets it, and returns the whole instruction.
        unsafe {
            let returned = qemu_plugin_insn_data(self, bytes.as_mut_ptr(), size);
            if version < 3 {
                returned.copy_to_nonoverlapping(bytes.as_mut_ptr(), size);
            }
        }
        u32::from_le_bytes(bytes)
    }
}
