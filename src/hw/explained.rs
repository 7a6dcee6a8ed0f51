//! Enums whose variants each have one message, for `Display` and for `defmt` alike.
//!
//! `defmt` keeps its strings on the host, so firmware that logs an error gets the whole sentence
//! with none of it in flash. It takes only positional arguments, so these messages name none.

macro_rules! explained {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident {
            $(
                $variant:ident
                $({ $($field:ident: $type:ty),+ })?
                $(($only:ident: $only_type:ty))?
                => $message:literal $(, $argument:expr)*;
            )+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each message says what its fields are")]
        pub enum $name {
            $(
                #[doc = concat!("`", stringify!($message $(, $argument)*), "`")]
                $variant $({ $($field: $type),+ })? $(($only_type))?,
            )+
        }

        impl core::error::Error for $name {}

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                match *self {
                    $(Self::$variant $({ $($field),+ })? $(($only))? => {
                        write!(f, $message $(, $argument)*)
                    })+
                }
            }
        }

        #[cfg(feature = "defmt")]
        impl defmt::Format for $name {
            fn format(&self, f: defmt::Formatter<'_>) {
                match *self {
                    $(Self::$variant $({ $($field),+ })? $(($only))? => {
                        defmt::write!(f, $message $(, $argument)*)
                    })+
                }
            }
        }
    };
}
pub(crate) use explained;
