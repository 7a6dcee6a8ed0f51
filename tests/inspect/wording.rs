//! The whole text of every kind of finding. The other tests compare a finding's first line, and
//! [`headline`](crate::fixture::headline) holds the rest to the advice that is compared here.

use crate::transcript::expect;
use cmn700::audit::{Problem, Severity};
use cmn700::decode::LinkFault;
use cmn700::dvm::DomainFault;
use cmn700::mesh::NodeKind;
use cmn700::model::Mismatch;
use cmn700::mpam::ErrorCode;
use cmn700::ras::{Fault, Gravity, Space};
use cmn700::{AddressRange, NodeId, RangeProblem, Setting};
use regex_lite::Regex;
use std::fmt::{Debug, Display};

const RANGE: AddressRange = AddressRange::new(0x8000_0000, 0x4000_0000);

/// Returns the name of the finding's kind, and then all that a user reads of it.
fn describe(it: impl Debug + Display, severity: Severity, effect: &str, fix: &str) -> String {
    let kind = format!("{it:?}").split(' ').next().unwrap().to_owned();
    format!("{kind}\n{severity}: {it}\n  effect: {effect}\n  fix: {fix}\n")
}

/// Checks that `texts` has one text for each kind that `source` defines, in the same order. A
/// `match` could not notice a new kind, because the enums are not exhaustive outside the crate.
#[track_caller]
fn covers(source: &str, texts: &[String]) {
    let definition = Regex::new(r"(?m)^    (?:Error|Warning) (\w+)").unwrap();
    let defined = Vec::from_iter(definition.captures_iter(source).map(|it| it[1].to_owned()));
    assert_eq!(Vec::from_iter(texts.iter().filter_map(|text| text.lines().next())), defined);
}

#[test]
fn every_problem() {
    use Problem::*;
    let (range, second) = (RANGE, AddressRange::new(0xa000_0000, 0x2000_0000));
    let [other, target, home, requester] = [0x10, 0x24, 0x28, 0x4c].map(NodeId);
    let (link, group, haid, agent, logical_id, partid) = (0, 1, 11, 28, 9, 3);
    let error = |gravity| Fault {
        space: Space::NonSecure,
        gravity,
        cause: None,
        address: Some(0x900_0040),
        requester: None,
    };
    let problems = [
        Hidden,
        UnknownHomeLayout,
        External,
        NotBroughtUp,
        Stalled,
        MapUnused,
        MapsDisagree { range, other },
        ExitsDiffer { range, other },
        DefaultsDiffer { other },
        Overlap { range, other: second },
        Backwards { base: range.base },
        Unfit { range: AddressRange::new(0x9000_0000, 1 << 30), problem: RangeProblem::Misaligned },
        TooHigh { range: AddressRange::new(0, 1 << 46), bits: 44 },
        EndIgnored { range, end: range.end() },
        LowOnes { range },
        Covered { range, other: second },
        Trusted,
        WrongTarget { range, target, wanted: "an HN-I or HN-P" },
        WrongDefault { target, wanted: "an HN-I or HN-P" },
        NoPortGroup { range, group },
        UnsoundHash { range, entries: 3 },
        ClusterBits { range },
        PrefetchLost { home, target },
        PrefetchAstray { home },
        PrefetchUnbuilt { group },
        WindowHashed { range },
        WindowElsewhere { range, root: NodeId(0x44) },
        WindowRemote { range },
        UnusedSubregion { range },
        StripesDiffer { range, other: home },
        Unserved { range },
        ConstantTopBit { bit: 31 },
        IllFormedStripe,
        UnequalShares { fuller: NodeId(0x20), other: NodeId(0x40) },
        UnsoundStripe,
        HomeOff,
        LinkBroken { link, fault: LinkFault::NotRequested },
        LinkDown { link, fault: LinkFault::Disabled },
        LinkSilent { link },
        ActsAsMemory { link },
        NotForwarded { range },
        IllFormedCxl { range },
        CxlNotForwarded { range },
        NotInCxlMode { field: "cxsa_mode_en" },
        CxlInSmpMode,
        NoLink { haid },
        NoSnoopLink { agent },
        StrayLinkEntry { agent },
        LinkTablesDiffer { agent },
        HomeAgentShared { haid },
        SmpDowngrade { link },
        Downgrade { link },
        NoAgentId { kind: NodeKind::RnF, requester },
        AgentIdsDisagree { requester, other },
        AgentIdShared { agent },
        AgentIdsUneven,
        BaseShared { agent, other: 92 },
        LogicalIdsDisagree { agent, other },
        LogicalIdShared { logical_id },
        NotSnooped { logical_id },
        FewRemoteEntries { entries: 4, rnfs: 5 },
        UnknownSnoopLayout,
        UnconfirmedClusters,
        SnoopsAstray { requester },
        UnknownRnf { logical_id },
        SnoopsDiffer { logical_id, other: home },
        Domains { fault: DomainFault::Unserved { kind: NodeKind::RnF, logical_id } },
        WrongDn { named: other },
        FiltersDiffer { other },
        NoTargets { vmid: 5 },
        KeptOnChip { setting: Setting::BroadcastInner },
        LimitsOutOfOrder { limits: [16, 8, 24] },
        LimitAboveDepth { limit: 33, depth: 32 },
        StaticLimits { limits: [31, 16, 8], depth: 32 },
        ThrottleStep { step: 3 },
        StreamsWrites { requester: other },
        OrderRegionMisaligned { region: 1 },
        Reserved { field: "txsnp_pend_cnt" },
        FewMonitors { requesters: 74, monitors: 64 },
        NoPortions { partid },
        PortionsIgnored { partid },
        CapacityIgnored { partid },
        Logged { fault: error(Gravity::Uncorrected) },
        Poisoned { fault: error(Gravity::Deferred) },
        Corrected { fault: error(Gravity::Corrected) },
        MpamLogged { code: ErrorCode::RequestPartid, id: 40 },
    ];
    let texts = problems.map(|it| describe(it, it.severity(), it.effect(), it.fix()));
    covers(include_str!("../../src/driver/diagnostics/audit/problem.rs"), &texts);
    expect("problems", texts);
}

#[test]
fn every_mismatch() {
    use Mismatch::*;
    let (range, other, requester) = (RANGE, NodeId(0x10), NodeId(0x4c));
    let (link, chip, haid, agent) = (0, 1, 11, 28);
    let mismatches = [
        NoFarEnd { range, haid, chip },
        FarEndUnknown,
        FarEndIdle,
        LinkDisabled { link },
        SmpDiffers { link },
        DirectDiffers,
        WrongHomeAgent { range, haid, found: 4 },
        HomeAgentShared { haid, chip, other },
        UnknownRnf { requester, agent },
        NoWayBack { kind: NodeKind::RnF, requester, agent },
        AgentIdShared { agent, chip },
        SnoopsAstray { requester, other },
        Unserved { range },
        SentBack { range },
        SentOn { range },
        BothKeep { range },
        OutOfReach { range },
    ];
    let texts = mismatches.map(|it| describe(it, it.severity(), it.effect(), it.fix()));
    covers(include_str!("../../src/model/across/mismatch.rs"), &texts);
    expect("mismatches", texts);
}
