//! Running a finished plan on the model, beside the driver.

use std::collections::BTreeSet;

use super::error::CompileError;
use super::recipe::{Recipe, Sections};
use crate::hw::mesh::{Mesh, Node};
use crate::model::{Image, Model, Severity};
use crate::plan::{Cause, Plan};
use crate::{Cmn, Error};

/// A mesh, and the registers that the driver leaves in it. A plan must leave the same.
pub struct Trial {
    before: Model,
    dram_size: Option<u64>,
    after: Image,
}

impl Trial {
    /// Has the driver apply `sections`, whose DRAM range has `dram_size` if that is a parameter.
    pub fn new(
        recipe: &Recipe,
        sections: &Sections,
        dram_size: Option<u64>,
    ) -> Result<Self, Error> {
        // The caller's model may have jammed handshakes or far ends, so only its registers are taken.
        let mut before = Model::new(&recipe.mesh.image()).expect("a model's own registers");
        recipe.external.iter().for_each(|&id| before.set_power(id, true));
        let mut storage = vec![Node::EMPTY; Mesh::MAX_NODES];
        let mut cmn = Cmn::discover_with(before.clone(), &mut storage, &before.unread())?;
        recipe.external.iter().try_for_each(|&id| cmn.external_powered_up(id))?;
        cmn.apply(sections)?;
        Ok(Self { before, dram_size, after: cmn.bus().image() })
    }

    /// Runs `plan` once, runs it again as after a warm restart, and verifies it.
    pub fn run(&self, plan: Plan) -> Result<(), CompileError> {
        let plan = self.dram_size.map_or(plan, |size| plan.with_dram_size(size));
        let (model, storage) = (&mut self.before.clone(), &mut vec![0; plan.nodes()]);
        let diverges = |what: &dyn ToString| CompileError::Diverges(what.to_string());
        plan.run(model, storage).map_err(|error| match error.cause {
            Cause::WouldRemap | Cause::HalfProgrammed => CompileError::NotForThisMesh(error),
            _ => diverges(&error),
        })?;
        self.compare(model).map_err(|what| diverges(&what))?;
        plan.run(model, storage)
            .and_then(|()| plan.verify(model, storage))
            .map_err(|it| diverges(&it))?;
        self.compare(model).map_err(|what| diverges(&what))
    }

    /// Fails if `model` reports a violation, or has a register that differs from the driver's.
    fn compare(&self, model: &Model) -> Result<(), String> {
        let mut findings = model.report().findings().iter();
        if let Some(violation) = findings.find(|it| it.severity() == Severity::Violation) {
            return Err(violation.to_string());
        }
        let image = model.image();
        if image == self.after {
            return Ok(());
        }
        let offsets = BTreeSet::from_iter(image.values().chain(self.after.values()).map(|it| it.0));
        Err(match offsets.into_iter().find(|&it| image.get(it) != self.after.get(it)) {
            Some(at) => format!(
                "{} holds {:#x}, not {:#x}",
                model.describe(at),
                image.get(at),
                self.after.get(at)
            ),
            None => "an MPAM partition differs".into(),
        })
    }
}
