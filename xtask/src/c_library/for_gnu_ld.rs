//! Makes LLVM's object file suit the GNU linker. No instruction is changed.

use std::collections::HashMap;

use anyhow::{Context, Result};
use object::build::elf::{Builder, Relocation, SectionData, SectionId, SymbolId};
use object::elf;

pub fn adapt(object: &[u8]) -> Result<Vec<u8>> {
    let mut file = Builder::read(object)?;
    split_pools(&mut file)?;
    // Objects of arm-none-eabi-gcc lack this note, and the linker warns if only some have it.
    if file.header.e_machine == elf::EM_ARM {
        file.sections.iter_mut().for_each(|it| it.delete |= &*it.name == b".note.GNU-stack");
    }
    // LLVM keeps the names of sections with those of symbols, which the writer cannot.
    let names = file.sections.add();
    (names.name, names.sh_type) = (".shstrtab".into(), elf::SHT_STRTAB);
    names.data = SectionData::SectionString;
    let mut adapted = Vec::new();
    file.write(&mut adapted)?;
    Ok(adapted)
}

/// LLVM puts constants of one size in one section, a pool, and `--gc-sections` keeps all of a
/// section or none. This copies each constant into a section of its own and points its users there,
/// which saves an image up to 4 KB.
fn split_pools(file: &mut Builder) -> Result<()> {
    let mut copies = HashMap::new();
    let tables: Vec<_> =
        file.sections.iter().filter_map(|it| Some((it.id(), it.sh_info_section?))).collect();
    for (table, user) in tables {
        let SectionData::Relocation(mut relocations) = file.sections.get(table).data.clone() else {
            continue;
        };
        for relocation in &mut relocations {
            let Some(pool) = pool_of(file, relocation) else { continue };
            let Some(offset) = take_offset(file, relocation, table, user) else { continue };
            let name = format!("{}.{offset}", file.sections.get(pool).name);
            let copy =
                copies.entry(name).or_insert_with_key(|name| copy_out(file, pool, offset, name));
            relocation.symbol = Some(copy.context("a constant lies outside its pool")?);
        }
        file.sections.get_mut(table).data = SectionData::Relocation(relocations);
    }
    Ok(())
}

/// The pool that `relocation` points into. Through a section's symbol it can only mean the start of
/// a constant, because a linker may move each of them.
fn pool_of(file: &Builder, relocation: &Relocation) -> Option<SectionId> {
    let symbol = file.symbols.get(relocation.symbol?);
    let section = file.sections.get(symbol.section?);
    let is_pool = section.is_alloc() && section.sh_flags & u64::from(elf::SHF_MERGE) != 0;
    (is_pool && symbol.st_type() == elf::STT_SECTION).then_some(section.id())
}

/// Returns the offset that `relocation` adds to its symbol, and makes it 0.
fn take_offset(
    file: &mut Builder,
    relocation: &mut Relocation,
    table: SectionId,
    user: SectionId,
) -> Option<usize> {
    if file.sections.get(table).sh_type == elf::SHT_RELA {
        return Some(std::mem::take(&mut relocation.r_addend) as usize);
    }
    // On 32-bit Arm it lies in the word that is relocated.
    match &mut file.sections.get_mut(user).data {
        SectionData::Data(bytes) if relocation.r_type == elf::R_ARM_ABS32 => {
            let word = bytes.to_mut()[relocation.r_offset as usize..].first_chunk_mut()?;
            Some(u32::from_le_bytes(std::mem::take(word)) as usize)
        }
        _ => None,
    }
}

/// Returns the symbol of a new section that holds the constant at `offset`.
fn copy_out(file: &mut Builder, pool: SectionId, offset: usize, name: &str) -> Option<SymbolId> {
    let pool = file.sections.get(pool);
    let SectionData::Data(bytes) = &pool.data else { return None };
    let rest = bytes.get(offset..)?;
    let constant = match pool.sh_flags & u64::from(elf::SHF_STRINGS) {
        0 => rest.get(..pool.sh_entsize as usize)?,
        _ => rest.split_inclusive(|&byte| byte == 0).next()?,
    };
    let (constant, alignment) = (constant.to_vec(), pool.sh_addralign);

    let section = file.sections.add();
    section.name = name.as_bytes().to_vec().into();
    (section.sh_type, section.sh_flags) = (elf::SHT_PROGBITS, elf::SHF_ALLOC.into());
    (section.sh_addralign, section.data) = (alignment, SectionData::Data(constant.into()));
    let section = section.id();
    let symbol = file.symbols.add();
    symbol.section = Some(section);
    symbol.set_st_info(elf::STB_LOCAL, elf::STT_SECTION);
    Some(symbol.id())
}
