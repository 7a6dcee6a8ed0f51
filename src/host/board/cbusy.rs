//! `[cbusy]`, or several `[[cbusy]]` for different homes.

use crate::Setting;
use crate::cbusy::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};
use anyhow::Result;
use serde::Deserialize;

use super::homes::Choice;
use super::values::{Never, Number, Numbers, Shaped, optional};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    homes: Choice,
    limits: Option<Numbers<3>>,
    write_limits: Option<Shaped<WriteWord, Numbers<3>, Never>>,
    source: Option<SourceWord>,
    per_partition: Option<bool>,
    multi_source: Option<Shaped<Counted, Never, Watermark>>,
    throttle: CheckedThrottle,
    sbsx_limits: Option<Numbers<3>>,
    gateway_limits: Option<Numbers<3>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WriteWord {
    Shared,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SourceWord {
    Home,
    Memory,
    Highest,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Counted {
    All,
    ExcludeRni,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Watermark {
    watermark: Number,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ThrottleTable {
    mode: Option<Mode>,
    step: Option<Number>,
    limits: Option<Numbers<3>>,
    window: Option<Number>,
    thresholds: Option<Numbers<3>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Off,
    Static,
    Dynamic,
}

/// A table with no key that its mode would ignore.
#[derive(Default, Deserialize)]
#[serde(try_from = "ThrottleTable")]
struct CheckedThrottle(ThrottleTable);

impl TryFrom<ThrottleTable> for CheckedThrottle {
    type Error = &'static str;

    fn try_from(table: ThrottleTable) -> Result<Self, Self::Error> {
        if table.step.is_some() && table.mode != Some(Mode::Dynamic) {
            Err("the throttle's `step` needs mode = \"dynamic\"")
        } else if table.limits.is_some() && table.mode != Some(Mode::Static) {
            Err("the throttle's `limits` need mode = \"static\"")
        } else {
            Ok(Self(table))
        }
    }
}

impl Table {
    pub fn section(&self) -> Result<CBusy<'static>> {
        let throttle = &self.throttle.0;
        Ok(CBusy {
            homes: self.homes.homes("cbusy.homes")?,
            limits: three(self.limits, Setting::Limits)?.map(Limits),
            write_limits: self.write_limits()?,
            source: self.source.map(|source| match source {
                SourceWord::Home => Source::Home,
                SourceWord::Memory => Source::Memory,
                SourceWord::Highest => Source::Highest,
            }),
            per_partition: self.per_partition,
            multi_source: self.multi_source()?,
            throttle: throttle.mode()?,
            window: optional(throttle.window, Setting::ThrottleWindow)?,
            thresholds: three(throttle.thresholds, Setting::ThrottleThresholds)?,
            sbsx_limits: three(self.sbsx_limits, Setting::SbsxLimits)?.map(Limits),
            gateway_limits: three(self.gateway_limits, Setting::GatewayLimits)?.map(Limits),
        })
    }

    fn write_limits(&self) -> Result<Option<WriteLimits>> {
        let limits = self.write_limits;
        Ok(match limits {
            None => None,
            Some(Shaped::Word(WriteWord::Shared)) => Some(WriteLimits::Shared),
            Some(Shaped::List(limits)) => {
                Some(WriteLimits::Separate(Limits(limits.fit(Setting::WriteLimits)?)))
            }
        })
    }

    fn multi_source(&self) -> Result<Option<MultiSource>> {
        let meaning = self.multi_source;
        Ok(match meaning {
            None => None,
            Some(Shaped::Word(Counted::All)) => Some(MultiSource::AllRequesters),
            Some(Shaped::Word(Counted::ExcludeRni)) => Some(MultiSource::ExcludeRni),
            Some(Shaped::Table(Watermark { watermark })) => {
                Some(MultiSource::Watermark(watermark.fit(Setting::MultiSource)?))
            }
        })
    }
}

impl ThrottleTable {
    fn mode(&self) -> Result<Option<Throttle>> {
        let limits = three(self.limits, Setting::ThrottleLimits)?;
        let step = optional(self.step, Setting::ThrottleStep)?;
        Ok(self.mode.map(|mode| match mode {
            Mode::Off => Throttle::Off,
            Mode::Static => Throttle::Static { limits },
            Mode::Dynamic => Throttle::Dynamic { step },
        }))
    }
}

fn three<T>(numbers: Option<Numbers<3>>, key: Setting) -> Result<Option<[T; 3]>>
where
    T: TryFrom<i64> + Copy + 'static,
{
    numbers.map(|numbers| numbers.fit(key)).transpose()
}
