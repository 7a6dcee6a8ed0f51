//! What a console or a logger adds to the lines that a program prints.

use super::without_bom;
use alloc::borrow::Cow;

/// The lines of a log, without colours, each with its number.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (Cow<'_, str>, u32)> {
    // A serial console can end a line with a carriage return alone.
    let lines = without_bom(text).lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    lines.map(without_colours).zip(1..)
}

/// Each of a terminal's sequences runs from an escape character to the next letter.
fn without_colours(line: &str) -> Cow<'_, str> {
    let Some((plain, rest)) = line.split_once('\x1b') else { return line.into() };
    let rest = rest.split('\x1b').filter_map(|it| it.split_once(|c: char| c.is_ascii_alphabetic()));
    Cow::Owned([plain].into_iter().chain(rest.map(|(_, text)| text)).collect())
}

/// Strips a time stamp or a logger's name from a line of a dump. It returns the line from its tag
/// on, if one of `tags` stands before a number such as `0x1`, and the line is no comment.
pub(super) fn from_tag<'a>(line: &'a str, tags: &[&str]) -> Option<&'a str> {
    line.match_indices(" 0x").find_map(|(number, _)| {
        let before = tags.iter().find_map(|tag| line[..number].strip_suffix(tag))?;
        let is_word = !before.ends_with(|c: char| c.is_alphabetic() || c == '_');
        // A logger may number its lines, as in `#12`.
        let starts_comment = |word: &str| {
            word.strip_prefix('#').is_some_and(|it| !it.starts_with(|c: char| c.is_ascii_digit()))
        };
        (is_word && !before.split_whitespace().any(starts_comment)).then(|| &line[before.len()..])
    })
}
