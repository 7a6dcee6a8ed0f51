//! Calls each function of the header, whatever the last one returned.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;

use super::nonsense::Nonsense;
use super::settings::{EXTERNAL, GIB, IO_HOME, RNF};
use crate::calls::map::cmn700_io;
use crate::calls::tuning::{dvm::*, mpam::*};
use crate::calls::{
    apply::*, discover::*, explain::*, handle::*, inspect::*, io::*, links::*, plan::*, power::*,
    topology::*,
};
use crate::error::cmn700_error;
use crate::rom::cmn700_run_plan;
use crate::values::cmn700_optional;
use crate::values::optional::IS_SET;

/// `CMN700_STORAGE_WORDS(80, 30)`, in bytes.
const STORAGE: usize = 8 * (24 + 80 + 10 * 30);

/// What the audit's callback is given.
struct Audit<'a> {
    values: &'a Nonsense,
    cmn: cmn700_handle,
    has_message: bool,
}

extern "C" fn on_finding(context: *mut c_void, finding: &cmn700_finding) {
    // SAFETY: the tour passes an `Audit`, and the buffer has its size.
    unsafe {
        let audit = &mut *context.cast::<Audit>();
        let mut buffer = audit.values.memory(100);
        let length = cmn700_finding_message(Some(finding), buffer.address().cast(), buffer.size);
        audit.has_message |= length > 0;
        assert_eq!(cmn700_remove_io(audit.cmn, 0, None), 7, "the handle is busy");
    }
}

extern "C" fn on_line(context: *mut c_void, line: *const c_char) {
    // SAFETY: the tour passes a `bool`, and the library a C string.
    unsafe { *context.cast::<bool>() = CStr::from_ptr(line).to_bytes().starts_with(b"END") }
}

