//! The key `harvested`, which says what discovery must not read.

use std::collections::BTreeSet;
use std::fmt;

use crate::host::fields;
use crate::model::Model;
use crate::{NodeId, Unread};
use anyhow::{Result, ensure};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer};

use super::values::{Number, each, list};

/// A node that is fused off: its ID alone, or a table that states its offsets too.
pub struct Harvested {
    id: Number,
    offsets: Option<Vec<Number>>,
}

/// `model` without the `harvested` nodes, if the offsets that the file states are those that it
/// has. Its dump then names them.
pub fn without(model: Model, harvested: &[Harvested]) -> Result<Model> {
    let ids = each(harvested, |node| node.id.fit("harvested").map(NodeId))?;
    if ids.is_empty() {
        return Ok(model);
    }
    let part = model.without(ids)?;
    let (mesh, unread) = (part.mesh(), part.unread());
    let offsets_of = |is_owner: &dyn Fn(NodeId) -> bool| -> BTreeSet<u32> {
        let owners = unread.iter().filter(|it| it.is_harvested() && is_owner(it.id()));
        owners.flat_map(Unread::offsets).copied().collect()
    };
    for (&id, node) in ids.iter().zip(harvested) {
        let Some(stated) = &node.offsets else { continue };
        let stated = BTreeSet::from_iter(list::<u32>(stated, "harvested.offsets")?.to_vec());
        let own = offsets_of(&|other| other == id);
        // A mesh that lacked the node already knows its offsets only as those of its crosspoint.
        let possible = match model.mesh().as_harvested(id) {
            Some(_) => own.clone(),
            None => offsets_of(&|other| mesh.crosspoint(other) == mesh.crosspoint(id)),
        };
        // An RN-SAM that a working RN-F still uses need not be stated.
        let in_use = mesh.nodes().iter().any(|it| it.offset().is_some_and(|at| own.contains(&at)));
        ensure!(
            stated.is_subset(&possible) && (stated.len() == own.len() || in_use),
            "harvested: in this mesh the offsets of {id} are {}, not {}",
            fields::offsets(&own),
            fields::offsets(&stated)
        );
    }
    Ok(part)
}

impl<'de> Deserialize<'de> for Harvested {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Harvested;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node ID, or a table with `id` and `offsets`")
    }

    fn visit_i64<E: de::Error>(self, id: i64) -> Result<Harvested, E> {
        Ok(Harvested { id: Number::deserialize(id.into_deserializer())?, offsets: None })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Harvested, A::Error> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            id: Number,
            offsets: Option<Vec<Number>>,
        }
        let Table { id, offsets } = Table::deserialize(MapAccessDeserializer::new(table))?;
        Ok(Harvested { id, offsets })
    }
}
