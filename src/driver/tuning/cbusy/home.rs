//! The CBusy registers of one home.

use super::config::CBusy;
use super::levels::{depth, limit_fields, require, three};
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

/// How many responses a home can judge its memory by.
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

/// Refuses what does not fit this home, together with the values that it would keep.
pub(super) fn check(config: &CBusy, chip: &Chip, home: Node) -> Result<(), Error> {
    let depth = depth(chip, home);
    if let Some(limits) = config.limits {
        require(home, Setting::Limits, depth.check_limits(limits))?;
    }
    if let Some(WriteLimits::Separate(limits)) = config.write_limits {
        require(home, Setting::WriteLimits, depth.check_limits(limits))?;
    }
    if let Some(MultiSource::Watermark(entries)) = config.multi_source {
        at_most(home, Setting::MultiSource, entries.into(), depth.0.into())?;
    }
    match config.throttle {
        Some(Throttle::Static { limits }) if chip.features().static_limits => {
            let limits = limits.unwrap_or_else(|| static_limits(chip.read(home, resp_ctl)));
            require(home, Setting::ThrottleLimits, depth.check_static_limits(limits))?;
        }
        Some(Throttle::Dynamic { step: None }) => {
            let kept = chip.read(home, resp_ctl).read(resp_ctl::cbusy_sn_dynamic_ot_count);
            one_of(Setting::ThrottleStep, kept as u16, chip.features().throttle_steps)?;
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

pub(super) fn emit(config: &CBusy, chip: &Chip, sink: &dyn Sink, home: Node) {
    let write_limits = match config.write_limits {
        Some(WriteLimits::Separate(limits)) => Some(limits),
        _ => None,
    };
    sink.set(home, write_limit_ctl, limit_fields(write_limits));
    let (exclude_rni, watermark) = match config.multi_source {
        Some(MultiSource::Watermark(entries)) => (None, Some(entries)),
        counted => (counted.map(|counted| counted == MultiSource::ExcludeRni), None),
    };
    let apart = config.write_limits.map(|_| write_limits.is_some());
    let modes = flag(apart, limit_ctl::cbusy_rd_wr_types_en)
        + flag(exclude_rni, limit_ctl::cbusy_mtbit_exclude_rni);
    sink.set(home, limit_ctl, limit_fields(config.limits) + modes);
    if mode_ctl.exists_in(chip.revision()) {
        let fields =
            flag(config.multi_source.map(|_| watermark.is_some()), mode_ctl::mt_alt_mode_en)
                + named(watermark, |entries| mode_ctl::poc_high_watermark.val(entries.into()))
                + flag(config.per_partition, mode_ctl::mpam_tbl_en);
        sink.set(home, mode_ctl, fields);
    }

    // The window lies in the other half from two of the thresholds, and none may ever exceed it.
    // So the longer window goes before them, and the shorter after.
    let window = named(config.window, |window| sn_ctl::cbusy_txn_cnt.val(window.into()));
    let thresholds = named(config.thresholds, |thresholds| three(THRESHOLDS, thresholds));
    let first = if config.window == Some(WINDOWS[1]) { window } else { thresholds };
    sink.set(home, sn_ctl, first);
    sink.set(home, sn_ctl, window + thresholds);

    if let Some(Throttle::Static { limits: Some(limits) }) = config.throttle {
        // The limits straddle the register's halves, so they change only while they are not in use.
        let limits = three(STATIC_LIMITS, limits);
        sink.unless(&Change::of(home, resp_ctl, limits), &mut || {
            sink.incidental(home, resp_ctl, resp_ctl::cbusy_sn_static_ot_mode_en.val(0));
        });
        sink.set(home, resp_ctl, limits);
    }
    let throttle = named(config.throttle, |it| throttle_mode(it, chip.features().throttle_off));
    sink.set(home, resp_ctl, named(config.source, source_mode) + throttle);

    // Last, so that the settings take effect together.
    let advanced = write_limits.is_some()
        || config.source.is_some_and(|source| source != Source::Home)
        || config.throttle.is_some_and(|throttle| throttle != Throttle::Off);
    sink.set(home, cfg_ctl, flag(advanced.then_some(true), cfg_ctl::adv_cbusy_mode_en));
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
