//! What the [journal](super::journal) holds.
//!
//! The command keeps a model of its own, and repeats on it whatever changed the guest's. So it has
//! the final registers, however the guest ends.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use cmn700::NodeId;
use cmn700::model::stale_code::{Stale, Step};
use cmn700::model::{Finding, Severity, View};

use super::journal::{Journal, Pipe};

/// Where the guest was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    pub pc: u64,
    /// The link register, which names the caller of a small accessor function.
    pub link: u64,
    /// The frame pointer, without which some stacks cannot be unwound.
    pub frame: u64,
}

/// A site, and the top of the stack there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub site: Site,
    pub stack_pointer: u64,
    /// The memory from the stack pointer up, 64 bits at a time.
    pub stack: Vec<u64>,
}

impl Place {
    /// Enough stack for the frames of an unoptimised driver.
    pub const STACK_WORDS: usize = 2048;
}

/// One access to the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub write: bool,
    pub view: View,
    pub offset: u32,
    pub bytes: u8,
    pub value: u64,
}

/// How a guest reached an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Load,
    Store,
    Jump,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Access(Transfer),
    /// A gateway sees something new of its far end.
    Received {
        gateway: NodeId,
        signals: u64,
    },
    /// The mesh's clock has run for this many cycles.
    Clock(u64),
    /// Traffic has given a counter, an error record or an occupancy monitor a new value.
    Moved {
        offset: u32,
        value: u64,
    },
    /// A byte for the UART of a machine file.
    Printed(u8),
    /// Where the guest is, for the events that follow.
    At(Place),
    Finding {
        severity: Severity,
        offset: u32,
        written: Option<u64>,
        rule: String,
    },
    /// The guest runs an instruction that it wrote, and may get the old one.
    Stale(Stale),
    Note(String),
    /// The guest has reached an address where there is nothing, and the run ends.
    Stray {
        address: u64,
        reach: Reach,
    },
    /// The guest cannot go on for another reason, and the run ends.
    Stop(String),
}

const ACCESS: u8 = 0;
const RECEIVED: u8 = 1;
const CLOCK: u8 = 2;
const MOVED: u8 = 3;
const PRINTED: u8 = 4;
const AT: u8 = 5;
const FINDING: u8 = 6;
const NOTE: u8 = 7;
const STRAY: u8 = 8;
const STOP: u8 = 9;
const STALE: u8 = 10;

/// An event's first word. `words` more follow.
#[derive(Clone, Copy)]
pub struct Header {
    tag: u8,
    flags: u8,
    pub words: u16,
    detail: u32,
}

impl Header {
    pub fn from_bits(bits: u64) -> Self {
        let (tag, flags) = (bits as u8, (bits >> 8) as u8);
        Self { tag, flags, words: (bits >> 16) as u16, detail: (bits >> 32) as u32 }
    }
}

/// In the flags of an access, above its size.
const WRITE: u8 = 1 << 4;
const NON_SECURE: u8 = 1 << 5;

const SEVERITIES: [Severity; 3] = [Severity::NotModelled, Severity::Warning, Severity::Violation];
const REACHES: [Reach; 3] = [Reach::Load, Reach::Store, Reach::Jump];

impl<P: Pipe> Journal<P> {
    /// Records an access. It is the common event, so it has a path of its own that inlines.
    #[inline]
    pub fn record_access(&mut self, Transfer { write, view, offset, bytes, value }: Transfer) {
        let flags =
            bytes | (WRITE * u8::from(write)) | (NON_SECURE * u8::from(view != View::Secure));
        self.put(ACCESS, flags, offset, &[value]);
    }

    /// Sends `event` at once, with the place where the guest caused it.
    pub fn send(&mut self, place: Place, event: &Event) {
        self.record(&Event::At(place));
        self.record(event);
        self.flush();
    }

