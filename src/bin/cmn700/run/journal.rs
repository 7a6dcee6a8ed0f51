//! Reads the journal that the monitor or the plugin keeps.

use std::fs::File;
use std::io::{self, BufReader, Cursor, ErrorKind, PipeReader, Read};
use std::mem::offset_of;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};

use crate::qemu::{self, Qemu};
use crate::wire::event::{Event, Header};
use crate::wire::journal::{CAPACITY, PluginShared, Shared};
use crate::wire::setup::Item;

const WORD: usize = size_of::<u64>();

pub struct Journal {
    bytes: BufReader<Source>,
    words: Vec<[u8; WORD]>,
}

/// What the guest did last, which helps to explain a hang or a lock-up.
pub struct Clues {
    /// The `[pc, link, offset]` of its last access to the mesh.
    pub last_access: Option<[u64; 3]>,
    /// Under the plugin, where its last two blocks of code end, the latest first.
    pub last_blocks: [u64; 2],
}

/// The pipe, and after its end the words that QEMU never sent down it.
struct Source {
    pipe: PipeReader,
    received: usize,
    /// The file that holds [`Shared`] at `offset`.
    memory: File,
    offset: u64,
    rest: Option<Cursor<Vec<u8>>>,
}

impl Journal {
    /// For a journal that lies at `offset` in `memory`. Also returns the pipe's number in QEMU.
    pub fn in_memory(qemu: &mut Qemu, memory: File, offset: u64) -> Result<(Self, u64)> {
        let (pipe, theirs) = io::pipe()?;
        let source = Source { pipe, received: 0, memory, offset, rest: None };
        let bytes = BufReader::with_capacity(CAPACITY * WORD, source);
        Ok((Self { bytes, words: Vec::new() }, qemu.share(theirs)))
    }

    /// Has the plugin keep a journal for `part`, which is [`Item::Bus`] or [`Item::StaleCode`].
    pub fn of_plugin(qemu: &mut Qemu, part: Item) -> Result<Self> {
        let memory = qemu::memory_file(size_of::<PluginShared>() as u64)?;
        let theirs = qemu.share(memory.try_clone()?);
        let (journal, pipe) = Self::in_memory(qemu, memory, 0)?;
        qemu.plugin.add(part, &[pipe, theirs]);
        Ok(journal)
    }

    /// Waits for the next event. `None` once QEMU has ended and all have been read.
    pub fn next(&mut self) -> Result<Option<Event>> {
        let mut read = || {
            let mut header = [0; WORD];
            self.bytes.read_exact(&mut header)?;
            let header = Header::from_bits(u64::from_le_bytes(header));
            self.words.resize(header.words.into(), [0; WORD]);
            self.bytes.read_exact(self.words.as_flattened_mut())?;
            io::Result::Ok(Event::decode(header, &self.words))
        };
        match read() {
            // QEMU may have been ended halfway through an event.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
            event => event?.context("the guest has damaged the journal of its accesses").map(Some),
        }
    }

    /// QEMU must have ended.
    pub fn into_clues(self) -> Clues {
        let source = self.bytes.get_ref();
        let last_access = source.words::<3>(offset_of!(Shared, last_access)).ok();
        Clues {
            last_access: last_access.filter(|&[pc, ..]| pc != 0),
            last_blocks: source.words(offset_of!(PluginShared, last_blocks)).unwrap_or_default(),
        }
    }
}

impl Source {
    fn words<const N: usize>(&self, field: usize) -> io::Result<[u64; N]> {
        let mut words = [[0; WORD]; N];
        self.memory.read_exact_at(words.as_flattened_mut(), self.offset + field as u64)?;
        Ok(words.map(u64::from_le_bytes))
    }

    /// The bytes that reached the shared ring, but not the pipe.
    fn unsent(&self) -> io::Result<Vec<u8>> {
        let [written] = self.words(offset_of!(Shared, written))?;
        let start = self.received % (CAPACITY * WORD);
        let length = (written as usize).saturating_mul(WORD).saturating_sub(self.received);
        let mut bytes = vec![0; length.min(CAPACITY * WORD - start)];
        let start = self.offset + (offset_of!(Shared, ring) + start) as u64;
        self.memory.read_exact_at(&mut bytes, start)?;
        Ok(bytes)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(rest) = &mut self.rest {
            return rest.read(buffer);
        }
        let length = self.pipe.read(buffer)?;
        self.received += length;
        if length > 0 {
            return Ok(length);
        }
        let unsent = self.unsent()?;
        self.rest.insert(Cursor::new(unsent)).read(buffer)
    }
}
