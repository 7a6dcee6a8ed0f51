//! An image's file, and the machine that it is to run on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use object::elf::{ELFMAG, EM_AARCH64, EM_ARM, ET_EXEC, PF_R, PF_W, PF_X, PT_LOAD};
use object::{Architecture, Object, ObjectSection, SectionKind};

use super::{Board, Machine, Options};
use crate::elf::{self, Elf};

pub struct Image {
    path: PathBuf,
    /// An ELF file. A flat image is made into one, so that nothing else knows the difference.
    bytes: Vec<u8>,
    /// The ELF file from which a flat image was made.
    symbols: Option<(PathBuf, Vec<u8>)>,
    pub machine: Machine,
}

/// The boards for images that do not choose their own.
#[derive(Clone, Copy)]
pub struct Defaults {
    /// The board for an AArch64 image that does not link the model.
    pub aarch64: Board,
    /// The board for a flat image. Without one, such an image needs `--machine`.
    pub flat: Option<Board>,
}

impl Image {
    /// Without a `machine`, an ELF file gets the one that it was built for.
    pub fn open(
        path: &Path,
        machine: Option<&Path>,
        defaults: Defaults,
        options: &Options,
    ) -> Result<Self> {
        let mut machine = machine.map(Machine::open).transpose()?;
        let (mut bytes, name) = (elf::read(path)?, || path.display().to_string());
        if !bytes.starts_with(&ELFMAG) {
            // This is the name under which the Pi 1 and Zero boot.
            let is_for_pi = path.file_name().is_some_and(|name| name == "kernel.img");
            let board = if is_for_pi { Some(Board::Raspi0) } else { defaults.flat };
            machine = machine.or(board.map(Machine::of));
            let machine = machine.as_ref().context("not an ELF file; a flat image needs --machine");
            bytes = machine.and_then(|machine| wrap(&bytes, machine)).with_context(name)?;
        }
        let elf = Elf::parse(path, &bytes)?;
        let built_for = || Machine::for_image(&elf, defaults.aarch64);
        let mut machine = machine.map_or_else(built_for, Ok).with_context(name)?;
        machine.fit(&elf).with_context(name)?;
        let symbols =
            options.symbols.as_deref().map(|path| read_symbols(path, &elf)).transpose()?;
        Ok(Self { path: path.into(), bytes, symbols, machine })
    }

    pub fn elf(&self) -> Elf<'_> {
        let parse =
            |path, bytes| Elf::parse(path, bytes).expect("it was parsed when it was opened");
        let named_by = self.symbols.as_ref().map(|(path, bytes)| parse(path, bytes).file);
        Elf { named_by, ..parse(&self.path, &self.bytes) }
    }
}

/// Reads the ELF file at `path`. Another program's would give wrong names, so it is refused.
fn read_symbols(path: &Path, image: &Elf) -> Result<(PathBuf, Vec<u8>)> {
    let bytes = elf::read(path)?;
    let elf = Elf::parse(path, &bytes)?;
    let code = elf.file.sections().find(|it| it.kind() == SectionKind::Text && it.size() > 0);
    let code = code.and_then(|it| it.data().ok()).unwrap_or_default();
    // A file of debug information alone has no code to compare.
    ensure!(
        code.is_empty() || image.bytes.windows(code.len()).any(|it| it == code),
        "--symbols: the code in {} is not that of {}",
        path.display(),
        image.path.display()
    );
    Ok((path.into(), bytes))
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
