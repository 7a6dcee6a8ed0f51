//! Keeps the guest from the host's files and commands, which semihosting would give it.

use std::ffi::{c_int, c_long, c_ulong};
use std::io;

use crate::host;
use crate::wire::setup::{Item, Setup};

const PR_SET_NO_NEW_PRIVS: c_int = 38;
/// The same on every architecture.
const SYS_LANDLOCK_RESTRICT_SELF: c_long = 446;

unsafe extern "C" {
    fn prctl(option: c_int, ...) -> c_int;
    fn syscall(number: c_long, ...) -> c_long;
}

/// QEMU has loaded its libraries by now, and has yet to start the threads of the cores, which
/// inherit the rules. What it still has to load comes in memory files, which Landlock lets by.
pub fn install(setup: &Setup) {
    let Some(&[rules]) = setup.get(Item::Confine) else { return };
    let [off, on]: [c_ulong; 2] = [0, 1];
    // SAFETY: both calls take only numbers.
    let confined = unsafe {
        prctl(PR_SET_NO_NEW_PRIVS, on, off, off, off) == 0
            && syscall(SYS_LANDLOCK_RESTRICT_SELF, rules, off) == 0
    };
    if !confined {
        host::fail(format_args!("cannot confine the guest: {}", io::Error::last_os_error()));
    }
}
