//! Finds who called a function of the guest, from its stack and the image's call frame information.

use addr2line::gimli::{
    self, BaseAddresses, CfaRule, DebugFrame, EhFrame, LittleEndian, Register, RegisterRule,
    UnwindContext, UnwindSection,
};
use object::{Object, ObjectSection};

use crate::elf::Elf;
use crate::wire::event::{Place, Site};

/// A stack that has been overwritten may lead round in a circle.
const MAX_CALLS: usize = 256;

/// The address of each call that led to `place`, innermost first, as far as they are known.
pub fn calls<'a>(elf: &'a Elf, place: &'a Place) -> impl Iterator<Item = u64> + 'a {
    let start = Some((place.site, place.stack_pointer));
    let callers =
        std::iter::successors(start, |&(site, pointer)| caller(elf, place, site, pointer));
    callers.skip(1).take(MAX_CALLS).map(|(site, _)| site.pc)
}

/// An address in the call that returns to `link`, whose lowest bit marks Thumb code.
pub fn call_before(link: u64) -> u64 {
    link.wrapping_sub(if link & 1 == 0 { 4 } else { 3 })
}

/// Where the function at `site` was called, and the stack pointer there.
fn caller(elf: &Elf, place: &Place, site: Site, pointer: u64) -> Option<(Site, u64)> {
    let [stack, link, frame] = match elf.file.is_64() {
        true => [31, 30, 29],
        false if elf.file.entry() & 1 == 0 => [13, 14, 11],
        false => [13, 14, 7],
    }
    .map(Register);
    let rules = rules(elf, site.pc)?;
    let entry_pointer = match *rules.cfa() {
        CfaRule::RegisterAndOffset { register, offset } if register == stack => {
            pointer.checked_add_signed(offset)?
        }
        CfaRule::RegisterAndOffset { register, offset } if register == frame => {
            site.frame.checked_add_signed(offset)?
        }
        _ => return None,
    };
    let saved = |address: u64| {
        let depth = address.checked_sub(place.stack_pointer)?;
        let word = *place.stack.get(usize::try_from(depth / 8).ok()?)?;
        Some(if elf.file.is_64() { word } else { word >> (depth % 8 * 8) & 0xffff_ffff })
    };
    let restore = |register, now| match rules.register(register) {
        RegisterRule::Undefined | RegisterRule::SameValue => Some(now),
        RegisterRule::Offset(offset) => saved(entry_pointer.checked_add_signed(offset)?),
        _ => None,
    };
    let pc = call_before(restore(link, site.link).filter(|&link| link != 0)?);
    // The call overwrote the caller's link register, so unless that was saved the walk ends.
    Some((Site { pc, link: 0, frame: restore(frame, site.frame)? }, entry_pointer))
}

/// How to restore the caller's registers at `pc`. Compilers put that in either of two sections.
fn rules(elf: &Elf, pc: u64) -> Option<gimli::UnwindTableRow<usize>> {
    fn look_up<'a>(
        frames: impl UnwindSection<gimli::EndianSlice<'a, LittleEndian>>,
        address: u64,
        pc: u64,
    ) -> Option<gimli::UnwindTableRow<usize>> {
        let (bases, context) =
            (&BaseAddresses::default().set_eh_frame(address), &mut UnwindContext::new());
        frames
            .unwind_info_for_address(bases, context, pc, UnwindSection::cie_from_offset)
            .ok()
            .cloned()
    }
    let address_size = if elf.file.is_64() { 8 } else { 4 };
    let for_exceptions = elf.file.section_by_name(".eh_frame").and_then(|section| {
        let mut frames = EhFrame::new(section.data().ok()?, LittleEndian);
        frames.set_address_size(address_size);
        look_up(frames, section.address(), pc)
    });
    for_exceptions.or_else(|| {
        let section = elf.file.section_by_name(".debug_frame")?;
        let mut frames = DebugFrame::new(section.data().ok()?, LittleEndian);
        frames.set_address_size(address_size);
        look_up(frames, section.address(), pc)
    })
}
