//! `show --route`: the path of one request.

use anyhow::{Result, bail, ensure};
use cmn700::NodeId;
use cmn700::mesh::NodeKind;
use cmn700::model::files::Stated;
use cmn700::model::{Destination, Model, RouteError};

use super::NOT_KNOWN;
use crate::{Verdict, output};

const STAND_IN: &str =
    "A hash on this path is not public. Silicon may pick another node of the same set.";

/// Prints the path of `address` from the requester `from`, by default the first that has a map.
pub fn show(
    model: &mut Model,
    stated: &Stated,
    address: u64,
    from: Option<NodeId>,
) -> Result<Verdict> {
    use NodeKind::{CcgHa, CcgLa, CcgRa, CxHa, CxRa, HnF, HnS, RnD, RnF, RnI};
    let requester = [RnF, RnD, RnI, CcgRa, CxRa, CxHa]
        .into_iter()
        .flat_map(|kind| model.mesh().all(kind))
        .find(|node| model.sam_of(node.id()).is_some() && from.is_none_or(|id| id == node.id()));
    let requester = match (requester, from) {
        (Some(requester), _) => requester,
        (None, Some(id)) => bail!(RouteError::NoRequester(id)),
        (None, None) => bail!("no requester has its address map in this mesh"),
    };
    let route = model.route(requester.id(), address);
    let is_in_doubt = model.sam_of(requester.id()).is_some_and(|sam| stated.is_partly_read(sam))
        || match route.map(|it| it.destination) {
            Ok(Destination::Io(_)) => false,
            Ok(Destination::Memory { home, memory, .. }) => {
                stated.is_partly_read(home) || stated.is_partly_read(memory)
            }
            Ok(Destination::Gateway { .. }) => stated.any_is_partly_read(&[CcgRa, CcgHa, CcgLa]),
            // A route that fails does not say how far it came.
            Err(_) => stated.any_is_partly_read(&[HnF, HnS, CcgRa, CcgHa, CcgLa]),
        };
    ensure!(!is_in_doubt, "the route of {address:#x} from {requester} is {NOT_KNOWN}");
    let route = match route {
        Ok(route) => route,
        Err(error @ (RouteError::BadAddress(_) | RouteError::UnknownLayout)) => bail!(error),
        Err(error) => {
            let fault = match error {
                RouteError::LinkDown { gateway, link } => model.link_fault(gateway, link),
                _ => None,
            };
            let cause = fault.map_or(String::new(), |fault| format!(": {fault}"));
            output::line(format!("{address:#x} from {requester} does not arrive: {error}{cause}"))?;
            return Ok(Verdict::Failed);
        }
    };
    let onward = match route.destination {
        Destination::Memory { home, subregion: None, memory } => {
            Some(format!("  {home} sends a miss to {memory}"))
        }
        Destination::Memory { home, subregion: Some(slot), memory } => {
            Some(format!("  {home} sends a miss to {memory}, by sub-region {slot}"))
        }
        Destination::Gateway { gateway, link, haid } => {
            Some(format!("  {gateway} sends it over link {link} to home agent {haid}"))
        }
        Destination::Io(_) => None,
    };
    let lines = [
        Some(format!("{address:#x} from {requester}")),
        Some(format!("  {} sends it to {}, by {}", route.sam, route.target(), route.region)),
        onward,
        route.stand_in.then(|| STAND_IN.into()),
    ];
    lines.into_iter().flatten().try_for_each(output::line)?;
    Ok(Verdict::Fine)
}
