//! The driver that a handle points to, and the way into it.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::{Cmn, Node, Timeout};

use crate::error::{Failure, Misuse, Name, cmn700_error, cmn700_result, report};
use crate::scratch::{Scratch, words};
use crate::values::{cmn700_optional, required};
use crate::window::Mmio;

pub type Driver = Cmn<'static, Mmio>;

/// The driver's state, which is private. It lies at the front of the storage that discovery was
/// given.
pub struct cmn700_driver {
    /// `IDLE` or `BUSY`. Any other value means that the storage has been used for something else.
    state: u32,
    cmn: Driver,
    scratch: Scratch<'static>,
}

const IDLE: u32 = 0xc370_0001;
const BUSY: u32 = 0xc370_0002;

// `CMN700_STORAGE_WORDS` allows 24 words for the driver's state, and one for each node.
const _: () = assert!(words::<cmn700_driver>(1) <= 24 && size_of::<Node>() <= size_of::<u64>());

impl cmn700_driver {
    /// Makes any older handle to this storage fail, since discovery is about to erase its nodes.
    pub fn invalidate(place: &mut MaybeUninit<Self>) {
        // SAFETY: the field lies within the place, and is only written.
        unsafe { (&raw mut (*place.as_mut_ptr()).state).write(0) };
    }
}

/// A discovered mesh. Only one call at a time may use a handle, so put it behind a lock to share it
/// among cores. A call from inside a callback fails with CMN700_E_BUSY.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cmn700_handle(pub *mut cmn700_driver);

impl cmn700_handle {
    pub fn none() -> Self {
        Self(core::ptr::null_mut())
    }

    pub fn new(
        place: &'static mut MaybeUninit<cmn700_driver>,
        cmn: Driver,
        scratch: Scratch<'static>,
    ) -> Self {
        Self(place.write(cmn700_driver { state: IDLE, cmn, scratch }))
    }

    /// Lends the driver and its free storage to `work`, and reports how that ends.
    #[inline]
    pub fn call(
        self,
        error: Option<NonNull<cmn700_error>>,
        work: impl FnOnce(&mut Driver, Scratch) -> Result<(), Failure>,
    ) -> cmn700_result {
        if let Err(misuse) = self.claim() {
            return report(error, Err(misuse));
        }
        let driver = self.0;
        // SAFETY: the claim shows that the driver is there, and that no other call has borrowed it.
        let outcome = work(unsafe { &mut (*driver).cmn }, unsafe { (*driver).scratch.lend() });
        // SAFETY: as above.
        unsafe { (*driver).state = IDLE };
        report(error, outcome)
    }

    /// Checks the handle and marks it busy, so that a callback cannot enter the driver a second time.
    fn claim(&self) -> Result<(), Misuse> {
        let driver = required(NonNull::new(self.0), Name::Handle)?.as_ptr();
        // SAFETY: C vouches that a handle points to its storage, and no call borrows the state.
        let state = unsafe { &mut (*driver).state };
        match *state {
            IDLE => *state = BUSY,
            BUSY => return Err(Misuse::Busy),
            _ => return Err(Misuse::NotFilled(Name::HandleStorage)),
        }
        Ok(())
    }
}

/// The bound on each wait for the hardware. Set either `polls`, or `clock` and `ticks`. With no
/// field set, it is a million polls.
#[repr(C)]
pub struct cmn700_timeout {
    /// How many times a wait looks at the hardware before it gives up. It looks at least once.
    pub polls: cmn700_optional<u32>,
    /// Returns a count that rises, such as that of a timer.
    pub clock: Option<extern "C" fn() -> u64>,
    /// How far `clock` advances before a wait gives up. With a clock, it must not be 0.
    pub ticks: u64,
}

impl cmn700_timeout {
    pub fn get(&self) -> Result<Timeout, Misuse> {
        match (self.polls.get(Name::Polls)?, self.clock, self.ticks) {
            (polls, None, 0) => Ok(polls.map_or(Timeout::DEFAULT, Timeout::polls)),
            (_, None, _) => Err(Misuse::Null(Name::Clock)),
            (Some(_), Some(_), _) => Err(Misuse::Conflict(Name::PollsAndClock)),
            (None, Some(_), 0) => Err(Misuse::Conflict(Name::ClockAndNoTicks)),
            (None, Some(clock), ticks) => Ok(Timeout::c_clock(clock, ticks)),
        }
    }
}

/// Sets the bound on each wait of every later call with this handle.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_set_timeout(
    cmn: cmn700_handle,
    timeout: Option<&cmn700_timeout>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        cmn.set_timeout(required(timeout, Name::Timeout)?.get()?);
        Ok(())
    })
}
