//! Reports each block of code as it runs. All analysis is left to `cmn700 branches`, on another
//! processor.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock};

use crate::arm11::{self, Access, Cp15};
use crate::host;
use crate::qemu::{Block, Counter};
use crate::wire::blocks as wire;
use crate::wire::setup::{Item, Setup};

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
static OUTPUT: OnceLock<File> = OnceLock::new();

pub fn install(setup: &Setup) {
    if let Some(&[pipe]) = setup.get(Item::Blocks) {
        OUTPUT.get_or_init(|| host::inherited(pipe));
    }
}

pub fn instrument(block: &Block) {
    if OUTPUT.get().is_none() {
        return;
    }
    let instructions: Vec<_> = block.sized_instructions().collect();
    let (Some((first, _)), Some((last, _))) = (instructions.first(), instructions.last()) else {
        return;
    };
    let mut definition = vec![wire::DEFINE, first.address() as u32, instructions.len() as u32];
    definition.extend(instructions.iter().flat_map(|&(it, size)| [size as u32, it.bits()]));

    let mut numbers = NUMBERS.lock().expect("a panic here aborts");
    let next_number = numbers.len();
    let number = *numbers.entry(definition).or_insert_with_key(|definition| {
        definition.iter().for_each(|&word| send(word));
        next_number
    });
    match arm11::vector(first.address() as u32) {
        Some(offset) => first.before(on_vector, number << 5 | offset as usize),
        None => block.on_start(on_start, number),
    }
    FINISHED.count(last);
    Cp15::watch(block, |access| tag(access).is_some(), on_cp15);
    if wire::sleeps(last.bits()) {
        last.before(on_sleep, 0);
    }
}

/// The word holds the block's number, above its offset among the vectors.
extern "C" fn on_vector(core: u32, word: usize) {
    // Code may also just jump here, but then the mode is not the exception's. A SWI or an undefined
    // instruction is the last of its block, so it needs no report.
    let exception = match (word % 32, arm11::mode()) {
        (0x0c, 0x17) | (0x18, 0x12) | (0x1c, 0x11) => Some((wire::INTERRUPT, 4)),
        (0x10, 0x17) => Some((wire::ABORT, 8)),
        _ => None,
    };
    if let Some((tag, link_offset)) = exception {
        send(tag);
        send(arm11::register(arm11::LR).wrapping_sub(link_offset));
    }
    on_start(core, word >> 5);
}

fn tag(access: Access) -> Option<u32> {
    Some(match access {
        Access::Write(1, 0, 0) => wire::SCTLR,
        Access::Write(1, 0, 1) => wire::ACTLR,
        Access::Read(1, 0, 1) => wire::ACTLR_READ,
        // Invalidating the whole instruction cache, or a new process or context ID, also flushes it.
        Access::Write(7, 5, 6 | 0) | Access::Write(7, 7, 0) | Access::Write(13, 0, 0 | 1) => {
            wire::FLUSH_BTAC
        }
        Access::Write(7, 5, 7) => wire::FLUSH_BTAC_ENTRY,
        _ => return None,
    })
}

extern "C" fn on_cp15(_: u32, word: usize) {
    let Some(cp15) = Cp15::running(word) else { return };
    // Only a flush can have its operand hidden, and then it is taken to cover everything.
    let words = tag(cp15.access).zip(cp15.operand()).unwrap_or((wire::FLUSH_BTAC, 0));
    send(words.0);
    send(words.1);
}

extern "C" fn on_sleep(_: u32, _: usize) {
    flush();
}

extern "C" fn on_start(_: u32, number: usize) {
    let finished = FINISHED.value;
    let cut_short = if finished.load(Relaxed) == 0 { wire::CUT_SHORT } else { 0 };
    finished.store(0, Relaxed);
    send(number as u32 | cut_short);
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
pub fn flush() {
    let words = &BUFFER[..BUFFERED.swap(0, Relaxed)];
    let bytes: Vec<_> = words.iter().map(|word| word.load(Relaxed).to_ne_bytes()).collect();
    if OUTPUT.get().is_some_and(|mut output| output.write_all(bytes.as_flattened()).is_err()) {
        // The command has stopped listening, and says why.
        host::exit();
    }
}
