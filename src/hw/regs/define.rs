//! The macro through which every register is defined, once.

/// Defines a file's registers. Each gets a constant that locates it, a module of the same name
/// with its tock-registers fields, and a row in the file's `DEFINITIONS`.
///
/// The heading says which section of a configuration sets the registers, unless one says otherwise.
/// Only those that `Nobody` sets can be set field by field.
///
/// The qualifiers after an offset or a bit range are the builder methods of `RegisterDef` and
/// `FieldDef`. A file whose `DEFINITIONS` is missing from the list in `catalogue` fails the dead-code
/// lint, so no register escapes the comparison with Arm's definitions.
macro_rules! registers {
    (
        block $block:ident, known in $known:ident, set by $owner:ident;
        $(
            $(#[doc = $doc:literal])+
            $access:ident $kind:ident $name:ident @ $offset:literal $(.$qualifier:ident $arguments:tt)* {
                $(
                    $(#[doc = $field_doc:literal])+
                    $field:ident [$($bit:literal):+] $(.$field_qualifier:ident $field_arguments:tt)*
                ),+ $(,)?
            }
        )+
    ) => {
        $(
            $(#[doc = $doc])+
            #[allow(non_upper_case_globals)]
            pub const $name: registers!(@$kind $name) = <registers!(@$kind $name)>::DEFINED;

            #[doc = concat!("The fields of [`", stringify!($name), "`](const@", stringify!($name), "), at offset ", stringify!($offset), ".")]
            #[allow(non_upper_case_globals)]
            pub mod $name {
                #[allow(unused_imports)]
                use $crate::hw::regs::{Access, Block, Field, FieldDef, Owner::*, RegisterDef, revision::*};

                /// Ties the fields to their register.
                #[derive(Clone, Copy, Debug)]
                pub enum Register {}

                impl tock_registers::RegisterLongName for Register {}

                impl $crate::hw::regs::Register for Register {
                    const DEF: RegisterDef = RegisterDef::new(
                        Block::$block,
                        stringify!($name),
                        $offset,
                        registers!(@access $access),
                        &[$(FieldDef::new(stringify!($field), &[$($bit),+]) $(.$field_qualifier $field_arguments)*),+],
                    )
                    .only($known)
                    .set_by($owner)
                    $(.$qualifier $arguments)*;
                }

                registers!(@writable $access);

                $(
                    $(#[doc = $field_doc])+
                    #[doc = ""]
                    #[doc = concat!("`[", stringify!($($bit):+), "]", $(" ", stringify!($field_qualifier), stringify!($field_arguments),)* "`")]
                    pub const $field: Field<Register> = {
                        let def = FieldDef::new("", &[$($bit),+]);
                        Field::new(def.max(), def.low as usize)
                    };
                )+
            }
        )+

        pub(super) const DEFINITIONS: &[$crate::hw::regs::RegisterDef] =
            &[$(<$name::Register as $crate::hw::regs::Register>::DEF),+];
    };
    (@reg $name:ident) => { $crate::hw::regs::Reg<$name::Register> };
    (@array $name:ident) => { $crate::hw::regs::RegArray<$name::Register> };
    (@access ro) => { Access::ReadOnly };
    (@access rw) => { Access::ReadWrite };
    (@access w1c) => { Access::WriteOneToClear };
    (@access wo) => { Access::WriteOnly };
    (@writable ro) => {};
    (@writable $access:ident) => { impl $crate::hw::regs::Writable for Register {} };
}
