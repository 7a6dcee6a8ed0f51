//! Holds each gateway against its far end, and against the other chips.

use super::{Disagreement, Mismatch, Side};
use crate::hw::decode::HomeSam;
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::model::route::{Fate, Outline};
use crate::model::{End, System};
use alloc::vec::Vec;

pub(super) struct Survey<'a> {
    system: &'a System,
    sides: Vec<Side>,
    /// By chip: the different maps that are in use.
    maps: Vec<Vec<Outline>>,
}

impl<'a> Survey<'a> {
    pub fn of(system: &'a System) -> Self {
        let maps = (0..system.chips()).map(|chip| system.chip(chip).outlines()).collect();
        Self { system, sides: Side::all(system), maps }
    }

    pub fn disagreements(&self) -> Vec<Disagreement> {
        let mut all = Vec::new();
        for near in self.sides.iter().filter(|side| side.is_in_use()) {
            let far = self.far_end(near);
            let mismatches = match far {
                None => self.unjoined(near).into_iter().collect(),
                Some(far) if !far.is_in_use() => [Mismatch::FarEndIdle].into(),
                Some(far) => self.joined(near, far),
            };
            for mismatch in mismatches.into_iter().chain(self.shared_ids(near)) {
                let found = Disagreement { near: near.end, far: far.map(|it| it.end), mismatch };
                if !all.contains(&found) {
                    all.push(found);
                }
            }
        }
        all
    }

    fn far_end(&self, near: &Side) -> Option<&Side> {
        let end = self.system.peer(near.end)?;
        self.sides.iter().find(|side| side.end == end)
    }

    /// Whether `gateway` of `chip` is joined to chip `other`.
    fn leads(&self, chip: usize, gateway: NodeId, other: usize) -> bool {
        self.system.peer(End { chip, gateway }).is_some_and(|far| far.chip == other)
    }

    /// Judges a gateway that is joined to none. It may lead to a device, or to a chip that was left
    /// out, so it is wrong only if one of these chips has the addresses that it forwards.
    fn unjoined(&self, near: &Side) -> Option<Mismatch> {
        for region in &near.regions {
            let keeps = |map: &Outline| {
                let mut addresses = map.edges().chain([region.range.base]);
                addresses.any(|it| region.range.contains(it) && map.fate(it).stays())
            };
            let mut others = (0..self.maps.len()).filter(|&chip| chip != near.end.chip);
            // Each chip may have a device of its own at addresses that another uses for itself.
            if let Some(chip) = others.find(|&chip| self.maps[chip].iter().any(keeps))
                && near.is_coherent()
            {
                return Some(Mismatch::NoFarEnd { range: region.range, haid: region.haid, chip });
            }
        }
        near.is_coherent().then_some(Mismatch::FarEndUnknown)
    }

    fn joined(&self, near: &Side, far: &Side) -> Vec<Mismatch> {
        let mut found: Vec<_> = modes(near, far).collect();
        found.extend(near.regions.iter().filter(|region| region.haid != far.haid).map(|region| {
            Mismatch::WrongHomeAgent { range: region.range, haid: region.haid, found: far.haid }
        }));
        let coherent = near.is_coherent() && far.is_coherent();
        if coherent {
            found.extend(unknown_rnf(near, far));
            found.extend(self.snoops_astray(near, far));
        }
        found.extend(no_way_back(near, far).filter(|_| !near.regions.is_empty()));

        // A request that arrives is routed by the far gateway's own map.
        let mut far_chip = self.system.chip(far.end.chip);
        let arrivals = far_chip.sam_of(far.end.gateway).and_then(|sam| far_chip.outline(sam));
        let Some(theirs) = arrivals.as_ref().or(self.maps[far.end.chip].first()) else {
            return found;
        };
        // The far chip's DRAM is checked once for each pair of chips, at their first link that is up.
        let is_alike = |it: &&Side| {
            it.end.chip == near.end.chip
                && it.is_coherent()
                && it.declared_up
                && self.leads(it.end.chip, it.end.gateway, far.end.chip)
        };
        let speaks =
            coherent && self.sides.iter().find(is_alike).is_some_and(|it| it.end == near.end);
        for ours in &self.maps[near.end.chip] {
            let maps = &Maps { ours, theirs };
            found.extend(self.sent_ranges(near.end, far.end, maps));
            if speaks {
                found.extend(self.far_memory(near.end, far.end, maps));
            }
        }
        found
    }

    /// What is wrong with the addresses that leave by `near`.
    fn sent_ranges(&self, near: End, far: End, maps: &Maps) -> Vec<Mismatch> {
        let is_sent = |ours: &Fate| ours.gateways().contains(&near.gateway);
        let returns =
            |theirs: &Fate| theirs.gateways().iter().any(|&it| self.leads(far.chip, it, near.chip));
        let back = maps.first(|ours, theirs| is_sent(ours) && returns(theirs));
        let on = maps.first(|ours, theirs| {
            is_sent(ours) && !theirs.gateways().is_empty() && !returns(theirs)
        });
        // A chip seldom fills its share of the addresses, so only a range that finds nothing is wrong.
        let is_served = maps.first(|ours, theirs| is_sent(ours) && theirs.stays()).is_some();
        let unserved = maps.first(|ours, _| is_sent(ours)).filter(|_| !is_served);
        let found = [
            unserved.map(|range| Mismatch::Unserved { range }),
            back.map(|range| Mismatch::SentBack { range }),
            on.filter(|_| is_served).map(|range| Mismatch::SentOn { range }),
        ];
        found.into_iter().flatten().collect()
    }

