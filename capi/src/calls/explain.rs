//! Reading an error.

use core::ffi::{c_char, c_int};
use core::fmt;

use cmn700::Error;

use crate::calls::text;
use crate::error::codes::Coded;
use crate::error::{Failure, cmn700_error, failure};

/// Returns the ID of the node that the error is about, or -1 if it is about none.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_error_node(error: Option<&cmn700_error>) -> c_int {
    failure(error).and_then(Coded::node).map_or(-1, |node| node.0.into())
}

/// Returns the value that the error is about, or 0 if it has none. The list of CMN700_E_ codes says
/// what the value is for each.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_error_value(error: Option<&cmn700_error>) -> u64 {
    failure(error).map_or(0, Coded::value)
}

/// Writes the error's message into `buffer`, as snprintf would, and returns the length of the whole
/// message. Only firmware that calls this links the messages.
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
    let in_c = match failure(error) {
        Some(Failure::Driver(Error::WouldHideWindow { .. })) => {
            ", which in C is window.system_address"
        }
        _ => "",
    };
    // SAFETY: the caller's duty is the same.
    unsafe { text::print(buffer, size, format_args!("{message}{in_c}")) }
}
