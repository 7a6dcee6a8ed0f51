//! Register dumps: lines of `R <address> <value or ERROR>`, among others that mean nothing.
//!
//! Ours add lines that Arm's tools pass over: `BANK <address> <selector> <value>` for the MPAM
//! settings of a PARTID that is not selected, `HARVESTED <node ID>`, `WINDOW <address>`, and `END <count of values>`.

use super::{Cause, FileError, console, set_aside_silent_nodes};
use crate::driver::diagnostics::capture::lines::{BANK, END, HARVESTED, HEADER, Lines, PROMISE};
use crate::hw::bus::{Bus, Window};
use crate::hw::mesh::NodeId;
use crate::hw::regs::node::EXTERNAL;
use crate::model::Image;
use crate::model::image::Gaps;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;

/// Starts the line for an image's [`system_address`](Image::system_address).
const WINDOW: &str = "WINDOW";

/// The words that start the lines of a dump.
const TAGS: [&str; 5] = ["R", BANK, END, WINDOW, HARVESTED];

/// The most lines with a value. In the form that Arm's tools print, these take 64 MiB.
pub(super) const MAX_VALUES: usize = 1 << 21;

/// One line with a value.
struct Entry {
    /// The PARTID or monitor of a `BANK` line.
    selector: Option<u16>,
    address: u64,
    /// `None` for `ERROR`.
    value: Option<u64>,
    line: u32,
}

/// Reads a dump. Its lowest address is the base. A register that is absent or `ERROR` reads as zero.
/// Of several dumps in a console log, it reads the last.
/// Nodes without registers are [set aside](set_aside_silent_nodes).
pub fn read_dump(text: &str) -> Result<Image, FileError> {
    let (mut image, _) = read_last_dump(text)?;
    set_aside_silent_nodes(&mut image)?;
    Ok(image)
}

/// Whether `text` has one of the lines with which Arm's tools and this crate start a dump.
#[doc(hidden)]
pub fn has_dump_header(text: &str) -> bool {
    last_header(text).0.is_some()
}

/// The line of the last dump's header, and whether another dump comes before it.
fn last_header(text: &str) -> (Option<u32>, bool) {
    let (mut header, mut has_earlier, mut awaits_promise) = (None, false, false);
    let mut has_ended = false;
    for (words, line) in console::lines(text) {
        let words = words.trim_end();
        let (is_header, is_promise) = (words.ends_with(HEADER), words.ends_with(PROMISE));
        if is_header || is_promise && !awaits_promise {
            has_earlier = header.replace(line).is_some() || has_ended;
        } else if header.is_none() && !words.starts_with("R ") {
            has_ended |= console::from_tag(words, &[END]).is_some();
        }
        awaits_promise = is_header || awaits_promise && !is_promise && !words.contains("R 0x");
    }
    (header, has_earlier)
}

/// Reads a dump as [`read_dump`] does, but sets no node aside. If the log has earlier dumps, it
/// also returns the line at which this one starts.
#[doc(hidden)]
pub fn read_last_dump(text: &str) -> Result<(Image, Option<u32>), FileError> {
    let (mut entries, mut harvested, mut malformed) = (Vec::new(), Vec::new(), None);
    let (mut promised, mut counted, mut window) = (false, None, None);
    let at = |line: u32, cause| FileError { line: Some(line as usize), cause };
    let (header, has_earlier) = last_header(text);
    for (words, line) in console::lines(text).skip_while(|it| Some(it.1) < header) {
        promised |=
            words.trim_end().ends_with(PROMISE) || words.trim().eq_ignore_ascii_case(PROMISE);
        // Outside the dump, the rest of a log is not searched for tags.
        let is_inside = Some(line) >= header && counted.is_none();
        let bare = console::from_tag(&words, &TAGS);
        let words = bare.filter(|_| is_inside).unwrap_or(&words);
        if header.is_some() && is_foreign(words, entries.first(), counted.is_some()) {
            continue;
        }
        match entry(words, line, is_inside && header.is_some()) {
            Ok(Some(_)) if entries.len() == MAX_VALUES => {
                return Err(at(line, Cause::TooManyValues));
            }
            Ok(Some(entry)) => entries.push(entry),
            Ok(None) => {
                counted = tagged::<u64>(words, END).map(|count| (count, line)).or(counted);
                window = tagged(words, WINDOW).or(window);
                harvested.extend(tagged(words, HARVESTED).map(NodeId));
            }
            Err(cause) => malformed = malformed.or(Some(at(line, cause))),
        }
    }
    // A cut explains a malformed last line, so it is reported first.
    if let Some(error) =
        (promised && counted.is_none()).then(|| Cause::CutShort.into()).or(malformed)
    {
        return Err(error);
    }
    let found = entries.len() as u64;
    if let Some((counted, line)) = counted.filter(|&(counted, _)| counted > found) {
        return Err(at(line, Cause::LostValues { counted, found }));
    }
    entries.sort_unstable_by_key(|entry| (entry.selector, entry.address, entry.line));
    let (registers, banks) = entries.split_at(entries.partition_point(|e| e.selector.is_none()));
    let base = registers.first().ok_or(Cause::NoRegisters)?.address;
    let mut previous: Option<&Entry> = None;
    for entry @ &Entry { selector, address, value, line } in &entries {
        let twin =
            previous.replace(entry).filter(|p| (p.selector, p.address) == (selector, address));
        let cause = match twin {
            _ if !address.is_multiple_of(4) => Cause::Misaligned(address),
            _ if !address.is_multiple_of(8) && value > Some(u32::MAX.into()) => {
                Cause::TooWide(address)
            }
            _ if address.checked_sub(base).is_none_or(|at| at >= Window::MAX_SIZE.into()) => {
                Cause::OutsideWindow { address, base }
            }
            Some(twin) if twin.value != value => {
                Cause::Conflict { address, first: twin.line as usize }
            }
            _ => continue,
        };
        return Err(at(line, cause));
    }
    let offset = |entry: &Entry| (entry.address - base) as u32;
    let is_whole = |entry: &&Entry| offset(entry).is_multiple_of(8);
    let value = |entry: &Entry| entry.value.unwrap_or(0);
    let whole = registers.iter().filter(is_whole).map(|entry| (offset(entry), value(entry)));
    let mut image = Image::from_values(base, whole);
    image.system_address = window;
    // A few 32-bit registers lie in the upper half of a 64-bit place.
    for entry in registers.iter().filter(|entry| !is_whole(entry)) {
        image.write32(offset(entry), value(entry) as u32);
    }
    for entry in banks {
        image.set_banked(offset(entry), entry.selector.unwrap_or_default(), value(entry));
    }
    harvested.sort_unstable();
    harvested.dedup();
    image.harvested = harvested;
    image.gaps.errors = entries.iter().filter(|entry| entry.value.is_none()).map(offset).collect();
    Ok((image, header.filter(|_| has_earlier)))
}

