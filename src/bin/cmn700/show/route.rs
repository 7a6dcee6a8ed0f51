//! `show --route`: the path of one request.

use anyhow::{Context, Result, bail};
use cmn700::NodeId;
use cmn700::mesh::NodeKind;
use cmn700::model::{Destination, Model, RouteError};

use crate::Verdict;

/// A number in decimal or, after `0x`, in hex. Underscores may group the digits.
pub fn number<T: TryFrom<u64>>(text: &str) -> Result<T> {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let number = match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    let number = number.context("expected a number of at most 64 bits, such as 0x80 or 128")?;
    T::try_from(number).ok().context("the number is too large")
}

/// Prints the path of `address` from the requester `from`, by default the first that has a map.
pub fn show(model: &mut Model, address: u64, from: Option<NodeId>) -> Result<Verdict> {
    use NodeKind::{CcgRa, RnD, RnF, RnI};
    let requester = [RnF, RnD, RnI, CcgRa]
        .into_iter()
        .flat_map(|kind| model.mesh().all(kind))
        .find(|node| model.sam_of(node.id()).is_some() && from.is_none_or(|id| id == node.id()));
    let requester = match (requester, from) {
        (Some(requester), _) => requester,
        (None, Some(id)) => bail!(RouteError::NoRequester(id)),
        (None, None) => bail!("no requester has its address map in this mesh"),
    };
    let route = match model.route(requester.id(), address) {
        Ok(route) => route,
        Err(error @ (RouteError::BadAddress(_) | RouteError::UnknownLayout)) => bail!(error),
        Err(error) => {
            println!("{address:#x} from {requester} does not arrive: {error}");
            return Ok(Verdict::Failed);
        }
    };
    println!("{address:#x} from {requester}");
    println!("  {} sends it to {}, by {}", route.sam, route.target(), route.region);
    match route.destination {
        Destination::Memory { home, subregion: None, memory } => {
            println!("  {home} sends a miss to {memory}");
        }
        Destination::Memory { home, subregion: Some(slot), memory } => {
            println!("  {home} sends a miss to {memory}, by sub-region {slot}");
        }
        Destination::Gateway { gateway, link, haid } => {
            println!("  {gateway} sends it over link {link} to home agent {haid}");
        }
        Destination::Io(_) => {}
    }
    if route.stand_in {
        println!(
            "A hash on this path is not public. Silicon may pick another node of the same set."
        );
    }
    Ok(Verdict::Fine)
}
