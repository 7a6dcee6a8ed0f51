//! The options that make the modelled hardware slow or broken.

use anyhow::{Context, Result};
use cmn700::model::{Faults, Handshake, Model};

use crate::chip_node::ChipNode;
use crate::input;

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "faults")]
#[command(next_help_heading = "Slow and broken hardware")]
pub struct Args {
    /// Answer each handshake only on the Nth access to the mesh after its request
    #[arg(long, value_name = "N", value_parser = input::number::<u32>)]
    delay: Option<u32>,
    #[arg(long, value_name = "ID:HANDSHAKE", value_parser = jam, help = format!(
        "The node with this ID never completes the handshake: {}. May be repeated", names()
    ))]
    jam: Vec<(ChipNode, Handshake)>,
    /// The gateway with this node ID has a dead link. May be repeated. On several chips, an ID
    /// here and in --jam starts with its chip, as in 1/0x8
    #[arg(long, value_name = "ID", value_parser = ChipNode::parse)]
    cut: Vec<ChipNode>,
}

impl Args {
    /// The faults of each of `chips`. An error names a fault that its node cannot have.
    pub fn for_chips(&self, chips: &[&Model]) -> Result<Vec<Faults>> {
        let sound = Faults { delay: self.delay.unwrap_or(0), ..Faults::default() };
        let mut faults = vec![sound; chips.len()];
        for &(device, handshake) in &self.jam {
            faults[device.chip("--jam", chips.len())?].jammed.push((device.id, handshake));
        }
        for device in &self.cut {
            faults[device.chip("--cut", chips.len())?].cut.push(device.id);
        }
        for (number, (&model, Faults { jammed, cut, .. })) in chips.iter().zip(&faults).enumerate()
        {
            let jams = Faults { jammed: jammed.clone(), ..Faults::default() };
            let cuts = Faults { cut: cut.clone(), ..Faults::default() };
            for (option, part) in [("--jam", jams), ("--cut", cuts)] {
                model.check_faults(&part).with_context(|| match chips.len() {
                    1 => option.into(),
                    _ => format!("{option} on chip {number}"),
                })?;
            }
        }
        Ok(faults)
    }
}

fn jam(text: &str) -> Result<(ChipNode, Handshake)> {
    // `link-up`, `link_up` and `LinkUp`, which is its name in Rust, are all the same.
    let letters = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
    let (node, name) = text.split_once(':').unwrap_or((text, ""));
    let known = Handshake::NAMED.into_iter().find(|(known, _)| letters(known) == letters(name));
    let (_, handshake) =
        known.with_context(|| format!("after the ID and a colon, name one of {}", names()))?;
    Ok((ChipNode::parse(node)?, handshake))
}

fn names() -> String {
    Handshake::NAMED.map(|(name, _)| name).join(", ")
}
