//! Shows how far a long run has come.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

/// One line that is rewritten on a terminal, and a line now and then in a log.
pub struct Progress {
    started: Instant,
    shown: Option<Instant>,
    on_terminal: bool,
}

impl Progress {
    pub fn start() -> Self {
        Self { started: Instant::now(), shown: None, on_terminal: stderr().is_terminal() }
    }

    pub fn show(&mut self, instructions: u64) {
        let (interval, end) = if self.on_terminal { (250, '\r') } else { (1000, '\n') };
        if self.shown.unwrap_or(self.started).elapsed() >= Duration::from_millis(interval) {
            self.shown = Some(Instant::now());
            let millions = instructions as f64 / 1e6;
            let rate = millions / self.started.elapsed().as_secs_f64();
            eprint!("Followed {millions:.0} M instructions, {rate:.0} M a second {end}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.on_terminal && self.shown.is_some() {
            eprintln!();
        }
    }
}
