//! The driver that a handle points to, and the way into it.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::{Cmn, Mmio, Timeout};

use crate::error::{Failure, Misuse, Name, cmn700_error, cmn700_result, report};
use crate::scratch::{Scratch, words};
use crate::values::required;

pub type Driver = Cmn<'static, Mmio>;

/// It lies at the front of the storage that discovery was given.
pub struct cmn700_driver {
    /// One of the two values below. Any other means that the storage has been used for something else.
    state: u32,
    cmn: Driver,
    scratch: Scratch<'static>,
}

const IDLE: u32 = 0xc370_0001;
const BUSY: u32 = 0xc370_0002;

// This is what `CMN700_STORAGE_WORDS` allows for it.
const _: () = assert!(words::<cmn700_driver>(1) <= 24);

/// A discovered mesh. One call at a time may use it: to share it among cores, put it behind a lock.
#[repr(transparent)]
pub struct cmn700_handle(*mut cmn700_driver);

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
        error: Option<&mut MaybeUninit<cmn700_error>>,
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

    /// Keeps a callback from entering the driver a second time.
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

/// The bound on each wait for the hardware: `polls`, or `ticks` of a `clock`. Left at zero, it is a
/// million polls.
#[repr(C)]
pub struct cmn700_timeout {
    polls: u32,
    /// A count that rises.
    clock: Option<extern "C" fn() -> u64>,
    ticks: u64,
}

impl cmn700_timeout {
    pub fn get(&self) -> Result<Timeout, Misuse> {
        match (self.polls, self.clock, self.ticks) {
            (0, None, 0) => Ok(Timeout::DEFAULT),
            (polls, None, 0) => Ok(Timeout::polls(polls)),
            (_, None, _) => Err(Misuse::Null(Name::Clock)),
            (0, Some(clock), ticks) => Ok(Timeout::c_clock(clock, ticks)),
            _ => Err(Misuse::Conflict(Name::PollsAndClock)),
        }
    }
}

/// Bounds each later wait.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_set_timeout(
    cmn: cmn700_handle,
    timeout: Option<&cmn700_timeout>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        cmn.set_timeout(required(timeout, Name::Timeout)?.get()?);
        Ok(())
    })
}
