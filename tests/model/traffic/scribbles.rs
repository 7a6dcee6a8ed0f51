//! Firmware that writes anything anywhere, with traffic in between.

use cmn700::Bus;
use cmn700::mesh::PortType;
use cmn700::model::design::Port;
use cmn700::model::dvm::{Operation, Requester, Translation};
use cmn700::pmu::{Pmu, event};
use cmn700::regs::{self, Access};
use fastrand::Rng;

use super::*;

/// `FUZZ_CASES` sets another number.
const CASES: u64 = 40;

/// Gives a register of some node a value that is random, or near to what it held.
fn scribble(model: &mut Model, rng: &mut Rng) {
    let (mesh, revision) = (model.mesh(), model.revision());
    let node = *rng.choice(mesh.nodes()).unwrap();
    let registers = regs::instances_in(node.kind().block(), revision);
    let writable = registers.filter(|register| register.def.access != Access::ReadOnly);
    // The long tables would crowd out the rest.
    let early: Vec<_> = writable.filter(|it| it.index < 4 || rng.u8(..32) == 0).collect();
    let Some((base, register)) = node.offset().zip(rng.choice(early)) else { return };
    let offset = base + u32::from(register.offset());
    let value = match rng.u8(..8) {
        0 => 0,
        1 => u64::MAX,
        2 | 3 => rng.u64(..),
        4 => rng.u64(..0x200),
        _ => model.read64(offset) ^ 1 << rng.u8(..64),
    };
    match rng.bool() {
        true => model.write64(offset, value),
        false => model.write32(offset + 4 * rng.u32(..2), value as u32),
    }
    // A map is judged as it is released.
    if node.kind() == NodeKind::RnSam && rng.bool() {
        let status = model.read64(base + 0x1100) & !3;
        [status, status | 2].into_iter().for_each(|value| model.write64(base + 0x1100, value));
    }
}

fn cases() -> u64 {
    std::env::var("FUZZ_CASES").map_or(CASES, |cases| cases.parse().unwrap())
}

#[test]
fn whatever_was_written_a_reset_restores_every_revision() {
    for revision in [Revision::R0, Revision::R1, Revision::R2, Revision::R3] {
        let (mut model, rng) = (small_model(revision), &mut Rng::with_seed(0));
        let fresh = model.clone();
        for cycle in 0..20 * cases() {
            scribble(&mut model, rng);
            model.dvm().send(Requester::rnf(0), &Operation::tlbi(0), cycle).unwrap();
        }
        model.reset();
        let (after, before) = (model.image(), fresh.image());
        for (offset, _) in after.values().chain(before.values()) {
            let site = model.describe(offset);
            let fields = site.register.into_iter().flat_map(|register| register.fields());
            let built = fields.filter(|it| it.built).fold(0, |bits, it| bits | it.mask());
            let changed = (after.get(offset) ^ before.get(offset)) & !built;
            assert_eq!(changed, 0, "{revision}: {site}");
        }
    }
}

#[test]
fn no_register_value_makes_the_model_panic_or_route_by_an_old_map() {
    let chips = [Revision::R1, Revision::R3].map(|revision| {
        let mut design = crate::support::small(revision).with(
            1,
            1,
            [PortType::CCG, PortType::HN_P].map(Port::one),
        );
        design.parameters.cache_kib = 128;
        let mut cmn = bring_up(&design, NodeKind::SnF);
        _ = Pmu::claim(&mut cmn).unwrap().add(&mut cmn, event::hnf_cache_miss).unwrap();
        ([NodeKind::RnF, NodeKind::RnD].map(|kind| ids(&cmn, kind)).concat(), cmn.model().clone())
    });
    let (mut served, mut simulated) = (0, 0);
    for seed in 0..cases() {
        let rng = &mut Rng::with_seed(seed);
        let (requesters, mut model) = chips[rng.usize(..2)].clone();
        model.set_delay(rng.u32(..3));
        let request = |rng: &mut Rng| {
            let base = rng.choice([DRAM, DRAM, DRAM, DEVICE, PCIE, 0]).unwrap();
            let request =
                Request::new(*rng.choice(&requesters).unwrap(), base + 8 * rng.u64(..512));
            let caching = rng.choice([Caching::None, Caching::System, Caching::Private]).unwrap();
            Request { caching, label: Label::partition(rng.u16(..20)), ..request }
        };
        for cycle in 0..rng.u64(..400) {
            scribble(&mut model, rng);
            let ops = [Op::Read, Op::Write(1), Op::Atomic(Atomic::Swap(2)), Op::Evict];
            let ops = ops.into_iter().chain([Op::LoadExclusive, Op::StoreExclusive(3)]);
            let op = rng.choice(ops.collect::<Vec<_>>()).unwrap();
            served += u32::from(model.transact(&request(rng), op).is_ok());
            let (mut dvm, [sender, holder]) = (model.dvm(), [0, 1].map(Requester::rnf));
            dvm.fill(holder, Translation { vmid: 0, asid: 0, page: cycle }).unwrap();
            dvm.send(sender, &Operation::tlbi(0), cycle).unwrap();
            dvm.sync(holder, cycle).unwrap();
        }

        let mut afresh = Model::new(&model.image()).unwrap();
        for Request { requester, address, .. } in (0..32).map(|_| request(rng)) {
            assert_eq!(model.route(requester, address), afresh.route(requester, address), "{seed}");
        }
        let group = Group::new(requesters.clone(), Pattern::Random, DRAM..DRAM + (1 << 20));
        let groups = vec![Group { write_percent: 50, ..group }];
        let workload = Workload { transactions: 500, groups };
        let results = Simulation::new(&mut model, &workload, Timing::default(), seed);
        if let Ok(results) = results.and_then(Simulation::finish) {
            assert!(results.transactions >= 500, "{seed}");
            simulated += 1;
        }
    }
    assert!(served > 1000 && (1..cases()).contains(&simulated), "{served}, {simulated}");
}
