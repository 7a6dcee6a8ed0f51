//! Every call of the library, on corrupt meshes and with nonsense in its structs. No call panics,
//! goes on for ever, or accesses anything outside its window, its storage and its buffers.
//!
//! `FUZZ_CASES` asks for more seeds, and `FUZZ_SEED` gives the first.

#[path = "../../../tests/fuzz/campaign.rs"]
mod campaign;
#[path = "../../../tests/fuzz/faulty.rs"]
mod faulty;
mod nonsense;
mod settings;
mod tour;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use cmn700::bus::Window;
use cmn700::model::{Model, files};
use cmn700::plan::{Compiler, DramSizes, Variant};
use cmn700::sam::{AddressMap, Dram, Memory, Target};
use cmn700::{Bus, Revision};
use fastrand::Rng;
use regex_lite::Regex;

use campaign::campaign;
use faulty::{Faulty, Flip};
use nonsense::Nonsense;
use settings::GIB;

thread_local! {
    /// What lies behind every window.
    static MESH: RefCell<Option<Faulty>> = const { RefCell::new(None) };
    static SEED: Cell<u64> = const { Cell::new(0) };
}

fn with_mesh<T>(work: impl FnOnce(&mut Faulty) -> T) -> T {
    MESH.with_borrow_mut(|mesh| work(mesh.as_mut().unwrap()))
}

/// Stands in for the crate's `Mmio`, and leads to [`MESH`]. Where the real one would ignore an
/// access outside its window, this one panics.
pub struct Mmio(Window);

impl Mmio {
    pub unsafe fn new(base: usize, size: usize) -> Self {
        // SAFETY: it is asked for its window, and never used.
        Self(unsafe { cmn700::Mmio::new(base, size) }.window())
    }

    pub fn with_system_address(self, base: u64) -> Self {
        Self(Window { base, ..self.0 })
    }

    fn access<T>(&self, access: impl FnOnce(&mut Faulty) -> T) -> T {
        with_mesh(|mesh| {
            mesh.window = self.0;
            access(mesh)
        })
    }
}

impl Bus for Mmio {
    fn window(&self) -> Window {
        self.0
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.access(|mesh| mesh.read32(offset))
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.access(|mesh| mesh.write32(offset, value));
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.access(|mesh| mesh.read64(offset))
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.access(|mesh| mesh.write64(offset, value));
    }

    fn barrier(&mut self) {
        self.access(Faulty::barrier);
    }
}

/// The mesh of the tests that run on target, and a plan for it.
struct Subject {
    model: Model,
    /// The first variant has a fixed DRAM size, and the second has it as a parameter.
    plan: Vec<u8>,
}

impl Subject {
    fn new(revision: Revision) -> Self {
        const MAP: AddressMap = AddressMap {
            dram: Some(&[Dram::new(4 * GIB, 4 * GIB)]),
            memory: Some(Memory::Spread(&[Target::new(0x20)])),
            ..AddressMap::KEEP
        };
        let mut design = files::read_toml(include_str!("../../tests/c/small.toml")).unwrap();
        design.base = settings::WINDOW;
        let mut model = design.in_revision(revision).model().unwrap();
        model.set_power(cmn700::NodeId(settings::EXTERNAL), true);
        model.set_delay(1);
        let sizes = DramSizes { group: 0, secondary: false, least: 2 * GIB, step: None };
        let mut compiler = Compiler::new();
        for dram_sizes in [None, Some(sizes)] {
            compiler.add(Variant { dram_sizes, ..Variant::on(&model) }, &MAP).unwrap();
        }
        Self { model, plan: compiler.finish().unwrap().bytes().to_vec() }
    }

    /// Makes every call, and gives `returned` the name of each, whether it succeeded, and how many
    /// accesses it made.
    fn tour(&self, flips: Vec<Flip>, values: &Nonsense, returned: &mut dyn FnMut(&str, bool, u32)) {
        let mut mesh = Faulty::new(self.model.clone(), flips);
        // `cmn700_run_plan` takes no time-out, so it may poll a million times.
        mesh.most_accesses = 2_000_000;
        let size = mesh.window.size as usize;
        MESH.set(Some(mesh));
        let plan = (values.is_sound() || values.below(3) == 0).then_some(&*self.plan);
        tour::tour(values, size, plan, &mut |name, succeeded| {
            returned(name, succeeded, with_mesh(|mesh| mesh.accesses.take()));
        });
    }
}

/// The functions for a processor use no mesh, and cannot run on the host. The programs in `tests/c`
/// call those.
#[test]
fn every_function_of_the_header_is_called_and_can_succeed() {
    let mut works = BTreeMap::from(tour::EXPLAINERS.map(|name| (name.to_owned(), true)));
    let sound = &Nonsense::new(Rng::with_seed(0), 0);
    Subject::new(Revision::R3).tour(vec![], sound, &mut |name, succeeded, _| {
        *works.entry(name.to_owned()).or_insert(false) |= succeeded;
    });
    let on_target =
        [include_str!("../../tests/c/arm11.c"), include_str!("../../tests/c/sync_code.c")];
    let declaration = Regex::new(r"(?m)^\w[\w ]* (cmn700_\w+)\(").unwrap();
    let declared = declaration.captures_iter(include_str!("../../include/cmn700.h"));
    let mut missed = Vec::from_iter(declared.map(|it| it.extract::<1>().1[0]));
    assert!(missed.len() > 50, "the header declares only {missed:?}");
    missed.retain(|&name| match name.contains("_arm11_") || name == "cmn700_sync_code" {
        true => !on_target.iter().any(|source| source.contains(&format!("{name}("))),
        false => works.get(name) != Some(&true),
    });
    assert!(missed.is_empty(), "these are missing from tour.rs, or never succeed: {missed:#?}");
}

#[test]
fn every_call_returns_and_stays_in_bounds() {
    // A panic cannot unwind out of a C function, so the campaign could not name its seed.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual_hook(panic);
        eprintln!("FUZZ_SEED={}", SEED.get());
    }));
    let subjects = Revision::ALL.map(|revision| {
        let subject = Subject::new(revision);
        subject.tour(vec![], &Nonsense::new(Rng::with_seed(0), 0), &mut |_, _, _| {});
        (subject, with_mesh(|mesh| mesh.weak_spots()))
    });
    let (mut calls, mut successes, mut longest) = (0_u64, 0_u64, (0, String::new()));
    campaign(100, |rng| {
        SEED.set(rng.get_seed());
        let (subject, weak_spots) = rng.choice(&subjects).unwrap();
        // Some cases have a corrupt mesh, some have nonsense, and some have both.
        let per_mille = rng.choice([0, 3, 10, 30, 100]).unwrap();
        let flips = if per_mille == 0 || rng.bool() { weak_spots.flips(rng) } else { vec![] };
        let mut has_applied = false;
        subject.tour(flips, &Nonsense::new(rng.fork(), per_mille), &mut |name, fine, accesses| {
            (calls, successes) = (calls + 1, successes + u64::from(fine));
            has_applied |= fine && name == "cmn700_apply_linked";
            if name != "cmn700_run_plan" && accesses > longest.0 {
                longest = (accesses, name.into());
            }
        });
        has_applied
    });
    println!("{successes} of {calls} calls succeeded; the longest with a time-out: {longest:?}");
}
