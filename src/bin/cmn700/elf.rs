//! A firmware image, as an ELF file.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use addr2line::gimli::{self, EndianSlice, LittleEndian};
use anyhow::{Context, Result, ensure};
use object::{Object, ObjectKind, ObjectSection, ObjectSymbol, SymbolKind};

/// The largest file that is loaded into a guest.
const MAX_SIZE: u64 = 1 << 30;

/// Reads a file that is to be loaded into a guest.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "not a regular file");
        ensure!(metadata.len() <= MAX_SIZE, "larger than the limit of 1 GiB");
        Ok(fs::read(path)?)
    };
    read().with_context(|| path.display().to_string())
}

pub struct Elf<'a> {
    pub path: PathBuf,
    pub bytes: &'a [u8],
    pub file: object::File<'a>,
}

impl<'a> Elf<'a> {
    pub fn parse(path: &Path, bytes: &'a [u8]) -> Result<Self> {
        let name = path.display();
        let file =
            object::File::parse(bytes).with_context(|| format!("{name}: not an ELF file"))?;
        ensure!(
            file.kind() == ObjectKind::Executable,
            "{name}: not a statically linked executable"
        );
        ensure!(file.is_little_endian(), "{name}: big-endian images are not supported");
        Ok(Self { path: path.to_owned(), bytes, file })
    }

    /// The image's debug information. What is absent or unreadable is left out.
    pub fn symbols(&self) -> Symbols<'_> {
        let section = |id: gimli::SectionId| {
            let data = self.file.section_by_name(id.name()).and_then(|found| found.data().ok());
            Ok::<_, gimli::Error>(EndianSlice::new(data.unwrap_or_default(), LittleEndian))
        };
        let dwarf = gimli::Dwarf::load(section).and_then(addr2line::Context::from_dwarf).ok();
        Symbols { file: &self.file, dwarf }
    }
}

/// Turns addresses into functions and source lines.
pub struct Symbols<'a> {
    file: &'a object::File<'a>,
    dwarf: Option<addr2line::Context<EndianSlice<'a, LittleEndian>>>,
}

impl Symbols<'_> {
    /// The symbol of the function that holds `address`.
    pub fn function(&self, address: u64) -> Option<String> {
        let holds = |symbol: &object::Symbol| {
            // Bit 0 marks a Thumb function.
            symbol.kind() == SymbolKind::Text
                && address.wrapping_sub(symbol.address() & !1) < symbol.size()
        };
        let name = self.file.symbols().find(holds)?.name().ok()?;
        Some(addr2line::demangle_auto(name.into(), None).into_owned())
    }

    /// `function (file:line)` for `address`, then for each function that it is inlined into.
    /// The standard library's are left out.
    pub fn frames(&self, address: u64) -> Vec<String> {
        let mut described = Vec::new();
        let frames = self.dwarf.as_ref().map(|dwarf| dwarf.find_frames(address).skip_all_loads());
        if let Some(Ok(mut frames)) = frames {
            while let Ok(Some(frame)) = frames.next() {
                let name = frame.function.as_ref().and_then(|name| name.demangle().ok());
                let name = name.map(String::from).or_else(|| self.function(address));
                let mut text = name.unwrap_or_else(|| "?".into());
                if let Some(addr2line::Location { file: Some(file), line, .. }) = frame.location {
                    if file.starts_with("/rustc/") {
                        continue;
                    }
                    _ = write!(text, " ({file}:{})", line.unwrap_or(0));
                }
                described.push(text);
            }
        }
        if described.is_empty() {
            described.extend(self.function(address));
        }
        described
    }

    /// Indented lines that say where `pc` is.
    pub fn locate(&self, pc: u64) -> String {
        let frames = self.frames(pc).join("\n    inlined into ");
        format!("    at {pc:#x}{}{frames}", if frames.is_empty() { "" } else { " in " })
    }
}
