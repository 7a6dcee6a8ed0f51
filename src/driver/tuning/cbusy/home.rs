//! The CBusy registers of one home.
//!
//! Separate write limits, a source other than the home, and throttling are the *advanced* settings.
//! None of them acts until one enable is set, which they share.

use super::config::CBusy;
use super::levels::{limit_fields, per_level, queue_depth, refuse_fault};
use crate::driver::engine::{Change, Chip, Sink, at_most, named, one_of};
use crate::driver::error::{Error, Setting};
use crate::driver::tuning::section::flag;
use crate::hw::decode::cbusy::{
    HomeCBusy, MultiSource, STATIC_LIMITS, Source, THRESHOLDS, Throttle, WriteLimits, static_limits,
};
use crate::hw::mesh::Node;
use crate::hw::regs::FieldValue;
use crate::hw::regs::hnf::{
    por_hnf_cbusy_limit_ctl as limit_ctl, por_hnf_cbusy_mode_ctl as mode_ctl,
    por_hnf_cbusy_resp_ctl as resp_ctl, por_hnf_cbusy_sn_ctl as sn_ctl,
    por_hnf_cbusy_write_limit_ctl as write_limit_ctl, por_hnf_cfg_ctl as cfg_ctl,
};

/// The numbers of responses over which a home can judge its memory node.
const WINDOWS: [u16; 2] = [128, 256];

/// Refuses what no home of this revision can do.
pub(super) fn check_revision(config: &CBusy, chip: &Chip) -> Result<(), Error> {
    let (has, has_modes) = (chip.features(), mode_ctl.exists_in(chip.revision()));
    let watermark = matches!(config.multi_source, Some(MultiSource::Watermark(_)));
    chip.require(has_modes || config.per_partition.is_none(), Setting::PerPartition)?;
    chip.require(has_modes || !watermark, Setting::MultiSource)?;
    match config.throttle {
        Some(Throttle::Off) => chip.require(has.throttle_off, Setting::ThrottleOff),
        Some(Throttle::Static { limits: Some(_) }) => {
            chip.require(has.static_limits, Setting::ThrottleLimits)
        }
        Some(Throttle::Dynamic { step: Some(step) }) => {
            one_of(Setting::ThrottleStep, step.into(), has.throttle_steps)
        }
        _ => Ok(()),
    }?;
    config.window.map_or(Ok(()), |window| one_of(Setting::ThrottleWindow, window, &WINDOWS))
}

/// Refuses settings that do not fit this home, or that clash with values which it would keep.
pub(super) fn check(config: &CBusy, chip: &Chip, home: Node) -> Result<(), Error> {
    let depth = queue_depth(chip, home);
    if let Some(limits) = config.limits {
        refuse_fault(home, Setting::Limits, depth.check_limits(limits))?;
    }
    if let Some(WriteLimits::Separate(limits)) = config.write_limits {
        refuse_fault(home, Setting::WriteLimits, depth.check_limits(limits))?;
    }
    if let Some(MultiSource::Watermark(entries)) = config.multi_source {
        at_most(home, Setting::MultiSource, entries.into(), depth.0.into())?;
    }
    match config.throttle {
        Some(Throttle::Static { limits }) if chip.features().static_limits => {
            let limits = limits.unwrap_or_else(|| static_limits(chip.read(home, resp_ctl)));
            refuse_fault(home, Setting::ThrottleLimits, depth.check_static_limits(limits))?;
        }
        Some(Throttle::Dynamic { step: None }) => {
            let kept = chip.read(home, resp_ctl).read(resp_ctl::cbusy_sn_dynamic_ot_count);
            one_of(Setting::ThrottleStep, kept as u16, chip.features().throttle_steps)?;
        }
        None if !chip.features().throttle_off
            && needs_enable(config)
            && !chip.read(home, cfg_ctl).is_set(cfg_ctl::adv_cbusy_mode_en) =>
        {
            return Err(Error::WouldThrottle { node: home.id() });
        }
        _ => {}
    }
    if config.window.is_some() || config.thresholds.is_some() {
        let kept = chip.read(home, sn_ctl);
        let window = config.window.map_or(kept.read(sn_ctl::cbusy_txn_cnt) as u32, u32::from);
        for threshold in config.thresholds.unwrap_or(THRESHOLDS.map(|it| kept.read(it) as u16)) {
            at_most(home, Setting::ThrottleThresholds, threshold.into(), window)?;
        }
    }
    Ok(())
}

/// Whether `config` turns an advanced setting on.
fn needs_enable(config: &CBusy) -> bool {
    matches!(config.write_limits, Some(WriteLimits::Separate(_)))
        || config.source.is_some_and(|source| source != Source::Home)
        || config.throttle.is_some_and(|throttle| throttle != Throttle::Off)
}

pub(super) fn emit(config: &CBusy, chip: &Chip, sink: &dyn Sink, home: Node) {
    emit_own_level(config, chip, sink, home);
    emit_window(config, sink, home);
    emit_response_to_memory(config, chip, sink, home);
    // The enable comes last, so that the advanced settings take effect together.
    if needs_enable(config) {
        let enable = cfg_ctl::adv_cbusy_mode_en.val(1);
        sink.unless(&Change::of(home, cfg_ctl, enable), &mut || {
            keep_unnamed_off(config, chip, sink, home);
        });
        sink.set(home, cfg_ctl, enable);
    }
}

