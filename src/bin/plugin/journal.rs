//! The plugin's end of a [journal](crate::wire::journal) to the command.

use std::fs::File;
use std::io::Write;

use crate::host;
use crate::wire::journal::{self, LastBlocks, Pipe, PluginShared};

pub type Journal = journal::Journal<File>;

impl Pipe for File {
    fn send(&mut self, bytes: &[u8]) {
        if self.write_all(bytes).is_err() {
            // The command has stopped listening, and says why.
            host::exit();
        }
    }
}

/// Opens the journal whose pipe and shared memory have these file descriptors.
pub fn open(pipe: u64, memory: u64) -> (Journal, &'static LastBlocks) {
    // SAFETY: the command made the file for this structure, and reads it only after QEMU's end.
    let PluginShared { journal, last_blocks } = unsafe { &mut *host::shared_memory(memory).cast() };
    (Journal::new(journal, host::inherited(pipe)), last_blocks)
}
