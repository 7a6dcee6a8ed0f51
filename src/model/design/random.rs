//! Generated meshes, for property tests.

use super::{Crosspoint, Design, Extra, Port, RegionFormat};
use crate::hw::mesh::{Geometry, PortType};
use crate::hw::regs::Revision;
use crate::hw::rules::MAX_DOMAINS;
use alloc::vec;
use alloc::vec::Vec;
use core::iter::repeat_n;
use fastrand::Rng;

impl Design {
    /// A valid r1 or r3 mesh from 1x1 to 12x12, the same for the same seed on every machine.
    pub fn from_seed(seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        let mut side = || rng.u8(1..=Geometry::MAX_SIDE);
        let geometry = Geometry::new(side(), side()).expect("both sides are in range");
        Self::from_seed_sized(seed, geometry, if rng.bool() { Revision::R1 } else { Revision::R3 })
    }

    /// A valid mesh of this size and revision.
    ///
    /// It has an HN-D and at least one home, RN-F and SN-F. The seed decides the rest: two to four
    /// ports on each crosspoint, CALs, HN-F or HN-S, MPAM, both region formats, I/O nodes,
    /// gateways with or without an RN-I, up to four DVM nodes and DTCs, MPAM pages with MPAM off,
    /// and the [offsets](Design::shuffled) of the nodes.
    #[doc(hidden)]
    pub fn from_seed_sized(seed: u64, geometry: Geometry, revision: Revision) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut design = Self::new(geometry, revision).shuffled(seed);
        let mut format = |percent| match chance(rng, percent) {
            true => RegionFormat::Range,
            false => RegionFormat::Size,
        };
        (design.rn_sam, design.hn_sam) = (format(65), format(50));
        design.mpam = chance(rng, 75);

        let (width, height, most) = (geometry.width(), geometry.height(), rng.u8(2..=4));
        let mut places = Vec::new();
        for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
            // Mesh links and device ports share a crosspoint's six sides.
            let links = [x > 0, y > 0, x + 1 < width, y + 1 < height].map(u8::from);
            let ports = match links.iter().sum() {
                0 => 4,
                links => rng.u8(2..=most.min(6 - links)),
            };
            design.crosspoints.insert((x, y), Crosspoint::new(vec![Port::EMPTY; ports.into()]));
            places.extend((0..usize::from(ports)).map(|port| (rng.u32(..), (x, y), port)));
        }
        places.sort_unstable();

        let devices = devices(rng, revision, places.len() as u32);
        for ((_, xy, number), mut port) in places.into_iter().zip(devices) {
            let ports = &mut design.crosspoints.entry(xy).or_default().ports;
            if ports.len() > 2 {
                port.devices = port.devices.min(2);
            }
            ports[number] = port;
        }
        design.add_extras(rng);
        design
    }

    fn add_extras(&mut self, rng: &mut Rng) {
        self.keeps_mpam_pages = !self.mpam && rng.bool();
        let gateways_have_rnis = chance(rng, 40);
        let has_dn = |port: &&Port| matches!(port.kind, PortType::HN_D | PortType::HN_V);
        let mut dns = self.crosspoints.values().flat_map(|xp| &xp.ports).filter(has_dn).count();
        for port in self.crosspoints.values_mut().flat_map(|xp| &mut xp.ports) {
            if port.kind == PortType::CCG && gateways_have_rnis {
                port.extra = Some(Extra::RnI);
            } else if port.kind == PortType::HN_T && dns < MAX_DOMAINS && rng.bool() {
                (port.extra, dns) = (Some(Extra::Dn), dns + 1);
            }
        }
    }
}

fn chance(rng: &mut Rng, percent: u8) -> bool {
    rng.u8(..100) < percent
}

/// What to put on a mesh of this many ports, most needed first.
fn devices(rng: &mut Rng, revision: Revision, ports: u32) -> Vec<Port> {
    let hns = revision == Revision::R3 && rng.bool();
    let home = Port::cal(if hns { PortType::HN_S } else { PortType::HN_F }, rng.u8(1..=2));
    let rnf = Port::cal(PortType::RN_F, 1 << rng.u8(..3));
    let memory = Port::one(PortType::SN_F);
    let mut devices = vec![Port::one(PortType::HN_D), home.clone(), rnf.clone(), memory.clone()];
    // The port, the most devices to add, and the largest share of all ports in percent.
    let extras = [
        (home, 126, 30),
        (rnf, 252, 30),
        (memory, 39, 8),
        (Port::one(PortType::RN_I), 20, 6),
        (Port::cal(PortType::RN_D, rng.u8(1..=2)), 20, 6),
        (Port::one(PortType::CCG), 32, 8),
        (Port::one(PortType::HN_I), 8, 4),
        (Port::one(PortType::HN_P), 8, 4),
        (Port::one(PortType::SBSX), 4, 3),
        (Port::one(PortType::HN_T), 3, 3),
        (Port::one(PortType::HN_V), 3, 3),
    ];
    for (port, most, share) in extras {
        let most = (most / u32::from(port.devices)).min((ports * share).div_ceil(100));
        devices.extend(repeat_n(port, rng.u32(..=most) as usize));
    }
    devices
}
