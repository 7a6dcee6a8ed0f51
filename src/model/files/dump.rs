//! Register dumps: lines of `R <address> <value or ERROR>`, among others that mean nothing.
//!
//! Ours add lines that Arm's tools pass over: `BANK <address> <selector> <value>` for the MPAM
//! settings of a PARTID that is not selected, `HARVESTED <node ID>`, `WINDOW <address>`, and `END <count of values>`.

use super::{Cause, FileError, console, set_aside_silent_nodes};
use crate::driver::diagnostics::capture::lines::{BANK, END, HARVESTED, Lines, PROMISE};
use crate::hw::bus::{Bus, Window};
use crate::hw::mesh::NodeId;
use crate::model::Image;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;

/// Starts the line for an image's [`system_address`](Image::system_address).
const WINDOW: &str = "WINDOW";

/// The first line, from Arm's tools and from ours. Both then print each value with 16 digits.
const HEADER: &str = "CMNDUMP 0.1";

/// The most lines with a value. In the form that Arm's tools print, these take 64 MiB.
pub(super) const MAX_VALUES: usize = 1 << 21;

struct Entry {
    selector: Option<u16>,
    address: u64,
    value: u64,
    line: u32,
}

/// Reads a dump. Its lowest address is the base; a register that is absent or `ERROR` is zero.
/// Of several dumps in a console log, it reads the last.
/// Nodes without registers are [set aside](set_aside_silent_nodes).
pub fn read_dump(text: &str) -> Result<Image, FileError> {
    let (mut image, _) = read_dump_with_notes(text)?;
    set_aside_silent_nodes(&mut image)?;
    Ok(image)
}

/// What the reader of a dump should be told about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct DumpNotes {
    /// How many values are `ERROR`.
    pub unread: u64,
    /// The line at which it starts, if the log has earlier dumps.
    pub after_others: Option<u32>,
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

/// The registers just as the dump has them.
#[doc(hidden)]
pub fn read_dump_with_notes(text: &str) -> Result<(Image, DumpNotes), FileError> {
    let (mut entries, mut harvested, mut malformed) = (Vec::new(), Vec::new(), None);
    let (mut promised, mut counted, mut unread, mut window) = (false, None, 0, None);
    let at = |line: u32, cause| FileError { line: Some(line as usize), cause };
    let (header, has_earlier) = last_header(text);
    let after_others = header.filter(|_| has_earlier);
    for (words, line) in console::lines(text).skip_while(|it| Some(it.1) < after_others) {
        promised |=
            words.trim_end().ends_with(PROMISE) || words.trim().eq_ignore_ascii_case(PROMISE);
        // Outside the dump, the rest of a log is not searched for tags.
        let is_inside = Some(line) >= header && counted.is_none();
        let bare = console::from_tag(&words, &["R", BANK, END, WINDOW, HARVESTED]);
        let words = bare.filter(|_| is_inside).unwrap_or(&words);
        match entry(words, line, is_inside && header.is_some()) {
            Ok(Some(_)) if entries.len() == MAX_VALUES => {
                return Err(at(line, Cause::TooManyValues));
            }
            Ok(Some((entry, was_read))) => {
                entries.push(entry);
                unread += u64::from(!was_read);
            }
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
            _ if !address.is_multiple_of(8) && value >> 32 != 0 => Cause::TooWide(address),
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
    let whole = registers.iter().filter(is_whole).map(|entry| (offset(entry), entry.value));
    let mut image = Image::from_values(base, whole);
    image.system_address = window;
    // A few 32-bit registers lie in the upper half of a 64-bit place.
    for entry in registers.iter().filter(|entry| !is_whole(entry)) {
        image.write32(offset(entry), entry.value as u32);
    }
    for entry in banks {
        image.set_banked(offset(entry), entry.selector.unwrap_or_default(), entry.value);
    }
    harvested.sort_unstable();
    harvested.dedup();
    image.harvested = harvested;
    Ok((image, DumpNotes { unread, after_others }))
}

/// The number on a line that holds `tag` and one number.
fn tagged<T: TryFrom<u64>>(line: &str, tag: &str) -> Option<T> {
    let (first, rest) = line.trim().split_once(char::is_whitespace)?;
    first.eq_ignore_ascii_case(tag).then(|| hex(Some(rest.trim_start()), tag).ok())?
}

/// The register on a line, and whether it could be read. A value that `is_padded` has 16 digits.
fn entry(text: &str, line: u32, is_padded: bool) -> Result<Option<(Entry, bool)>, Cause> {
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
            return Ok(Some((Entry { selector, address, value: 0, line }, false)));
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
        None => Ok(Some((Entry { selector, address, value, line }, true))),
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
        let sink = &mut |text: &str| f.write_str(text);
        let mut lines = Lines::start(sink, self.0.base())?;
        self.0.system_address.map_or(Ok(()), |address| lines.line(WINDOW, &[(address, 1)]))?;
        self.0.harvested.iter().try_for_each(|&id| lines.harvested(id))?;
        self.0.values().try_for_each(|(offset, value)| lines.register(offset, value))?;
        self.0
            .banked()
            .try_for_each(|(offset, selector, value)| lines.bank(offset, selector, value))?;
        lines.end()
    }
}
