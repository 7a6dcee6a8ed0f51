//! Shows how far a long run has come.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

/// One line that is rewritten on a terminal. A log gets nothing.
pub struct Progress {
    verb: &'static str,
    unit: String,
    started: Instant,
    shown: Option<Instant>,
    on_terminal: bool,
}

impl Progress {
    /// The line reads: `verb`, the millions that are done, `unit`, and the rate.
    pub fn start(verb: &'static str, unit: String) -> Self {
        Self {
            verb,
            unit,
            started: Instant::now(),
            shown: None,
            on_terminal: stderr().is_terminal(),
        }
    }

    pub fn show(&mut self, done: u64) {
        let is_due = self.shown.unwrap_or(self.started).elapsed() >= Duration::from_millis(250);
        if self.on_terminal && is_due {
            self.shown = Some(Instant::now());
            let millions = done as f64 / 1e6;
            let rate = millions / self.started.elapsed().as_secs_f64();
            eprint!("{} {millions:.1} M {}, {rate:.1} M a second \r", self.verb, self.unit);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown.is_some() {
            eprintln!();
        }
    }
}
