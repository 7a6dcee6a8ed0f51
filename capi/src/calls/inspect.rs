//! The audit and the dump.

use core::ffi::{c_char, c_void};
use core::fmt;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::audit::{Finding, Severity};
use cmn700::capture::Contents;

use crate::calls::handle::cmn700_handle;
use crate::calls::text;
use crate::calls::topology::cmn700_node_kind;
use crate::error::{Name, cmn700_error, cmn700_result};
use crate::values::required;

/// How grave a finding of the audit is.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_severity {
    /// The audit found nothing.
    CMN700_SEVERITY_NONE,
    /// The setting may be intended, the rule rests on an assumption, or something could not be
    /// examined.
    CMN700_SEVERITY_WARNING,
    /// The system can hang or lose data, or the hardware forbids the setting.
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

/// One problem that the audit found, and the register that shows it. It is valid only until the
/// callback returns.
#[repr(C)]
pub struct cmn700_finding {
    pub severity: cmn700_severity,
    /// The kind of node that has the register.
    pub kind: cmn700_node_kind,
    /// That node's ID.
    pub node: u16,
    /// The register's offset within the node.
    pub offset: u16,
    /// Private to the library.
    pub details: *const c_void,
}

/// Checks the mesh's registers for mistakes, whoever configured them. It writes only the homes' MPAM
/// partition selectors, and restores them. It calls `found` with `context` for each finding, and
/// sets `*worst` to the gravest severity. Either `found` or `worst` may be null, but not both.
/// Findings do not make the call fail.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_audit(
    cmn: cmn700_handle,
    found: Option<extern "C" fn(context: *mut c_void, finding: &cmn700_finding)>,
    context: *mut c_void,
    worst: Option<&mut MaybeUninit<cmn700_severity>>,
    error: Option<NonNull<cmn700_error>>,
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

/// Writes a finding's problem, effect and fix into `buffer`, as snprintf would, and returns the
/// length of the whole text. Call it from the audit's callback.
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
    /// The line so far. Every line of a dump fits.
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

/// Dumps the mesh's registers as text, which the `cmn700` command can read out of a console log. It
/// calls `print` with `context` for each line, which has no line end. `with_partitions` adds each
/// MPAM partition's limits. To read those it writes the homes' partition selectors, and then
/// restores them.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_dump(
    cmn: cmn700_handle,
    with_partitions: bool,
    print: Option<extern "C" fn(context: *mut c_void, line: *const c_char)>,
    context: *mut c_void,
    error: Option<NonNull<cmn700_error>>,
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
