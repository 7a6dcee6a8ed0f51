//! What the command and the monitor agree on. Both compile this file.

#![allow(dead_code, reason = "each side uses its half")]

extern crate alloc;

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use cmn700::NodeId;
use cmn700::model::Image;

/// The memory that the guest sees.
pub const GUEST_RAM: Range<u64> = 0x4000_0000..0xc000_0000;
/// The memory that only the monitor sees.
pub const MONITOR: Range<u64> = 0xc000_0000..0xe000_0000;
/// Where the command loads [`Boot`], and after it the mesh's [`Register`]s.
pub const BOOT: u64 = 0xdc00_0000;
/// The most registers that fit there.
pub const MAX_REGISTERS: usize = (LAST_ACCESS - BOOT) as usize / 16 - size_of::<Boot>();
/// Where the monitor keeps `[pc, link, offset]` of the latest access, to explain a hang.
pub const LAST_ACCESS: u64 = MONITOR.end - 0x1000;
/// The shared peripheral interrupt that the mesh's counters raise.
pub const MESH_INTERRUPT: u32 = 200;
/// The most cores that a guest can have.
pub const MAX_CORES: usize = 8;

/// How to start the guest.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Boot {
    pub entry: u64,
    /// The guest's first `x0`.
    pub argument: u64,
    /// QEMU's file descriptor for [`Event`]s.
    pub events: u64,
    /// 1 for the Non-secure view.
    pub non_secure: u64,
    /// 1 to have every access reported.
    pub trace: u64,
    /// 1 to have [`Event::Moved`] reported too.
    pub mirror: u64,
    /// The address of the window.
    pub base: u64,
    /// How many registers follow.
    pub registers: u64,
}

impl Boot {
    /// The fields as they lie in memory.
    pub fn words(self) -> [u64; 8] {
        let Self { entry, argument, events, non_secure, trace, mirror, base, registers } = self;
        [entry, argument, events, non_secure, trace, mirror, base, registers]
    }
}

/// A register's key and its value.
pub type Register = [u64; 2];

/// In a key, above the offset and the selector: the value is that of an unselected MPAM bank.
const BANKED: u64 = 1 << 48;
/// A key whose value is the ID of a harvested node.
const HARVESTED: u64 = 1 << 49;

pub fn pack(image: &Image) -> Vec<Register> {
    let banked = image.banked().map(|(offset, selector, value)| {
        [BANKED | u64::from(selector) << 32 | u64::from(offset), value]
    });
    let harvested = image.harvested.iter().map(|id| [HARVESTED, id.0.into()]);
    let plain = image.values().map(|(offset, value)| [offset.into(), value]);
    plain.chain(banked).chain(harvested).collect()
}

pub fn unpack(base: u64, registers: &[Register]) -> Image {
    let (plain, others) = registers.split_at(registers.partition_point(|[key, _]| *key < BANKED));
    let mut image = Image::from_values(base, plain.iter().map(|&[key, value]| (key as u32, value)));
    for &[key, value] in others {
        match key {
            HARVESTED => image.harvested.push(NodeId(value as u16)),
            _ => image.set_banked(key as u32, (key >> 32) as u16, value),
        }
    }
    image
}

/// Where the guest was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub pc: u64,
    /// `x30`, which names the caller of a small accessor function.
    pub link: u64,
    /// `x29`, without which a stack cannot be unwound.
    pub frame: u64,
}

/// One access to the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub write: bool,
    pub offset: u32,
    pub bytes: u8,
    pub value: u64,
}

/// News from the monitor. It travels as text: the [`Site`], the event, and [`END`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    Access(Transfer),
    /// A counter, an error record or an occupancy monitor has a new value.
    Moved {
        offset: u32,
        value: u64,
    },
    /// The top of the guest's stack, as words in hex, for the event that follows.
    Stack {
        pointer: u64,
        words: &'a str,
    },
    Violation(&'a str),
    Warning(&'a str),
    NotModelled(&'a str),
    /// The guest cannot go on, and the run ends.
    Stop(&'a str),
}

pub const END: u8 = 0;

impl<'a> Event<'a> {
    pub fn encode(self, Site { pc, link, frame }: Site, out: &mut impl fmt::Write) -> fmt::Result {
        write!(out, "{pc:x} {link:x} {frame:x} ")?;
        match self {
            Self::Access(Transfer { write, offset, bytes, value }) => {
                write!(out, "access {:x} {offset:x} {bytes:x} {value:x}", u8::from(write))
            }
            Self::Moved { offset, value } => write!(out, "moved {offset:x} {value:x}"),
            Self::Stack { pointer, words } => write!(out, "stack {pointer:x} {words}"),
            Self::Violation(text) => write!(out, "violation {text}"),
            Self::Warning(text) => write!(out, "warning {text}"),
            Self::NotModelled(text) => write!(out, "not-modelled {text}"),
            Self::Stop(text) => write!(out, "stop {text}"),
        }?;
        out.write_char(END.into())
    }

    /// Reads a record without its [`END`].
    pub fn decode(record: &'a str) -> Option<(Site, Self)> {
        let hex = |word: Option<&str>| u64::from_str_radix(word?, 16).ok();
        let mut words = record.splitn(5, ' ');
        let site =
            Site { pc: hex(words.next())?, link: hex(words.next())?, frame: hex(words.next())? };
        let event = match (words.next()?, words.next()?) {
            ("access", numbers) => {
                let mut numbers = numbers.split(' ');
                Self::Access(Transfer {
                    write: hex(numbers.next())? != 0,
                    offset: hex(numbers.next())?.try_into().ok()?,
                    bytes: hex(numbers.next())?.try_into().ok()?,
                    value: hex(numbers.next())?,
                })
            }
            ("moved", numbers) => {
                let mut numbers = numbers.split(' ');
                let offset = hex(numbers.next())?.try_into().ok()?;
                Self::Moved { offset, value: hex(numbers.next())? }
            }
            ("stack", rest) => {
                let (pointer, words) = rest.split_once(' ')?;
                Self::Stack { pointer: hex(Some(pointer))?, words }
            }
            ("violation", text) => Self::Violation(text),
            ("warning", text) => Self::Warning(text),
            ("not-modelled", text) => Self::NotModelled(text),
            ("stop", text) => Self::Stop(text),
            _ => return None,
        };
        Some((site, event))
    }
}
