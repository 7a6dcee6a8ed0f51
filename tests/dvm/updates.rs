//! An invalidation sent between any two writes of a filter update reaches all who need it: those
//! that the filters name both before and after.

use std::cell::{Cell, RefCell};

use cmn700::Revision::{self, R1, R3};
use cmn700::dvm::{Domains, Dvm, Filter, Scope, Targets};
use cmn700::mesh::{Geometry, NodeKind, PortType};
use cmn700::model::design::{Design, Port};
use cmn700::model::dvm::{Operation, Requester, Translation};
use cmn700::model::{Halves, Model, Split};
use fastrand::Rng;

use crate::chips::link_alone;
use crate::fixture::{ENTRY, SENDER};
use crate::support::{HALVES, Watched, assert_clean, discover};

/// They differ in both bytes, and the masks make them share filters.
const VMIDS: [u16; 5] = [0, 1, 0x100, 0x101, 0x8001];
const MASKS: [u16; 5] = [0xffff, 0xffff, 0xfffe, 0x00ff, 0x7efe];
/// In both halves of the first two words of a vector.
const RNFS: [u16; 6] = [1, 31, 32, 63, 64, 99];

/// A bit for each of `RNFS`, one for RN-D 0 and one for the gateway.
type Set = u8;
const GATEWAY: Set = 0x80;

#[derive(Clone, Copy, Debug)]
struct Entry {
    vmid: u16,
    mask: u16,
    set: Set,
}

impl Entry {
    fn filter(self) -> Filter {
        let chosen = |first: usize, ids: &[u16]| -> Vec<u16> {
            (first..)
                .zip(ids)
                .filter(|(bit, _)| self.set >> bit & 1 != 0)
                .map(|(_, &id)| id)
                .collect()
        };
        let targets =
            Targets::NONE.rnf(&chosen(0, &RNFS)).rnd(&chosen(6, &[0])).gateways(&chosen(7, &[0]));
        Filter { vmid: self.vmid, mask: self.mask, targets }
    }

    /// One that matches other VMIDs than any of `table`.
    fn fresh(random: &mut Rng, table: &[Self]) -> Self {
        loop {
            let (vmid, mask) = (random.choice(VMIDS).unwrap(), random.choice(MASKS).unwrap());
            if table.iter().all(|it| it.mask != mask || (it.vmid ^ vmid) & mask != 0) {
                return Self { vmid, mask, set: random.u8(1..) };
            }
        }
    }
}

fn reach(table: &[Entry], vmid: u16, on_a_miss: Set) -> Set {
    let matching = table.iter().filter(|entry| (entry.vmid ^ vmid) & entry.mask == 0);
    matching.map(|entry| entry.set).reduce(|a, b| a | b).unwrap_or(on_a_miss)
}

/// Two DNs, a hundred RN-Fs, an RN-D and a gateway with a link.
fn model(revision: Revision) -> Model {
    use PortType as P;
    let mut design = Design::new(Geometry::new(7, 4).unwrap(), revision)
        .with(0, 0, [P::HN_D, P::CCG].map(Port::one))
        .with(1, 0, [P::HN_F, P::SN_F].map(Port::one))
        .with(6, 3, [P::HN_V, P::RN_D].map(Port::one));
    for n in 2..27 {
        design = design.with(n % 7, n / 7, [Port::cal(P::RN_F, 2), Port::cal(P::RN_F, 2)]);
    }
    let mut cmn = discover(design.model().unwrap());
    cmn.apply(&Domains::Nearest).unwrap();
    let mut model = cmn.into_bus();
    link_alone(&mut model, 0);
    assert_eq!(model.mesh().all(NodeKind::RnF).count(), 100);
    model
}

fn assert_reached(model: &mut Model, vmid: u16, needed: Set) -> Result<(), String> {
    let requesters = RNFS.map(Requester::rnf).into_iter().chain([Requester::rnd(0)]);
    let mut network = model.dvm();
    for (_, holder) in requesters.enumerate().filter(|(bit, _)| needed >> bit & 1 != 0) {
        network.fill(holder, Translation { vmid, ..ENTRY }).unwrap();
    }
    match network.send(SENDER, &Operation::tlbi(vmid), 0).unwrap() {
        sent if sent.stale > 0 => Err(model.report().to_string()),
        sent if needed & GATEWAY != 0 && sent.crossings == 0 => Err(format!("VMID {vmid} stayed")),
        _ => Ok(()),
    }
}

/// Makes seeded updates of every kind, and returns how many writes it interrupted.
fn update_at_random(revision: Revision, halves: Halves, local: bool, seed: u64) -> u32 {
    let on_a_miss = if local { !GATEWAY } else { Set::MAX };
    let (tables, writes) = (RefCell::new([Vec::new(), Vec::new()]), Cell::new(0));
    let between = |model: &mut Model| {
        let [old, new] = &*tables.borrow();
        for vmid in VMIDS {
            let needed = reach(old, vmid, on_a_miss) & reach(new, vmid, on_a_miss);
            if let Err(why) = assert_reached(model, vmid, needed) {
                panic!("{revision} {halves:?}, seed {seed}, from {old:x?} to {new:x?}: {why}");
            }
        }
        writes.set(writes.get() + 1);
    };
    let mut cmn =
        discover(Split { bus: Watched { model: model(revision), watcher: between }, halves });
    let scope = Some(Scope::Chip);
    cmn.apply(&Dvm { local_on_filter_miss: local.then_some(true), scope, ..Dvm::KEEP }).unwrap();

    let (mut random, mut table) = (Rng::with_seed(seed), Vec::<Entry>::new());
    for step in 0..40 {
        let old = table.clone();
        let announce = |new: &[Entry]| drop(tables.replace([old.clone(), new.to_vec()]));
        let (index, some) = (random.usize(..table.len().max(1)), random.u8(1..));
        let result = match step % 5 {
            0 => {
                table.clear();
                (0..random.usize(1..6)).for_each(|_| table.push(Entry::fresh(&mut random, &table)));
                announce(&table);
                let filters: Vec<_> = table.iter().map(|entry| entry.filter()).collect();
                cmn.apply(&Dvm { filters: Some(&filters), ..Dvm::KEEP })
            }
            1 => {
                table[index].set |= some;
                announce(&table);
                cmn.widen_filter(&Entry { set: some, ..table[index] }.filter())
            }
            2 if table[index].set & !some != 0 => {
                table[index].set &= !some;
                announce(&table);
                cmn.narrow_filter(&Entry { set: some, ..table[index] }.filter())
            }
            3 => {
                let removed = table.remove(index);
                announce(&table);
                cmn.remove_filter(&removed.filter())
            }
            _ => {
                let added = Entry::fresh(&mut random, &table);
                table.push(added);
                announce(&table);
                cmn.add_filter(&added.filter())
            }
        };
        result.unwrap();
        let model = &mut cmn.bus().bus.model;
        for vmid in VMIDS {
            assert_reached(model, vmid, reach(&table, vmid, on_a_miss)).unwrap();
        }
    }
    assert_clean(&cmn.bus().bus.model);
    writes.get()
}

#[test]
fn an_invalidation_between_any_two_writes_reaches_all_who_need_it() {
    let cases =
        [(R1, false), (R3, false), (R3, true)].map(|case| HALVES.map(|halves| (case, halves)));
    for (seed, ((revision, local), halves)) in (0..).zip(cases.into_iter().flatten()) {
        assert!(update_at_random(revision, halves, local, seed) > 500);
    }
}
