//! A configuration is a tuple of sections, so firmware links only the capabilities that it names.

use super::Session;
use crate::driver::error::{Error, Setting};
use crate::hw::range::AddressRange;
use crate::hw::regs::FieldValue;
use crate::hw::regs::dn::por_dn_cfg_ctl;

/// What [`Cmn::apply`](crate::Cmn::apply) takes: one section, such as [`Dvm`](crate::dvm::Dvm),
/// or a reference, option, array, slice or tuple of them.
pub trait Config {
    #[doc(hidden)]
    fn step<'a>(&'a self, stage: Stage, session: &mut Session, plan: &mut Plan<'a>);
}

/// The steps of one capability. Each step runs for every section before the next begins.
pub trait Section {
    /// Tells the other sections what they need to know of this one.
    fn declare<'a>(&'a self, _plan: &mut Plan<'a>) {}
    /// Refuses whatever cannot be done, and changes nothing.
    fn check(&self, session: &mut Session, plan: &Plan) -> Result<(), Error>;
    /// Cuts whatever ties to other chips the new configuration outdates.
    fn disconnect(&self, _session: &mut Session) {}
    /// Programs the mesh, or in a verifying session compares it.
    fn write(&self, session: &mut Session);
    /// Opens this chip, which is now ready, to others.
    fn connect(&self, _session: &mut Session) {}
}

/// One of those steps.
#[derive(Clone, Copy)]
pub enum Stage {
    Declare,
    Check,
    Disconnect,
    Write,
    Connect,
}

impl Stage {
    #[inline(always)]
    pub(crate) fn of<'a>(
        self,
        section: &'a impl Section,
        session: &mut Session,
        plan: &mut Plan<'a>,
    ) {
        match self {
            Self::Declare => section.declare(plan),
            Self::Check if session.has_failed() => {}
            Self::Check => {
                if let Err(error) = section.check(session, plan) {
                    session.fail(error);
                }
            }
            Self::Disconnect => section.disconnect(session),
            Self::Write => section.write(session),
            Self::Connect => section.connect(session),
        }
    }
}

/// A table of ranges that one section names and another must make room for.
pub(crate) trait Ranges {
    fn len(&self) -> usize;
    /// Entry `index`, unless it takes no slot of its own.
    fn get(&self, index: usize) -> Option<AddressRange>;
}

/// What the sections of one configuration know of each other.
pub struct Plan<'a> {
    /// The changes to every DN's main controls.
    pub(crate) dn_controls: FieldValue<por_dn_cfg_ctl::Register>,
    /// The caller has declared that invalidations need not leave this chip.
    pub(crate) chip_scope: bool,
    /// The named gateways with a coherent link, a bit for each logical ID.
    pub(crate) coherent_links: u64,
    /// There are DN domains.
    pub(crate) domains: bool,
    /// The I/O ranges, if they are named.
    pub(crate) io: Option<&'a dyn Ranges>,
    /// The ranges behind the gateways, if they are named.
    pub(crate) remote: Option<&'a dyn Ranges>,
    /// There is an address map.
    pub(crate) mapped: bool,
    /// It names the hashed ranges.
    pub(crate) names_dram: bool,
    /// It names the homes' memory nodes.
    pub(crate) names_memory: bool,
    /// It names the interrupt controller's range.
    pub(crate) names_gic: bool,
    /// A section that is there twice, and whose two parts could not be checked against each other.
    pub(crate) repeated: Option<Setting>,
    /// The caller vouches that nothing uses what is to be remapped.
    pub(crate) may_remap: bool,
}

impl Plan<'_> {
    pub(crate) fn new(session: &Session, may_remap: bool) -> Self {
        Self {
            dn_controls: FieldValue::none(),
            chip_scope: session.state.chip_scope,
            coherent_links: 0,
            domains: false,
            io: None,
            remote: None,
            mapped: false,
            names_dram: false,
            names_memory: false,
            names_gic: false,
            repeated: None,
            may_remap,
        }
    }
}

