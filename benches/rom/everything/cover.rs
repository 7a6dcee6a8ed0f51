//! Links a function whole, and leaves its name in the image as proof.

use core::hint::black_box;

/// Calls each function with arguments of which the optimiser knows nothing, and runs any iterator
/// that it returns. An argument's type is `_`, unless it decides a generic parameter.
///
/// The owner is written as the documentation's path to it, in the first form for a type and in the
/// second for a module.
macro_rules! cover {
    ($($owner:ident)::+ $(<$($generic:tt),+>)? { $($functions:tt)* }) => {{
        type Owner = cmn700$(::$owner)+ $(<$($generic),+>)?;
        cover!(@each Owner, concat!($(stringify!($owner), "::"),+), $($functions)*);
    }};
    (mod $($owner:ident)::+ { $($functions:tt)* }) => {{
        use cmn700$(::$owner)+ as owner;
        cover!(@each owner, concat!($(stringify!($owner), "::"),+), $($functions)*);
    }};
    (@each $owner:ident, $path:expr, $($name:ident $(::<$generic:ty>)? ($($argument:ty),*))*) => {$({
        core::hint::black_box(concat!("<covers ", $path, stringify!($name), ">"));
        let function: unsafe fn($($argument),*) -> _ = $owner::$name $(::<$generic>)?;
        // SAFETY: no image runs.
        let outcome = unsafe {
            core::hint::black_box(function)($(core::ptr::read(cmn700_rom::unknown::<$argument>())),*)
        };
        #[allow(unused_imports, reason = "an iterator has a `consume` of its own")]
        use $crate::cover::Plain;
        $crate::cover::Outcome(outcome).consume();
    })*};
}

pub struct Outcome<T>(pub T);

impl<T: Iterator> Outcome<T> {
    pub fn consume(self) {
        black_box(self.0).for_each(|item| _ = black_box(item));
    }
}

/// For every other outcome: an inherent method comes first where it applies.
pub trait Plain: Sized {
    fn consume(self) {
        black_box(self);
    }
}

impl<T> Plain for Outcome<T> {}
