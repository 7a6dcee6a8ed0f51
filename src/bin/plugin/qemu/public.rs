//! The few calls of QEMU's plugin interface that are needed, across its versions.

use std::ffi::{c_char, c_int};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::internal::release;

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
    version: c_int,
}

/// Gets the core's number and the word given at registration.
pub type OnStart = extern "C" fn(u32, usize);
/// Gets the core's number, the kind of access, its address and the word given at registration.
type OnAccess = extern "C" fn(u32, AccessInfo, u64, usize);
/// The callback does not ask the plugin interface for the guest's registers.
const NO_REGISTERS: c_int = 0;
const READS_REGISTERS: c_int = 1;
const STORES: c_int = 2;
const LOADS_AND_STORES: c_int = 3;

/// `qemu_plugin_meminfo_t`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct AccessInfo(u32);

impl AccessInfo {
    /// How many bytes it wrote, unless it is a load.
    pub fn stored(self) -> Option<u64> {
        qemu_plugin_mem_is_store(self).then(|| 1 << qemu_plugin_mem_size_shift(self))
    }
}

/// Whether a callback before an instruction always sees the registers as they are there. In QEMU 7
/// it may see an older value of one that the block writes both before and after that instruction.
pub fn shows_every_register() -> bool {
    registered().version >= 2
}

// An older version ignores the arguments that it lacks, as the C calling convention lets it.
unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: PluginId, call: *const (), word: usize);
    safe fn qemu_plugin_register_atexit_cb(id: PluginId, call: extern "C" fn(), word: usize);
    safe fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: &Block,
        call: OnStart,
        flags: c_int,
        word: usize,
    );
    safe fn qemu_plugin_register_vcpu_mem_cb(
        instruction: &Instruction,
        call: OnAccess,
        flags: c_int,
        directions: c_int,
        word: usize,
    );
    safe fn qemu_plugin_register_vcpu_insn_exec_cb(
        instruction: &Instruction,
        call: OnStart,
        flags: c_int,
        word: usize,
    );
    safe fn qemu_plugin_mem_is_store(access: AccessInfo) -> bool;
    safe fn qemu_plugin_mem_size_shift(access: AccessInfo) -> u32;
    safe fn qemu_plugin_insn_vaddr(instruction: &Instruction) -> u64;
    safe fn qemu_plugin_insn_size(instruction: &Instruction) -> usize;
    safe fn qemu_plugin_tb_n_insns(block: &Block) -> usize;
    safe fn qemu_plugin_tb_get_insn(block: &Block, index: usize) -> Option<&Instruction>;
    /// Before version 3 it takes one argument and returns the bytes. Since then it copies them.
    fn qemu_plugin_insn_data(instruction: &Instruction, to: *mut u8, size: usize) -> *const u8;
}

/// The interface version that the plugin declares. No one number suits every release, so it is chosen as the
/// library loads, before QEMU reads it.
#[unsafe(export_name = "qemu_plugin_version")]
static DECLARED_VERSION: AtomicI32 = AtomicI32::new(0);

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = declare_version;

extern "C" fn declare_version() {
    let version = match release() {
        Some((..9, _)) => 1,
        Some((..11, _) | (11, 0)) => 2,
        _ => 7,
    };
    DECLARED_VERSION.store(version, Relaxed);
}

pub struct Callbacks {
    /// QEMU has translated a block, which has yet to run.
    pub on_translation: fn(&Block),
    pub on_exit: fn(),
}

struct Registered {
    callbacks: Callbacks,
    /// The version of the interface that QEMU has.
    version: c_int,
}

static REGISTERED: OnceLock<Registered> = OnceLock::new();

fn registered() -> &'static Registered {
    REGISTERED.get().expect("set before any callback is registered")
}

pub fn register(id: PluginId, info: &Info, callbacks: Callbacks) {
    extern "C" fn translated(block: &Block) {
        (registered().callbacks.on_translation)(block);
    }
    extern "C" fn translated_before_7(_: PluginId, block: &Block) {
        translated(block);
    }
    extern "C" fn exiting() {
        (registered().callbacks.on_exit)();
    }
    REGISTERED.get_or_init(|| Registered { callbacks, version: info.version });
    let call =
        if info.version < 7 { translated_before_7 as *const () } else { translated as *const () };
    // SAFETY: the function takes what this version passes.
    unsafe { qemu_plugin_register_vcpu_tb_trans_cb(id, call, 0) };
    qemu_plugin_register_atexit_cb(id, exiting, 0);
}

impl Block {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        (0..qemu_plugin_tb_n_insns(self)).filter_map(|index| qemu_plugin_tb_get_insn(self, index))
    }

    /// Each instruction, with its size.
    pub fn sized_instructions(&self) -> impl Iterator<Item = (&Instruction, usize)> {
        // When QEMU 7 peeks at the last halfword of a page, it adds it to the instruction before.
        let ends = self.instructions().skip(1).map(|next| Some(next.address())).chain([None]);
        self.instructions().zip(ends).map(|(it, end)| {
            (it, end.map_or_else(|| it.size(), |end| end.wrapping_sub(it.address()) as usize))
        })
    }

    /// Has `call` made each time that the block starts.
    pub fn on_start(&self, call: OnStart, word: usize) {
        qemu_plugin_register_vcpu_tb_exec_cb(self, call, NO_REGISTERS, word);
    }
}

impl Instruction {
    pub fn address(&self) -> u64 {
        qemu_plugin_insn_vaddr(self)
    }

    fn size(&self) -> usize {
        qemu_plugin_insn_size(self)
    }

    /// Its two or four bytes, as a little-endian word.
    pub fn bits(&self) -> u32 {
        let mut bytes = [0; 4];
        let size = self.size().min(bytes.len());
        // SAFETY: `bytes` has room for `size`. The older form returns the whole instruction.
        unsafe {
            let returned = qemu_plugin_insn_data(self, bytes.as_mut_ptr(), size);
            if registered().version < 3 {
                returned.copy_to_nonoverlapping(bytes.as_mut_ptr(), size);
            }
        }
        u32::from_le_bytes(bytes)
    }

    /// Has `call` made each time that it starts, even if its condition fails. The call may read the
    /// core's registers.
    pub fn before(&self, call: OnStart, word: usize) {
        qemu_plugin_register_vcpu_insn_exec_cb(self, call, READS_REGISTERS, word);
    }

    /// Has `call` made after each of its stores.
    pub fn after_store(&self, call: OnAccess, word: usize) {
        qemu_plugin_register_vcpu_mem_cb(self, call, NO_REGISTERS, STORES, word);
    }

    /// Has `call` made after each of its loads and stores.
    pub fn after_access(&self, call: OnAccess, word: usize) {
        qemu_plugin_register_vcpu_mem_cb(self, call, NO_REGISTERS, LOADS_AND_STORES, word);
    }
}
