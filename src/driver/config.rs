//! A configuration is a tuple of sections, so firmware links only the capabilities that it names.

use super::bringup::cxl::{Cxl, CxlSection};
use super::bringup::link::Links;
use super::bringup::sam::AddressMap;
use super::error::Error;
use super::tuning::cbusy::CBusy;
use super::tuning::dvm::{Domains, Dvm};
use super::tuning::mpam::Mpam;
use super::tuning::registers::Registers;
use super::tuning::section::Tuning;

/// One section of a configuration.
#[derive(Clone, Copy)]
pub enum Section<'a> {
    Map(&'a AddressMap<'a>),
    Links(&'a Links<'a>),
    Cxl(&'a dyn CxlSection),
    Tuning(&'a dyn Tuning),
}

/// A function that is called with each section in turn.
pub type Visit<'v, 'a> = &'v mut dyn FnMut(Section<'a>) -> Result<(), Error>;

/// What [`Cmn::apply`](crate::Cmn::apply) takes: one section, such as [`Dvm`], or a reference,
/// option, array, slice or tuple of them.
pub trait Config {
    /// Whether the type can hold an address map or CXL memory. If not, their code is not linked.
    #[doc(hidden)]
    const HAS_MAP: bool = false;
    /// Whether the type can hold links. If not, their code is not linked.
    #[doc(hidden)]
    const HAS_LINKS: bool = false;

    /// Passes each section to `visit`, until that fails.
    #[doc(hidden)]
    fn each_section<'a>(&'a self, visit: Visit<'_, 'a>) -> Result<(), Error>;
}

/// Makes each type of section a configuration by itself.
macro_rules! sections {
    ($($section:ty => $variant:ident $(, $flag:ident)?;)+) => {$(
        impl Config for $section {
            $(const $flag: bool = true;)?

            fn each_section<'a>(&'a self, visit: Visit<'_, 'a>) -> Result<(), Error> {
                visit(Section::$variant(self))
            }
        }
    )+};
}

sections! {
    AddressMap<'_> => Map, HAS_MAP;
    Links<'_> => Links, HAS_LINKS;
    Cxl<'_> => Cxl, HAS_MAP;
    Dvm<'_> => Tuning;
    Domains<'_> => Tuning;
    CBusy<'_> => Tuning;
    Mpam<'_> => Tuning;
    Registers<'_> => Tuning;
}

/// A tuning section whose kind is known only at run time, as in the C library. An image links the
/// code of a kind only if it converts a section of that kind.
#[derive(Clone, Copy)]
pub struct AnyTuning<'a>(Section<'a>);

impl<'a, T: Tuning> From<&'a T> for AnyTuning<'a> {
    fn from(section: &'a T) -> Self {
        Self(Section::Tuning(section))
    }
}

impl<'a> AnyTuning<'a> {
    /// Wraps CXL memory, so that C can list it among the tuning sections. It takes effect only in a
    /// configuration whose type can also hold an address map.
    pub fn cxl(section: &'a Cxl) -> Self {
        Self(Section::Cxl(section))
    }
}

impl Config for AnyTuning<'_> {
    fn each_section<'a>(&'a self, visit: Visit<'_, 'a>) -> Result<(), Error> {
        visit(self.0)
    }
}

/// Makes a configuration of each type that holds any number of configurations `C`. The expression
/// `$each` lists them.
macro_rules! containers {
    ($([$($generics:tt)*] $container:ty, |$it:ident| $each:expr;)+) => {$(
        impl<$($generics)*> Config for $container {
            const HAS_MAP: bool = C::HAS_MAP;
            const HAS_LINKS: bool = C::HAS_LINKS;

            fn each_section<'a>(&'a self, visit: Visit<'_, 'a>) -> Result<(), Error> {
                let $it = self;
                $each.into_iter().try_for_each(|config: &C| config.each_section(visit))
            }
        }
    )+};
}

containers! {
    [C: Config + ?Sized] &C, |it| [*it];
    [C: Config] Option<C>, |it| it;
    [C: Config] [C], |it| it;
    [C: Config, const N: usize] [C; N], |it| it;
}

/// Makes a configuration of a tuple of these type parameters, and of each shorter tuple.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Config, $($rest: Config),*> Config for ($first, $($rest),*) {
            const HAS_MAP: bool = $first::HAS_MAP $(|| $rest::HAS_MAP)*;
            const HAS_LINKS: bool = $first::HAS_LINKS $(|| $rest::HAS_LINKS)*;

            fn each_section<'a>(&'a self, visit: Visit<'_, 'a>) -> Result<(), Error> {
                let ($first, $($rest),*) = self;
                $first.each_section(visit)?;
                $($rest.each_section(visit)?;)*
                Ok(())
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H);