    pub fn record(&mut self, event: &Event) {
        match event {
            &Event::Access(transfer) => self.record_access(transfer),
            &Event::Received { gateway, signals } => {
                self.put(RECEIVED, 0, gateway.0.into(), &[signals]);
            }
            &Event::Clock(cycles) => self.put(CLOCK, 0, 0, &[cycles]),
            &Event::Moved { offset, value } => self.put(MOVED, 0, offset, &[value]),
            &Event::Printed(byte) => self.put(PRINTED, byte, 0, &[]),
            Event::At(Place { site, stack_pointer, stack }) => {
                let registers = [site.pc, site.link, site.frame, *stack_pointer];
                self.put(AT, 0, 0, &[&registers, &stack[..]].concat());
            }
            Event::Finding { severity, offset, written, rule } => {
                let written = [written.is_some().into(), written.unwrap_or(0)];
                self.put(FINDING, *severity as u8, *offset, &[&written, &pack(rule)[..]].concat());
            }
            &Event::Stale(Stale { store, missing }) => self.put(STALE, missing as u8, 0, &[store]),
            Event::Note(text) => self.put(NOTE, 0, 0, &pack(text)),
            &Event::Stray { address, reach } => self.put(STRAY, reach as u8, 0, &[address]),
            Event::Stop(text) => self.put(STOP, 0, 0, &pack(text)),
        }
    }

    #[inline]
    fn put(&mut self, tag: u8, flags: u8, detail: u32, words: &[u64]) {
        let (tag, flags, detail) = (u64::from(tag), u64::from(flags), u64::from(detail));
        self.push(tag | flags << 8 | (words.len() as u64) << 16 | detail << 32);
        words.iter().for_each(|&word| self.push(word));
    }
}

impl Event {
    pub fn finding(finding: &Finding) -> Self {
        let (severity, rule) = (finding.severity(), finding.rule.to_string());
        Self::Finding { severity, offset: finding.site.offset, written: finding.written, rule }
    }

    /// `None` if the words are not an event, which means that the journal is damaged.
    pub fn decode(Header { tag, flags, detail, .. }: Header, words: &[[u8; 8]]) -> Option<Self> {
        // Nearly every event is an access, which needs no allocation.
        if let (ACCESS, &[value]) = (tag, words) {
            return Some(Self::Access(Transfer {
                write: flags & WRITE != 0,
                view: if flags & NON_SECURE == 0 { View::Secure } else { View::NonSecure },
                offset: detail,
                bytes: flags & (WRITE - 1),
                value: u64::from_le_bytes(value),
            }));
        }
        let words: Vec<_> = words.iter().map(|&word| u64::from_le_bytes(word)).collect();
        Some(match (tag, &words[..]) {
            (RECEIVED, &[signals]) => Self::Received { gateway: NodeId(detail as u16), signals },
            (CLOCK, &[cycles]) => Self::Clock(cycles),
            (MOVED, &[value]) => Self::Moved { offset: detail, value },
            (PRINTED, []) => Self::Printed(flags),
            (AT, &[pc, link, frame, stack_pointer, ref stack @ ..]) => {
                let site = Site { pc, link, frame };
                Self::At(Place { site, stack_pointer, stack: stack.to_vec() })
            }
            (FINDING, &[is_write, value, ref rule @ ..]) => Self::Finding {
                severity: *SEVERITIES.iter().find(|&&severity| severity as u8 == flags)?,
                offset: detail,
                written: (is_write != 0).then_some(value),
                rule: unpack(rule)?,
            },
            (STALE, &[store]) => {
                Self::Stale(Stale { store, missing: *Step::ALL.get(usize::from(flags))? })
            }
            (NOTE, text) => Self::Note(unpack(text)?),
            (STRAY, &[address]) => {
                Self::Stray { address, reach: *REACHES.get(usize::from(flags))? }
            }
            (STOP, text) => Self::Stop(unpack(text)?),
            _ => return None,
        })
    }
}

/// Pads the last word with zeros.
fn pack(text: &str) -> Vec<u64> {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    text.as_bytes().chunks(8).map(word).collect()
}

fn unpack(words: &[u64]) -> Option<String> {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8(bytes.collect()).ok()
}
