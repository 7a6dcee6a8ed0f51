//! What a requester sends, and what it gets back.

use crate::hw::mesh::NodeKind;
use core::fmt;

/// An RN-F or RN-D.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Requester {
    /// The chip's number in its system, or 0.
    pub chip: u8,
    /// `RnF` or `RnD`.
    pub kind: NodeKind,
    /// Its logical ID on that chip.
    pub logical_id: u16,
}

impl Requester {
    /// An RN-F of chip 0.
    pub const fn rnf(logical_id: u16) -> Self {
        Self { chip: 0, kind: NodeKind::RnF, logical_id }
    }

    /// An RN-D of chip 0.
    pub const fn rnd(logical_id: u16) -> Self {
        Self { chip: 0, kind: NodeKind::RnD, logical_id }
    }

    /// The requester of the same kind and logical ID on `chip`.
    #[must_use]
    pub const fn on_chip(self, chip: u8) -> Self {
        Self { chip, ..self }
    }
}

impl fmt::Display for Requester {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} of chip {}", self.kind, self.logical_id, self.chip)
    }
}

/// What an operation invalidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// TLB entries.
    Tlbi,
    /// Branch predictors.
    Bpi,
    /// Instruction caches, by physical address.
    Pici,
    /// Instruction caches, by virtual address.
    Vici,
}

/// Whose entries an operation invalidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The virtual machine with this VMID. Only such an operation can match a filter.
    Vm(u16),
    /// Every virtual machine.
    EveryVm,
    /// EL2 or EL3.
    Host,
}

/// How far software means an operation to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shareability {
    /// Inner Shareable.
    Inner,
    /// Outer Shareable.
    Outer,
}

/// The pages that an operation covers, as addresses divided by 4 KiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pages {
    /// All of them.
    All,
    /// This one.
    One(u64),
    /// A range, which makes it an Armv8.4 operation.
    Range {
        /// The first page.
        first: u64,
        /// The last page.
        last: u64,
    },
}

/// A DVM operation other than Sync.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    /// What it invalidates.
    pub kind: Kind,
    /// How far it is meant to go.
    pub shareability: Shareability,
    /// Whose entries.
    pub owner: Owner,
    /// The address space, or `None` for all.
    pub asid: Option<u16>,
    /// The pages.
    pub pages: Pages,
}

impl Operation {
    /// An Inner Shareable invalidation of all of a virtual machine's translations.
    pub const fn tlbi(vmid: u16) -> Self {
        Self {
            kind: Kind::Tlbi,
            shareability: Shareability::Inner,
            owner: Owner::Vm(vmid),
            asid: None,
            pages: Pages::All,
        }
    }

    /// The VMID by which it is filtered, if it can be.
    pub(super) const fn filterable_vmid(&self) -> Option<u16> {
        match (self.kind, self.owner) {
            (Kind::Tlbi | Kind::Vici, Owner::Vm(vmid)) => Some(vmid),
            _ => None,
        }
    }

    /// Whether it takes `translation` out of a TLB that it reaches.
    pub(super) fn covers(&self, translation: &Translation) -> bool {
        let page = match self.pages {
            Pages::All => true,
            Pages::One(page) => page == translation.page,
            Pages::Range { first, last } => (first..=last).contains(&translation.page),
        };
        page && self.kind == Kind::Tlbi
            && (self.owner == Owner::EveryVm || self.owner == Owner::Vm(translation.vmid))
            && self.asid.is_none_or(|asid| asid == translation.asid)
    }
}

/// An entry of a TLB. A VMID means the same virtual machine on every chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Translation {
    /// The virtual machine.
    pub vmid: u16,
    /// The address space.
    pub asid: u16,
    /// The virtual address divided by 4 KiB.
    pub page: u64,
}

/// What became of an operation or a Sync.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The cycle at which the requester has its answer.
    pub at: u64,
    /// The answer is an error.
    pub error: bool,
    /// A snoop failed, but after an early completion, so the requester never learns of it.
    pub hidden_error: bool,
    /// The snoops that it caused, on all chips: to requesters, gateways and other DNs.
    pub snoops: u32,
    /// The times that it crossed to another chip.
    pub crossings: u32,
    /// The requesters that it left with a stale translation.
    pub stale: u32,
}

/// The system has no such RN-F or RN-D.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {0}")]
pub struct NoSuchRequester(pub Requester);
