//! The bound on every wait.

/// How long the driver waits for the hardware, at each step.
#[derive(Clone, Copy, Debug)]
pub struct Timeout {
    polls: u32,
    clock: Clock,
    ticks: u64,
}

#[derive(Clone, Copy, Debug)]
enum Clock {
    None,
    Rust(fn() -> u64),
    C(extern "C" fn() -> u64),
}

impl Timeout {
    /// A million polls.
    pub const DEFAULT: Self = Self::polls(1_000_000);

    /// Gives up after `polls` polls. It always polls at least once.
    pub const fn polls(polls: u32) -> Self {
        Self { polls, clock: Clock::None, ticks: 0 }
    }

    /// Gives up once `clock` has advanced by more than `ticks`. Should the clock stand still, it
    /// gives up after `u32::MAX` polls.
    pub const fn clock(clock: fn() -> u64, ticks: u64) -> Self {
        Self { polls: u32::MAX, clock: Clock::Rust(clock), ticks }
    }

    /// Does what [`Timeout::clock`] does, with a clock that is a C function.
    #[doc(hidden)]
    pub const fn c_clock(clock: extern "C" fn() -> u64, ticks: u64) -> Self {
        Self { polls: u32::MAX, clock: Clock::C(clock), ticks }
    }

    /// Calls `done` until it returns true. Returns false if the time is up first.
    pub(crate) fn poll(&self, mut done: impl FnMut() -> bool) -> bool {
        let (start, mut looks) = (self.now(), self.polls);
        while !done() {
            if looks <= 1 {
                return false;
            }
            // One more poll follows the deadline. The caller may have been interrupted for the
            // whole time, while the hardware finished long ago.
            let late = self.now().wrapping_sub(start) > self.ticks;
            looks = if late { 1 } else { looks - 1 };
        }
        true
    }

    fn now(&self) -> u64 {
        match self.clock {
            Clock::None => 0,
            Clock::Rust(clock) => clock(),
            Clock::C(clock) => clock(),
        }
    }
}
