//! How a failure reaches C.

pub mod codes;
mod misuse;

use core::ffi::c_int;
use core::fmt;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use codes::Coded;
pub use misuse::{Misuse, Name};

/// What a call returns: CMN700_OK, or one of the CMN700_E_ codes.
pub type cmn700_result = c_int;

/// The details of a failure. Every call that is given one of these fills it, also on success. Read
/// it with cmn700_error_node, cmn700_error_value and cmn700_error_message. It may be copied.
#[repr(C)]
pub struct cmn700_error {
    /// What the call returned.
    pub code: cmn700_result,
    /// Private to the library.
    pub mark: c_int,
    /// Private to the library.
    pub details: MaybeUninit<[u64; 4]>,
}

/// Defines [`Failure`], which is any of these errors.
macro_rules! failures {
    ($($(#[$condition:meta])? $variant:ident($type:ty),)+) => {
        /// Its layout is fixed, because one of the library's objects writes it for the other to read.
        #[derive(Clone, Copy)]
        #[repr(u8)]
        pub enum Failure {
            $($(#[$condition])? $variant($type),)+
        }

        $($(#[$condition])? impl From<$type> for Failure {
            fn from(error: $type) -> Self {
                Self::$variant(error)
            }
        })+

        impl Coded for Failure {
            fn code(&self) -> u16 {
                match self { $($(#[$condition])? Self::$variant(error) => error.code(),)+ }
            }

            fn node(&self) -> Option<cmn700::NodeId> {
                match self { $($(#[$condition])? Self::$variant(error) => error.node(),)+ }
            }

            fn value(&self) -> u64 {
                match self { $($(#[$condition])? Self::$variant(error) => error.value(),)+ }
            }
        }

        impl fmt::Display for Failure {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self { $($(#[$condition])? Self::$variant(error) => error.fmt(f),)+ }
            }
        }
    };
}

failures! {
    Misuse(Misuse),
    Driver(cmn700::Error),
    Plan(cmn700::plan::Error),
    #[cfg(any(target_arch = "aarch64", feature = "arm11"))]
    Cpu(cmn700::cpu::Error),
}

const _: () = assert!(size_of::<Failure>() <= size_of::<[u64; 4]>());

/// Ends a call: gives `outcome` to the caller's `error`, and returns its code.
///
/// An image links the codes of only those types of error that it reports.
///
/// `error` is no reference, because a callback may give the same one to a call of its own.
#[inline]
pub fn report<E: Coded + Into<Failure>>(
    error: Option<NonNull<cmn700_error>>,
    outcome: Result<(), E>,
) -> cmn700_result {
    let code = outcome.as_ref().map_or_else(|failure| failure.code().into(), |()| 0);
    if let Some(error) = error {
        // SAFETY: C vouches for the pointer, and no code of C's runs while it is borrowed here.
        let error = unsafe { error.cast::<MaybeUninit<cmn700_error>>().as_mut() };
        let error = error.write(cmn700_error {
            code,
            mark: mark_for(code),
            details: MaybeUninit::uninit(),
        });
        if let Err(failure) = outcome {
            // SAFETY: the details are large enough, and aligned for anything.
            unsafe { error.details.as_mut_ptr().cast::<Failure>().write(failure.into()) };
        }
    }
    code
}

/// Tells an error that [`report`] has filled from one whose code C has set, or that C never set at all.
const fn mark_for(code: cmn700_result) -> c_int {
    code << 1
}

/// The failure that `error` holds, if it holds one.
pub fn failure(error: Option<&cmn700_error>) -> Option<&Failure> {
    let error = error.filter(|it| it.code != 0)?;
    if error.mark == 0 || error.mark != mark_for(error.code) {
        return Some(&Failure::Misuse(Misuse::NotFilled(Name::Error)));
    }
    // SAFETY: the mark shows that `report` has written the details.
    Some(unsafe { &*error.details.as_ptr().cast() })
}
