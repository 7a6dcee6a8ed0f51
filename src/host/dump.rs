//! From a dump to its model, with due care for what the dump lacks.

use anyhow::Result;

use super::mesh::driver;
use crate::Node;
use crate::mesh::NodeKind;
use crate::model::files::{self, DumpNotes, Stated};
use crate::model::{Image, Model};
use crate::regs::Access;
use crate::regs::rnsam::rnsam_status;

/// The model of a dump. With `reset`, its writable registers have their reset values.
pub fn model(
    mut image: Image,
    notes: &DumpNotes,
    reset: bool,
    warn: impl Fn(String),
) -> Result<(Model, Stated)> {
    if let Some(line) = notes.after_others {
        warn(format!("it holds several dumps, and the last is used, from line {line}"));
    }
    let silent = files::set_aside_silent_nodes(&mut image)?;
    let mut model = Model::new(&image)?;
    let unread = model.unread();
    let is_secure = driver(model.clone(), &unread)?.sees_secure_registers();
    for (ids, nodes, state) in [
        (silent.harvested, "homes", "harvested"),
        (silent.unpowered, "RN-Fs' address maps", "external and without power"),
    ] {
        if !ids.is_empty() {
            let ids = Vec::from_iter(ids.iter().map(ToString::to_string)).join(", ");
            warn(format!("these {nodes} have no registers, and are taken as {state}: {ids}"));
        }
    }
    if reset {
        model.reset();
        model.forget_errors(|register| register.def.access != Access::ReadOnly);
        if !is_secure {
            assume_secure_registers(&mut model, &warn);
        }
    } else {
        power_maps_in_use(&mut model);
    }
    let stated = Stated::of_dump(is_secure || reset);
    unread_registers(&model, notes, &stated).into_iter().for_each(warn);
    Ok((model, stated))
}

/// Gives the model of a Non-secure dump the Secure registers that it would have after reset.
pub fn assume_secure_registers(model: &mut Model, warn: impl Fn(String)) {
    model.reset_hidden_registers();
    model.forget_errors(|register| register.is_secure());
    model.assume_usual_wiring();
    warn(
        "it was taken without Secure access, so the Secure registers get their reset values, and \
         every requester is taken to use the HN-D and its DVM node"
            .into(),
    );
}

/// The warning for a dump that has `ERROR` for registers on which an answer could rest. No answer
/// rests on a register that the crate does not define, or on a Secure one if the dump has none.
fn unread_registers(model: &Model, notes: &DumpNotes, stated: &Stated) -> Option<String> {
    let matters = |&&(offset, _): &&(u32, u32)| {
        let register = model.describe(offset).register;
        model.is_assumed_value(offset)
            && register.is_some_and(|it| stated.secure_registers || !it.is_secure())
    };
    let unread = notes.errors.iter().filter(matters);
    let &(offset, line) = unread.clone().min_by_key(|(_, line)| line)?;
    let others = match unread.count() - 1 {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(format!(
        "line {line}: {}{others} could not be read; the model holds zero there, and `check` and \
         `diff` leave out what rests on that",
        model.describe(offset)
    ))
}

/// An external RN-SAM that is in use had power when it was dumped.
fn power_maps_in_use(model: &mut Model) {
    let in_use = |&sam: &Node| model.peek(sam, rnsam_status).is_set(rnsam_status::nstall_req);
    let powered: Vec<_> = model.mesh().all(NodeKind::External).filter(in_use).collect();
    powered.iter().for_each(|sam| model.set_power(sam.id(), true));
}
