//! Printing into a buffer of C's.

use core::ffi::c_char;
use core::fmt;
use core::mem::MaybeUninit;

struct Buffer<'a> {
    bytes: &'a mut [MaybeUninit<u8>],
    /// Of the whole text, which may not fit.
    length: usize,
}

impl fmt::Write for Buffer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            if let Some(place) = self.bytes.get_mut(self.length) {
                place.write(byte);
            }
            self.length += 1;
        }
        Ok(())
    }
}

/// Works as `snprintf` does.
///
/// # Safety
///
/// `buffer` must be null, or hold `size` bytes.
pub unsafe fn print(buffer: *mut c_char, size: usize, text: fmt::Arguments) -> usize {
    let bytes = match buffer.is_null() {
        true => &mut [],
        // SAFETY: the caller vouches for it.
        false => unsafe { core::slice::from_raw_parts_mut(buffer.cast(), size) },
    };
    let mut out = Buffer { bytes, length: 0 };
    // The buffer never fails.
    _ = fmt::write(&mut out, text);
    if let Some(end) = out.bytes.iter_mut().take(out.length + 1).next_back() {
        end.write(0);
    }
    out.length
}
