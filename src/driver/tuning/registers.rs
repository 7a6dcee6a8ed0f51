//! The section that sets single fields, for errata workarounds and a vendor's tuning.

use super::section::{Sections, Tuning};
use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Action, Address, Change, Chip, Sink};
use crate::driver::error::{Error, FieldId, Setting};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::hnf::por_hnf_cfg_ctl;
use crate::hw::regs::{BitRange, Block, Control, Owner, Revision};
use crate::hw::rules::{misaligned_regions, streamed_late_writes};

/// The section of a configuration that sets fields which no other section does. Where two
/// assignments set one field of one node, the later holds.
///
/// ```
/// use cmn700::registers::{Assignment, Registers};
/// use cmn700::{NodeId, control};
///
/// const ERRATA: Registers = Registers(&[
///     Assignment::new(control!(hnf_aux::por_hnf_aux_ctl.no_wu_alloc), 1),
///     Assignment::new(control!(rni::por_rni_cfg_ctl.pcie_mstr_present), 1).in_nodes(&[NodeId(0x8)]),
/// ]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers<'a>(pub &'a [Assignment<'a>]);

/// A value for one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assignment<'a> {
    control: Control,
    value: u64,
    nodes: Option<&'a [NodeId]>,
}

impl<'a> Assignment<'a> {
    /// Sets `control` in every working node that has it.
    pub const fn new(control: Control, value: u64) -> Self {
        Self { control, value, nodes: None }
    }

    /// Limits the assignment to the nodes with these IDs. Each must have the field. Harvested ones
    /// are passed over.
    #[must_use]
    pub const fn in_nodes(self, nodes: &'a [NodeId]) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Limits the assignment to the RN-Is or to the RN-Ds. The two kinds share their register
    /// definitions, so it would otherwise go to both.
    #[must_use]
    pub const fn in_kind(self, kind: NodeKind) -> Self {
        Self { control: self.control.within(kind.block()), ..self }
    }

    /// Whether `node` is of a kind that has the field, and has the port that the field belongs to.
    fn has_field(&self, node: Node) -> bool {
        self.control.blocks().contains(node.kind().block())
            && (self.control.ports == 0 || self.control.ports <= node.ports())
    }

    /// Returns the bits that the assignment sets in `node`, or `None` if it leaves that node alone.
    fn bits_in(&self, node: Node, revision: Revision) -> Option<BitRange> {
        let is_chosen = || self.nodes.is_none_or(|ids| ids.contains(&node.id()));
        self.control
            .place(revision)
            .filter(|_| self.has_field(node) && !node.is_harvested() && is_chosen())
    }

    fn check(&self, chip: &Chip) -> Result<(), Error> {
        let (revision, nodes) = (chip.revision(), chip.mesh.nodes());
        let (field, owner) = (FieldId::new(&self.control, revision), self.control.owner());
        if owner != Owner::Nobody {
            return Err(Error::FieldOwned { field, owner });
        }
        let bits = self.control.place(revision).ok_or(Error::NoSuchField { field, revision })?;
        let highest = self.control.highest(bits);
        if self.value > highest {
            return Err(Error::FieldTooSmall { field, highest });
        }
        let lacks_it =
            |&&id: &&NodeId| !nodes.iter().any(|&it| it.id() == id && self.has_field(it));
        if let Some(&id) = self.nodes.unwrap_or_default().iter().find(lacks_it) {
            return Err(Error::FieldNotInNode { field, id });
        }
        // A list whose nodes are all harvested is accepted, because the same configuration must
        // serve the next part.
        let does_something = match self.nodes {
            Some(ids) => !ids.is_empty(),
            None => nodes.iter().any(|&it| self.has_field(it)),
        };
        if does_something { Ok(()) } else { Err(Error::FieldInNoNode(field)) }
    }
}

impl Registers<'_> {
    /// Returns what all the assignments together do to the register of `node` at `offset`.
    fn combined_change(&self, chip: &Chip, node: Node, offset: u16) -> Change {
        let mut change = Change { register: Address::new(node, offset, 64), mask: 0, value: 0 };
        for it in self.0 {
            if let Some(bits) = it.bits_in(node, chip.revision()).filter(|it| it.offset == offset) {
                let mask = bits.max().wrapping_shl(bits.low.into());
                change.mask |= mask;
                change.value = change.value & !mask | it.value.wrapping_shl(bits.low.into());
            }
        }
        change
    }