/// No section is behind a `dyn`, so the optimiser sees into a const configuration, and drops the
/// code for what that does not use.
pub(super) fn run(
    config: &(impl Config + ?Sized),
    session: &mut Session,
    may_remap: bool,
) -> Result<bool, Error> {
    let plan = &mut Plan::new(session, may_remap);
    config.step(Stage::Declare, session, plan);
    if let Some(setting) = plan.repeated {
        session.fail(Error::SectionTwice(setting));
    }
    config.step(Stage::Check, session, plan);
    if !session.has_failed() {
        config.step(Stage::Disconnect, session, plan);
        config.step(Stage::Write, session, plan);
        session.barrier();
        config.step(Stage::Connect, session, plan);
    }
    session.outcome().map(|()| plan.chip_scope)
}

/// Makes a section a whole configuration.
macro_rules! config_from_section {
    ($section:ty) => {
        impl $crate::driver::old::Config for $section {
            #[inline(always)]
            fn step<'a>(
                &'a self,
                stage: $crate::driver::old::Stage,
                session: &mut $crate::driver::old::Session,
                plan: &mut $crate::driver::old::Plan<'a>,
            ) {
                stage.of(self, session, plan);
            }
        }
    };
}
pub(crate) use config_from_section;

/// The same, for one that has been ported to the engine.
macro_rules! config_from_tuning {
    ($section:ty) => {
        impl $crate::driver::old::Config for $section {
            fn step<'a>(
                &'a self,
                stage: $crate::driver::old::Stage,
                session: &mut $crate::driver::old::Session,
                plan: &mut $crate::driver::old::Plan<'a>,
            ) {
                stage.of_tuning(self, session, plan);
            }
        }
    };
}
pub(crate) use config_from_tuning;

impl Stage {
    pub(crate) fn of_tuning(
        self,
        section: &dyn crate::driver::tuning::section::Tuning,
        session: &mut Session,
        plan: &mut Plan,
    ) {
        let mut reach = crate::driver::bringup::reach::Reach {
            dn_controls: plan.dn_controls,
            chip_scope: plan.chip_scope,
            new_domains: plan.domains.into(),
            coherent_links: plan.remote.map(|_| plan.coherent_links),
        };
        let outcome = match self {
            Self::Declare => {
                section.declare(&mut reach);
                plan.repeated =
                    plan.repeated.or((reach.new_domains > 1).then_some(Setting::Domains));
                (plan.dn_controls, plan.chip_scope, plan.domains) =
                    (reach.dn_controls, reach.chip_scope, reach.new_domains > 0);
                Ok(())
            }
            _ if session.has_failed() => Ok(()),
            Self::Check => section.check(session, &reach),
            Self::Write if session.verifying => session.compare(|it| section.emit(session, it)),
            Self::Write => session.write(|it| section.emit(session, it)),
            _ => Ok(()),
        };
        outcome.unwrap_or_else(|error| session.fail(error));
    }
}

impl<C: Config + ?Sized> Config for &C {
    #[inline(always)]
    fn step<'a>(&'a self, stage: Stage, session: &mut Session, plan: &mut Plan<'a>) {
        C::step(self, stage, session, plan);
    }
}

impl<C: Config> Config for [C] {
    fn step<'a>(&'a self, stage: Stage, session: &mut Session, plan: &mut Plan<'a>) {
        self.iter().for_each(|config| config.step(stage, session, plan));
    }
}

impl<C: Config, const N: usize> Config for [C; N] {
    fn step<'a>(&'a self, stage: Stage, session: &mut Session, plan: &mut Plan<'a>) {
        self.as_slice().step(stage, session, plan);
    }
}

impl<C: Config> Config for Option<C> {
    fn step<'a>(&'a self, stage: Stage, session: &mut Session, plan: &mut Plan<'a>) {
        self.as_slice().step(stage, session, plan);
    }
}

macro_rules! config_from_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Config, $($rest: Config),*> Config for ($first, $($rest),*) {
            #[inline(always)]
            fn step<'a>(&'a self, stage: Stage, session: &mut Session, plan: &mut Plan<'a>) {
                let ($first, $($rest),*) = self;
                $first.step(stage, session, plan);
                $($rest.step(stage, session, plan);)*
            }
        }
        config_from_tuples!($($rest)*);
    };
}
config_from_tuples!(A B C D E F G H);
