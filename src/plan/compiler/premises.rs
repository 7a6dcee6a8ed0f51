//! Finding the bits that a variant's steps rest on.
//!
//! The driver reads many fields that make no difference to a given board, and real parts differ in
//! those. So each field that it read is forced to 0, to 1 and to its largest value. If the
//! driver then refuses the board or states other steps, the field is a premise, and the executor
//! compares it. The value 1 is tried because it is the smallest real count: a count of 0 often
//! means that the build does not state one.

use std::collections::{BTreeMap, BTreeSet};

use super::recipe::Recipe;
use super::record::Recording;
use super::script::{Access, Script};
use crate::hw::regs::{self, Block};
use crate::model::Image;
use crate::plan::format::Part;

/// One field in all nodes: the offset and the field's bits, for each register in which it was read.
type Field = Vec<(u32, u64)>;

/// Returns the script of `recording`, with its premises added. `steps_on` records the same variant on
/// other register values. `topology` has the registers that the executor's discovery confirms itself.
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
            // An entry of a map could hold any range, so three forced values would prove nothing.
            // The executor compares such an entry whole.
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
    let mut experiment = Experiment {
        forced: [image.clone(), image.clone(), image],
        is_usual: &|it| steps_on(it) == usual,
    };
    let mut premises = BTreeMap::<u32, u64>::new();
    for fields in registers.into_values().map(|fields| Vec::from_iter(fields.into_values())) {
        // Most registers do not matter at all, which one experiment shows.
        if !experiment.is_free(&fields.concat()) {
            for (offset, bits) in fields.into_iter().filter(|it| !experiment.is_free(it)).flatten()
            {
                *premises.entry(offset).or_default() |= bits;
            }
        }
    }
    let premises = premises.into_iter().map(|(offset, bits)| Access::as_in(mesh, offset, bits));
    script.part(Part::Premises).extend(premises);
    if !owns_the_maps {
        script.part(Part::Premises).extend(&map_entries);
    }
    for (table, test) in
        [(Part::IoRanges, Part::NoRemoteRanges), (Part::GatewayTables, Part::LinksDown)]
    {
        if owns_the_maps && !script.part(table).is_empty() {
            script.part(test).extend(&map_entries);
        }
    }
    script
}

/// Finds out which fields are *free*: those that make no difference to the steps.
struct Experiment<'a> {
    /// Three copies of the registers, one for each forced value. Every field that has proved free
    /// stays forced in them, so that a pair of fields that matter only together is noticed.
    forced: [Image; 3],
    /// Whether the driver gives the same steps on these registers as on the real ones.
    is_usual: &'a dyn Fn(&mut Image) -> bool,
}

impl Experiment<'_> {
    /// Whether these bits make no difference. If so, they stay forced.
    fn is_free(&mut self, field: &[(u32, u64)]) -> bool {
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