/// Whether a line after a dump's header is some other message of the log, although it may look like
/// a line of the dump. `first` is the dump's first value, which is the root's.
fn is_foreign(line: &str, first: Option<&Entry>, is_after_end: bool) -> bool {
    let mut words = line.split_whitespace();
    let (tag, address) = (words.next().unwrap_or_default(), hex::<u64>(words.next(), "address"));
    let in_window = |first: &Entry| {
        address.as_ref().is_ok_and(|it| it.abs_diff(first.address) < Window::MAX_SIZE.into())
    };
    match tag {
        // A value of full length marks a line of the dump even if its address is damaged.
        "R" | BANK => {
            let is_full_length = words.any(|value| value.len() >= 16);
            let is_elsewhere = first.is_some_and(|first| !in_window(first));
            is_elsewhere && (is_after_end || !is_full_length && address.is_ok())
        }
        END => is_after_end,
        _ => !TAGS.contains(&tag),
    }
}

/// The number on a line that holds `tag` and one number.
fn tagged<T: TryFrom<u64>>(line: &str, tag: &str) -> Option<T> {
    let (first, rest) = line.trim().split_once(char::is_whitespace)?;
    first.eq_ignore_ascii_case(tag).then(|| hex(Some(rest.trim_start()), tag).ok())?
}

/// The register on a line, if there is one. In a dump that `is_padded`, a value has 16 digits.
fn entry(text: &str, line: u32, is_padded: bool) -> Result<Option<Entry>, Cause> {
    let mut words = text.split_whitespace().take_while(|word| !word.starts_with('#'));
    let (Some(tag), Some(address)) = (words.next(), words.next()) else { return Ok(None) };
    let banked = tag.eq_ignore_ascii_case(BANK);
    // Prose can start with one of these words too.
    if !(banked || tag.eq_ignore_ascii_case("R"))
        || !address.starts_with(|c: char| c.is_ascii_digit())
    {
        return Ok(None);
    }
    let address = hex(Some(address), "address")?;
    let selector = banked.then(|| hex(words.next(), "selector")).transpose()?;
    let value = match words.next() {
        Some(word) if word.eq_ignore_ascii_case("ERROR") => {
            return Ok(Some(Entry { selector, address, value: None, line }));
        }
        Some(word)
            if is_padded && word.rsplit(['x', 'X']).next().is_some_and(|it| it.len() < 16) =>
        {
            return Err(Cause::LostDigits(excerpt(word).into()));
        }
        word => hex(word, "value")?,
    };
    match words.next() {
        Some(extra) => Err(format!("unexpected {:?} after the value", excerpt(extra)).into()),
        None => Ok(Some(Entry { selector, address, value: Some(value), line })),
    }
}

pub(super) fn hex<T: TryFrom<u64>>(word: Option<&str>, what: &str) -> Result<T, Cause> {
    let word = word.ok_or_else(|| format!("the {what} is missing"))?;
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    let number = u64::from_str_radix(digits, 16).ok().and_then(|number| number.try_into().ok());
    number.ok_or_else(|| {
        let (word, bits) = (excerpt(word), 8 * size_of::<T>());
        format!("the {what} {word:?} is not a hexadecimal number of up to {bits} bits").into()
    })
}

fn excerpt(word: &str) -> &str {
    &word[..word.floor_char_boundary(40)]
}

/// Displays an image as a dump.
#[derive(Clone, Copy, Debug)]
pub struct Dump<'a>(pub &'a Image);

impl fmt::Display for Dump<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(image) = *self;
        let Gaps { errors, silent_homes, marked_pointers } = &image.gaps;
        let sink = &mut |text: &str| f.write_str(text);
        let mut lines = Lines::start(sink, image.base())?;
        image.system_address.map_or(Ok(()), |address| lines.line(WINDOW, &[(address, 1)]))?;
        for id in image.harvested.iter().filter(|id| !silent_homes.contains(id)) {
            lines.harvested(*id)?;
        }
        for (offset, value) in image.values() {
            let unmarked = value & !u64::from(EXTERNAL);
            let is_still_silent =
                marked_pointers.contains(&offset) && !image.has_node_at(unmarked as u32);
            lines.register(offset, if is_still_silent { unmarked } else { value })?;
        }
        for &offset in errors.iter().filter(|&offset| image.get(offset & !7) == 0) {
            lines.values += 1;
            lines.line(&format!("R {:#x} ERROR", image.base() + u64::from(offset)), &[])?;
        }
        for (offset, selector, value) in image.banked() {
            lines.bank(offset, selector, value)?;
        }
        lines.end()
    }
}
