//! The tuning in force, as the driver reads it back, in the words of a configuration file.

use cmn700::cbusy::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};
use cmn700::dvm::{FILTER_SLOTS, Targets};
use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::model::files::Stated;
use cmn700::mpam::{Partition, Space};
use cmn700::{Cmn, Error};

use super::NOT_KNOWN;
use crate::fold;

pub fn tuning(cmn: &mut Cmn<Model>, stated: &Stated) -> String {
    use NodeKind::{CcgRa, Dn, HnF, HnS, MpamNonSecure, MpamSecure, Sbsx};
    let mesh = cmn.mesh();
    let mut text = String::from("Tuning:\n");
    let dvm = lines(stated.any_is_partly_read(&[Dn, CcgRa]), || dvm(cmn));
    let mpam =
        lines(stated.any_is_partly_read(&[HnF, HnS, MpamSecure, MpamNonSecure]), || mpam(cmn));
    for (title, lines) in [("DVM", dvm), ("MPAM", mpam)] {
        text += &format!("  {title}:\n    {}\n", lines.join("\n    "));
    }
    for kind in [HnF, HnS, Sbsx, CcgRa] {
        let each = mesh.all(kind).map(|node| {
            (lines(stated.is_partly_read(node), || cmn.cbusy(node).map(cbusy)), node.id())
        });
        text += &fold::sections(kind.name(), each);
    }
    text
}

/// The lines that `read` gives, or in their place why there are none. For example, a setting cannot
/// be read back if the nodes disagree on it.
fn lines(is_partly_read: bool, read: impl FnOnce() -> Result<Vec<String>, Error>) -> Vec<String> {
    if is_partly_read {
        return vec![NOT_KNOWN.into()];
    }
    read().unwrap_or_else(|error| vec![error.with_names().to_string()])
}

fn switches<const N: usize>(switches: [(&str, Option<bool>); N]) -> Vec<String> {
    switches.into_iter().filter_map(|(key, on)| Some(format!("{key} = {}", on?))).collect()
}

fn dvm(cmn: &mut Cmn<Model>) -> Result<Vec<String>, Error> {
    let mut lines = cmn.dvm().map_or_else(
        |error| vec![error.with_names().to_string()],
        |dvm| {
            switches([
                ("early_completion", dvm.early_completion),
                ("gateway_early_completion", dvm.gateway_early_completion),
                ("broadcast_inner", dvm.broadcast_inner),
                ("broadcast_outer", dvm.broadcast_outer),
                ("local_on_filter_miss", dvm.local_on_filter_miss),
                ("rnd_icache_filter", dvm.rnd_icache_filter),
            ])
        },
    );
    for dn in cmn.mesh().all(NodeKind::Dn) {
        lines.push(format!("{dn} serves {}", members(&cmn.domain(dn.id())?)));
    }
    lines.extend((0..FILTER_SLOTS).filter_map(|slot| match cmn.filter(slot) {
        Ok(filter) => filter.map(|it| {
            format!(
                "filter {slot}: VMID {} (mask {:#x}) goes to {}",
                it.vmid,
                it.mask,
                members(&it.targets)
            )
        }),
        Err(error) => Some(format!("filter {slot}: {}", error.with_names())),
    }));
    Ok(lines)
}

/// By logical ID, such as `RN-F 0-3, 8; RN-D 1`.
fn members(targets: &Targets) -> String {
    let classes = fold::fold(targets.iter()).into_iter().map(|(kind, ids)| {
        let runs = ids.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        format!("{kind} {}", runs.collect::<Vec<_>>().join(", "))
    });
    if targets.is_empty() { "nobody".into() } else { classes.collect::<Vec<_>>().join("; ") }
}

fn mpam(cmn: &mut Cmn<Model>) -> Result<Vec<String>, Error> {
    if Space::NonSecure.pages(cmn.mesh()).next().is_none() {
        return Ok(vec!["not built".into()]);
    }
    let mpam = cmn.mpam()?;
    let mut lines = switches([
        ("enforce_portions", mpam.enforce_portions),
        ("enforce_capacity", mpam.enforce_capacity),
    ]);
    for (space, name) in [(Space::NonSecure, "partition"), (Space::Secure, "Secure partition")] {
        let features = cmn.mpam_features(space)?;
        for id in features.partids() {
            if let Some(Partition { portions, max_percent, .. }) =
                cmn.partition(space, id)?.limits(features)
            {
                let portions = portions.map(|bits| format!("portions = {bits:#06x}"));
                let capacity = max_percent.map(|percent| format!("max_percent = {percent}"));
                let limits: Vec<_> = portions.into_iter().chain(capacity).collect();
                lines.push(format!("{name} {id}: {}", limits.join(", ")));
            }
        }
    }
    Ok(lines)
}

fn cbusy(it: CBusy) -> Vec<String> {
    let limits = |key, limits: Option<Limits>| limits.map(|Limits(at)| format!("{key} = {at:?}"));
    let judged = (it.window.zip(it.thresholds))
        .map(|(window, at)| format!(", window = {window}, thresholds = {at:?}"))
        .unwrap_or_default();
    let lines = [
        limits("limits", it.limits),
        limits("sbsx_limits", it.sbsx_limits),
        limits("gateway_limits", it.gateway_limits),
        it.write_limits.and_then(|it| match it {
            WriteLimits::Shared => None,
            WriteLimits::Separate(at) => limits("write_limits", Some(at)),
        }),
        it.source.map(|source| match source {
            Source::Home => r#"source = "home""#.into(),
            Source::Memory => r#"source = "memory""#.into(),
            Source::Highest => r#"source = "highest""#.into(),
        }),
        it.per_partition.filter(|&on| on).map(|_| "per_partition = true".into()),
        it.multi_source.and_then(|it| match it {
            MultiSource::AllRequesters => None,
            MultiSource::ExcludeRni => Some(r#"multi_source = "exclude_rni""#.into()),
            MultiSource::Watermark(entries) => Some(format!("multi_source.watermark = {entries}")),
        }),
        it.throttle.map(|throttle| {
            let (mode, detail) = match throttle {
                Throttle::Off => return r#"throttle.mode = "off""#.into(),
                Throttle::Static { limits } => {
                    ("static", limits.map(|at| format!(", limits = {at:?}")))
                }
                Throttle::Dynamic { step } => {
                    ("dynamic", step.map(|step| format!(", step = {step}")))
                }
            };
            format!("throttle = {{ mode = {mode:?}{}{judged} }}", detail.unwrap_or_default())
        }),
    ];
    lines.into_iter().flatten().map(|line| format!("cbusy.{line}")).collect()
}
