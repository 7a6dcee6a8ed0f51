//! A configuration is a tuple of sections, so firmware links only the capabilities that it names.

use super::Session;
use crate::AddressRange;
use crate::error::{Error, Setting};
use crate::regs::FieldValue;
use crate::regs::dn::por_dn_cfg_ctl;

/// What [`Cmn::apply`](crate::Cmn::apply) takes: one section, such as [`Dvm`](crate::dvm::Dvm),
/// or a reference, option, array, slice or tuple of them.
pub trait Config {
    #[doc(hidden)]
    fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a dyn Section));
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

/// A table of ranges that one section names and another must make room for.
pub(crate) trait Ranges {
    fn len(&self) -> usize;
    /// Entry `index`, unless it takes no slot of its own.
    fn get(&self, index: usize) -> Option<AddressRange>;
}

impl dyn Ranges + '_ {
    pub fn iter(&self) -> impl Iterator<Item = AddressRange> {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}

/// What the sections of one configuration know of each other.
pub struct Plan<'a> {
    /// The changes to every DN's main controls.
    pub(crate) dn_controls: FieldValue<por_dn_cfg_ctl::Register>,
    /// The caller has declared that invalidations need not leave this chip.
    pub(crate) chip_scope: bool,
    /// The gateways with a coherent link, a bit for each logical ID, if the gateways are named.
    pub(crate) coherent_links: Option<u64>,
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
            coherent_links: None,
            domains: false,
            io: None,
            remote: None,
            mapped: false,
            names_dram: false,
            repeated: None,
            may_remap,
        }
    }
}

pub(super) fn run(
    config: &dyn Config,
    session: &mut Session,
    may_remap: bool,
) -> Result<(), Error> {
    let mut plan = Plan::new(session, may_remap);
    config.each(&mut |section| section.declare(&mut plan));
    if let Some(setting) = plan.repeated {
        return Err(Error::SectionTwice(setting));
    }
    config.each(&mut |section| {
        if let Err(error) = session.outcome().and_then(|()| section.check(session, &plan)) {
            session.fail(error);
        }
    });
    session.outcome()?;
    if !session.verifying {
        session.state.chip_scope = plan.chip_scope;
    }
    config.each(&mut |section| section.disconnect(session));
    config.each(&mut |section| section.write(session));
    session.barrier();
    config.each(&mut |section| section.connect(session));
    session.outcome()
}

/// Makes a section a whole configuration.
macro_rules! config_from_section {
    ($section:ty) => {
        impl $crate::driver::Config for $section {
            fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a dyn $crate::driver::Section)) {
                visit(self);
            }
        }
    };
}
pub(crate) use config_from_section;

impl<C: Config + ?Sized> Config for &C {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a dyn Section)) {
        C::each(self, visit);
    }
}

impl<C: Config> Config for [C] {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a dyn Section)) {
        self.iter().for_each(|config| config.each(visit));
    }
}

impl<C: Config, const N: usize> Config for [C; N] {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a dyn Section)) {
        self.as_slice().each(visit);
    }
}

impl<C: Config> Config for Option<C> {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a dyn Section)) {
        self.as_slice().each(visit);
    }
}

macro_rules! config_from_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Config, $($rest: Config),*> Config for ($first, $($rest),*) {
            fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a dyn Section)) {
                let ($first, $($rest),*) = self;
                $first.each(visit);
                $($rest.each(visit);)*
            }
        }
        config_from_tuples!($($rest)*);
    };
}
config_from_tuples!(A B C D E F G H);
