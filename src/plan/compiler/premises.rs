//! Finding the bits that a variant's steps rest on.
//!
//! The driver reads many fields that make no difference to a given board, and real parts differ in
//! those. So each field that it read is forced to 0, to 1 and to its largest value. If the
//! driver then refuses the board or states other steps, the field is a premise, and the executor
//! compares it. A count is least at 1, since a build that does not state one has 0.

use std::collections::{BTreeMap, BTreeSet};

use super::recipe::Recipe;
use super::record::Recording;
use super::script::{Access, Script};
use crate::hw::regs::{self, Block};
use crate::model::Image;
use crate::plan::format::Part;

/// One field, as its bits in each register in which the driver read it.
type Field = Vec<(u32, u64)>;

/// The script of `recording`, with its premises. `steps_on` records it again, on other registers.
/// Discovery itself confirms the registers of the `topology`.
pub fn with_premises(
    recipe: &Recipe,
    recording: Recording,
    topology: &BTreeSet<u32>,
    steps_on: &dyn Fn(&mut Image) -> Option<Vec<Script>>,
) -> Script {
    let Recording { mut script, reads, survey, owns_the_maps } = recording;
    let (mesh, written) = (recipe.mesh, script.written());
    let unsurveyed = BTreeSet::from_iter(reads[..survey.start].iter().chain(&reads[survey.end..]));
    let (mut registers, mut map_entries) = (BTreeMap::<_, BTreeMap<u64, Field>>::new(), Vec::new());
    for &offset in BTreeSet::from_iter(&reads).into_iter().filter(|it| !topology.contains(it)) {
        let Some(register) = mesh.describe(offset).register else { continue };
        let written = written.get(&offset).copied().unwrap_or(0);
        if register.block == Block::RnSam && register.def.access != regs::Access::ReadOnly {
            // Any range could be in such an entry, so three forced values would prove nothing.
            if written == 0 && unsurveyed.contains(&offset) {
                map_entries.push(Access::as_in(mesh, offset, u64::MAX));
            }
            continue;
        }
        let fields = registers.entry((register.block as u8, register.def.ident)).or_default();
        let lanes = register.fields().flat_map(|it| it.positions().map(|low| it.max() << low));
        for bits in lanes.filter(|bits| bits & !written != 0) {
            fields.entry(bits).or_default().push((offset, bits & !written));
        }
    }

    let image = mesh.image();
    let usual = steps_on(&mut image.clone());
    let mut trial = Trial {
        forced: [image.clone(), image.clone(), image],
        is_usual: &|it| steps_on(it) == usual,
    };
    let mut premises = BTreeMap::<u32, u64>::new();
    for fields in registers.into_values().map(|fields| Vec::from_iter(fields.into_values())) {
        // Most registers do not matter at all, which one trial shows.
        if !trial.frees(&fields.concat()) {
            for (offset, bits) in fields.into_iter().filter(|it| !trial.frees(it)).flatten() {
                *premises.entry(offset).or_default() |= bits;
            }
        }
    }
    let premises = premises.into_iter().map(|(offset, bits)| Access::as_in(mesh, offset, bits));
    script.part(Part::Premises).extend(premises);
    if !owns_the_maps {
        script.part(Part::Premises).extend(&map_entries);
    }
    for (table, test) in [(Part::Io, Part::NoRemoteRanges), (Part::Gateways, Part::LinksDown)] {
        if owns_the_maps && !script.part(table).is_empty() {
            script.part(test).extend(&map_entries);
        }
    }
    script
}

struct Trial<'a> {
    /// The registers with every field that is free so far at each of the three values. That way a
    /// pair of fields that matter only together is noticed.
    forced: [Image; 3],
    is_usual: &'a dyn Fn(&mut Image) -> bool,
}

impl Trial<'_> {
    /// Whether these bits make no difference. If so, they stay forced.
    fn frees(&mut self, field: &[(u32, u64)]) -> bool {
        let values: [fn(u64) -> u64; 3] = [|bits| bits, |_| 0, |bits| bits & bits.wrapping_neg()];
        let mut undo = Vec::new();
        let is_free = self.forced.iter_mut().zip(values).enumerate().all(|(n, (image, value))| {
            let untouched = undo.len();
            for &(offset, bits) in field {
                let old = image.get(offset);
                undo.extend((old & bits != value(bits)).then_some((n, offset, old)));
                image.set(offset, old & !bits | value(bits));
            }
            undo.len() == untouched || (self.is_usual)(image)
        });
        for (n, offset, old) in undo.into_iter().rev().filter(|_| !is_free) {
            self.forced[n].set(offset, old);
        }
        is_free
    }
}