/// Turns off the advanced settings that `config` does not name, in a home whose enable is still
/// clear. They have had no effect so far, and the enable must not give them one. After reset, their
/// registers would start dynamic throttling.
fn keep_unnamed_off(config: &CBusy, chip: &Chip, sink: &dyn Sink, home: Node) {
    let separate_writes = config.write_limits.is_none().then_some(false);
    let source = config.source.is_none().then_some(Source::Home);
    let throttle = config.throttle.is_none().then_some(Throttle::Off);
    sink.incidental(home, limit_ctl, flag(separate_writes, limit_ctl::cbusy_rd_wr_types_en));
    sink.incidental(home, resp_ctl, response_fields(source, throttle, chip));
}

/// States how the home works its own level out, and what the third bit means.
fn emit_own_level(config: &CBusy, chip: &Chip, sink: &dyn Sink, home: Node) {
    let write_limits = match config.write_limits {
        Some(WriteLimits::Separate(limits)) => Some(limits),
        _ => None,
    };
    sink.set(home, write_limit_ctl, limit_fields(write_limits));
    let (exclude_rni, watermark) = match config.multi_source {
        Some(MultiSource::Watermark(entries)) => (None, Some(entries)),
        counted => (counted.map(|counted| counted == MultiSource::ExcludeRni), None),
    };
    let separate_writes = config.write_limits.map(|_| write_limits.is_some());
    let modes = flag(separate_writes, limit_ctl::cbusy_rd_wr_types_en)
        + flag(exclude_rni, limit_ctl::cbusy_mtbit_exclude_rni);
    sink.set(home, limit_ctl, limit_fields(config.limits) + modes);
    if mode_ctl.exists_in(chip.revision()) {
        let fields =
            flag(config.multi_source.map(|_| watermark.is_some()), mode_ctl::mt_alt_mode_en)
                + named(watermark, |entries| mode_ctl::poc_high_watermark.val(entries.into()))
                + flag(config.per_partition, mode_ctl::mpam_tbl_en);
        sink.set(home, mode_ctl, fields);
    }
}

/// States the window and the thresholds by which the home judges its memory node.
///
/// No threshold may exceed the window, even between the two 32-bit halves of a write. So the longer
/// window is written before the thresholds, and the shorter one after them.
fn emit_window(config: &CBusy, sink: &dyn Sink, home: Node) {
    let window = named(config.window, |window| sn_ctl::cbusy_txn_cnt.val(window.into()));
    let thresholds = named(config.thresholds, |thresholds| per_level(THRESHOLDS, thresholds));
    let first = if config.window == Some(WINDOWS[1]) { window } else { thresholds };
    sink.set(home, sn_ctl, first);
    sink.set(home, sn_ctl, window + thresholds);
}

/// States whether the home passes its memory node's level on, and how it throttles.
fn emit_response_to_memory(config: &CBusy, chip: &Chip, sink: &dyn Sink, home: Node) {
    if let Some(Throttle::Static { limits: Some(limits) }) = config.throttle {
        // The limits lie in both 32-bit halves, so static throttling stops while they change.
        let limits = per_level(STATIC_LIMITS, limits);
        sink.unless(&Change::of(home, resp_ctl, limits), &mut || {
            sink.incidental(home, resp_ctl, resp_ctl::cbusy_sn_static_ot_mode_en.val(0));
        });
        sink.set(home, resp_ctl, limits);
    }
    sink.set(home, resp_ctl, response_fields(config.source, config.throttle, chip));
}

fn response_fields(
    source: Option<Source>,
    throttle: Option<Throttle>,
    chip: &Chip,
) -> FieldValue<resp_ctl::Register> {
    named(source, source_mode)
        + named(throttle, |it| throttle_mode(it, chip.features().throttle_off))
}

fn source_mode(source: Source) -> FieldValue<resp_ctl::Register> {
    resp_ctl::sn_cbusy_prop_en.val((source == Source::Memory).into())
        + resp_ctl::cbusy_highest_of_all_en.val((source == Source::Highest).into())
}

fn throttle_mode(throttle: Throttle, can_disable: bool) -> FieldValue<resp_ctl::Register> {
    use resp_ctl::{
        cbusy_sn_dynamic_ot_count, cbusy_sn_req_throttle_dis, cbusy_sn_static_ot_mode_en,
    };
    let mode = match throttle {
        Throttle::Off => FieldValue::none(),
        Throttle::Static { .. } => cbusy_sn_static_ot_mode_en.val(1),
        Throttle::Dynamic { step } => {
            cbusy_sn_static_ot_mode_en.val(0)
                + named(step, |step| cbusy_sn_dynamic_ot_count.val(step.into()))
        }
    };
    mode + flag(can_disable.then_some(throttle == Throttle::Off), cbusy_sn_req_throttle_dis)
}

pub(super) fn read(chip: &Chip, home: Node) -> CBusy<'static> {
    let found = HomeCBusy::decode(chip.revision(), &chip.reader(home));
    CBusy {
        limits: Some(found.limits),
        write_limits: Some(found.write_limits),
        source: Some(found.source),
        per_partition: found.per_partition,
        multi_source: Some(found.multi_source),
        throttle: Some(found.throttle),
        window: Some(found.window),
        thresholds: Some(found.thresholds),
        ..CBusy::KEEP
    }
}
