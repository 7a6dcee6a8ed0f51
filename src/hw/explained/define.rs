//! The macros that give a type its message.

/// Prints one message to a `Printer`.
macro_rules! say {
    ($out:ident, $message:literal $(, $argument:expr)+) => {
        $out.message($crate::hw::explained::packed!($message), 0);
        $($crate::hw::explained::Explain::explain(&$argument, $out);)+
    };
}
pub(crate) use say;

/// Gives a type a `Display` that prints what its `Explain` does.
macro_rules! displayed {
    ($type:ty) => {
        impl core::fmt::Display for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                $crate::hw::explained::Printer::print(f, self)
            }
        }
    };
}
pub(crate) use displayed;

/// Defines an enum whose variants each have one message.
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

        impl $name {
            /// The variant's place in the list.
            const fn index(&self) -> u8 {
                enum Index { $($variant),+ }
                match self { $(Self::$variant { .. } => Index::$variant as u8),+ }
            }
        }

        $crate::hw::explained::displayed!($name);

        impl $crate::hw::explained::Explain for $name {
            fn explain(&self, out: &mut $crate::hw::explained::Printer) {
                out.message($crate::hw::explained::packed!($($message),+), self.index());
                match *self {
                    $(Self::$variant $({ $($field),+ })? $(($only))? => {
                        $($crate::hw::explained::Explain::explain(&$argument, out);)*
                    })+
                }
            }
        }

        impl $crate::hw::explained::SpellOut for $name {
            fn spell_out(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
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
