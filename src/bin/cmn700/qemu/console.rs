//! Passes on what the guest and QEMU print.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

use defmt_decoder::{DecodeError, Table};

/// Calls `take` with each piece that arrives, until the other end closes.
fn drain(mut source: impl Read, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = source.read(&mut buffer) {
        take(&buffer[..length])?;
    }
    Ok(())
}

/// Prints text as it comes, so that a prompt shows before its line ends.
pub fn text(source: impl Read) -> io::Result<()> {
    drain(source, |bytes| {
        let mut out = io::stdout().lock();
        out.write_all(bytes)?;
        out.flush()
    })
}

/// Prints defmt frames, a line each.
pub fn defmt(source: impl Read, table: &Table) -> io::Result<()> {
    let colored = io::stdout().is_terminal();
    let mut decoder = table.new_stream_decoder();
    drain(source, |bytes| {
        decoder.received(bytes);
        loop {
            match decoder.decode() {
                Ok(frame) => writeln!(io::stdout(), "{}", frame.display(colored))?,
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
    for line in BufReader::new(source).lines().map_while(Result::ok) {
        match line.strip_prefix(program) {
            // A board's built-in network card, which has no network on purpose.
            Some(warning) if warning.ends_with("has no peer") => {}
            Some(error) if !error.contains("warning:") => errors.push(line),
            _ => eprintln!("{line}"),
        }
    }
    errors
}
