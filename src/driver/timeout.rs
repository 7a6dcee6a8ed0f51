//! The bound on every wait.

/// How long the driver waits for the hardware, at each step.
#[derive(Clone, Copy, Debug)]
pub struct Timeout {
    polls: u32,
    clock: Option<fn() -> u64>,
    ticks: u64,
}

impl Timeout {
    /// A million polls.
    pub const DEFAULT: Self = Self::polls(1_000_000);

    /// Gives up after looking `polls` times, and looks at least once.
    pub const fn polls(polls: u32) -> Self {
        Self { polls, clock: None, ticks: 0 }
    }

    /// Gives up once `clock` has advanced by `ticks`, or after `u32::MAX` polls should it stand still.
    pub const fn clock(clock: fn() -> u64, ticks: u64) -> Self {
        Self { polls: u32::MAX, clock: Some(clock), ticks }
    }

    /// Polls until `done` or the time is up, and says which.
    pub(crate) fn wait(self, done: &mut dyn FnMut() -> bool) -> bool {
        let now = || self.clock.map_or(0, |clock| clock());
        let start = now();
        for _ in 1..self.polls {
            if done() {
                return true;
            }
            if now().wrapping_sub(start) > self.ticks {
                break;
            }
        }
        // One look after the deadline, in case the caller was interrupted across it.
        done()
    }
}
