//! The line to the command: the journal, whose pipe is written by semihosting.

use alloc::ffi::CString;
use alloc::format;
use alloc::string::ToString;
use core::fmt;

use qemu_exit::QEMUExit;
use semihosting::fs::File;
use semihosting::io::Write;
use spin::Mutex;

use crate::guest;
use crate::protocol::JOURNAL;
use crate::wire::event::{Event, Place, Site};
use crate::wire::journal::{Journal, Pipe, Shared};

impl Pipe for File {
    fn send(&mut self, bytes: &[u8]) {
        _ = self.write_all(bytes);
    }
}

static LINE: Mutex<Option<Journal<File>>> = Mutex::new(None);

pub fn connect(descriptor: u64) {
    let path = CString::new(format!("/dev/fd/{descriptor}")).expect("a number holds no NUL");
    let pipe = File::create(path).expect("the command shared a pipe");
    // SAFETY: nothing else uses that memory, which starts as zeros.
    *LINE.lock() = Some(Journal::new(unsafe { &mut *(JOURNAL as *mut Shared) }, pipe));
}

#[inline]
pub fn with_journal(write: impl FnOnce(&mut Journal<File>)) {
    if let Some(journal) = &mut *LINE.lock() {
        write(journal);
    }
}

/// Sends `event` at once, with the place of the guest, which is at `site`.
pub fn report(site: Site, event: &Event) {
    let (stack_pointer, stack) = guest::stack();
    let place = Place { site, stack_pointer, stack: stack.take(Place::STACK_WORDS).collect() };
    with_journal(|journal| journal.send(place, event));
}

/// Ends the run because of what the guest did at `site`.
#[cold]
pub fn stop(site: Site, why: fmt::Arguments) -> ! {
    report(site, &Event::Stop(why.to_string()));
    qemu_exit::AArch64::new().exit_failure()
}

/// Ends the run without the heap or a lock, either of which may be what failed.
pub fn abort(why: fmt::Arguments) -> ! {
    semihosting::eprintln!("error: {why}");
    qemu_exit::AArch64::new().exit_failure()
}
