//! From a dump to its model, with due care for what the dump lacks.

use anyhow::{Result, bail};

use super::mesh::driver;
use crate::Node;
use crate::mesh::NodeKind;
use crate::model::files::{self, DumpNotes, Stated};
use crate::model::{Image, Model};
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
    refuse_errors(&model, notes, is_secure)?;
    for (ids, nodes, state) in [
        (silent.harvested, "homes", "harvested"),
        (silent.unpowered, "RN-Fs' address maps", "external and without power"),
    ] {
        if !ids.is_empty() {
            let ids = Vec::from_iter(ids.iter().map(ToString::to_string)).join(", ");
            warn(format!("these {nodes} have no registers, and are taken as {state}: {ids}"));
        }
    }
    if !reset {
        power_maps_in_use(&mut model);
        return Ok((model, Stated::of_dump(is_secure)));
    }
    model.reset();
    let is_undefined = |&offset: &u32| model.describe(offset).register.is_none();
    model.gaps.errors = model.gaps.errors.iter().copied().filter(is_undefined).collect();
    if !is_secure {
        model.restore_secure_constants();
        model.assume_usual_wiring();
        warn(
            "a Non-secure dump has no default targets or DVM domains, so every requester is taken \
             to use the HN-D and its DVM node"
                .into(),
        );
    }
    Ok((model, Stated::ALL))
}

/// Refuses a dump that has `ERROR` for a register on which an answer could rest. No answer rests on
/// a register that the crate does not define, or on a Secure one if the dump has none of them.
fn refuse_errors(model: &Model, notes: &DumpNotes, is_secure: bool) -> Result<()> {
    let matters = |&&(offset, _): &&(u32, u32)| {
        model.describe(offset).register.is_some_and(|it| is_secure || !it.is_secure())
    };
    match notes.errors.iter().filter(matters).min_by_key(|(_, line)| line) {
        Some(&(offset, line)) => bail!(
            "line {line}: {} could not be read, and zero would be a guess; take the dump again, or \
             put the value in place of ERROR",
            model.describe(offset)
        ),
        None => Ok(()),
    }
}

/// An external RN-SAM that is in use had power when it was dumped.
fn power_maps_in_use(model: &mut Model) {
    let in_use = |&sam: &Node| model.peek(sam, rnsam_status).is_set(rnsam_status::nstall_req);
    let powered: Vec<_> = model.mesh().all(NodeKind::External).filter(in_use).collect();
    powered.iter().for_each(|sam| model.set_power(sam.id(), true));
}
