//! The line to the command, over semihosting.

use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use core::fmt::{self, Write as _};

use qemu_exit::QEMUExit;
use semihosting::fs::File;
use semihosting::io::Write;
use spin::Mutex;

use crate::guest;
use crate::protocol::{Event, Site};

static EVENTS: Mutex<Option<File>> = Mutex::new(None);

pub fn connect(descriptor: u64) {
    let path = CString::new(format!("/dev/fd/{descriptor}")).expect("a number holds no NUL");
    *EVENTS.lock() = Some(File::create(path).expect("the command shared a pipe"));
}

/// Enough for the frames of an unoptimised driver.
const STACK_WORDS: usize = 2048;

pub fn send(site: Site, event: Event) {
    let mut record = String::new();
    if matches!(event, Event::Violation(_) | Event::Warning(_) | Event::Stop(_)) {
        let ((pointer, stack), mut words) = (guest::stack(), String::new());
        stack.take(STACK_WORDS).for_each(|word| _ = write!(words, "{word:x} "));
        _ = Event::Stack { pointer, words: &words }.encode(site, &mut record);
    }
    _ = event.encode(site, &mut record);
    if let Some(events) = &mut *EVENTS.lock() {
        _ = events.write_all(record.as_bytes());
    }
}

/// Ends the run because of what the guest did at `site`.
#[cold]
pub fn stop(site: Site, why: fmt::Arguments) -> ! {
    let mut text = String::new();
    _ = text.write_fmt(why);
    send(site, Event::Stop(&text));
    qemu_exit::AArch64::new().exit_failure()
}

/// Ends the run without the heap or a lock, either of which may be what failed.
pub fn abort(why: fmt::Arguments) -> ! {
    semihosting::eprintln!("error: {why}");
    qemu_exit::AArch64::new().exit_failure()
}
