//! Passes on what the guest and QEMU print, and watches it for the text that ends a run.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use defmt_decoder::{DecodeError, Table};

use crate::wire::setup::FAILURE;

/// How long a guest that has printed the awaited text has to finish that line.
const REST_OF_LINE: Duration = Duration::from_millis(200);
/// A longer line is printed in pieces.
const LONGEST_LINE: usize = 1 << 16;

/// Where the guest's output goes.
#[derive(Clone, Copy, Default)]
pub enum Sink {
    #[default]
    Stdout,
    Stderr,
}

impl Sink {
    fn print(self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Self::Stderr => io::stderr().write_all(bytes),
        }
    }

    fn is_terminal(self) -> bool {
        match self {
            Self::Stdout => io::stdout().is_terminal(),
            Self::Stderr => io::stderr().is_terminal(),
        }
    }
}

/// The output of one guest, which can come by several [streams](Stream).
#[derive(Default)]
pub struct Console {
    sink: Sink,
    /// The prefix of each line, if other output is mixed with the guest's. Lines are then printed
    /// whole. Without a label, text is printed as it comes, so that a prompt shows.
    label: Option<String>,
    /// The text that ends the run.
    until: Option<String>,
    /// When the guest printed that text.
    reached: OnceLock<Instant>,
    /// The guest has finished the line with that text, so QEMU can be ended.
    closed: AtomicBool,
}

impl Console {
    pub fn new(sink: Sink, label: Option<String>, until: Option<String>) -> Self {
        Self { sink, label, until, ..Self::default() }
    }

    /// The text that ends the run.
    pub fn until(&self) -> Option<&str> {
        self.until.as_deref()
    }

    pub fn has_reached(&self) -> bool {
        self.reached.get().is_some()
    }

    /// Whether the line with the awaited text is complete, or has had its time.
    pub(super) fn is_done(&self) -> bool {
        self.closed.load(Relaxed)
            || self.reached.get().is_some_and(|at| at.elapsed() > REST_OF_LINE)
    }

    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or_default()
    }

    pub fn stream(&self) -> Stream<'_> {
        self.stream_to(self.sink)
    }

    fn stream_to(&self, sink: Sink) -> Stream<'_> {
        let (unprinted, recent) = Default::default();
        Stream { console: self, sink, unprinted, recent, state: State::Watching }
    }

    /// Prints text until the other end closes.
    pub(super) fn text(&self, source: impl Read) -> io::Result<()> {
        let mut stream = self.stream();
        drain(source, |bytes| stream.print(bytes))?;
        stream.finish()
    }

    /// Prints defmt frames, a line each.
    pub(super) fn defmt(&self, source: impl Read, table: &Table) -> io::Result<()> {
        let (colored, mut stream) = (self.sink.is_terminal(), self.stream());
        let mut decoder = table.new_stream_decoder();
        drain(source, |bytes| {
            decoder.received(bytes);
            loop {
                match decoder.decode() {
                    Ok(frame) => {
                        stream.print(format!("{}\n", frame.display(colored)).as_bytes())?
                    }
                    Err(DecodeError::UnexpectedEof) => return Ok(()),
                    Err(DecodeError::Malformed) if table.encoding().can_recover() => {
                        eprintln!("warning: skipped a malformed defmt frame");
                    }
                    Err(malformed) => return Err(io::Error::other(malformed)),
                }
            }
        })
    }

    /// Prints the warnings of QEMU, which is `program`, and returns the rest of what it says.
    pub(super) fn diagnostics(&self, source: impl Read, program: &str) -> Diagnostics {
        let (mut found, mut stream) = (Diagnostics::default(), self.stream_to(Sink::Stderr));
        let mut is_locked_up = false;
        // The guest's standard error comes this way too, and can hold any bytes.
        for line in BufReader::new(source).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line).into_owned();
            // The registers follow, and then QEMU aborts.
            is_locked_up |= line.starts_with("qemu: fatal: Lockup");
            match line.strip_prefix(program).or(line.strip_prefix(FAILURE)) {
                _ if is_locked_up => {
                    let pc =
                        line.split_once("R15=").map(|(_, pc)| u64::from_str_radix(pc.trim(), 16));
                    found.lock_up = found.lock_up.or(pc.and_then(Result::ok));
                }
                // A board's built-in network card, which has no network on purpose.
                Some(warning) if warning.ends_with("has no peer") => {}
                Some(error) if !error.contains("warning:") => found.errors.push(line),
                _ => _ = stream.print(format!("{line}\n").as_bytes()),
            }
        }
        found
    }
}

#[derive(Default)]
pub(super) struct Diagnostics {
    /// The errors with which QEMU or the plugin gave up.
    pub errors: Vec<String>,
    /// Where a Cortex-M locked up.
    pub lock_up: Option<u64>,
}

/// One channel of a guest's output, such as a UART or semihosting's standard output.
pub struct Stream<'a> {
    console: &'a Console,
    sink: Sink,
    unprinted: Vec<u8>,
    /// The latest bytes, up to as many as the awaited text has.
    recent: VecDeque<u8>,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Watching,
    /// It has had the awaited text, and ends with this line.
    LastLine,
    Closed,
}

impl Stream<'_> {
    pub fn print(&mut self, bytes: &[u8]) -> io::Result<()> {
        for &byte in bytes {
            if self.is_closed() {
                break;
            }
            self.unprinted.push(byte);
            self.watch(byte);
            let ends_line = byte == b'\n' || self.unprinted.len() == LONGEST_LINE;
            if ends_line && self.console.label.is_some() {
                self.flush()?;
            }
        }
        if self.console.label.is_none() { self.flush() } else { Ok(()) }
    }

    /// Whether the line with the awaited text has come this way.
    pub fn is_closed(&self) -> bool {
        self.state == State::Closed
    }

    /// Ends a last line that the guest left open, if other lines may follow.
    pub fn finish(mut self) -> io::Result<()> {
        if self.state == State::LastLine || !self.unprinted.is_empty() {
            self.unprinted.push(b'\n');
        }
        self.flush()
    }

    fn watch(&mut self, byte: u8) {
        let Some(until) = self.console.until() else { return };
        self.recent.push_back(byte);
        if self.recent.len() > until.len() {
            self.recent.pop_front();
        }
        if self.recent == until.as_bytes() {
            self.console.reached.get_or_init(Instant::now);
            self.state = State::LastLine;
        }
        if self.state == State::LastLine && byte == b'\n' {
            self.console.closed.store(true, Relaxed);
            self.state = State::Closed;
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.unprinted.is_empty() {
            return Ok(());
        }
        let text = [self.console.label().as_bytes(), &self.unprinted].concat();
        self.unprinted.clear();
        self.sink.print(&text)
    }
}

/// Calls `take` with each piece that arrives, until the other end closes.
pub fn drain(
    mut source: impl Read,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = source.read(&mut buffer) {
        take(&buffer[..length])?;
    }
    Ok(())
}
