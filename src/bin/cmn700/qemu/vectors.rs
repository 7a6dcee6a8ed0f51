//! Catches an ARM11 guest that takes an exception for which it has no handler.
//!
//! Empty memory runs as instructions that do nothing, so the core would slide into whatever follows
//! the vectors. Instead each starts as a branch to itself, until the guest writes its own.

use anyhow::Result;
use object::elf::{PT_LOAD, ProgramHeader32};
use object::pod::slice_from_bytes_mut;

use super::{Control, Qemu};
use crate::elf::Elf;

const BRANCH_TO_ITSELF: u32 = 0xeaff_fffe;
const HIGH_VECTORS: u64 = 0xffff_0000;

const EXCEPTIONS: [&str; 8] = [
    "a jump to the reset vector",
    "an undefined instruction",
    "a SWI, such as imb() makes",
    "a prefetch abort",
    "a data abort",
    "a jump to the unused vector",
    "an IRQ",
    "an FIQ",
];

/// An exception at whose vector the core is stuck.
#[derive(Clone, Copy)]
pub struct Unhandled {
    pub exception: &'static str,
    /// The address after the instruction that caused it.
    pub link: u64,
    /// Why that instruction is undefined, if it is a common mistake.
    pub cause: Option<&'static str>,
}

/// Fills the vectors, unless the image has its own. Returns the file for QEMU to load.
pub fn fill(qemu: &mut Qemu, elf: &Elf) -> Result<Vec<u8>> {
    let table = BRANCH_TO_ITSELF.to_le_bytes().repeat(EXCEPTIONS.len());
    let (size, mut bytes) = (table.len() as u32, elf.bytes.to_vec());
    let object::File::Elf32(file) = &elf.file else { return Ok(bytes) };
    let endian = file.endian();
    let first = file.elf_header().e_phoff.get(endian) as usize;
    let segments = bytes.get_mut(first..).unwrap_or_default();
    let segments =
        slice_from_bytes_mut::<ProgramHeader32<_>>(segments, file.elf_program_headers().len());
    let mut taken = false;
    for it in segments.map(|(segments, _)| segments).unwrap_or_default() {
        let [kind, offset, address, length] =
            [it.p_type, it.p_offset, it.p_paddr, it.p_filesz].map(|field| field.get(endian));
        if (kind, offset, address) == (PT_LOAD, 0, 0) && length >= size {
            // Linkers often load the file's own header at 0. That makes way.
            for field in [&mut it.p_offset, &mut it.p_vaddr, &mut it.p_paddr] {
                field.set(endian, field.get(endian).wrapping_add(size));
            }
            for field in [&mut it.p_filesz, &mut it.p_memsz] {
                field.set(endian, field.get(endian).saturating_sub(size));
            }
        } else {
            taken |= kind == PT_LOAD && address < size && it.p_memsz.get(endian) != 0;
        }
    }
    if !taken {
        qemu.load(0, &table)?;
    }
    Ok(bytes)
}

/// The exception that a running guest has not handled, if it spins at one of those branches.
pub fn stuck(guest: &mut Control) -> Option<Unhandled> {
    const UNDEFINED: u64 = 0x04;
    const DATA_ABORT: u64 = 0x10;
    let pc = guest.pc()?;
    let vector = pc.checked_sub(HIGH_VECTORS).unwrap_or(pc);
    let exception = EXCEPTIONS.get(usize::try_from(vector / 4).ok()?)?;
    if guest.instruction(pc)? != BRANCH_TO_ITSELF {
        return None;
    }
    let link = guest.register(&["R14="])?.wrapping_sub(if vector == DATA_ABORT { 4 } else { 0 });
    let is_undefined = vector == UNDEFINED && link.is_multiple_of(4);
    let instruction = is_undefined.then(|| guest.instruction(link.wrapping_sub(4))).flatten();
    Some(Unhandled { exception, link, cause: instruction.and_then(why_undefined) })
}

fn why_undefined(bits: u32) -> Option<&'static str> {
    let is_vfp = bits & 0x0c00_0e00 == 0x0c00_0a00 && bits >> 24 & 0xf != 0xf;
    Some(match bits {
        0xf57f_f040..=0xf57f_f06f => {
            "That is an ARMv7 barrier. On ARMv6, DSB, DMB and ISB are writes to CP15"
        }
        _ if is_vfp => {
            "That is a floating-point instruction, and VFP is off at reset. Allow cp10 and cp11 in \
             CPACR and set FPEXC.EN before the first one, or build with -mfloat-abi=soft"
        }
        _ if writes_vbar(bits) => {
            "That is a write to VBAR, which only a privileged ARM1176 has, and only on the \
             machines arm11-ram and raspi0"
        }
        _ => return None,
    })
}

pub fn writes_vbar(bits: u32) -> bool {
    bits & 0xffff_0fff == 0xee0c_0f10
}
