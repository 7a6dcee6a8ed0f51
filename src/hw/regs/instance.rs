//! One register as a node has it: its offset, security, fields and name.

use super::definition::Security;
use super::{Block, FieldDef, Owner, RegisterDef, Revision};
use core::fmt;

/// One register of one block in one revision.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Instance {
    /// The definition.
    pub def: &'static RegisterDef,
    /// The block that it is seen in.
    pub block: Block,
    /// The revision that it is seen in.
    pub revision: Revision,
    /// Its index in the array, or 0.
    pub index: u16,
}

impl Instance {
    /// The offset from the node's base.
    pub fn offset(&self) -> u16 {
        self.def.place.offset(self.index)
    }

    /// Whether Non-secure accesses are denied after reset.
    pub fn is_secure(&self) -> bool {
        self.def.security.denies(self.block, self.index)
    }

    /// The bit of the node's override register that opens it to Non-secure accesses.
    pub fn opened_by(&self) -> Option<u8> {
        self.def
            .opened_by
            .filter(|_| self.is_secure() && self.def.opened_in.contains(self.revision))
    }

    /// The fields that it has.
    pub fn fields(&self) -> impl Iterator<Item = &'static FieldDef> + use<> {
        let Self { revision, index, .. } = *self;
        (self.def.fields.iter()).filter(move |field| {
            field.revisions.contains(revision)
                && (field.first_index..=field.last_index).contains(&index)
        })
    }

    /// Whether a configuration can set `field` of it by name.
    pub fn is_free(&self, field: &FieldDef) -> bool {
        self.def.owner_of(field) == Owner::Nobody
    }

    /// The bits that belong to a field. The others are reserved.
    pub fn defined_bits(&self) -> u64 {
        self.fields().fold(0, |bits, field| bits | field.mask())
    }

    /// Returns Arm's name with `#` for each number, or `None` if that is the name of the module.
    fn name_pattern(&self) -> Option<&'static str> {
        let twin = self.def.twin.filter(|(block, _)| *block == self.block).map(|(_, name)| name);
        let other =
            self.def.other_name.filter(|&(it, _)| it == self.revision).map(|(_, name)| name);
        let mut names = self.def.names.iter().flatten();
        twin.or(other).or(names.find(|(from, _)| self.index >= *from).map(|(_, name)| *name))
    }
}

/// Arm's name for the register, such as `por_dn_vmf3_rnf1`.
impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = self.name_pattern().unwrap_or(self.def.ident);
        if let (Revision::R3, Some(rest)) = (self.revision, name.strip_prefix("por_hnf_")) {
            f.write_str("cmn_hns_")?;
            name = rest;
        }
        match (self.revision, self.block) {
            _ if self.def.sharers.is_empty() => {}
            (Revision::R3, Block::Home) => f.write_str("cmn_hns_")?,
            _ => f.write_str(self.block.prefix())?,
        }
        let row = self.def.place.row;
        let mut numbers = [self.index / row + self.def.first_number, self.index % row].into_iter();
        for (n, piece) in name.split('#').enumerate() {
            if n > 0 {
                write!(f, "{}", numbers.next().unwrap_or_default())?;
            }
            f.write_str(piece)?;
        }
        match self.def.security {
            Security::Record => f.write_str(if self.is_secure() { "" } else { "_NS" }),
            _ if self.name_pattern().is_none() && self.def.count != [1; 4] => {
                write!(f, "{}", self.index + self.def.first_number)
            }
            _ => Ok(()),
        }
    }
}
