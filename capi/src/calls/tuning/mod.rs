//! The tuning sections. Each kind is a constant that the section points to, so an image links only
//! the kinds that it names.

mod cbusy;
mod cxl;
mod domains;
mod dvm;
mod mpam;
mod registers;

use core::ffi::c_void;

use cmn700::AnyTuning;

use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, required};

pub struct cmn700_tuning_kind {
    /// Takes a pointer to the settings of this kind, which last as long as the storage.
    convert: for<'s> unsafe fn(*const c_void, &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse>,
    needs_map: bool,
}

/// One kind's settings, as C gives them.
trait Settings: Sized {
    /// A call of tuning alone does not link the code that writes it.
    const NEEDS_MAP: bool = false;

    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse>;
}

impl cmn700_tuning_kind {
    const fn of<S: Settings + 'static>() -> Self {
        Self {
            needs_map: S::NEEDS_MAP,
            convert: |settings, scratch| {
                // SAFETY: the field's own description asks for this.
                required(unsafe { settings.cast::<S>().as_ref() }, Name::TuningSettings)?
                    .section(scratch)
            },
        }
    }
}

/// A section of tuning. Write CMN700_DVM, CMN700_DOMAINS, CMN700_CBUSY, CMN700_MPAM or
/// CMN700_REGISTERS.
#[repr(C)]
pub struct cmn700_tuning {
    kind: Option<&'static cmn700_tuning_kind>,
    settings: *const c_void,
}

/// # Safety
///
/// `tuning` must be null, or point to `count` sections whose settings are of their kinds.
pub unsafe fn sections<'s>(
    tuning: *const cmn700_tuning,
    count: usize,
    has_map: bool,
    scratch: &mut Scratch<'s>,
) -> Result<&'s [AnyTuning<'s>], Misuse> {
    // SAFETY: the caller vouches for the list.
    let list = unsafe { cmn700_list::new(tuning, count) };
    scratch.convert(list.all(Name::Tuning)?, |section, scratch| {
        let kind = required(section.kind, Name::TuningKind)?;
        if kind.needs_map && !has_map {
            return Err(Misuse::Conflict(Name::CxlAndNoMap));
        }
        // SAFETY: the caller vouches for the settings too.
        unsafe { (kind.convert)(section.settings, scratch) }
    })
}
