//! The tuning sections. Each kind is a constant that the section points to, so an image links only
//! the kinds that it names.

pub mod cbusy;
pub mod cxl;
pub mod domains;
pub mod dvm;
pub mod mpam;
pub mod registers;

use core::ffi::c_void;

use cmn700::AnyTuning;

use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{items, required};

/// The code for one kind of section, which is private. Only the macros for a cmn700_tuning name
/// these, so firmware links just the kinds that it uses.
pub struct cmn700_tuning_kind {
    /// Converts C's settings of this kind, which must last as long as the storage.
    convert: for<'s> unsafe fn(*const c_void, &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse>,
    needs_map: bool,
}

/// One kind's settings, as C gives them.
trait Settings: Sized {
    /// Whether the section is written together with the address map, so that a call of tuning alone
    /// must refuse it.
    const NEEDS_MAP: bool = false;

    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse>;
}

impl cmn700_tuning_kind {
    const fn of<S: Settings + 'static>() -> Self {
        Self {
            needs_map: S::NEEDS_MAP,
            convert: |settings, scratch| {
                // SAFETY: `sections` passes only settings of this kind.
                required(unsafe { settings.cast::<S>().as_ref() }, Name::TuningSettings)?
                    .section(scratch)
            },
        }
    }
}

/// One section of tuning. Write CMN700_DVM(&dvm), or likewise CMN700_DOMAINS, CMN700_CBUSY,
/// CMN700_MPAM, CMN700_REGISTERS or CMN700_CXL.
#[repr(C)]
pub struct cmn700_tuning {
    pub kind: Option<&'static cmn700_tuning_kind>,
    pub settings: *const c_void,
}

/// Converts C's sections. `has_map` says whether the call takes an address map too.
///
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
    let list = unsafe { items(tuning, count, Name::Tuning) }?;
    scratch.convert(list, |section, scratch| {
        let kind = required(section.kind, Name::TuningKind)?;
        if kind.needs_map && !has_map {
            return Err(Misuse::Conflict(Name::CxlAndNoMap));
        }
        // SAFETY: the caller vouches for the settings too.
        unsafe { (kind.convert)(section.settings, scratch) }
    })
}
