//! An image's file, and the machine that it is to run on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use object::Architecture;
use object::elf::{ELFMAG, EM_AARCH64, EM_ARM, ET_EXEC, PF_R, PF_W, PF_X, PT_LOAD};

use super::{Board, Machine};
use crate::elf::{self, Elf};

pub struct Image {
    path: PathBuf,
    /// An ELF file. A flat image is made into one, so that nothing else knows the difference.
    bytes: Vec<u8>,
    pub machine: Machine,
}

impl Image {
    /// Without a `machine`, an ELF file gets the one that it was built for, or for AArch64 that
    /// links no model, `aarch64`.
    pub fn open(path: &Path, machine: Option<&Path>, aarch64: Board) -> Result<Self> {
        let machine = machine.map(Machine::open).transpose()?;
        let (mut bytes, name) = (elf::read(path)?, || path.display().to_string());
        if !bytes.starts_with(&ELFMAG) {
            let machine = machine.as_ref().context("not an ELF file; a flat image needs --machine");
            bytes = machine.and_then(|machine| wrap(&bytes, machine)).with_context(name)?;
        }
        let elf = Elf::parse(path, &bytes)?;
        let built_for = || Board::for_image(&elf, aarch64).map(Machine::of);
        let mut machine = machine.map_or_else(built_for, Ok).with_context(name)?;
        machine.fit(&elf).with_context(name)?;
        Ok(Self { path: path.into(), bytes, machine })
    }

    pub fn elf(&self) -> Elf<'_> {
        Elf::parse(&self.path, &self.bytes).expect("it was parsed when it was opened")
    }
}

/// An ELF file of one segment, which holds `flat` and starts with its first byte.
fn wrap(flat: &[u8], machine: &Machine) -> Result<Vec<u8>> {
    ensure!(!flat.is_empty(), "it is empty");
    let (load, size) = (machine.load, flat.len() as u64);
    let is_64 = machine.board.architecture() == Architecture::Aarch64;
    let (word, header, segment, kind) =
        if is_64 { (8, 64, 56, EM_AARCH64) } else { (4, 52, 32, EM_ARM) };
    let (offset, flags) = (header + segment, (PF_R | PF_W | PF_X).into());

    let mut bytes = [ELFMAG, [word as u8 / 4, 1, 1, 0], [0; 4], [0; 4]].concat();
    let mut put = |size: usize, fields: &[u64]| {
        fields.iter().for_each(|field| bytes.extend(&field.to_le_bytes()[..size]));
    };
    put(2, &[ET_EXEC.into(), kind.into()]);
    put(4, &[1]);
    put(word, &[load, header, 0]);
    put(4, &[0]);
    put(2, &[header, segment, 1, 0, 0, 0]);
    // The two classes keep a segment's flags in different places.
    put(4, &[PT_LOAD.into(), flags][..if is_64 { 2 } else { 1 }]);
    put(word, &[offset, load, load, size, size]);
    put(word, &[flags, 1][usize::from(is_64)..]);
    bytes.extend(flat);
    Ok(bytes)
}
