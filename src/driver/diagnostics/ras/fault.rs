//! What an error record says, and where each kind of node keeps it.

use super::Space;
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::regs::ras::*;
use crate::hw::regs::{Block, Field, Revision};
use core::fmt;

/// How grave an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Gravity {
    /// The hardware put it right.
    Corrected,
    /// The data was poisoned, and whoever uses it will take the error.
    Deferred,
    /// The hardware could neither correct nor defer it.
    Uncorrected,
}

impl Gravity {
    /// Returns the bit of the status register that stands for this gravity.
    pub(crate) const fn flag(self) -> Field<errstatus::Register> {
        match self {
            Self::Corrected => errstatus::CE,
            Self::Deferred => errstatus::DE,
            Self::Uncorrected => errstatus::UE,
        }
    }

    /// Returns the gravest kind of error that a status register shows.
    pub(crate) fn worst(status: u64) -> Option<Self> {
        [Self::Uncorrected, Self::Deferred, Self::Corrected]
            .into_iter()
            .find(|it| it.flag().is_set(status))
    }
}

impl fmt::Display for Gravity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Corrected => "corrected",
            Self::Deferred => "deferred",
            Self::Uncorrected => "uncorrected",
        })
    }
}

macro_rules! causes {
    ($($block:ident { $($name:ident = $code:literal: $text:literal,)+ })+) => {
        /// What went wrong.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Cause {
            $($(#[doc = concat!($text, ".")] #[error($text)] $name,)+)+
            /// Any other value of `ERRSRC`, such as a crosspoint's channel and port.
            #[error("error source {0:#x}")]
            Other(u8),
        }

        impl Cause {
            pub(crate) const fn decode(kind: NodeKind, code: u8) -> Self {
                match (kind.block(), code) {
                    $($((Block::$block, $code) => Self::$name,)+)+
                    _ => Self::Other(code),
                }
            }

            /// Its value in the record's `ERRSRC` field.
            pub const fn code(self) -> u8 {
                match self {
                    $($(Self::$name => $code,)+)+
                    Self::Other(code) => code,
                }
            }
        }
    };
}

causes! {
    Home {
        DataSingleBit = 1: "one bad bit in the system cache's data",
        DataDoubleBit = 2: "two bad bits in the system cache's data",
        SingleBitOverflow = 3: "the count of single-bit errors overflowed",
        TagSingleBit = 4: "one bad bit in a system cache tag",
        TagDoubleBit = 5: "two bad bits in a system cache tag",
        FilterSingleBit = 7: "one bad bit in a snoop filter tag",
        FilterDoubleBit = 8: "two bad bits in a snoop filter tag",
        Parity = 10: "data with bad parity",
        ParityAndPoison = 11: "poisoned data with bad parity",
        NonData = 12: "a response that reported an error",
    }
    HnI {
        CoherentRead = 0: "a coherent read reached an I/O home",
        CoherentWrite = 1: "a coherent write reached an I/O home",
        Ownership = 2: "a request for ownership reached an I/O home",
        Atomic = 3: "an atomic reached an I/O home",
        ConfigurationRead = 4: "an illegal read of the mesh's registers",
        ConfigurationWrite = 5: "an illegal write to the mesh's registers",
        PartialConfigurationWrite = 6: "a write to part of a register",
        CorruptConfigurationWrite = 7: "a register write with bad parity or poison",
        WriteResponse = 8: "the device answered a write with an error",
        Poison = 9: "poisoned data",
        WriteResponseAndPoison = 10: "the device answered a poisoned write with an error",
        Exclusive = 11: "an exclusive reached a PCIe home",
    }
}

/// One error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fault {
    /// Which of the node's two records holds it. That depends on the transaction's security state.
    pub space: Space,
    /// How grave it is.
    pub gravity: Gravity,
    /// What went wrong, if the record says.
    pub cause: Option<Cause>,
    /// The physical address, if the record has it.
    pub address: Option<u64>,
    /// Who sent the request, if the record says. A gateway names [an agent](super::Record::agent).
    pub requester: Option<NodeId>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} error", self.gravity)?;
        self.address.map_or(Ok(()), |address| write!(f, " at {address:#x}"))?;
        self.requester.map_or(Ok(()), |requester| write!(f, " from {requester}"))?;
        self.cause.map_or(Ok(()), |cause| write!(f, ": {cause}"))
    }
}

/// Where the miscellaneous register of one record lies, and where it holds the cause and the
/// source. Each kind of node has its own layout, so the fields are given the type of the status
/// register, which all share.
pub(crate) struct Misc {
    pub offset: u16,
    pub cause: Option<Field<errstatus::Register>>,
    /// A node ID, or in a gateway an agent ID.
    pub source: Option<Field<errstatus::Register>>,
}

impl Misc {
    /// Returns the layout in a node of this kind, or `None` if such a node keeps no record.
    pub fn of(kind: NodeKind, space: Space, revision: Revision) -> Option<Self> {
        macro_rules! misc {
            ($register:ident $(, $member:ident: $field:ident)+) => {{
                let register = $register.at(record_index(space));
                let mut misc = Self { offset: register.offset(), cause: None, source: None };
                $(misc.$member = Some(Field::new($register::$field.mask, $register::$field.shift));)+
                register.exists_in(revision).then_some(misc)
            }};
        }
        match kind.block() {
            Block::Xp => misc!(por_mxp_errmisc, cause: ERRSRC, source: SRCID),
            Block::Home => misc!(por_hnf_errmisc, cause: ERRSRC, source: SRCID),
            Block::HnI => misc!(por_hni_errmisc, cause: ERRSRC, source: SRCID),
            Block::Sbsx => misc!(por_sbsx_errmisc, source: SRCID),
            Block::Mtsx => misc!(por_mtu_errmisc, cause: ERRSRC),
            // Before r3 the cause's top bit is reserved, and reads zero.
            Block::CcgLa => misc!(por_ccla_errmisc, cause: ERRSRC, source: SRCID),
            Block::CcgHa => misc!(por_ccg_ha_errmisc, cause: ERRSRC, source: SRCID),
            Block::CxHa => misc!(por_cxg_ha_errmisc, cause: ERRSRC, source: SRCID),
            _ => None,
        }
    }
}

/// Returns the index of a record's registers in their arrays: 0 for Secure, and 1 for Non-secure.
pub(crate) const fn record_index(space: Space) -> u16 {
    matches!(space, Space::NonSecure) as u16
}
