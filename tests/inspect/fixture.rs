//! Meshes that are brought up correctly, and the planting of faults in them by raw offset.

use crate::support::*;
use cmn700::audit::{Finding, Problem};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind;
use cmn700::model::{Image, Model};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Subregion, Target};
use cmn700::{AddressRange, Cmn, Config, NodeId, Revision};
use std::fmt::Display;

const CHIP: u64 = 1 << 46;

pub fn configured(model: Model, config: &impl Config) -> Model {
    let mut cmn = discover(model);
    cmn.apply(config).unwrap();
    cmn.into_bus()
}

/// The 3x3 mesh. Its homes are 0x28, 0x29, 0x48, ..., and its first RN-SAM is 0x4.
pub fn one_chip(revision: Revision) -> Model {
    let map = AddressMap {
        dram: Some(&[Dram::new(0, CHIP)]),
        io: Some(&[
            Io::new(0x800_0000, 0x800_0000, NodeId(0)),
            Io::new(0x1_4000_0000, 1 << 30, NodeId(0x44)),
        ]),
        memory: Some(Memory::Spread(&[Target::new(0x20), Target::new(0x40)])),
        subregions: Some(&[Subregion {
            range: AddressRange::new(0, 0x800_0000),
            target: Target::new(0x42),
        }]),
        ..AddressMap::KEEP
    };
    configured(model_in("rdn2-cfg1", revision), &map)
}

/// The first of three chips, with gateways 0x8, 0x10 and 0x18. Each chip has four RN-Fs and 14 agent IDs.
pub fn three_chips(revision: Revision) -> Model {
    linked(revision, 3, &[gateway(0, 1), gateway(1, 2)])
}

/// The first of two chips, with two gateways that share the traffic.
pub fn aggregated(revision: Revision) -> Model {
    linked(revision, 2, &[0, 1].map(|number| Gateway { aggregated: true, ..gateway(number, 1) }))
}

pub fn gateway(logical_id: u16, chip: u8) -> Gateway {
    let range = AddressRange::new(u64::from(chip) * CHIP, CHIP);
    Gateway {
        haid: 1 + logical_id,
        remote_haid: 11 + logical_id,
        ..Gateway::new(logical_id, chip, range)
    }
}

/// The mesh of those chips, with room for CXL memory in its homes.
pub fn built_for_cxl(revision: Revision) -> Model {
    let mut design = design("rdn2-cfg2").in_revision(revision);
    design.parameters.cxl_regions = Some(2);
    design.model().unwrap()
}

/// The map of a chip that has gateways.
pub const MAP: AddressMap = AddressMap {
    dram: Some(&[Dram::new(0, CHIP)]),
    io: Some(&[Io::new(0x1_4000_0000, 1 << 30, NodeId(0x100))]),
    memory: Some(Memory::Spread(&[Target::new(0x6c)])),
    ..AddressMap::KEEP
};

fn linked(revision: Revision, chips: u8, gateways: &[Gateway]) -> Model {
    let links = Links { chips, gateways, ..Links::NONE };
    configured(model_in("rdn2-cfg2", revision), &(MAP, links))
}

pub fn findings(model: Model) -> Vec<Finding> {
    let unread = model.unread();
    let (mut cmn, mut findings) =
        (Cmn::discover_with(model, storage(), &unread).unwrap(), Vec::new());
    let worst = cmn.audit(&mut |finding| findings.push(finding));
    assert_eq!(worst, findings.iter().map(|it| it.problem.severity()).max());
    findings
}

/// Returns the first line of a finding, and checks that the rest is just this `effect` and `fix`.
/// The tests in `wording.rs` compare those.
pub fn headline(finding: &impl Display, effect: &str, fix: &str) -> String {
    let text = finding.to_string();
    let (first, rest) = text.split_once('\n').unwrap();
    assert_eq!(rest, format!("  effect: {effect}\n  fix: {fix}"));
    first.into()
}

pub fn headlines(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|it| headline(it, it.problem.effect(), it.problem.fix())).collect()
}

/// A copy of a mesh's registers, to spoil.
pub struct Spoilt<'a> {
    model: &'a Model,
    image: Image,
}

pub fn spoil(model: &Model) -> Spoilt<'_> {
    Spoilt { model, image: model.image() }
}

impl Spoilt<'_> {
    /// Gives the bits in `mask` of one node's register this value.
    pub fn bits(mut self, (kind, id): (NodeKind, u16), offset: u32, mask: u64, value: u64) -> Self {
        let at = at(node(self.model, kind, id), offset);
        self.image.set(at, self.image.get(at) & !mask | value);
        self
    }

    pub fn set(self, node: (NodeKind, u16), offset: u32, value: u64) -> Self {
        self.bits(node, offset, u64::MAX, value)
    }

    pub fn in_all(self, kind: NodeKind, offset: u32, value: u64) -> Self {
        self.model
            .mesh()
            .all(kind)
            .fold(self, |it, node| it.set((kind, node.id().0), offset, value))
    }

    /// Fuses these homes off.
    pub fn without(mut self, ids: &[u16]) -> Self {
        let ids: Vec<_> = ids.iter().copied().map(NodeId).collect();
        self.image = Model::new(&self.image).unwrap().without(&ids).unwrap().image();
        self
    }

    pub fn all_findings(self) -> Vec<Finding> {
        findings(Model::new(&self.image).unwrap())
    }

    /// What the audit finds, apart from a lack of bring-up.
    pub fn findings(self) -> Vec<String> {
        let mut found = self.all_findings();
        found.retain(|finding| finding.problem != Problem::NotBroughtUp);
        headlines(&found)
    }

    #[track_caller]
    pub fn finds(self, expected: &[&str]) {
        assert_eq!(self.findings(), expected);
    }

    /// Checks that there are `count` findings, which differ from `first` only in their node.
    #[track_caller]
    pub fn finds_in(self, count: usize, first: &str) {
        let found = self.findings();
        let rest = |line: &str| line.splitn(4, ' ').last().map(str::to_owned);
        assert!(found.iter().all(|line| rest(line) == rest(first)), "{found:#?}");
        assert_eq!((found.len(), found[0].as_str()), (count, first));
    }
}
