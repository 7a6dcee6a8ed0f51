//! Reports each block of code as it runs. All analysis is left to `cmn700 branches`, on another
//! processor.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock};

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
    let instructions: Vec<_> = block.instructions().collect();
    let (Some(first), Some(last)) = (instructions.first(), instructions.last()) else { return };
    let mut definition = vec![wire::DEFINE, first.address() as u32, instructions.len() as u32];
    for (index, instruction) in instructions.iter().enumerate() {
        // When QEMU 7 peeks at the last halfword of a page, it adds it to the instruction before.
        let size = match instructions.get(index + 1) {
            Some(next) => next.address().wrapping_sub(instruction.address()) as u32,
            None => instruction.size() as u32,
        };
        definition.extend([size, instruction.bits()]);
    }

    let mut numbers = NUMBERS.lock().expect("a panic here aborts");
    let next_number = numbers.len();
    let number = *numbers.entry(definition).or_insert_with_key(|definition| {
        definition.iter().for_each(|&word| send(word));
        next_number
    });
    block.on_start(on_start, number);
    FINISHED.count(last);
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
