//! The fields that a `[[register]]` table can set, where they are not as a reset leaves them.

use std::collections::BTreeSet;

use cmn700::model::Model;
use cmn700::model::files::Stated;
use cmn700::regs::{self, Instance};

use crate::fold;

pub fn controls(model: &Model, stated: &Stated) -> String {
    let (mesh, mut after_reset) = (model.mesh(), model.clone());
    after_reset.reset();
    let kinds = BTreeSet::from_iter(mesh.nodes().iter().map(|node| node.kind()));
    let sections = kinds.into_iter().map(|kind| {
        let registers = Vec::from_iter(regs::instances_in(kind.block(), mesh.revision()));
        let each = mesh.all(kind).filter(|node| node.offset().is_some()).map(|node| {
            if stated.is_partly_read(node) {
                return (Vec::new(), node.id());
            }
            let (now, before) = (model.reader(node), after_reset.reader(node));
            let lines =
                registers.iter().flat_map(|it| changes(it, before(it.offset()), now(it.offset())));
            (lines.collect(), node.id())
        });
        fold::sections(kind.name(), each)
    });
    match sections.collect::<String>() {
        text if text.is_empty() => text,
        text => format!("Other fields that are not as after reset:\n{text}"),
    }
}

fn changes(register: &Instance, before: u64, now: u64) -> Vec<String> {
    // A dump does not tell zero from a register that it left out, as older ones do with these.
    if now == before || now == 0 && before.count_ones() > 1 {
        return Vec::new();
    }
    let changed =
        register.fields().filter(|it| (before ^ now) & it.mask() != 0 && register.is_free(it));
    changed.map(|it| format!("{register}.{} = {}", it.stem(), now >> it.low & it.max())).collect()
}