/// After each call, `returned` gets its name and whether it succeeded. Without a `plan`, the driver
/// finds the mesh as reset left it.
pub fn tour(
    n: &Nonsense,
    window_size: usize,
    plan: Option<&[u8]>,
    returned: &mut dyn FnMut(&str, bool),
) {
    /// Adds the last argument to each call, and reads the error in every way. It gives the last result.
    macro_rules! call {
        ($($name:ident($($argument:expr),*));+ $(;)?) => {{ $(
            let mut error = MaybeUninit::<cmn700_error>::uninit();
            // SAFETY: every pointer is null or valid, and no traffic runs on the model.
            #[allow(unused_unsafe)]
            let _code = unsafe { $name($($argument,)* ptr::NonNull::new(error.as_mut_ptr())) };
            returned(stringify!($name), _code == 0);
            // SAFETY: every call fills its error.
            let error = unsafe { error.assume_init() };
            assert!(_code == error.code && _code != 99, "{} gives {_code}", stringify!($name));
            explain(n, error);
        )+ _code }};
    }
    macro_rules! output {
        () => {
            n.output(&mut MaybeUninit::uninit())
        };
    }
    let (window, mut storage) = (|| n.window(window_size), n.memory(STORAGE));
    let (at, size) = (storage.address(), storage.size);

    if let Some(plan) = plan {
        let bytes = if n.strikes() { ptr::null() } else { plan.as_ptr() };
        let length = plan.len() - usize::from(n.strikes());
        call! {
            cmn700_run_plan_with_dram(window(), bytes, length, n.options(1), n.int(4 * GIB), at, size);
            cmn700_verify_plan_with_dram(window(), bytes, length, n.options(1), n.int(4 * GIB), at, size);
            cmn700_run_plan_with(window(), bytes, length, n.options(0), at, size);
            cmn700_verify_plan(window(), bytes, length, n.options(0), at, size);
            cmn700_run_plan(window(), bytes, length, at, size);
        };
    }

    // Later calls use the handle of the last discovery, or the null one of a failure.
    let mut handle = MaybeUninit::new(cmn700_handle::none());
    let ids = n.list(3, |index| n.int([0x28, 0x29, RNF][index as usize % 3]));
    let unread = n.list(1, |_| n.unread(RNF, [0x15a_0000, 0, 0]));
    call! {
        cmn700_discover_harvested(window(), ids.items, !ids.inverted_count, at, size, n.output(&mut handle));
        cmn700_discover_with(window(), unread.items, !unread.inverted_count, at, size, Some(&mut handle));
    };
    if !n.strikes() {
        call!(cmn700_discover(window(), at, size, Some(&mut handle)));
    }
    // SAFETY: it was set above.
    let cmn = unsafe { handle.assume_init() };
    // No later wait may be left with the default million polls.
    let polls = cmn700_optional::from_word(IS_SET | 8);
    let short = cmn700_timeout { polls, clock: None, ticks: 0 };
    let audit = &mut Audit { values: n, cmn, has_message: false };
    let mut run_audit = |returned: &mut dyn FnMut(&str, bool)| {
        let found = (!n.strikes()).then_some(on_finding as extern "C" fn(_, &_));
        let code = cmn700_audit(cmn, found, ptr::from_mut(audit).cast(), output!(), None);
        returned("cmn700_audit", code == 0);
        returned("cmn700_finding_message", audit.has_message);
    };
    call! {
        cmn700_set_timeout(cmn, Some(&short));
        cmn700_set_timeout(cmn, n.pointer(n.timeout()));
        cmn700_get_mesh(cmn, output!());
        cmn700_get_node(cmn, n.int(20), output!());
    };
    run_audit(returned);

    let [a, b, c, d, e, f] = [4, 4, 5, 4, 4, 4].map(|count| n.tuning(count));
    call! {
        cmn700_apply(cmn, n.map(false), a.items, !a.inverted_count);
        cmn700_remap(cmn, n.map(false), a.items, !a.inverted_count);
        cmn700_verify(cmn, n.map(false), b.items, !b.inverted_count);
        cmn700_apply(cmn, n.map(false), b.items, !b.inverted_count);
        cmn700_apply_tuning(cmn, c.items, !c.inverted_count);
        cmn700_verify_tuning(cmn, d.items, !d.inverted_count);
        cmn700_apply_linked(cmn, n.map(false), n.links(false), e.items, !e.inverted_count);
        cmn700_verify_linked(cmn, n.map(false), n.links(false), f.items, !f.inverted_count);
    };

    let (base, filter) = (|| n.int(24 * GIB), |rnf| n.pointer(n.filter(7, rnf)));
    let mut ranges = n.memory(4 * size_of::<cmn700_io>());
    let capacity = if ranges.is_aligned() { ranges.size / size_of::<cmn700_io>() } else { 0 };
    call! {
        cmn700_add_io(cmn, base(), n.int(GIB), n.int(IO_HOME));
        cmn700_resize_io(cmn, base(), n.int(2 * GIB));
        cmn700_remap_io(cmn, n.int(7 * GIB), n.int(GIB), n.int(IO_HOME));
        cmn700_io_ranges(cmn, ranges.address().cast(), capacity, output!());
        cmn700_remove_io(cmn, base());
        cmn700_external_powered_up(cmn, n.int(EXTERNAL.into()));

        cmn700_add_filter(cmn, filter(0));
        cmn700_widen_filter(cmn, filter(1));
        cmn700_narrow_filter(cmn, filter(0));
        cmn700_remove_filter(cmn, filter(1));
        cmn700_get_mpam_features(cmn, n.strikes(), output!());
        cmn700_set_partition(cmn, n.pointer(n.partition(1)));
        cmn700_set_monitor(cmn, n.strikes(), n.int(0), n.watch());
        cmn700_get_occupancy(cmn, n.strikes(), n.int(0), output!());

        cmn700_set_power(cmn, n.pointer(n.power()));
        cmn700_flush(cmn, n.int(4 * GIB), n.int(GIB), n.strikes());
        cmn700_enter_coherency(cmn, n.int(RNF));
        cmn700_leave_coherency(cmn, n.int(RNF));
    };

    let details = MaybeUninit::new([0; 6].map(|_| n.int(0)));
    let mut running = MaybeUninit::new(cmn700_running { mark: n.int(0), details });
    call! {
        cmn700_get_running(cmn, n.links(false), n.output(&mut running));
        cmn700_suspend(cmn, n.links(false));
        cmn700_resume(cmn, n.links(false), Some(running.assume_init_ref()));
        cmn700_poll_link_down(cmn, n.links(true), n.int(1), output!());
        cmn700_link_down(cmn, n.links(true), n.int(1));
        cmn700_poll_link_up(cmn, n.links(true), n.int(1), output!());
    };
    let all = n.tuning(6);
    call! {
        cmn700_remap_linked(cmn, n.map(true), n.links(false), all.items, !all.inverted_count);
        cmn700_external_powering_down(cmn, n.int(EXTERNAL.into()));
    };
    run_audit(returned);

    let (mut has_ended, print) = (false, (!n.strikes()).then_some(on_line as extern "C" fn(_, _)));
    let code = call!(cmn700_dump(cmn, n.below(2) == 0, print, (&raw mut has_ended).cast()));
    assert_eq!(has_ended, code == 0, "a dump that succeeds is whole");
}

/// The functions that [`explain`] calls after every other.
pub const EXPLAINERS: [&str; 3] =
    ["cmn700_error_node", "cmn700_error_value", "cmn700_error_message"];

/// Reads an error, or one that C has scribbled on.
fn explain(n: &Nonsense, mut error: cmn700_error) {
    if n.strikes() {
        let details = MaybeUninit::new([u64::MAX; 4]);
        error = cmn700_error { code: n.int::<u32>(801) as _, mark: -(n.below(2) as i32), details };
    }
    let (error, mut buffer) = (n.pointer(error), n.memory(60));
    _ = (cmn700_error_node(error), cmn700_error_value(error));
    // SAFETY: the buffer has its size.
    let length = unsafe { cmn700_error_message(error, buffer.address().cast(), buffer.size) };
    assert_ne!(length, 0, "every error has a message");
}