    /// The far chip's DRAM that this chip does not send there.
    fn far_memory(&self, near: End, far: End, maps: &Maps) -> Vec<Mismatch> {
        let goes_there =
            |ours: &Fate| ours.gateways().iter().any(|&it| self.leads(near.chip, it, far.chip));
        let both = maps.first(|ours, theirs| [ours, theirs] == [&Fate::Memory; 2]);
        let lost = maps.first(|ours, theirs| {
            *theirs == Fate::Memory && *ours != Fate::Memory && !goes_there(ours)
        });
        let found = [
            both.map(|range| Mismatch::BothKeep { range }),
            lost.map(|range| Mismatch::OutOfReach { range }),
        ];
        found.into_iter().flatten().collect()
    }

    /// The first RN-F of `near` whose snoops leave the far chip towards another. The far chip's
    /// own audit compares its homes, so one stands for all.
    fn snoops_astray(&self, near: &Side, far: &Side) -> Option<Mismatch> {
        let model = self.system.chip(far.end.chip);
        let (sam, home) = (model.mesh().all(NodeKind::RnSam).next()?, model.mesh().homes().next()?);
        if !HomeSam::new(model.revision(), &model.reader(home)).has_known_snoop_table(model.mesh())
        {
            return None;
        }
        let mut rnfs = near.agents.iter().filter(|(node, _)| node.kind() == NodeKind::RnF);
        rnfs.find_map(|(rnf, agent)| {
            let exits = model.snoop_gateways(sam, home, *far.remote_rnfs.get(agent)?);
            let other =
                exits.into_iter().find(|&it| !self.leads(far.end.chip, it, near.end.chip))?;
            Some(Mismatch::SnoopsAstray { requester: rnf.id(), other })
        })
    }

    /// Finds the IDs of `near` that an earlier chip has too. A gateway to a device does not count,
    /// because no other chip sees its IDs.
    fn shared_ids(&self, near: &Side) -> impl Iterator<Item = Mismatch> {
        let counts =
            |side: &Side| side.is_in_use() && (side.is_coherent() || self.far_end(side).is_some());
        let earlier = || {
            let others = self.sides.iter().filter(move |it| it.end.chip < near.end.chip);
            others.filter(move |it| counts(it) && counts(near))
        };
        let home_agent = earlier().find(|it| it.haid == near.haid).map(|it| {
            Mismatch::HomeAgentShared { haid: it.haid, chip: it.end.chip, other: it.end.gateway }
        });
        let agent = earlier().find_map(|other| {
            let mut own = near.agents.iter().map(|&(_, agent)| agent);
            let agent = own.find(|agent| other.agents.iter().any(|(_, theirs)| theirs == agent))?;
            Some(Mismatch::AgentIdShared { agent, chip: other.end.chip })
        });
        home_agent.into_iter().chain(agent)
    }
}

/// Finds the links and modes that are switched on at `near`, but not at `far`.
fn modes(near: &Side, far: &Side) -> impl Iterator<Item = Mismatch> {
    let links = near.links.iter().filter_map(|(&link, &smp)| match far.links.get(&link) {
        None => Some(Mismatch::LinkDisabled { link }),
        Some(false) if smp => Some(Mismatch::SmpDiffers { link }),
        Some(_) => None,
    });
    // A direct link is switched on as the link comes up, so until then it tells nothing.
    let direct = near.direct && !far.direct && !far.links.is_empty();
    links.chain(direct.then_some(Mismatch::DirectDiffers))
}

fn unknown_rnf(near: &Side, far: &Side) -> Option<Mismatch> {
    let mut rnfs = near.agents.iter().filter(|(node, _)| node.kind() == NodeKind::RnF);
    let &(rnf, agent) = rnfs.find(|(_, agent)| !far.remote_rnfs.contains_key(agent))?;
    Some(Mismatch::UnknownRnf { requester: rnf.id(), agent })
}

fn no_way_back(near: &Side, far: &Side) -> Option<Mismatch> {
    let &(node, agent) = near.agents.iter().find(|&&(_, agent)| !far.has_link_to(agent))?;
    Some(Mismatch::NoWayBack { kind: node.kind(), requester: node.id(), agent })
}

/// The maps at the two ends of a link.
struct Maps<'a> {
    ours: &'a Outline,
    theirs: &'a Outline,
}

impl Maps<'_> {
    /// The lowest unbroken range of addresses whose two fates `test` accepts.
    fn first(&self, test: impl Fn(&Fate, &Fate) -> bool) -> Option<AddressRange> {
        let mut edges: Vec<u64> = self.ours.edges().chain(self.theirs.edges()).collect();
        edges.sort_unstable();
        let holds = |&address: &u64| test(self.ours.fate(address), self.theirs.fate(address));
        let (last, mut edges) = (*edges.last()?, edges.into_iter());
        let base = edges.find(holds)?;
        let end = edges.find(|edge| !holds(edge)).unwrap_or(last);
        (end > base).then(|| AddressRange::new(base, end - base))
    }
}
