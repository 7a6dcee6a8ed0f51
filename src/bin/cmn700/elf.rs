//! A firmware image, as an ELF file.

use std::fmt::Write;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use addr2line::FrameIter;
use addr2line::gimli::{self, EndianSlice, LittleEndian};
use anyhow::{Context, Result, ensure};
use object::elf::PT_LOAD;
use object::{Object, ObjectKind, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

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

    /// Where each segment of a 32-bit image is loaded, and its `PF_` flags.
    pub fn arm_segments(&self) -> impl Iterator<Item = (Range<u64>, u32)> {
        let headers = match &self.file {
            object::File::Elf32(file) => file.elf_program_headers(),
            _ => &[],
        };
        let endian = self.file.endianness();
        let loaded = headers.iter().filter(move |it| it.p_type.get(endian) == PT_LOAD);
        let segments = loaded.map(move |it| {
            let start = u64::from(it.p_paddr.get(endian));
            (start..start + u64::from(it.p_memsz.get(endian)), it.p_flags.get(endian))
        });
        segments.filter(|(addresses, _)| !addresses.is_empty())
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

impl<'a> Symbols<'a> {
    /// The function that holds `address`, or else the label before it, and the offset from there.
    pub fn symbol(&self, address: u64) -> Option<(String, u64)> {
        let candidates = self.file.symbols().filter_map(|symbol| {
            let is_function = symbol.kind() == SymbolKind::Text;
            // Bit 0 marks a Thumb function.
            let offset = address.checked_sub(symbol.address() & !1)?;
            let section = self.file.section_by_index(symbol.section_index()?).ok()?;
            let holds = match symbol.size() {
                0 => address.wrapping_sub(section.address()) < section.size(),
                size => offset < size,
            };
            // `$a`, `$d` and the like only mark where code and data begin.
            let name =
                symbol.name().ok().filter(|name| !name.is_empty() && !name.starts_with('$'))?;
            let rank = (symbol.size() == 0, offset, !is_function, !symbol.is_global());
            (holds && section.kind() == SectionKind::Text).then_some((rank, name))
        });
        let ((_, offset, ..), name) = candidates.min()?;
        Some((addr2line::demangle_auto(name.into(), None).into_owned(), offset))
    }

    /// The symbol of the function that holds `address`.
    pub fn function(&self, address: u64) -> Option<String> {
        self.symbol(address).map(|(name, _)| name)
    }

    /// The innermost file and line for `address`, outside the standard library if there is one.
    pub fn source_line(&self, address: u64) -> Option<(String, u32)> {
        let mut frames = self.find_frames(address)?;
        let lines: Vec<_> = std::iter::from_fn(|| frames.next().ok()?)
            .filter_map(|frame| frame.location.and_then(|at| at.file.zip(at.line)))
            .collect();
        let own = lines.iter().find(|(file, _)| !in_standard_library(file));
        own.or(lines.last()).map(|&(file, line)| (file.to_owned(), line))
    }

    /// `function (file:line)` for `address`, then for each function that it is inlined into.
    /// The standard library's are left out.
    pub fn frames(&self, address: u64) -> Vec<String> {
        let mut described = Vec::new();
        if let Some(mut frames) = self.find_frames(address) {
            while let Ok(Some(frame)) = frames.next() {
                let name = frame.function.as_ref().and_then(|name| name.demangle().ok());
                let name = name.map(String::from).or_else(|| self.function(address));
                let mut text = name.unwrap_or_else(|| "?".into());
                if let Some(addr2line::Location { file: Some(file), line, .. }) = frame.location {
                    if in_standard_library(file) {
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

    fn find_frames(&self, address: u64) -> Option<FrameIter<'_, EndianSlice<'a, LittleEndian>>> {
        // A crashed guest's PC can be anything. addr2line adds one to it, and near 0 finds the
        // functions that the linker dropped.
        let mut code = self.file.sections().filter(|it| it.kind() == SectionKind::Text);
        let is_code = code.any(|it| address.wrapping_sub(it.address()) < it.size());
        let dwarf = self.dwarf.as_ref().filter(|_| is_code && address < u64::MAX)?;
        dwarf.find_frames(address).skip_all_loads().ok()
    }

    /// Indented lines that say where `pc` is.
    pub fn locate(&self, pc: u64) -> String {
        format!("    at {pc:#x}{}", self.within(pc))
    }

    /// ` in` and the [frames](Self::frames) of `pc`, a line each, if it has any.
    pub fn within(&self, pc: u64) -> String {
        let frames = self.frames(pc).join("\n    inlined into ");
        if frames.is_empty() { frames } else { format!(" in {frames}") }
    }
}

/// Its sources lie under `/rustc/`, or wherever a private sysroot was built.
fn in_standard_library(file: &str) -> bool {
    file.starts_with("/rustc/") || file.contains("/rustlib/src/rust/library/")
}
