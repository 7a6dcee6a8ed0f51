//! Recording the tables, and sorting their steps by when each may change.
//!
//! The driver is asked for the tables twice. Its steps for a mesh in any state give every entry. Its
//! steps for a fresh mesh show which entries can be written without a read, and which can be left out.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::recipe::Recipe;
use super::script::{Access, Script, Unless, expected, record};
use super::states;
use crate::Error;
use crate::driver::bringup::board::Board;
use crate::driver::bringup::link::handshake::Agents;
use crate::driver::bringup::link::{Gateway, GatewaySet, LinkFacts};
use crate::driver::bringup::sam::guard::first_to_cover_dram;
use crate::driver::bringup::sam::{Content, Layout, NonHashed, Sams};
use crate::driver::engine::Chip;
use crate::hw::decode::{SamBuild, TargetType};
use crate::hw::mesh::NodeKind;
use crate::hw::range::AddressRange;
use crate::hw::regs::FieldValue;
use crate::hw::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl as link_control;
use crate::hw::regs::hnf_sam::por_hnf_sam_htg_cfg1_memregion as home_region;
use crate::hw::regs::rnsam::non_hash_mem_region_reg as word;
use crate::hw::rules::{Computed, Ranges};
use crate::model::Model;
use crate::plan::format::Part;
use crate::plan::step::Action;

type LinkedBoard<'c, 'm> = Board<'c, 'm, true>;
type WordFields = FieldValue<word::Register>;

/// The number that a plan gives `gateway`, which is its place among the mesh's gateways.
pub fn place_of(chip: &Chip, gateway: &Gateway) -> usize {
    let mut agents = chip.mesh.all(NodeKind::CcgRa);
    agents.position(|it| it.logical_id() == gateway.logical_id).expect("the links were checked")
}

/// Records every part that concerns the tables. `reads` is where the bus notes its reads.
pub fn record_all(
    board: &LinkedBoard,
    sams: &mut Sams,
    recipe: &Recipe,
    reads: &RefCell<Vec<u32>>,
    script: &mut Script,
) -> Result<(), Error> {
    let (chip, before) = (board.chip, reads.borrow().len());
    // A lone RN-SAM that a cut has left stalled can look as if reset had.
    let from_reset = match sams.are_fresh() && sams.first.node != sams.last {
        true => {
            let layout = &mut board.empty_layout(sams);
            let facts = lay_out(board, sams, layout)?;
            Some(record(|sink| board.emit(sams, layout, &facts, sink)))
        }
        false => None,
    };
    let looked_at = HashSet::<u32>::from_iter(reads.borrow()[before..].iter().copied());

    sams.assume_unfinished(board.parts());
    let layout = &mut board.empty_layout(sams);
    let facts = lay_out(board, sams, layout)?;
    let hashed = match (recipe.dram_sizes, board.map.dram) {
        (Some(_), _) => vec![AddressRange::ALL],
        (None, Some(_)) => ranges(&board.map.hashed_ranges()),
        (None, None) => ranges(&sams.hashed_ranges(chip)),
    };
    let lies_in_dram = |range| {
        let hashed = &Computed(hashed.len(), |index: usize| hashed.get(index).copied());
        first_to_cover_dram(&Computed(1, |_| range), hashed, &Computed(0, |_| None)).is_some()
    };
    record_slots(board, sams, layout, &lies_in_dram, script);
    // A plan never rewrites the DRAM map of an RN-SAM in use, so it needs no safe state on the way.
    let sam_addresses = HashSet::<u32>::from_iter(chip.sams().map(|sam| sam.address(0)));
    let has_effect = |it: &Access| it.action != Action::Pass || !sam_addresses.contains(&it.node());
    *script.part(Part::DramMap) =
        record(|sink| board.emit_maps(sams, layout, sink)).into_iter().filter(has_effect).collect();
    states::around_tables(chip, sams, board.parts(), script);

    if let Some(links) = board.links() {
        *script.part(Part::GatewayTables) =
            record(|sink| links.emit(chip, sams, facts.programmed, sink));
        let mut links_down = expected(|sink| {
            Agents::select(chip.mesh, facts.programmed, &mut |agents| {
                agents.set_both(sink, link_control::link_en, false);
                true
            });
        });
        script.part(Part::Fresh).extend(&links_down);
        // A remote range inside DRAM takes those addresses from memory, so the maps must be unused.
        if links.gateways.iter().any(|gateway| lies_in_dram(Some(gateway.range))) {
            links_down.extend(script.part(Part::Unused).iter());
        }
        if board.cxl.is_none() {
            links_down.extend(no_new_cxl_memory(recipe.mesh));
        }
        *script.part(Part::LinksDown) = links_down;
    }
    if let Some(from_reset) = from_reset {
        let unread = mark_for_fresh_mesh(&from_reset, script);
        // The driver looks at the first entry of a table to see that it is blank.
        let first_entries =
            BTreeSet::from_iter(unread.into_iter().filter(|it| looked_at.contains(it)));
        let is_blank = |register| Access::as_in(recipe.mesh, register, u64::MAX);
        script.part(Part::Fresh).extend(first_entries.into_iter().map(is_blank));
    }
    Ok(())
}

