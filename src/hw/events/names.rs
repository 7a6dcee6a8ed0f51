//! From an event to the name that Linux's `perf` gives it, and back.

use super::catalogue::NAMED;
use super::kinds::{Event, Unit};
use crate::hw::explained::{Explain, Printer, say};
use core::fmt;

const CHANNELS: [&str; 4] = ["req", "rsp", "snp", "dat"];
const EXITS: [&str; 8] = ["e", "w", "n", "s", "p0", "p1", "p2", "p3"];
const FLITS: [&str; 2] = ["txflit_valid", "txflit_stall"];

impl Event {
    /// The event that Linux's `perf` calls `name`. A home's may start with `hnf_` or `hns_`.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some(rest) = name.strip_prefix("mxp_") {
            // As bytes, because a search for a character has a panic path.
            let mut parts = rest.as_bytes().splitn(3, |&byte| byte == b'_');
            let mut index = |names: &[&str]| {
                parts
                    .next()
                    .and_then(|part| (0..).zip(names).find(|(_, it)| it.as_bytes() == part))
                    .map(|it| it.0)
            };
            let (exit, channel, kind): (u16, _, _) =
                (index(&EXITS)?, index(&CHANNELS)?, index(&FLITS)?);
            return Some(Self::numbered(Unit::Xp, channel << 5 | exit << 2 | (kind + 1)));
        }
        let is_named = |known: &str| match (name.strip_prefix("hns_"), known.strip_prefix("hnf_")) {
            (Some(rest), Some(known)) => rest == known || rest.strip_suffix("_all") == Some(known),
            _ => name == known,
        };
        NAMED.iter().find(|(known, _)| is_named(known)).map(|&(_, event)| event)
    }

    /// Every event of [`event`](crate::pmu::event).
    pub fn named() -> impl Iterator<Item = Self> {
        NAMED.iter().map(|&(_, event)| event)
    }
}

/// Its name, or failing that its unit and number.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = usize::from(self.number);
        let flit = (
            EXITS.get(number >> 2 & 7),
            CHANNELS.get(number >> 5),
            FLITS.get((number & 3).wrapping_sub(1)),
        );
        match (NAMED.iter().find(|(_, event)| event == self), self.unit, flit) {
            (Some((name, _)), ..) => f.write_str(name),
            (_, Unit::Xp, (Some(exit), Some(channel), Some(kind))) => {
                write!(f, "mxp_{exit}_{channel}_{kind}")
            }
            _ => write!(f, "{number:#x} of {:?}", self.unit),
        }
    }
}

/// Within an error it prints by number, which links no name.
impl Explain for Event {
    fn explain(&self, out: &mut Printer) {
        say!(out, "{:#x}", self.number);
    }
}
