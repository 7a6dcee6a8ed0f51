//! The rules that firmware broke.

use super::RouteError;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::Instance;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The register is plain storage here, so the model cannot judge the access.
    NotModelled,
    /// The rule rests on an assumption, or what it costs to break it is not known.
    Warning,
    /// The rule is in Arm's definitions or in the architecture.
    Violation,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotModelled => "not modelled",
            Self::Warning => "warning",
            Self::Violation => "violation",
        })
    }
}

/// What was wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant is")]
pub enum Rule {
    #[error("the register is read-only")]
    ReadOnly,
    #[error("bits {0:#x} are reserved")]
    Reserved(u64),
    #[error("illegal value: {0}")]
    IllegalValue(&'static str),
    #[error("out of order: {0}")]
    OutOfOrder(&'static str),
    #[error("no wait for the answer: {0}")]
    Unread(&'static str),
    #[error("ahead of the far end: {0}")]
    AheadOfFarEnd(&'static str),
    #[error("{0} (assumed)")]
    Assumed(&'static str),
    #[error(transparent)]
    Stale(super::dvm::Stale),
    #[error("{0} (assumed)")]
    Domains(crate::driver::tuning::dvm::DomainFault),
    #[error("Non-secure access denied; it reads 0 and writes nothing")]
    Denied,
    #[error("a misaligned or {0}-byte access; only aligned 4- and 8-byte ones are allowed")]
    Misaligned(u8),
    #[error("a hole: no node is at this address, or it is harvested")]
    Hole,
    #[error("the node is unpowered, so the access would hang")]
    Unpowered,
    #[error("the address map changed while requests were flowing; stall it first")]
    NotStalled,
    #[error("it sends {address:#x} to another home than RN-SAM {other} does (assumed)")]
    MapsDisagree { other: NodeId, address: u64 },
    #[error("this map is built for sizes, so it ignores the end address; write the region's size")]
    EndIgnored,
    #[error("the map in use is faulty: {0}")]
    BadMap(RouteError),
    #[error("the map is in use too early or too late: {0} (assumed)")]
    NotReady(RouteError),
    #[error("a request went nowhere: {0}")]
    Undeliverable(RouteError),
    #[error(transparent)]
    Traffic(super::traffic::Hazard),
    #[error("kept as plain storage")]
    NotModelled,
}

impl Rule {
    /// How much breaking it matters.
    pub const fn severity(self) -> Severity {
        match self {
            Self::NotModelled => Severity::NotModelled,
            Self::Traffic(hazard) => hazard.severity(),
            Self::Assumed(_) | Self::Domains(_) => Severity::Warning,
            // Arm's own firmware breaks these, and what that costs is not known.
            Self::AheadOfFarEnd(_) => Severity::Warning,
            Self::MapsDisagree { .. } | Self::NotReady(_) => Severity::Warning,
            _ => Severity::Violation,
        }
    }
}

/// An address in the window, with whatever is known to be there.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The offset from the root.
    pub offset: u32,
    /// The node, unless the address is a hole.
    pub node: Option<Node>,
    /// The register, if the crate defines it.
    pub register: Option<Instance>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.node, self.register) {
            (Some(node), Some(register)) => write!(f, "{node} {register}"),
            (Some(node), None) => write!(f, "{node} register {:#x}", self.offset % Node::SPAN),
            (None, _) => write!(f, "offset {:#x}", self.offset),
        }
    }
}

/// One broken rule, at the first access that broke it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What was wrong.
    pub rule: Rule,
    /// Where.
    pub site: Site,
    /// The value, if the access was a write.
    pub written: Option<u64>,
    /// The guest's program counter, where there is a guest.
    pub pc: Option<u64>,
    /// How often it happened.
    pub count: u64,
}

impl Finding {
    /// How much it matters.
    pub const fn severity(&self) -> Severity {
        self.rule.severity()
    }
}

/// Everything but the program counter, which only the caller can turn into a name.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity(), self.site)?;
        if let Some(value) = self.written {
            write!(f, " <- {value:#x}")?;
        }
        write!(f, ": {}", self.rule)
    }
}

/// The findings of a run, in order. Repeats are counted, not listed.
#[derive(Clone, Debug, Default)]
pub struct Report {
    findings: Vec<Finding>,
    listed: BTreeMap<(Rule, u32, Option<u64>), usize>,
    /// By severity: the findings that are listed, and every occurrence.
    distinct: [usize; 3],
    totals: [u64; 3],
}

impl Report {
    /// The most distinct findings of each severity that are listed. Later ones are only counted.
    #[doc(hidden)]
    pub const MAX_LISTED: usize = 1000;

    /// The findings, oldest first. The list only grows.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How often something of this severity happened.
    pub fn count(&self, severity: Severity) -> u64 {
        self.totals[severity as usize]
    }

    /// Whether there is neither a violation nor a warning.
    pub fn is_clean(&self) -> bool {
        self.count(Severity::Violation) + self.count(Severity::Warning) == 0
    }

    /// Lists `finding`, or counts it if it is a repeat.
    #[doc(hidden)]
    pub fn add(&mut self, finding: Finding) {
        let severity = finding.severity() as usize;
        self.totals[severity] += 1;
        let key = match (finding.rule, finding.site.node) {
            // Once for each register of a kind of node, whoever touches it.
            (Rule::NotModelled, Some(node)) => (
                finding.rule,
                node.kind() as u32 * Node::SPAN + finding.site.offset % Node::SPAN / 8 * 8,
                None,
            ),
            _ => (finding.rule, finding.site.offset, finding.pc),
        };
        if let Some(&index) = self.listed.get(&key) {
            self.findings[index].count += 1;
        } else if self.distinct[severity] < Self::MAX_LISTED {
            self.distinct[severity] += 1;
            self.listed.insert(key, self.findings.len());
            self.findings.push(finding);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| match finding.count {
            1 => writeln!(f, "{finding}"),
            count => writeln!(f, "{finding} ({count} times)"),
        })
    }
}
