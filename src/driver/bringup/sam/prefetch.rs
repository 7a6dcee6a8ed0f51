//! The prefetch tables, by which a requester sends its prefetch hints straight to a memory node.
//!
//! They mirror the homes' default memory nodes. Where each home has one memory node, entry `n` has
//! the node of the home in entry `n` of the member table.
//!
//! The layout for a group that stripes is not published. The driver lists the nodes over and over
//! from the group's first entry on, so that any entry names one of them.

use super::hashed::{Groups, MOST_ENTRIES};
use super::survey::Sams;
use crate::driver::engine::{Chip, Lane, Sink, Tables};
use crate::hw::decode::{SamBuild, Striping};
use crate::hw::mesh::NodeId;
use crate::hw::regs::Revision;
use crate::hw::regs::hnf_sam::WAYS_BY_MODE;
use crate::hw::regs::rnsam::{
    sys_cache_grp_sn_attr as attributes, sys_cache_grp_sn_nodeid_reg as targets,
    sys_cache_grp_sn_sam_cfg as top_bits,
};

/// Only this many groups have fields that describe a stripe, at four to a register.
const GROUPS_THAT_CAN_STRIPE: usize = 4 * attributes.len(Revision::R1) as usize;

/// Emits the prefetch tables of every RN-SAM, for these `groups`. `striping` says where the home
/// with each ID sends its misses.
// Staying out of line keeps the tables on the stack only while they are needed.
#[inline(never)]
pub fn emit_prefetch(
    chip: &Chip,
    sams: &Sams,
    groups: &Groups,
    striping: &dyn Fn(NodeId) -> Striping,
    sink: &dyn Sink,
) {
    let mut prefetch = Prefetch::NONE;
    prefetch.lay_out(groups, sams.fewest_member_slots, striping);
    sams.emit_each(chip, sink, &|tables, build| prefetch.emit(tables, build, groups));
}

/// The prefetch tables as they will be after this call.
struct Prefetch {
    /// How many of `targets` are in use.
    len: u16,
    targets: [NodeId; MOST_ENTRIES],
    /// How the homes of each group stripe, as that group's entries in `attributes` and `top_bits`.
    stripes: [(u32, u32); GROUPS_THAT_CAN_STRIPE],
}

impl Prefetch {
    const NONE: Self = Self {
        len: 0,
        targets: [NodeId(0); MOST_ENTRIES],
        stripes: [(0, 0); GROUPS_THAT_CAN_STRIPE],
    };

    /// Lays the tables out for `groups`, in a table of `slots` entries.
    fn lay_out(&mut self, groups: &Groups, slots: u16, striping: &dyn Fn(NodeId) -> Striping) {
        self.len = 0;
        for group in 0..groups.len {
            let (start, own) = (self.len, groups.shape(group).entries.into());
            let first = &striping(groups.entry(start));
            // A stripe may have more nodes than its group has entries. Only the last group has room
            // to list them all.
            let room = if group + 1 == groups.len { slots.saturating_sub(start) } else { own };
            let ways = u16::from(first.ways);
            let stripe = self.stripes.get_mut(usize::from(group));
            let stripes = stripe.is_some() && own > 0 && ways > 1 && ways <= room;
            if let Some(stripe) = stripe {
                *stripe = if stripes { stripe_lanes(first) } else { (0, 0) };
            }
            self.len += if stripes { own.max(ways) } else { own };
            for (n, entry) in (start..self.len).enumerate() {
                let node = match stripes {
                    true => first.nodes[n.checked_rem(ways.into()).unwrap_or(0) % 8],
                    false => striping(groups.entry(entry)).nodes[0],
                };
                if let Some(target) = self.targets.get_mut(usize::from(entry)) {
                    *target = node;
                }
            }
        }
    }

    /// Emits the tables of one RN-SAM, for the groups whose prefetch tables it was built with.
    fn emit(&self, tables: &Tables, build: &SamBuild, groups: &Groups) {
        let built = build.prefetch_groups();
        let (used, slots) = match built >= groups.len.max(1) {
            true => (self.len, build.member_slots()),
            false => (groups.start(built), groups.start(built)),
        };
        tables.lanes(targets, slots, &|entry| match self.targets.get(usize::from(entry)) {
            Some(node) if entry < used => targets::sn_nodeid.val(node.0.into()).into(),
            _ => Lane::Unused,
        });
        let stripe =
            |group: u16| self.stripes.get(usize::from(group)).filter(|_| group < groups.len);
        tables.lanes(attributes, built, &|group| {
            stripe(group).map_or(Lane::Unused, |it| Lane::Used { mask: ATTRIBUTES, value: it.0 })
        });
        tables.lanes(top_bits, built, &|group| {
            stripe(group).map_or(Lane::Unused, |it| Lane::Used { mask: TOP_BITS, value: it.1 })
        });
    }
}

/// The bits of a group's entry in `attributes` that the driver writes.
const ATTRIBUTES: u32 = (attributes::sn_mode.val(0).mask()
    | attributes::inv_top_address_bit.val(0).mask()
    | attributes::sn_hash_addr_bits_sel.val(0).mask()) as u32;

/// The bits of a group's entry in `top_bits` that the driver writes.
const TOP_BITS: u32 = (top_bits::top_address_bit0.val(0).mask()
    | top_bits::top_address_bit1.val(0).mask()
    | top_bits::top_address_bit2.val(0).mask()) as u32;

/// The entries in `attributes` and `top_bits` that describe `striping`.
fn stripe_lanes(striping: &Striping) -> (u32, u32) {
    let mode = WAYS_BY_MODE.iter().position(|&ways| ways == striping.ways).unwrap_or(0);
    let how = attributes::sn_mode.val(mode as u64)
        + attributes::inv_top_address_bit.val(striping.invert.into())
        + attributes::sn_hash_addr_bits_sel.val(striping.shift.into());
    let [low, middle, high] = striping.top_bits;
    let bits = top_bits::top_address_bit0.val(low.into())
        + top_bits::top_address_bit1.val(middle.into())
        + top_bits::top_address_bit2.val(high.into());
    (how.value as u32, bits.value as u32)
}