    /// Checks the registers, as they will be, against the two rules that span several fields. An
    /// I/O home's region must be aligned to its size. A home may complete Non-cacheable writes at
    /// memory only if no I/O requester streams them. A rule is checked only if the section names
    /// one of its fields.
    fn check_together(&self, chip: &Chip) -> Result<(), Error> {
        let (mesh, no_streaming) = (chip.mesh, chip.revision().reports().unstreamed_writes);
        let after = |node, offset| {
            let Change { register, mask, value } = self.combined_change(chip, node, offset);
            chip.load(register) & !mask | value
        };
        let mut affects_streaming = false;
        for &node in mesh.nodes() {
            let named = &|offset| self.combined_change(chip, node, offset).mask;
            match node.kind().block() {
                Block::Home => {
                    affects_streaming |= completes_at_memory(named(por_hnf_cfg_ctl.offset()))
                }
                Block::RnI | Block::RnD => affects_streaming |= no_streaming.read(named) != 0,
                Block::HnI => {
                    let read = |offset| if named(offset) == 0 { 0 } else { after(node, offset) };
                    if let Some((region, _)) = misaligned_regions(mesh, read).next() {
                        return Err(Error::MisalignedRegion { home: node.id(), region });
                    }
                }
                _ => {}
            }
        }
        match affects_streaming.then(|| streamed_late_writes(mesh, &after)).flatten() {
            Some((home, requester)) => {
                Err(Error::StreamsWrites { home: home.id(), requester: requester.id() })
            }
            None => Ok(()),
        }
    }

    /// Gives one step for each register of `node`, in the order in which they are first named.
    fn emit_node(&self, chip: &Chip, sink: &dyn Sink, node: Node) {
        let offsets = self.0.iter().map(|it| Some(it.bits_in(node, chip.revision())?.offset));
        for (n, offset) in offsets.clone().enumerate() {
            if let Some(at) = offset
                && !offsets.clone().take(n).rev().any(|earlier| earlier == offset)
            {
                sink.take(&Action::Set(self.combined_change(chip, node, at)));
            }
        }
    }
}

/// Whether this value of a home's `cfg_ctl` makes Non-cacheable writes complete at memory.
fn completes_at_memory(main_controls: u64) -> bool {
    por_hnf_cfg_ctl::ncdevcmo_mc_comp.is_set(main_controls)
}

impl Tuning for Registers<'_> {
    fn declare(&self, reach: &mut Reach) {
        reach.register_sections = reach.register_sections.saturating_add(1);
    }

    fn check(&self, chip: &Chip, reach: &Reach, _: Sections) -> Result<(), Error> {
        if reach.register_sections > 1 {
            return Err(Error::SectionTwice(Setting::Registers));
        }
        if self.0.is_empty() {
            return Ok(());
        }
        self.0.iter().try_for_each(|it| it.check(chip))?;
        chip.require_secure()?;
        self.check_together(chip)
    }

    fn emit(&self, chip: &Chip, sink: &dyn Sink, _: Sections) {
        if self.0.is_empty() {
            return;
        }
        // Requesters must stop streaming before a home starts to complete writes at memory, and may
        // resume only after it has stopped. So the homes come last if any turns that on, and
        // otherwise first.
        let main_controls = |home| self.combined_change(chip, home, por_hnf_cfg_ctl.offset()).value;
        let any_at_memory = chip.mesh.homes().map(main_controls).any(completes_at_memory);
        for homes in [!any_at_memory, any_at_memory] {
            let nodes = chip.mesh.nodes().iter().filter(|it| it.kind().is_home() == homes);
            nodes.for_each(|&node| self.emit_node(chip, sink, node));
            sink.barrier();
        }
    }
}
