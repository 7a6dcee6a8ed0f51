//! How a failure reaches C.

pub mod codes;
pub mod text;

use core::ffi::{c_char, c_int};
use core::fmt;
use core::mem::MaybeUninit;

use codes::Coded;

/// CMN700_OK, or one of the CMN700_E_ codes.
pub type cmn700_result = c_int;

/// What a call found wrong. Every call that is given one sets it, also on success.
#[repr(C)]
pub struct cmn700_error {
    /// What the call returned.
    code: cmn700_result,
    /// For the functions that take this struct.
    details: MaybeUninit<[u64; 4]>,
}

/// A mistake that Rust's types would have prevented. Each names the argument or field.
#[derive(Clone, Copy)]
pub enum Misuse {
    Null(&'static str),
    Misaligned(&'static str),
    BadValue(&'static str, u32),
    BadCount(&'static str, u32),
    Conflict(&'static str),
    StorageTooSmall { needed: u32, given: u32 },
    NotFilled(&'static str),
    Busy,
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Null(name) => write!(f, "{name} is a null pointer"),
            Self::Misaligned(name) => write!(f, "{name} is not aligned to 8 bytes"),
            Self::BadValue(name, value) => write!(f, "{name} cannot be {value}"),
            Self::BadCount(name, count) => write!(f, "{name} cannot have {count} items"),
            Self::Conflict(names) => write!(f, "{names} do not go together"),
            Self::StorageTooSmall { needed, given } => {
                write!(f, "the storage has {given} bytes, and this call needs at least {needed}")
            }
            Self::NotFilled(name) => write!(f, "{name} is not as the library left it"),
            Self::Busy => f.write_str("another call on this handle has not returned"),
        }
    }
}

/// Defines [`Failure`], which is any of these errors.
macro_rules! failures {
    ($($(#[$condition:meta])? $variant:ident($type:ty),)+) => {
        #[derive(Clone, Copy)]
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
    #[cfg(any(target_arch = "aarch64", feature = "arm11"))]
    Cpu(cmn700::cpu::Error),
}

const _: () = assert!(size_of::<Failure>() <= size_of::<[u64; 4]>());

/// Ends a call: gives `outcome` to the caller's `error`, and returns its code.
///
/// An image links the codes of only those types of error that it reports.
pub fn report<E: Coded + Into<Failure>>(
    error: Option<&mut MaybeUninit<cmn700_error>>,
    outcome: Result<(), E>,
) -> cmn700_result {
    let code = outcome.as_ref().map_or_else(|failure| failure.code().into(), |()| 0);
    if let Some(error) = error {
        let error = error.write(cmn700_error { code, details: MaybeUninit::uninit() });
        if let Err(failure) = outcome {
            // SAFETY: the details are large enough, and aligned for anything.
            unsafe { error.details.as_mut_ptr().cast::<Failure>().write(failure.into()) };
        }
    }
    code
}

fn failure(error: Option<&cmn700_error>) -> Option<&Failure> {
    // SAFETY: `report` has written the details of every error whose code is not 0.
    error.filter(|it| it.code != 0).map(|it| unsafe { &*it.details.as_ptr().cast() })
}

/// The ID of the node that the error is about, or -1 if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_error_node(error: Option<&cmn700_error>) -> c_int {
    failure(error).and_then(Coded::node).map_or(-1, |node| node.0.into())
}

/// The value that the error is about, or 0 if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_error_value(error: Option<&cmn700_error>) -> u64 {
    failure(error).map_or(0, Coded::value)
}

/// Writes the error's message as snprintf would, and returns its whole length.
///
/// # Safety
///
/// `buffer` must be null, or hold `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_error_message(
    error: Option<&cmn700_error>,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    let message = failure(error).map_or(&"no error" as &dyn fmt::Display, |it| it);
    // SAFETY: the caller's duty is the same.
    unsafe { text::print(buffer, size, format_args!("{message}")) }
}
