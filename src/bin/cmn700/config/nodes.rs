//! The keys `harvested` and `external`, which say what discovery may read.

use anyhow::Result;
use cmn700::model::{Model, Recorder};
use cmn700::{Cmn, NodeId};

use super::values::{Number, each};
use crate::mesh;

pub type Harvested = Number;
pub type External = Number;

/// The driver over `model`, without the `harvested` nodes, and with power in the `external` ones.
pub fn discover(
    mut model: Model,
    harvested: &[Harvested],
    external: &[External],
) -> Result<Cmn<'static, Recorder<Model>>> {
    let ids = |numbers, key| each(numbers, |id: &Number| id.fit(key).map(NodeId));
    let (harvested, external) = (ids(harvested, "harvested")?, ids(external, "external")?);
    if !harvested.is_empty() {
        // The model then lacks them, and its dump names them.
        let mut image = model.image();
        image.harvested.extend(harvested);
        model = Model::new(&image)?;
    }
    let harvested = &model.harvested();
    external.iter().for_each(|&id| model.set_power(id, true));
    let mut cmn = mesh::driver(Recorder::new(model), harvested)?;
    external.iter().try_for_each(|&id| cmn.external_powered_up(id))?;
    Ok(cmn)
}
