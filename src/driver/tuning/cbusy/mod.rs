//! Completer busy: the load level that nodes return with each response, so that requesters can
//! hold back their prefetches, and a home's own throttling towards memory.

mod config;
mod home;

pub use config::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};
#[cfg(feature = "model")]
pub(crate) use home::{STATIC_LIMITS, THRESHOLDS};
pub(crate) use home::{check_static_limits, read as home_settings};

use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Chip, Cmn, Homes, Sink, check_range, named};
use crate::driver::error::{Error, Setting};
use crate::driver::old::config_from_tuning;
use crate::driver::tuning::capacity::tracker_depth;
use crate::driver::tuning::section::Tuning;
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::{por_ccg_ra_cbusy_limit_ctl, por_ccg_ra_unit_info};
use crate::hw::regs::hnf::{por_hnf_cbusy_limit_ctl, por_hnf_cbusy_write_limit_ctl};
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;
use crate::hw::regs::{Field, FieldValue, Register, Value};

/// A register that holds three limits.
pub(crate) trait HasLimits: Register {
    const LIMITS: [Field<Self>; 3];
}

macro_rules! has_limits {
    ($($register:ident),+) => {$(
        impl HasLimits for $register::Register {
            const LIMITS: [Field<Self>; 3] = [$register::cbusy_low_limit, $register::cbusy_med_limit, $register::cbusy_high_limit];
        }
    )+};
}
has_limits!(
    por_hnf_cbusy_limit_ctl,
    por_hnf_cbusy_write_limit_ctl,
    por_sbsx_cbusy_limit_ctl,
    por_ccg_ra_cbusy_limit_ctl
);

impl Limits {
    fn fields<R: HasLimits>(self) -> FieldValue<R> {
        three(R::LIMITS, self.0)
    }

    pub(crate) fn decode<R: HasLimits>(value: Value<R>) -> Self {
        Self(R::LIMITS.map(|field| value.read(field) as u8))
    }

    pub(crate) fn check(self, node: Node, setting: Setting, depth: u16) -> Result<(), Error> {
        let Self(values @ [low, medium, high]) = self;
        if low > medium || medium > high {
            return Err(Error::NotRising { setting, values });
        }
        check_range(node, setting, high.into(), 0, depth.into())
    }
}

/// A value for each of the fields that stand for levels 1, 2 and 3.
fn three<R: Register, T: Into<u64>>(
    [f1, f2, f3]: [Field<R>; 3],
    [v1, v2, v3]: [T; 3],
) -> FieldValue<R> {
    f1.val(v1.into()) + f2.val(v2.into()) + f3.val(v3.into())
}

config_from_tuning!(CBusy<'_>);

impl CBusy<'_> {
    fn has_home_settings(&self) -> bool {
        Self { homes: Homes::All, sbsx_limits: None, gateway_limits: None, ..*self } != Self::KEEP
    }
}

impl Tuning for CBusy<'_> {
    fn check(&self, chip: &Chip, _: &Reach) -> Result<(), Error> {
        let (mesh, for_homes) = (chip.mesh, self.has_home_settings());
        if for_homes || !matches!(self.homes, Homes::All) {
            self.homes.check(mesh)?;
        }
        if for_homes {
            home::check_revision(self, chip)?;
            chip.require_secure()?;
            self.homes.of(mesh).try_for_each(|node| home::check(self, chip, node))?;
        }
        for (kind, setting, limits) in [
            (NodeKind::Sbsx, Setting::SbsxLimits, self.sbsx_limits),
            (NodeKind::CcgRa, Setting::GatewayLimits, self.gateway_limits),
        ] {
            let Some(limits) = limits else { continue };
            mesh.all(kind).next().ok_or(Error::NoNodeFor { setting, kind })?;
            chip.require_secure()?;
            for node in mesh.all(kind) {
                let depth = match kind {
                    NodeKind::Sbsx => u16::MAX,
                    _ => tracker_depth(chip.read(node, por_ccg_ra_unit_info), mesh.revision()),
                };
                limits.check(node, setting, depth)?;
            }
        }
        Ok(())
    }

    fn emit(&self, chip: &Chip, sink: &dyn Sink) {
        let mesh = chip.mesh;
        self.homes.of(mesh).for_each(|node| home::emit(self, chip, sink, node));
        for node in mesh.all(NodeKind::Sbsx) {
            sink.set(node, por_sbsx_cbusy_limit_ctl, named(self.sbsx_limits, Limits::fields));
        }
        for node in mesh.all(NodeKind::CcgRa) {
            sink.set(node, por_ccg_ra_cbusy_limit_ctl, named(self.gateway_limits, Limits::fields));
        }
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// The CBusy settings in force at a home, an SBSX or a gateway's request agent. What that
    /// node or the revision lacks is `None`.
    pub fn cbusy(&mut self, node: Node) -> Result<CBusy<'static>, Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        match node.kind() {
            NodeKind::HnF | NodeKind::HnS if !node.is_harvested() => Ok(home::read(chip, node)),
            NodeKind::Sbsx => Ok(CBusy {
                sbsx_limits: Some(Limits::decode(chip.read(node, por_sbsx_cbusy_limit_ctl))),
                ..CBusy::KEEP
            }),
            NodeKind::CcgRa => Ok(CBusy {
                gateway_limits: Some(Limits::decode(chip.read(node, por_ccg_ra_cbusy_limit_ctl))),
                ..CBusy::KEEP
            }),
            _ => Err(Error::NoSuchNode { kind: NodeKind::HnF, id: node.id() }),
        }
    }
}
