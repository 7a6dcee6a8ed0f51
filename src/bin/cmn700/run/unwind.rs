//! Finds who called a function of the guest, from its stack and the image's call frame information.

use addr2line::gimli::{
    self, AArch64, BaseAddresses, CfaRule, DebugFrame, EhFrame, LittleEndian, RegisterRule,
    UnwindContext, UnwindSection,
};
use object::{Object, ObjectSection};

use super::protocol::Site;
use crate::elf::Elf;

/// A stack that has been overwritten may lead round in a circle.
const MAX_CALLS: usize = 256;

/// The top of a core's stack.
#[derive(Default)]
pub struct Stack {
    pointer: u64,
    words: Vec<u64>,
}

impl Stack {
    pub fn new(pointer: u64, words: &str) -> Self {
        let words = words.split(' ').map_while(|word| u64::from_str_radix(word, 16).ok());
        Self { pointer, words: words.collect() }
    }

    /// The address of each call that led to `site`, innermost first, as far as they are known.
    pub fn calls<'a>(&'a self, elf: &'a Elf, site: Site) -> impl Iterator<Item = u64> + 'a {
        let callers = std::iter::successors(Some((site, self.pointer)), |&(site, pointer)| {
            self.caller(elf, site, pointer)
        });
        callers.skip(1).take(MAX_CALLS).map(|(site, _)| site.pc)
    }

    /// Where the function at `site` was called, and the stack pointer there.
    fn caller(&self, elf: &Elf, site: Site, pointer: u64) -> Option<(Site, u64)> {
        let rules = rules(elf, site.pc)?;
        let entry_pointer = match *rules.cfa() {
            CfaRule::RegisterAndOffset { register: AArch64::SP, offset } => {
                pointer.checked_add_signed(offset)?
            }
            CfaRule::RegisterAndOffset { register: AArch64::X29, offset } => {
                site.frame.checked_add_signed(offset)?
            }
            _ => return None,
        };
        let restore = |register, now| match rules.register(register) {
            RegisterRule::Undefined | RegisterRule::SameValue => Some(now),
            RegisterRule::Offset(offset) => self.word(entry_pointer.checked_add_signed(offset)?),
            _ => None,
        };
        let pc = restore(AArch64::X30, site.link)?.checked_sub(4)?;
        // The call overwrote the caller's link register, so unless that was saved the walk ends.
        Some((Site { pc, link: 0, frame: restore(AArch64::X29, site.frame)? }, entry_pointer))
    }

    fn word(&self, address: u64) -> Option<u64> {
        self.words.get(usize::try_from(address.checked_sub(self.pointer)? / 8).ok()?).copied()
    }
}

/// How to restore the caller's registers at `pc`. Compilers put that in either of two sections.
fn rules(elf: &Elf, pc: u64) -> Option<gimli::UnwindTableRow<usize>> {
    fn look_up<'a, S: UnwindSection<gimli::EndianSlice<'a, LittleEndian>>>(
        section: object::Section<'a, '_>,
        parse: fn(&'a [u8], LittleEndian) -> S,
        pc: u64,
    ) -> Option<gimli::UnwindTableRow<usize>> {
        let bases = &BaseAddresses::default().set_eh_frame(section.address());
        let (frames, context) =
            (parse(section.data().ok()?, LittleEndian), &mut UnwindContext::new());
        frames.unwind_info_for_address(bases, context, pc, S::cie_from_offset).ok().cloned()
    }
    let section = |name| elf.file.section_by_name(name);
    (section(".eh_frame").and_then(|it| look_up(it, EhFrame::new, pc)))
        .or_else(|| look_up(section(".debug_frame")?, DebugFrame::new, pc))
}
