//! A QEMU plugin that reports each block of code as it runs. It is a library of its own, which the
//! build script compiles and the command embeds. All analysis is left to the command, on another
//! processor.

mod counter;
mod qemu;
#[path = "../wire.rs"]
mod wire;

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_int};
use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock};

use counter::Counter;
use qemu::{Block, Info, NO_REGISTERS, PluginId};

/// As much as a pipe holds.
const BUFFER_WORDS: usize = 16 * 1024;

// An ARM11 machine has one processor, so one thread at a time uses these and plain loads and stores
// are enough.
static BUFFER: [AtomicU32; BUFFER_WORDS] = [const { AtomicU32::new(0) }; BUFFER_WORDS];
static BUFFERED: AtomicUsize = AtomicUsize::new(0);
/// Zero from the start of a block until its last instruction.
static FINISHED: LazyLock<Counter> = LazyLock::new(Counter::new);

/// Block numbers by definition, so that code which QEMU translates again keeps its number.
static NUMBERS: Mutex<BTreeMap<Vec<u32>, usize>> = Mutex::new(BTreeMap::new());
static HOST: OnceLock<Host> = OnceLock::new();

struct Host {
    output: File,
    version: c_int,
}

/// QEMU's entry point. The one argument is `output=PATH`.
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
    let path = argument.and_then(|argument| argument.to_str().ok()?.strip_prefix("output="));
    let Some(output) = path.and_then(|path| File::create(path).ok()) else { return -1 };
    HOST.get_or_init(|| Host { output, version: info.version });
    qemu::qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu::qemu_plugin_register_atexit_cb(id, on_exit, 0);
    0
}

extern "C" fn on_translation(_: PluginId, block: &Block) {
    let instructions: Vec<_> = block.instructions().collect();
    let (Some(first), Some(last)) = (instructions.first(), instructions.last()) else { return };
    let mut definition = vec![wire::DEFINE, first.address(), instructions.len() as u32];
    for (index, instruction) in instructions.iter().enumerate() {
        // When QEMU 7 peeks at the last halfword of a page, it adds it to the instruction before.
        let size = match instructions.get(index + 1) {
            Some(next) => next.address().wrapping_sub(instruction.address()),
            None => instruction.size() as u32,
        };
        definition.extend([size, instruction.bits(host().version)]);
    }

    let mut numbers = NUMBERS.lock().expect("a panic here aborts");
    let next_number = numbers.len();
    let number = *numbers.entry(definition).or_insert_with_key(|definition| {
        definition.iter().for_each(|&word| send(word));
        next_number
    });
    qemu::qemu_plugin_register_vcpu_tb_exec_cb(block, on_start, NO_REGISTERS, number);
    FINISHED.count(last);
}

extern "C" fn on_start(_: u32, number: usize) {
    let finished = FINISHED.value;
    let cut_short = if finished.load(Relaxed) == 0 { wire::CUT_SHORT } else { 0 };
    finished.store(0, Relaxed);
    send(number as u32 | cut_short);
}

extern "C" fn on_exit(_: PluginId, _: usize) {
    flush();
}

#[inline]
fn send(word: u32) {
    let index = BUFFERED.load(Relaxed) % BUFFER_WORDS;
    BUFFER[index].store(word, Relaxed);
    BUFFERED.store(index + 1, Relaxed);
    if index + 1 == BUFFER_WORDS {
        flush();
    }
}

#[cold]
fn flush() {
    let words = &BUFFER[..BUFFERED.swap(0, Relaxed)];
    let bytes: Vec<_> = words.iter().map(|word| word.load(Relaxed).to_ne_bytes()).collect();
    if (&host().output).write_all(bytes.as_flattened()).is_err() {
        // The command has stopped listening, and says why.
        qemu::_exit(1);
    }
}

fn host() -> &'static Host {
    HOST.get().expect("set before any callback is registered")
}
