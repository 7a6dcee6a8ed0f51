//! A firmware image, as an ELF file.

use std::fmt::Write;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use addr2line::FrameIter;
use addr2line::gimli::{self, EndianSlice, LittleEndian};
use anyhow::{Context, Result, ensure};
use object::elf::{PF_W, PT_LOAD};
use object::read::elf::{ElfFile, FileHeader, ProgramHeader};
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
    /// Another file, which has its symbols and debug information.
    pub named_by: Option<object::File<'a>>,
}

pub struct Segment<'a> {
    /// Its physical addresses.
    pub loaded: Range<u64>,
    /// The addresses that it was linked for.
    pub running: Range<u64>,
    pub is_writable: bool,
    bytes: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct VectorTable {
    pub address: u64,
    /// The first stack pointer.
    pub stack: u64,
}

impl<'a> Elf<'a> {
    pub fn parse(path: &Path, bytes: &'a [u8]) -> Result<Self> {
        let name = path.display();
        let file =
            object::File::parse(bytes).with_context(|| format!("{name}: not an ELF file"))?;
        // Position-independent firmware has no interpreter, and relocates itself.
        let is_firmware =
            file.kind() == ObjectKind::Dynamic && file.section_by_name(".interp").is_none();
        ensure!(
            file.kind() == ObjectKind::Executable || is_firmware,
            "{name}: not a statically linked executable"
        );
        ensure!(file.is_little_endian(), "{name}: big-endian images are not supported");
        Ok(Self { path: path.to_owned(), bytes, file, named_by: None })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Whether it has nothing but the bytes to load, as one made from a flat image does.
    pub fn is_flat(&self) -> bool {
        self.file.sections().next().is_none()
    }

    /// The aligned words of its code, among which lie the constants that ARM code loads.
    pub fn code_words(&self) -> impl Iterator<Item = u32> {
        let code = self.file.sections().filter(|it| it.kind() == SectionKind::Text);
        let words = code.filter_map(|it| it.data().ok()).flat_map(|bytes| bytes.as_chunks().0);
        words.map(|&word| u32::from_le_bytes(word))
    }

    /// The parts of the image that take up memory.
    pub fn segments(&self) -> impl Iterator<Item = Segment<'a>> {
        let all = match &self.file {
            object::File::Elf32(file) => self.load_segments(file),
            object::File::Elf64(file) => self.load_segments(file),
            _ => Vec::new(),
        };
        all.into_iter().filter(|it| !it.running.is_empty())
    }

    fn load_segments<H: FileHeader>(&self, file: &ElfFile<'a, H>) -> Vec<Segment<'a>> {
        let endian = file.endian();
        let loaded = file.elf_program_headers().iter().filter(|it| it.p_type(endian) == PT_LOAD);
        let segment = |header: &H::ProgramHeader| {
            let [physical, address, size] =
                [header.p_paddr(endian), header.p_vaddr(endian), header.p_memsz(endian)]
                    .map(Into::<u64>::into);
            // Linkers load the file's own header just below the code, often where there is no RAM.
            let used = self.file.sections().filter(|it| {
                use SectionKind::*;
                matches!(it.kind(), Text | Data | ReadOnlyData | UninitializedData)
            });
            let skipped = match header.p_offset(endian).into() {
                0 if !self.is_flat() => {
                    used.filter_map(|it| it.address().checked_sub(address)).fold(size, u64::min)
                }
                _ => 0,
            };
            let from = |base: u64, size| base.saturating_add(skipped)..base.saturating_add(size);
            // Of variables that start-up code copies elsewhere, only the first values are loaded.
            let is_copied = physical != address && !file.is_64();
            let stored = if is_copied { header.p_filesz(endian).into() } else { size };
            let bytes =
                header.data(endian, self.bytes).ok().and_then(|it| it.get(skipped as usize..));
            Segment {
                loaded: from(physical, stored),
                running: from(address, size),
                is_writable: header.p_flags(endian) & PF_W != 0,
                bytes: bytes.unwrap_or_default(),
            }
        };
        loaded.map(segment).collect()
    }

    /// The physical address of the entry point, at which a core starts with its MMU off.
    pub fn start(&self) -> Result<u64> {
        let entry = self.file.entry();
        let physical = |it: Segment| {
            let moved = it
                .running
                .contains(&entry)
                .then(|| it.loaded.start.wrapping_add(entry - it.running.start));
            moved.or(it.loaded.contains(&entry).then_some(entry))
        };
        self.segments().find_map(physical).with_context(|| {
            format!(
                "its entry point, {entry:#x}, is not in the image. Name the first instruction \
                 `_start`, or give it to the linker with ENTRY or --entry"
            )
        })
    }

    /// Where a Cortex-M starts: the lowest table whose reset vector is the entry point, or else the
    /// lowest whose reset vector leads into the image.
    pub fn vector_table(&self) -> Result<VectorTable> {
        let segments: Vec<_> = self.segments().collect();
        let is_code =
            |at| segments.iter().any(|it| it.loaded.contains(&at) || it.running.contains(&at));
        let tables = segments.iter().filter_map(|it| {
            let (&[stack, reset, ..], _) = it.bytes.as_chunks() else { return None };
            let [stack, reset] = [stack, reset].map(|word| u64::from(u32::from_le_bytes(word)));
            let (address, is_entry) = (it.loaded.start, reset == self.file.entry() | 1);
            (address.is_multiple_of(0x80) && reset & 1 == 1 && is_code(reset))
                .then_some((!is_entry, VectorTable { address, stack }))
        });
        let (_, table) = tables.min_by_key(|(rank, table)| (*rank, table.address)).context(
            "it does not start with a Cortex-M's vector table, whose second word is an odd address \
             in the image. A flat image may need another `load` in the machine file",
        )?;
        Ok(table)
    }

    /// The image's debug information. What is absent or unreadable is left out.
    pub fn symbols(&self) -> Symbols<'_> {
        let file = self.named_by.as_ref().unwrap_or(&self.file);
        let section = |id: gimli::SectionId| {
            let data = file.section_by_name(id.name()).and_then(|found| found.data().ok());
            Ok::<_, gimli::Error>(EndianSlice::new(data.unwrap_or_default(), LittleEndian))
        };
        let dwarf = gimli::Dwarf::load(section).and_then(addr2line::Context::from_dwarf).ok();
        Symbols { file, dwarf }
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

    /// The address of the symbol `name`, which may be demangled, with or without its parameters.
    pub fn address(&self, name: &str) -> Option<u64> {
        let is_named = |symbol: &str| {
            let plain = addr2line::demangle_auto(symbol.into(), None);
            symbol == name || plain == name || plain.split_once('(').is_some_and(|it| it.0 == name)
        };
        let mut defined = self.file.symbols().filter(|it| it.section_index().is_some());
        defined.find(|it| it.name().is_ok_and(is_named)).map(|it| it.address())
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
