//! What one call has learnt of the address maps, so that it reads nothing twice.

use super::{Bits, Session};
use crate::hw::decode::SamBuild;
use crate::hw::regs::rnsam::sys_cache_grp_region;
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::{Revision, Value};

const GROUPS: usize = sys_cache_grp_region.len(Revision::R1) as usize;

/// How far an RN-SAM has been brought up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SamState {
    /// Stalled, with its tables as reset left them.
    Fresh,
    /// Stalled part of the way through being programmed.
    Interrupted,
    /// In use.
    Live,
}

/// A value that every node of a kind has in common, if they do.
#[derive(Clone, Copy)]
pub(crate) enum Common<T> {
    Unseen,
    Shared(T),
    Mixed,
}

impl<T: Copy + PartialEq> Common<T> {
    pub fn note(&mut self, value: T) {
        *self = match *self {
            Self::Unseen => Self::Shared(value),
            Self::Shared(shared) if shared == value => return,
            _ => Self::Mixed,
        };
    }

    pub fn get(self) -> Option<T> {
        if let Self::Shared(value) = self { Some(value) } else { None }
    }
}

/// How a hashed group is laid out.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// Entries in the member table.
    pub entries: u8,
    /// The homes that one entry stands for: 1, 2 or 4.
    pub cal: u8,
}

/// Each group's shape, packed to spare the stack. One that is not in use has no entries.
pub(crate) struct Shapes {
    entries: [u8; GROUPS],
    cal2: Bits<1>,
    cal4: Bits<1>,
}

impl Shapes {
    pub const CAPACITY: u32 = GROUPS as u32;

    pub fn get(&self, group: usize) -> Shape {
        let cal =
            if self.cal4.contains(group) { 4 } else { 1 + u8::from(self.cal2.contains(group)) };
        Shape { entries: self.entries.get(group).copied().unwrap_or(0), cal }
    }

    pub fn set(&mut self, group: usize, shape: Shape) {
        self.entries[group % GROUPS] = shape.entries;
        self.cal2.set(group, shape.cal == 2);
        self.cal4.set(group, shape.cal == 4);
    }
}

pub(crate) struct Memo {
    pub sam_build: Common<SamBuild>,
    pub sam_state: Common<SamState>,
    /// From this non-hashed slot on, every RN-SAM is as reset left it.
    pub unused_from: Option<u16>,
    /// The homes' `unit_info_1`.
    pub home_build: Common<u64>,
    /// The root's build parameters, or 0 until they have been read.
    global: u64,
    /// The check of the gateways found a link that is enabled.
    pub any_link_started: bool,
    /// The configuration's hashed groups, as its check worked them out.
    pub shapes: Shapes,
}

impl Memo {
    #[inline(always)]
    pub const fn new() -> Self {
        Self {
            sam_build: Common::Unseen,
            sam_state: Common::Unseen,
            unused_from: None,
            home_build: Common::Unseen,
            global: 0,
            any_link_started: false,
            shapes: Shapes { entries: [0; GROUPS], cal2: Bits::EMPTY, cal4: Bits::EMPTY },
        }
    }
}

impl Session<'_> {
    /// The build parameters of the whole mesh.
    pub(crate) fn global(&mut self) -> Value<por_info_global::Register> {
        if self.memo.global == 0 {
            self.memo.global = self.read(self.mesh.root(), por_info_global).get();
        }
        Value::new(self.memo.global)
    }
}
