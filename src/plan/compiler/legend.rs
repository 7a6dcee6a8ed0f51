//! The legend, which tells the host what chip a variant is for. `show` names the nodes from it, and
//! `apply` prepares the model from it. The executor never reads it.

use crate::model::Model;
use crate::{NodeId, Revision};

// A legend is stored as pairs of a tag and a value. A tag is one of these, or else a type of node.
const REVISION: u16 = 0x8000;
const HARVESTED: u16 = 0x8001;
const EXTERNAL: u16 = 0x8002;
/// This tag and the next three each stand for 16 bits of `displacement`.
const DISPLACEMENT: u16 = 0x8010;

pub struct Legend {
    pub revision: Revision,
    pub harvested: Vec<NodeId>,
    /// The external RN-SAMs that have power.
    pub external: Vec<NodeId>,
    /// How far from the mesh's base the requesters see its window.
    pub displacement: u64,
    /// Each type of node that has a step, with the place of the first such node.
    pub types: Vec<(u16, u16)>,
}

impl Legend {
    /// Two lists of pairs: what all chips of the design have in common, and what is this chip's own.
    pub fn entries(&self) -> [Vec<u16>; 2] {
        let ids = |tag, ids: &[NodeId]| Vec::from_iter(ids.iter().map(|id| (tag, id.0)));
        let quarters = (0..4).map(|n| (DISPLACEMENT + n, (self.displacement >> (16 * n)) as u16));
        let common = [vec![(REVISION, self.revision as u16)], self.types.clone()];
        let own = [
            ids(HARVESTED, &self.harvested),
            ids(EXTERNAL, &self.external),
            quarters.filter(|&(_, bits)| bits != 0).collect(),
        ];
        [common.concat(), own.concat()]
            .map(|pairs| pairs.into_iter().flat_map(<[u16; 2]>::from).collect())
    }

    /// Reads both lists, end to end. It is `None` if they name no known revision.
    pub fn from_entries(entries: &[u16]) -> Option<Self> {
        let pairs = || entries.as_chunks().0.iter().map(|&[tag, value]| (tag, value));
        let values =
            |wanted| pairs().filter(move |&(tag, _)| tag == wanted).map(|(_, value)| value);
        let quarter = |n| u64::from(values(DISPLACEMENT + n).next().unwrap_or(0)) << (16 * n);
        Some(Self {
            revision: Revision::from_number(values(REVISION).next()? as u8)?,
            harvested: values(HARVESTED).map(NodeId).collect(),
            external: values(EXTERNAL).map(NodeId).collect(),
            displacement: (0..4).map(quarter).sum(),
            types: pairs().filter(|&(tag, _)| tag < REVISION).collect(),
        })
    }

    /// Makes `mesh` into the variant's chip: at its address, without its harvested nodes, and with
    /// power in its external ones. A mesh that lacks those nodes is left for the executor to refuse.
    pub fn prepare(&self, mut mesh: Model) -> Model {
        if self.displacement != 0 {
            mesh.set_system_address(mesh.base().wrapping_add(self.displacement));
        }
        if !self.harvested.is_empty() {
            mesh = mesh.without(&self.harvested).unwrap_or(mesh);
        }
        self.external.iter().for_each(|&id| mesh.set_power(id, true));
        mesh
    }
}
