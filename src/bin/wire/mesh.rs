//! A mesh as words, from which the monitor or the plugin builds the same model as the command's.

use alloc::vec;
use alloc::vec::Vec;

use cmn700::NodeId;
use cmn700::model::{Faults, Image, Model};

/// In a key, above the offset and the selector: the value is that of an unselected MPAM bank.
const BANKED: u64 = 1 << 48;
/// A key whose value is the ID of a harvested node.
const HARVESTED: u64 = 1 << 49;
/// A key whose value is where requesters see the root node.
const SYSTEM_ADDRESS: u64 = 1 << 50;

/// The base, the number of words of `faults`, those words, and then pairs of a key and a value.
pub fn pack(image: &Image, faults: &Faults) -> Vec<u64> {
    let plain = image.values().map(|(offset, value)| [offset.into(), value]);
    let banked = image.banked().map(|(offset, selector, value)| {
        [BANKED | u64::from(selector) << 32 | u64::from(offset), value]
    });
    let harvested = image.harvested.iter().map(|id| [HARVESTED, id.0.into()]);
    let moved = image.system_address.map(|address| [SYSTEM_ADDRESS, address]);
    let faults = faults.to_words();
    let mut words = vec![image.base(), faults.len() as u64];
    words.extend(faults);
    words.extend(plain.chain(banked).chain(harvested).chain(moved).flatten());
    words
}

/// Panics unless [`pack`] made `words` from a model and faults that suit it.
pub fn unpack(words: &[u64]) -> Model {
    let (faults, registers) = words[2..].split_at(words[1] as usize);
    let (registers, _) = registers.as_chunks();
    let (plain, others) = registers.split_at(registers.partition_point(|[key, _]| *key < BANKED));
    let mut image =
        Image::from_values(words[0], plain.iter().map(|&[key, value]| (key as u32, value)));
    for &[key, value] in others {
        match key {
            HARVESTED => image.harvested.push(NodeId(value as u16)),
            SYSTEM_ADDRESS => image.system_address = Some(value),
            _ => image.set_banked(key as u32, (key >> 32) as u16, value),
        }
    }
    let mut model = Model::new(&image).expect("the command has built the same model");
    model.inject(&Faults::from_words(faults)).expect("the command has checked the faults");
    model
}
