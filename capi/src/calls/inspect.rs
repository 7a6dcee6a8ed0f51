//! The audit and the dump.

use core::ffi::{c_char, c_void};
use core::fmt;
use core::mem::MaybeUninit;

use cmn700::audit::{Finding, Severity};
use cmn700::capture::Contents;

use crate::calls::handle::cmn700_handle;
use crate::calls::text;
use crate::calls::topology::cmn700_node_kind;
use crate::error::{Name, cmn700_error, cmn700_result};
use crate::values::required;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_severity {
    CMN700_SEVERITY_NONE,
    /// It may be meant, it rests on an assumption, or something could not be examined.
    CMN700_SEVERITY_WARNING,
    /// The system can hang or lose data, or the hardware forbids it.
    CMN700_SEVERITY_ERROR,
}

impl From<Severity> for cmn700_severity {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Warning => Self::CMN700_SEVERITY_WARNING,
            Severity::Error => Self::CMN700_SEVERITY_ERROR,
        }
    }
}

/// One problem, at the register that shows it. It lasts until the callback returns.
#[repr(C)]
pub struct cmn700_finding {
    severity: cmn700_severity,
    kind: cmn700_node_kind,
    node: u16,
    /// That of the register, within the node.
    offset: u16,
    /// For cmn700_finding_message.
    details: *const c_void,
}

/// Finds what is wrong with the mesh, whoever configured it, and changes nothing. Each finding goes
/// to `found`, and the gravest severity to `*worst`. One of the two may be null.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_audit(
    cmn: cmn700_handle,
    found: Option<extern "C" fn(context: *mut c_void, finding: &cmn700_finding)>,
    context: *mut c_void,
    worst: Option<&mut MaybeUninit<cmn700_severity>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        if worst.is_none() {
            required(found, Name::Found)?;
        }
        let gravest = cmn.audit(&mut |details| {
            let Some(found) = found else { return };
            let finding = cmn700_finding {
                severity: details.problem.severity().into(),
                kind: details.register.kind.into(),
                node: details.register.node.0,
                offset: details.register.offset,
                details: (&raw const details).cast(),
            };
            found(context, &finding);
        });
        if let Some(worst) = worst {
            worst.write(gravest.map_or(cmn700_severity::CMN700_SEVERITY_NONE, Into::into));
        }
        Ok(())
    })
}

/// Writes what is wrong, its effect and its fix, as snprintf would. It returns the whole length.
///
/// # Safety
///
/// `buffer` must be null, or hold `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_finding_message(
    finding: Option<&cmn700_finding>,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the details last as long as the finding does.
    let details = finding.and_then(|it| unsafe { it.details.cast::<Finding>().as_ref() });
    // The driver's own form would link the names of all registers, which take some 50 KB.
    let message = fmt::from_fn(|f| {
        let Some(Finding { register: at, problem }) = details else { return Ok(()) };
        let (severity, effect, fix) = (problem.severity(), problem.effect(), problem.fix());
        write!(f, "{severity}: {} {} register {:#x}: ", at.kind, at.node, at.offset)?;
        write!(f, "{problem}\n  effect: {effect}\n  fix: {fix}")
    });
    // SAFETY: the caller's duty is the same.
    unsafe { text::print(buffer, size, format_args!("{message}")) }
}

/// Gives each line to C whole, as a logger needs it.
struct Lines {
    print: extern "C" fn(*mut c_void, *const c_char),
    context: *mut c_void,
    /// No line of a dump is as long.
    line: [u8; 80],
    length: usize,
}

impl fmt::Write for Lines {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            let is_end = byte == b'\n';
            *self.line.get_mut(self.length).ok_or(fmt::Error)? = if is_end { 0 } else { byte };
            self.length += 1;
            if is_end {
                (self.print)(self.context, self.line.as_ptr().cast());
                self.length = 0;
            }
        }
        Ok(())
    }
}

/// Gives `print` each line of a register dump, without its line end. The `cmn700` command reads
/// that out of a console log. `with_partitions` adds each MPAM partition's limits, which takes
/// writes to the selectors; they are put back.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_dump(
    cmn: cmn700_handle,
    with_partitions: bool,
    print: Option<extern "C" fn(context: *mut c_void, line: *const c_char)>,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let lines =
            &mut Lines { print: required(print, Name::Print)?, context, line: [0; _], length: 0 };
        let contents = if with_partitions { Contents::WithPartitions } else { Contents::Registers };
        // Every line fits. A dump that stopped would lack its END line, and so be refused.
        _ = cmn.dump(lines, contents);
        Ok(())
    })
}
