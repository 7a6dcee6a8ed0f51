//! The section that sets single fields.

use cmn700::AnyTuning;
use cmn700::registers::{Assignment, Registers};
use cmn700::regs::Control;

use super::{Settings, cmn700_tuning_kind};
use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{cmn700_list, node_ids};

/// The name of a register's field, with its place in each revision. Write CMN700_FIELD(register,
/// field).
#[repr(C)]
pub struct cmn700_field {
    pub words: [u32; 5],
}

/// A value for one field.
#[repr(C)]
pub struct cmn700_assignment {
    pub field: cmn700_field,
    pub value: u64,
    /// The IDs of the nodes in which the field is set. By default it is set in every working node
    /// that has it.
    pub nodes: cmn700_list<u16>,
}

impl cmn700_assignment {
    fn get(&self) -> Result<Assignment<'_>, Misuse> {
        let words = self.field.words;
        let control =
            Control::from_words(words).ok_or(Misuse::BadValue(Name::AssignmentField, words[3]))?;
        let all = Assignment::new(control, self.value);
        Ok(self.nodes.named(Name::AssignmentNodes)?.map_or(all, |ids| all.in_nodes(node_ids(ids))))
    }
}

/// Fields that no other section sets, for errata workarounds and a vendor's tuning.
#[repr(C)]
pub struct cmn700_registers {
    /// If two assignments set the same field of a node, the later one holds.
    pub assignments: cmn700_list<cmn700_assignment>,
}

impl Settings for cmn700_registers {
    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let assignments =
            scratch.convert(self.assignments.all(Name::Assignments)?, |it, _| it.get())?;
        scratch.keep(Registers(assignments)).map(AnyTuning::from)
    }
}

#[unsafe(no_mangle)]
pub static cmn700_registers_kind: cmn700_tuning_kind = cmn700_tuning_kind::of::<cmn700_registers>();
