//! Changing tables: stall every requester, leave a note, write, and release them.

use super::note::{NO_NOTE, NOTE, Note, Parts};
use super::survey::{Sams, Stage, flow_fields};
use crate::driver::engine::{Action, Change, Chip, Sink};
use crate::driver::error::Error;
use crate::hw::mesh::Node;
use crate::hw::regs::rnsam::{rnsam_region_cmp_addr_mask_reg as compare_mask, rnsam_status};

/// A function that emits the steps of a change, given the state that the RN-SAMs start from.
pub type Emit<'a> = &'a dyn Fn(&Sams, &dyn Sink);

impl Sams {
    /// Stalls an RN-SAM, or releases it. If the survey found the same status in all RN-SAMs, the
    /// register is written without another read.
    fn set_stalled(&self, sink: &dyn Sink, sam: Node, stalled: bool) {
        let change = Change::of(sam, rnsam_status, flow_fields(stalled));
        sink.take(&match self.common_status {
            Some(rest) => {
                Action::Put(Change { value: rest & !change.mask | change.value, ..change })
            }
            None => Action::Set(change),
        });
    }

    /// The note for a change of these parts.
    pub fn note_for(&self, parts: Parts) -> Note {
        // Writing the remote ranges alone always releases the maps. So its note counts them as in
        // use, and the call that finishes the work releases them too.
        Note::Tables { parts, unused: !self.used && parts != Parts::REMOTE_RANGES }
    }

    /// Whether the RN-SAMs will be in use once `parts` are written. Empty maps stay stalled if only
    /// memory nodes or the gateways' own tables are written.
    fn will_be_used(&self, parts: Parts) -> bool {
        self.used
            || parts == Parts::REMOTE_RANGES
            || parts.intersects(Parts::DRAM.with(Parts::IO).with(Parts::GIC))
    }

    /// Whether the change would make no difference: the mesh holds the steps of `emit` already, and
    /// the RN-SAMs are released if a change of `parts` would release them.
    pub fn are_current(&self, chip: &Chip, parts: Parts, emit: Emit) -> bool {
        let released_as_wanted = match self.stage {
            Stage::Live => true,
            Stage::Fresh => !self.will_be_used(parts),
            _ => false,
        };
        released_as_wanted && chip.compare(|sink| emit(self, sink)).is_ok()
    }

    /// Fails unless the mesh holds the steps of `emit`, and the RN-SAMs are released if a change of
    /// `parts` would release them.
    pub fn verify(&self, chip: &Chip, parts: Parts, emit: Emit) -> Result<(), Error> {
        chip.compare(|sink| {
            emit(self, sink);
            if self.will_be_used(parts) {
                chip.sams().for_each(|sam| self.set_stalled(sink, sam, false));
            }
        })
    }

    /// Stalls every RN-SAM, leaves `note`, writes the steps of `emit`, and releases them. This is
    /// the only way in which tables change.
    ///
    /// The caller has checked that the steps rewrite every part that is unfinished.
    pub fn change(&mut self, chip: &Chip, note: Note, emit: Emit) -> Result<(), Error> {
        chip.write(|sink| {
            self.emit_stall(chip, note, sink);
            emit(self, sink);
            self.emit_release(chip, note.parts(), sink);
        })?;
        self.unfinished = Parts::NONE;
        if self.will_be_used(note.parts()) {
            (self.stage, self.used, self.live) = (Stage::Live, true, Some(self.first.node));
        }
        Ok(())
    }

    /// Stalls every RN-SAM, and leaves `note` in the first. Fresh ones are stalled already.
    pub fn emit_stall(&self, chip: &Chip, note: Note, sink: &dyn Sink) {
        // The next call takes a note beside a live RN-SAM to mean that no table has been touched.
        // If other software left the tables in doubt, the note must therefore wait until all are
        // stalled.
        let before_note = if self.stage == Stage::Unknown { self.last } else { self.first.node };
        for sam in chip.sams() {
            if !self.are_fresh() {
                self.set_stalled(sink, sam, true);
            }
            if sam == before_note {
                self.set_note(sink, note.encode());
            }
        }
        sink.barrier();
    }

    /// Clears the note, and releases the RN-SAMs if they are in use now that `parts` are written.
    pub fn emit_release(&self, chip: &Chip, parts: Parts, sink: &dyn Sink) {
        let (first, release) = (self.first.node, self.will_be_used(parts));
        sink.barrier();
        for sam in chip.sams().filter(|&sam| release && sam != first) {
            self.set_stalled(sink, sam, false);
        }
        self.set_note(sink, NO_NOTE);
        if release {
            self.set_stalled(sink, first, false);
            sink.barrier();
        }
    }

    /// Writes the note between two barriers, so that no other write can pass it.
    fn set_note(&self, sink: &dyn Sink, bits: u64) {
        sink.barrier();
        sink.set(self.first.node, compare_mask, NOTE.val(bits));
        sink.barrier();
    }
}