/// Tests that no home uses a hashed region that it does not use in `mesh`. Other firmware may have
/// put CXL memory there, behind a gateway that the plan would rewrite. The part may be built with
/// more regions than `mesh` is, so this tests all that the revision defines.
fn no_new_cxl_memory(mesh: &Model) -> impl Iterator<Item = Access> {
    let valid = home_region::valid.val(1).mask();
    mesh.mesh().homes().flat_map(move |home| {
        let offset = move |slot| home.address(home_region.at(slot).offset());
        let slots = 0..home_region.len(mesh.revision());
        slots.map(move |slot| Access::as_in(mesh, offset(slot), valid))
    })
}

/// Checks the board, and lays it out as it is once every link is up.
fn lay_out(board: &LinkedBoard, sams: &Sams, layout: &mut Layout) -> Result<LinkFacts, Error> {
    let facts = board.lay_out(sams, layout)?;
    if let Some(links) = board.links().filter(|links| !links.polled) {
        links.add_ranges(&mut layout.non_hashed, GatewaySet::ALL);
    }
    Ok(facts)
}

fn ranges(table: &dyn Ranges) -> Vec<AddressRange> {
    (0..table.slots()).filter_map(|index| table.get(index)).collect()
}

/// Records the non-hashed slots. An I/O range inside DRAM decides where DRAM goes, so those ranges
/// are left in `layout`, to be recorded with the DRAM map. All others are taken out of it.
fn record_slots(
    board: &LinkedBoard,
    sams: &Sams,
    layout: &mut Layout,
    lies_in_dram: &dyn Fn(Option<AddressRange>) -> bool,
    script: &mut Script,
) {
    let (chip, names_io) = (board.chip, board.map.io.is_some());
    let links = board.links().filter(|links| !links.polled);
    let table = &layout.non_hashed;
    let only = |is_chosen: &dyn Fn(u16, Content) -> bool| {
        let mut some = NonHashed::new(table.chip, sams, table.named);
        for slot in (0..SamBuild::MOST_SLOTS).filter(|&slot| is_chosen(slot, table.content(slot))) {
            some.set(slot, table.content(slot));
        }
        some
    };
    let steps = |table: NonHashed| record(|sink| table.emit_all(sams, sink));
    let words = BTreeSet::from_iter((0..SamBuild::MOST_SLOTS).map(|slot| word.at(slot).offset()));
    let is_word = |it: &Access| words.contains(&(it.register as u16));
    let of_type = |code: TargetType| word::target_type.val(code.0.into());
    let is_invalid = word::valid.val(0);

    let is_in_dram =
        |slot, content| matches!(content, Content::Io(_)) && lies_in_dram(table.range(slot));
    let outside =
        only(&|slot, content| matches!(content, Content::Io(_)) && !is_in_dram(slot, content));
    let spare = only(&|_, content| names_io && content == Content::Empty);
    for (accesses, is_spare) in [(steps(outside), false), (steps(spare), true)] {
        for access in accesses {
            // Remote ranges that the plan does not name may come and go in the spare slots.
            let spares_remote = is_word(&access) && is_spare && links.is_none();
            script.part(Part::IoRanges).push(match spares_remote {
                true => unless(access, of_type(TargetType::GATEWAY)),
                false => access,
            });
            if is_word(&access) {
                let is_free = with_fields(access, Action::Expect, is_invalid);
                script
                    .part(Part::NoRemoteRanges)
                    .push(unless(is_free, of_type(TargetType::IO_HOME)));
            }
        }
    }

    // A link's range is written with the tables, where it has no effect. Once the link is up, a
    // write of one byte turns it on, which no cut can tear.
    let switch = word::valid.val(1) + of_type(TargetType::GATEWAY);
    let off = WordFields::new(switch.mask(), 0, 0);
    // With the two high bits of its type clear, a slot holds an I/O range or nothing.
    let may_be_taken =
        if names_io { WordFields::new(0b110, word::target_type.shift, 0) } else { is_invalid };
    for (index, (gateway, _)) in (0..u8::MAX).map_while(|n| Some((n, links?.block(n)?))) {
        for access in steps(only(&|_, content| content == Content::Remote(index))) {
            if !is_word(&access) {
                script.part(Part::IoRanges).push(access);
                continue;
            }
            let mask = access.mask & !switch.mask();
            let addresses = Access { mask, value: access.value & mask, ..access };
            let turn_off =
                unless(with_fields(access, Action::Set, off), of_type(TargetType::GATEWAY));
            script.part(Part::IoRanges).extend([turn_off, addresses]);
            let is_own = Access { action: Action::Expect, ..access };
            script.part(Part::NoRemoteRanges).push(unless(is_own, may_be_taken));
            let turn_on = with_fields(access, Action::Set, switch);
            script.of_gateway(place_of(chip, gateway), Part::RemoteRange).push(turn_on);
        }
    }
    layout.non_hashed = only(&is_in_dram);
}

