//! The journal: a stream of words from the monitor or the plugin to the command.
//!
//! Words collect in memory that the command shares, and go down a pipe when there are many or one
//! is urgent. However QEMU ends, the command finds the rest in that memory.

use core::sync::atomic::{AtomicU64, Ordering};

/// As much as a pipe holds.
pub const CAPACITY: usize = 8192;

#[repr(C)]
pub struct Shared {
    /// The `[pc, link, offset]` of the latest access to the window, to explain a hang.
    pub last_access: [u64; 3],
    /// How many words have been written in all.
    pub written: AtomicU64,
    /// Word `n` lies at `n % CAPACITY`.
    pub ring: [u64; CAPACITY],
}

/// The memory that the plugin shares with the command.
#[repr(C)]
pub struct PluginShared {
    pub journal: Shared,
    pub last_blocks: LastBlocks,
}

/// The last instruction of each of the two most recent blocks of code, the latest first. They
/// explain a jump to nothing, and a lock-up.
pub type LastBlocks = [AtomicU64; 2];

pub struct Journal<Pipe> {
    shared: &'static mut Shared,
    /// How many words have gone down the pipe.
    sent: usize,
    pipe: Pipe,
}

/// The sending end of the pipe.
pub trait Pipe {
    fn send(&mut self, bytes: &[u8]);
}

impl<P: Pipe> Journal<P> {
    /// `shared` is all zeros.
    pub fn new(shared: &'static mut Shared, pipe: P) -> Self {
        Self { shared, sent: 0, pipe }
    }

    #[inline]
    pub fn set_last_access(&mut self, pc: u64, link: u64, offset: u32) {
        self.shared.last_access = [pc, link, offset.into()];
    }

    #[inline]
    pub fn push(&mut self, word: u64) {
        let written = *self.shared.written.get_mut() as usize;
        self.shared.ring[written % CAPACITY] = word;
        // The count must not get ahead of the word, in case QEMU is ended just here.
        self.shared.written.store(written as u64 + 1, Ordering::Release);
        if (written + 1).is_multiple_of(CAPACITY) {
            self.flush();
        }
    }

    #[cold]
    pub fn flush(&mut self) {
        let waiting = *self.shared.written.get_mut() as usize - self.sent;
        // The ring is flushed each time that it wraps, so the waiting words are in one piece.
        let words = &self.shared.ring[self.sent % CAPACITY..][..waiting];
        // SAFETY: any words are also bytes.
        self.pipe.send(unsafe { words.align_to().1 });
        self.sent += waiting;
    }
}
