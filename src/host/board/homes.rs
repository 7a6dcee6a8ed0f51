//! A choice of homes: `"all"`, a list of node IDs, or `{ from = [x, y], to = [x, y] }`.

use crate::{Homes, NodeId};
use anyhow::Result;
use serde::Deserialize;

use super::values::{Number, Numbers, Shaped, each};

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Choice(Option<Shaped<Word, Vec<Number>, Rectangle>>);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Word {
    All,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rectangle {
    from: Numbers<2>,
    to: Numbers<2>,
}

impl Rectangle {
    pub fn corners(&self, key: &str) -> Result<[(u8, u8); 2]> {
        Ok([self.from.fit(key)?.into(), self.to.fit(key)?.into()])
    }
}

impl Choice {
    pub fn homes(&self, key: &str) -> Result<Homes<'static>> {
        Ok(match &self.0 {
            None | Some(Shaped::Word(Word::All)) => Homes::All,
            Some(Shaped::List(ids)) => Homes::List(each(ids, |id| id.fit(key).map(NodeId))?),
            Some(Shaped::Table(rectangle)) => {
                let [from, to] = rectangle.corners(key)?;
                Homes::Rectangle { from, to }
            }
        })
    }
}
