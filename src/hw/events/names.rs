//! From an event to the name that Linux's `perf` gives it, and back.

use super::catalogue::{self, NAMED};
use super::kinds::{Event, Unit};
use crate::hw::explained::{Explain, Printer, say};
use core::fmt;

/// The parts of the name of a crosspoint's event, each in the order of its encoding. A channel that
/// ends in 2 is the second copy, in a mesh that has two.
const CHANNELS: [&str; 9] = ["req", "rsp", "snp", "dat", "pub", "rsp2", "dat2", "snp2", "req2"];
const EXITS: [&str; 8] = ["e", "w", "n", "s", "p0", "p1", "p2", "p3"];
const FLITS: [&str; 3] = ["txflit_valid", "txflit_stall", "partial_dat_flit"];

/// Other names that `perf` has for a home's events, on an HN-S or in older kernels. They lack the
/// prefix here.
const ALIASES: [(&str, Event); 6] = [
    ("mc_retries_local", catalogue::hnf_mc_retries),
    ("mc_reqs_local_all", catalogue::hnf_mc_reqs),
    ("class_mc_reqs_class0", catalogue::hnf_class_mc_reqs_local_class0),
    ("class_mc_reqs_class1", catalogue::hnf_class_mc_reqs_local_class1),
    ("class_mc_reqs_class2", catalogue::hnf_class_mc_reqs_local_class2),
    ("class_mc_reqs_class3", catalogue::hnf_class_mc_reqs_local_class3),
];

impl Event {
    /// The event that Linux's `perf` calls `name`. A home's may start with `hnf_` or `hns_`.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some(rest) = name.strip_prefix("mxp_") {
            // The name is split as bytes, because splitting a `str` has a path that can panic.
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
        let Some(rest) = name.strip_prefix("hns_").or(name.strip_prefix("hnf_")) else {
            return NAMED.iter().find(|(known, _)| *known == name).map(|&(_, event)| event);
        };
        let homes = NAMED.iter().filter_map(|&(known, it)| Some((known.strip_prefix("hnf_")?, it)));
        // On an HN-S, `perf` adds `_all` to the name of an event that has a filter and is not
        // narrowed.
        let whole = rest.strip_suffix("_all");
        let is_named = |&(known, event): &(&str, Self)| {
            known == rest || whole == Some(known) && event.filter.is_some()
        };
        homes.chain(ALIASES).find(is_named).map(|(_, event)| event)
    }

    /// Every event of [`event`](crate::pmu::event).
    pub fn named() -> impl Iterator<Item = Self> {
        NAMED.iter().map(|&(_, event)| event)
    }
}

/// Prints the event's name, or its number and unit if it has no name.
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

/// In an error, an event is printed by its number, so that no table of names is linked.
impl Explain for Event {
    fn explain(&self, out: &mut Printer) {
        say!(out, "{:#x}", self.number);
    }
}
