//! Printing into a buffer of C's.

use core::ffi::c_char;
use core::fmt;

/// It is no slice, because C may pass `SIZE_MAX` for a buffer that it knows to be large enough.
struct Buffer {
    start: *mut u8,
    size: usize,
    /// The length of the whole text, which may not fit.
    length: usize,
}

impl Buffer {
    fn put(&mut self, index: usize, byte: u8) {
        if index < self.size {
            // SAFETY: the caller of `print` vouches for that much room.
            unsafe { self.start.add(index).write(byte) };
        }
    }
}

impl fmt::Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.put(self.length, byte);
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
    let size = if buffer.is_null() { 0 } else { size };
    let mut out = Buffer { start: buffer.cast(), size, length: 0 };
    // The buffer never fails.
    _ = fmt::write(&mut out, text);
    out.put(out.length.min(size.saturating_sub(1)), 0);
    out.length
}
