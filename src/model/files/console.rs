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
/// on, if one of `tags` stands before the first number such as `0x1`, and the line is no comment.
pub(super) fn from_tag<'a>(line: &'a str, tags: &[&str]) -> Option<&'a str> {
    let head = &line[..line.find(" 0x")?];
    let before = tags.iter().find_map(|tag| head.strip_suffix(tag))?;
    let is_word = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let is_comment = before.split_whitespace().any(|word| word.starts_with('#'));
    (is_word && !is_comment).then(|| &line[before.len()..])
}
