//! The whole driver over meshes with flipped bits: no call panics, strays or goes on for ever.

use std::collections::BTreeMap;

use cmn700::mesh::{DiscoveryError, Geometry};
use cmn700::model::{Design, Model};
use cmn700::{Cmn, Node, Revision, Timeout};

use crate::campaign::campaign;
use crate::faulty::{Faulty, WeakSpots};
use crate::firmware::{Firmware, designs};
use crate::tour::tour;

/// A sound mesh, and the firmware for it.
struct Subject {
    model: Model,
    firmware: Firmware,
    weak_spots: WeakSpots,
}

/// Discovers the mesh as a board would that knows the offsets of its unread nodes, or their IDs alone.
fn discover<'n>(
    bus: Faulty,
    storage: &'n mut [Node],
    by_offsets: bool,
) -> Result<Cmn<'n, Faulty>, DiscoveryError> {
    let (unread, harvested) = (bus.model.unread(), bus.model.harvested());
    let mut cmn = match by_offsets {
        true => Cmn::discover_with(bus, storage, &unread),
        false if harvested.is_empty() => Cmn::discover(bus, storage),
        false => Cmn::discover_harvested(bus, storage, &harvested),
    }?;
    cmn.set_timeout(Timeout::polls(4));
    Ok(cmn)
}

impl Subject {
    /// `works` notes of each call whether it has succeeded on some sound mesh.
    fn new(design: &Design, configured: bool, works: &mut BTreeMap<&str, bool>) -> Self {
        let (mut model, storage) = (design.model().unwrap(), &mut [Node::EMPTY; 256]);
        let firmware = Firmware::new(design, &mut model);
        model.set_delay(1);
        let mut cmn = discover(Faulty::new(model.clone(), vec![]), storage, true).unwrap();
        assert_eq!(cmn.apply(&firmware.sections()), Ok(()), "{design:?}");
        let model = if configured { cmn.into_bus().model } else { model };

        let mut cmn = discover(Faulty::new(model.clone(), vec![]), storage, true).unwrap();
        let accesses = cmn.bus().accesses.clone();
        tour(&mut cmn, &firmware, &mut |call, succeeded| {
            accesses.set(0);
            *works.entry(call).or_default() |= succeeded;
        });
        Self { model, firmware, weak_spots: cmn.bus().weak_spots() }
    }
}

#[test]
fn every_call_returns_and_stays_in_the_window() {
    let generated = Revision::ALL.into_iter().flat_map(|revision| {
        [1, 2, 3].map(|seed| Design::from_seed_sized(seed, Geometry::new(2, 2).unwrap(), revision))
    });
    let works = &mut BTreeMap::new();
    let subjects: Vec<_> = (designs().into_iter().chain(generated))
        .flat_map(|design| [false, true].map(|configured| Subject::new(&design, configured, works)))
        .collect();
    works.retain(|_, works| !*works);
    assert!(works.is_empty(), "these are refused on every sound mesh: {:#?}", works.keys());

    let mut longest = (0, "");
    campaign(200, |rng| {
        let subject = rng.choice(&subjects).unwrap();
        let bus = Faulty::new(subject.model.clone(), subject.weak_spots.flips(rng));
        let (accesses, storage) = (bus.accesses.clone(), &mut [Node::EMPTY; 256]);
        let Ok(mut cmn) = discover(bus, storage, rng.bool()) else { return false };
        accesses.set(0);
        tour(&mut cmn, &subject.firmware, &mut |call, _| {
            longest = longest.max((accesses.take(), call))
        });
        true
    });
    println!("the longest call: {longest:?}");
}
