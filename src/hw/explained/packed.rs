//! Packing messages into about half of their length.
//!
//! An ASCII byte stands for itself, and each of the other 128 for a common fragment of text.

/// Ends each message, and each fragment.
pub const END: u8 = b'|';
/// The code of the first fragment.
pub const FIRST_FRAGMENT: u8 = 0x80;

/// The 128 fragments, sorted, each followed by [`END`]. They were chosen to shorten the messages
/// most. Any other choice would print the same text, so a new message needs no change here.
pub const FRAGMENTS: &[u8] = concat!(
    " ID| of | {}| {} |, |, but |; |DN|HN-|RN-F|RN-SAM|a |abl|ach|addres|aggrega|al|all |and |ap",
    "|ar|are |as |at |both |built |cannot |cbusy.|chip|coheren|comp|count|crosspoint |d |domain",
    "|dram|dvm.|e |ed|ed |en|ent|er|er |es|es |ev|ex|external|figura|filt|for |from |gateway|gi",
    "|group|ha|harvest|has no |have |hol|hom|in|in |ing |is|is |it|it |its |le|limits|link ",
    "|logical|memory|mesh|mpam.|multi|must |nam|no|no |node |not |o |occupan|of |offset |on|or|or ",
    "|ose |outside |ov|ow|partition|pointer |rang|re|remote_|request|ro|rottle|s |se|sh|snoop|st",
    "|strip|t |target|th|that |the |tion|to |twic|which |window|with|working |would |y |{:#x}|{}",
    "|{} |{} is |{}: |",
)
.as_bytes();

/// [`FRAGMENTS`] as an array, for use while compiling.
const SPLIT: [&[u8]; 128] = {
    let (mut split, mut rest, mut count, mut len) = ([FRAGMENTS; 128], FRAGMENTS, 0, 0);
    while count < split.len() {
        len += 1;
        if rest[len] == END {
            (split[count], rest) = (rest.split_at(len).0, rest.split_at(len + 1).1);
            (count, len) = (count + 1, 0);
        }
    }
    split
};

/// Packed messages, in an array that is as long as their text was. Only `len` bytes are in use.
pub struct Packed<const ROOM: usize> {
    bytes: [u8; ROOM],
    pub len: usize,
}

impl<const ROOM: usize> Packed<ROOM> {
    /// Packs `text`, which holds this many `messages`. If a message contains an [`END`] of its own,
    /// the count underflows, and that fails the build.
    pub const fn new(mut text: &[u8], mut messages: usize) -> Self {
        let (mut bytes, mut len) = ([0; ROOM], 0);
        while !text.is_empty() {
            let (code, taken) = next_code(text);
            (bytes[len], text) = (code, text.split_at(taken).1);
            (len, messages) = (len + 1, messages - (code == END) as usize);
        }
        Self { bytes, len }
    }

    /// Returns the bytes that are in use. `LEN` must be `self.len`.
    pub const fn trimmed<const LEN: usize>(&self) -> [u8; LEN] {
        *self.bytes.first_chunk().unwrap()
    }
}

/// The code for the start of `text`, and how many bytes it stands for.
const fn next_code(text: &[u8]) -> (u8, usize) {
    assert!(text[0].is_ascii(), "a message must be ASCII");
    // The compiler evaluates this slowly, so a binary search finds the fragments with the right
    // first byte.
    let (mut index, mut stride) = (0, SPLIT.len() / 2);
    while stride > 0 {
        index += if SPLIT[index + stride - 1][0] < text[0] { stride } else { 0 };
        stride /= 2;
    }
    let mut longest = (text[0], 1);
    while index < SPLIT.len() && SPLIT[index][0] == text[0] {
        let (fragment, mut same) = (SPLIT[index], 1);
        while same < fragment.len() && same < text.len() && fragment[same] == text[same] {
            same += 1;
        }
        if same == fragment.len() {
            longest = (FIRST_FRAGMENT + index as u8, same);
        }
        index += 1;
    }
    longest
}

/// The bytes of these messages, packed.
macro_rules! packed {
    ($($message:literal),+) => {{
        const TEXT: &[u8] = concat!($($message, "|"),+).as_bytes();
        const PACKED: $crate::hw::explained::Packed<{ TEXT.len() }> = $crate::hw::explained::Packed::new(TEXT, [$($message),+].len());
        const { &PACKED.trimmed::<{ PACKED.len }>() }
    }};
}
pub(crate) use packed;
