//! Passes on what the guest and QEMU print.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

use defmt_decoder::{DecodeError, Table};

/// Where the guest's output goes.
#[derive(Clone, Copy)]
pub enum Sink {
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

/// Prints text as it comes, so that a prompt shows before its line ends.
pub fn text(source: impl Read, sink: Sink) -> io::Result<()> {
    drain(source, |bytes| sink.print(bytes))
}

/// Prints defmt frames, a line each.
pub fn defmt(source: impl Read, table: &Table, sink: Sink) -> io::Result<()> {
    let colored = sink.is_terminal();
    let mut decoder = table.new_stream_decoder();
    drain(source, |bytes| {
        decoder.received(bytes);
        loop {
            match decoder.decode() {
                Ok(frame) => sink.print(format!("{}\n", frame.display(colored)).as_bytes())?,
                Err(DecodeError::UnexpectedEof) => return Ok(()),
                Err(DecodeError::Malformed) if table.encoding().can_recover() => {
                    eprintln!("warning: skipped a malformed defmt frame");
                }
                Err(malformed) => return Err(io::Error::other(malformed)),
            }
        }
    })
}

/// Prints QEMU's warnings, and returns the errors with which `program` gave up.
pub fn diagnostics(source: impl Read, program: &str) -> Vec<String> {
    let mut errors = Vec::new();
    // The guest's standard error comes this way too, and can hold any bytes.
    for line in BufReader::new(source).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line).into_owned();
        match line.strip_prefix(program) {
            // A board's built-in network card, which has no network on purpose.
            Some(warning) if warning.ends_with("has no peer") => {}
            Some(error) if !error.contains("warning:") => errors.push(line),
            _ => eprintln!("{line}"),
        }
    }
    errors
}