/// An access to the same register as `access`, with another action and other fields.
fn with_fields(access: Access, action: Action, fields: WordFields) -> Access {
    Access { action, mask: fields.mask(), value: fields.value, ..access }
}

/// Leaves `access` out where its own register has these fields.
fn unless(access: Access, fields: WordFields) -> Access {
    Access {
        unless: Unless { distance: 0, mask: fields.mask() as u32, value: fields.value as u32 },
        ..access
    }
}

/// Turns each `Set` that a fresh mesh takes without a read into a `Put`, and each that a fresh mesh
/// does not need into a `Restore`. The driver's steps `from_reset` show which those are. It returns
/// the registers that the executor then trusts to be as reset left them.
fn mark_for_fresh_mesh(from_reset: &[Access], script: &mut Script) -> Vec<u32> {
    let (mut whole, mut read_first) =
        (HashMap::<u32, u64>::default(), HashMap::<u32, u64>::default());
    whole.reserve(from_reset.len());
    for access in from_reset {
        match access.action {
            Action::Put => _ = whole.insert(access.register, access.value),
            _ => *read_first.entry(access.register).or_default() |= access.mask,
        }
    }
    for access in
        script.0.iter_mut().filter(|((_, part), _)| *part == Part::RemoteRange).flat_map(|it| it.1)
    {
        if let Some(value) = whole.get_mut(&access.register) {
            (access.action, access.value) = (Action::Put, *value);
            *value &= !access.mask;
        }
    }
    let mut unread = Vec::new();
    for part in [Part::DramMap, Part::IoRanges, Part::GatewayTables] {
        for access in script.part(part).iter_mut().filter(|it| it.action == Action::Set) {
            if read_first.get(&access.register).is_some_and(|bits| bits & access.mask != 0) {
                continue;
            }
            unread.push(access.offset_from_root());
            // The first step for a register writes all that the tables have for it.
            let value = if access.unless.mask == 0 { whole.remove(&access.register) } else { None };
            (access.action, access.value) =
                value.map_or((Action::Restore, access.value), |it| (Action::Put, it));
        }
    }
    unread
}
