//! From a dump to its model, with due care for what the dump lacks.

use anyhow::Result;

use crate::mesh::NodeKind;
use crate::model::files::{self, Stated};
use crate::model::{Image, Model};
use crate::regs::Access;
use crate::regs::rnsam::rnsam_status;
use crate::{Cmn, Node};

/// The model of a dump. With `reset`, its writable registers have their reset values.
pub fn model(mut image: Image, reset: bool, warn: impl Fn(String)) -> Result<(Model, Stated)> {
    let silent = files::set_aside_silent_nodes(&mut image)?;
    let mut model = Model::new(&image)?;
    let storage = &mut vec![Node::EMPTY; model.mesh().nodes().len()];
    let is_secure =
        Cmn::discover_with(&mut image, storage, &model.unread())?.sees_secure_registers();
    if !is_secure {
        // Some parts answer a Non-secure read of a Secure register with an error, and others with zero.
        model.forget_errors(|register| register.is_secure());
    }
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
    unreadable_registers(&model).into_iter().for_each(warn);
    let stated = Stated::of_dump(&model, is_secure || reset);
    Ok((model, stated))
}

/// Gives the model of a Non-secure dump the Secure registers that it would have after reset.
pub fn assume_secure_registers(model: &mut Model, warn: impl Fn(String)) {
    model.reset_hidden_registers();
    model.assume_usual_wiring();
    warn(
        "it was taken without Secure access, so the Secure registers get their reset values, and \
         every requester is taken to use the HN-D and its DVM node"
            .into(),
    );
}

/// The warning for a dump that has `ERROR` for registers on which an answer could rest.
fn unreadable_registers(model: &Model) -> Option<String> {
    let mut registers = model.unreadable_registers();
    let first = registers.next()?;
    let others = match registers.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(format!(
        "{first}{others} could not be read; `show`, `check` and `diff` leave out what rests on \
         that, and a model that runs holds zero there"
    ))
}

/// An external RN-SAM that is in use had power when it was dumped.
fn power_maps_in_use(model: &mut Model) {
    let in_use = |&sam: &Node| model.peek(sam, rnsam_status).is_set(rnsam_status::nstall_req);
    let powered: Vec<_> = model.mesh().all(NodeKind::External).filter(in_use).collect();
    powered.iter().for_each(|sam| model.set_power(sam.id(), true));
}
